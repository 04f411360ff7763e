"""One module a format. A module that defines `READER` is found without being listed anywhere."""
