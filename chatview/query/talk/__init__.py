"""The arithmetic of who spoke when. It reads no words, and its cost follows the talk, not the clock."""
