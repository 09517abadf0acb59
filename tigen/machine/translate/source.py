"""The Python source of one block, with what is known at each point about the clock and the memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause

Block = Callable[..., Any]


class Unreachable(Exception):
    """Control has left by the line just written, so the rest of this path need not be translated."""


class BlockSource:
    """`owed` is ticks that have passed but are not yet on the clock; `assured` is room that is known to be free."""

    def __init__(self) -> None:
        self.owed = 0
        self.assured = memory.STACK_RESERVE
        self._lines: list[str] = []
        self._indent = "  "
        self._namespace: dict[str, object] = {}
        self._names: dict[int, str] = {}
        self._locals = 0
        self._last_check: int | None = None

    def emit(self, line: str) -> None:
        self._lines.append(self._indent + line)

    def name(self, thing: object) -> str:
        """The name by which the block can refer to `thing`."""
        if id(thing) not in self._names:
            stem = getattr(thing, "__name__", type(thing).__name__)
            name = self._names[id(thing)] = f"{stem}_{len(self._names)}"
            self._namespace[name] = thing
        return self._names[id(thing)]

    def call(self, function: Callable[..., object], *arguments: object) -> str:
        """The code of a call. Arguments are code too, or numbers."""
        return f"{self.name(function)}({', '.join(map(str, arguments))})"

    def do(self, function: Callable[..., object], *arguments: object) -> None:
        """Call a function of the runtime, which takes the machine first."""
        self.emit(self.call(function, "m", *arguments))

    def keep(self, code: str) -> str:
        """Evaluate `code` here, into a new local."""
        self._locals += 1
        self.emit(f"t{self._locals} = {code}")
        return f"t{self._locals}"

    def settle(self) -> None:
        """Bring the clock up to date."""
        if self.owed:
            self.emit(f"m.ticks += {self.owed}")
            self.owed = 0

    def require(self, size: int, lengths: tuple[str, ...] = ()) -> None:
        """Stop with MEMORY FULL unless there is room for `size` bytes and strings of these lengths."""
        if lengths or size > self.assured:
            needed = "+".join((str(size), *lengths))
            if not lengths and self._last_check == len(self._lines):
                self._lines.pop()  # this check covers the one just before it
            self.emit(f"if {needed} > m.slack: m.demand({needed})")
            self.assured = max(self.assured, size)
            self._last_check = None if lengths else len(self._lines)

    def leave(self, code: object) -> NoReturn:
        self.settle()
        self.emit(f"return {code}")
        raise Unreachable

    def throw(self, code: str) -> NoReturn:
        self.settle()
        self.emit(f"raise {code}")
        raise Unreachable

    def fail(self, cause: Cause, absent: str = "") -> NoReturn:
        self.throw(self.call(BasicError, self.name(cause), f"absent={absent!r}"))

    @contextmanager
    def branch(self, header: str) -> Iterator[list[bool]]:
        """One arm of an `if`. The list stays empty unless control can come out at the arm's end."""
        owed, assured, indent = self.owed, self.assured, self._indent
        rejoins: list[bool] = []
        self.emit(header)
        self._indent += " "
        start = len(self._lines)
        try:
            yield rejoins
        except Unreachable:
            self.assured = assured
        else:
            rejoins.append(True)
            self.owed -= owed
            self.settle()
            self.assured = min(self.assured, assured)
        if len(self._lines) == start:
            self.emit("pass")
        self.owed, self._indent, self._last_check = owed, indent, None

    def compile(self, parameters: str, title: str, *, loops: bool = False) -> Block:
        text = "\n".join((f"def block({parameters}):", *[" while True:"] * loops, *self._lines))
        exec(compile(text, f"<{title}>", "exec"), self._namespace)
        block: Block = self._namespace["block"]  # type: ignore[assignment]
        return block
