"""Finds analysers and runs them."""
