"""Faults that the console would find only later, found by reading a program."""
