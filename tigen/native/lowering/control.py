"""Statements that decide what runs next."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn

from tigen.basic import syntax as s
from tigen.machine.faults import Cause
from tigen.machine.program.symbols import Array, ArrayParameter, DefFunction, Scalar, ScalarParameter, Scope
from tigen.machine.translate.blocks import nothing_after_then
from tigen.machine.watch import Site, scope_of, site_of
from tigen.native import ir
from tigen.native.ir import Access
from tigen.native.lowering import loops
from tigen.native.lowering.analysis import FINISH, Node
from tigen.native.lowering.expressions import (
    CHANGED,
    Assignable,
    binding_of,
    condition,
    evaluate,
    hidden,
    load,
    number,
    place,
    store,
    symbol_of,
    whole,
)
from tigen.native.lowering.intervals import ZERO
from tigen.native.lowering.subject import Binding, Cell, Instance, Returns, Table, Variable, key_of
from tigen.native.lowering.writer import CAUSES, THIS_BANK, Unreachable, Writer, label_of
from tigen.tms9900.assembly import Sym

_ON_WARNING, _ON_BREAK = ("PRINT", "STOP", "NEXT"), ("STOP", "NEXT")


def goto(w: Writer, statement: s.Goto) -> NoReturn:
    w.go(w.line_node(statement.target))


def gosub(w: Writer, statement: s.Gosub) -> NoReturn:
    _call_line(w, statement.target)


def _call_line(w: Writer, line: s.Target) -> NoReturn:
    back = w.subject.after(w.node)
    if w.subject.handlers and line not in w.loaded.lines:
        # The console notes the way back before it looks for the line, and a handler may yet take it.
        w.do("flow.push", THIS_BANK, w.address_of(back))
        w.edge("jump", back)
    target = w.line_node(line)
    if (returns := w.subject.returns.get(target)) is None:
        w.do("flow.push", THIS_BANK, w.address_of(back))
    elif back in returns.backs:
        w.emit(ir.Store(Access.VARIABLE, _way_back(returns), returns.backs.index(back)))
    w.edge("call", target, back)
    w.jump(label_of(target))
    raise Unreachable


def return_(w: Writer, statement: s.Return) -> NoReturn:
    if w.malformed:
        w.fail(Cause.NO_GOSUB if w.extended else Cause.SYNTAX)
    if statement.next:
        w.leave("flow.resume_next")
    if statement.target is not None:
        w.do("flow.leave_handler", results=2)
        w.go(w.line_node(statement.target))
    loops.close_all(w)
    w.edge("return", w.node)
    returns = w.subject.returns.get(min(w.subject.analysis.facts[w.node].entries))
    if returns is None or not returns.backs:
        w.leave("flow.go_back")
    choice, labels = ir.Load(Access.VARIABLE, _way_back(returns)), tuple(map(label_of, returns.backs))
    if len(labels) == 2:
        w.branch("!=", choice, 0, labels[1])
    w.emit(ir.Switch(choice, labels) if len(labels) > 2 else ir.Jump(labels[0]))
    raise Unreachable


def _way_back(returns: Returns) -> Sym:
    return Sym(f"return.{label_of(returns.first)}")


def if_(w: Writer, statement: s.If) -> None:
    if nothing_after_then(statement):
        number(w, statement.condition)
        w.fail(Cause.SYNTAX)
    w.outcomes = {1: w.label(), 0: w.label()}
    condition(w, statement.condition, w.outcomes[0], False)
    w.jump(w.outcomes[1])
    for outcome, branch in ((1, statement.then), (0, statement.otherwise)):
        with w.case(w.outcomes[outcome]):
            if w.malformed and not outcome and not branch:
                w.fail(Cause.SYNTAX)
            w.go(Node(w.node.instance, w.node.line, branch[0].at) if branch else w.following)


def on_jump(w: Writer, statement: s.OnJump) -> None:
    if statement.targets == (0,):
        number(w, statement.selector)
        w.fail(Cause.SYNTAX)
    choice = whole(w, statement.selector, 1, len(statement.targets))
    first, last = int(choice.span.low), int(choice.span.high)
    labels = w.switch(ir.binary("-", choice.word, first), last + 1 - first)
    w.outcomes = dict(enumerate(labels, first))
    for label, target in zip(labels, statement.targets[first - 1 :], strict=False):
        with w.case(label):
            if statement.gosub:
                _call_line(w, target)
            w.go(w.line_node(target))


# SUBs. A variable is copied in, and back if the SUB can change it. Arrays and elements are bound, by `Instance`.


def _shared_variables(w: Writer, statement: s.Call, sub: Scope) -> Iterator[tuple[Variable, Variable]]:
    """Each variable among the arguments, once, with the parameter that stands for it."""
    seen = set()
    for name, argument in zip(sub.parameters, statement.arguments, strict=False):
        if isinstance(argument, s.Name) and isinstance(w.symbols.get(argument.name), Scalar | ScalarParameter):
            variable = binding_of(w, argument.name)
            if isinstance(variable, Variable) and variable not in seen:
                seen.add(variable)
                yield variable, _parameter(sub, name)


def _parameter(sub: Scope, name: str) -> Variable:
    symbol = sub.symbols[name]
    assert not isinstance(symbol, DefFunction)
    return Variable(key_of(name, symbol.slot), name.endswith("$"))


def call_sub(w: Writer, statement: s.Call, sub: Scope) -> NoReturn:
    running = w.instance.running | {w.loaded.prescan.scopes[w.instance.scope].name}
    if sub.name in running:
        w.fail(Cause.RECURSION)
    stands_for = dict(_shared_variables(w, statement, sub))
    bindings: list[tuple[str, Binding]] = []
    for name, argument in zip(sub.parameters, statement.arguments, strict=False):
        own = _parameter(sub, name)
        if isinstance(parameter := sub.symbols[name], ArrayParameter):
            bindings.append((name, _whole_array(w, argument, own.is_string, parameter.dimensions)))
        elif isinstance(argument, s.WholeArray):
            w.fail(Cause.ARGUMENT_LIST)
        elif isinstance(argument, s.Name | s.Element) and not isinstance(symbol_of(w, argument), DefFunction):
            if binding := _pass_variable(w, place(w, argument), own, stands_for):
                bindings.append((name, binding))
        else:
            store(w, Assignable(own), evaluate(w, argument), changes=False)
    if len(sub.parameters) != len(statement.arguments):
        w.fail(Cause.ARGUMENT_LIST)
    if w.malformed:
        w.fail(Cause.SYNTAX)
    callers = frozenset(running & w.subject.callable_from[sub.name])
    instance = w.subject.instance_number(Instance(scope_of(sub.header), tuple(bindings), callers))
    entry, back = Node(instance, *site_of(sub.header), "entry"), w.node._replace(part="return")
    w.do("flow.push_call", THIS_BANK, w.address_of(back), w.subject.string(sub.name))
    w.edge("call", entry, back)
    w.jump(label_of(entry))
    raise Unreachable


def _pass_variable(w: Writer, given: Assignable, own: Variable, stands_for: dict[Variable, Variable]) -> Binding | None:
    if given.owner.is_string != own.is_string:
        w.fail(Cause.ARGUMENT_LIST)
    if isinstance(given.owner, Table):
        assert given.offset is not None
        index = Variable(f"offset.{own.key}", False)
        store(w, Assignable(index), given.offset, changes=False)
        return Cell(given.owner, index)
    if stands_for[given.owner] != own:
        return stands_for[given.owner]
    store(w, Assignable(own), load(w, given), changes=False)
    return None


def _whole_array(w: Writer, argument: s.Expression, is_string: bool, dimensions: int) -> Table:
    if not isinstance(argument, s.WholeArray):
        w.fail(Cause.ARGUMENT_LIST)
    if not isinstance(w.symbols.get(argument.name), Array | ArrayParameter):
        w.fail(Cause.SYNTAX)
    table = binding_of(w, argument.name)
    assert isinstance(table, Table)
    if table.shape.dimensions != dimensions or table.is_string != is_string:
        w.fail(Cause.ARGUMENT_LIST)
    return table


def come_back(w: Writer, statement: s.Call) -> None:
    for variable, parameter in _shared_variables(w, statement, w.loaded.subs[statement.name]):
        if w.shared(CHANGED + parameter.key) != ZERO:
            store(w, Assignable(variable), load(w, Assignable(parameter)))


def sub(w: Writer, statement: s.Sub) -> NoReturn:
    """Running into a SUB ends the program."""
    if not w.extended:
        w.fail(Cause.SYNTAX)
    w.go(FINISH)


def simple(w: Writer, statement: s.Simple) -> None:
    if statement.word in ("END", "STOP"):
        w.go(FINISH)
    if statement.word in ("SUBEND", "SUBEXIT"):
        if not w.instance.scope:
            w.fail(Cause.OUTSIDE_SUB)
        header = w.loaded.prescan.scopes[w.instance.scope].header
        loops.close_all(w)
        w.edge("leave", Node(w.node.instance, *site_of(header), "entry"))
        w.leave("flow.leave_sub")
    store(w, hidden("trace", "on"), w.number(int(statement.word == "TRACE")), changes=False)


# Errors and breakpoints


def on_event(w: Writer, statement: s.OnEvent) -> None:
    if statement.target is not None:
        w.set_runtime("flow.handler", w.subject.handlers.index(w.line_node(statement.target).line) + 1)
    elif statement.event == "ERROR":
        w.set_runtime("flow.handler", 0)
    else:
        actions = _ON_WARNING if statement.event == "WARNING" else _ON_BREAK
        w.set_runtime(f"errors.on_{statement.event.lower()}", actions.index(statement.action or ""))


def resumption(w: Writer) -> None:
    """The ways on from an error in this statement: `flow.RETRY`, `flow.NEXT` and `flow.HANDLE`."""
    statement = w.node._replace(part="")
    targets = statement, w.subject.after(statement), Node(w.node.instance, 0, part="handlers")
    for target in targets:
        w.edge("jump", target)
    w.emit(ir.Addresses(tuple(map(label_of, targets))))


def handlers(w: Writer) -> None:
    """A handler runs with the variables of the SUB in which the error arose."""
    choice = w.copy(ir.binary("-", w.runtime_variable("flow.handler"), 1))
    w.set_runtime("flow.handler", 0)
    for label, line in zip(w.switch(choice, len(w.subject.handlers)), w.subject.handlers, strict=True):
        with w.case(label):
            w.go(Node(w.node.instance, line))


def breakpoints(w: Writer, statement: s.Breakpoints) -> None:
    if w.malformed:
        w.fail(Cause.SYNTAX)
    if statement.word == "BREAK" and not statement.targets:
        w.leave("errors.break_here")
    for line in statement.targets or sorted(w.subject.breakpoints & w.loaded.lines.keys()):
        if line in w.loaded.lines:
            store(w, hidden("break", line), w.number(int(statement.word == "BREAK")), changes=False)
        else:
            w.do("errors.warn", CAUSES[Cause.NO_LINE])
            if w.extended:
                return


def enter_line(w: Writer, site: Site) -> None:
    """What TRACE and BREAK ask for at the start of a line."""
    if site.line in w.subject.breakpoints:
        w.branch("==", load(w, hidden("break", site.line)).word, 0, passed := w.label())
        store(w, hidden("break", site.line), w.number(0), changes=False)
        w.branch("!=", w.runtime_variable("errors.on_break"), 0, passed)
        with w.case(w.label()):
            w.leave("errors.break_here")
        w.place(passed)
    if w.subject.traces:
        w.branch("==", load(w, hidden("trace", "on")).word, 0, passed := w.label())
        w.do("printing.begin")
        w.do("printing.text", w.subject.string(f"<{site.line}>"))
        w.do("printing.end", 1)
        w.place(passed)


def run(w: Writer, statement: s.Run) -> NoReturn:
    if w.malformed:
        w.fail(Cause.SYNTAX)
    target = w.line_node(w.loaded.numbers[0] if statement.target is None else statement.target)
    w.go(Node(0, target.line, part="run"))
