"""What the symbol table costs: making it in the pre-scan, and looking a name up in it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from tigen.basic import syntax as ast
from tigen.basic.dialect import DEFAULT_BOUND, Dialect
from tigen.machine.clock.costs import Rates

_NAMED = (ast.Name, ast.Element, ast.WholeArray, ast.Def)
_LARGEST_ARRAY = 32768


def _search(rates: Rates, name: str, passed: Sequence[str]) -> int:
    """The console compares lengths first, and letters only where those agree."""
    ticks = len(passed) * rates.symbol_passed
    for other in passed:
        if len(other) == len(name):
            shared = 0
            while shared < len(name) and other[shared] == name[shared]:
                shared += 1
            ticks += rates.symbol_same_length + shared * rates.symbol_same_letter
    return ticks


class Lookup:
    """The symbol table is a list with the newest name first."""

    def __init__(self, rates: Rates, symbols: Sequence[str]) -> None:
        self._rates = rates
        self._symbols = list(symbols)
        self._known: dict[str, int] = {}

    def ticks(self, name: str) -> int:
        """One use of a name. One that is not in the table, such as a DEF's parameter, is found at once."""
        if name not in self._known:
            rates, symbols = self._rates, self._symbols
            later = symbols[symbols.index(name) + 1 :] if name in symbols else []
            self._known[name] = rates.variable + len(name) * rates.letter + _search(rates, name, later)
        return self._known[name]


def _punctuation(node: ast.Node) -> int:
    """The keywords, operators, brackets and commas of the node itself, without those of its children."""
    match node:
        case ast.Name() | ast.Number() | ast.String() | ast.DataItem() | ast.SyntaxFault():
            return 0
        case ast.Binary(operator):
            return 2 if operator in ("<=", ">=", "<>") else 1
        case ast.Element(_, parts):
            return len(parts) + 1
        case ast.Function(_, parts) | ast.Clause(_, parts) | ast.Call(_, parts):
            return len(parts) + 2 if parts else 1
        case ast.Assign(targets, _, let):
            return len(targets) + let
        case ast.Goto(bare=bare):
            return 0 if bare else 1
        case ast.If(otherwise=otherwise):
            return 2 + bool(otherwise)
        case ast.For(step=step):
            return 3 + (step is not None)
        case ast.OnJump(targets=targets):
            return len(targets) + 1
        case ast.Read(parts) | ast.Dim(parts) | ast.Input(parts):
            return len(parts)
        case ast.Print(clauses=clauses):
            return 1 + bool(clauses)
        case ast.Brackets():
            return 2
        case ast.Tab():
            return 3
    return 1


def _constants(node: ast.Node) -> int:
    match node:
        case ast.Number() | ast.String() | ast.Goto() | ast.Gosub():
            return 1
        case ast.OnJump(targets=targets):
            return len(targets)
        case ast.Restore(target):
            return target is not None
    return 0


def count_tokens(part: ast.Node) -> int:
    """The steps it takes to pass over part of a line: a constant is one, but each letter of a name is another."""
    return sum(
        _punctuation(node) + _constants(node) + (len(node.name) if isinstance(node, _NAMED) else 0)
        for node in ast.walk(part)
    )


def prescan(rates: Rates, lines: Iterable[tuple[int, Sequence[ast.Statement]]]) -> int:
    """From RUN to the first statement."""
    scan = _Scan(rates)
    for _, statements in lines:
        scan.line(statements)
    return scan.ticks


class _Scan:
    def __init__(self, rates: Rates) -> None:
        self.rates = rates
        self.ticks = rates.start
        self.on = True
        self.seen_data = False
        self.base = 0
        self.symbols: dict[str, tuple[int, int]] = {}  # each name's number among all, and among those of its length
        self.lengths: Counter[int] = Counter()
        self.called: set[str] = set()

    def line(self, statements: Sequence[ast.Statement]) -> None:
        self.ticks += self.rates.scan_line if self.on else self.rates.scan_off_line
        self.ticks += (self.on and not self.seen_data) * self.rates.scan_data_search
        for statement in statements:
            if self.on:
                self.statement(statement)
            if isinstance(statement, ast.Remark) and statement.tail and self.rates.dialect is Dialect.XB:
                self.on = {"@P-": False, "@P+": True}.get(statement.text[:3].upper(), self.on)

    def statement(self, statement: ast.Statement) -> None:
        rates = self.rates
        match statement:
            case ast.Remark():
                self.ticks += rates.scan_remark
                return
            case ast.Data() | ast.Image():
                self.ticks += rates.scan_data
                self.seen_data |= isinstance(statement, ast.Data)
                return
            case ast.OptionBase(ast.Number("1")):
                self.base = 1
            case ast.Sub(_, parameters):
                self.symbols, self.lengths = {}, Counter()
                self.ticks += rates.scan_sub + len(parameters) * rates.scan_sub_parameter
            case ast.Def(_, parameter):
                self.ticks += rates.scan_def + (parameter is not None) * rates.scan_parameter
            case ast.For() | ast.Next():
                self.ticks += rates.scan_loop
        for node in ast.walk(statement):
            self.ticks += _punctuation(node) * rates.scan_token + _constants(node) * rates.scan_constant
            if isinstance(node, _NAMED):
                self.name(node, declared=isinstance(statement, ast.Dim))
            elif isinstance(node, ast.Call):
                self.ticks += rates.scan_call + (node.name not in self.called) * rates.scan_new_call
                self.called.add(node.name)
            if isinstance(node, ast.Statement) and not (isinstance(node, ast.Goto) and node.bare):
                self.ticks += rates.scan_statement

    def name(self, node: ast.Name | ast.Element | ast.WholeArray | ast.Def, declared: bool) -> None:
        rates, name = self.rates, node.name
        position, among_equals = self.symbols.get(name, (0, 0))
        self.ticks += rates.scan_name + len(name) * rates.scan_letter
        self.ticks += (len(self.symbols) - position) * rates.scan_symbol_passed
        self.ticks += (self.lengths[len(name)] - among_equals) * rates.scan_same_length
        if isinstance(node, ast.Element) and not declared:
            self.ticks += rates.scan_element + len(node.subscripts) * rates.scan_subscript
            self.ticks += sum(map(count_tokens, node.subscripts)) * rates.scan_inner_token
        if name in self.symbols:
            return
        self.lengths[len(name)] += 1
        self.symbols[name] = len(self.symbols) + 1, self.lengths[len(name)]
        self.ticks += rates.scan_new_name
        if isinstance(node, ast.Element):
            bounds = [_bound(subscript) if declared else DEFAULT_BOUND for subscript in node.subscripts]
            elements = min(math.prod(bound + 1 - self.base for bound in bounds), _LARGEST_ARRAY)
            each = rates.scan_string_element if name.endswith("$") else rates.scan_number_element
            self.ticks += rates.scan_new_array + len(bounds) * rates.scan_dimension + elements * each


def _bound(subscript: ast.Expression) -> int:
    if isinstance(subscript, ast.Number) and subscript.text.isascii() and subscript.text.isdigit():
        return int(subscript.text)
    return 0
