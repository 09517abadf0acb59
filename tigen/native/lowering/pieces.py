"""Analyses a whole program, lowers each statement that can be reached, and tidies the jumps between them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.machine.translate.statements import executes
from tigen.machine.watch import Site
from tigen.native import ir
from tigen.native.ir import Access
from tigen.native.language import Area
from tigen.native.layout import size_of
from tigen.native.linker import BUSY, Program
from tigen.native.lowering.analysis import Node
from tigen.native.lowering.expressions import TooLong
from tigen.native.lowering.statements import lower
from tigen.native.lowering.subject import START, STRINGS, Subject, meant_by
from tigen.native.lowering.writer import Writer, label_of
from tigen.tms9900.assembly import Sym

Mark = Site | tuple[Site, int]

_FOR_HEAT, _GOTO_HEAT, _HOTTEST = 8.0, 3.0, 1e5
_CALL_DEPTH = 6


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

    def lowered(node: Node, hot: bool = False, polls: bool = False) -> Writer:
        try:
            return lower(subject, node, hot, polls)
        except (TooLong, RecursionError):
            raise StatementTooLong(node.line) from None

    analysis = subject.analysis
    analysis.solve(START, lambda node: lowered(node).effects)
    nodes = sorted(analysis.facts, key=lambda node: (node.part == "resume", node))
    loops = _loops(subject, nodes)
    heat = _heat(subject, nodes, loops)
    pieces: list[ir.Routine] = []
    marks: dict[str, Mark] = {}
    for node in nodes:
        w = lowered(node, heat[node] >= BUSY, node in loops)
        pieces.append(w.routine)
        if subject.is_game and not node.part and executes(subject.statement_at(node)[0]):
            marks[w.routine.name] = w.site
            for outcome, label in w.outcomes.items():
                if piece := _split_outcome(w.routine, label):
                    marks[piece.name] = w.site, outcome
                    pieces.append(piece)
    heat_of = {label_of(node): heat[node] for node in nodes}
    pieces = _tidied(pieces, set(marks))
    uses = _variable_uses(pieces, heat_of)
    for piece in pieces:
        piece.placement = "marked" if piece.name in marks else ""
        if piece.name.endswith("_run"):
            piece.body[:0] = _clearing(subject, uses)
    subject.blocks[STRINGS] = Area("data", bytes(subject.string_bytes))
    variables = sorted(uses, key=lambda name: (-uses[name], name))
    program = Program(pieces, _flags(subject, pieces), variables, subject.blocks, heat_of)
    return Lowered(program, marks, {label_of(node): node.line for node in nodes})


def _loops(subject: Subject, nodes: Sequence[Node]) -> dict[Node, Node]:
    """The head of each loop, and its last statement. Every way to run on for ever passes a head."""
    return {
        edge.target: node
        for node in nodes
        for edge in subject.analysis.effects[node].edges
        if edge.kind == "jump" and edge.target <= node and edge.target.line
    }


def _heat(subject: Subject, nodes: Sequence[Node], loops: Mapping[Node, Node]) -> dict[Node, float]:
    """A guess at how often each statement runs, from the loops that it and its callers stand in."""
    analysis, own = subject.analysis, dict.fromkeys(nodes, 1.0)
    index = {node: number for number, node in enumerate(nodes)}
    for head, last in loops.items():
        if not last.part:
            counted = isinstance(meant_by(subject.statement_at(last)[0]), s.Next)
            for node in nodes[index[head] : index[last] + 1]:
                own[node] = min(own[node] * (_FOR_HEAT if counted else _GOTO_HEAT), _HOTTEST)
    calls = [(node, edge.target) for node in nodes for edge in analysis.effects[node].edges if edge.kind == "call"]
    entered: Mapping[Node, float] = {}

    def heat(node: Node) -> float:
        return min(
            own[node] * max((entered.get(each, 1) for each in analysis.facts[node].entries), default=1), _HOTTEST
        )

    for _ in range(_CALL_DEPTH):
        total: defaultdict[Node, float] = defaultdict(float)
        for node, target in calls:
            total[target] += heat(node)
        entered = total
    return {node: heat(node) for node in nodes}


def _split_outcome(routine: ir.Routine, label: str) -> ir.Routine | None:
    """Make a piece of what follows the label, up to its jump."""
    if ir.Place(label) not in routine.body:
        return None
    start = routine.body.index(ir.Place(label))
    end = next(index for index in range(start, len(routine.body)) if ir.ends_flow(routine.body[index])) + 1
    piece = ir.Routine(label, body=routine.body[start + 1 : end], returns=False)
    del routine.body[start:end]
    return piece


def _statements(piece: ir.Routine) -> Iterator[ir.Statement]:
    yield from piece.body
    yield from piece.aside


def _parts(statement: ir.Statement) -> Iterator[ir.Expression]:
    for value in ir.expressions_of(statement):
        yield from ir.parts(value)


def _variable_of(value: ir.Expression | ir.Statement) -> str | None:
    if isinstance(value, ir.Load | ir.Store) and value.access is Access.VARIABLE and isinstance(value.address, Sym):
        return value.address.name
    return None


def _variable_uses(pieces: Iterable[ir.Routine], heat: Mapping[str, float]) -> Mapping[str, float]:
    uses: defaultdict[str, float] = defaultdict(float)
    for piece in pieces:
        for statement in piece.body:
            for name in filter(None, map(_variable_of, (statement, *_parts(statement)))):
                uses[name] += heat.get(piece.name, 1)
        for statement in piece.aside:
            for name in filter(None, map(_variable_of, (statement, *_parts(statement)))):
                uses[name] += 0
    return uses


def _tidied(pieces: list[ir.Routine], marked: set[str]) -> list[ir.Routine]:
    """Drop stores that nothing reads, send each jump straight to where it leads, and drop what is then unreached."""
    read = {_variable_of(part) for piece in pieces for each in _statements(piece) for part in _parts(each)} | {None}
    names = {piece.name for piece in pieces}
    onward: dict[str, str] = {}
    for piece in pieces:
        piece.body = [each for each in piece.body if _variable_of(each) in read]
        labels = [] if piece.name in marked else [piece.name]
        for statement in _statements(piece):
            if isinstance(statement, ir.Jump):
                onward |= dict.fromkeys(labels, statement.label)
            labels = [*labels, statement.label] if isinstance(statement, ir.Place) else []
    # A jump out of a piece must not land inside another.
    onward = {label: to for label, to in onward.items() if label not in names or _end_of(to, onward) in names}
    for piece in pieces:
        piece.body, piece.aside = ([_retargeted(each, onward) for each in part] for part in (piece.body, piece.aside))
    by_name, reached, pending = {piece.name: piece for piece in pieces}, set(), [pieces[0].name]
    while pending:
        if (name := pending.pop()) in by_name and name not in reached:
            reached.add(name)
            _drop_unreached(by_name[name])
            pending += (target for each in _statements(by_name[name]) for target in _targets(each, addresses=True))
    pieces = [piece for piece in pieces if piece.name in reached]
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        piece.body = _straightened(piece.body, following.name if following else "")
    return pieces


def _end_of(label: str, onward: Mapping[str, str]) -> str:
    passed = set()
    while label in onward and label not in passed:
        passed.add(label)
        label = onward[label]
    return label


def _retargeted(statement: ir.Statement, onward: Mapping[str, str]) -> ir.Statement:
    if isinstance(statement, ir.Jump | ir.Branch) and statement.label in onward:
        return replace(statement, label=_end_of(statement.label, onward))
    if isinstance(statement, ir.Switch):
        return replace(statement, labels=tuple(_end_of(label, onward) for label in statement.labels))
    return statement


def _targets(statement: ir.Statement, addresses: bool = False) -> Sequence[str]:
    if isinstance(statement, ir.Call) and addresses:
        return [each.name for each in statement.arguments if isinstance(each, Sym)]
    if isinstance(statement, ir.Jump | ir.Branch):
        return [statement.label]
    return statement.labels if isinstance(statement, ir.Switch) else ()


def _drop_unreached(piece: ir.Routine) -> None:
    while True:
        wanted = Counter(target for each in _statements(piece) for target in _targets(each))
        before = len(piece.body) + len(piece.aside)
        piece.body, piece.aside = _reached(piece.body, wanted, True), _reached(piece.aside, wanted, False)
        if len(piece.body) + len(piece.aside) == before:
            return


def _reached(statements: Iterable[ir.Statement], wanted: Counter[str], reachable: bool) -> list[ir.Statement]:
    kept: list[ir.Statement] = []
    for statement in statements:
        if isinstance(statement, ir.Place):
            if kept and kept[-1] == ir.Jump(statement.label):
                wanted[statement.label] -= 1
                reachable = bool(kept.pop())
            if wanted[statement.label]:
                kept.append(statement)
                reachable = True
        elif reachable:
            kept.append(statement)
            reachable = not ir.ends_flow(statement)
    return kept


def _straightened(statements: Sequence[ir.Statement], following: str) -> list[ir.Statement]:
    """Turn round a branch that only passes over a jump, or that goes to the next piece."""
    done: list[ir.Statement] = []
    for statement in (*statements, ir.Place(following)):
        match done[-2:], statement:
            case [ir.Branch() as branch, ir.Jump(other)], ir.Place(label) if branch.label == label:
                done[-2:] = [ir.Branch(ir.OPPOSITE[branch.relation], branch.left, branch.right, other)]
                done += [ir.Jump(label)] * (label == following)
        done.append(statement)
    return done[:-1]


def _clearing(subject: Subject, variables: Iterable[str]) -> list[ir.Statement]:
    """What RUN does to the variables. The names of arrays, and no other blocks, start with `v` and have no dot."""
    arrays = {name: size_of(block) for name, block in subject.blocks.items() if "." not in name}
    sizes = arrays | {STRINGS: subject.string_bytes}
    return [
        *(ir.Store(Access.VARIABLE, Sym(name), 0) for name in variables if name != "trace.on"),
        *(ir.Call("memory.clear", (Sym(name), size + size % 2)) for name, size in sizes.items() if size),
    ]


def _flags(subject: Subject, pieces: Iterable[ir.Routine]) -> frozenset[str]:
    called = {each.routine for piece in pieces for each in _statements(piece) if isinstance(each, ir.Call)}
    modules = {name.partition(".")[0] for name in called}
    flags = {
        "extended": subject.extended,
        "ram32k": subject.ram32k,
        "has_sound": bool(modules & {"sound", "asking"}),
        "has_sprites": "sprites" in modules,
        "has_motion": "sprites.set_motion" in called,
        "has_subs": "flow.push_call" in called,
        "has_defs": subject.has_defs,
        "traps": bool(subject.handlers),
    }
    return frozenset(name for name, holds in flags.items() if holds)
