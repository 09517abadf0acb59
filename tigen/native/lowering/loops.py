"""FOR and NEXT. The console has at most one open loop on a variable, so its limit and step are kept beside that.

The analysis finds which loops can be open at a NEXT, and nearly always there is one. Where errors are trapped it
cannot, and loops go on the stack as they do in BASIC.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NoReturn

from tigen.basic import syntax as s
from tigen.checker.values import constant
from tigen.machine.faults import Cause
from tigen.machine.program.symbols import Scalar, ScalarParameter
from tigen.machine.watch import address_of, line_of, site_of
from tigen.native.lowering import operators
from tigen.native.lowering.analysis import CLOSED, LOOP, Node, initial
from tigen.native.lowering.expressions import Assignable, held, hidden, load, number, place, store, symbol_of
from tigen.native.lowering.intervals import LARGEST_WHOLE, Interval, between
from tigen.native.lowering.subject import Variable, key_of
from tigen.native.lowering.writer import Value, Writer

_SINCE = "since "
_ANY_LOOP = between(0, LARGEST_WHOLE)


def _counter(w: Writer, variable: s.Variable, misuse: Cause) -> tuple[str, Assignable]:
    symbol = symbol_of(w, variable)
    if not isinstance(symbol, Scalar | ScalarParameter) or variable.name.endswith("$"):
        w.fail(misuse)
    return key_of(variable.name, symbol.slot), place(w, variable)


def _loops(w: Writer, key: str) -> frozenset[int]:
    """The addresses of the FORs whose loop on a variable may be open, with `CLOSED` if none may be."""
    found = w.fact(LOOP + key)
    assert isinstance(found, frozenset)
    return found


def _open(w: Writer, key: str, loop: int) -> None:
    """Note which FOR's loop is open. Its number is stored for a NEXT that cannot know."""
    w.note_store(LOOP + key, frozenset([loop]))
    if not w.subject.handlers:
        store(w, hidden("loop", key), w.number(w.subject.serial(loop)), changes=False)


def _other_loops(w: Writer, key: str) -> Iterator[tuple[str, frozenset[int]]]:
    """Each other variable whose loop may be open, with the counters of the FORs that may have run since it began."""
    for name in () if w.subject.handlers else w.subject.counters:
        symbol = w.symbols.get(name)
        other = key_of(name, symbol.slot) if isinstance(symbol, Scalar | ScalarParameter) else key
        if other != key and _loops(w, other) != {CLOSED}:
            yield other, _loops(w, _SINCE + other)


def close_all(w: Writer) -> None:
    """The end of a subroutine or a SUB drops the loops that were opened in it, which are all that it can see."""
    for key, _ in list(_other_loops(w, "")):
        _open(w, key, CLOSED)


def for_(w: Writer, statement: s.For) -> None:
    key, counter = _counter(w, statement.variable, Cause.MISUSED_NAME)
    serial, loop = w.subject.serial, address_of(*w.site)
    if w.subject.handlers:
        w.call("flow.forget_loop", serial(key))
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
    for target, value in ((hidden("limit", key), limit), (hidden("step", key), step), (counter, start)):
        store(w, target, value)
    enters, skips = w.label(), w.label()
    _test(w, load(w, counter), *_ends(w, key, [loop]), enters)
    w.jump(skips)
    with w.case(enters):
        if w.subject.handlers:
            w.do("flow.push", serial(key), serial(loop))
        _open(w, key, loop)
        w.assume(LOOP + _SINCE + key, initial(LOOP))
        for other, since in list(_other_loops(w, key)):
            w.assume(LOOP + _SINCE + other, since | {serial(key)})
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
    found, serial = _loops(w, key), w.subject.serial
    loops = sorted(found - {CLOSED})
    if w.subject.handlers:
        store(w, hidden("loop", "found"), Value(w.get("flow.find_loop", serial(key)), _ANY_LOOP), changes=False)
    elif CLOSED in found:
        is_open = w.label()
        for loop in loops:
            w.branch("==", load(w, hidden("loop", key)).word, serial(loop), is_open)
        with w.case(w.label()):
            w.fail(Cause.NO_LOOP)
        w.place(is_open)
    if not loops:
        w.fail(Cause.NO_LOOP)
    for inner, since in list(_other_loops(w, key)):
        if serial(key) not in since:  # NEXT drops the loops that began after its own.
            _open(w, inner, CLOSED)
    again, done = w.label(), w.label()
    _step(w, counter, *_ends(w, key, loops), again)
    w.jump(done)
    with w.case(again):
        if w.subject.handlers:
            w.go(Node(w.node.instance, 0, serial(key), "repeat"))
        _come_to_limit(w, counter, *_ends(w, key, loops))
        _go_to_body(w, key, loops, hidden("loop", key))
    w.place(done)
    if w.subject.handlers:
        w.call("flow.drop")
    _open(w, key, CLOSED)


def repeat(w: Writer) -> None:
    """Where errors are trapped, all the NEXTs of a variable come here to go round again."""
    key = w.subject.with_serial(w.node.at)
    assert isinstance(key, str)
    _go_to_body(w, key, sorted(_loops(w, key) - {CLOSED}), hidden("loop", "found"))


def _go_to_body(w: Writer, key: str, loops: Sequence[int], choice: Assignable) -> None:
    which = w.keep(load(w, choice).word) if len(loops) > 1 else 0
    for loop in loops:
        other = w.label()
        if loop != loops[-1]:
            w.branch("!=", which, w.subject.serial(loop), other)
        with w.case(w.label()):
            w.assume(LOOP + key, frozenset([loop]))
            w.go(w.subject.following(Node(w.node.instance, *site_of(loop))))
        w.place(other)


def _ends(w: Writer, key: str, loops: Sequence[int]) -> tuple[Value, Value]:
    """The limit and the step. Each is a constant if all of these FORs have the same one."""

    def end(purpose: str, nodes: Iterator[s.Expression]) -> Value:
        known, *others = set(map(constant, nodes))
        return load(w, hidden(purpose, key))._replace(key=None) if known is None or others else w.number(known)

    statements = (s.meant(w.subject.statements[site_of(loop)][0]) for loop in loops)
    fors = [each for each in statements if isinstance(each, s.For)]
    return end("limit", (each.limit for each in fors)), end("step", (each.step or s.Number("1") for each in fors))


def _step(w: Writer, counter: Assignable, limit: Value, step: Value, again: str) -> None:
    w.effects.counter = counter.owner.key
    value = operators.arithmetic(w, "+", load(w, counter), step, warns=False)
    in_place = w.hot and value.span.is_word and isinstance(counter.owner, Variable)
    value = value if in_place else value._replace(word=w.keep(value.word))
    store(w, counter, value)
    after = load(w, counter) if isinstance(counter.owner, Variable) else value
    _test(w, after if in_place else after._replace(word=value.word), limit, step, again)


def _come_to_limit(w: Writer, counter: Assignable, limit: Value, step: Value) -> None:
    """The counter will come to the limit, and saying so now spares the analysis many rounds."""
    if isinstance(counter.owner, Variable) and isinstance(span := w.fact(counter.owner.key), Interval):
        if step.span.low >= 0 and span.high <= limit.span.high <= LARGEST_WHOLE:
            w.assume(counter.owner.key, between(span.low, limit.span.high, span.whole))
        elif step.span.high <= 0 and span.low >= limit.span.low >= -LARGEST_WHOLE:
            w.assume(counter.owner.key, between(limit.span.low, span.high, span.whole))
