"""Lowers the runtime's modules, which are written in a subset of Python, to the IR."""

from __future__ import annotations

import ast
import builtins
import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

from tigen.native import ir, jumps, language
from tigen.native.ir import Access, Expression
from tigen.native.language import Area, Memory
from tigen.tms9900.assembly import Sym, parse

_OPERATORS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<",
    ast.RShift: ">>", ast.FloorDiv: "//", ast.Mod: "%",
}  # fmt: skip
_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_VARIABLE_TYPES = ("int", "bool", "Num", "Str", "Fast")
_RUN_TIME = (int, Sym, ir.Temp, ir.Load, ir.Unary, ir.Binary)
_PORT = ir.Load(Access.BYTE, ir.VIDEO_READ)


class LanguageError(Exception):
    """A fault in tigen's own runtime, never in a user's program."""


@dataclass(frozen=True)
class Source:
    """A routine as it is written."""

    name: str
    module: ModuleType
    tree: ast.FunctionDef
    placement: str

    @property
    def returns(self) -> bool:
        return not (isinstance(self.tree.returns, ast.Name) and self.tree.returns.id == "NoReturn")

    @property
    def results(self) -> int:
        annotation = self.tree.returns
        if isinstance(annotation, ast.Subscript) and isinstance(annotation.slice, ast.Tuple):
            return len(annotation.slice.elts)
        return int(self.returns and not isinstance(annotation, ast.Constant | None))


def _short_name(module: str) -> str:
    return module.rpartition(".")[2]


class Modules:
    """The routines, variables and areas of some modules, each known as `module.name`."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self.sources: dict[str, Source] = {}
        self.areas: dict[str, Area] = {}
        self.variables: set[str] = set()
        for module in modules:
            for node in ast.parse(inspect.getsource(module)).body:
                self._declare(module, node)
        self.names = {area: name for name, area in reversed(self.areas.items())}

    def _declare(self, module: ModuleType, node: ast.stmt) -> None:
        prefix, values = _short_name(module.__name__), vars(module)
        match node:
            case ast.FunctionDef(name):
                placement = vars(values[name]).get("placement", "")
                self.sources[f"{prefix}.{name}"] = Source(f"{prefix}.{name}", module, node, placement)
            case ast.AnnAssign(ast.Name(name), ast.Name(kind)) if kind in _VARIABLE_TYPES:
                content = (values[name] & 0xFFFF).to_bytes(2, "big")
                self.areas[f"{prefix}.{name}"] = Area("scratch" if kind == "Fast" else "data", content)
                self.variables.add(f"{prefix}.{name}")
            case ast.Assign([ast.Name(name)]) if isinstance(values[name], Area):
                self.areas[f"{prefix}.{name}"] = values[name]


@dataclass
class _Scope:
    """The locals of a routine, or of one use of an inline routine, which also has `results` and an `end`."""

    source: Source
    names: dict[str, Any]
    results: tuple[ir.Temp, ...] = ()
    end: str | None = None
    loops: list[tuple[str, str]] = field(default_factory=list)


def _assigned(tree: ast.FunctionDef) -> list[str]:
    shared = {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
    stored = (node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    return [name for name in dict.fromkeys(stored) if name not in shared]


def _has_call(nodes: Iterable[ast.AST]) -> bool:
    return any(isinstance(inner, ast.Call) for node in nodes for inner in ast.walk(node))


class Lowering:
    """Lowers one routine. An expression evaluates to the IR, or to a Python object where it is known already.

    `flag` gives the value of one of the program's settings, or None if that is an address.
    """

    def __init__(self, modules: Modules, name: str, flag: Callable[[str], bool | None]) -> None:
        self._modules, self._flag = modules, flag
        self._code = ir.Builder(name)
        self._scope = _Scope(modules.sources[name], {})
        self._line = 0

    def routine(self) -> ir.Routine:
        source, routine = self._scope.source, self._code.routine
        routine.returns = source.returns
        # The BASIC program calls even an inline routine, which it does not see the source of.
        routine.placement = source.placement.replace("inline", "resident") or ("" if source.returns else "cold")
        match source.tree.body[-1]:
            case ast.Expr(ast.Call(ast.Name("asm"), [text])) | ast.Return(ast.Call(ast.Name("asm"), [text])):
                routine.items = parse(re.sub(r"\{(.*?)\}", self._substituted, self._value(text)))
                return routine
        routine.parameters = tuple(self._code.temp() for _ in source.tree.args.args)
        self._body(routine.parameters)
        if source.returns:
            self._code.emit(ir.Return())
        return jumps.tidied([routine])[0]

    def _error(self, problem: str) -> LanguageError:
        return LanguageError(f"{self._scope.source.module.__file__}:{self._line}: {problem}")

    def _substituted(self, field: re.Match[str]) -> str:
        value = self._value(ast.parse(field[1], mode="eval").body)
        if isinstance(value, FunctionType):
            return self._source_of(value).name
        value = value.address if isinstance(value, ir.Load) else self._as_word(value)
        return f">{value & 0xFFFF:04X}" if isinstance(value, int) and not 0 <= value < 256 else str(value)

    # Statements

    def _body(self, arguments: Sequence[Any]) -> None:
        tree, names = self._scope.source.tree, self._scope.names
        names |= {each.arg: value for each, value in zip(tree.args.args, arguments, strict=True)}
        for name in _assigned(tree):
            names[name] = self._code.copy(self._as_word(names[name])) if name in names else self._code.temp()
        self._block(tree.body)

    def _block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            if self._code.reachable:
                self._line = statement.lineno
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        code = self._code
        match node:
            case ast.Assign([ast.Tuple(targets)], value):
                words = [self._as_word(each) for each in self._value(value)]
                words = [each if isinstance(each, int) else code.copy(each) for each in words]
                for target, word in zip(targets, words, strict=True):
                    self._assign(self._value(target), word)
            case ast.Assign(targets, value):
                self._assign_all(targets, value)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign_all([target], value)
            case ast.AugAssign(target, sign, value):
                place = self._value(target)
                old = code.keep(place) if _has_call([value]) else place
                self._assign(place, ir.binary(_OPERATORS[type(sign)], old, self._word(value)))
            case ast.If(test, then, otherwise):
                self._either(test, lambda: self._block(then), lambda: self._block(otherwise))
            case ast.While(test, body, []):
                self._loop(lambda label, wanted: self._branch(test, label, wanted), body, lambda: None)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), arguments), body, []):
                self._for(name, list(map(self._word, arguments)), body)
            case ast.Break() | ast.Continue():
                code.jump(self._scope.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(value):
                self._return(() if value is None else self._value(value))
            case ast.Expr(value):
                if self._value(value, whole=True) is _PORT:
                    code.copy(_PORT)
            case ast.Pass() | ast.Global() | ast.AnnAssign():
                pass
            case _:
                raise self._error("the runtime's language lacks this statement")

    def _assign_all(self, targets: Sequence[ast.expr], value: ast.expr) -> None:
        word = self._as_word(self._value(value, whole=True))
        if len(targets) > 1 or _has_call(targets):
            word = self._code.keep(word)
        for target in targets:
            self._assign(self._value(target), word)

    def _assign(self, place: Any, value: Expression) -> None:
        if isinstance(place, ir.Temp):
            self._code.emit(ir.Set(place, value))
        elif isinstance(place, ir.Load):
            if value is _PORT and place.access is not Access.BYTE:
                value = self._code.copy(value)
            self._code.emit(ir.Store(place.access, place.address, value))
        else:
            raise self._error("this cannot be assigned; a module's variable needs a type")

    def _return(self, value: Any) -> None:
        values = tuple(map(self._as_word, value if isinstance(value, tuple) else (value,) * (value is not None)))
        if self._scope.end is None:
            self._code.emit(ir.Return(values))
            return
        for result, each in zip(self._scope.results, values, strict=False):
            self._code.emit(ir.Set(result, each))
        self._code.jump(self._scope.end)

    def _either(self, test: ast.expr, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        code, other, end = self._code, self._code.label(), self._code.label()
        self._branch(test, other, False)
        if code.reachable:
            then()
        code.jump(end)
        code.place(other)
        if code.reachable:
            otherwise()
        code.place(end)

    def _loop(self, test: Callable[[str, bool], None], body: Sequence[ast.stmt], step: Callable[[], None]) -> None:
        """The test is made before the loop and at its foot, which saves a jump each time round."""
        code = self._code
        top, again, end = code.label(), code.label(), code.label()
        test(end, False)
        code.place(top, entered=code.reachable)
        self._scope.loops.append((again, end))
        self._block(body)
        self._scope.loops.pop()
        code.place(again)
        step()
        test(top, True)
        code.place(end)

    def _for(self, name: str, arguments: list[Expression], body: Sequence[ast.stmt]) -> None:
        """Unlike Python's, the variable ends one step past its last value."""
        start, stop, step = [0, *arguments, 1] if len(arguments) == 1 else [*arguments, 1][:3]
        if not isinstance(step, int):
            raise self._error("the step of a range must be a constant")
        code, counter = self._code, self._scope.names[name]
        if name == "_" and len(arguments) == 1:
            counter, start, stop, step = code.temp(), stop, 0, -1
        stop = stop if isinstance(stop, int | Sym) else code.copy(stop)
        code.emit(ir.Set(counter, start))
        relation = "<" if step > 0 else ">"

        def test(label: str, again: bool) -> None:
            value = start if isinstance(start, int) and not again else counter
            code.branch(relation if again else ir.OPPOSITE[relation], value, stop, label)

        self._loop(test, body, lambda: code.emit(ir.Set(counter, ir.binary("+", counter, step))))

    # Conditions

    def _branch(self, node: ast.expr, label: str, wanted: bool) -> None:
        """Jump to the label if the condition's truth is as wanted."""
        if not self._code.reachable:
            return
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self._branch(operand, label, not wanted)
            case ast.BoolOp(sign, values):
                self._junction(values, self._branch, isinstance(sign, ast.Or), label, wanted)
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [choices]):
                word = self._code.keep(self._word(left))
                tests = [("==", word, self._as_word(choice)) for choice in self._value(choices)]
                self._junction(tests, self._test, True, label, wanted == isinstance(sign, ast.In))
            case ast.Compare(left, signs, others):
                words = list(map(self._as_word, self._values([left, *others])))
                words[1:-1] = map(self._code.keep, words[1:-1])
                tests = [(_RELATIONS[type(sign)], words[at], words[at + 1]) for at, sign in enumerate(signs)]
                self._junction(tests, self._test, False, label, wanted)
            case ast.Call(ast.Name("below"), arguments):
                first, second = map(self._as_word, self._values(arguments))
                self._test(("u<", first, second), label, wanted)
            case ast.Call(ast.Name("frame_due")):
                self._test(("frame", 0, 0), label, wanted)
            case _:
                self._test(("!=", self._word(node), 0), label, wanted)

    def _test(self, test: tuple[str, Expression, Expression], label: str, wanted: bool) -> None:
        relation, left, right = test
        self._code.branch(relation if wanted else ir.OPPOSITE[relation], left, right, label)

    def _junction(
        self, tests: Sequence[Any], branch: Callable[[Any, str, bool], None], settles: bool, label: str, wanted: bool
    ) -> None:
        """`or`, which the first true test settles, or `and`, which the first false one does."""
        end = self._code.label()
        for test in tests[:-1]:
            branch(test, label if wanted == settles else end, settles)
        branch(tests[-1], label, wanted)
        self._code.place(end)

    def _choice(self, test: ast.expr, then: ast.expr, otherwise: ast.expr) -> Expression:
        result, taken = self._code.temp(), list[Expression]()

        def take(node: ast.expr) -> None:
            taken.append(self._word(node))
            self._code.emit(ir.Set(result, taken[-1]))

        self._either(test, lambda: take(then), lambda: take(otherwise))
        return taken[0] if len(taken) == 1 and isinstance(taken[0], int) else result

    # Expressions

    def _word(self, node: ast.expr) -> Expression:
        return self._as_word(self._value(node))

    def _as_word(self, value: Any) -> Expression:
        if isinstance(value, Area):
            return Sym(self._modules.names[value])
        if isinstance(value, int):
            return int(value)
        if isinstance(value, Enum):
            return list(type(value)).index(value)
        if not isinstance(value, _RUN_TIME):
            raise self._error(f"{value!r} is not a word")
        return value

    def _values(self, nodes: Sequence[ast.expr]) -> list[Any]:
        """Memory is read before a call to its right can change it."""
        values = []
        for index, node in enumerate(nodes):
            value = self._value(node)
            stale = isinstance(value, ir.Load | ir.Unary | ir.Binary) and _has_call(nodes[index + 1 :])
            values.append(self._code.copy(value) if stale else value)
        return values

    def _value(self, node: ast.expr, whole: bool = False) -> Any:
        """`whole` says that the value is used at once and only once, so the video port need not be read ahead."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._scope.names[name] if name in self._scope.names else self._global(self._scope.source, name)
            case ast.Attribute(owner, name):
                return self._attribute(self._value(owner), name)
            case ast.Tuple(items):
                return tuple(self._values(items))
            case ast.Subscript(owner, index):
                return self._element(self._value(owner), self._value(index))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return ir.binary(_OPERATORS[type(sign)], *map(self._as_word, self._values([left, right])))
            case ast.UnaryOp(ast.USub() | ast.Invert() as sign, operand):
                return ir.unary("-" if isinstance(sign, ast.USub) else "~", self._word(operand))
            case ast.IfExp(test, then, otherwise):
                return self._choice(test, then, otherwise)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Call(ast.Name("below" | "frame_due")):
                return self._choice(node, ast.Constant(1), ast.Constant(0))
            case ast.Call(ast.Name("video_read")):
                return _PORT if whole else self._code.copy(_PORT)
            case ast.Call(function, arguments, keywords):
                values = self._values([*arguments, *(each.value for each in keywords)])
                named = {each.arg or "": value for each, value in zip(keywords, values[len(arguments) :], strict=True)}
                return self._call(self._value(function), values[: len(arguments)], named)
        raise self._error("the runtime's language lacks this expression")

    def _global(self, owner: Source | ModuleType, name: str) -> Any:
        module = owner.module if isinstance(owner, Source) else owner
        full_name = f"{_short_name(module.__name__)}.{name}"
        if full_name in self._modules.variables:
            fast = self._modules.areas[full_name].space == "scratch"
            return ir.Load(Access.WORD if fast else self._data(byte=False), Sym(full_name))
        value = getattr(module if hasattr(module, name) else builtins, name)
        if type(value) is int and name.islower():
            raise self._error(f"{name} is neither a constant, in capitals, nor a variable of this module, with a type")
        return value

    def _attribute(self, owner: Any, name: str) -> Any:
        if owner is language.program:
            return Sym(f"program.{name}") if (flag := self._flag(name)) is None else flag
        return self._global(owner, name) if isinstance(owner, ModuleType) else getattr(owner, name)

    def _data(self, byte: bool) -> Access:
        return ir.data_access(bool(self._flag("ram32k")), byte)

    def _element(self, owner: Any, index: Any) -> Any:
        if isinstance(owner, Memory):
            fixed = {"word": Access.WORD, "byte": Access.BYTE, "vram": Access.VIDEO_BYTE}
            return ir.Load(fixed.get(owner.name) or self._data(owner.name == "data_byte"), self._as_word(index))
        if isinstance(owner, Area) and owner.space == "rom":
            address = ir.binary("+", self._as_word(owner), ir.binary("*", self._as_word(index), owner.width))
            return ir.Load(Access.BYTE if owner.width == 1 else Access.WORD, address)
        return owner[index]

    def _source_of(self, function: FunctionType) -> Source:
        return self._modules.sources[f"{_short_name(function.__module__)}.{function.__name__}"]

    def _call(self, function: Any, arguments: list[Any], named: Mapping[str, Any]) -> Any:
        module, name = getattr(function, "__module__", None) or "", function.__name__
        if f"{_short_name(module)}.{name}" in self._modules.sources and vars(self._source_of(function).module).get(
            name
        ):
            bound = inspect.signature(function).bind(*arguments, **named)
            bound.apply_defaults()
            return self._call_routine(self._source_of(function), list(bound.arguments.values()))
        if module == language.__name__ or any(isinstance(each, _RUN_TIME[1:]) for each in arguments):
            return self._intrinsic(name, list(map(self._as_word, arguments)))
        return function(*arguments, **named)

    def _call_routine(self, source: Source, arguments: Sequence[Any]) -> Any:
        code = self._code
        results = tuple(code.temp() for _ in range(source.results))
        if source.placement == "inline":
            kept = [code.keep(each) if isinstance(each, _RUN_TIME) else each for each in arguments]
            caller, line, end = self._scope, self._line, code.label()
            self._scope = _Scope(source, {}, results, end)
            self._body(kept)
            code.place(end)
            self._scope, self._line = caller, line
        else:
            code.emit(ir.Call(source.name, tuple(map(self._as_word, arguments)), results, source.returns))
        return results[0] if len(results) == 1 else results

    def _intrinsic(self, name: str, words: list[Expression]) -> Any:
        code = self._code
        match name, words:
            case "abs" | "swap_bytes", [operand]:
                return ir.unary(name.removesuffix("_bytes"), operand)
            case "int", [operand]:
                return operand
            case "min" | "max", [left, right]:
                result, right, end = code.copy(left), code.keep(right), code.label()
                code.branch("<" if name == "min" else ">", result, right, end)
                code.emit(ir.Set(result, right))
                code.place(end)
                return result
            case "shift_right", [left, right]:
                return ir.binary(">>>", left, right)
            case "long_multiply" | "long_divide" | "divmod", _:
                results = code.temp(), code.temp()
                operands = (0, *words) if name == "divmod" else tuple(words)
                code.emit(ir.Long("*" if name == "long_multiply" else "//", operands, results))
                return results
            case "local_area", [int(size)]:
                code.routine.local_bytes += size + size % 2
                return Sym(ir.FRAME.name, code.routine.local_bytes - size - size % 2)
            case "current_line", []:
                return ir.LINE
            case "video_read_from" | "video_write_to", [address]:
                return code.emit(ir.VideoAddress(address, write=name == "video_write_to"))
            case "video_write", [value]:
                return code.emit(ir.Store(Access.BYTE, ir.VIDEO_WRITE, value))
        raise self._error(f"{name} cannot be called like this at run time")
