"""One package an analyser. None imports another."""
