"""Compiles routines on demand, each after those that it calls."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module

from tigen.native import ir, language, registers, runtime
from tigen.native.frontend import LanguageError, Lowering, Modules
from tigen.native.selection import LINK, Selector, Transfer
from tigen.tms9900 import assembler
from tigen.tms9900.assembly import At, Data, Inc, Ind, Item, Label, Op, Operand, Reg, Sym, Value

FLAGS = frozenset(name for name, kind in language.Settings.__annotations__.items() if kind == "bool")


def renamed(items: Iterable[Item], rename: Callable[[Sym], int | Sym]) -> list[Item]:
    """The items with each label and each use of a name changed."""

    def value(old: Value) -> Value:
        return rename(old) if type(old) is Sym else old

    def operand(old: Operand) -> Operand:
        return At(value(old.value), old.index) if type(old) is At else rename(old) if type(old) is Sym else old

    def item(old: Item) -> Item:
        if type(old) is Op:
            return Op(old.name, tuple(map(operand, old.operands)), old.comment)
        if type(old) is Label:
            return Label(str(rename(Sym(old.name))))
        return Data(tuple(map(value, old.values))) if type(old) is Data else old

    return list(map(item, items))


def names_in(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        for each in item.operands if type(item) is Op else item.values if type(item) is Data else ():
            value = each.value if type(each) is At else each
            if type(value) is Sym and value.name != "$":
                yield value.name


@dataclass(frozen=True, eq=False)
class Unit:
    """Finished code, or a table, that the linker places whole.

    `changes` is the registers that a call of it writes, and `frame_end` the address above its frame.
    """

    name: str
    body: Sequence[Item]
    aside: Sequence[Item] = ()
    placement: str = ""
    returns: bool = True
    changes: frozenset[int] = frozenset()
    frame_end: int = ir.FRAMES

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(item.name for item in (*self.body, *self.aside) if type(item) is Label)

    @cached_property
    def references(self) -> tuple[str, ...]:
        """The names that it uses and does not define."""
        return tuple(name for name in dict.fromkeys(names_in((*self.body, *self.aside))) if name not in self.labels)

    @cached_property
    def size(self) -> int:
        """The most bytes that it takes, even if what it has aside is placed far away."""
        return assembler.size(self.body) + assembler.size(self.aside)


@cache
def runtime_modules() -> Modules:
    return Modules(import_module(f"{runtime.__name__}.{each.name}") for each in pkgutil.iter_modules(runtime.__path__))


_compiled: dict[tuple[Modules, str], list[tuple[dict[str, bool], Unit]]] = {}
"""Each routine's versions, with the flags that each depends on. Tests and the verifier compile many programs."""


class Library:
    """The runtime for a program with these flags set, and the routines that the program adds to it."""

    def __init__(self, flags: Iterable[str] = (), modules: Modules | None = None) -> None:
        self.modules = modules or runtime_modules()
        self.flags = frozenset(flags)
        self._units: dict[str, Unit] = {}
        self._depends: dict[str, dict[str, bool]] = {}
        self._open: list[str] = []

    def __contains__(self, name: str) -> bool:
        return name in self._units or name in self.modules.sources

    def __getitem__(self, name: str) -> Unit:
        if name not in self._units:
            versions = _compiled.setdefault((self.modules, name), [])
            fitting = (each for each in versions if all(on == (flag in self.flags) for flag, on in each[0].items()))
            if (version := next(fitting, None)) is None:
                versions.append(version := self._compile_source(name))
            self._depends[name], self._units[name] = version
        if self._open:
            self._depends[self._open[-1]] |= self._depends.get(name, {})
        return self._units[name]

    def add(self, unit: Unit) -> None:
        self._units[unit.name] = unit

    def returns(self, name: str) -> bool:
        return (self._units.get(name) or self.modules.sources[name]).returns

    def _compile_source(self, name: str) -> tuple[dict[str, bool], Unit]:
        if name in self._open:
            raise LanguageError(f"routines cannot call themselves: {' -> '.join([*self._open, name])}")
        depends = self._depends[name] = {}

        def flag(setting: str) -> bool | None:
            return depends.setdefault(setting, setting in self.flags) if setting in FLAGS else None

        self._open.append(name)
        unit = self.compile(Lowering(self.modules, name, flag).routine())
        self._open.pop()
        return depends, unit

    def compile(
        self, routine: ir.Routine, in_video: Container[str] = (), compact: bool = False, reserved: Container[int] = ()
    ) -> Unit:
        if routine.items:
            return self._assembly(routine)
        body, aside = Selector(routine, in_video, compact).select()
        called = [each.routine for each in (*body, *aside) if type(each) is Transfer and each.routine]
        frame = max((self[name].frame_end for name in called if self.returns(name)), default=ir.FRAMES)
        done = registers.allocate(body, aside, lambda name: self[name].changes, frame + routine.local_bytes, reserved)
        first, second = [Label(routine.name), *done.body], done.aside
        if routine.local_bytes:
            first = renamed(first, lambda sym: frame + sym.offset if sym.name == ir.FRAME.name else sym)
        changes = done.changes | set(range(1, 1 + self._results(routine.name))) | {0, LINK.number}
        end = frame + routine.local_bytes + done.spilled
        return Unit(routine.name, first, second, routine.placement, routine.returns, changes, end)

    def _results(self, name: str) -> int:
        """A result that is an argument unchanged is still, to the caller, written by the call."""
        return self.modules.sources[name].results if name in self.modules.sources else 1

    def _assembly(self, routine: ir.Routine) -> Unit:
        own = {item.name for item in routine.items if type(item) is Label}
        items = renamed(routine.items, lambda s: Sym(f"{routine.name}.{s.name}", s.offset) if s.name in own else s)
        changes = {0, LINK.number, *range(1, 1 + self._results(routine.name))}
        for op in (item for item in items if type(item) is Op):
            changes |= {each.number for each in op.operands if isinstance(each, Reg | Ind | Inc)}
            changes |= {each.index for each in op.operands if isinstance(each, At)}
            if op.name in ("MPY", "DIV") and isinstance(pair := op.operands[1], Reg):
                changes.add(pair.number + 1)
        entered = [self[name] for name in names_in(items) if name in self and self.returns(name)]
        changes.update(*(unit.changes for unit in entered))
        end = max((unit.frame_end for unit in entered), default=ir.FRAMES)
        body = [Label(routine.name), *items]
        return Unit(routine.name, body, (), routine.placement, routine.returns, frozenset(changes), end)

    def reached_from(self, names: Iterable[str]) -> list[Unit]:
        """The routines among these names, and all that they lead to."""
        found: dict[str, Unit] = {}
        pending = list(names)
        while pending:
            if (name := pending.pop()) in self and name not in found:
                found[name] = self[name]
                pending += found[name].references
        return list(found.values())
