"""What structured BASIC adds to the syntax tree. Its IF is the ordinary `If`, with blocks for branches."""

from __future__ import annotations

from dataclasses import dataclass

from tigen.basic.syntax import Expression, For, Name, Statement, Sub, Variable

Block = tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Label(Statement):
    name: str


@dataclass(frozen=True, slots=True)
class Constant(Statement):
    name: str
    value: Expression


@dataclass(frozen=True, slots=True)
class Row(Expression):
    """The bracketed values of one row of a TABLE that has two dimensions."""

    values: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Table(Statement):
    """`first` is the first index of each dimension, if the source gives them."""

    name: str
    first: tuple[Expression, ...]
    values: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class ForLoop(Statement):
    head: For
    body: Block
    tail: Statement


@dataclass(frozen=True, slots=True)
class LoopTest(Statement):
    """The WHILE or UNTIL at either end of a loop."""

    condition: Expression
    until: bool = False


@dataclass(frozen=True, slots=True)
class Loop(Statement):
    """`word` is WHILE or DO, as EXIT and CONTINUE name it."""

    word: str
    before: LoopTest | None
    body: Block
    after: LoopTest | None


@dataclass(frozen=True, slots=True)
class Leave(Statement):
    """EXIT, or with `again` CONTINUE, of the innermost loop that begins with `word`."""

    word: str
    again: bool = False


@dataclass(frozen=True, slots=True)
class Span(Expression):
    """`low TO high` after CASE."""

    low: Expression
    high: Expression


@dataclass(frozen=True, slots=True)
class Is(Expression):
    """`IS > value` and the like after CASE."""

    operator: str
    value: Expression


@dataclass(frozen=True, slots=True)
class Case(Statement):
    """CASE ELSE has no values."""

    values: tuple[Expression, ...]
    body: Block


@dataclass(frozen=True, slots=True)
class Select(Statement):
    """SELECT CASE, or with `indexed` SELECT ON."""

    selector: Expression
    cases: tuple[Case, ...]
    indexed: bool


@dataclass(frozen=True, slots=True)
class Procedure(Statement):
    """`word` is PROC or FUNCTION."""

    word: str
    name: str
    parameters: tuple[Name, ...]
    body: Block


@dataclass(frozen=True, slots=True)
class Result(Statement):
    """RETURN with a FUNCTION's value."""

    value: Expression


@dataclass(frozen=True, slots=True)
class Local(Statement):
    names: tuple[Variable, ...]


@dataclass(frozen=True, slots=True)
class Invoke(Statement):
    """A call of a PROC. Straight after THEN or ELSE it is `bare`, and may name a label instead."""

    name: str
    arguments: tuple[Expression, ...] = ()
    bare: bool = False


@dataclass(frozen=True, slots=True)
class Subprogram(Statement):
    """Extended BASIC's SUB, with all up to its SUBEND."""

    head: Sub
    body: Block


@dataclass(frozen=True, slots=True)
class Assert(Statement):
    condition: Expression


@dataclass(frozen=True, slots=True)
class Section(Statement):
    name: str
    body: Block


@dataclass(frozen=True, slots=True)
class Delay(Statement):
    body: Block
