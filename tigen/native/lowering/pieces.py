"""Analyses a whole program, and lowers each statement that can be reached."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tigen.machine.translate.statements import executes
from tigen.machine.watch import Site
from tigen.native import ir, jumps
from tigen.native.ir import Access
from tigen.native.language import Area
from tigen.native.linker import BUSY, Program
from tigen.native.lowering.analysis import Node
from tigen.native.lowering.shape import Shape
from tigen.native.lowering.statements import lower
from tigen.native.lowering.subject import STRINGS, Subject, TooLong
from tigen.native.lowering.writer import Writer, label_of
from tigen.tms9900.assembly import Sym

Mark = Site | tuple[Site, int]

# About a fifth of a second, after which QUIT should be noticed; or half a frame, where sound or sprites keep time.
_STEPS_UNPOLLED = {False: 10_000, True: 400}


class Lowered(NamedTuple):
    """`marks` gives, for a piece, the statement that it starts or the branch that leads through it."""

    program: Program
    marks: Mapping[str, Mark]
    lines: Mapping[str, int]


class StatementTooLong(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def lower_program(subject: Subject) -> Lowered:
    """For a game, each statement and each outcome of a branch gets an address of its own, to measure coverage by."""

    def lowered(node: Node, hot: bool = False) -> Writer:
        try:
            return lower(subject, node, hot)
        except (TooLong, RecursionError):
            raise StatementTooLong(node.line) from None

    subject.analysis.solve(lambda node: lowered(node).effects)
    shape = Shape(subject)
    nodes, heat = shape.nodes, shape.heat
    subject.returns, subject.waits = shape.returns(), shape.waits()
    writers = {node: lowered(node, heat[node] >= BUSY) for node in nodes}
    _add_polls(subject, shape, {node: w.routine for node, w in writers.items()})
    pieces: list[ir.Routine] = []
    marks: dict[str, Mark] = {}
    for node, w in writers.items():
        pieces.append(w.routine)
        if subject.is_game and not node.part and executes(subject.statement_at(node)[0]):
            marks[w.routine.name] = w.site
            for outcome, label in w.outcomes.items():
                if piece := _split_outcome(w.routine, label):
                    marks[piece.name] = w.site, outcome
                    pieces.append(piece)
    heat_of = {label_of(node): heat[node] for node in nodes}
    _drop_unread_stores(pieces)
    pieces = jumps.tidied(pieces, keep=marks)
    uses = _variable_uses(pieces, heat_of)
    for piece in pieces:
        piece.placement = "marked" if piece.name in marks else ""
        if piece.name.endswith("_run"):
            piece.body[:0] = _clearing(subject, piece.name, uses)
    subject.blocks[STRINGS] = Area("data", bytes(subject.string_bytes))
    program = Program(pieces, _flags(subject, pieces), uses, subject.array_sizes, subject.blocks, heat_of)
    return Lowered(program, marks, {label_of(node): node.line for node in nodes})


def _add_polls(subject: Subject, shape: Shape, routines: Mapping[Node, ir.Routine]) -> None:
    """At the head of each loop, look whether a frame is due; but not in a loop that is soon over."""
    called = _called(routines.values())
    timed = "sound.play" in called or "sprites.set_motion" in called or "pace.spend" in called
    short = [head for head in shape.loops if _steps_of(shape, head, routines) < _STEPS_UNPOLLED[timed]]
    for head in shape.loops.keys() - short:
        w, routine = Writer(subject, head), routines[head]
        due, done = f"{routine.name}.due", f"{routine.name}.done"
        w.do("system.tick")
        routine.body[:0] = [ir.Branch("frame", 0, 0, due), ir.Label(done)]
        routine.aside += [ir.Label(due), *w.routine.body, ir.Jump(done)]


def _steps_of(shape: Shape, head: Node, routines: Mapping[Node, ir.Routine]) -> float:
    """The most stores and tests that a loop runs."""
    body = [routines[node] for node in shape.body(head)]
    leaves = any(edge.kind != "jump" for node in shape.body(head) for edge in shape.effects[node].edges)
    if (rounds := shape.most_rounds(head)) is None or leaves or _called(body) - {"errors.fail"}:
        return math.inf
    return rounds * sum(isinstance(each, ir.Set | ir.Store | ir.Branch) for routine in body for each in routine.body)


def _called(routines: Iterable[ir.Routine]) -> set[str]:
    return {each.routine for routine in routines for each in routine.statements() if isinstance(each, ir.Call)}


def _split_outcome(routine: ir.Routine, label: str) -> ir.Routine | None:
    """Make a piece of what follows the label, up to its jump."""
    if ir.Label(label) not in routine.body:
        return None
    start = routine.body.index(ir.Label(label))
    end = next(index for index in range(start, len(routine.body)) if ir.ends_flow(routine.body[index])) + 1
    piece = ir.Routine(label, body=routine.body[start + 1 : end], returns=False)
    del routine.body[start:end]
    return piece


def _parts(statement: ir.Statement) -> Iterator[ir.Expression]:
    for value in ir.expressions_of(statement):
        yield from ir.parts(value)


def _variable_uses(pieces: Iterable[ir.Routine], heat: Mapping[str, float]) -> Mapping[str, float]:
    uses: defaultdict[str, float] = defaultdict(float)
    for piece in pieces:
        for statement in piece.body:
            for name in filter(None, map(ir.variable_of, (statement, *_parts(statement)))):
                uses[name] += heat.get(piece.name, 1)
        for statement in piece.aside:
            for name in filter(None, map(ir.variable_of, (statement, *_parts(statement)))):
                uses[name] += 0
    return uses


def _drop_unread_stores(pieces: Sequence[ir.Routine]) -> None:
    """Such as of a loop's limit that is a constant, or of any variable whose value is known wherever it is used."""
    read = {ir.variable_of(part) for piece in pieces for each in piece.statements() for part in _parts(each)} | {None}
    for piece in pieces:
        piece.body = [each for each in piece.body if ir.variable_of(each) in read]


def _clearing(subject: Subject, piece: str, variables: Iterable[str]) -> list[ir.Statement]:
    """What RUN does to the variables."""
    code = ir.Builder(f"{piece}.clear")
    for name in variables:
        if size := subject.array_sizes.get(name):
            at, again = code.copy(size), code.label()
            code.place(again, entered=True)
            code.emit(ir.Set(at, ir.binary("-", at, 2)))
            code.emit(ir.Store(Access.VARIABLE, ir.binary("+", at, Sym(name)), 0))
            code.branch("!=", at, 0, again)
        elif name != "trace.on":
            code.emit(ir.Store(Access.VARIABLE, Sym(name), 0))
    if subject.string_bytes:
        code.call("memory.clear", Sym(STRINGS), subject.string_bytes)
    return code.routine.body


def _flags(subject: Subject, pieces: Iterable[ir.Routine]) -> frozenset[str]:
    called = _called(pieces)
    flags = {
        "extended": subject.extended,
        "ram32k": subject.ram32k,
        "has_motion": "sprites.set_motion" in called,
        "has_subs": "flow.push_call" in called,
        "has_defs": subject.has_defs,
        "traps": bool(subject.handlers),
    }
    return frozenset(name for name, holds in flags.items() if holds)
