"""The names of the forms and sizes that users choose among. The command line imports this and no more."""

FORMS = ("text", "program", "tifiles", "v9t9", "merge", "dsk", "wav")

# How a TI file holds a program: an image, INT/VAR 254, DIS/VAR 163, or a listing in DIS/VAR 80.
LAYOUTS = ("program", "long", "merge", "dv80")

# Sectors a track, sides, density. All have forty tracks a side.
GEOMETRIES = {"sssd": (9, 1, 1), "dssd": (9, 2, 1), "dsdd": (18, 2, 2)}
