"""The Python source of one block, with where its translation stands and what is known there of clock and memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from tigen.basic import syntax as s
from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.setup import Watch
from tigen.machine.watch import RESUME, address_of, scope_of, site_of

Block = Callable[..., Any]


class Unreachable(Exception):
    """Control has left by the line just written, so the rest of this path need not be translated."""


class BlockWriter:
    """`address` is the statement being translated, and `following` the one that comes next if it does not jump.

    `owed` is ticks that have passed but are not yet on the clock; `assured` is room that is known to be free.
    """

    def __init__(self, translation: LoadedProgram, entry: int) -> None:
        self.translation, self.entry = translation, entry
        self.setup, self.rates, self.scope = translation.setup, translation.rates, scope_of(entry)
        self.extended = self.setup.extended
        self.symbols = translation.prescan.scopes[self.scope].symbols
        self.pricer = translation.pricer(self.scope)
        self.logs_writes = Watch.WRITES in translation.watch
        self.address = self.following = entry & ~RESUME
        self.malformed = False
        self.definition: s.Def | None = None
        self.deepest = 0  # in a DEF, the nesting that has been checked for
        self.loops = False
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

    def fail_if_malformed(self) -> None:
        if self.malformed:
            self.fail(Cause.SYNTAX)

    def go(self, address: int) -> NoReturn:
        if address == self.entry:
            self.settle()
            self.repeat_if("True")
        self.leave(address)

    def repeat_if(self, condition: str) -> None:
        """Go back to the start of this block without leaving it."""
        self.loops = True
        self.emit(f"if {condition} and m.ticks < m.deadline: continue")

    def line_address(self, target: s.Target) -> int:
        """The address of a line that a statement names, with the time that finding it takes."""
        if not isinstance(target, int) or not target:
            self.fail(Cause.SYNTAX)
        if target not in self.translation.lines:
            self.fail(Cause.NO_LINE)
        self.owed += self.pricer.jump(target)
        return address_of(target, 0, self.scope)

    def note_branch(self, outcome: object) -> None:
        if Watch.COVERAGE in self.translation.watch:
            site = site_of(self.address)
            taken = self.name((site, outcome)) if isinstance(outcome, int) else f"({self.name(site)}, {outcome})"
            self.emit(f"m.translation.taken.add({taken})")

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
