"""Questions, messages and settings."""
