"""Assembly language as data. Each item prints as a line that xas99 accepts, and `parse` reads such lines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from tigen.tms9900.instructions import BANK_START, INSTRUCTIONS


class AssemblyError(Exception):
    """A fault in tigen's own assembly code, never in a user's program."""


@dataclass(frozen=True, slots=True)
class Sym:
    """The address of a label, or the value of an equate. The name `$` is the address of the item itself."""

    name: str
    offset: int = 0

    def __str__(self) -> str:
        return f"{self.name}{self.offset:+}" if self.offset else self.name


@dataclass(frozen=True, slots=True)
class BankSwitch:
    """The address to write to, to select the bank that holds this label."""

    name: str

    @staticmethod
    def of_bank(bank: int) -> int:
        return BANK_START + 2 * bank


Value = int | Sym | BankSwitch


def _written(value: Operand) -> str:
    return f">{value & 0xFFFF:04X}" if isinstance(value, int) and not -256 < value < 256 else str(value)


@dataclass(frozen=True, slots=True)
class Reg:
    number: int

    def __str__(self) -> str:
        return f"R{self.number}"


@dataclass(frozen=True, slots=True)
class Ind:
    """The memory that a register points at."""

    number: int

    def __str__(self) -> str:
        return f"*R{self.number}"


@dataclass(frozen=True, slots=True)
class Inc:
    """The memory that a register points at, after which the register steps past it."""

    number: int

    def __str__(self) -> str:
        return f"*R{self.number}+"


@dataclass(frozen=True, slots=True)
class At:
    """The memory at an address, plus the register `index` unless that is 0."""

    value: Value
    index: int = 0

    def __str__(self) -> str:
        return f"@{_written(self.value)}" + (f"(R{self.index})" if self.index else "")


General = Reg | Ind | Inc | At
Operand = General | Value


def _line(label: str, mnemonic: str, operands: str, comment: str = "") -> str:
    text = f"{label:6} {mnemonic:4} {operands}"
    return f"{text:39} ; {comment}" if comment else text.rstrip()


@dataclass(frozen=True, slots=True)
class Op:
    name: str
    operands: tuple[Operand, ...] = ()
    comment: str = field(default="", compare=False)

    def __str__(self) -> str:
        return _line("", self.name, ",".join(map(_written, self.operands)), self.comment)


@dataclass(frozen=True, slots=True)
class Label:
    name: str

    def __str__(self) -> str:
        return f"{self.name}:"


@dataclass(frozen=True, slots=True)
class Data:
    values: tuple[Value, ...]

    def __str__(self) -> str:
        rows = (self.values[start : start + 8] for start in range(0, len(self.values), 8))
        return "\n".join(_line("", "DATA", ",".join(map(_written, row))) for row in rows)


@dataclass(frozen=True, slots=True)
class Bytes:
    """A zero follows an odd number of bytes, so that every item starts at an even address."""

    content: bytes

    @property
    def padded(self) -> bytes:
        return self.content + bytes(len(self.content) % 2)

    def __str__(self) -> str:
        rows = (self.padded[start : start + 16] for start in range(0, len(self.content), 16))
        return "\n".join(_line("", "BYTE", ",".join(f">{byte:02X}" for byte in row)) for row in rows)


@dataclass(frozen=True, slots=True)
class Checksum:
    """Four bytes in the common part, which the assembler fills with the `checksum` of the whole image."""


@dataclass(frozen=True, slots=True)
class Equate:
    """A name for a value. A symbol in the value must be a label or an earlier equate."""

    name: str
    value: Value

    def __str__(self) -> str:
        return _line(self.name, "EQU", _written(self.value))


@dataclass(frozen=True, slots=True)
class Comment:
    text: str

    def __str__(self) -> str:
        return "* " + "".join(char if char.isascii() and char.isprintable() else "?" for char in self.text)


Item = Op | Label | Data | Bytes | Checksum | Equate | Comment

_LINE = re.compile(r"(?:([\w.]+):?)?(?:\s+(\w+)(?:\s+((?:'[^']*'|[^;'])*?))?)?\s*(?:;\s*(.*))?")
_OPERANDS = re.compile(r"(?:'[^']*'|[^,'])+")
_TERM = re.compile(r"\s*([+-]?)\s*(?:>([0-9A-Fa-f]+)|(\d+)|'(.)'|([A-Za-z_][\w.]*|\$))\s*")
_REGISTER = re.compile(r"(\*?)R(1[0-5]|\d)(\+?)")
_ADDRESS = re.compile(r"@(.*?)(?:\(R(1[0-5]|[1-9])\))?")
_SHORTHANDS = {"RT": Op("B", (Ind(11),)), "NOP": Op("JMP", (Sym("$", 2),))}


def parse(text: str) -> list[Item]:
    """Read hand-written code. A label starts in the first column, and a comment with `;`, or with `*` there."""
    items: list[Item] = []
    for line in text.splitlines():
        try:
            items += [Comment(line[1:].strip())] if line.startswith("*") else _items_of(line)
        except (AssemblyError, ValueError) as error:
            raise AssemblyError(f"{error}, in: {line.strip()}") from None
    return items


def _items_of(line: str) -> list[Item]:
    match = _LINE.fullmatch(line)
    if match is None:
        raise AssemblyError("this is not assembly language")
    label, mnemonic, written, comment = (part or "" for part in match.groups())
    operands = [each.strip() for each in _OPERANDS.findall(written)]
    if mnemonic == "EQU":
        return [Equate(label, _value(written))]
    items: list[Item] = [Label(label)] if label else []
    if mnemonic in INSTRUCTIONS:
        items.append(Op(mnemonic, tuple(map(_operand, operands)), comment))
    elif mnemonic in _SHORTHANDS:
        items.append(_SHORTHANDS[mnemonic])
    elif mnemonic == "DATA":
        items.append(Data(tuple(map(_value, operands))))
    elif mnemonic == "BYTE":
        items.append(Bytes(bytes(_number(each) & 0xFF for each in operands)))
    elif mnemonic == "TEXT":
        items.append(Bytes(written[1:-1].replace("''", "'").encode("ascii")))
    elif mnemonic:
        raise AssemblyError(f"there is no instruction {mnemonic}")
    return items


def _operand(text: str) -> Operand:
    if match := _REGISTER.fullmatch(text):
        return (Inc if match[3] else Ind if match[1] else Reg)(int(match[2]))
    if match := _ADDRESS.fullmatch(text):
        return At(_value(match[1]), int(match[2] or 0))
    return _value(text)


def _value(text: str) -> int | Sym:
    """A sum of numbers and at most one name."""
    name, total, at = "", 0, 0
    while at < len(text):
        term = _TERM.match(text, at)
        if term is None or (term[5] and (name or term[1] == "-")):
            raise AssemblyError(f"cannot read the value {text}")
        sign, hexadecimal, decimal, character, symbol = term.groups()
        if symbol:
            name = symbol
        else:
            number = int(hexadecimal, 16) if hexadecimal else int(decimal) if decimal else ord(character)
            total += -number if sign == "-" else number
        at = term.end()
    return Sym(name, total) if name else total


def _number(text: str) -> int:
    value = _value(text)
    if isinstance(value, Sym):
        raise AssemblyError(f"{text} is not a number")
    return value
