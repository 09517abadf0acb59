"""From the syntax tree back to tokens: the inverse of the parser."""

from __future__ import annotations

from collections.abc import Iterable

from tigen.basic import syntax as s
from tigen.basic.expressions import BINDING, PREFIX_BINDING
from tigen.basic.tokens import LINE_NUMBER, MAX_LINE_NUMBER, QUOTED, TOKENS, UNQUOTED


def to_tokens(statements: Iterable[s.Statement]) -> bytes:
    """One line's tokens. Whether these statements may share a line is the caller's to know.

    A label prints as line 32767, the widest, so that a line can be measured before it is numbered.
    """
    line = bytearray()
    for index, statement in enumerate(statements):
        joined = isinstance(statement, s.StrayElse) or (isinstance(statement, s.Remark) and statement.attached)
        if index and not joined:
            line += _words("::")
        line += _statement(statement)
    return bytes(line)


def expression_tokens(node: s.Expression, before: int = 0, after: int = 0) -> bytes:
    """`node`, bracketed where it must be between operators that bind as tightly as `before` and `after`."""
    match node:
        case s.Name(name):
            return _raw(name)
        case s.Number(text):
            return _counted(UNQUOTED, text)
        case s.Binary(operator, left, right):
            binding = BINDING[operator]
            if binding <= before or binding < after:
                return _bracketed([node])
            symbol = _words(*operator) if operator in ("<>", "<=", ">=") else _words(operator)
            return expression_tokens(left, before, binding) + symbol + expression_tokens(right, binding, after)
        case s.Unary(operator, operand):
            binding = PREFIX_BINDING[operator]
            if binding < after:
                return _bracketed([node])
            return _words(operator) + expression_tokens(operand, binding, after)
        case s.Element(name, subscripts):
            return _raw(name) + _bracketed(subscripts)
        case s.String(text):
            return _counted(QUOTED, text)
        case s.Function(name, arguments):
            return _words(name) + _bracketed(arguments)
        case s.Brackets(inner):
            return _bracketed([inner])
        case s.WholeArray(name, dimensions):
            return _raw(name) + _words("(", *"," * (dimensions - 1), ")")
        case s.Sprite(number):
            return _words("#") + expression_tokens(number)
        case s.Keyword(word):
            return _words(word) if word else b""
    raise ValueError(f"{node} has no tokens")


def _statement(node: s.Statement) -> bytes:
    match node:
        case s.Assign(targets, value, let):
            return _words("LET") * let + _list(targets) + _led("=", value)
        case s.If(condition, then, otherwise):
            branches = _words("THEN") + to_tokens(then) + (_words("ELSE") + to_tokens(otherwise) if otherwise else b"")
            return _led("IF", condition) + branches
        case s.Goto(target, bare, spaced):
            return (b"" if bare else _jump_word(gosub=False, spaced=spaced)) + _lines(target)
        case s.Gosub(target, spaced):
            return _jump_word(gosub=True, spaced=spaced) + _lines(target)
        case s.Call(name, arguments):
            return _words("CALL") + _counted(UNQUOTED, name) + _bracketed(arguments)
        case s.OnJump(selector, lines, gosub, spaced):
            return _led("ON", selector) + _jump_word(gosub=gosub, spaced=spaced) + _lines(*lines)
        case s.Return():
            return _words("RETURN") + _words("NEXT") * node.next + _lines(node.target)
        case s.For(variable, start, limit, step):
            return _led("FOR", variable) + _led("=", start) + _led("TO", limit) + _led("STEP", step)
        case s.Next(variable):
            return _led("NEXT", variable)
        case s.Print():
            return _print(node)
        case s.Input(targets, prompt, channel, whole_line, pending):
            head = _channel(channel) or (b"" if prompt is None else expression_tokens(prompt))
            word = _words("LINPUT" if whole_line else "INPUT")
            return word + _before_colon(head) + _list(targets) + _words(",") * pending
        case s.Accept(variable, clauses):
            return _words("ACCEPT") + _before_colon(_screen_clauses(clauses)) + expression_tokens(variable)
        case s.Read(targets):
            return _words("READ") + _list(targets)
        case s.Data(items):
            return _words("DATA") + _words(",").join(map(_data_item, items))
        case s.Image(item):
            return _words("IMAGE") + _data_item(item)
        case s.Restore():
            return _words("RESTORE") + _lines(node.target) + _channel(node.channel)
        case s.Dim(variables):
            return _words("DIM") + _list(variables)
        case s.OptionBase(base):
            return _words("OPTION") + _led("BASE", base)
        case s.Def(name, parameter, body):
            return _words("DEF") + _raw(name) + _bracketed([s.Name(parameter)] if parameter else []) + _led("=", body)
        case s.Sub(name, parameters):
            return _words("SUB") + _counted(UNQUOTED, name) + _bracketed(parameters)
        case s.Simple(word_alone):
            return _words(word_alone)
        case s.Breakpoints():
            return _words(node.word) + _lines(*node.targets)
        case s.OnEvent(event, action):
            return _words("ON", event) + (_words(action) if action else _lines(node.target))
        case s.Randomize(seed):
            return _led("RANDOMIZE", seed) or _words("RANDOMIZE")
        case s.Run():
            return _led("RUN", node.file) or _words("RUN") + _lines(node.target)
        case s.Open(number, file, clauses):
            attributes = b"".join(_words(",", clause.word) + _list(clause.arguments) for clause in clauses)
            return _words("OPEN") + _led("#", number) + _led(":", file) + attributes
        case s.Close(number, delete):
            return _words("CLOSE") + _led("#", number) + _words(":", "DELETE") * delete
        case s.Delete(file):
            return _led("DELETE", file)
        case s.Remark(text, tail):
            return _words("!" if tail else "REM") + _raw(text)
        case s.StrayElse(skipped):
            return _words("ELSE") + to_tokens(skipped)
        case s.Malformed(tokens):
            return tokens
    raise ValueError(f"{node} has no tokens")


def _print(node: s.Print) -> bytes:
    head = _screen_clauses(node.clauses) + _channel(node.channel)
    if node.using is not None:
        image = expression_tokens(node.using) if isinstance(node.using, s.Expression) else _lines(node.using)
        head += _words(",") * (node.channel is not None) + _words(":") * bool(node.clauses) + _words("USING") + image
    items = b"".join(map(_print_item, node.items))
    return _words("DISPLAY" if node.display else "PRINT") + (_before_colon(head) + items if items else head)


def _print_item(item: s.PrintItem) -> bytes:
    if isinstance(item, s.Separator):
        return _words(item.symbol)
    return _words("TAB") + _bracketed([item.column]) if isinstance(item, s.Tab) else expression_tokens(item)


def _screen_clauses(clauses: Iterable[s.Clause]) -> bytes:
    return b"".join(_words(*clause.word.split()) + _bracketed(clause.arguments) for clause in clauses)


def _channel(channel: s.Channel | None) -> bytes:
    if channel is None:
        return b""
    return _led("#", channel.number) + _words(",") * (channel.record is not None) + _led("REC", channel.record)


def _data_item(item: s.DataItem) -> bytes:
    return _counted(QUOTED if item.quoted else UNQUOTED, item.text) if item.quoted or item.text else b""


def _jump_word(*, gosub: bool, spaced: bool) -> bytes:
    word = "SUB" if gosub else "TO"
    return _words("GO", word) if spaced else _words("GO" + word)


def _lines(*targets: s.Target | None) -> bytes:
    numbers = (MAX_LINE_NUMBER if isinstance(target, str) else target for target in targets if target is not None)
    return _words(",").join(bytes([LINE_NUMBER]) + number.to_bytes(2) for number in numbers)


def _led(word: str, value: s.Expression | None) -> bytes:
    """`word` and `value`, or nothing if there is no value."""
    return b"" if value is None else _words(word) + expression_tokens(value)


def _before_colon(head: bytes) -> bytes:
    return head and head + _words(":")


def _bracketed(values: Iterable[s.Expression]) -> bytes:
    inner = _list(values)
    return inner and _words("(") + inner + _words(")")


def _list(values: Iterable[s.Expression]) -> bytes:
    return _words(",").join(map(expression_tokens, values))


def _words(*spellings: str) -> bytes:
    return bytes([TOKENS[spelling] for spelling in spellings])


def _counted(code: int, text: str) -> bytes:
    return bytes([code, len(text)]) + _raw(text)


def _raw(text: str) -> bytes:
    return text.encode("latin-1")
