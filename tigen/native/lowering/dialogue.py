"""Statements of input and output: PRINT, DISPLAY, INPUT, ACCEPT and READ."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.tokens import LONGEST_STRING
from tigen.machine import numbers
from tigen.machine.faults import Cause
from tigen.machine.runtime.asking import VALID
from tigen.machine.video import PRINT_WIDTH, ROWS
from tigen.native import ir
from tigen.native.ir import Expression
from tigen.native.layout import Words
from tigen.native.lowering.expressions import evaluate, fixed, place, store, string, whole
from tigen.native.lowering.intervals import LARGEST_WHOLE, ZERO, Interval, exactly
from tigen.native.lowering.subject import Subject
from tigen.native.lowering.writer import Value, Writer
from tigen.native.runtime import data
from tigen.tms9900.assembly import Sym

_ABSENT = -1
_SEPARATORS = {",": "printing.comma", ":": "printing.colon"}


class _Options(NamedTuple):
    """The clauses of DISPLAY or ACCEPT. The row and column count from 0."""

    row: Expression = _ABSENT
    column: Expression = 0
    size: Expression = 0
    valid: Expression = _ABSENT


def _options(w: Writer, clauses: Sequence[s.Clause]) -> _Options:
    options, seen = _Options(), set()
    for clause in clauses:
        if clause.word in seen:
            w.fail(Cause.SYNTAX)
        seen.add(clause.word)
        match clause.word, clause.arguments:
            case "AT", (row, column):
                options = options._replace(row=_wrapped(w, row, ROWS), column=_wrapped(w, column, PRINT_WIDTH))
            case "SIZE", (size,):
                value = whole(w, size, -LONGEST_STRING, LONGEST_STRING)
                if value.span.low <= 0 <= value.span.high:
                    w.fail_if("==", value.word, 0, Cause.BAD_VALUE)
                options = options._replace(size=value.word)
            case "VALIDATE", kinds:
                options = options._replace(valid=_valid(w, kinds))
            case "BEEP", _:
                w.do("sound.beep")
            case _:
                w.call("screen.clear")
    return options


def _wrapped(w: Writer, node: s.Expression, count: int) -> Expression:
    value = whole(w, node, -LARGEST_WHOLE)
    if isinstance(value.word, int):
        return (max(value.word, 1) - 1) % count
    if value.span.within(1, count):
        return ir.binary("-", value.word, 1)
    return w.get("arithmetic.wrapped", value.word, count, safe=True)


def _valid(w: Writer, kinds: Sequence[s.Expression]) -> Expression:
    valid = w.text("".join(VALID[kind.word] for kind in kinds if isinstance(kind, s.Keyword)))
    for kind in kinds:
        if not isinstance(kind, s.Keyword):
            more = string(w, kind)
            valid = w.new_string("strings.join", valid.word, more.word) if valid.word else more
    return valid.word


# PRINT and DISPLAY


def print_(w: Writer, statement: s.Print) -> None:
    items = statement.items
    pending = int(bool(items) and isinstance(items[-1], s.Separator))
    options = _options(w, statement.clauses)
    if w.malformed and not items:
        w.fail(Cause.SYNTAX)
    placed, sized = options.row != _ABSENT, options.size != 0
    only = _only_string(items) if placed and statement.using is None else None
    # The console blanks a field before it works out what goes there, which shows if that goes wrong.
    if only and sized and w.tried(lambda trial: string(trial, only)):
        w.call("printing.display_field", options.row, options.column, options.size, string(w, only).word)
        return
    if only and not sized:
        w.do("printing.display_text", options.row, options.column, string(w, only).word, pending)
        return
    if sized:
        w.do("printing.begin_field", options.row, options.column, options.size)
    elif placed:
        w.do("printing.begin_at", options.row, options.column)
    else:
        w.price += w.loaded.rates.scroll * (items.count(s.Separator(":")) + 1 - pending)
        w.do("printing.begin")
    if statement.using is None:
        _print_list(w, items)
    else:
        _print_using(w, statement.using, items)
    w.do("printing.end", pending)


def _only_string(items: Sequence[s.PrintItem]) -> s.Expression | None:
    match items:
        case [s.Expression() as item] | [s.Expression() as item, s.Separator(";")] if s.is_string(item):
            return item
    return None


def _print_list(w: Writer, items: Sequence[s.PrintItem]) -> None:
    for item in items:
        if isinstance(item, s.Tab):
            w.do("printing.tab", whole(w, item.column, -LARGEST_WHOLE).word)
        elif isinstance(item, s.Expression):
            value = evaluate(w, item)
            w.do(f"printing.{'text' if value.is_string else 'whole' if value.span.is_word else 'number'}", value.word)
        elif item.symbol in _SEPARATORS:
            w.do(_SEPARATORS[item.symbol])


def _print_using(w: Writer, using: s.Expression | s.Target, items: Sequence[s.PrintItem]) -> None:
    """The values have commas between them, and only a semicolon may end the list."""
    w.string_room += LONGEST_STRING
    w.do("using.begin", (string(w, using, Cause.IMAGE) if isinstance(using, s.Expression) else _image(w, using)).word)
    rest = list(items)
    while rest:
        if not isinstance(item := rest.pop(0), s.Expression):
            w.fail(Cause.SYNTAX)
        value = evaluate(w, item)
        w.do("using.text" if value.is_string else "using.number", value.word)
        if rest[:1] != [s.Separator(",")]:
            break
        w.do("using.comma")
        del rest[0]
        if not rest:
            w.fail(Cause.SYNTAX)
    if rest[:1] in ([], [s.Separator(";")]) or isinstance(rest[0], s.SyntaxFault):
        w.do("using.flush")
    if rest not in ([], [s.Separator(";")]):
        w.fail(Cause.SYNTAX)


def _image(w: Writer, line: s.Target) -> Value:
    found = w.loaded.lines.get(line) if isinstance(line, int) else None
    if found is None or not found.statements or not isinstance(statement := found.statements[0], s.Image):
        w.fail(Cause.IMAGE)
    return w.text(statement.format.text)


# INPUT and ACCEPT


def input_(w: Writer, statement: s.Input) -> None:
    not_a_string = Cause.MISMATCH if w.extended else Cause.SYNTAX
    prompt = _ABSENT if statement.prompt is None else string(w, statement.prompt, not_a_string).word
    targets = statement.targets
    if (w.malformed and not statement.whole_line) or any(node.name not in w.symbols for node in targets):
        _fail_after_prompt(w, prompt, Cause.SYNTAX)
    if statement.whole_line:
        if not targets[0].name.endswith("$"):
            _fail_after_prompt(w, prompt, Cause.MISUSED_NAME)
        line = w.new_string("asking.ask_line", prompt)
        store(w, place(w, targets[0]), line)
        return
    kinds = "".join("$" if node.name.endswith("$") else "#" for node in targets)
    w.branch("!=", w.get("asking.ask", prompt, w.subject.string(kinds)), 0, accepted := w.label())
    with w.case(w.label()):
        w.go(w.node)
    w.place(accepted)
    for node in targets:
        target = fixed(w, place(w, node))
        store(
            w,
            target,
            w.new_string("asking.next_string") if node.name[-1] == "$" else Value(w.get("asking.next_number")),
        )


def _fail_after_prompt(w: Writer, prompt: Expression, cause: Cause) -> None:
    w.do("printing.begin")
    w.do("printing.text", w.subject.string("?") if prompt == _ABSENT else prompt)
    w.fail(cause)


def accept(w: Writer, statement: s.Accept) -> None:
    options = _options(w, statement.clauses)
    target = fixed(w, place(w, statement.target))
    if target.owner.is_string:
        store(w, target, w.new_string("asking.accept", *options, 1))
    else:
        store(w, target, Value(w.get("asking.accept", *options, 0)))


# DATA is a table of numbers and one of strings, each linked only if something reads it.


def _number_table(subject: Subject) -> tuple[Sym, Interval]:
    words: list[int | Sym] = []
    span = ZERO
    overflows: list[bool] = []
    for item in subject.loaded.data[0]:
        overflows.clear()
        if item is None or item.quoted or not item.text:
            words.append(data.END if item is None else data.NOT_A_NUMBER)
        elif (value := numbers.parse(item.text, lambda: overflows.append(True))) is None:
            words.append(data.UNREADABLE)
        else:
            words.append(subject.number(value) if not overflows else data.TOO_LARGE if value > 0 else data.TOO_SMALL)
            span = span.join(exactly(value))
    return subject.constant("data", Words((*words, data.END))), span


def _string_table(subject: Subject) -> tuple[Sym, int]:
    items = subject.loaded.data[0]
    words = [data.END if item is None else subject.string(item.text) for item in items]
    return subject.constant("data", Words((*words, data.END))), max((len(x.text) for x in items if x), default=0)


def read(w: Writer, statement: s.Read) -> None:
    for node in statement.targets:
        target = fixed(w, place(w, node))
        if target.owner.is_string:
            table, longest = w.subject.remembered(_string_table)
            store(w, target, Value(w.get("data.read_string", table), longest=longest))
        else:
            table, span = w.subject.remembered(_number_table)
            store(w, target, Value(w.get("data.read_number", table), span))


def restore(w: Writer, statement: s.Restore) -> None:
    line = int(statement.target or 0)
    if line > w.loaded.numbers[-1]:
        w.fail(Cause.NO_DATA)
    w.set_runtime("data.position", 2 * w.loaded.data_from(line))
