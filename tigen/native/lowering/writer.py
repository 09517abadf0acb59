"""Writes the IR of one statement, keeping track of what is known of the variables along each path through it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, NoReturn

from tigen.basic import syntax as s
from tigen.basic.tokens import LONGEST_STRING
from tigen.machine import numbers
from tigen.machine.faults import Cause
from tigen.machine.numbers.functions import with_effort
from tigen.machine.runtime.functions import effort_ticks
from tigen.machine.watch import Site
from tigen.native import ir
from tigen.native.ir import Access, Expression
from tigen.native.layout import Words
from tigen.native.library import runtime_modules
from tigen.native.lowering.analysis import Edge, Effects, Fact, Node, initial, joined
from tigen.native.lowering.intervals import ANY, Interval, exactly
from tigen.native.lowering.subject import Subject
from tigen.native.runtime import strings
from tigen.tms9900.assembly import Sym

CAUSES = {cause: number for number, cause in enumerate(Cause)}
THIS_BANK = ir.Load(Access.WORD, Sym("this_bank"))

_USUAL_ARGUMENT = 1.2345678901234


class Unreachable(Exception):
    """The rest of the statement cannot run."""


class Value(NamedTuple):
    """A number within `span`, or if `longest` is given a string. `key` is the variable that it is the value of."""

    word: Expression
    span: Interval = ANY
    longest: int | None = None
    key: str | None = None

    @property
    def is_string(self) -> bool:
        return self.longest is not None

    @property
    def constant(self) -> numbers.Value | None:
        low, high, whole = self.span
        if low != high or self.is_string:
            return None
        return int(low) if whole and abs(low) < numbers.WHOLE_LIMIT else low


class Definition(NamedTuple):
    """A DEF that is being evaluated, with its argument."""

    line: int
    parameter: str | None
    argument: Value | None


def label_of(node: Node) -> str:
    parts = (f"line{node.line}", node.at, node.instance and f"sub{node.instance}", node.part)
    return "_".join(str(part) for part in parts if part)


class _Path(NamedTuple):
    """What has been learnt in this statement so far, and the lines that an error would now be said to be in."""

    known: dict[str, Fact]
    lines: tuple[int, ...] | None


class Writer(ir.Builder):
    """`hot` says that the statement is busy enough for its quick paths to be written out in line."""

    def __init__(self, subject: Subject, node: Node, hot: bool = False) -> None:
        super().__init__(label_of(node))
        self.routine.returns = False
        self.subject, self.node, self.hot = subject, node, hot
        self.loaded, self.extended = subject.loaded, subject.extended
        self.instance = subject.instances[node.instance]
        self.symbols = self.loaded.prescan.scopes[self.instance.scope].symbols
        self.effects = Effects()
        self.site, self.line = Site(node.line, node.at), node.line
        self.following = node
        self.malformed = False
        self.definitions: tuple[Definition, ...] = ()
        self.has_effects = False  # It may fail, warn or draw a random number.
        self.string_room = 0
        self.price = self.search_price = 0  # in BASIC, besides what the statement alone shows
        self.expansions = 0
        self.outcomes: dict[int, str] = {}
        self._path = _Path({}, None)
        self._arrivals: dict[str, _Path] = {}

    # What is known

    def fact(self, key: str) -> Fact:
        analysis = self.subject.analysis
        if key in self._path.known:
            return self._path.known[key]
        if analysis.anywhere:
            return self.shared(key)
        return self.effects.seen.setdefault(key, analysis.facts[self.node].values.get(key) or initial(key))

    def shared(self, key: str) -> Fact:
        return self.effects.seen_shared.setdefault(key, self.subject.analysis.shared.get(key) or initial(key))

    def assume(self, key: str, fact: Fact) -> None:
        self._path = _Path({**self._path.known, key: fact}, self._path.lines)

    def narrow(self, value: Value, span: Interval) -> None:
        """A test has shown that the value is within the span. A bound that is tested is likely to be a loop's too."""
        if value.key is not None and span != value.span and not span.is_empty:
            self.assume(value.key, span)
            hints = self.subject.analysis.hints[value.key]
            hints.update((span.low - 1, span.low) * (span.low != value.span.low))
            hints.update((span.high, span.high + 1) * (span.high != value.span.high))

    def note_store(self, key: str, fact: Fact, scalar: bool = True) -> None:
        if self.reachable:
            self.effects.stores.append((key, fact))
            if scalar:
                self.assume(key, fact)

    def emit(self, statement: ir.Statement) -> None:
        if self.reachable and isinstance(statement, ir.Jump | ir.Branch):
            self._arrive(statement.label)
        super().emit(statement)

    def _arrive(self, label: str) -> None:
        here, other = self._path, self._arrivals.get(label)
        if other is not None and other is not here:
            self._path = _Path({}, None)
            keys = {*here.known, *other.known}
            known = {key: joined(*(path.known.get(key) or self.fact(key) for path in (here, other))) for key in keys}
            self._arrivals[label], self._path = _Path(known, here.lines if here.lines == other.lines else None), here
        else:
            self._arrivals[label] = here

    def place(self, label: str, entered: bool = False) -> None:
        if self.reachable:
            self._arrive(label)
        self._path = self._arrivals.get(label, self._path)
        super().place(label, entered)

    @contextmanager
    def aside(self, label: str) -> Iterator[None]:
        path = self._path
        with super().aside(label), suppress(Unreachable):
            yield
        self._path = path

    @contextmanager
    def case(self, label: str) -> Iterator[None]:
        """One of a statement's ways out."""
        self.place(label, entered=label in self._arrivals)
        with suppress(Unreachable):
            yield

    def add_to_slow_path(self, result: ir.Temp, statement: ir.Statement) -> bool:
        """If the result has just come from a quick path, which gives no box, only its slow path need do this."""
        match self.routine.body[-1:], self.routine.aside[-2:]:
            case [ir.Label(label)], [ir.Set(target), ir.Jump(back)] if target == result and back == label:
                self.routine.aside.insert(-1, statement)
                return True
        return False

    def tried(self, evaluate: Callable[[Writer], Value]) -> Value | None:
        """What is known of a value, without writing its code; or None if leaving that out could make a difference."""
        trial = Writer(self.subject, self.node)
        trial.effects = Effects(self.effects.seen, self.effects.seen_shared)
        trial._path, trial.definitions, trial.expansions = self._path, self.definitions, self.expansions
        with suppress(Unreachable):
            value = evaluate(trial)
            return None if trial.has_effects else value
        return None

    # Calls of the runtime

    def mark_line(self) -> None:
        """Before anything that may stop or warn, say where the program is."""
        self.has_effects = self.has_effects or self.reachable
        lines = (self.line, *(each.line for each in self.definitions if self.extended))
        if lines != self._path.lines and self.reachable:
            self.emit(ir.Set(ir.LINE, lines[-1]))
            if self.subject.has_defs:
                callers = Words((len(lines) - 1, *reversed(lines[:-1])))
                self.set_runtime("flow.defs", self.subject.constant("callers", callers) if lines[1:] else 0)
            self._path = _Path(self._path.known, lines)

    def do(self, routine: str, *arguments: Expression, results: int = 0) -> tuple[ir.Temp, ...]:
        """Call a routine that may stop or warn."""
        self.mark_line()
        return self.call(routine, *arguments, results=results)

    def get(self, routine: str, *arguments: Expression, safe: bool = False) -> ir.Temp:
        return (self.call if safe else self.do)(routine, *arguments, results=1)[0]

    def new_string(self, routine: str, *arguments: Expression, longest: float = LONGEST_STRING) -> Value:
        longest = int(min(longest, LONGEST_STRING))
        self.string_room += longest + strings.OVERHEAD
        return Value(self.get(routine, *arguments), longest=longest)

    def runtime_variable(self, name: str) -> ir.Load:
        fast = runtime_modules().areas[name].space == "scratch"
        return ir.Load(Access.WORD if fast else ir.data_access(self.subject.ram32k), Sym(name))

    def set_runtime(self, name: str, value: Expression) -> None:
        place = self.runtime_variable(name)
        self.emit(ir.Store(place.access, place.address, value))

    def price_series(self, function: Callable[..., numbers.Value], *arguments: Value) -> None:
        """Add BASIC's time for the arithmetic inside SIN or the like, on usual numbers if these are not constant."""
        if self.site in self.subject.pace:
            given = (_USUAL_ARGUMENT if each.constant is None else each.constant for each in arguments)
            with suppress(numbers.BadArgument):
                self.price += effort_ticks(self.loaded.rates, with_effort(function, *given)[1])

    def number(self, number: numbers.Value) -> Value:
        return Value(self.subject.number(number), exactly(number))

    def text(self, text: str) -> Value:
        return Value(self.subject.string(text), longest=len(text))

    # Ways out

    def leave(self, routine: str, *arguments: Expression) -> NoReturn:
        self.mark_line()
        self.emit(ir.Call(routine, arguments, returns=False))
        raise Unreachable

    def fail(self, cause: Cause) -> NoReturn:
        self.leave("errors.fail", CAUSES[cause])

    def fail_if(self, relation: str, left: Expression, right: Expression, cause: Cause) -> None:
        self.branch(relation, left, right, wrong := self.label())
        with self.aside(wrong):
            self.fail(cause)

    def edge(self, kind: str, target: Node, back: Node | None = None) -> None:
        if self.reachable:
            self.effects.edges.append(Edge(kind, target, self._path.known, back))

    def go(self, target: Node) -> NoReturn:
        self.edge("jump", target)
        if change := (target in self.subject.waits) - (self.node in self.subject.waits):
            if self.subject.is_game:
                self.call("probes.pause", change)
            if change > 0:
                self.call("pace.begin")
        self.jump(label_of(target))
        raise Unreachable

    def address_of(self, node: Node) -> Expression:
        """Of a statement to come back to, which has no code if nothing ever comes back."""
        return Sym(label_of(node)) if node in self.subject.analysis.facts else 0

    def line_node(self, target: s.Target) -> Node:
        """The start of a line that the statement names."""
        if not isinstance(target, int) or not target:
            self.fail(Cause.SYNTAX)
        if target not in self.loaded.lines:
            self.fail(Cause.NO_LINE)
        self.search_price = self.loaded.pricer(self.instance.scope).jump(target)
        return Node(self.node.instance, target)

    def switch(self, index: Expression, count: int) -> list[str]:
        """Jump to one of so many new labels, each of which must be given to `case`."""
        labels = [self.label() for _ in range(count)]
        if self.reachable:
            self._arrivals |= dict.fromkeys(labels, self._path)
        self.emit(ir.Switch(index, tuple(labels)))
        return labels
