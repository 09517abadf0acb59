"""The syntax tree of both dialects, shared by the interpreter and the compiler.

It keeps what costs the console time or bytes (brackets, a literal's spelling, LET), so a parsed line prints back
to the same tokens, empty statements aside. Text is `str` with one character a byte (Latin-1). The console finds most
mistakes only when it reaches them, so the parser never refuses a line: a `SyntaxFault` stands where it could not
go on.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from operator import is_not
from typing import Any, TypeVar, dataclass_transform

from tigen.errors import Place

Target = int | str
"""A line number, or, inside the compiler, a label."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class _Frozen:
    """Every class below this one is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` is slow to make one up, at every start of tigen
        dataclass(frozen=True)(cls)


class Node(_Frozen):
    """`at` is the offset of the node's first token in its line, or its column in structured BASIC."""

    at: int = field(default=0, kw_only=True, compare=False, repr=False)


# Expressions


class Expression(Node):
    pass


class Number(Expression):
    """An unsigned literal, as it was typed."""

    text: str


class String(Expression):
    text: str


class Name(Expression):
    """A variable, or a DEF without a parameter. String names end in `$`."""

    name: str


class Element(Expression):
    """An array's element, or a call of a DEF: only the pre-scan can tell which."""

    name: str
    subscripts: tuple[Expression, ...]


class WholeArray(Expression):
    """`A()` or `A(,)` in the parameters of a SUB or the arguments of a CALL."""

    name: str
    dimensions: int


class Function(Expression):
    """A built-in function, such as `SEG$`. RND and PI have no arguments."""

    name: str
    arguments: tuple[Expression, ...] = ()


class Unary(Expression):
    """`-`, `+` or `NOT`."""

    operator: str
    operand: Expression


class Binary(Expression):
    """One of `^ * / + - = <> < <= > >= & XOR AND OR`."""

    operator: str
    left: Expression
    right: Expression


class Brackets(Expression):
    """Brackets as written. The printer adds those that the tree's shape needs, so a pass may drop them."""

    inner: Expression


class Sprite(Expression):
    """`#n` among the arguments of a CALL."""

    number: Expression


class Keyword(Expression):
    """A word that stands as an argument: ALL in a CALL; UALPHA, DIGIT or NUMERIC in VALIDATE.

    An empty one is an argument that CALL SAY leaves out.
    """

    word: str


class SyntaxFault(Expression):
    """Where a line stops making sense. What precedes it in the tree is evaluated before the error is raised."""

    expected: str
    after: Expression | None = None


Variable = Name | Element


def is_string(node: Node) -> bool:
    """The type of an expression, which its outermost part decides. All that is not a string is a number."""
    match node:
        case Brackets(inner):
            return is_string(inner)
        case Name(name) | Element(name) | WholeArray(name) | Function(name):
            return name.endswith("$")
    return isinstance(node, String) or (isinstance(node, Binary) and node.operator == "&")


# Parts of statements


class Separator(Node):
    """`;`, `,` or `:` in a print list."""

    symbol: str


class Tab(Node):
    column: Expression


PrintItem = Expression | Separator | Tab


class Clause(Node):
    """An option of DISPLAY, ACCEPT or OPEN, such as `AT(1,2)`, `ERASE ALL` or `FIXED 80`."""

    word: str
    arguments: tuple[Expression, ...] = ()


class Channel(Node):
    """`#number`, with `,REC record`."""

    number: Expression
    record: Expression | None = None


class DataItem(Node):
    """An item of DATA, or the text of an IMAGE. An empty item is unquoted and has no text."""

    text: str
    quoted: bool = False


# Statements


class Statement(Node):
    """`origin` is the template or source line that the compiler made the statement from."""

    origin: Place | None = field(default=None, kw_only=True, compare=False, repr=False)


class Assign(Statement):
    targets: tuple[Variable, ...]
    value: Expression
    let: bool = False


class Goto(Statement):
    """`bare` is a line number alone after THEN or ELSE; `spaced` is GO TO."""

    target: Target
    bare: bool = False
    spaced: bool = False


class Gosub(Statement):
    target: Target
    spaced: bool = False


class OnJump(Statement):
    """ON ... GOTO, or ON ... GOSUB."""

    selector: Expression
    targets: tuple[Target, ...]
    gosub: bool = False
    spaced: bool = False


class Return(Statement):
    """RETURN; in an error handler also `RETURN line` and `RETURN NEXT`."""

    target: Target | None = None
    next: bool = False


class If(Statement):
    """Each branch runs to the end of its part of the line.

    The one exception is `IF c THEN 120 :: rest`, whose `rest` runs when c is false: there `then` is the bare
    Goto alone, and `rest` follows the If.
    """

    condition: Expression
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


class For(Statement):
    variable: Variable
    start: Expression
    limit: Expression
    step: Expression | None = None


class Next(Statement):
    variable: Variable


class Call(Statement):
    name: str
    arguments: tuple[Expression, ...] = ()


class Print(Statement):
    """PRINT, or DISPLAY with its clauses. `using` is a format string, or the line of an IMAGE."""

    items: tuple[PrintItem, ...] = ()
    display: bool = False
    clauses: tuple[Clause, ...] = ()
    channel: Channel | None = None
    using: Expression | Target | None = None


class Input(Statement):
    """INPUT, or LINPUT with `whole_line`. `pending` is a trailing comma, which keeps a file's record."""

    targets: tuple[Variable, ...]
    prompt: Expression | None = None
    channel: Channel | None = None
    whole_line: bool = False
    pending: bool = False


class Accept(Statement):
    target: Variable
    clauses: tuple[Clause, ...] = ()


class Read(Statement):
    targets: tuple[Variable, ...]


class Data(Statement):
    items: tuple[DataItem, ...]


class Image(Statement):
    format: DataItem


class Restore(Statement):
    target: Target | None = None
    channel: Channel | None = None


class Dim(Statement):
    """Extended BASIC lets a plain Name stand among the arrays."""

    variables: tuple[Variable, ...]


class OptionBase(Statement):
    base: Expression


class Def(Statement):
    name: str
    parameter: str | None
    body: Expression


class Sub(Statement):
    name: str
    parameters: tuple[Name | WholeArray, ...] = ()


class Simple(Statement):
    """A statement of one word: END, STOP, SUBEND, SUBEXIT, TRACE or UNTRACE."""

    word: str


class Breakpoints(Statement):
    """BREAK or UNBREAK."""

    word: str
    targets: tuple[Target, ...] = ()


class OnEvent(Statement):
    """ON ERROR, WARNING or BREAK. `action` is STOP, NEXT or PRINT, or None with a `target`."""

    event: str
    action: str | None = None
    target: Target | None = None


class Randomize(Statement):
    seed: Expression | None = None


class Run(Statement):
    target: Target | None = None
    file: Expression | None = None


class Open(Statement):
    number: Expression
    file: Expression
    clauses: tuple[Clause, ...] = ()


class Close(Statement):
    number: Expression
    delete: bool = False


class Delete(Statement):
    file: Expression


class Remark(Statement):
    """REM, or with `tail` an exclamation mark, `attached` if it follows a statement with no `::` between.

    The text keeps its leading spaces.
    """

    text: str = ""
    tail: bool = False
    attached: bool = False


class StrayElse(Statement):
    """An ELSE that no IF leads to. Reaching it ends the line, so `skipped` does not run."""

    skipped: tuple[Statement, ...]


class Malformed(Statement):
    """A statement that does not parse, kept as its tokens.

    `partial` is as much of it as could be read, perhaps with a SyntaxFault inside; `fault.at` is the place to point at.
    """

    tokens: bytes
    fault: SyntaxFault
    partial: Statement | None = None


def meant(statement: Statement) -> Statement:
    """The statement, or as much of a malformed one as could be read."""
    return statement.partial or statement if isinstance(statement, Malformed) else statement


# Walking

N = TypeVar("N", bound=Node)


@cache
def _parts(kind: type[Node]) -> tuple[str, ...]:
    """The fields that may hold nodes."""
    return tuple(part.name for part in fields(kind) if part.compare and part.type not in ("str", "bool", "int"))


def children(node: Node) -> list[Any]:
    """The nodes directly inside `node`, in the order of the text. Those of an expression are its operands."""
    found = []
    for name in _parts(type(node)):  # type: ignore[arg-type]
        value = getattr(node, name)
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += [item for item in value if isinstance(item, Node)]
    return found


def walk(node: Node) -> list[Any]:
    """`node` and everything inside it, parents first."""
    found, pending = [], [node]
    while pending:
        found.append(node := pending.pop())
        pending += reversed(children(node))
    return found


def with_children(node: N, change: Callable[[Any], Any]) -> N:
    """`node` with `change` applied to each of its children. It is the same object if none changed."""
    updates: dict[str, Any] = {}
    for name in _parts(type(node)):  # type: ignore[arg-type]
        value = getattr(node, name)
        if isinstance(value, Node):
            if (new := change(value)) is not value:
                updates[name] = new
        elif isinstance(value, tuple):
            items = tuple([change(item) if isinstance(item, Node) else item for item in value])
            if any(map(is_not, items, value)):
                updates[name] = items
    return replace(node, **updates) if updates else node


def upwards(change: Callable[[Any], Any]) -> Callable[[N], N]:
    """What applies `change` to everything in a node, children first."""

    def visit(node: N) -> N:
        changed: N = change(with_children(node, visit))
        return changed

    return visit


def rewrite(node: N, change: Callable[[Any], Any]) -> N:
    return upwards(change)(node)
