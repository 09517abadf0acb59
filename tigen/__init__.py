"""A cross-compiler and verifier of dice games for the TI-99/4A."""

__version__ = "0.1.0"
