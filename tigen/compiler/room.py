"""Which parts of a compiled program take its memory, for the author of one that is too large."""

from __future__ import annotations

from collections import defaultdict
from math import prod

from tigen.basic import syntax as s
from tigen.checker.jumps import flattened
from tigen.checker.values import constant
from tigen.compiler.analysis.prices import LINE_BYTES, tokens
from tigen.compiler.output import Compiled
from tigen.compiler.problems import Origin
from tigen.errors import Place

_NUMBER_BYTES, _STRING_BYTES = 8, 2  # of an array's element; a string's own text comes on top
_MOST_SHOWN = 8


def largest_parts(compiled: Compiled) -> str:
    parts = sorted(room(compiled).items(), key=lambda part: -part[1])[:_MOST_SHOWN]
    return "The largest parts, in bytes:" + "".join(f"\n  {size:>7,}  {name}" for name, size in parts)


def room(compiled: Compiled) -> dict[str, int]:
    """The bytes of each array, and those of the program by the block or file that its statements were written in."""
    sizes: dict[str, float] = defaultdict(float)
    sources = {legal: name for name, legal in compiled.names.items()}
    for line in compiled.program.lines:
        inside = [(each, step) for step in compiled.lines[line.number] for each in flattened(step.statement)]
        weights = [len(tokens(s.If(each.condition, ()) if isinstance(each, s.If) else each)) for each, _ in inside]
        for (statement, step), weight in zip(inside, weights, strict=True):
            share = (len(line.tokens) + LINE_BYTES) * weight / sum(weights)
            sizes[_part_of(statement.origin or step.statement.origin)] += share
            for array in statement.variables if isinstance(statement, s.Dim) else ():
                if isinstance(array, s.Element):
                    count = prod((constant(bound) or 0) + 1 for bound in array.subscripts)
                    each_takes = _STRING_BYTES if s.is_string(array) else _NUMBER_BYTES
                    sizes[f"the array {sources.get(array.name, array.name)}"] += count * each_takes
    return {name: round(size) for name, size in sizes.items()}


def _part_of(place: Place | None) -> str:
    if isinstance(place, Origin) and place.part:
        return f"{place.part} in {place.file}"
    return f"the code outside named blocks in {place.file}" if place else "declarations"
