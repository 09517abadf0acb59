"""Shares code out among the cartridge's banks, and joins them with far calls.

Each bank has its own name for whatever it calls or jumps to: that of a copy, or else of a veneer that switches banks.
So code is the same wherever it lands, and can be finished before it is placed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from tigen.native import ir
from tigen.native.library import Library, Unit, renamed
from tigen.tms9900 import assembler
from tigen.tms9900.assembly import At, Data, Item, Label, Op, Reg, Sym, parse
from tigen.tms9900.header import header
from tigen.tms9900.instructions import BANK_SIZE, BANK_START

FAR_CALL_BYTES = 4
"""Of the scratchpad, for each level of far calls: the address to return to, and its bank."""

_THIS_BANK = "this_bank"
_COMMON_SIZE = 256
_VENEER_SIZE = 12
_ROOM = BANK_SIZE - _COMMON_SIZE
_PROGRAM_ROOM = _ROOM - 1024  # Sizes are taken at their worst, so much more than this is left for busy routines.
_NEAR = 150  # Code that is set aside is put within about this many bytes, where a short jump reaches it.

_STUBS = """
power_up
       LIMI 0
       LWPI {workspace}
       CLR  @{first_bank}
       B    @{entry}
* Jump to the bank and address that follow the BL.
far_jump
       MOV  *R11+,R0
       MOV  *R11,R11
far_go CLR  *R0
       RT
* Select the bank in R0, and jump to the address that R11 points at there.
far_through
       CLR  *R0
       MOV  *R11,R11
       RT
"""
_FAR_CALL = """
* Call the address and bank that R0 points at.
far_call{level}
       MOV  R11,@{slot}
       MOV  @{this_bank},@{slot}+2
       MOV  *R0+,R11
       MOV  *R0,R0
       CLR  *R0
       BL   *R11
       MOV  @{slot},R11
       MOV  @{slot}+2,R0
       CLR  *R0
       RT
"""


class PieceTooLong(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


def name_in(bank: int, name: str) -> str:
    return f"{name}.b{bank}"


@dataclass
class _Bank:
    """`pieces` are of the program, `copies` are routines and tables, and `needs` is all that those name."""

    number: int
    pieces: list[Unit] = field(default_factory=list)
    copies: dict[str, Unit] = field(default_factory=dict)
    needs: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)
    code_size: int = 0

    def size_with(self, units: Sequence[Unit], needs: set[str]) -> int:
        new = [unit for unit in units if unit.name not in self.defined]
        missing = (self.needs | needs) - self.defined - {label for unit in new for label in unit.labels}
        return self.code_size + sum(unit.size for unit in new) + _VENEER_SIZE * len(missing)


class Banks:
    """`pieces` is the program, whose first piece is where it starts. `heat` guesses how often each piece runs."""

    def __init__(self, library: Library, pieces: Sequence[Unit], heat: Mapping[str, float]) -> None:
        self._library, self._entry = library, pieces[0].name
        self._homes: dict[str, int] = {}
        self._labels = {label for piece in pieces for label in piece.labels}
        self._banks = [_Bank(0)]
        self._closure = cache(self._closure_of)
        self._level = cache(self._level_of)
        for piece in pieces:
            self._place_piece(piece)
        for bank in self._banks:
            bank.code_size = assembler.size(_in_order(bank.pieces)) + sum(unit.size for unit in bank.copies.values())
            self._top_up(bank, heat)
        self._place_library()
        self.far_levels = max(self._level(bank.number, name) for bank in self._banks for name in ("", *bank.needs))

    def _needs(self, units: Iterable[Unit]) -> set[str]:
        return {name for unit in units for name in unit.references if name in self._library or name in self._labels}

    def _closure_of(self, name: str, warm: bool) -> list[Unit]:
        """A routine with the tables and resident routines that must go with it, and if `warm` all but the cold."""
        found = {name: self._library[name]}
        pending = list(found[name].references)
        while pending:
            if (other := pending.pop()) in self._library and other not in found:
                unit = self._library[other]
                if unit.placement == "resident" or (warm and unit.placement != "cold"):
                    found[other] = unit
                    pending += unit.references
        return list(found.values())

    def _add(self, bank: _Bank, units: Sequence[Unit], room: int = _ROOM) -> bool:
        """Put the units in the bank, if they fit."""
        needs = self._needs(units)
        if bank.size_with(units, needs) > room:
            return False
        bank.needs |= needs
        for unit in units:
            if unit.name not in bank.defined:
                bank.defined |= unit.labels
                bank.code_size += unit.size
                if unit.name in self._labels:
                    bank.pieces.append(unit)
                    self._homes |= dict.fromkeys(unit.labels, bank.number)
                else:
                    bank.copies[unit.name] = unit
        return True

    def _add_to_new_bank(self, units: Sequence[Unit]) -> _Bank:
        self._banks.append(bank := _Bank(len(self._banks)))
        if not self._add(bank, units):
            raise PieceTooLong(units[0].name)
        return bank

    def _place_piece(self, piece: Unit) -> None:
        names = (name for name in piece.references if name in self._library)
        residents = (name for name in names if self._library[name].placement == "resident")
        units = [piece, *{unit.name: unit for name in residents for unit in self._closure(name, False)}.values()]
        if not self._add(self._banks[-1], units, _PROGRAM_ROOM):
            self._add_to_new_bank(units)

    def _top_up(self, bank: _Bank, heat: Mapping[str, float]) -> None:
        """Fill a bank of the program with the routines that save most far calls for their size."""
        calls: Counter[str] = Counter()
        for piece in bank.pieces:
            pending = [(name, heat.get(piece.name, 1.0)) for name in piece.references]
            while pending:
                name, weight = pending.pop()
                if name in bank.copies:
                    pending += [(inner, weight / 4) for inner in bank.copies[name].references if weight > 0.1]
                elif name in self._library and self._library[name].placement != "cold":
                    calls[name] += weight  # type: ignore[assignment]
        for name in sorted(calls, key=lambda name: -calls[name] / sum(u.size for u in self._closure(name, True))):
            self._add(bank, self._closure(name, True))

    def _place_library(self) -> None:
        """Give a home to each routine that some bank lacks, with as much as fits of what it calls."""
        while homeless := {name for bank in self._banks for name in bank.needs - bank.defined} - set(self._homes):
            for name in sorted(homeless, key=lambda name: (-sum(u.size for u in self._closure(name, True)), name)):
                self._homes[name] = self._home_for(name).number

    def _home_for(self, name: str) -> _Bank:
        warm = self._closure(name, True)
        needs = self._needs(warm)
        for bank in sorted(self._banks, key=lambda bank: bank.size_with(warm, needs) - bank.code_size):
            if self._add(bank, warm):
                return bank
        bank = self._add_to_new_bank(self._closure(name, False))
        for unit in reversed(warm):
            self._add(bank, self._closure(unit.name, False))
        return bank

    def _level_of(self, number: int, name: str) -> int:
        """How many far calls can be open at once under a call of this routine from this bank."""
        if name not in self._library:
            return 0
        bank = self._banks[number]
        if name not in bank.copies:
            return self._level(self._homes[name], name) + self._library[name].returns
        inner = (other for other in bank.copies[name].references if other in self._library)
        return max((self._level(number, other) for other in inner if self._library[other].returns), default=0)

    def copies_of(self, name: str) -> list[int]:
        return [bank.number for bank in self._banks if name in bank.defined]

    def common(self, title: str) -> list[Item]:
        """The header and the stubs, which are the same in every bank, since any may be selected at power-up."""
        text = _STUBS.format(workspace=ir.WORKSPACE, first_bank=BANK_START, entry=name_in(0, self._entry))
        for level in range(1, self.far_levels + 1):
            slot = ir.SCRATCHPAD_END - FAR_CALL_BYTES * level
            text += _FAR_CALL.format(level=level, slot=slot, this_bank=name_in(0, _THIS_BANK))
        return [*header(title, "power_up"), *parse(text)]

    def items(self) -> list[list[Item]]:
        return list(map(self._items_of, self._banks))

    def _items_of(self, bank: _Bank) -> list[Item]:
        items: list[Item] = [Label(_THIS_BANK), Data((BANK_START + 2 * bank.number,)), *_in_order(bank.pieces)]
        items += [item for unit in bank.copies.values() for item in (*unit.body, *unit.aside)]
        for name in sorted(bank.needs - bank.defined):
            home = self._homes[name]
            switch, target = BANK_START + 2 * home, Sym(name_in(home, name))
            if name in self._library and self._library[name].returns:
                stub = At(Sym(f"far_call{self._level(bank.number, name)}"))
                items += [Label(name), Op("LI", (Reg(0), Sym("$", 8))), Op("B", (stub,)), Data((target, switch))]
            else:
                items += [Label(name), Op("BL", (At(Sym("far_jump")),)), Data((switch, target))]
        own = {_THIS_BANK, *bank.defined, *bank.needs}
        return renamed(items, lambda sym: Sym(name_in(bank.number, sym.name), sym.offset) if sym.name in own else sym)


def _in_order(pieces: Sequence[Unit]) -> list[Item]:
    """One piece runs into the next. What they have aside goes after a jump, if there is one near enough."""
    items: list[Item] = []
    aside: list[Item] = []
    distance = 0
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        aside += piece.aside
        distance += sum(map(assembler.size_of, piece.body)) * bool(aside)
        runs_on = following is not None and piece.body[-1] == Op("JMP", (Sym(following.name),))
        if piece.placement == "marked" and not any(map(assembler.size_of, piece.body[:-1])):
            runs_on = False  # Its jump stays, to give it an address of its own.
        if runs_on and distance < _NEAR:
            items += piece.body[:-1]
        else:
            items += [*piece.body, *aside]
            aside, distance = [], 0
    return items
