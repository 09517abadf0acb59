"""The pass that RUN makes over a program before its first statement: it makes every symbol, and may refuse."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.basic.dialect import DEFAULT_BOUND, MOST_DIMENSIONS
from tigen.basic.tokens import codes
from tigen.machine import memory
from tigen.machine.faults import BasicError, Cause, Message
from tigen.machine.numbers.ranges import LARGEST_WHOLE
from tigen.machine.program.outline import Mention, Outline, OutlinedStatement
from tigen.machine.program.symbols import Array, ArrayParameter, DefFunction, Scalar, ScalarParameter, Scope, Symbol
from tigen.machine.setup import Setup
from tigen.machine.watch import RESUME, address_of

_BRANCHES = codes("THEN ELSE")
_NOT_AFTER_IF = (s.For, s.Next, s.Def, s.Dim, s.OptionBase, s.Sub)
_SUBEND, _END = s.Simple("SUBEND"), s.Simple("END")


class Prescan:
    """`values` is every variable as RUN leaves it, `called` the names after CALL, and `failure` what stopped it."""

    def __init__(self, lines: Mapping[int, Outline], program_size: int, setup: Setup) -> None:
        self.scopes = [Scope()]
        self.values: list[Any] = []
        self.called: set[str] = set()
        self.first_data: int | None = None
        self.failure: Message | None = None
        self.symbol_bytes = 0
        self.room = memory.capacity(setup) - (0 if setup.expanded else program_size)
        self.expansion_room = memory.EXPANSION + setup.spare - program_size * setup.expanded
        self._setup = setup
        self._line: int | None = None
        self._scanning = True
        self._base: int | None = None
        self._open_loops = 0
        self._in_sub = False
        try:
            self._scan(lines)
        except BasicError as error:
            self.failure = Message("error", error.cause.text(setup.dialect), self._line)

    def _scan(self, lines: Mapping[int, Outline]) -> None:
        self._line = next(iter(lines), None)
        self._reserve(0)
        for self._line, line in lines.items():
            self._scan_line(self._line, line)
        if self._in_sub:
            raise BasicError(Cause.OPEN_SUB)
        if self._open_loops:
            self._line = self._line if self._setup.extended else None
            raise BasicError(Cause.OPEN_LOOP)

    def _scan_line(self, number: int, line: Outline) -> None:
        after_if = False
        for at, step in line.steps.items():
            statement = step.meant
            if isinstance(statement, s.Remark):
                self._remark(statement)
            elif self._scanning:
                if self._setup.extended:
                    self._check_place(step, after_if)
                after_if = after_if or isinstance(statement, s.If)
                self._statement(step, address_of(number, at, len(self.scopes) - 1))

    def _remark(self, remark: s.Remark) -> None:
        switch = remark.text[:3].upper() if remark.tail and not remark.attached else ""
        if switch == "@P-":
            self._scanning = False
        elif switch == "@P+" and not remark.at:
            self._scanning = True

    def _check_place(self, step: OutlinedStatement, after_if: bool) -> None:
        statement = step.meant
        if len(self.scopes) > 1 and not self._in_sub and not isinstance(statement, s.Sub) and statement != _END:
            raise BasicError(Cause.AFTER_SUB)
        if not (after_if or isinstance(statement, s.If)) and any(token.code in _BRANCHES for token in step.tokens):
            raise BasicError(Cause.SYNTAX)
        if after_if and (isinstance(statement, _NOT_AFTER_IF) or statement == _SUBEND):
            raise BasicError(Cause.SYNTAX)

    def _statement(self, step: OutlinedStatement, address: int) -> None:
        match statement := step.meant:
            case s.Dim(variables):
                self._dim(variables, whole=statement is step.statement)
            case s.Def():
                self._def(step, address)
            case s.OptionBase():
                self._option_base(step)
            case s.Sub() if self._setup.extended:
                self._sub(statement, step, address)
            case s.Simple("SUBEND" | "SUBEXIT" as word):
                self._leave_sub(word)
            case s.Data():
                self.first_data = self._line if self.first_data is None else self.first_data
            case _:
                self._note_loop(statement)
                if isinstance(statement, s.Call):
                    self._call(statement.name)
                self._mention(step.mentions)

    def _note_loop(self, statement: s.Statement) -> None:
        self._open_loops += isinstance(statement, s.For) - isinstance(statement, s.Next)
        if self._open_loops < 0:
            raise BasicError(Cause.EXTRA_NEXT)

    def _option_base(self, step: OutlinedStatement) -> None:
        made_array = any(isinstance(symbol, Array) for scope in self.scopes for symbol in scope.symbols.values())
        if self._base is not None or made_array:
            raise BasicError(Cause.LATE_OPTION)
        match step.statement:
            case s.OptionBase(s.Number("0" | "1" as digit)):
                self._base = int(digit)
            case s.OptionBase(s.Number(text)) if len(text) == 1:
                raise BasicError(Cause.BAD_OPTION)
            case _:
                raise BasicError(Cause.SYNTAX)

    def _dim(self, variables: Iterable[s.Variable], whole: bool) -> None:
        for variable in variables:
            if isinstance(variable, s.Name):
                raise BasicError(Cause.SYNTAX)
            self._check_new(variable.name)
            self._make_array(variable.name, tuple(map(self._bound, variable.subscripts)))
        if not whole:
            raise BasicError(Cause.SYNTAX)

    def _bound(self, subscript: s.Expression) -> int:
        if not (isinstance(subscript, s.Number) and subscript.text.isascii() and subscript.text.isdigit()):
            raise BasicError(Cause.SYNTAX)
        if not (self._base or 0) <= int(subscript.text) <= LARGEST_WHOLE:
            raise BasicError(Cause.BAD_VALUE)
        return int(subscript.text)

    def _def(self, step: OutlinedStatement, address: int) -> None:
        definition = step.meant
        assert isinstance(definition, s.Def)
        name, parameter = definition.name, definition.parameter
        header = [name, "="] if parameter is None else [name, "(", parameter, ")", "="]
        if [token.text for token in step.tokens[1:-1][: len(header)]] != header:
            raise BasicError(Cause.SYNTAX)
        self._check_new(name)
        numeric_parameter = parameter is not None and not parameter.endswith("$")
        self._make(name, DefFunction(address | RESUME, parameter), 8, 8 * numeric_parameter * self._setup.expanded)
        # The parameter is a symbol too, but only while this line is scanned.
        borrowed = 0 if parameter is None else self._size(parameter, 8, 8 * numeric_parameter)
        self._reserve(borrowed)
        if any(mention.name == parameter and mention.dimensions for mention in step.mentions[1:]):
            raise BasicError(Cause.NAME_CONFLICT)
        self._mention(mention for mention in step.mentions[1:] if mention != (parameter, 0))
        self._reserve(-borrowed)

    def _sub(self, sub: s.Sub, step: OutlinedStatement, address: int) -> None:
        if self._in_sub:
            raise BasicError(Cause.OPEN_SUB)
        if self._open_loops:
            raise BasicError(Cause.OPEN_LOOP)
        if sub is not step.statement:
            raise BasicError(Cause.SYNTAX)
        self._in_sub = True
        self._reserve(self._size(sub.name, 14 + 2 * len(sub.parameters)))
        self.scopes.append(Scope(sub.name, address + address_of(0, scope=1), [each.name for each in sub.parameters]))
        for parameter in sub.parameters:
            name, slot = parameter.name, len(self.values)
            self._check_new(name)
            if isinstance(parameter, s.WholeArray):
                self._make(name, ArrayParameter(slot, parameter.dimensions), 8)
                self.values.append(Array(0, 0, (-1,) * parameter.dimensions))
            else:
                self._make(name, ScalarParameter(slot), 8, 0 if name.endswith("$") else 8)
                self.values += [slot + 1, _blank(name)]

    def _leave_sub(self, word: str) -> None:
        if not self._in_sub:
            raise BasicError(Cause.OUTSIDE_SUB)
        if word == "SUBEND":
            if self._open_loops:
                raise BasicError(Cause.OPEN_LOOP)
            self._in_sub = False

    def _call(self, name: str) -> None:
        if self._setup.extended and name not in self.called and name in subprograms.NAMES:
            self._reserve(self._size(name, 8))
        self.called.add(name)

    def _mention(self, mentions: Iterable[Mention]) -> None:
        symbols = self.scopes[-1].symbols
        for name, dimensions in mentions:
            if dimensions is None:
                raise BasicError(Cause.SYNTAX)
            if (known := symbols.get(name)) is not None:
                if known.dimensions != dimensions:
                    raise BasicError(Cause.NAME_CONFLICT)
            elif dimensions:
                self._make_array(name, (DEFAULT_BOUND,) * dimensions)
            else:
                self._make(name, Scalar(len(self.values)), 8, 0 if name.endswith("$") else 8)
                self.values.append(_blank(name))

    def _check_new(self, name: str) -> None:
        if name in self.scopes[-1].symbols:
            raise BasicError(Cause.NAME_CONFLICT)

    def _make_array(self, name: str, bounds: tuple[int, ...]) -> None:
        if len(bounds) > MOST_DIMENSIONS[self._setup.dialect]:
            raise BasicError(Cause.SYNTAX)
        array = Array(len(self.values), self._base or 0, bounds)
        if name.endswith("$"):
            self._make(name, array, 6 + 2 * len(bounds) + 2 * array.size)
        else:
            self._make(name, array, 8 + 2 * len(bounds), 8 * array.size)
        self.values += [_blank(name)] * array.size

    def _make(self, name: str, symbol: Symbol, entry: int, numbers: int = 0) -> None:
        self.expansion_room -= numbers * self._setup.expanded
        self._reserve(self._size(name, entry, numbers))
        self.scopes[-1].symbols[name] = symbol

    def _size(self, name: str, entry: int, numbers: int = 0) -> int:
        """Video memory for a symbol with so many bytes of numbers.

        With the expansion, the entry points at the numbers there and needs its own copy of the name. Without, the
        numbers take the pointer's place.
        """
        if self._setup.expanded:
            return entry + len(name)
        return entry + numbers - 2 if numbers else entry

    def _reserve(self, size: int) -> None:
        self.room -= size
        self.symbol_bytes += size
        if self.room < memory.SYMBOL_RESERVE or self.expansion_room < 0:
            raise BasicError(Cause.MEMORY_FULL)


def _blank(name: str) -> int | str:
    return "" if name.endswith("$") else 0
