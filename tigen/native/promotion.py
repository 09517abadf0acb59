"""Keeps a program's busiest variables in registers, for as long as it runs.

They take the registers that the runtime uses last. Around a call that changes one, it is saved in its place in memory.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tigen.native import ir
from tigen.native.ir import Access, Expression
from tigen.native.library import Library
from tigen.tms9900.assembly import Sym

_REGISTERS = (13, 10, 9, 8)
_SAVE_COST = 5  # Saving and restoring takes as long as so many uses gain.
_LEAST_GAIN = 30
_LAST_CALLS = ("errors.fail", "errors.break_here", "system.finish")


def choose(
    pieces: Sequence[ir.Routine], uses: Mapping[str, float], heat: Mapping[str, float], library: Library
) -> dict[str, int]:
    """A register for each of some variables. `uses` is how often each is used, and `heat` how often a piece runs."""
    if "traps" in library.flags:
        return {}  # The way to a handler changes any register.
    calls = [(each, heat.get(x.name, 1)) for x in pieces for each in x.body if isinstance(each, ir.Call)]
    chosen = {}
    for register, name in zip(_REGISTERS, sorted(uses, key=lambda name: (-uses[name], name)), strict=False):
        saves = [(call, weight) for call, weight in calls if _changes(call, register, library)]
        gain = uses[name] - _SAVE_COST * sum(weight for _, weight in saves)
        if gain >= _LEAST_GAIN and all(call.returns for call, _ in saves):
            chosen[name] = register
    return chosen


def _changes(call: ir.Call, register: int, library: Library) -> bool:
    return call.routine not in _LAST_CALLS and register in library[call.routine].changes


def promoted(pieces: Sequence[ir.Routine], chosen: Mapping[str, int], library: Library) -> list[ir.Routine]:
    def value(old: Expression) -> Expression:
        match old:
            case ir.Load(access, address):
                name = ir.variable_of(old) or ""
                return ir.Temp(chosen[name]) if name in chosen else ir.Load(access, value(address))
            case ir.Unary(sign, operand):
                return ir.Unary(sign, value(operand))
            case ir.Binary(sign, left, right):
                return ir.Binary(sign, value(left), value(right))
        return old

    def statements(olds: Sequence[ir.Statement]) -> Iterator[ir.Statement]:
        for old in olds:
            if isinstance(old, ir.Store) and (name := ir.variable_of(old) or "") in chosen:
                yield ir.Set(ir.Temp(chosen[name]), value(old.value))
                continue
            saved = [each for each in chosen.items() if isinstance(old, ir.Call) and _changes(old, each[1], library)]
            yield from (ir.Store(Access.VARIABLE, Sym(name), ir.Temp(register)) for name, register in saved)
            yield ir.with_expressions(old, [value(each) for each in ir.expressions_of(old)])
            yield from (ir.Set(ir.Temp(register), ir.Load(Access.VARIABLE, Sym(name))) for name, register in saved)

    done = [replace(piece, body=[*statements(piece.body)], aside=[*statements(piece.aside)]) for piece in pieces]
    done[0].body[:0] = [ir.Set(ir.Temp(register), 0) for register in chosen.values()]
    return done
