"""Takes a program apart into its routines, and settles what each name in them means."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.checker.statements import assigned
from tigen.checker.values import constant, whole
from tigen.compiler.problems import Problems, place_of
from tigen.compiler.structured import nodes as n
from tigen.compiler.structured.operations import takes_values_first, written_out


@dataclass
class Routine:
    """The main program, a PROC, a FUNCTION or a SUB. Its private names and labels have its name as a prefix."""

    body: n.Block
    header: n.Procedure | n.SubBlock | None = None
    parameters: tuple[s.Name, ...] = ()
    labels: dict[str, str] = field(default_factory=dict)

    @property
    def word(self) -> str:
        return self.header.word if isinstance(self.header, n.Procedure) else "SUB" if self.header else ""


@dataclass
class Routines:
    main: Routine
    procedures: dict[str, Routine]
    subprograms: list[Routine]


class _Globals(NamedTuple):
    """The names that mean the same in every routine."""

    constants: dict[str, s.Expression]
    functions: set[str]
    defs: set[str]


def resolve(program: n.Block, problems: Problems) -> Routines:
    """The routines of a program, with constants put in and private names made unique."""
    headers = _routine_headers(program, problems)
    statements = [each for block in (program, *(header.body for header in headers)) for each in statements_in(block)]
    known = _Globals(
        _constants(statements, problems),
        {header.name for header in headers if isinstance(header, n.Procedure) and header.word == "FUNCTION"},
        {statement.name for statement in statements if isinstance(statement, s.Def)},
    )
    main = _Scope("", known, problems).routine(program, None)
    routines = Routines(main, {}, [])
    for header in headers:
        if isinstance(header, n.SubBlock):
            scope = _Scope(f"sub {header.head.name.lower()}", known, problems)
            routines.subprograms.append(scope.routine(header.body, header))
        else:
            routines.procedures[header.name] = _Scope(header.name, known, problems).routine(header.body, header)
            if header.name in main.labels:
                problems.add(f"{header.name} names both a {header.word} and a label", place_of(header))
    return routines


def statements_in(block: Iterable[s.Statement]) -> Iterator[s.Statement]:
    """The statements of a block at every depth, without the insides of the routines that it defines."""
    for statement in block:
        yield statement
        if not isinstance(statement, n.Procedure | n.SubBlock):
            yield from statements_in(part for part in s.children(statement) if isinstance(part, s.Statement))


def _routine_headers(program: n.Block, problems: Problems) -> list[n.Procedure | n.SubBlock]:
    found: dict[str, n.Procedure | n.SubBlock] = {}
    blocks = [program]
    for block in blocks:
        for header in statements_in(block):
            if isinstance(header, n.Procedure | n.SubBlock):
                name = f"PROC {header.name}" if isinstance(header, n.Procedure) else f"SUB {header.head.name}"
                if (first := found.setdefault(name, header)) is header:
                    blocks.append(header.body)
                elif first != header:  # a macro may bring the same PROC at each of its uses
                    name = f"{header.word} {header.name}" if isinstance(header, n.Procedure) else name
                    problems.add(f"{name} is defined twice", place_of(header), f"The other is at {first.origin}.")
    return list(found.values())


def _constants(statements: Iterable[s.Statement], problems: Problems) -> dict[str, s.Expression]:
    declared: dict[str, n.Constant] = {}
    for statement in statements:
        if isinstance(statement, n.Constant) and (first := declared.setdefault(statement.name, statement)) != statement:
            message = f"CONST {statement.name} is defined twice"
            problems.add(message, place_of(statement), f"The other is at {first.origin}.")
    values: dict[str, s.Expression] = {}

    def value_of(declaration: n.Constant, users: tuple[str, ...]) -> s.Expression:
        def substitute(node: s.Node) -> s.Node:
            if not isinstance(node, s.Name) or node.name not in declared:
                return node
            if node.name in users:
                problems.add(f"CONST {node.name} depends on itself", place_of(declaration, node))
                return whole(0)
            return value_of(declared[node.name], (*users, node.name))

        if declaration.name not in values:
            value = s.rewrite(declaration.value, substitute)
            if s.is_string(value) != declaration.name.endswith("$"):
                problems.add("a CONST's name ends in $ if, and only if, it is a string", place_of(declaration))
            number = constant(value)
            values[declaration.name] = whole(number) if isinstance(number, int) else value
        return values[declaration.name]

    return {name: value_of(declaration, (name,)) for name, declaration in declared.items()}


class _Scope:
    def __init__(self, name: str, known: _Globals, problems: Problems) -> None:
        self._name = name
        self._constants, self._functions, self._defs = known
        self._problems = problems
        self._private: dict[str, str] = {}

    def routine(self, body: n.Block, header: n.Procedure | n.SubBlock | None) -> Routine:
        routine = Routine((), header)
        if isinstance(header, n.Procedure):
            self._declare(header, header.parameters)
            routine.parameters = tuple(s.Name(self._private[name.name]) for name in header.parameters)
        for statement in statements_in(body):
            if isinstance(statement, n.Local):
                if not isinstance(header, n.Procedure):
                    self._problems.add("LOCAL belongs inside a PROC or a FUNCTION", place_of(statement))
                self._declare(statement, statement.names)
            elif isinstance(statement, n.Label):
                if statement.name in routine.labels:
                    self._problems.add(f"the label {statement.name} is defined twice", place_of(statement))
                routine.labels[statement.name] = self._prefixed(statement.name)
        routine.body = self._block(body)
        return routine

    def _prefixed(self, name: str) -> str:
        return f"{self._name}.{name}" if self._name else name

    def _declare(self, statement: s.Statement, names: Iterable[s.Variable]) -> None:
        for name in names:
            if name.name in self._private:
                self._problems.add(f"{name.name} is already private to {self._name}", place_of(statement, name))
            self._private[name.name] = self._prefixed(name.name)

    def _block(self, block: n.Block) -> n.Block:
        for statement in statements_in(block):
            for target in (each for each in _set_or_declared(statement) if each.name not in self._private):
                if target.name in self._constants:
                    self._problems.add(f"{target.name} is a CONST, not a variable", place_of(statement, target))
                elif target.name in self._functions:
                    message, hint = f"{target.name} is a FUNCTION, not a variable", "RETURN gives it its value."
                    self._problems.add(message, place_of(statement, target), hint)
        # Routines defined inside this one are rewritten too, but nothing looks at those copies again.
        return tuple(s.rewrite(statement, self._meaning) for statement in block if not _is_header(statement))

    def _meaning(self, node: s.Node) -> s.Node:
        match node:
            case s.Name(name) | s.Element(name) | s.WholeArray(name) | n.Table(name) if name in self._private:
                return replace(node, name=self._private[name])
            case s.Name(name) if name in self._constants:
                return s.rewrite(self._constants[name], lambda part: self._operation(replace(part, at=node.at)))
            case s.Def(_, str(parameter)) if parameter in self._private:
                node = replace(node, parameter=self._private[parameter])
        return self._operation(node)

    def _operation(self, node: s.Node) -> s.Node:
        match node:
            case s.Name(name) | s.Element(name) | s.WholeArray(name) if name in self._functions:
                return s.Function(name, node.subscripts if isinstance(node, s.Element) else (), at=node.at)
            case s.Statement() if not takes_values_first(node):
                return s.rewrite(node, lambda part: written_out(part, self._defs, at_any_cost=True))
        return written_out(node, self._defs)


def _is_header(statement: s.Statement) -> bool:
    return isinstance(statement, n.Procedure | n.SubBlock)


def _set_or_declared(statement: s.Statement) -> Sequence[s.Variable | s.WholeArray]:
    match statement:
        case s.Dim(arrays):
            return arrays
        case s.Def(name, parameter):
            return s.Name(name), s.Name(parameter or name)
    return () if isinstance(statement, s.Call | s.Next) else assigned(statement)
