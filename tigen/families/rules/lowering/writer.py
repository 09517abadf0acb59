"""Writing one routine: its lines, its variables, what it reads and changes, and what is known at each point."""

from __future__ import annotations

import ast
import contextlib
import linecache
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from tigen.errors import Place, TigenError
from tigen.families.rules.lowering.terms import ENDLESS, Num, Term, either_kind, variable

if TYPE_CHECKING:
    from tigen.families.rules.lowering.program import Program

# Among the things that a routine changes, these stand for what is not a variable of the game.
SCREEN = "<the screen>"  # it is brought up to date
TURN = "<the turn>"  # it is passed on, or the game is ended
PASSING, ENDING = "<the next player>", "<the end>"  # which of those it is
WORLD = "<the random numbers or the sound>"


class Line(NamedTuple):
    """Structured BASIC, and the line of the spec that it was made from."""

    text: str
    file: str
    number: int


class Fact(NamedTuple):
    """The range of an expression, which holds until one of the variables that it reads is changed."""

    low: float
    high: float
    reads: frozenset[str]


Facts: TypeAlias = dict[str, Fact] | None  # by the expression's text; None where the program cannot be


def joined(*ways: Facts) -> Facts:
    """What is known where several ways through the code meet."""
    open_ways = [way for way in ways if way is not None]
    if not open_ways:
        return None
    return {
        text: Fact(min(way[text].low for way in open_ways), max(way[text].high for way in open_ways), fact.reads)
        for text, fact in open_ways[0].items()
        if all(text in way for way in open_ways)
    }


def widened(before: dict[str, Fact], after: dict[str, Fact]) -> dict[str, Fact]:
    """Give up on each bound that a loop keeps moving, so that working out its ranges comes to an end."""
    return {
        text: Fact(
            fact.low if fact.low >= before[text].low else 0 if fact.low >= 0 else -ENDLESS,
            fact.high if fact.high <= before[text].high else ENDLESS,
            fact.reads,
        )
        for text, fact in after.items()
    }


def learning(facts: Facts, number: Num, low: float, high: float) -> Facts:
    """The facts, given that `number` lies from `low` to `high`."""
    low, high = max(low, number.low), min(high, number.high)
    if facts is None or low > high:
        return None
    if number.constant is not None:
        return facts
    if number.shifted:
        base, offset = number.shifted
        return learning(facts, base, low - offset, high - offset)
    return facts | {number.text: Fact(low, high, number.reads)}


def _as_drawn(name: str) -> str:
    return f"<{name} is as it was last drawn>"


@dataclass
class Block:
    """Lines, with the game's variables that they read and all that they change."""

    lines: list[Line] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)  # the changes that are made here, and not in a routine that is called
    first_change: ast.AST | None = None


@dataclass
class Loop:
    """What is known at each `break` and each `continue` of a loop."""

    word: str
    breaks: list[Facts] = field(default_factory=list)
    continues: list[Facts] = field(default_factory=list)


class Writer:
    def __init__(self, program: Program, function: Callable[..., Any], tree: ast.FunctionDef, name: str) -> None:
        self.program, self.function, self.tree, self.name = program, function, tree, name
        self.file = function.__code__.co_filename
        self.node: ast.AST = tree  # what is being compiled, for the lines' places
        self.block = Block()
        self.facts: Facts = {}
        self.names: dict[str, Term] = {}  # what each of Python's local names stands for
        self.loops: list[Loop] = []
        self.results: list[Num | None] = []  # what each `return` gives
        self.role = "helper"  # or "guard", "move", "computer"
        self.temporaries = 0

    # Lines

    def emit(self, text: str) -> None:
        if self.facts is not None:
            self.close(text)

    def close(self, text: str) -> None:
        """Write a word that ends a block, which is needed even where the program cannot be."""
        self.block.lines.append(Line(text, self.file, getattr(self.node, "lineno", 1)))

    @contextlib.contextmanager
    def aside(self) -> Iterator[Block]:
        """Write into a block of its own, which `include` may add later."""
        outer, self.block = self.block, Block()
        try:
            yield self.block
        finally:
            self.block = outer

    @contextlib.contextmanager
    def trial(self) -> Iterator[Block]:
        """Compile something only to learn about it: its lines are dropped, and what is known stays as it was."""
        before = self.facts, dict(self.names), self.temporaries
        with self.aside() as block:
            yield block
        self.facts, self.names, self.temporaries = before

    def include(self, block: Block) -> None:
        self.block.lines += block.lines
        self.block.reads |= block.reads
        self.block.changes |= block.changes
        self.block.stores |= block.stores
        self.block.first_change = self.block.first_change or block.first_change

    @contextlib.contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        outer, self.node = self.node, node
        try:
            yield
        finally:
            self.node = outer

    def mistake(self, problem: str, hint: str | None = None, node: ast.AST | None = None) -> TigenError:
        where: Any = node or self.node
        row = linecache.getline(self.file, where.lineno).rstrip()
        indent = len(row) - len(row.lstrip())
        return TigenError(problem, Place(self.file, where.lineno, where.col_offset + 1 - indent, row.lstrip()), hint)

    # Variables

    def local(self, name: str) -> str:
        """The BASIC variable for a local name of Python's."""
        return self.program.basic_name((self.name, name), f"{self.name}_{name}")

    def temporary(self, suffix: str = "") -> str:
        self.temporaries += 1
        return self.local(f"{self.temporaries}") + suffix

    def assign(self, name: str, value: Num) -> Num:
        """Set a BASIC variable, and return it."""
        if value.text != name:
            self.emit(f"{name} = {value.text}")
        self.forget([name])
        self.learn(variable(name), value.low, value.high)
        return variable(name, value.low, value.high, value.kind)

    def bind(self, name: str, value: Num) -> None:
        """Set a local name of Python's."""
        before = self.names.get(name)
        kind = either_kind(before.kind, value.kind) if isinstance(before, Num) else value.kind
        self.assign(self.local(name), value)
        self.names[name] = variable(self.local(name), kind=kind)

    def kept(self, value: Num) -> Num:
        """The value as it is now, whatever is changed later."""
        return value if value.constant is not None else self.assign(self.temporary(), value)

    def simple(self, value: Num) -> Num:
        """The value, in a form that is cheap to use twice."""
        return value if value.simple else self.kept(value)

    # Facts

    def known(self, number: Num) -> Num:
        fact = self.facts.get(number.text) if self.facts else None
        return number.narrowed(fact.low, fact.high) if fact else number

    def learn(self, number: Num, low: float, high: float) -> None:
        self.facts = learning(self.facts, number, low, high)

    def forget(self, variables: Iterable[str]) -> None:
        if self.facts is not None:
            self.facts = {text: fact for text, fact in self.facts.items() if fact.reads.isdisjoint(variables)}

    def checked(self, value: Num, low: float, high: float) -> Num:
        """The value, after a check that stops the program unless it lies from `low` to `high`."""
        if value.within(low, high):
            return value
        if value.low > high or value.high < low:
            # This stops the program if it is ever reached, and the verifier will say how to get here.
            name = self.temporary()
            self.emit(f"{name} = {value.text}")
            self.forget([name])
            value = variable(name, kind=value.kind)
        value = self.simple(value)
        limits = [f"{value.text} >= {low}"] * (value.low < low) + [f"{value.text} <= {high}"] * (value.high > high)
        self.emit(f"ASSERT {' AND '.join(limits)}")
        self.learn(value, low, high)
        return value.narrowed(low, high)

    # Effects

    def changing(self, *things: str) -> None:
        self.block.changes.update(things)
        if things:
            self.block.first_change = self.block.first_change or self.node
        self.forget(things)

    def start_with_a_fresh_screen(self) -> None:
        """Note of each variable that it has not changed since the last redraw, as is so at the start of a move."""
        if self.facts is not None:
            self.facts = self.facts | {_as_drawn(name): Fact(1, 1, frozenset([name])) for name in self.program.state}

    def note_a_redraw(self) -> None:
        """Until a variable of the game changes, there is no need of another."""
        if self.facts is not None:
            self.facts = self.facts | {SCREEN: Fact(1, 1, self.program.state)}

    def change_item(self, name: str, index: Num) -> None:
        """Note that one item of a list's innermost lists has been set."""
        is_first = _as_drawn(name) in (self.facts or ())
        self.changing(name)
        known_index = index.reads.isdisjoint([name])
        self.mark(name, index if known_index else None, lone=is_first and known_index)

    def mark(self, name: str, index: Num | None = None, lone: bool = False) -> None:
        """Note for the next redraw that a variable is changed: all of it, or one item of its innermost lists.

        `lone` is for the first item that is set since the last redraw, and for a reset.
        """
        self.block.stores.add(name)
        if index is not None and not self.loops:
            self.program.single_stores.add(name)
        if not lone:
            self.program.many_stores.add(name)
        flag = self.program.flags.get(name)
        if flag is None or self.facts is None or flag.name in self.facts:
            return
        self.emit(flag.raised(index))
        if index is None or not flag.length:
            self.facts = self.facts | {flag.name: Fact(1, 1, frozenset([SCREEN]))}
