"""Statements that decide what runs next."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import NoReturn

from tigen.basic import syntax as s
from tigen.checker.values import constant
from tigen.machine.faults import Cause
from tigen.machine.program.symbols import Array, ArrayParameter, Function, Parameter, Scalar, Scope
from tigen.machine.watch import Site, address_of, line_of, scope_of, site_of
from tigen.native import ir
from tigen.native.ir import Access
from tigen.native.lowering import operators
from tigen.native.lowering.analysis import CLOSED, FINISH, LOOP, Node, initial
from tigen.native.lowering.expressions import (
    CHANGED,
    Place,
    binding_of,
    condition,
    evaluate,
    held,
    load,
    number,
    place,
    store,
    symbol_of,
    whole,
)
from tigen.native.lowering.intervals import LARGEST_WHOLE, ZERO, Interval, between
from tigen.native.lowering.subject import Binding, Cell, Instance, Returns, Table, Variable, key_of, meant_by
from tigen.native.lowering.writer import CAUSES, THIS_BANK, Unreachable, Value, Writer, label_of
from tigen.tms9900.assembly import Sym

_SINCE = LOOP + "since "
_ON_WARNING, _ON_BREAK = ("PRINT", "STOP", "NEXT"), ("STOP", "NEXT")


def goto(w: Writer, statement: s.Goto) -> NoReturn:
    w.go(w.line_node(statement.target))


def gosub(w: Writer, statement: s.Gosub) -> NoReturn:
    _call_line(w, w.line_node(statement.target))


def _call_line(w: Writer, target: Node) -> NoReturn:
    back = w.subject.after(w.node)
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
    if _is_empty(statement):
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


def _is_empty(statement: s.If) -> bool:
    match statement:
        case s.If(then=(s.Malformed(b""),), otherwise=()):
            return True
    return False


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
                _call_line(w, w.line_node(target))
            w.go(w.line_node(target))


# Loops. The console has at most one open loop on a variable, so a loop's limit and step are variables of its FOR.


def _counter(w: Writer, variable: s.Variable, misuse: Cause) -> tuple[str, Place]:
    symbol = symbol_of(w, variable)
    if not isinstance(symbol, Scalar | Parameter) or variable.name.endswith("$"):
        w.fail(misuse)
    return key_of(variable.name, symbol.slot), place(w, variable)


def _hidden(purpose: str, owner: object) -> Place:
    return Place(Variable(f"{purpose}.{owner}", False))


def _open(w: Writer, key: str, loop: int) -> None:
    """Note which FOR's loop is open, by its address. Its number is stored for a NEXT that cannot know."""
    w.note_store(LOOP + key, frozenset([loop]))
    store(w, _hidden("loop", key), w.number(w.subject.loop_number(loop)), changes=False)


def _other_loops(w: Writer, key: str) -> Iterator[tuple[str, frozenset[int]]]:
    """Each other variable whose loop may be open, with the counters of the FORs that may have run since it began."""
    for name in () if w.subject.analysis.anywhere else w.subject.counters:
        symbol = w.symbols.get(name)
        other = key_of(name, symbol.slot) if isinstance(symbol, Scalar | Parameter) else key
        if other != key and w.fact(LOOP + other) != {CLOSED}:
            since = w.fact(_SINCE + other)
            assert isinstance(since, frozenset)
            yield other, since


def _counter_number(w: Writer, statement: s.For | s.Next) -> int:
    return 1 + bisect_left(w.subject.counters, statement.variable.name)


def for_(w: Writer, statement: s.For) -> None:
    key, counter = _counter(w, statement.variable, Cause.MISUSED_NAME)
    later = [statement.limit, *filter(None, [statement.step])]
    start = held(w, number(w, statement.start), later)
    limit = held(w, number(w, statement.limit), later[1:])
    step = w.number(1) if statement.step is None else number(w, statement.step)
    if w.malformed:
        w.fail(Cause.SYNTAX)
    if step.constant == 0:
        w.fail(Cause.BAD_VALUE)
    if step.span.low <= 0 <= step.span.high:
        w.fail_if("==", step.word, 0, Cause.BAD_VALUE)
    loop = address_of(*w.site)
    ends = [_hidden(purpose, loop) for purpose in ("limit", "step")]
    for target, value in zip((*ends, counter), (limit, step, start), strict=True):
        store(w, target, value)
    enters, skips = w.label(), w.label()
    _test(w, load(w, counter), load(w, ends[0]), load(w, ends[1]), enters)
    w.jump(skips)
    with w.case(enters):
        _open(w, key, loop)
        w.assume(_SINCE + key, initial(_SINCE))
        for other, since in list(_other_loops(w, key)):
            w.assume(_SINCE + other, since | {_counter_number(w, statement)})
        w.go(w.following)
    with w.case(skips):
        _open(w, key, CLOSED)
        _skip_loop(w, statement.variable.name)


def _test(w: Writer, value: Value, limit: Value, step: Value, again: str) -> None:
    """Jump if the loop is to run with this value."""
    if step.span.low >= 0 or step.span.high <= 0:
        operators.branch(w, "<=" if step.span.low >= 0 else ">=", value, limit, again)
        return
    down, end = w.label(), w.label()
    operators.branch(w, "<", step._replace(key=None), w.number(0), down)
    operators.branch(w, "<=", value, limit, again)
    w.jump(end)
    w.place(down)
    operators.branch(w, ">=", value, limit, again)
    w.place(end)


def _skip_loop(w: Writer, name: str) -> NoReturn:
    """Go past the NEXT of a loop that runs no times. Only then does the console look at its variable."""
    found = w.loaded.matching_next(address_of(*w.site, w.instance.scope))
    if found is None:
        w.fail(Cause.OPEN_LOOP)
    if found.counter != name:
        w.line = line_of(found.address)
        w.fail((Cause.OPEN_LOOP if w.extended else Cause.NO_LOOP) if found.counter else Cause.SYNTAX)
    w.go(w.subject.node_at(w.node.instance, found.after))


def next_(w: Writer, statement: s.Next) -> None:
    key, counter = _counter(w, statement.variable, Cause.NO_LOOP)
    found = w.fact(LOOP + key)
    assert isinstance(found, frozenset)
    loops, done = sorted(found - {CLOSED}), w.label()
    for inner, since in list(_other_loops(w, key)):
        if _counter_number(w, statement) not in since:  # NEXT drops the loops that began after its own.
            _open(w, inner, CLOSED)
    for loop in loops:
        other = w.label()
        if CLOSED in found or loop != loops[-1]:
            w.branch("!=", load(w, _hidden("loop", key)).word, w.subject.loop_number(loop), other)
        again = w.label()
        _step(w, counter, loop, again)
        w.jump(done)
        with w.case(again):
            _repeat(w, key, counter, loop)
        w.place(other)
    with w.case(w.label()):
        w.fail(Cause.NO_LOOP)
    w.place(done)
    _open(w, key, CLOSED)


def _ends(w: Writer, loop: int) -> Iterator[Value]:
    """The limit and the step."""
    statement = meant_by(w.subject.statements[site_of(loop)][0])
    assert isinstance(statement, s.For)
    for purpose, node in (("limit", statement.limit), ("step", statement.step or s.Number("1"))):
        known = constant(node)
        yield load(w, _hidden(purpose, loop))._replace(key=None) if known is None else w.number(known)


def _step(w: Writer, counter: Place, loop: int, again: str) -> None:
    limit, step = _ends(w, loop)
    w.effects.counter = counter.owner.key
    value = operators.arithmetic(w, "+", load(w, counter), step, warns=False)
    in_place = w.hot and value.span.is_word and isinstance(counter.owner, Variable)
    value = value if in_place else value._replace(word=w.keep(value.word))
    store(w, counter, value)
    after = load(w, counter) if isinstance(counter.owner, Variable) else value
    _test(w, after if in_place else after._replace(word=value.word), limit, step, again)


def _repeat(w: Writer, key: str, counter: Place, loop: int) -> NoReturn:
    limit, step = _ends(w, loop)
    w.assume(LOOP + key, frozenset([loop]))
    if isinstance(counter.owner, Variable) and isinstance(span := w.fact(counter.owner.key), Interval):
        # The counter will come to the limit, and saying so now spares the analysis many rounds.
        if step.span.low >= 0 and span.high <= limit.span.high <= LARGEST_WHOLE:
            w.assume(counter.owner.key, between(span.low, limit.span.high, span.whole))
        elif step.span.high <= 0 and span.low >= limit.span.low >= -LARGEST_WHOLE:
            w.assume(counter.owner.key, between(limit.span.low, span.high, span.whole))
    w.go(w.subject.following(Node(w.node.instance, *site_of(loop))))


# SUBs. A variable is copied in, and back if the SUB can change it. Arrays and elements are bound, by `Instance`.


def _shared_variables(w: Writer, statement: s.Call, sub: Scope) -> Iterator[tuple[Variable, Variable]]:
    """Each variable among the arguments, once, with the parameter that stands for it."""
    seen = set()
    for name, argument in zip(sub.parameters, statement.arguments, strict=False):
        if isinstance(argument, s.Name) and isinstance(w.symbols.get(argument.name), Scalar | Parameter):
            variable = binding_of(w, argument.name)
            if isinstance(variable, Variable) and variable not in seen:
                seen.add(variable)
                yield variable, _parameter(sub, name)


def _parameter(sub: Scope, name: str) -> Variable:
    symbol = sub.symbols[name]
    assert not isinstance(symbol, Function)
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
        elif isinstance(argument, s.Name | s.Element) and not isinstance(symbol_of(w, argument), Function):
            if binding := _pass_variable(w, place(w, argument), own, stands_for):
                bindings.append((name, binding))
        else:
            store(w, Place(own), evaluate(w, argument), changes=False)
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


def _pass_variable(w: Writer, given: Place, own: Variable, stands_for: dict[Variable, Variable]) -> Binding | None:
    if given.owner.is_string != own.is_string:
        w.fail(Cause.ARGUMENT_LIST)
    if isinstance(given.owner, Table):
        assert given.offset is not None
        index = Variable(f"offset.{own.key}", False)
        store(w, Place(index), given.offset, changes=False)
        return Cell(given.owner, index)
    if stands_for[given.owner] != own:
        return stands_for[given.owner]
    store(w, Place(own), load(w, given), changes=False)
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
            store(w, Place(variable), load(w, Place(parameter)))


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
        w.edge("leave", Node(w.node.instance, *site_of(header), "entry"))
        w.leave("flow.leave_sub")
    store(w, _hidden("trace", "on"), w.number(int(statement.word == "TRACE")), changes=False)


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
    """Where `flow.trap` and the RETURNs of a handler come for this statement, with `flow.action` saying which."""
    statement = w.node._replace(part="")
    targets = statement, w.subject.after(statement), Node(w.node.instance, 0, part="handlers")
    for label, target in zip(w.switch(w.runtime_variable("flow.action"), 3), targets, strict=True):
        with w.case(label):
            w.go(target)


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
            store(w, _hidden("break", line), w.number(int(statement.word == "BREAK")), changes=False)
        else:
            w.do("errors.warn", CAUSES[Cause.NO_LINE])
            if w.extended:
                return


def enter_line(w: Writer, site: Site) -> None:
    """What TRACE and BREAK ask for at the start of a line."""
    if site.line in w.subject.breakpoints:
        w.branch("==", load(w, _hidden("break", site.line)).word, 0, passed := w.label())
        store(w, _hidden("break", site.line), w.number(0), changes=False)
        w.branch("!=", w.runtime_variable("errors.on_break"), 0, passed)
        with w.case(w.label()):
            w.leave("errors.break_here")
        w.place(passed)
    if w.subject.traces:
        w.branch("==", load(w, _hidden("trace", "on")).word, 0, passed := w.label())
        w.do("printing.begin")
        w.do("printing.text", w.subject.string(f"<{site.line}>"))
        w.do("printing.end", 1)
        w.place(passed)


def run(w: Writer, statement: s.Run) -> NoReturn:
    if w.malformed:
        w.fail(Cause.SYNTAX)
    target = w.line_node(w.loaded.numbers[0] if statement.target is None else statement.target)
    w.go(Node(0, target.line, part="run"))
