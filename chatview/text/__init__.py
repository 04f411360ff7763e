"""What several analysers need from text, computed once."""
