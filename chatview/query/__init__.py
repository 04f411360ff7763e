"""What a selection holds. The window, the commands and Python all ask here."""
