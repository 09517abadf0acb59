"""What a statement costs on the console, as far as that can be told without running it.

The translator adds these prices up for each block, and the optimiser compares them. All are in ticks of `rates`.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence

from tigen.basic import syntax as ast
from tigen.machine.clock.costs import Rates
from tigen.machine.clock.scan_pricing import Lookup, count_tokens, prescan

__all__ = ["Pricer", "prescan"]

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
