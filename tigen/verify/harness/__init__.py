"""One program and its reference model, played together: pressing keys, reading the screen, and comparing."""
