"""The cost model as the passes see it: running time, pre-scan time and memory in one figure."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from math import fsum

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.editor import MAX_TYPED_BYTES, MAX_TYPED_CHARACTERS
from tigen.basic.lister import list_line
from tigen.basic.printer import to_tokens
from tigen.basic.program import Line
from tigen.basic.tokens import LONGEST_STRING
from tigen.checker.jumps import targets_of
from tigen.checker.memo import by_identity
from tigen.checker.nesting import SAFE_LEVELS, brackets_needed, levels
from tigen.compiler.analysis.effects import effects, expressions
from tigen.compiler.ir import Code, Step
from tigen.machine.clock import costs, pricing

LINE_BYTES = 6
VARIABLE_BYTES = 14
# Names and lines get their places last. Until then a search is taken to pass this many of them.
_NAMES_PASSED = 6
_LINES_PASSED = 60  # or twice that in compact code, which can afford few jumps to bring its busy lines together
_CHEAPEST_BYTE, _DEAREST_BYTE = 0.003, 0.03
_DEAREST_BYTE_OF_A_GAME = 0.015  # it only has to fit, and its pace is what the player feels
_USUAL_BYTES, _USUAL_SECONDS = 20, 0.06  # of a statement that is scanned, and run once
_MANY_STEPS = 20  # an Extended BASIC program this long gets !@P-
_SURELY_FITS = 20  # a statement of fewer bytes is not measured


@by_identity()
def tokens(statement: s.Statement) -> bytes:
    return to_tokens([statement])


@by_identity()
def _listed_length(statement: s.Statement) -> int:
    return len(list_line(Line(1, tokens(statement)), Dialect.XB)) - len("1 ")


def typed_length(statement: s.Statement, digits: int) -> int:
    """The characters that the statement takes in a listing whose line numbers have so many digits."""
    labels = sum(isinstance(target, str) for target in targets_of(statement))
    return _listed_length(statement) - labels * (5 - digits)


class _DialectPrices:
    """The parts of a statement's price that depend only on the dialect."""

    def __init__(self, dialect: Dialect) -> None:
        self.rates = costs.rates(dialect)
        self.pricer = pricing.Pricer(self.rates, ())
        self.time = by_identity()(self._time)
        self.scan = by_identity()(self._scan)

    def _time(self, statement: s.Statement) -> int:
        rates = self.rates
        operations = (node for node in expressions(statement) if isinstance(node, s.Binary))
        brackets = sum(sum(brackets_needed(node)) for node in operations) * rates.brackets
        searches = len(effects(statement).mentions) * _NAMES_PASSED * rates.symbol_passed
        joined = rates.joined if statement.at else 0
        return rates.line + self.pricer.statement(statement) - joined + brackets + searches

    def _scan(self, statement: s.Statement) -> int:
        """For a statement that comes after the first DATA, and whose names are known already."""
        data, line = (0, [s.Data(())]), (0, [statement])
        return pricing.prescan(self.rates, [data, line, line]) - pricing.prescan(self.rates, [data, line])


_dialect_prices = cache(_DialectPrices)


class Prices:
    """Prices are in the cost model's ticks. Lower is better."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._common = _dialect_prices(code.dialect)
        self.rates = self._common.rates
        self.pricer = self._common.pricer
        self.time = self._common.time
        self.byte = code.byte_price * self.rates.second
        self.jump = min(len(code.steps) // 2, _LINES_PASSED * (1 + code.compact)) * self.rates.line_passed
        """The search for a line."""
        self.width = MAX_TYPED_CHARACTERS[code.dialect] - code.digits - 1
        """The characters that can be typed after a line's number."""
        extended = code.dialect is Dialect.XB
        self._line_bytes = 3 if extended else LINE_BYTES  # most statements will share a line
        self._scanned = not extended or len(code.steps) < _MANY_STEPS
        self.letter = self.byte + self._scanned * self.rates.scan_letter
        """One more letter in the listing."""

    def scanning(self, statement: s.Statement) -> int:
        """What the statement adds to the pre-scan."""
        return self._common.scan(statement) if self._scanned else 0

    def size(self, statement: s.Statement) -> int:
        """Bytes, once the names are short."""
        letters = sum(len(name.rstrip("$")) - 1 for name in effects(statement).mentions)
        return len(tokens(statement)) - letters + self._line_bytes

    def of(self, statement: s.Statement, runs: float) -> float:
        """Having the statement in the program, and running it so often."""
        return runs * self.time(statement) + self.size(statement) * self.byte + self.scanning(statement)

    def total(self, steps: Iterable[Step]) -> float:
        return fsum(self.of(step.statement, step.runs) for step in steps)

    def saving(self, step: Step, statement: s.Statement) -> float:
        """What is gained if the step does `statement` instead."""
        return self.of(step.statement, step.runs) - self.of(statement, step.runs)

    @property
    def variable(self) -> float:
        """Having one more variable."""
        return VARIABLE_BYTES * self.byte + self.rates.scan_new_name

    def fits(self, statement: s.Statement, instead_of: s.Statement | None = None) -> bool:
        """Whether the statement can be typed and evaluated, or at least is no worse than the one that it replaces."""
        if any(isinstance(node, s.String) and len(node.text) > LONGEST_STRING for node in expressions(statement)):
            return False
        if len(tokens(statement)) < _SURELY_FITS:
            return True
        limits = MAX_TYPED_BYTES, self.width, SAFE_LEVELS - 1
        new = self._demands(statement)
        if all(need <= limit for need, limit in zip(new, limits, strict=True)):
            return True
        old = limits if instead_of is None else self._demands(instead_of)
        return all(need <= max(limit, was) for need, limit, was in zip(new, limits, old, strict=True))

    def _demands(self, statement: s.Statement) -> tuple[int, int, int]:
        depth = levels(statement, Dialect.XB)  # which needs more than TI BASIC, and may have to run its programs
        return len(tokens(statement)), typed_length(statement, self._code.digits), depth


def fair_byte_price(code: Code) -> float:
    """The seconds that a byte is worth if a hundredth of the size counts as much as a hundredth of the time."""
    prices = Prices(code)
    steps = [step for step in code.steps if not (step.delay or isinstance(step.statement, s.Remark))]
    busy = (step.runs * prices.time(step.statement) for step in steps if step.runs > 2)
    ticks = fsum(busy) + prices.rates.start + len(steps) * _USUAL_SECONDS * prices.rates.second
    size = len(steps) * _USUAL_BYTES
    dearest = _DEAREST_BYTE if code.foreign else _DEAREST_BYTE_OF_A_GAME
    return min(max(ticks / prices.rates.second / max(size, 1), _CHEAPEST_BYTE), dearest)
