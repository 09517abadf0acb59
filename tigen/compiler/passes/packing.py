"""Extended BASIC only: join statements with `::`, and put them after THEN and ELSE in the place of jumps.

Whatever follows THEN or ELSE runs to the end of its line. So the pass works out, for each step that could begin
the next line, the cheapest way to write each run of steps before it, and then picks the cheapest lines overall.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.editor import MAX_TYPED_BYTES
from tigen.checker.jumps import falls_through, is_call
from tigen.compiler.analysis.effects import opposite
from tigen.compiler.analysis.flow import branch_targets, flow_of, reference_counts
from tigen.compiler.analysis.prices import LINE_BYTES, Prices, tokens, typed_length
from tigen.compiler.ir import Code, Step, branch
from tigen.compiler.passes.dead_code import with_tidy_labels

_ALONE = (s.Data, s.Image, s.Remark)
_NEVER_AFTER_IF = (s.For, s.Next, s.Def, s.Dim, s.OptionBase, s.Sub)
_SUBEND = s.Simple("SUBEND")
_LINE_NUMBER_BYTES = 3
_SEARCHES_PASSING = 8  # about how many searches pass a line for each time that it runs


class _Text(NamedTuple):
    """Some steps as they could stand at the end of a line."""

    steps: tuple[Step, ...] = ()
    size: int = 0
    characters: int = 0
    price: float = 0
    """Of jumps, skips and changed conditions, without that of the size."""
    has_if: bool = False
    may_follow_if: bool = True


def run(code: Code) -> Code:
    if code.dialect is not Dialect.XB:
        return code
    code = with_tidy_labels(code)
    packer = _Packer(code)
    best: list[tuple[float, int, _Text]] = [(0, 0, _Text())]
    for end in range(1, len(code.steps) + 1):
        lines = (
            (best[start][0] + packer.line_price(start, text), start, text) for start, text in packer.lines_before(end)
        )
        best.append(min(lines, key=lambda line: line[0]))
    steps: list[Step] = []
    end = len(code.steps)
    while end:
        _, end, text = best[end]
        first, *rest = text.steps
        steps[:0] = [first, *(replace(step, joined=True) for step in rest)]
    return with_tidy_labels(code.with_steps(steps))


class _Packer:
    def __init__(self, code: Code) -> None:
        self._code, self._steps, self._flow, self._prices = code, code.steps, flow_of(code), Prices(code)
        self._texts: dict[tuple[int, int], _Text] = {}
        self._alone = [self._text_of(step) for step in code.steps]
        self._inverted = {
            i: self._inverse(step) for i, step in enumerate(code.steps) if isinstance(step.statement, s.If)
        }
        counts = reference_counts(code.steps)
        self._else_parts = {
            target
            for i, statement in enumerate(self._flow.statements)
            if isinstance(statement, s.If)
            and not statement.otherwise
            and counts[label := branch_targets(statement)[0]] == 1
            if (target := self._flow.index[label]) > i + 1 and not falls_through(self._flow.statements[target - 1])
        }

    def _text_of(self, step: Step) -> _Text:
        statement = step.statement
        size, characters = len(tokens(statement)), typed_length(statement, self._code.digits)
        plain = not isinstance(statement, _NEVER_AFTER_IF) and statement != _SUBEND
        return _Text((step,), size, characters, 0, isinstance(statement, s.If), plain)

    def _inverse(self, step: Step) -> _Text | None:
        assert isinstance(step.statement, s.If)
        condition = opposite(self._code, step.statement.condition)
        inverse = None if condition is None else branch(condition, "")
        if inverse is None or not self._prices.fits(inverse):
            return None
        slower = self._prices.time(inverse) - self._prices.time(step.statement)
        return self._text_of(step.doing(inverse))._replace(price=step.runs * slower)

    def line_price(self, start: int, text: _Text) -> float:
        rates = self._prices.rates
        entering = self._steps[start].runs * (rates.line - rates.joined + _SEARCHES_PASSING * rates.line_passed)
        return self._price(text) + (LINE_BYTES * self._prices.byte + entering)

    def _price(self, text: _Text) -> float:
        return text.price + text.size * self._prices.byte

    def lines_before(self, end: int) -> Iterator[tuple[int, _Text]]:
        """Each step from which one line could hold all up to `end`, with the best such line."""
        characters = 0
        for start in reversed(range(end)):
            characters += self._alone[start].characters
            if start < end - 1 and (characters > self._prices.width + 40 or self._must_start_line(start + 1)):
                return
            texts = [text for text in self._ways(start, end) if start == end - 1 or self._fits(text)]
            if texts:
                self._texts[start, end] = min(texts, key=self._price)
                yield start, self._texts[start, end]

    def _fits(self, text: _Text) -> bool:
        return text.size <= MAX_TYPED_BYTES and text.characters <= self._prices.width

    def _must_start_line(self, i: int) -> bool:
        before, step = self._steps[i - 1], self._steps[i]
        return (
            (bool(step.labels) and i not in self._else_parts)
            or before.section != step.section
            or before.statement == _SUBEND
            or isinstance(before.statement, _ALONE)
            or isinstance(step.statement, (*_ALONE, s.Sub))
            # The warning for a bad reply names the line, so that line keeps its number.
            or (self._code.foreign and isinstance(step.statement, s.Input | s.Accept))
        )

    def _rest(self, start: int, end: int) -> _Text | None:
        """The steps from `start`, as they could follow the one before."""
        return None if self._steps[start].labels else self._texts.get((start, end))

    def _ways(self, i: int, end: int) -> Iterator[_Text]:
        step, alone = self._steps[i], self._alone[i]
        statement = step.statement
        if isinstance(statement, s.If):
            yield from self._ways_to_branch(i, statement, end)
        elif i + 1 == end:
            yield alone._replace(price=step.runs * self._prices.jump * isinstance(statement, s.Goto))
        elif rest := self._rest(i + 1, end):
            yield _Text(
                (step, *rest.steps),
                alone.size + 1 + rest.size,
                alone.characters + len(" :: ") + rest.characters,
                rest.price,
                rest.has_if,
                alone.may_follow_if and rest.may_follow_if,
            )

    def _ways_to_branch(self, i: int, statement: s.If, end: int) -> Iterator[_Text]:
        step, test, inverse = self._steps[i], self._alone[i], self._inverted[i]
        true = self._flow.taken(i)
        false, label = step.runs - true, branch_targets(statement)[0]
        target = self._flow.index[label]
        if i + 1 == end:
            yield test._replace(price=true * self._prices.jump)
        if i + 1 == end or statement.otherwise:
            return
        if (rest := self._rest(i + 1, end)) and rest.may_follow_if:
            jump = self._text_of(step.doing(s.Goto(label)))._replace(price=true * self._prices.jump)
            yield self._if(test, jump, rest, true, false)
            if target == end and inverse:
                yield self._if(inverse, rest, None, false, true)
        elif target in self._else_parts and target < end:
            first, second = self._then_part(i + 1, target, end), self._texts.get((target, end))
            if first and second and first.may_follow_if and second.may_follow_if:
                if inverse and _may_precede_else(first, second):
                    yield self._if(inverse, first, second, false, true)
                if _may_precede_else(second, first):
                    yield self._if(test, second, first, true, false)

    def _then_part(self, start: int, stop: int, end: int) -> _Text | None:
        """The steps before an ELSE part, without their jump over it. Nothing in them may run on into that part."""
        last = self._steps[stop - 1]
        jumps_to_end = isinstance(last.statement, s.Goto) and self._flow.index[last.statement.target] == end
        if start >= stop - jumps_to_end:
            return None
        text = self._rest(start, stop - 1 if jumps_to_end and not last.labels else stop)
        return None if text is None or text.has_if else text

    def _if(self, test: _Text, then: _Text, otherwise: _Text | None, true: float, false: float) -> _Text:
        """`test` is an IF with just a line number after THEN."""
        parts = [self._as_branch(part) for part in (then, otherwise) if part is not None]
        branches = [tuple(step.statement for step in part.steps) for part in parts]
        step = test.steps[0]
        assert isinstance(step.statement, s.If)
        skipped = false * parts[0].size + (true * parts[1].size if otherwise and falls_through(branches[0][-1]) else 0)
        return _Text(
            (step.doing(s.If(step.statement.condition, *branches)),),
            test.size - _LINE_NUMBER_BYTES + sum(part.size for part in parts) + len(parts) - 1,
            test.characters
            - self._code.digits
            + sum(part.characters for part in parts)
            + len(" ELSE ") * (len(parts) - 1),
            test.price
            + then.price
            + (otherwise.price if otherwise else 0)
            + skipped * self._prices.rates.skip_token * 0.7,
            has_if=True,
        )

    def _as_branch(self, text: _Text) -> _Text:
        """A GOTO that is a whole branch needs only its number."""
        step = text.steps[0]
        if len(text.steps) > 1 or not isinstance(step.statement, s.Goto):
            return text
        return _Text((step.doing(replace(step.statement, bare=True)),), _LINE_NUMBER_BYTES, self._code.digits)


def _may_precede_else(then: _Text, otherwise: _Text) -> bool:
    """RETURN resumes after the next `::` on the line, even if that is beyond the ELSE."""
    return not then.has_if and not (
        is_call(then.steps[-1].statement) and (len(otherwise.steps) > 1 or otherwise.has_if)
    )
