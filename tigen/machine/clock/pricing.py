"""What a statement costs on the console, as far as that can be told without running it.

The translator adds these prices up for each block, and the optimiser compares them. All are in ticks of `rates`.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from tigen.basic import syntax as ast
from tigen.basic.dialect import DEFAULT_BOUND, Dialect
from tigen.machine.clock.costs import Rates

_OPERATORS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "/": "divide",
    "^": "power",
    "&": "concatenate",
    "AND": "logic",
    "OR": "logic",
    "XOR": "logic",
}
_DISPLAY_CLAUSES = {"AT": "display_at", "SIZE": "display_size", "ERASE ALL": "display_erase", "BEEP": "display_beep"}

_NAMED = (ast.Name, ast.Element, ast.WholeArray, ast.Def)
_LARGEST_ARRAY = 32768


class Pricer:
    """Prices within one scope: the main program, or a SUB.

    `symbols` are the scope's names in order of first appearance, and `functions` those of them that are DEFs.
    """

    def __init__(
        self, rates: Rates, line_numbers: Sequence[int], symbols: Sequence[str] = (), functions: Collection[str] = ()
    ) -> None:
        self.rates = rates
        self._lines = line_numbers
        self._functions = functions
        self._lookup = Lookup(rates, symbols)

    def jump(self, target: ast.Target) -> int:
        """The search for a line, which starts from the last."""
        return max(len(self._lines) - 1 - self._position(target), 0) * self.rates.line_passed

    def restore(self, target: ast.Target) -> int:
        """RESTORE's search, which starts from the first line."""
        return self._position(target) * self.rates.restore_line_passed

    def _position(self, target: ast.Target) -> int:
        return bisect_left(self._lines, target) if isinstance(target, int) else len(self._lines) // 2

    def skip(self, statements: Iterable[ast.Statement]) -> int:
        """Passing over the branch of an IF that is not taken."""
        return sum(map(count_tokens, statements)) * self.rates.skip_token

    def skip_loop(self, statements: Iterable[ast.Statement], lines: int) -> int:
        """Looking for the NEXT of a loop that runs no times, past these statements on so many lines."""
        return sum(map(count_tokens, statements)) * self.rates.loop_skip_token + lines * self.rates.loop_skip_line

    def statement(self, statement: ast.Statement) -> int:
        """The statement and its expressions, without any search for a line. Of an IF, only the condition."""
        return self._own(statement) + self._operands(statement) + (self.rates.joined if statement.at else 0)

    def _operands(self, node: ast.Node) -> int:
        if isinstance(node, ast.Def | ast.Dim | ast.OptionBase | ast.Sub):
            return 0
        return sum(
            self.expression(child) if isinstance(child, ast.Expression) else self._operands(child)
            for child in ast.children(node)
            if not isinstance(child, ast.Statement)
        )

    def _own(self, statement: ast.Statement) -> int:
        rates = self.rates
        match statement:
            case ast.Assign():
                return self._assignment(statement)
            case ast.If():
                return rates.if_
            case ast.Goto(bare=bare):
                return 0 if bare else rates.goto
            case ast.Gosub():
                return rates.gosub
            case ast.Return():
                return rates.return_
            case ast.OnJump(gosub=gosub):
                return rates.on + gosub * rates.gosub
            case ast.For(step=step):
                return rates.for_ + (step is not None) * rates.for_step
            case ast.Next():
                return rates.next
            case ast.Call():
                return self._call(statement)
            case ast.Print():
                return self._print(statement)
            case ast.Read(targets):
                return rates.read + sum(rates.read_string if ast.is_string(t) else rates.read_number for t in targets)
            case ast.Restore(target, None):
                return rates.restore + (target is not None) * rates.restore_line
            case ast.Randomize(seed):
                return rates.randomize + (seed is not None) * rates.randomize_seed
            case ast.Input(targets):
                return rates.input + len(targets) * rates.input_value
            case ast.Accept():
                return rates.accept
            case ast.Open() | ast.Close() | ast.Delete() | ast.Restore():
                return rates.file
            case ast.Simple("SUBEND" | "SUBEXIT"):
                return rates.subend
            case ast.Def() | ast.Dim() | ast.OptionBase():
                return rates.declaration
            case ast.OnEvent():
                return rates.on_event
        return 0

    def _assignment(self, statement: ast.Assign) -> int:
        rates = self.rates
        ticks = statement.let * rates.let
        if not ast.is_string(statement.value):
            return ticks + len(statement.targets) * rates.assign
        value = statement.value
        while isinstance(value, ast.Brackets):
            value = value.inner
        is_variable = isinstance(value, ast.Name | ast.Element)
        return ticks + len(statement.targets) * rates.assign_string + is_variable * rates.string_copy

    def _call(self, call: ast.Call) -> int:
        rates, count = self.rates, len(call.arguments)
        name = call.name.lower()
        ticks = rates.ticks.get(f"call_{name}")
        if ticks is None:
            values = sum(not isinstance(each, ast.Name | ast.Element | ast.WholeArray) for each in call.arguments)
            return rates.sub_call + count * rates.sub_argument + values * rates.sub_value
        sprites = sum(isinstance(argument, ast.Sprite) for argument in call.arguments)
        match name:
            case "hchar" | "vchar":
                return ticks + (count > 3) * rates.repeats
            case "sound":
                pitches = call.arguments[1::2]
                noises = sum(isinstance(pitch, ast.Unary) for pitch in pitches)
                return ticks + noises * rates.sound_noise + (len(pitches) - noises) * rates.sound_tone
            case "load" | "peek":
                return ticks + max(count - 1, 0) * rates.ticks[f"{name}_byte"]
            case "char":
                return ticks + count // 2 * rates.char_group
            case "coinc" if sprites:
                return ticks + rates.coinc_points
            case "delsprite" if not sprites:
                return ticks + rates.delsprite_all
            case "color":
                return ticks + (sprites or count // 3) * rates.color_group
            case "sprite":
                return ticks + sprites * rates.sprite_group + max(count - 5 * sprites, 0) // 2 * rates.sprite_velocity
        return ticks + sprites * rates.ticks.get(f"{name}_group", 0)

    def _print(self, statement: ast.Print) -> int:
        rates = self.rates
        ticks = rates.print + (statement.channel is not None) * rates.file + (statement.using is not None) * rates.using
        ticks += sum(rates.ticks.get(_DISPLAY_CLAUSES.get(clause.word, ""), 0) for clause in statement.clauses)
        for item in statement.items:
            if isinstance(item, ast.Separator):
                ticks += rates.print_separator + (item.symbol == ",") * rates.print_comma
            elif isinstance(item, ast.Tab):
                ticks += rates.tab
            elif statement.using is not None:
                ticks += rates.using_value
            else:
                ticks += rates.print_string if ast.is_string(item) else rates.print_number
        return ticks

    def expression(self, expression: ast.Expression) -> int:
        """Evaluating the expression. A DEF's body is not included in the price of calling it."""
        rates = self.rates
        match expression:
            case ast.Name(name):
                return self._lookup.ticks(name) + (name in self._functions) * rates.def_call
            case ast.Number(text):
                return rates.number + len(text) * rates.digit + (text != "0") * rates.nonzero
            case ast.Binary(_, left, right):
                return self._operator(expression) + self.expression(left) + self.expression(right)
            case ast.Element(name, subscripts):
                ticks = self._lookup.ticks(name) + sum(map(self.expression, subscripts))
                if name in self._functions:
                    return ticks + rates.def_call + rates.def_argument
                return ticks + rates.element + len(subscripts) * rates.subscript
            case ast.String(text):
                return rates.string + bool(text) * rates.string_nonempty + len(text) * rates.string_letter
            case ast.Function(name, arguments):
                return rates.ticks[name.rstrip("$").lower()] + sum(map(self.expression, arguments))
            case ast.Brackets(inner):
                return rates.brackets + self.expression(inner)
            case ast.Unary(operator, operand):
                return (rates.not_ if operator == "NOT" else rates.negate) + self.expression(operand)
            case ast.WholeArray(name):
                return self._lookup.ticks(name)
        return self._operands(expression)

    def _operator(self, binary: ast.Binary) -> int:
        rates, operator = self.rates, binary.operator
        if operator not in _OPERATORS:
            double = (len(operator) - 1) * rates.compare_double
            return rates.compare + double + ast.is_string(binary.left) * rates.compare_strings
        return rates.ticks[_OPERATORS[operator]]


# The symbol table: making it in the pre-scan, and looking a name up in it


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
