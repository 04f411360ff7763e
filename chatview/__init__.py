"""See who said what, when, about which things and in what mood, in any threaded dialogue."""
