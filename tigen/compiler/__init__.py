"""From structured BASIC to an optimised, numbered program."""
