"""What chatview keeps on disk."""
