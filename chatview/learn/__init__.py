"""Learns kinds of conversation, traits and roles from a user's labels, and says how well."""
