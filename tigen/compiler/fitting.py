"""Splits each statement that could not be typed into the console, or that nests too deeply for it."""

from __future__ import annotations

import itertools
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.editor import MAX_TYPED_BYTES, MAX_TYPED_CHARACTERS
from tigen.basic.lister import list_line
from tigen.basic.printer import expression_tokens, to_tokens
from tigen.basic.program import Line
from tigen.basic.tokens import MAX_LINE_NUMBER
from tigen.checker.nesting import SAFE_LEVELS, levels
from tigen.checker.statements import assigned
from tigen.checker.values import whole
from tigen.compiler.characters import spelt_out
from tigen.compiler.ir import Step, branch
from tigen.compiler.problems import Problems, place_of

_LONGEST_PIECE = 40  # of a string that must be cut: it fits a line even if it is all quotes
_REMARK_WIDTH = 96
_WIDEST_TEMPORARY = s.Name("X" * 8)


def typeable(statements: Sequence[s.Statement], dialect: Dialect) -> bool:
    """Whether the dialect's editor takes these statements as one line, whatever the line numbers turn out to be."""
    try:
        tokens = to_tokens(statements)
    except ValueError:  # a string of more than 255 bytes has no token
        return False
    # Listings part two colons with a space in both dialects, as Extended BASIC's LIST does.
    listed = list_line(Line(MAX_LINE_NUMBER, tokens), Dialect.XB)
    return len(tokens) <= MAX_TYPED_BYTES and len(listed) < MAX_TYPED_CHARACTERS[dialect]


def fit(steps: Iterable[Step], dialect: Dialect, new_name: Callable[[bool], str], problems: Problems) -> list[Step]:
    """`new_name(string)` gives a variable that the program does not use."""
    splitter = _Splitter(dialect, new_name, problems)
    fitted: list[Step] = []
    labels: list[str] = []
    for step in steps:
        labels += step.labels
        source = step.statement
        for part in splitter.split(s.rewrite(source, spelt_out)):
            if isinstance(part, str):
                labels.append(part)
            else:
                statement = part if part.origin is source.origin else replace(part, origin=source.origin, at=source.at)
                fitted.append(replace(step, statement=statement, labels=tuple(labels)))
                labels.clear()
    if labels:
        fitted.append(Step(s.Simple("END"), tuple(labels)))
    return fitted


class _Splitter:
    def __init__(self, dialect: Dialect, new_name: Callable[[bool], str], problems: Problems) -> None:
        self._dialect = dialect
        self._new_name = new_name
        self._problems = problems
        self._serial = itertools.count(1)
        self._spares: dict[tuple[bool, int], s.Name] = {}

    def _fits(self, statement: s.Statement) -> bool:
        return typeable([statement], self._dialect) and levels(statement, self._dialect) <= SAFE_LEVELS

    def _spare(self, index: int, *, string: bool) -> s.Name:
        """A temporary. Nothing runs between the parts of one statement, so all statements share them."""
        if (string, index) not in self._spares:
            self._spares[string, index] = s.Name(self._new_name(string))
        return self._spares[string, index]

    def split(self, statement: s.Statement) -> Iterator[s.Statement | str]:
        """Statements that fit and together do the same, with the labels that they need among them."""
        if self._fits(statement):
            yield statement
        elif parts := self._in_halves(statement):
            for part in parts:
                yield from [part] if isinstance(part, str) else self.split(part)
        else:
            yield from self._through_temporaries(statement)

    def _in_halves(self, statement: s.Statement) -> Sequence[s.Statement | str]:
        match statement:
            case s.Data((_, _, *_) as data):
                return self._longest_first(lambda start, end: s.Data(data[start:end]), len(data))
            case s.Dim((_, _, *_) as arrays):
                return self._longest_first(lambda start, end: s.Dim(arrays[start:end]), len(arrays))
            case s.Read((_, _, *_) as targets):
                return self._longest_first(lambda start, end: s.Read(targets[start:end]), len(targets))
            case s.Print(items, clauses=(), using=None, channel=None):
                return self._print(statement, items)
            case s.Remark(text):
                rows = textwrap.wrap(text, _REMARK_WIDTH)
                return [replace(statement, text=" " + row.strip()) for row in rows or [""]]
            case s.OnJump() if not self._fits(replace(statement, selector=_WIDEST_TEMPORARY)):
                return self._on_jump(statement)
        return ()

    def _longest_first(self, part: Callable[[int, int], s.Statement], count: int) -> list[s.Statement]:
        """Cut a list of `count` items into as few statements as will do."""
        parts, start = [], 0
        for end in range(2, count + 1):
            if not self._fits(part(start, end)):
                parts.append(part(start, end - 1))
                start = end - 1
        return [*parts, part(start, count)]

    def _print(self, statement: s.Print, items: tuple[s.PrintItem, ...]) -> list[s.Statement]:
        """A PRINT that ends in a separator leaves the screen just as the middle of a longer one does."""
        cuts = [0, *(index for index in range(1, len(items)) if isinstance(items[index - 1], s.Separator)), len(items)]
        if len(cuts) == 2:
            return []
        return self._longest_first(lambda a, b: replace(statement, items=items[cuts[a] : cuts[b]]), len(cuts) - 1)

    def _on_jump(self, jump: s.OnJump) -> list[s.Statement | str]:
        half = len(jump.targets) // 2
        choice = self._spare(0, string=False)
        second, done = f"#on{next(self._serial)}", f"#on{next(self._serial)}"
        return [
            *([] if jump.selector == choice else [s.Assign((choice,), jump.selector)]),
            branch(s.Binary(">=", choice, s.Number(f"{half}.5")), second),  # ON rounds its value
            replace(jump, selector=choice, targets=jump.targets[:half]),
            *[s.Goto(done)] * jump.gosub,
            second,
            replace(jump, selector=s.Binary("-", choice, whole(half)), targets=jump.targets[half:]),
            *[done] * jump.gosub,
        ]

    def _through_temporaries(self, statement: s.Statement) -> Iterator[s.Statement]:
        """Work out the largest parts beforehand, one by one, until the rest fits."""
        own = _own_workspace(statement)
        statement = s.rewrite(statement, _in_pieces)
        in_use: set[s.Node] = set()
        while not self._fits(statement):
            parts = sorted((each for each in _movable(statement) if each not in in_use), key=_weight, reverse=True)
            part = next((each for each in parts if self._fits(s.Assign((_WIDEST_TEMPORARY,), each))), None)
            if part is None:
                message = f"this statement is too long for a line of {self._dialect.full_name}, and cannot be split"
                self._problems.add(message, place_of(statement))
                break
            in_use.difference_update(s.walk(part))
            string = s.is_string(part)
            spares = (self._spare(index, string=string) for index in itertools.count(1))
            spare = next(each for each in itertools.chain(own if string else (), spares) if each not in in_use)
            in_use.add(spare)
            yield s.Assign((spare,), part)
            statement = _with_first_replaced(statement, part, spare)
        yield statement


def _movable(statement: s.Statement) -> Iterator[s.Expression]:
    """The parts that can be evaluated early with no change, even to the order in which RND is drawn."""
    if isinstance(statement, s.Def | s.Dim | s.Read):
        return
    fixed = assigned(statement)
    scope = statement.prompt if isinstance(statement, s.Input) else statement
    after_draw = False
    for node in s.walk(scope) if scope else ():
        if isinstance(node, s.Function | s.Element | s.Binary | s.String | s.Brackets | s.Unary):
            overtakes = after_draw and any(map(_is_draw, s.walk(node)))
            if not overtakes and not any(node is other for other in fixed):
                yield node
        after_draw = after_draw or _is_draw(node)


def _own_workspace(statement: s.Statement) -> list[s.Variable]:
    """A long constant is built in its own variable, since a temporary would keep a second copy of it alive."""
    if not isinstance(statement, s.Assign) or not s.is_string(statement.value):
        return []
    target = statement.targets[0]
    inputs = [node for node in s.walk(statement) if isinstance(node, s.Variable) or _is_draw(node)]
    narrow = len(expression_tokens(target)) <= len(_WIDEST_TEMPORARY.name)
    return [replace(target)] if inputs == [target] and narrow else []


def _is_draw(node: s.Node) -> bool:
    return node == s.Function("RND")


def _weight(node: s.Expression) -> int:
    return sum(len(part.text) + 2 if isinstance(part, s.String) else 2 for part in s.walk(node))


def _in_pieces(node: s.Node) -> s.Node:
    if not isinstance(node, s.String) or len(node.text) <= _LONGEST_PIECE:
        return node
    cut = (len(node.text) - 1) // _LONGEST_PIECE * _LONGEST_PIECE
    head = _in_pieces(s.String(node.text[:cut]))
    assert isinstance(head, s.Expression)
    return s.Binary("&", head, s.String(node.text[cut:]))


def _with_first_replaced(statement: s.Statement, part: s.Expression, spare: s.Variable) -> s.Statement:
    """A node that stands in two places is replaced in only the first, as it may hold an RND."""
    pending = [spare]
    return s.rewrite(statement, lambda node: pending.pop() if node is part and pending else node)
