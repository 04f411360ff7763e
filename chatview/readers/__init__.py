"""Files to a dialogue."""
