"""The TMS9900's instructions. The assembler, the code generator and the emulator all read this one table."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

CYCLES_PER_SECOND = 3_000_000
BANK_START, BANK_SIZE = 0x6000, 0x2000


class Form(Enum):
    """An instruction's operands as they are written, and how many low bits of its first word they take.

    A general operand is a register, `*R`, `*R+`, `@address` or `@address(R)`.
    """

    DUAL = ("general general", 12)
    TO_REGISTER = ("general register", 10)
    COUNTED = ("general count", 10)
    JUMP = ("target", 8)
    BIT = ("bit", 8)
    SHIFT = ("register count", 8)
    SINGLE = ("general", 6)
    IMMEDIATE = ("register word", 5)
    STORED = ("register", 5)
    WORD = ("word", 5)
    PLAIN = ("", 5)

    def __init__(self, operands: str, bits: int) -> None:
        self.operands = tuple(operands.split())
        self.bits = bits


class Instruction(NamedTuple):
    """`cycles` is the least that it takes, without its operands' addressing and the waits of slow memory."""

    name: str
    opcode: int
    form: Form
    cycles: int
    byte: bool = False


_TABLE = {
    Form.DUAL: "SZC 4000 14, S 6000 14, C 8000 14, A A000 14, MOV C000 14, SOC E000 14",
    Form.TO_REGISTER: "COC 2000 14, CZC 2400 14, XOR 2800 14, MPY 3800 52, DIV 3C00 16",
    Form.COUNTED: "XOP 2C00 36, LDCR 3000 20, STCR 3400 42",
    Form.JUMP: "JMP 1000 8, JLT 1100 8, JLE 1200 8, JEQ 1300 8, JHE 1400 8, JGT 1500 8, JNE 1600 8, JNC 1700 8,"
    "JOC 1800 8, JNO 1900 8, JL 1A00 8, JH 1B00 8, JOP 1C00 8",
    Form.BIT: "SBO 1D00 12, SBZ 1E00 12, TB 1F00 12",
    Form.SHIFT: "SRA 0800 12, SRL 0900 12, SLA 0A00 12, SRC 0B00 12",
    Form.SINGLE: "BLWP 0400 26, B 0440 8, X 0480 4, CLR 04C0 10, NEG 0500 12, INV 0540 10, INC 0580 10, INCT 05C0 10,"
    "DEC 0600 10, DECT 0640 10, BL 0680 12, SWPB 06C0 10, SETO 0700 10, ABS 0740 12",
    Form.IMMEDIATE: "LI 0200 12, AI 0220 14, ANDI 0240 14, ORI 0260 14, CI 0280 14",
    Form.STORED: "STWP 02A0 8, STST 02C0 8",
    Form.WORD: "LWPI 02E0 10, LIMI 0300 16",
    Form.PLAIN: "IDLE 0340 12, RSET 0360 12, RTWP 0380 14, CKON 03A0 12, CKOF 03C0 12, LREX 03E0 12",
}
_BYTE_BIT = 0x1000


def _instructions() -> dict[str, Instruction]:
    table = {}
    for form, rows in _TABLE.items():
        for name, opcode, cycles in map(str.split, rows.split(",")):
            table[name] = Instruction(name, int(opcode, 16), form, int(cycles))
            if form is Form.DUAL:
                table[f"{name}B"] = Instruction(f"{name}B", int(opcode, 16) | _BYTE_BIT, form, int(cycles), byte=True)
    return table


INSTRUCTIONS = _instructions()

OPPOSITE_JUMPS = {"JEQ": "JNE", "JNE": "JEQ", "JH": "JLE", "JLE": "JH", "JL": "JHE", "JHE": "JL"}
OPPOSITE_JUMPS |= {"JOC": "JNC", "JNC": "JOC"}
"""JLT, JGT, JNO and JOP have no opposite."""

_BY_OPCODE = {(each.form.bits, each.opcode >> each.form.bits): each for each in INSTRUCTIONS.values()}
_OPERAND_BITS = sorted({form.bits for form in Form})


def decode(word: int) -> Instruction | None:
    """The instruction that begins with this word, if any does."""
    return next((_BY_OPCODE[bits, word >> bits] for bits in _OPERAND_BITS if (bits, word >> bits) in _BY_OPCODE), None)
