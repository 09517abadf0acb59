"""What Python's expressions stand for while they are compiled, and arithmetic on ranges."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, IntEnum
from typing import Any, TypeAlias

from tigen.rules.state import Many, number_of

ENDLESS = math.inf


class Rank(IntEnum):
    """How tightly a BASIC expression holds together."""

    SUM = 1
    PRODUCT = 2
    ATOM = 3


@dataclass(frozen=True)
class Num:
    """A BASIC expression with no effects, whose value is whole and lies from `low` to `high`."""

    text: str
    low: float
    high: float
    reads: frozenset[str] = frozenset()  # the BASIC variables on which it depends
    rank: Rank = Rank.ATOM
    kind: type = int  # in Python: int, bool or an enum
    negated: str = ""  # an atom, if the text is just minus that
    relation: tuple[Num, str, Num] | None = None  # if it is the truth of one
    shifted: tuple[Num, int] | None = None  # if it is another expression plus a constant

    @property
    def constant(self) -> int | None:
        return int(self.low) if self.low == self.high else None

    @property
    def simple(self) -> bool:
        """Whether it is cheap enough to write twice."""
        return self.constant is not None or self.text.isidentifier()

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def bracketed(self, rank: Rank) -> str:
        return self.text if self.rank >= rank else f"({self.text})"

    def narrowed(self, low: float, high: float) -> Num:
        low, high = max(low, self.low), min(high, self.high)
        if low > high:  # this cannot be reached
            return self
        return replace(literal(int(low)), kind=self.kind) if low == high else replace(self, low=low, high=high)


@dataclass(frozen=True)
class Text:
    """A BASIC string expression. `words` is its value, if that is constant."""

    text: str
    words: str | None = None


@dataclass(frozen=True, eq=False)
class Known:
    """A Python object that is known when the game is built: a tuple, a tune, a function, a class."""

    value: Any


@dataclass(frozen=True)
class Items:
    """A tuple that is written out."""

    items: tuple[Term, ...]


@dataclass(frozen=True)
class Array:
    """A BASIC array, or the part of it that `indexes` select. Of what is left, the first index starts at `offset`."""

    name: str
    lengths: tuple[Num, ...]  # of the indexes that are left
    low: float
    high: float
    kind: type = int  # or str
    indexes: tuple[Num, ...] = ()
    offset: int = 0
    declared: Many[Any] | None = None  # if it is one of the game's variables
    own: bool = False  # a list that this routine made, and may change


@dataclass(frozen=True)
class Series:
    """Something to loop over. A range also has its `bounds`: the first, the last and the step."""

    length: Num
    item: Callable[[Num], Term]
    bounds: tuple[Num, Num, int] | None = None


Term: TypeAlias = Num | Text | Known | Items | Array | Series

GAME = Known("self")
NOTHING = Known(None)


def literal(value: int | Enum) -> Num:
    number = number_of(value)
    return Num(str(number), number, number, rank=Rank.ATOM if number >= 0 else Rank.SUM, kind=type(value))


def variable(name: str, low: float = -ENDLESS, high: float = ENDLESS, kind: type = int) -> Num:
    return Num(name, low, high, frozenset([name]), kind=kind).narrowed(low, high)


def is_plain_enum(kind: type) -> bool:
    """Whether Python refuses arithmetic on it."""
    return issubclass(kind, Enum) and not issubclass(kind, int)


def either_kind(first: type, second: type) -> type:
    """The kind of a value that may be of either. One that may be True or False counts as a bool."""
    return first if first is second else bool if bool in (first, second) else int


def _made(text: str, low: float, high: float, rank: Rank, *parts: Num) -> Num:
    return Num(text, low, high, frozenset().union(*(part.reads for part in parts)), rank).narrowed(low, high)


def truth(left: Num, sign: str, right: Num) -> Num:
    """Python's 1 or 0, from a BASIC relation, which is -1 or 0."""
    atom = f"({left.text} {sign} {right.text})"
    return replace(
        _made(f"-{atom}", 0, 1, Rank.SUM, left, right), kind=bool, negated=atom, relation=(left, sign, right)
    )


def add(left: Num, right: Num) -> Num:
    if left.constant is not None and right.constant is None:
        left, right = right, left
    low, high = left.low + right.low, left.high + right.high
    if right.constant is not None:
        base, offset = left.shifted or (left, 0)
        offset += right.constant
        if not offset:
            return replace(base.narrowed(low, high), kind=int)
        total = _made(f"{base.text} {'+' if offset > 0 else '-'} {abs(offset)}", low, high, Rank.SUM, base)
        return total if total.constant is not None else replace(total, shifted=(base, offset))
    ending = f"- {right.negated}" if right.negated else f"+ {right.bracketed(Rank.PRODUCT)}"
    return _made(f"{left.text} {ending}", low, high, Rank.SUM, left, right)


def negate(number: Num) -> Num:
    if number.negated:
        return _made(number.negated, -number.high, -number.low, Rank.ATOM, number)
    atom = number.bracketed(Rank.ATOM)
    result = _made(f"-{atom}", -number.high, -number.low, Rank.SUM, number)
    return result if result.constant is not None else replace(result, negated=atom)


def subtract(left: Num, right: Num) -> Num:
    if right.constant is not None or right.negated or left.constant == 0:
        return add(left, negate(right))
    text = f"{left.text} - {right.bracketed(Rank.PRODUCT)}"
    return _made(text, left.low - right.high, left.high - right.low, Rank.SUM, left, right)


def multiply(left: Num, right: Num) -> Num:
    if 1 in (left.constant, right.constant):
        return replace(right if left.constant == 1 else left, kind=int)
    corners = [a * b if a and b else 0 for a in (left.low, left.high) for b in (right.low, right.high)]
    text = f"{left.bracketed(Rank.PRODUCT)} * {right.bracketed(Rank.ATOM)}"
    return _made(text, min(corners), max(corners), Rank.PRODUCT, left, right)


def floor_divide(left: Num, right: Num) -> Num:
    """The divisor is known not to be 0."""
    if right.constant == 1:
        return replace(left, kind=int)
    ends = [end for end in (right.low, -1, 1, right.high) if end and right.low <= end <= right.high]
    corners = [a // b if math.isfinite(a) else a * math.copysign(1, b) for a in (left.low, left.high) for b in ends]
    text = f"INT({left.bracketed(Rank.PRODUCT)} / {right.bracketed(Rank.ATOM)})"
    return _made(text, min(corners), max(corners), Rank.ATOM, left, right)


def modulo(left: Num, right: Num) -> Num:
    """The divisor is known not to be 0. The result has its sign, in Python and in structured BASIC."""
    if left.constant is not None and right.constant is not None:
        return literal(left.constant % right.constant)
    if left.within(0, right.low - 1):
        return replace(left, kind=int)
    text = f"{left.bracketed(Rank.ATOM)} MOD {right.bracketed(Rank.ATOM)}"
    return _made(text, min(0, right.low + 1), max(0, right.high - 1), Rank.PRODUCT, left, right)


def absolute(number: Num) -> Num:
    if number.low >= 0:
        return replace(number, kind=int)
    return _made(f"ABS({number.text})", max(0, -number.high), max(-number.low, number.high), Rank.ATOM, number)


def element(array: Array, index: Num) -> Num | Text | Array:
    """One step into an array, at an index that is in range."""
    indexes = (*array.indexes, add(index, literal(array.offset)))
    if len(array.lengths) > 1:
        return replace(array, lengths=array.lengths[1:], indexes=indexes, offset=0)
    text = f"{array.name}({', '.join(each.text for each in indexes)})"
    if array.kind is str:
        return Text(text)
    return replace(_made(text, array.low, array.high, Rank.ATOM, variable(array.name), *indexes), kind=array.kind)
