"""The table in the instructions: what each row of the card asks for, and what it scores."""

from __future__ import annotations

import itertools
from typing import assert_never

from tigen.families.scorecard.rows import Bonus, Box, Joker, Row, Total
from tigen.schema import hands
from tigen.schema.screen import SAFE_WIDTH


def points_table(rows: tuple[Row, ...]) -> list[str]:
    """Lines as wide as the screen. Three or more boxes in a row that each add up one face share a line."""
    entries: list[tuple[str, str, str]] = []
    for adds_a_face, group in itertools.groupby(rows, _adds_a_face):
        run = list(group)
        if adds_a_face and len(run) > 2:
            entries.append((f"{run[0].label}-{run[-1].label}", "", "SUM OF THE FACE"))
        else:
            entries += ((row.label, *words) for row in run if (words := _explain(row)))
    return [_line(*entry, indent=max(len(row.label) for row in rows) + 1) for entry in entries]


def _line(label: str, dice: str, points: str, indent: int) -> str:
    """The words about the dice move left, and then go, if they must."""
    room = SAFE_WIDTH - len(points) - 1
    choices = (f"{label} ".ljust(indent) + dice, f"{label} {dice}", label[:room])
    return next(words for words in choices if len(words) <= room).ljust(room) + " " + points


def _adds_a_face(row: Row) -> bool:
    return isinstance(row, Box) and row.pattern == hands.AnyDice() and isinstance(row.points, hands.SumOfFace)


def _explain(row: Row) -> tuple[str, str] | None:
    match row:
        case Box():
            return _dice(row.pattern), _points(row)
        case Bonus():
            return f"TOP ROWS {row.threshold}+", str(row.points)
        case Joker():
            return "EACH", str(row.points)
        case Total() if row.upper_times > 1:
            return "TOP ROWS", f"X{row.upper_times}"
    return None


def _dice(pattern: hands.Pattern) -> str:
    match pattern:
        case hands.AnyDice():
            return "ANY DICE"
        case hands.Alike(count, others):
            return f"{count} AND {others}" if others else f"{count} ALIKE"
        case hands.InARow(length):
            return f"{length} IN A ROW"
        case hands.Faces(faces):
            return "".join(map(str, faces))
        case hands.DifferentFaces(count):
            return f"JUST {count} FACE" + "S" * (count > 1)
        case hands.Either(first, second):
            return f"{_dice(first)} OR {_dice(second)}"
    assert_never(pattern)


def _points(box: Box) -> str:
    match box.points:
        case hands.Sum():
            return "SUM"
        case hands.SumOfFace(face):
            return f"THE {face}S"
        case hands.SumOfAlike():
            return "THOSE"
    return str(box.points)
