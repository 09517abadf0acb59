"""The arguments of a built-in subprogram, which the console takes and checks one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tigen.basic import syntax as s
from tigen.machine.faults import Cause
from tigen.machine.numbers.ranges import LARGEST_WHOLE
from tigen.machine.runtime import sprites
from tigen.machine.translate import expressions
from tigen.machine.translate.expressions import Assignable
from tigen.machine.translate.values import IDLE, StackLoad, Value, as_whole, push, total
from tigen.machine.translate.writer import Writer
from tigen.machine.video import COLUMNS, ROWS

# Levels of nesting that an argument stands under.
_USUAL, _STRING, _CELL = 3, 2, 5


class Arguments:
    def __init__(self, w: Writer, nodes: Sequence[s.Expression]) -> None:
        self._w = w
        self._left = list(nodes)
        self._targets = IDLE

    def __bool__(self) -> bool:
        return bool(self._left)

    def _take(self) -> s.Expression:
        if not self._left:
            self._w.fail(Cause.SYNTAX)
        return self._left.pop(0)

    def end(self) -> None:
        if self._left:
            self._w.fail(Cause.SYNTAX)

    def groups(self) -> Iterator[None]:
        """Extended BASIC lets many subprograms repeat their list of arguments."""
        yield
        while self._left and self._w.extended:
            yield

    def number(self, levels: int = _USUAL) -> Value:
        return expressions.number(self._w, self._take(), StackLoad(levels))

    def string(self) -> str:
        return expressions.string(self._w, self._take(), StackLoad(_STRING)).code

    def whole(self, low: int, high: int, cause: Cause = Cause.BAD_VALUE, levels: int = _USUAL) -> Value:
        return as_whole(self._w, self.number(levels), low, high, cause)

    def colour(self) -> str:
        return self.whole(1, 16).code

    def cell(self) -> str:
        row = as_whole(self._w, self.number(_CELL), 1, ROWS, origin=-COLUMNS - 1, step=COLUMNS)
        return total([row, self.whole(1, COLUMNS, levels=_CELL)])

    def word(self) -> str:
        """A signed 16-bit number."""
        return self.whole(-LARGEST_WHOLE - 1, LARGEST_WHOLE, Cause.OVERFLOW).code

    def at_string(self) -> bool:
        return bool(self._left) and s.is_string(self._left[0])

    def at_sprite(self) -> bool:
        return bool(self._left) and isinstance(self._left[0], s.Sprite)

    def sprite(self) -> str:
        node = self._take()
        if not isinstance(node, s.Sprite):
            self._w.fail(Cause.SYNTAX)
        return expressions.whole(self._w, node.number, 1, sprites.COUNT, StackLoad(_USUAL)).code

    def take_keyword(self, word: str) -> bool:
        """Pass over the word, if it comes next."""
        found = bool(self._left) and self._left[0] == s.Keyword(word)
        if found:
            del self._left[0]
        return found

    def place(self, wrong_type: Cause = Cause.MISUSED_NAME, string: bool = False) -> Assignable:
        target = expressions.place(self._w, self._take(), StackLoad(_USUAL))
        self._targets = push(self._w, self._targets)
        if target.string != string:
            self._w.fail(wrong_type)
        return target

    def give(self, code: str, wrong_type: Cause = Cause.MISUSED_NAME) -> None:
        """Assign a number to the variable that comes next."""
        expressions.store(self._w, self.place(wrong_type), Value(code))
