"""Statements of input and output: PRINT, DISPLAY, INPUT, ACCEPT, and those on files."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from tigen.basic import syntax as s
from tigen.machine import memory, numbers
from tigen.machine.faults import Cause
from tigen.machine.numbers.ranges import LARGEST_WHOLE
from tigen.machine.runtime import asking, filing, printing, screen, sound
from tigen.machine.translate.expressions import Assignable, evaluate, number, place, store, string, whole
from tigen.machine.translate.values import IDLE, Value, new_string, push
from tigen.machine.translate.writer import BlockWriter
from tigen.machine.video import PRINT_WIDTH, ROWS
from tigen.machine.watch import RESUME

_LARGEST_SIZE = 255
_SEPARATORS = {",": "comma", ":": "colon"}


class _Options(NamedTuple):
    """The clauses of DISPLAY or ACCEPT, as code. The row and column count from 0."""

    row: str | None = None
    column: str = "0"
    size: str | None = None
    valid: str | None = None


def _options(w: BlockWriter, clauses: Sequence[s.Clause]) -> _Options:
    options, seen = _Options(), set()
    for clause in clauses:
        if clause.word in seen:
            w.fail(Cause.SYNTAX)
        seen.add(clause.word)
        match clause.word, clause.arguments:
            case "AT", (row, column):
                options = options._replace(row=_wrapped(w, row, ROWS), column=_wrapped(w, column, PRINT_WIDTH))
            case "SIZE", (size,):
                options = options._replace(size=_size(w, size))
            case "VALIDATE", kinds:
                options = options._replace(valid=w.keep(" + ".join(_valid(w, kind) for kind in kinds)))
            case "BEEP", _:
                w.settle()
                w.do(sound.beep)
            case _:
                w.do(screen.clear)
    return options


def _wrapped(w: BlockWriter, node: s.Expression, count: int) -> str:
    value = whole(w, node, -LARGEST_WHOLE, load=IDLE.nested(1))
    if value.constant is not None:
        return str((max(value.constant, 1) - 1) % count)
    return w.keep(f"({value.code} - 1) % {count} if {value.code} > 0 else 0")


def _size(w: BlockWriter, node: s.Expression) -> str:
    size = whole(w, node, -_LARGEST_SIZE, _LARGEST_SIZE)
    if not size.constant:
        with w.branch(f"if not {size.code}:"):
            w.fail(Cause.BAD_VALUE)
    return size.code


def _valid(w: BlockWriter, kind: s.Expression) -> str:
    return repr(asking.VALID[kind.word]) if isinstance(kind, s.Keyword) else string(w, kind).code


def _rounded(w: BlockWriter, node: s.Expression) -> str:
    return w.keep(w.call(numbers.nearest, number(w, node).code))


def _channel(w: BlockWriter, channel: s.Channel) -> tuple[str, str | None]:
    return _rounded(w, channel.number), None if channel.record is None else _rounded(w, channel.record)


# PRINT and DISPLAY


def print_(w: BlockWriter, statement: s.Print) -> None:
    items = statement.items
    pending = bool(items) and isinstance(items[-1], s.Separator)
    options = _options(w, statement.clauses)
    if w.malformed and not items:
        w.fail(Cause.SYNTAX)
    if options.row is not None and options.size is None and statement.using is None and _is_one_string(items):
        assert isinstance(items[0], s.Expression)
        w.do(printing.display_text, options.row, options.column, string(w, items[0]).code, pending)
        return
    output = w.keep(_output(w, statement, options))
    if statement.using is None:
        _print_list(w, output, items)
    else:
        _print_using(w, output, statement.using, items)
    w.emit(f"{output}.end({pending})")


def _is_one_string(items: Sequence[s.PrintItem]) -> bool:
    match items:
        case [item] | [item, s.Separator(";")]:
            named = isinstance(item, s.Name | s.Element | s.Function) and item.name.endswith("$")
            return named or isinstance(item, s.String) or (isinstance(item, s.Binary) and item.operator == "&")
    return False


def _output(w: BlockWriter, statement: s.Print, options: _Options) -> str:
    if statement.channel is not None:
        return w.call(filing.output, "m", *_channel(w, statement.channel), statement.using is not None)
    if options.size is not None:
        return w.call(printing.SizedDisplay, "m", options.row, options.column, options.size)
    if options.row is not None:
        return w.call(printing.DisplayAt, "m", options.row, options.column)
    return w.call(printing.Printer, "m")


def _print_list(w: BlockWriter, output: str, items: Sequence[s.PrintItem]) -> None:
    for item in items:
        if isinstance(item, s.Tab):
            w.emit(f"{output}.tab({whole(w, item.column, -LARGEST_WHOLE).code})")
        elif isinstance(item, s.Expression):
            value = evaluate(w, item)
            w.emit(f"{output}.{'text' if value.string else 'number'}({value.code})")
        elif item.symbol in _SEPARATORS:
            w.emit(f"{output}.{_SEPARATORS[item.symbol]}()")


def _print_using(w: BlockWriter, output: str, using: s.Expression | s.Target, items: Sequence[s.PrintItem]) -> None:
    """The values have commas between them, and only a semicolon may end the list."""
    if isinstance(using, s.Expression):
        image = string(w, using, push(w, push(w, IDLE)), Cause.IMAGE).code
    else:
        image = w.keep(w.call(printing.image, "m", using))
    formatter, rest = w.keep(w.call(printing.Formatter, output, image)), list(items)
    while rest:
        if not isinstance(value := rest.pop(0), s.Expression):
            w.fail(Cause.SYNTAX)
        w.emit(f"{formatter}.value({evaluate(w, value).code})")
        if rest[:1] != [s.Separator(",")]:
            break
        w.emit(f"{formatter}.comma()")
        del rest[0]
        if not rest:
            w.fail(Cause.SYNTAX)
    if rest[:1] in ([], [s.Separator(";")]) or isinstance(rest[0], s.SyntaxFault):
        w.emit(f"{formatter}.flush()")
    if rest not in ([], [s.Separator(";")]):
        w.fail(Cause.SYNTAX)


# INPUT and ACCEPT. Each opens the line editor, and then goes on in a second block that can pause.


def input_(w: BlockWriter, statement: s.Input) -> None:
    if statement.channel is None:
        _ask(w, statement)
    file, record = _channel(w, statement.channel)
    with w.branch(f"if not {file}:"):
        _ask(w, statement)
    w.emit(f"m.files.begin_input({file}, {record})")
    for node in statement.targets:
        target = _input_place(w, statement, node)
        read = f"input_line({file})" if statement.whole_line else f"input_value({file}, {target.string}, m.overflow)"
        store_new(w, target, w.keep(f"m.files.{read}"))
    w.emit(f"m.files.end_input({file}, {statement.pending})")


def _ask(w: BlockWriter, statement: s.Input) -> NoReturn:
    not_a_string = Cause.MISMATCH if w.extended else Cause.SYNTAX
    column = w.keep(
        w.call(asking.prompt, "m", statement.prompt and string(w, statement.prompt, IDLE, not_a_string).code)
    )
    if (w.malformed and not statement.whole_line) or any(node.name not in w.symbols for node in statement.targets):
        w.fail(Cause.SYNTAX)
    if statement.whole_line and not statement.targets[0].name.endswith("$"):
        w.fail(Cause.MISUSED_NAME)
    push(w, IDLE)
    w.settle()
    w.do(asking.begin_input, column)
    w.leave(w.address | RESUME)


def _input_place(w: BlockWriter, statement: s.Input, node: s.Variable) -> Assignable:
    target = place(w, node)
    if statement.whole_line and not target.string:
        w.fail(Cause.MISUSED_NAME)
    return target


def resume_input(w: BlockWriter, statement: s.Input) -> None:
    _edit(w)
    if statement.whole_line:
        values = w.keep(w.call(asking.input_line, "m"))
    else:
        values = w.keep(w.call(asking.input_values, "m", [node.name.endswith("$") for node in statement.targets]))
        with w.branch(f"if {values} is None:"):
            w.leave(w.address if w.extended else w.address | RESUME)
    for index, node in enumerate(statement.targets):
        store_new(w, place(w, node), f"{values}[{index}]")


def accept(w: BlockWriter, statement: s.Accept) -> NoReturn:
    options = _options(w, statement.clauses)
    w.do(asking.begin_accept, place(w, statement.target).slot, *options)
    w.leave(w.address | RESUME)


def resume_accept(w: BlockWriter, statement: s.Accept) -> None:
    _edit(w)
    w.require(memory.ACCEPT_RESERVE)
    is_string = statement.target.name.endswith("$")
    reply = w.keep(w.call(asking.accepted, "m", is_string))
    with w.branch(f"if {reply} is None:"):
        w.leave(w.address | RESUME)
    store_new(w, Assignable(f"{reply}[0]", is_string), f"{reply}[1]")


def _edit(w: BlockWriter) -> None:
    with w.branch(f"if not {w.call(asking.edit, 'm', 'm.editor')}:"):
        w.leave(w.address | RESUME)


def store_new(w: BlockWriter, target: Assignable, code: str) -> None:
    """Assign a value that came from outside the program's variables."""
    load = push(w, IDLE)
    store(w, target, new_string(w, code, load) if target.string else Value(code))


# Files


def open_(w: BlockWriter, statement: s.Open) -> None:
    file, path = _rounded(w, statement.number), string(w, statement.file).code
    clauses = [f"({c.word!r}, {_rounded(w, c.arguments[0]) if c.arguments else None})" for c in statement.clauses]
    w.fail_if_malformed()
    w.do(filing.open_file, file, path, f"[{', '.join(clauses)}]")
    w.assured = 0


def close(w: BlockWriter, statement: s.Close) -> None:
    file = _rounded(w, statement.number)
    w.fail_if_malformed()
    w.do(filing.close_file, file, statement.delete)


def delete(w: BlockWriter, statement: s.Delete) -> None:
    w.emit(f"m.files.delete({string(w, statement.file).code})")


def restore_file(w: BlockWriter, channel: s.Channel) -> None:
    file, record = _channel(w, channel)
    with w.branch(f"if {file}:"):
        w.emit(f"m.files.restore({file}, {record})")
    with w.branch("else:"):
        w.emit("m.data_index = 0")
