"""What RUN finds out about a program before it starts: its statements, symbols, DATA and loops."""
