"""The modelled clock: what each piece of the console's work costs, and what a statement pays of it."""
