"""The names of the forms and sizes that users choose among. The command line imports this and no more."""

from typing import NamedTuple

FORMS = ("text", "program", "tifiles", "v9t9", "merge", "dsk", "wav")

# How a TI file holds a program: an image, INT/VAR 254, DIS/VAR 163, or a listing in DIS/VAR 80.
LAYOUTS = ("program", "long", "merge", "dv80")


class Geometry(NamedTuple):
    per_track: int  # sectors
    tracks: int  # on each side
    sides: int
    density: int

    @property
    def sectors(self) -> int:
        return self.per_track * self.tracks * self.sides


# Those that more controllers can read come first.
GEOMETRIES = {
    "sssd": Geometry(9, 40, 1, 1),
    "dssd": Geometry(9, 40, 2, 1),
    "ssdd": Geometry(18, 40, 1, 2),
    "dsdd": Geometry(18, 40, 2, 2),
    "sssd80": Geometry(9, 80, 1, 1),
    "dssd80": Geometry(9, 80, 2, 1),
    "ssdd80": Geometry(18, 80, 1, 2),
    "dsdd80": Geometry(18, 80, 2, 2),
    "dshd80": Geometry(36, 80, 2, 3),
}
