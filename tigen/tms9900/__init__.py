"""The console's processor: its instructions, assembly language, and an assembler for banked cartridges."""
