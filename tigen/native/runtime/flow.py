"""GOSUB, SUBs, ON ERROR and DATA."""
