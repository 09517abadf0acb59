"""Turns the methods of a class of rules into structured BASIC. It reads their text, and never runs the class.

`program` lowers a whole class, one routine at a time. `statements`, `expressions`, `conditions`, `sequences` and
`calls` each handle their part of Python's syntax, and call one another as that syntax nests. They write through a
`Writer`, and work with the `terms` that expressions stand for.
"""
