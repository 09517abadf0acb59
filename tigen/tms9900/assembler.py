"""Turns assembly items into a cartridge's banks, and into a listing from which xas99 makes the same bytes."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, zip_longest

from tigen.tms9900.assembly import (
    AssemblyError,
    At,
    BankSwitch,
    Bytes,
    Checksum,
    Data,
    Equate,
    General,
    Inc,
    Ind,
    Item,
    Label,
    Op,
    Operand,
    Reg,
    Sym,
    Value,
)
from tigen.tms9900.instructions import BANK_SIZE, BANK_START, INSTRUCTIONS, OPPOSITE_JUMPS, Form

_MODES = {Reg: 0x00, Ind: 0x10, At: 0x20, Inc: 0x30}
_JUMPS = frozenset(name for name, each in INSTRUCTIONS.items() if each.form is Form.JUMP)
_CHECKSUM_SIZE = 4
_REACH = range(-254, 258)  # from a jump's own address


@dataclass(frozen=True)
class Assembled:
    """`symbols` has every label and equate. `bank_of` has every label, and gives 0 for those of the common part."""

    image: bytes
    symbols: dict[str, int]
    bank_of: dict[str, int]
    common: Sequence[Item]
    banks: Sequence[Sequence[Item]]

    @cached_property
    def listing(self) -> str:
        """Source for `xas99.py -R -B`, which makes the same image of it."""
        rows = [f"       BANK ALL,>{BANK_START:04X}", *self._rows(self.common)]
        for number, items in enumerate(self.banks):
            rows += ["", f"       BANK {number}", *self._rows(items)]
        return "\n".join([*rows, "       END", ""])

    def _rows(self, items: Sequence[Item]) -> Iterator[str]:
        for item, following in zip_longest(items, items[1:]):
            # xas99 joins a label to the next line, so that line must be one that can have a label and has none.
            if isinstance(item, Label) and not (following and size_of(following)):
                item = Equate(item.name, Sym("$"))
            yield self._printed(item)

    def _printed(self, item: Item) -> str:
        match item:
            case Op(operands=operands):
                item = replace(item, operands=tuple(map(self._with_bank_known, operands)))
            case Data(values):
                item = Data(tuple(map(self._switch_known, values)))
            case Equate(name, value):
                item = Equate(name, self._switch_known(value))
        return str(item)

    def _with_bank_known(self, operand: Operand) -> Operand:
        if isinstance(operand, At):
            return At(self._switch_known(operand.value), operand.index)
        return operand if isinstance(operand, General) else self._switch_known(operand)

    def _switch_known(self, value: Value) -> Value:
        return BankSwitch.of_bank(self.bank_of[value.name]) if isinstance(value, BankSwitch) else value


def size_of(item: Item) -> int:
    """Its bytes, if it is not a jump that has to be made long."""
    match item:
        case Op(name, operands):
            words = 1 + ("word" in INSTRUCTIONS[name].form.operands) + sum(type(each) is At for each in operands)
            return 2 * words
        case Data(values):
            return 2 * len(values)
        case Bytes():
            return len(item.padded)
        case Checksum():
            return _CHECKSUM_SIZE
    return 0


def size(items: Sequence[Item]) -> int:
    """The most bytes that the items take wherever they stand, as any jump that leaves them is counted as long."""
    return sum(map(size_of, _lengthen_jumps(items)))


def _lengthen_jumps(items: Sequence[Item]) -> list[Item]:
    """Replace each jump that cannot reach its label. That moves other labels apart, so repeat until all reach."""
    labels = {item.name: index for index, item in enumerate(items) if isinstance(item, Label)}
    short = {
        index: (item, target)
        for index, item in enumerate(items)
        if isinstance(item, Op) and item.name in _JUMPS and isinstance(target := item.operands[0], Sym)
        if target.name != "$"
    }
    sizes = list(map(size_of, items))
    long: dict[int, list[Item]] = {}
    while True:
        starts = [0, *accumulate(sizes)]
        too_far = [
            index
            for index, (_, target) in short.items()
            if target.name not in labels or starts[labels[target.name]] + target.offset - starts[index] not in _REACH
        ]
        if not too_far:
            return [each for index, item in enumerate(items) for each in long.get(index, (item,))]
        for index in too_far:
            long[index] = _long_jump(*short.pop(index))
            sizes[index] = sum(map(size_of, long[index]))


def _long_jump(jump: Op, target: Sym) -> list[Item]:
    branch = Op("B", (At(target),), jump.comment)
    if jump.name == "JMP":
        return [branch]
    if jump.name in OPPOSITE_JUMPS:
        return [Op(OPPOSITE_JUMPS[jump.name], (Sym("$", 6),)), branch]
    return [Op(jump.name, (Sym("$", 4),)), Op("JMP", (Sym("$", 6),)), branch]


def assemble(common: Sequence[Item], banks: Sequence[Sequence[Item]] = ((),)) -> Assembled:
    """`common` starts every bank, and the bank's own items follow it. Empty banks fill up to a power of two."""
    count = 1 << max(len(banks) - 1, 0).bit_length()
    common = _lengthen_jumps(common)
    banks = [_lengthen_jumps(items) for items in banks] + [[]] * (count - len(banks))
    encoder = _Encoder()
    start = encoder.place(common, BANK_START, 0)
    for number, items in enumerate(banks):
        over = encoder.place(items, start, number) - BANK_START - BANK_SIZE
        if over > 0:
            raise AssemblyError(f"bank {number} is too full by {over} bytes")
    for items in (common, *banks):
        encoder.equate(items)
    shared = encoder.encode(common, BANK_START)
    image = b"".join((shared + encoder.encode(items, start)).ljust(BANK_SIZE, b"\0") for items in banks)
    if Checksum() in common:
        index = common.index(Checksum())
        at = sum(map(size_of, common[:index]))
        common[index] = filled = Bytes(checksum(image, at))
        image = _with_each_bank(image, at, filled.content)
    return Assembled(image, encoder.symbols, encoder.bank_of, common, banks)


def checksum(image: bytes, at: int) -> bytes:
    """The image's CRC-32, with zeros in place of the checksum itself, which is `at` bytes into each bank."""
    return zlib.crc32(_with_each_bank(image, at, bytes(_CHECKSUM_SIZE))).to_bytes(_CHECKSUM_SIZE, "big")


def _with_each_bank(image: bytes, at: int, content: bytes) -> bytes:
    changed = bytearray(image)
    for start in range(at, len(image), BANK_SIZE):
        changed[start : start + len(content)] = content
    return bytes(changed)


class _Encoder:
    def __init__(self) -> None:
        self.symbols: dict[str, int] = {}
        self.bank_of: dict[str, int] = {}
        self._upper_names: set[str] = set()
        self._here = 0

    def place(self, items: Iterable[Item], address: int, bank: int) -> int:
        """Give the labels their addresses, and return the address after the items."""
        for item in items:
            if isinstance(item, Label):
                self._define(item.name, address)
                self.bank_of[item.name] = bank
            address += size_of(item)
        return address

    def equate(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Equate):
                self._define(item.name, self._value(item.value))

    def _define(self, name: str, value: int) -> None:
        # xas99 does not tell upper from lower case.
        if name.upper() in self._upper_names:
            raise AssemblyError(f"{name} is defined twice")
        self._upper_names.add(name.upper())
        self.symbols[name] = value

    def encode(self, items: Iterable[Item], address: int) -> bytes:
        code = bytearray()
        for item in items:
            self._here = address + len(code)
            try:
                code += self._bytes_of(item)
            except AssemblyError as error:
                raise AssemblyError(f"{error}, in: {str(item).strip()}") from None
        return bytes(code)

    def _bytes_of(self, item: Item) -> bytes:
        if isinstance(item, Bytes):
            return item.padded
        if isinstance(item, Checksum):
            return bytes(_CHECKSUM_SIZE)
        words = self._words(item) if isinstance(item, Op) else item.values if isinstance(item, Data) else ()
        return b"".join(self._field(word, range(-0x8000, 0x10000), 0xFFFF).to_bytes(2, "big") for word in words)

    def _words(self, op: Op) -> list[Value]:
        instruction = INSTRUCTIONS[op.name]
        kinds = instruction.form.operands
        if len(op.operands) != len(kinds):
            raise AssemblyError(f"{op.name} takes {len(kinds)} operands")
        first = instruction.opcode
        more: list[Value] = []
        shifts = (0, 4 if instruction.form is Form.SHIFT else 6)
        for kind, operand, shift in zip(kinds, op.operands, shifts, strict=False):
            first |= self._operand_bits(kind, operand, more) << shift
        return [first, *more]

    def _operand_bits(self, kind: str, operand: Operand, more: list[Value]) -> int:
        """What the operand puts in the first word. A word that it needs besides is added to `more`."""
        match kind, operand:
            case "general", At(value, index):
                more.append(value)
                return _MODES[At] | index
            case ("general", Reg(number) | Ind(number) | Inc(number)) | ("register", Reg(number)):
                return _MODES[type(operand)] | number
            case "word", int() | Sym() | BankSwitch():
                more.append(operand)
                return 0
            case "count", int() | Sym():
                return self._field(operand, range(17), 0xF)
            case "bit", int() | Sym():
                return self._field(operand, range(-128, 128), 0xFF)
            case "target", int() | Sym():
                return self._field((self._value(operand) - self._here - 2) // 2, range(-128, 128), 0xFF)
        raise AssemblyError(f"{operand} is not a {kind} operand")

    def _field(self, value: Value, allowed: range, mask: int) -> int:
        number = self._value(value)
        if number not in allowed:
            raise AssemblyError(f"{number} is out of range")
        return number & mask

    def _value(self, value: Value) -> int:
        if isinstance(value, int):
            return value
        if value.name != "$" and value.name not in self.symbols:
            raise AssemblyError(f"{value.name} is not defined")
        if isinstance(value, BankSwitch):
            return BankSwitch.of_bank(self.bank_of[value.name])
        return (self._here if value.name == "$" else self.symbols[value.name]) + value.offset
