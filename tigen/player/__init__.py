"""Seeing and hearing the machine: pictures, the window and the terminal."""
