"""Statements that decide what runs next. IF is with the blocks, since it shapes them."""

from __future__ import annotations

from typing import NoReturn

from tigen.basic import syntax as s
from tigen.machine import memory
from tigen.machine.faults import Cause
from tigen.machine.program.symbols import Array, ArrayParameter, DefFunction, Scalar, ScalarParameter, Scope, Symbol
from tigen.machine.runtime import ending, flow, starting
from tigen.machine.translate import operators
from tigen.machine.translate.expressions import Assignable, evaluate, number, place, store, string, symbol_of, whole
from tigen.machine.translate.values import StackLoad, Value, constant, push
from tigen.machine.translate.writer import BlockWriter
from tigen.machine.watch import END, RESUME, address_of, line_of


def goto(w: BlockWriter, statement: s.Goto) -> NoReturn:
    w.go(w.line_address(statement.target))


def gosub(w: BlockWriter, statement: s.Gosub) -> NoReturn:
    _push_return(w)
    w.go(w.line_address(statement.target))


def _push_return(w: BlockWriter) -> None:
    _push_frame(w, repr((flow.GOSUB, w.translation.after(w.address), 0, 0)), memory.ENTRY)


def _push_frame(w: BlockWriter, frame: str, size: int) -> None:
    w.require(memory.STACK_RESERVE + size)
    w.emit(f"m.slack -= {size}; m.stack.append({frame})")
    w.assured -= size


def on_jump(w: BlockWriter, statement: s.OnJump) -> NoReturn:
    if statement.targets == (0,):
        number(w, statement.selector)
        w.fail(Cause.SYNTAX)
    choice = whole(w, statement.selector, 1, len(statement.targets)).code
    w.note_branch(choice)
    if statement.gosub:
        _push_return(w)
    jumps: list[tuple[int, int] | None] = [None]
    for passed, target in enumerate(statement.targets):
        if isinstance(target, int) and target in w.translation.lines:
            jumps.append((address_of(target, 0, w.scope), w.pricer.jump(target) + passed * w.rates.on_choice))
        else:
            jumps.append(None)
            with w.branch(f"if {choice} == {passed + 1}:"):
                w.line_address(target)
    jump = w.keep(f"{tuple(jumps)!r}[{choice}]")
    w.emit(f"m.ticks += {jump}[1]")
    w.leave(f"{jump}[0]")


def return_(w: BlockWriter, statement: s.Return) -> NoReturn:
    if w.malformed:
        w.fail(Cause.NO_GOSUB if w.extended else Cause.SYNTAX)
    if statement.next:
        w.leave(w.call(flow.leave_handler, "m"))
    if statement.target is not None:
        w.do(flow.leave_handler)
        w.go(w.line_address(statement.target))
    with w.branch(f"if m.stack[-1][0] == {flow.GOSUB}:"):
        w.emit(f"m.slack += {memory.ENTRY}")
        w.leave("m.stack.pop()[1]")
    w.leave(w.call(flow.return_address, "m"))


def _counter(w: BlockWriter, variable: s.Variable, misuse: Cause) -> tuple[int, Assignable]:
    """The slot by which a loop is known, and its variable."""
    symbol = symbol_of(w, variable)
    if not isinstance(symbol, Scalar | ScalarParameter) or variable.name.endswith("$"):
        w.fail(misuse)
    return symbol.slot, place(w, variable)


def for_(w: BlockWriter, statement: s.For) -> NoReturn:
    key, counter = _counter(w, statement.variable, Cause.MISUSED_NAME)
    size = memory.loop_frame(w.setup)
    search = f"m.ticks += (len(m.stack) - 1) * {w.rates.for_frame}"
    w.emit(f"if len(m.stack) > 1: {search}; {w.call(flow.forget_loop, 'm', key, size)}")
    load = push(w, StackLoad(size=size - memory.ENTRY))
    start, limit = (w.keep(number(w, each, load).code) for each in (statement.start, statement.limit))
    step = constant(1) if statement.step is None else number(w, statement.step, load)
    w.fail_if_malformed()
    w.require(memory.STACK_RESERVE + size + memory.ENTRY)
    if step.constant:
        step_code, enters = step.code, f"{start} {'<=' if step.constant > 0 else '>='} {limit}"
    else:
        step_code = w.keep(step.code)
        enters = w.keep(w.call(flow.enters_loop, start, limit, step_code))
    store(w, counter, Value(start))
    with w.branch(f"if {enters}:"):
        _push_frame(w, f"({key}, {w.following}, {limit}, {step_code})", size)
        w.leave(w.following)
    w.leave(w.call(flow.skip_loop, "m", repr(statement.variable.name)))


def next_(w: BlockWriter, statement: s.Next) -> None:
    key, counter = _counter(w, statement.variable, Cause.NO_LOOP)
    frame = w.keep("m.stack[-1]")
    w.emit(f"if {frame}[0] != {key}: {frame} = {w.call(flow.find_loop, 'm', key)}")
    w.emit(f"_, body, limit, step = {frame}")
    value = operators.arithmetic(w, "+", Value(f"v[{counter.slot}]"), Value("step"), warns=False)
    store(w, counter, value)
    with w.branch(f"if ({value.code} <= limit if step > 0 else {value.code} >= limit):"):
        w.settle()
        w.repeat_if(f"body == {w.entry}")
        w.leave("body")
    w.emit(f"m.stack.pop(); m.slack += {memory.loop_frame(w.setup)}")


def call_sub(w: BlockWriter, statement: s.Call, sub: Scope) -> NoReturn:
    w.do(flow.check_not_running, repr(sub.name))
    load = StackLoad(size=memory.SUB_FRAME)
    for name, argument in zip(sub.parameters, statement.arguments, strict=False):
        _pass(w, argument, name.endswith("$"), sub.symbols[name], load)
    if len(sub.parameters) != len(statement.arguments):
        w.fail(Cause.ARGUMENT_LIST)
    w.fail_if_malformed()
    _push_frame(w, repr((flow.CALL, w.following, sub.name, line_of(w.address))), memory.SUB_FRAME)
    w.leave(sub.header | RESUME)


def _pass(w: BlockWriter, argument: s.Expression, is_string: bool, parameter: Symbol, load: StackLoad) -> None:
    """Variables, elements and arrays go by reference, and all else by value."""
    if isinstance(parameter, ArrayParameter):
        _pass_array(w, argument, is_string, parameter)
        return
    assert isinstance(parameter, ScalarParameter)
    if isinstance(argument, s.WholeArray):
        w.fail(Cause.ARGUMENT_LIST)
    if isinstance(argument, s.Name | s.Element) and not isinstance(symbol_of(w, argument), DefFunction):
        shared = place(w, argument, load)
        if shared.string != is_string:
            w.fail(Cause.ARGUMENT_LIST)
    else:
        shared = Assignable(str(parameter.slot + 1), is_string)
        value = evaluate(w, argument, load)
        push(w, push(w, load))
        store(w, shared, value, load)
    w.emit(f"v[{parameter.slot}] = {shared.slot}")


def _pass_array(w: BlockWriter, argument: s.Expression, is_string: bool, parameter: ArrayParameter) -> None:
    if not isinstance(argument, s.WholeArray):
        w.fail(Cause.ARGUMENT_LIST)
    array = w.symbols.get(argument.name)
    if not isinstance(array, Array | ArrayParameter):
        w.fail(Cause.SYNTAX)
    if array.dimensions != parameter.dimensions or argument.name.endswith("$") != is_string:
        w.fail(Cause.ARGUMENT_LIST)
    w.emit(f"v[{parameter.slot}] = {w.name(array) if isinstance(array, Array) else f'v[{array.slot}]'}")


def sub(w: BlockWriter, statement: s.Sub) -> NoReturn:
    """Running into a SUB ends the program."""
    if not w.extended:
        w.fail(Cause.SYNTAX)
    w.leave(END)


def simple(w: BlockWriter, statement: s.Simple) -> None:
    if statement.word in ("END", "STOP"):
        w.leave(END)
    if statement.word in ("SUBEND", "SUBEXIT"):
        w.leave(w.call(flow.leave_sub, "m"))
    w.emit(f"m.tracing = {statement.word == 'TRACE'}")


def breakpoints(w: BlockWriter, statement: s.Breakpoints) -> None:
    w.fail_if_malformed()
    if statement.word == "BREAK" and not statement.targets:
        w.do(ending.break_here)
    else:
        w.do(ending.set_breakpoints, repr(statement.targets), statement.word == "BREAK")


def on_event(w: BlockWriter, statement: s.OnEvent) -> None:
    if statement.target is not None:
        w.emit(f"m.handler = {line_of(w.line_address(statement.target))}")
    elif statement.event == "ERROR":
        w.emit("m.handler = None")
    else:
        w.emit(f"m.on_{statement.event.lower()} = {statement.action!r}")


def run(w: BlockWriter, statement: s.Run) -> NoReturn:
    w.fail_if_malformed()
    if statement.file is not None:
        w.throw(w.call(starting.run_file, "m", string(w, statement.file).code))
    line = None if statement.target is None else line_of(w.line_address(statement.target))
    w.throw(w.call(starting.Restart, "m.translation", line))
