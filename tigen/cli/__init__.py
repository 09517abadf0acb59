"""The command line: thin commands that import what they need only when they run."""
