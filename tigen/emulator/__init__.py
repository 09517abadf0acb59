"""A TI-99/4A without its ROMs, which runs the cartridges that tigen makes. docs/emulator.md describes it."""
