"""Lowers one node: a statement with all that goes before it, or a part of the program that has no statement."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tigen.basic import syntax as s
from tigen.machine.faults import Cause
from tigen.machine.watch import Site
from tigen.native import ir
from tigen.native.lowering import calls, control, dialogue, loops
from tigen.native.lowering.analysis import FINISH, Node, initial
from tigen.native.lowering.expressions import evaluate, fixed, number, place, store
from tigen.native.lowering.subject import Subject
from tigen.native.lowering.writer import THIS_BANK, Unreachable, Writer, label_of
from tigen.native.runtime.pace import UNITS_PER_FRAME
from tigen.tms9900.assembly import Sym

_LARGEST_RESERVE, _LARGEST_WAIT = 4096, 30_000


def _assign(w: Writer, statement: s.Assign) -> None:
    several = len(statement.targets) > 1
    targets = [fixed(w, place(w, node)) if several else place(w, node) for node in statement.targets]
    value = evaluate(w, statement.value)
    if w.malformed:
        w.fail(Cause.SYNTAX)
    if several:
        value = value._replace(word=w.keep(value.word))
    for target in reversed(targets):
        store(w, target, value)


def _randomize(w: Writer, statement: s.Randomize) -> None:
    if statement.seed is None:
        w.call("rnd.randomize")
    else:
        w.call("rnd.seed", number(w, statement.seed).word)


def _stray_else(w: Writer, statement: s.StrayElse) -> None:
    w.go(w.subject.next_line(w.node))


def _nothing(w: Writer, statement: s.Statement) -> None:
    """The pre-scan has done all that there is to do."""


_LOWERERS: dict[type[s.Statement], Callable[[Writer, Any], None]] = {
    s.Accept: dialogue.accept,
    s.Assign: _assign,
    s.Breakpoints: control.breakpoints,
    s.Call: calls.call,
    s.For: loops.for_,
    s.Gosub: control.gosub,
    s.Goto: control.goto,
    s.If: control.if_,
    s.Input: dialogue.input_,
    s.Next: loops.next_,
    s.OnEvent: control.on_event,
    s.OnJump: control.on_jump,
    s.Print: dialogue.print_,
    s.Randomize: _randomize,
    s.Read: dialogue.read,
    s.Restore: dialogue.restore,
    s.Return: control.return_,
    s.Run: control.run,
    s.Simple: control.simple,
    s.StrayElse: _stray_else,
    s.Sub: control.sub,
    **dict.fromkeys((s.Remark, s.Data, s.Image, s.Dim, s.OptionBase, s.Def, s.Malformed), _nothing),
}


def lower(subject: Subject, node: Node, hot: bool = False) -> Writer:
    w = Writer(subject, node, hot)
    with suppress(Unreachable):
        _PARTS[node.part](w)
    w.routine.body[:0] = _prologue(w)
    return w


def _statement(w: Writer) -> None:
    statement, _ = w.subject.statement_at(w.node)
    meant = s.meant(statement)
    w.site, w.following = Site(w.node.line, statement.at), w.subject.following(w.node)
    w.malformed = isinstance(statement, s.Malformed)
    if not w.node.at:
        control.enter_line(w, w.site)
    _LOWERERS[type(meant)](w, meant)
    if w.malformed and not isinstance(meant, s.Def | s.Data | s.Image):
        w.fail(Cause.SYNTAX)
    w.go(w.following)


def _prologue(w: Writer) -> list[ir.Statement]:
    """What must come first, though only the rest of the statement shows whether it is needed."""
    subject, first = w.subject, list[ir.Statement]()
    if subject.handlers and w.has_effects and w.node.part in ("", "return"):
        resume = w.node._replace(part="resume")
        w.reachable = True
        w.edge("jump", resume)
        first.append(ir.Call("flow.note_statement", (THIS_BANK, Sym(label_of(resume)))))
    if w.string_room:
        room, short, enough = w.runtime_variable("strings.room"), w.label(), w.label()
        first += [ir.Branch("<", room, min(w.string_room, _LARGEST_RESERVE), short), ir.Label(enough)]
        w.routine.aside += [ir.Label(short), ir.Set(ir.LINE, w.node.line), ir.Call("strings.collect"), ir.Jump(enough)]
    if not w.node.part and (speed := subject.pace.get(w.site)):
        rates, statement = w.loaded.rates, s.meant(subject.statement_at(w.node)[0])
        ticks = (
            w.price
            + w.search_price
            + w.loaded.pricer(w.instance.scope).statement(statement)
            + rates.line * (not w.node.at)
        )
        units = round(ticks * UNITS_PER_FRAME / rates.frame / speed)
        waits = [min(units - spent, _LARGEST_WAIT) for spent in range(0, units, _LARGEST_WAIT)]
        first += [ir.Set(ir.LINE, w.node.line)] * bool(waits) + [ir.Call("pace.spend", (wait,)) for wait in waits]
    return first


def _start(w: Writer) -> None:
    w.call("system.start", ir.LINE)
    if (failure := w.loaded.failure) is not None:
        w.line = failure.line or 0
        w.fail(next(cause for cause in Cause if cause.text(w.loaded.setup.dialect) == failure.text))
    _rewind_data(w)
    w.go(Node(0, w.loaded.numbers[0]) if w.loaded.numbers else FINISH)


def _rewind_data(w: Writer, used: bool = False) -> None:
    first = w.loaded.prescan.first_data
    index = len(w.loaded.data[0]) if first is None else w.loaded.data_from(first)
    if index or used:
        w.set_runtime("data.position", 2 * index)


def _run(w: Writer) -> None:
    """RUN. `program.py` adds the clearing of the variables, once it knows them all."""
    for key in w.subject.analysis.facts[w.node].values.keys() - {"trace.on"}:
        w.note_store(key, initial(key))
    w.effects.looks_at_all = True
    w.call("flow.restart")
    _rewind_data(w, used=True)
    w.go(Node(0, w.node.line))


def _finish(w: Writer) -> None:
    w.emit(ir.Call("system.finish", returns=False))


def _enter_sub(w: Writer) -> None:
    w.go(w.subject.following(w.node))


def _come_back(w: Writer) -> None:
    statement = s.meant(w.subject.statement_at(w.node)[0])
    assert isinstance(statement, s.Call)
    control.come_back(w, statement)
    w.go(w.subject.following(w.node))


_PARTS: dict[str, Callable[[Writer], None]] = {
    "": _statement, "start": _start, "finish": _finish, "run": _run, "entry": _enter_sub, "return": _come_back,
    "resume": control.resumption, "handlers": control.handlers, "repeat": loops.repeat,
}  # fmt: skip
