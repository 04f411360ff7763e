"""An example plug-in for chatview. Its entry points are in pyproject.toml."""
