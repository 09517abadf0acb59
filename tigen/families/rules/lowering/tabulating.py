"""Functions of a roll that are worked out when the game is built. Python calls them, and the program looks them up."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from tigen.families.hashing import PerfectHash, perfect_hash
from tigen.families.rules.lowering import expressions, sequences, terms
from tigen.families.rules.lowering.terms import Known, Num, Term, literal
from tigen.families.rules.lowering.writer import Writer
from tigen.rules.state import number_of

_MOST_ROLLS = 1000
_FIRST_CODE, _LAST_CODE = ord("#"), ord("~")  # those that can stand for a value in a BASIC string


class RollTable(NamedTuple):
    name: str
    hashed: PerfectHash

    @property
    def codes(self) -> str:
        return "".join(chr(_FIRST_CODE + value) for value in self.hashed.values)


def looked_up(w: Writer, function: Callable[..., Any], arguments: list[Term]) -> Term:
    """A call of a @tabulated function."""
    name = function.__name__
    items = sequences.series(w, arguments[0]) if len(arguments) == 1 else None
    if items is None or not items.length.constant:
        raise w.mistake(f"{name}() is tabulated, so it takes one thing: dice, or a list or a tuple of faces")
    dice = [expressions.as_number(w, items.item(literal(place))) for place in range(items.length.constant)]
    faces = max(die.high for die in dice)
    if not 1 <= faces < _MOST_ROLLS or math.comb(int(faces) + len(dice) - 1, len(dice)) > _MOST_ROLLS:
        raise w.mistake(f"{name}() has more than {_MOST_ROLLS} rolls to tabulate", "Leave out @tabulated.")
    try:
        values, hashed = _worked_out(function, len(dice), int(faces))
    except ValueError as error:
        raise w.mistake(f"{name}() cannot be tabulated: {error}", "Mend it, or leave out @tabulated.") from None
    fresh = RollTable(f"rolls_{len(w.program.rolls) + 1}$", hashed)
    table = w.program.rolls.setdefault((function, hashed), fresh)

    # A die that shows no face gets a weight that no roll reaches, so the program stops as Python does.
    weights = (len(dice) * max(hashed.weights) + 2000, *hashed.weights)
    weighed = [_item(w, weights, w.checked(die, 0, faces)) for die in dice]
    total = w.kept(functools.reduce(terms.add, weighed))
    offsets = w.program.table(list(map(str, hashed.offsets)), [len(hashed.offsets)])
    place = f"{total.text} + {offsets}(INT(({total.text} * {hashed.thousandths} + 500) / 1000))"
    code = Num(f"ASC(SEG$({table.name}, {place}, 1))", _FIRST_CODE, _FIRST_CODE + len(values) - 1, total.reads)
    index = terms.subtract(code, literal(_FIRST_CODE))
    return index if values == tuple(range(len(values))) and type(values[0]) is int else _item(w, values, index)


def _item(w: Writer, values: tuple[Any, ...], index: Num) -> Num:
    return expressions.as_number(w, sequences.item(w, Known(values), index), enums=True)


@functools.lru_cache(maxsize=8)
def _worked_out(function: Callable[..., Any], dice: int, faces: int) -> tuple[tuple[Any, ...], PerfectHash]:
    """The different values of the function, and the tables that give the place of each roll's among them."""
    results = {}
    for roll in itertools.combinations_with_replacement(range(1, faces + 1), dice):
        try:
            results[roll] = function(roll)
        except Exception as error:  # it is the author's code, and may be any Python
            raise ValueError(f"it fails on {roll}: {error}") from None
        if not isinstance(results[roll], int | Enum):
            raise ValueError(f"it gives {results[roll]!r} for {roll}, and that is not a whole number")
    values = tuple(sorted(set(results.values()), key=number_of))
    if len(values) > _LAST_CODE - _FIRST_CODE + 1:
        raise ValueError(f"it has {len(values)} different results, and a table holds {_LAST_CODE - _FIRST_CODE + 1}")
    return values, perfect_hash({roll: values.index(result) for roll, result in results.items()})
