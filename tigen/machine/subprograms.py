"""The names of the built-in subprograms."""

CONSOLE = frozenset({"CHAR", "CLEAR", "COLOR", "GCHAR", "HCHAR", "JOYST", "KEY", "SCREEN", "SOUND", "VCHAR"})
"""Those of both dialects."""

NEEDS = {
    "INIT": "machine code",
    "LINK": "machine code",
    "LOAD": "machine code, or writes to the console's memory",
    "PEEK": "the console's memory",
    "SAY": "the speech synthesiser",
    "SPGET": "the speech synthesiser",
}
"""Those of Extended BASIC that the interpreter refuses, with what each needs."""

BUILT_IN = CONSOLE.union(
    NEEDS,
    {"CHARPAT", "CHARSET", "ERR", "VERSION"},
    {"COINC", "DELSPRITE", "DISTANCE", "LOCATE", "MAGNIFY", "MOTION", "PATTERN", "POSITION", "SPRITE"},
)
