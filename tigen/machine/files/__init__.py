"""Disk drives, and the files that a program opens on them."""
