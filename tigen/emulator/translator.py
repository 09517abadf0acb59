"""Translates TMS9900 code to Python functions, a block at a time.

A block runs on through conditional jumps, and is a `while` loop if one of them goes back to its start. It takes the
hardware as `m` and the scratchpad's words as `P`, and returns the next block's key: its address plus `m.context`.

Status flags cost more than the instructions that set them, and few are ever read. So the translator only remembers a
Python expression for each flag, and stores it at an exit if the code there might read it.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from tigen.emulator.hardware import NEEDS_ROM, VIDEO_ADDRESS, VIDEO_READ, VIDEO_WRITE, WAIT
from tigen.emulator.probes import JUMP_OVER_WORD, Probe
from tigen.tms9900.instructions import BANK_SIZE, BANK_START, Form, Instruction, decode

_LONG_BLOCK = 24  # instructions after which a block ends at its next jump
_LOOK_AHEAD = 12
_PROBES = frozenset(Probe)

_COMPARED = frozenset({"higher", "greater", "equal"})
_ARITHMETIC = _COMPARED | {"carry", "overflow"}
_ALL = _ARITHMETIC | {"parity"}
_SETS = {
    **dict.fromkeys(["MOV", "C", "CI", "LI", "ANDI", "ORI", "SOC", "SZC", "XOR", "INV"], _COMPARED),
    **dict.fromkeys(["MOVB", "CB", "SOCB", "SZCB"], _COMPARED | {"parity"}),
    **dict.fromkeys(["A", "S", "AI", "INC", "INCT", "DEC", "DECT", "NEG", "ABS", "SLA"], _ARITHMETIC),
    **dict.fromkeys(["SRA", "SRL", "SRC"], _COMPARED | {"carry"}),
    **dict.fromkeys(["COC", "CZC", "TB"], frozenset({"equal"})),
    **dict.fromkeys(["AB", "SB"], _ALL),
}
_CONDITIONS = {
    "JMP": "True",
    "JEQ": "{equal}",
    "JNE": "not {equal}",
    "JGT": "{greater}",
    "JLT": "not ({greater} or {equal})",
    "JH": "{higher} and not {equal}",
    "JHE": "{higher} or {equal}",
    "JL": "not ({higher} or {equal})",
    "JLE": "not {higher} or {equal}",
    "JOC": "{carry}",
    "JNC": "not {carry}",
    "JNO": "not {overflow}",
    "JOP": "{parity}.bit_count()&1",
}
_READS = {name: frozenset(flag for flag in _ALL if flag in test) for name, test in _CONDITIONS.items()}
_LOGIC = {"SOC": "{}|{}", "ORI": "{}|{}", "SZC": "{}&~{}", "ANDI": "{}&{}", "XOR": "{}^{}"}
_STEPS = {"INC": 1, "INCT": 2, "DEC": -1, "DECT": -2}
_LEAVES = frozenset({"B", "BL", "BLWP", "RTWP", "X", "XOP", "STST"})


class Decoded(NamedTuple):
    instruction: Instruction
    word: int
    more: tuple[int, ...]  # the words after the first
    next: int

    @property
    def target(self) -> int:
        """Where a jump goes."""
        return self.next + 2 * ((self.word & 0xFF ^ 0x80) - 0x80)

    @property
    def switches_bank(self) -> bool:
        """Whether it writes to a fixed address in the cartridge."""
        name, form = self.instruction.name, self.instruction.form
        if form is Form.DUAL:
            fixed = self.word >> 6 & 0x3F == 0x20 and name not in ("C", "CB")
        else:
            fixed = form is Form.SINGLE and self.word & 0x3F == 0x20 and name not in _LEAVES
        return fixed and in_cartridge(self.more[-1])


@cache
def _shape(word: int) -> tuple[Instruction | None, int]:
    """The instruction that begins with this word, and how many more words it has."""
    instruction = decode(word)
    operands = zip(instruction.form.operands if instruction else (), (word >> 4 & 3, word >> 10 & 3), strict=False)
    return instruction, sum(kind == "word" or (kind == "general" and mode == 2) for kind, mode in operands)


def in_cartridge(address: int) -> bool:
    return BANK_START <= address < BANK_START + BANK_SIZE


class Code:
    """One bank's instructions. Below `shared_end` all banks are alike, and only there may a pointer switch banks."""

    def __init__(self, words: array[int], shared_end: int) -> None:
        self._words, self.shared_end = words, shared_end
        self._read_flags: dict[int, frozenset[str]] = {}

    def word(self, address: int) -> int:
        return self._words[address - BANK_START >> 1] if in_cartridge(address) else 0

    def decoded(self, address: int, executed: int | None = None) -> Decoded | None:
        """The instruction at an address. With X, the first word is `executed`, and the address is that of the rest."""
        word, address = (self.word(address), address + 2) if executed is None else (executed, address)
        instruction, count = _shape(word)
        if instruction is None:
            return None
        more = (self.word(address), self.word(address + 2))[:count] if count else ()
        return Decoded(instruction, word, more, address + 2 * count)

    def probe(self, address: int) -> int | None:
        marker = self.word(address + 2)
        return marker if self.word(address) == JUMP_OVER_WORD and marker in _PROBES else None

    def read_flags(self, address: int) -> frozenset[str]:
        """The flags that the code from here on might read before it sets them."""
        if address not in self._read_flags:
            self._read_flags[address] = self._search(address, _ALL, _LOOK_AHEAD)
        return self._read_flags[address]

    def _search(self, address: int, unknown: frozenset[str], steps: int) -> frozenset[str]:
        step = self.decoded(address)
        if not unknown or steps <= 0 or step is None or step.switches_bank or address < self.shared_end:
            return unknown
        name = step.instruction.name
        if name in _CONDITIONS:
            read = unknown & _READS[name]
            ways = [step.target] if name == "JMP" else [step.target, step.next]
            return read.union(*(self._search(way, unknown - read, steps // len(ways) - 1) for way in ways))
        if name in ("B", "BL") and step.word & 0x3F == 0x20:
            return self._search(step.more[0], unknown, steps - 1)
        return (
            unknown if name in _LEAVES else self._search(step.next, unknown - _SETS.get(name, frozenset()), steps - 1)
        )


Marker = Callable[[int, bool | None, int], Iterable[str]]
"""Gives the statements to add for an address: on reaching it (None), or as the jump there is taken or not.

Its last argument is the cycles that the block has used so far.
"""


class _Place(NamedTuple):
    """An operand: at an address that is known, or else at the one in the local variable `pointer`."""

    address: int | None
    pointer: str = ""
    likely_port: bool = False  # a byte at a plain pointer is mostly the video chip's, so that is tried first

    @property
    def slot(self) -> str | None:
        """The scratchpad's word that holds it, if that is known."""
        return f"P[{self.address >> 1 & 0x7F}]" if self.address is not None and self.address >> 10 == 0x20 else None


class Translator:
    """Writes one block. Every value is an unsigned word, and a byte is kept in the high half of one."""

    def __init__(self, code: Code, workspace: int, marker: Marker) -> None:
        self._code, self._workspace, self._marker = code, workspace, marker
        self._lines: list[str] = []
        self._flags: dict[str, str] = {}
        self._held: dict[str, str] = {}  # the variable or constant that has the value of a word of the scratchpad
        self._cycles = self._rest = self._names = self._start = self._address = 0
        self._more: list[int] = []
        self._byte = self._loops = self._ended = False

    def source(self, start: int, executed: int | None = None) -> str:
        """The function `block`. With `executed`, it is the one instruction that X runs, as `Code.decoded` explains."""
        address = start
        self._start = start
        if executed is not None:  # X has fetched the first word already, and the block is no place to jump to
            self._start, self._cycles = -1, -WAIT
        for count in range(BANK_SIZE):
            self._address = address
            step = self._code.decoded(address, executed)
            if executed is None and (probe := self._code.probe(address)) is not None:
                self._probe(probe)
            elif step is None:
                self._refuse(address, executed)
            else:
                self._translate(step)
                address = step.next
                leaves_shared = self._address < self._code.shared_end <= address
                long = count >= _LONG_BLOCK and step.instruction.form is Form.JUMP
                if not self._ended and (long or leaves_shared or executed is not None or step.switches_bank):
                    self._exit(address, known=not (leaves_shared or step.switches_bank))
            if self._ended:
                break
        head, indent = ("def block(m,P):\n while True:\n", "  ") if self._loops else ("def block(m,P):\n", " ")
        return head + "".join(f"{indent}{line}\n" for line in self._lines)

    def _translate(self, step: Decoded) -> None:
        instruction = step.instruction
        self._lines += self._marker(self._address, None, self._cycles)
        self._more, self._byte = list(step.more), instruction.byte
        # Reads come early in an instruction and writes come last, which matters to the video chip's timing.
        self._cycles += WAIT * (1 + len(step.more)) + 8
        self._rest = instruction.cycles - 8
        getattr(self, f"_{instruction.form.name.lower()}")(instruction.name.removesuffix("B" * self._byte), step)
        self._finish()

    def _finish(self) -> None:
        self._cycles, self._rest = self._cycles + self._rest, 0

    def _probe(self, probe: int) -> None:
        """A probe may pause the machine, so it has a block to itself."""
        if self._address == self._start:
            self._lines.append(f"return m.probe({probe},{self._address})+m.context")
            self._ended = True
        else:
            self._exit(self._address)

    def _refuse(self, address: int, executed: int | None) -> None:
        if in_cartridge(address):
            word = self._code.word(address) if executed is None else executed
            self._fail(f"is damaged: >{word:04X} at >{address:04X} is not an instruction")
        else:
            self._fail(f"{NEEDS_ROM}: it jumps to >{address:04X}" if address < 0x2000 else f"jumps to >{address:04X}")

    def _fail(self, why: str) -> None:
        self._lines.append(f"m.fail({why!r})")
        self._ended = True

    # Exits

    def _stores(self, flags: Iterable[str]) -> list[str]:
        return [f"m.{flag}={self._flags[flag]}" for flag in sorted(flags) if flag in self._flags]

    def _leaving(self, target: int, known: bool, extra: int = 0) -> list[str]:
        flags = self._code.read_flags(target) if known and self._start >= self._code.shared_end else _ALL
        lines = [*self._stores(flags), f"m.cycles+={self._cycles + self._rest + extra}"]
        if known and target == self._start and target >= self._code.shared_end:
            self._loops = True
            lines.append("if m.cycles<m.deadline: continue")
        return [*lines, f"return {target}+m.context"]

    def _exit(self, target: int, known: bool = True, extra: int = 0) -> None:
        """`known` says that the bank has not changed, so the code at the target is this bank's."""
        self._lines += self._leaving(target, known, extra)
        self._ended = True

    def _exit_to(self, target: str) -> None:
        self._finish()
        self._lines += [*self._stores(_ALL), f"m.cycles+={self._cycles}", f"return ({target})+m.context"]
        self._ended = True

    # Operands

    def _let(self, value: str) -> str:
        """A local variable that keeps this value for the rest of the block."""
        if value.isalnum():
            return value
        self._names += 1
        self._lines.append(f"v{self._names}={value}")
        return f"v{self._names}"

    def _word_at(self, slot: str | None) -> str:
        assert slot is not None
        if slot not in self._held:
            self._held[slot] = self._let(slot)
        return self._held[slot]

    def _store(self, slot: str | None, value: str) -> None:
        assert slot is not None
        self._held[slot] = self._let(value)
        self._lines.append(f"{slot}={self._held[slot]}")

    def _register(self, number: int) -> _Place:
        return _Place(self._workspace + 2 * (number & 15))

    def _general(self, bits: int) -> _Place:
        mode, number = bits >> 4 & 3, bits & 15
        register = self._register(number)
        self._cycles += (0, 4, 8, 6 if self._byte else 8)[mode]
        if mode == 0:
            return register
        if mode == 2:
            base = self._more.pop(0)
            return _Place(None, self._let(f"{self._word_at(register.slot)}+{base}&65535")) if number else _Place(base)
        pointer = self._word_at(register.slot)
        if pointer.isdigit() and not in_cartridge(int(pointer)):
            if mode == 3:
                self._store(register.slot, str(int(pointer) + 2 - self._byte & 0xFFFF))
            return _Place(int(pointer))
        if mode == 3:
            self._store(register.slot, f"{pointer}+{2 - self._byte}&65535")
        return _Place(None, pointer, likely_port=mode == 1 and self._byte)

    def _read(self, place: _Place) -> str:
        address, pointer, likely_port = place
        if address is None:
            word = f"(P[{pointer}>>1&127] if {pointer}>>10==32 else m.read({pointer},{self._cycles}))"
            port = f"m.read_video({self._cycles}) if {pointer}=={VIDEO_READ} else " * likely_port
            return self._let(f"{port}{word}<<({pointer}&1)*8&65280" if self._byte else word)
        if address == VIDEO_READ:
            return self._let(f"m.read_video({self._cycles})")
        if in_cartridge(address):
            self._cycles += WAIT
            word = f"m.rom[{address - BANK_START >> 1}]"
        else:
            word = self._word_at(place.slot) if place.slot else f"m.read({address},{self._cycles})"
        return self._let(f"{word}{'<<8' * (address & 1)}&65280" if self._byte else word)

    def _modified(self, place: _Place) -> str:
        """Read what is about to be written. The write charges for that read too, so take its wait off again."""
        if place.address is None:
            self._lines.append(f"if {place.pointer}>>10!=32: m.cycles-={WAIT}")
        elif place.slot is None:
            self._cycles -= WAIT
        return self._read(place)

    def _write(self, place: _Place, value: str) -> None:
        self._finish()
        address, pointer, slot = place.address, place.pointer, place.slot
        if address is not None and slot is not None:
            old = self._held.get(slot, slot)
            byte = f"{old}&65280|{value}>>8" if address & 1 else f"{old}&255|{value}"
            self._store(slot, byte if self._byte else value)
            return
        ports = {
            VIDEO_ADDRESS: f"m.write_video_address({value},{self._cycles})",
            VIDEO_WRITE: f"m.write_video({value})",
        }
        ways = [(f"{pointer}=={port}", call) for port, call in ports.items() if place.likely_port]
        if address is None:
            self._held.clear()
            slot = f"P[{pointer}>>1&127]"
            byte = f"{slot}&65280|{value}>>8 if {pointer}&1 else {slot}&255|{value}"
            ways.append((f"{pointer}>>10==32", f"{slot}={byte if self._byte else value}"))
            if BANK_START < self._code.shared_end <= self._address:
                ways.append(
                    (f"{pointer}>>13==3", f"m.fail('switches banks at >{self._address:04X}, where they differ')")
                )
        otherwise = f"m.write{'_byte' * self._byte}({pointer or address},{value},{self._cycles})"
        self._lines += [f"{'elif' if index else 'if'} {test}: {then}" for index, (test, then) in enumerate(ways)]
        self._lines.append(f"else: {otherwise}" if address is None else ports.get(address, otherwise))

    # Flags

    def _compare(self, left: str, right: str) -> None:
        self._flags |= {"higher": f"{left}>{right}", "equal": f"{left}=={right}"}
        self._flags["greater"] = f"0<{left}<32768" if right == "0" else f"{left}^32768>{right}^32768"
        if self._byte:
            self._flags["parity"] = left

    def _result(self, place: _Place, value: str) -> str:
        result = self._let(value)
        self._write(place, result)
        self._compare(result, "0")
        return result

    def _add(self, place: _Place, left: str, right: str) -> None:
        result = self._result(place, f"{left}+{right}&65535")
        self._flags |= {"carry": f"{result}<{left}", "overflow": f"({left}^{result})&({right}^{result})&32768"}

    def _subtract(self, place: _Place, left: str, right: str) -> None:
        result = self._result(place, f"{left}-{right}&65535")
        self._flags |= {"carry": f"{left}>={right}", "overflow": f"({left}^{right})&({left}^{result})&32768"}

    def _combine(self, name: str, place: _Place, source: str) -> None:
        old = self._modified(place)
        if name in _LOGIC:
            self._result(place, _LOGIC[name].format(old, source))
        else:
            (self._subtract if name == "S" else self._add)(place, old, source)

    # The instructions, by their form

    def _dual(self, name: str, step: Decoded) -> None:
        source = self._read(self._general(step.word))
        place = self._general(step.word >> 6)
        if name == "MOV":
            self._result(place, source)
        elif name == "C":
            self._compare(source, self._read(place))
        else:
            self._combine(name, place, source)

    def _to_register(self, name: str, step: Decoded) -> None:
        source, place = self._read(self._general(step.word)), self._register(step.word >> 6)
        assert place.address is not None
        high, low = place.slot, _Place(place.address + 2).slot
        if name in ("MPY", "DIV"):
            self._held = {slot: value for slot, value in self._held.items() if slot not in (high, low)}
        if name == "XOR":
            self._combine(name, place, source)
        elif name == "MPY":
            product = self._let(f"{high}*{source}")
            self._lines.append(f"{high}={product}>>16; {low}={product}&65535")
        elif name == "DIV":
            self._flags["overflow"] = too_big = self._let(f"{source}<={high}")
            # It takes from 92 to 124 cycles, by the bits of the quotient.
            divide = f"{high},{low}=divmod({high}<<16|{low},{source}); m.cycles+=76+2*{high}.bit_count()"
            self._lines.append(f"if not {too_big}: {divide}")
        else:
            self._flags["equal"] = f"not {source}&{'~' * (name == 'COC')}{self._read(place)}"

    def _counted(self, name: str, step: Decoded) -> None:
        if name == "XOP":
            self._fail(f"{NEEDS_ROM}: it uses XOP")
            return
        count = step.word >> 6 & 15 or 16
        self._byte = count <= 8
        place, shift, first = self._general(step.word), 8 * self._byte, f"{self._register(12).slot}>>1&4095"
        if name == "LDCR":
            self._cycles += 2 * count
            bits = self._read(place)
            self._compare(bits, "0")
            self._lines.append(f"m.write_cru({first},{count},{bits}>>{shift})")
        else:
            self._cycles += 16 * (count > 8) + 2 * (count % 8 == 0)
            self._result(place, f"m.read_cru({first},{count},{self._cycles})<<{shift}")

    def _jump(self, name: str, step: Decoded) -> None:
        taken = [*self._marker(self._address, True, self._cycles), *self._leaving(step.target, True, extra=2)]
        if name == "JMP":
            self._lines += taken
            self._ended = True
            return
        flags = {flag: f"({self._flags.get(flag, f'm.{flag}')})" for flag in _READS[name]}
        self._lines += [f"if {_CONDITIONS[name].format(**flags)}:", *(f" {line}" for line in taken)]
        self._lines += self._marker(self._address, False, self._cycles)

    def _bit(self, name: str, step: Decoded) -> None:
        bit = f"({self._register(12).slot}>>1)+{(step.word & 0xFF ^ 0x80) - 0x80}&4095"
        if name == "TB":
            self._flags["equal"] = self._let(f"m.read_cru({bit},1,{self._cycles})")
        else:
            self._lines.append(f"m.write_cru({bit},1,{int(name == 'SBO')})")

    def _shift(self, name: str, step: Decoded) -> None:
        place, count = self._register(step.word), str(step.word >> 4 & 15)
        if count == "0":
            count = self._let(f"{self._register(0).slot}&15 or 16")
            self._lines.append(f"m.cycles+=8+2*{count}")
        else:
            self._cycles += 2 * int(count)
        old = self._read(place)
        signed = f"(({old}^32768)-32768)"
        if name == "SLA":
            self._result(place, f"{old}<<{count}&65535")
            self._flags |= {"carry": f"{old}<<{count}&65536", "overflow": f"not -32768<={signed}<<{count}<32768"}
        else:
            wide = {"SRA": signed, "SRL": old, "SRC": f"{old}*65537"}[name]
            self._result(place, f"{wide}>>{count}&65535")
            self._flags["carry"] = f"{old}>>{count}-1&1"

    def _single(self, name: str, step: Decoded) -> None:
        place = self._general(step.word)
        if name in ("B", "BL", "BLWP", "X"):
            self._transfer(name, place, step)
        elif name == "ABS":
            self._absolute(place)
        elif name in ("CLR", "SETO"):
            self._write(place, "0" if name == "CLR" else "65535")
        else:
            self._change(name, place, self._modified(place))

    def _change(self, name: str, place: _Place, old: str) -> None:
        if name in _STEPS:
            (self._add if _STEPS[name] > 0 else self._subtract)(place, old, str(abs(_STEPS[name])))
        elif name == "NEG":
            self._subtract(place, "0", old)
        elif name == "INV":
            self._result(place, f"{old}^65535")
        else:
            self._write(place, self._let(f"{old}*65537>>8&65535"))

    def _absolute(self, place: _Place) -> None:
        """It writes only if the word is negative, and its flags are those of the word as it was."""
        old, address = self._read(place), place.pointer or place.address
        negate = f"m.write({address},65536-{old},0); m.cycles+=2-{WAIT}*({address}>>10!=32)"
        self._lines.append(f"if {old}>32767: {negate}")
        self._held.clear()
        self._compare(old, "0")
        self._flags |= {"carry": "0", "overflow": f"{old}==32768"}

    def _transfer(self, name: str, place: _Place, step: Decoded) -> None:
        address = place.pointer or place.address
        if name == "X":
            self._exit_to(f"m.execute({self._read(place)},{step.next})")
        elif name == "BLWP":
            self._exit_to(f"m.switch_context({address},{step.next})")
        else:
            self._cycles += WAIT  # it reads the word that it goes to
            if name == "BL":
                self._write(self._register(11), str(step.next))
            self._lines += self._marker(self._address, True, self._cycles)
            if place.address is None:
                self._exit_to(f"{address}&65534")
            else:
                self._exit(place.address & ~1)

    def _immediate(self, name: str, step: Decoded) -> None:
        place, value = self._register(step.word), str(step.more[0])
        if name == "LI":
            self._result(place, value)
        elif name == "CI":
            self._compare(self._read(place), value)
        else:
            self._combine(name, place, value)

    def _stored(self, name: str, step: Decoded) -> None:
        if name == "STST":
            self._lines += self._stores(_ALL)
        self._write(self._register(step.word), "m.status" if name == "STST" else str(self._workspace))

    def _word(self, name: str, step: Decoded) -> None:
        if name == "LWPI":
            self._lines.append(f"m.set_workspace({step.more[0]})")
            self._exit(step.next, known=False)
        elif step.more[0] & 15:
            self._fail(f"{NEEDS_ROM}: it turns interrupts on")
        else:
            self._lines.append("m.other_status&=~15")

    def _plain(self, name: str, step: Decoded) -> None:
        if name == "RTWP":
            self._exit_to("m.restore_context()")
        else:
            self._fail(f"uses {name}, which has no use on this console")
