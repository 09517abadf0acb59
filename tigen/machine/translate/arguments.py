"""The arguments of a built-in subprogram, as both the interpreter and the compiler of cartridges go through them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NoReturn

from tigen.basic import syntax as s
from tigen.machine.faults import Cause


class ArgumentList:
    """The console takes and checks them one at a time. `fail` writes the code for an error."""

    def __init__(self, call: s.Call, extended: bool, fail: Callable[[Cause], NoReturn]) -> None:
        self._left, self._extended, self._fail = list(call.arguments), extended, fail

    def __bool__(self) -> bool:
        return bool(self._left)

    def _take(self) -> s.Expression:
        return self._left.pop(0) if self._left else self._fail(Cause.SYNTAX)

    def _take_sprite(self) -> s.Expression:
        node = self._take()
        return node.number if isinstance(node, s.Sprite) else self._fail(Cause.SYNTAX)

    def end(self) -> None:
        if self._left:
            self._fail(Cause.SYNTAX)

    def groups(self) -> Iterator[None]:
        """Extended BASIC lets many subprograms repeat their list of arguments."""
        yield
        while self._left and self._extended:
            yield

    def at_sprite(self) -> bool:
        return bool(self._left) and isinstance(self._left[0], s.Sprite)

    def take_keyword(self, word: str) -> bool:
        """Pass over the word, if it comes next."""
        found = bool(self._left) and self._left[0] == s.Keyword(word)
        if found:
            del self._left[0]
        return found
