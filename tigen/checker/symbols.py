"""Faults in how names are used: variables, arrays, DEFs and subprograms."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.basic.dialect import DEFAULT_BOUND, MOST_DIMENSIONS, Dialect
from tigen.checker.findings import Flaw, Kind
from tigen.checker.statements import assigned, call_flaws, can_see_the_program, own_nodes
from tigen.checker.values import constant
from tigen.machine.numbers import nearest

Found = tuple[int, Flaw]  # with the index of its statement


@dataclass
class _Symbol:
    kind: str  # "a variable", "an array" or "a DEF"
    bounds: tuple[int | None, ...] = ()  # one for each subscript or parameter
    takes_string: bool = False


def symbol_flaws(statements: Sequence[s.Statement], dialect: Dialect) -> Iterator[Found]:
    """`statements` are all of a program's in the order of its text, with those inside IFs."""
    subprograms = {statement.name: statement for statement in statements if isinstance(statement, s.Sub)}
    scope = _SymbolTable(dialect, subprograms, base=0)
    for index, statement in enumerate(statements):
        if isinstance(statement, s.Sub):
            yield from scope.never_set()
            scope = _SymbolTable(dialect, subprograms, scope.base)
        yield from ((index, flaw) for flaw in scope.visit(index, statement))
    yield from scope.never_set()


def nearest_name(name: str, known: Iterable[str]) -> str | None:
    """A hint for a name that looks like a misspelling of another."""
    near = difflib.get_close_matches(name, list(known), n=1, cutoff=0.7)
    return f"Did you mean {near[0]}?" if near else None


class _SymbolTable:
    """The main program or one SUB, read in order as the console's pre-scan does."""

    def __init__(self, dialect: Dialect, subprograms: Mapping[str, s.Sub], base: int) -> None:
        self.base = base
        self._dialect = dialect
        self._subprograms = subprograms
        self._symbols: dict[str, _Symbol] = {}
        self._assigned: set[str] = set()
        self._first_read: dict[str, tuple[int, s.Node]] = {}
        self._has_option = False

    def visit(self, index: int, statement: s.Statement) -> Iterator[Flaw]:
        match statement:
            case s.Malformed():
                self._assigned.update(node.name for node in s.walk(s.meant(statement)) if isinstance(node, s.Variable))
            case s.OptionBase(base):
                if self._has_option or any(symbol.kind == "an array" for symbol in self._symbols.values()):
                    yield Flaw(Kind.PLACEMENT, "OPTION BASE comes once, and before every array", statement)
                self._has_option, self.base = True, int(constant(base) == 1)
            case s.Dim(variables):
                for variable in variables:
                    yield from self._dimension(variable)
            case s.Sub(_, parameters):
                for parameter in parameters:
                    count = parameter.dimensions if isinstance(parameter, s.WholeArray) else 0
                    yield from self._declare(parameter, parameter.name, _plain_symbol(count, None))
                    self._assigned.add(parameter.name)
            case s.Def(name, parameter):
                symbol = _Symbol("a DEF", (None,) * (parameter is not None), (parameter or "").endswith("$"))
                yield from self._declare(statement, name, symbol)
                self._assigned.add(name)
                yield from self._uses(index, statement, parameter)
            case _:
                yield from self._uses(index, statement, None)
                yield from self._assignments(statement)
                if isinstance(statement, s.Call):
                    yield from self._call(statement)

    def never_set(self) -> Iterator[Found]:
        for name, (index, node) in self._first_read.items():
            if name not in self._assigned:
                value = '""' if name.endswith("$") else "0"
                hint = nearest_name(name, self._assigned)
                yield index, Flaw(Kind.NEVER_SET, f"{name} is never given a value, so it is always {value}", node, hint)

    def _declare(self, node: s.Node, name: str, symbol: _Symbol) -> Iterator[Flaw]:
        if name in self._symbols:
            message = f"{name} is already {self._symbols[name].kind}"
            yield Flaw(Kind.NAME, message, node, "A name is declared once, before the text first uses it.")
        self._symbols[name] = symbol

    def _dimension(self, variable: s.Variable) -> Iterator[Flaw]:
        subscripts = variable.subscripts if isinstance(variable, s.Element) else ()
        bounds = tuple(int(b.text) if isinstance(b, s.Number) and b.text.isdecimal() else None for b in subscripts)
        for subscript, bound in zip(subscripts, bounds, strict=True):
            if not isinstance(subscript, s.Number):
                yield Flaw(Kind.SYNTAX, "DIM takes only plain numbers", subscript)
            elif bound is not None and bound < self.base:
                yield Flaw(Kind.RANGE, "with OPTION BASE 1 an array cannot end at 0", subscript)
        yield from self._declare(variable, variable.name, _Symbol("an array" if bounds else "a variable", bounds))
        yield from self._too_many(variable, len(bounds))

    def _too_many(self, node: s.Node, dimensions: int) -> Iterator[Flaw]:
        if dimensions > (most := MOST_DIMENSIONS[self._dialect]):
            yield Flaw(Kind.NAME, f"an array of {self._dialect.full_name} has at most {most} dimensions", node)

    def _uses(self, index: int, statement: s.Statement, parameter: str | None) -> Iterator[Flaw]:
        for node in own_nodes(statement):
            if isinstance(node, s.Name | s.Element | s.WholeArray) and node.name != parameter:
                self._first_read.setdefault(node.name, (index, node))
                yield from self._use(node)

    def _use(self, node: s.Name | s.Element | s.WholeArray) -> Iterator[Flaw]:
        subscripts = node.subscripts if isinstance(node, s.Element) else ()
        count = node.dimensions if isinstance(node, s.WholeArray) else len(subscripts)
        if node.name not in self._symbols:
            self._symbols[node.name] = _plain_symbol(count, DEFAULT_BOUND)
            yield from self._too_many(node, count)
        symbol = self._symbols[node.name]
        if count != len(symbol.bounds):
            what = {"an array": "subscript", "a DEF": "parameter"}.get(symbol.kind)
            shape = f" with {len(symbol.bounds)} {what}{'s' * (len(symbol.bounds) != 1)}" if what else ""
            yield Flaw(Kind.NAME, f"{node.name} is already {symbol.kind}{shape}", node)
            return
        for subscript, bound in zip(subscripts, symbol.bounds, strict=False):
            if s.is_string(subscript) != symbol.takes_string:
                yield Flaw(
                    Kind.TYPE, f"{node.name} takes {'a string' if symbol.takes_string else 'a number'}", subscript
                )
            value = constant(subscript)
            if bound is not None and value is not None and not self.base <= nearest(value) <= bound:
                message = f"this subscript is {nearest(value)}, and {node.name} runs from {self.base} to {bound}"
                yield Flaw(Kind.SUBSCRIPT, message, subscript)

    def _assignments(self, statement: s.Statement) -> Iterator[Flaw]:
        if isinstance(statement, s.Call) and statement.name in self._subprograms:
            statement = s.Call("", statement.arguments)  # a SUB may set any argument, even under a built-in's name
        for target in assigned(statement):
            self._assigned.add(target.name)
            if self._symbols[target.name].kind == "a DEF" and not isinstance(statement, s.Call):
                yield Flaw(Kind.NAME, f"{target.name} is a DEF, not a variable", target)

    def _call(self, call: s.Call) -> Iterator[Flaw]:
        built_in = subprograms.BUILT_IN[self._dialect]
        if call.name in self._subprograms:
            if list(map(_shape, call.arguments)) != list(map(_shape, self._subprograms[call.name].parameters)):
                yield Flaw(Kind.CALL, f"these arguments do not match the parameters of SUB {call.name}", call)
        elif call.name in subprograms.MACHINE_CODE and can_see_the_program(call):
            needs = "machine code, and " * (call.name == "LINK") + "the memory expansion"
            yield Flaw(Kind.MACHINE_CODE, f"CALL {call.name} needs {needs}", call)
        elif call.name in subprograms.MACHINE_CODE and self._dialect is Dialect.XB:
            yield Flaw(Kind.HARDWARE, f"CALL {call.name} needs the memory expansion", call)
        elif call.name in subprograms.SPEECH:
            yield Flaw(Kind.HARDWARE, f"CALL {call.name} needs the speech synthesiser and Extended BASIC", call)
        elif call.name in built_in:
            yield from call_flaws(call, self._dialect)
        elif self._dialect is Dialect.TI and call.name in subprograms.FROM_CARTRIDGES:
            yield Flaw(Kind.HARDWARE, f"in TI BASIC, CALL {call.name} needs Mini Memory or Editor/Assembler", call)
        elif call.name in subprograms.NAMES:
            yield Flaw(Kind.EXTENDED_ONLY, f"TI BASIC has no CALL {call.name}", call)
        else:
            hint = nearest_name(call.name, [*built_in, *self._subprograms])
            yield Flaw(Kind.CALL, f"there is no subprogram {call.name}", call, hint)


def _plain_symbol(dimensions: int, bound: int | None) -> _Symbol:
    return _Symbol("an array" if dimensions else "a variable", (bound,) * dimensions)


def _shape(argument: s.Expression) -> tuple[bool, int]:
    return s.is_string(argument), argument.dimensions if isinstance(argument, s.WholeArray) else 0
