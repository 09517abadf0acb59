"""A spec whose functions have been compiled again with something added, such as a count of a loop's passes."""

from __future__ import annotations

import ast
import dataclasses
import inspect
import linecache
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any, NoReturn, TypeVar

from tigen.rules.base import Rules
from tigen.rules.game import Game
from tigen.rules.moves import move, move_of
from tigen.rules.values import RuleError

_Record = TypeVar("_Record")
Rewrite = Callable[[ast.FunctionDef, FunctionType], None]

_MOST_PASSES = 20_000  # of one while loop, which would take the console several minutes


def rewritten(spec: Game, rewrite: Rewrite, helpers: Mapping[str, object]) -> Game:
    """`rewrite` changes the syntax of each method, and of each function that they call. `helpers` are names for it."""
    compiler = _Recompiler(rewrite, helpers)
    members: dict[str, object] = {"__module__": spec.rules.__module__}
    for name, method in methods_of(spec.rules).items():
        if declared := move_of(method):
            members[name] = move(declared.inputs, declared.label, during=declared.phases)(
                compiler.twin(declared.method)
            )
        else:
            members[name] = compiler.twin(method)
    screen = tuple(map(compiler.with_twins, spec.screen))
    twin = compiler.with_twins(spec, rules=type(spec.rules.__name__, (spec.rules,), members), screen=screen)
    vars(twin)["origin"] = spec.origin  # for the lines of its widgets
    return twin


def methods_of(rules: type[Rules]) -> dict[str, FunctionType]:
    """The author's own methods, by name."""
    ancestors = [each for each in reversed(rules.__mro__) if each not in Rules.__mro__]
    members = {name: member for ancestor in ancestors for name, member in vars(ancestor).items()}
    return {name: member for name, member in members.items() if inspect.isfunction(member)}


class _Recompiler:
    def __init__(self, rewrite: Rewrite, helpers: Mapping[str, object]) -> None:
        self._rewrite, self._helpers = rewrite, helpers
        self._twins: dict[object, FunctionType] = {}
        self._files: dict[str, ast.Module] = {}

    def with_twins(self, record: _Record, **changes: object) -> _Record:
        """A record, such as a widget, that names the twins of its methods."""
        fields = {name: value for name, value in vars(record).items() if inspect.isfunction(value)}
        changes |= {name: self.twin(method) for name, method in fields.items()}
        return dataclasses.replace(record, **changes) if changes else record  # type: ignore[type-var]

    def twin(self, function: Any) -> Any:
        """The function as rewritten. Anything else stays as it is, as does one that only fills a table."""
        if not inspect.isfunction(function) or hasattr(function, "tabulated"):
            return function
        if function in self._twins:
            return self._twins[function]
        if (definition := self._definition(function)) is None:
            return function
        self._rewrite(definition, function)
        code = _compiled(definition, function.__code__)
        names = {**function.__globals__, **self._helpers}
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        closure = tuple(CellType() for _ in code.co_freevars)
        twin = self._twins[function] = FunctionType(code, names, function.__name__, function.__defaults__, closure)
        twin.__kwdefaults__ = function.__kwdefaults__
        twin.__dict__.update(function.__dict__)
        names.update({name: self.twin(names[name]) for name in sorted(names_in(code) & set(function.__globals__))})
        for name, cell in zip(code.co_freevars, closure, strict=True):
            cell.cell_contents = self.twin(cells[name].cell_contents)
        return twin

    def _definition(self, function: FunctionType) -> ast.FunctionDef | None:
        code = function.__code__
        if code.co_filename not in self._files:
            self._files[code.co_filename] = ast.parse("".join(linecache.getlines(code.co_filename)))
        for node in ast.walk(self._files[code.co_filename]):
            if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                first = node.decorator_list[0] if node.decorator_list else node
                if first.lineno == code.co_firstlineno:
                    return node
        return None


def _compiled(definition: ast.FunctionDef, original: CodeType) -> CodeType:
    """The code of a definition, within a function that has the variables which the original took from outside."""
    module = ast.parse(f"def outer({', '.join(original.co_freevars)}): pass")
    outer = module.body[0]
    assert isinstance(outer, ast.FunctionDef)
    outer.body = [definition]
    if definition.name not in original.co_freevars:  # so that a call of its own name still finds the global one
        outer.body.insert(0, ast.Global([definition.name]))
    compiled = compile(ast.fix_missing_locations(module), original.co_filename, "exec", dont_inherit=True)
    (outer_code,) = _inner(compiled)
    return next(code for code in _inner(outer_code) if code.co_name == definition.name)


def _inner(code: CodeType) -> Iterator[CodeType]:
    return (each for each in code.co_consts if isinstance(each, CodeType))


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that some code names."""
    return set(code.co_names).union(*map(names_in, _inner(code)))


def statements(text: str, at: ast.stmt | ast.expr) -> list[ast.stmt]:
    """Statements that seem to stand where `at` starts."""
    body = ast.parse(text).body
    for node in (node for statement in body for node in ast.walk(statement)):
        ast.copy_location(node, at)
    return body


def count_loops(definition: ast.FunctionDef, _function: FunctionType) -> None:
    """Make a ``while`` that never ends into a RuleError at its line. It needs LOOP_HELPERS."""
    _LoopCounter().visit(definition)


class _LoopCounter(ast.NodeTransformer):
    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        passes = f"_passes_{node.lineno}"
        node.body[:0] = statements(f"if ({passes} := {passes} + 1) > {_MOST_PASSES}: _endless()", node)
        return [*statements(f"{passes} = 0", node), node]


def _endless() -> NoReturn:
    raise RuleError(f"this loop is still going after {_MOST_PASSES:,} passes", hint="Something in it must end it.")


LOOP_HELPERS = {"_endless": _endless}


@lru_cache(maxsize=8)
def with_loops_counted(spec: Game) -> Game:
    """The same rules, but that an endless loop stops them."""
    return rewritten(spec, count_loops, LOOP_HELPERS)
