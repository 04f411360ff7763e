"""Arabic words, by rules and word lists: spelling, clitics, roots, classes and Latin letters."""
