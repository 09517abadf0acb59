"""What becomes of a play that fails: it is shrunk, explained and saved."""
