"""Tables and graphs written as files."""
