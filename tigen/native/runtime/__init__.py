"""The routines that cartridges link, in the language that docs/native.md describes."""
