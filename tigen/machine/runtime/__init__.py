"""What translated code calls. Each function takes the machine, as `m`, and keeps no state of its own."""
