"""What the window is showing, free of Qt."""
