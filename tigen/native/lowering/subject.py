"""The program that is being lowered: its statements and symbols, and the constants and storage that it will need."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from tigen.basic import syntax as s
from tigen.machine import numbers
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.program.symbols import Array
from tigen.machine.watch import END, Site, address_of, site_of
from tigen.native.language import Area
from tigen.native.layout import BOX_SUFFIX, Block, Unset, Words
from tigen.native.lowering.analysis import CLOSED, FINISH, Analysis, Node
from tigen.native.lowering.intervals import Interval, exactly
from tigen.tms9900.assembly import Sym

STRINGS = "program.strings"
T = TypeVar("T")


_MOST_INSTANCES = 400


class TooLong(Exception):
    """A statement makes too much code, through the DEFs or SUBs that are compiled anew for it."""


class Variable(NamedTuple):
    """A number or a string that is not in an array. `key` is also its name in the assembly listing."""

    key: str
    is_string: bool


class Table(NamedTuple):
    """An array, as it is declared."""

    key: str
    is_string: bool
    shape: Array


class Cell(NamedTuple):
    """The element of an array that a SUB was given. The variable `offset` says which."""

    table: Table
    offset: Variable


Binding = Variable | Table | Cell


class Instance(NamedTuple):
    """A SUB is compiled once for each way in which its parameters stand for arrays, elements or each other.

    `running` is those of its callers that it might call again, which is an error.
    """

    scope: int
    bindings: tuple[tuple[str, Binding], ...] = ()
    running: frozenset[str] = frozenset()


class Returns(NamedTuple):
    """Where some subroutines can return to. The first of them gives its name to the variable that says which."""

    first: Node
    backs: Sequence[Node]


@cache
def key_of(name: str, slot: int) -> str:
    return f"v{slot}_{re.sub('[^A-Z0-9]', '_', name)}"


def _with_rest(statements: Sequence[s.Statement]) -> Iterator[tuple[s.Statement, s.Statement | None]]:
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        yield statement, following
        meant = s.meant(statement)
        if isinstance(meant, s.If):
            yield from _with_rest(meant.then)
            yield from _with_rest(meant.otherwise)
        elif isinstance(meant, s.StrayElse):
            yield from _with_rest(meant.skipped)


class Subject:
    """`pace` is how many times BASIC's speed each statement is held to, for those that are held back.

    `delays` are the statements that are there to take time. `returns` and `waits` come from the program's `Shape`.
    """

    def __init__(self, loaded: LoadedProgram, ram32k: bool, is_game: bool) -> None:
        self.loaded, self.ram32k, self.is_game = loaded, ram32k, is_game
        self.pace: Mapping[Site, float] = {}
        self.delays: set[Site] = set()
        self.extended = loaded.setup.extended
        self.statements: dict[Site, tuple[s.Statement, s.Statement | None]] = {}
        for number, line in loaded.lines.items():
            for statement, following in _with_rest(line.statements):
                self.statements.setdefault(Site(number, statement.at), (statement, following))
        meant = [s.meant(statement) for statement, _ in self.statements.values()]
        targets = (each.target for each in meant if isinstance(each, s.OnEvent))
        self.handlers = sorted({target for target in targets if isinstance(target, int) and target in loaded.lines})
        self.has_defs = self.extended and any(isinstance(each, s.Def) for each in meant)
        self.counters = sorted({each.variable.name for each in meant if isinstance(each, s.For)})
        self.traces = s.Simple("TRACE") in meant
        self.breakpoints = {line for each in meant if isinstance(each, s.Breakpoints) for line in each.targets}
        self.analysis = Analysis(anywhere=bool(self.handlers))
        self.returns: Mapping[Node, Returns] = {}
        self.waits: set[Node] = set()
        self.instances = [Instance(0)]
        self.blocks: dict[str, Block] = {}
        self.array_sizes: dict[str, int] = {}
        self.string_slots: dict[str, int] = {}
        self.string_bytes = 0
        self._constants: dict[Block | bytes, str] = {}
        self._serials: dict[int | str, int] = {CLOSED: 0}
        self._remembered: dict[object, Any] = {}

    def statement_at(self, node: Node) -> tuple[s.Statement, s.Statement | None]:
        """The statement, and the next of its branch. A line's node is at 0 even if it starts with `::`."""
        found = self.statements.get(Site(node.line, node.at))
        if found is None and (statements := self.loaded.lines[node.line].statements):
            return self.statements[Site(node.line, statements[0].at)]
        return found or (s.Remark(), None)

    def node_at(self, instance: int, address: int) -> Node:
        return FINISH if address == END else Node(instance, *site_of(address))

    def next_line(self, node: Node) -> Node:
        return self.node_at(node.instance, self.loaded.line_start(self.loaded.indexes[node.line] + 1))

    def following(self, node: Node) -> Node:
        """What runs next if the statement does not jump."""
        following = self.statement_at(node)[1]
        return self.next_line(node) if following is None else Node(node.instance, node.line, following.at)

    def serial(self, thing: int | str) -> int:
        """A small number for a FOR, by its address, or for a loop's variable, by its key."""
        return self._serials.setdefault(thing, len(self._serials))

    def with_serial(self, serial: int) -> int | str:
        return list(self._serials)[serial]

    def remembered(self, work: Callable[[Subject], T]) -> T:
        if work not in self._remembered:
            self._remembered[work] = work(self)
        found: T = self._remembered[work]
        return found

    def after(self, node: Node) -> Node:
        """Where RETURN goes on, after the statement."""
        return self.node_at(node.instance, self.loaded.after(address_of(node.line, self.statement_at(node)[0].at)))

    def instance_number(self, instance: Instance) -> int:
        if instance not in self.instances:
            if len(self.instances) > _MOST_INSTANCES:
                raise TooLong
            self.instances.append(instance)
        return self.instances.index(instance)

    @cached_property
    def callable_from(self) -> dict[str, set[str]]:
        """For each SUB, those that it can lead to, itself included."""
        reach: dict[str, set[str]] = {"": set()}
        current = ""
        for statement in (s.meant(each) for each, _ in self.statements.values()):
            if isinstance(statement, s.Sub):
                reach[current := statement.name] = {statement.name}
            elif isinstance(statement, s.Call) and statement.name in self.loaded.subs:
                reach[current].add(statement.name)
        for middle, onward in reach.items():
            for names in reach.values():
                names |= onward if middle in names else set()
        return reach

    # Constants and storage

    def constant(self, kind: str, content: bytes | Words) -> Sym:
        if content not in self._constants:
            name = self._constants[content] = f"{kind}.{len(self._constants)}"
            self.blocks[name] = content if isinstance(content, Words) else Area("data", content)
        return Sym(self._constants[content])

    def string(self, text: str) -> int | Sym:
        return self.constant("text", bytes([len(text)]) + text.encode("latin-1")) if text else 0

    def number(self, value: numbers.Value) -> int | Sym:
        if exactly(value).is_word:
            return int(value)
        return Sym(self.constant("number", numbers.to_bytes(value)).name + BOX_SUFFIX)

    def boxes(self, key: str, count: int = 1) -> Sym:
        """The first of the boxes that a variable or an array has for its own."""
        self.blocks[f"{key}.number"] = Unset(8 * count)
        return Sym(f"{key}.number{BOX_SUFFIX}")

    def string_slot(self, key: str, count: int = 1) -> Sym:
        if key not in self.string_slots:
            self.string_slots[key] = self.string_bytes
            self.string_bytes += 2 * count
        return Sym(STRINGS, self.string_slots[key])

    def stored(self, key: str) -> Interval:
        """All that the variable or array ever holds."""
        found = self.analysis.shared.get(key, exactly(0))
        assert isinstance(found, Interval)
        return found
