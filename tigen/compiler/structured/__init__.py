"""Structured BASIC: from its text, through a tree of blocks, to flat code."""
