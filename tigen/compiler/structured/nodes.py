"""What structured BASIC adds to the syntax tree. Its IF is the ordinary `If`, with blocks for branches."""

from __future__ import annotations

from tigen.basic.syntax import Expression, For, Name, Statement, Sub, Variable

Block = tuple[Statement, ...]


class Label(Statement):
    name: str


class Constant(Statement):
    name: str
    value: Expression


class Row(Expression):
    """The bracketed values of one row of a TABLE that has two dimensions."""

    values: tuple[Expression, ...]


class Table(Statement):
    """`first` is the first index of each dimension, if the source gives them."""

    name: str
    first: tuple[Expression, ...]
    values: tuple[Expression, ...]


class ForLoop(Statement):
    head: For
    body: Block
    tail: Statement


class LoopTest(Statement):
    """The WHILE or UNTIL at either end of a loop."""

    condition: Expression
    until: bool = False


class Loop(Statement):
    """`word` is WHILE or DO, as EXIT and CONTINUE name it."""

    word: str
    before: LoopTest | None
    body: Block
    after: LoopTest | None


class Leave(Statement):
    """EXIT, or with `again` CONTINUE, of the innermost loop that begins with `word`."""

    word: str
    again: bool = False


class Span(Expression):
    """`low TO high` after CASE."""

    low: Expression
    high: Expression


class Is(Expression):
    """`IS > value` and the like after CASE."""

    operator: str
    value: Expression


class Case(Statement):
    """CASE ELSE has no values."""

    values: tuple[Expression, ...]
    body: Block


class Select(Statement):
    """SELECT CASE, or with `indexed` SELECT ON."""

    selector: Expression
    cases: tuple[Case, ...]
    indexed: bool


class Procedure(Statement):
    """`word` is PROC or FUNCTION."""

    word: str
    name: str
    parameters: tuple[Name, ...]
    body: Block


class Result(Statement):
    """RETURN with a FUNCTION's value."""

    value: Expression


class Local(Statement):
    names: tuple[Variable, ...]


class Invoke(Statement):
    """A call of a PROC. Straight after THEN or ELSE it is `bare`, and may name a label instead."""

    name: str
    arguments: tuple[Expression, ...] = ()
    bare: bool = False


class SubBlock(Statement):
    """Extended BASIC's SUB, with all up to its SUBEND."""

    head: Sub
    body: Block


class Assert(Statement):
    condition: Expression


class Section(Statement):
    name: str
    body: Block


class Delay(Statement):
    body: Block
