"""The interpreter: TI BASIC and Extended BASIC, with the console's numbers, screen, memory and clock."""
