"""From statements to Python functions.

A block is a function of the machine `m` and its values `v`. It runs from one address until control goes elsewhere,
and returns the address to go on from. A program's own text reaches the source only through `repr`.
"""
