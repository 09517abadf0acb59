"""The expression half of the parser, and the cursor over a line's tokens."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.tokens import JUNK, LINE_NUMBER, NAME, QUOTED, REMARK, UNQUOTED, XB_ONLY_WORDS, Token

T = TypeVar("T")

# Loosest first. All associate to the left, `^` too.
BINDING = {"&": 1, "OR": 2, "AND": 3, "XOR": 4, "+": 7, "-": 7, "*": 8, "/": 8, "^": 9}
BINDING |= dict.fromkeys(("=", "<>", "<", "<=", ">", ">="), 6)
# A prefix operator takes all that binds more tightly than this, even after another operator: 12/-2*3 is -2.
PREFIX_BINDING = {"NOT": 5, "-": 7, "+": 7}

ARITY = {"RND": 0, "PI": 0, "MAX": 2, "MIN": 2, "RPT$": 2, "SEG$": 3, "POS": 3}
ARITY |= dict.fromkeys(("ABS", "ATN", "COS", "EXP", "INT", "LOG", "SGN", "SIN", "SQR", "TAN"), 1)
ARITY |= dict.fromkeys(("ASC", "CHR$", "EOF", "LEN", "REC", "STR$", "VAL"), 1)

# What `peek` calls the tokens that have no fixed spelling. Lower case keeps them apart from keywords.
_KINDS = {NAME: "name", QUOTED: "string", UNQUOTED: "number", LINE_NUMBER: "line", REMARK: "remark", JUNK: "junk"}
END = "end"
# The console gives up at 23 levels; this only keeps a crafted line from exhausting Python's stack.
_DEEPEST = 64


class ExpressionParser:
    """After its first fault the parser sees no more tokens, so every rule returns what it has so far."""

    bindings = BINDING  # structured BASIC adds an operator

    def __init__(self, tokens: Sequence[Token], dialect: Dialect) -> None:
        self.tokens = tokens
        self.extended = dialect is Dialect.XB
        self.index = 0
        self.fault: s.SyntaxFault | None = None
        self._depth = 0
        self._kinds = [_KINDS.get(token.code, token.text) for token in tokens]
        if not self.extended:
            self._kinds = ["junk" if kind in XB_ONLY_WORDS else kind for kind in self._kinds]

    @property
    def at(self) -> int:
        """The position of the next token, or just past the start of the last."""
        if self.index < len(self.tokens):
            return self.tokens[self.index].at
        return self.tokens[-1].at + 1 if self.tokens else 0

    def peek(self, ahead: int = 0) -> str:
        """A coming token's spelling, or its kind, or END."""
        index = self.index + ahead
        return self._kinds[index] if index < len(self._kinds) and self.fault is None else END

    def take(self) -> str:
        """Move on, and give the text of the token passed."""
        self.index += 1
        return self.tokens[self.index - 1].text

    def accept(self, kind: str) -> bool:
        found = self.peek() == kind
        self.index += found
        return found

    def fail(self, expected: str, after: s.Expression | None = None) -> s.SyntaxFault:
        if self.fault is None:
            self.fault = s.SyntaxFault(expected, at=self.at)
        return s.SyntaxFault(self.fault.expected, after, at=self.fault.at)

    def expect(self, kind: str) -> None:
        if not self.accept(kind):
            self.fail(kind if kind.isalpha() else f"'{kind}'")

    def followed_by(self, kind: str, value: s.Expression) -> s.Expression:
        """`value`, which `kind` must follow."""
        if self.fault is not None:
            return value
        self.expect(kind)
        return value if self.fault is None else self.fail(kind, value)

    def separated(self, rule: Callable[[], T]) -> tuple[T, ...]:
        items = [rule()]
        while self.accept(","):
            items.append(rule())
        return tuple(items)

    def name(self) -> str:
        if self.peek() == "name":
            return self.take()
        self.fail("a name")
        return ""

    # expression = operand { operator expression }
    def expression(self, binding: int = 0) -> s.Expression:
        if self._depth == _DEEPEST:
            return self.fail("less nesting")
        self._depth += 1
        at = self.at
        left = self.operand()
        while self.bindings.get(operator := self.peek(), 0) > binding:
            self.index += 1
            if operator + self.peek() in ("<>", "<=", ">="):
                operator += self.take()
            left = s.Binary(operator, left, self.expression(self.bindings[operator]), at=at)
        self._depth -= 1
        return left

    # operand = number | string | variable | function [ arguments ] | "(" expression ")" | prefix expression
    def operand(self) -> s.Expression:
        at, kind = self.at, self.peek()
        if kind == "name":
            return self.variable()
        if kind == "number":
            return s.Number(self.take(), at=at)
        if kind == "string":
            return s.String(self.take(), at=at)
        if kind in PREFIX_BINDING:
            return s.Unary(self.take(), self.expression(PREFIX_BINDING[kind]), at=at)
        if kind in ARITY:
            function = s.Function(self.take(), self.arguments(ARITY[kind]), at=at)
            return self.fail("an operator", function) if self.peek() == "(" else function
        if self.accept("("):
            return s.Brackets(self.followed_by(")", self.expression()), at=at)
        return self.fail("a value")

    # variable = name [ "(" expression { "," expression } ")" ]
    def variable(self) -> s.Variable:
        at, name = self.at, self.name()
        if not self.accept("("):
            return s.Name(name, at=at)
        *first, last = self.separated(self.expression)
        return s.Element(name, (*first, self.followed_by(")", last)), at=at)

    # arguments = "(" expression { "," expression } ")", with exactly `count` expressions
    def arguments(self, count: int) -> tuple[s.Expression, ...]:
        if count:
            self.expect("(")
        return tuple(self.followed_by("," if left else ")", self.expression()) for left in reversed(range(count)))
