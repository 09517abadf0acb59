"""What a verification plays, and how much of the program that reaches."""
