"""The parts of the mail reader: splitting mailboxes, headers, MIME, HTML and threads."""
