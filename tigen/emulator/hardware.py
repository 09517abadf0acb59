"""The console's memory map and ports. It is strict: whatever a real console might get wrong is a `Fault`.

A method's `ahead` is the cycles that the running block has used so far, and not yet added to `cycles`.
"""

from __future__ import annotations

import random
import sys
from array import array
from functools import cache
from typing import NoReturn, Self

from tigen.emulator import video_chip
from tigen.emulator.video_chip import VIDEO_RAM
from tigen.machine import font
from tigen.machine.video import CELLS
from tigen.tms9900.instructions import BANK_SIZE, BANK_START, CYCLES_PER_SECOND

FRAME = CYCLES_PER_SECOND // 60
WAIT = 4
"""The cycles that every access outside the scratchpad adds."""
SCRATCHPAD, MENU_WORKSPACE = 0x8300, 0x83E0
SOUND, VIDEO_READ, VIDEO_STATUS, VIDEO_WRITE, VIDEO_ADDRESS = 0x8400, 0x8800, 0x8802, 0x8C00, 0x8C02
GROM_READ, GROM_ADDRESS = 0x9800, 0x9C02
FONT_ROUTINES = {0x0018: range(32, 96), 0x004A: range(96, 127)}
"""The GROM addresses of the branches to the routines that load the font, and the characters of each."""
EXPANSION_TEST = 0x3FFC
"""The two words that a cartridge may try, to see whether the console has the memory expansion."""
SILENT = 15
NEEDS_ROM = "needs the console's ROM, which tigen does not have"

_NEVER = 1 << 62
_WRITE_WAIT = 2 * WAIT  # the processor reads before every write
_READ_DELAY = 24  # from setting a video address to reading there
_SOUND_WAIT, _GROM_READ_WAIT, _GROM_ADDRESS_WAIT = 28, 19, 18
_FRAME_FLAG, _COLLISION_FLAG = 0x80, 0x20
_INTERRUPT_BIT, _FIRST_ROW_BIT, _FIRST_COLUMN_BIT, _ALPHA_LOCK_BIT = 2, 3, 18, 21
_FLAGS = {"higher": 0x8000, "greater": 0x4000, "equal": 0x2000, "carry": 0x1000, "overflow": 0x800}
_PARITY, _OTHER_STATUS = 0x0400, 0x03FF


class Fault(Exception):
    """The cartridge did something that tigen's never do. The text completes "the cartridge ..."."""


@cache
def _grom() -> dict[int, int]:
    """All that a cartridge may read of the GROMs: the way to the font, and tigen's own font in its place."""
    pieces = {}
    for (branch, codes), routine, table in zip(FONT_ROUTINES.items(), (0x039E, 0x03C2), (0x06B4, 0x0874), strict=True):
        pieces[branch] = (0x4000 | routine).to_bytes(2, "big")
        pieces[routine + 3] = table.to_bytes(2, "big")
        pieces[table] = b"".join(font.pattern(code)[1:] for code in codes)
    return {start + offset: byte for start, piece in pieces.items() for offset, byte in enumerate(piece)}


class Hardware:
    """The state in which the menu starts a cartridge, except that all RAM holds rubbish, which `seed` varies."""

    # The processor. A flag is true or false, though not always a bool.
    cycles: int
    workspace: int
    higher: object
    greater: object
    equal: object
    carry: object
    overflow: object
    parity: int  # a byte, and the flag is whether it has an odd number of bits set
    other_status: int
    context: int  # the workspace and the bank, as the high bits of a block's key

    # Memory, in words.
    banks: list[array[int]]
    bank: int
    rom: array[int]
    scratchpad: list[int]
    expansion: array[int] | None

    # The video chip. `written_from` is where the present run of writes began.
    video_ram: bytearray
    video_registers: bytearray
    video_address: int
    first_byte: int | None
    readable_at: int
    written_from: int | None
    next_frame: int

    # The other devices. The sound chip's registers are a divider and an attenuation for each voice.
    sound_registers: list[int]
    sound_latch: int
    grom_address: int
    keys_down: bytes
    cru_outputs: int

    __slots__ = tuple(__annotations__)
    fields = __slots__

    def __init__(self, banks: list[array[int]], ram32k: bool = False, seed: int = 0) -> None:
        rubbish = random.Random(seed)
        self.cycles = 0
        self.status = 0
        self.banks, self.workspace = banks, MENU_WORKSPACE
        self.select_bank(rubbish.randrange(len(banks)))
        self.scratchpad = list(array("H", rubbish.randbytes(256)))
        self.expansion = array("H", rubbish.randbytes(0x10000)) if ram32k else None
        self.video_ram = bytearray(rubbish.randbytes(VIDEO_RAM))
        self.video_ram[:CELLS] = b" " * CELLS
        self.video_registers = bytearray.fromhex("00E0F00EF986F8F7")
        self.video_address, self.first_byte, self.written_from = 0, None, None
        self.readable_at, self.next_frame = 0, FRAME
        self.sound_registers, self.sound_latch = [0, SILENT] * 4, 0
        self.grom_address = 0
        self.keys_down = bytes(8)
        self.cru_outputs = 1 << _INTERRUPT_BIT | 1 << _ALPHA_LOCK_BIT

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name in self.fields:
            setattr(twin, name, getattr(self, name))
        twin.scratchpad, twin.expansion = self.scratchpad[:], self.expansion and self.expansion[:]
        twin.video_ram, twin.video_registers = self.video_ram[:], self.video_registers[:]
        twin.sound_registers = self.sound_registers[:]
        return twin

    # The processor

    @property
    def status(self) -> int:
        flags = sum(bit for flag, bit in _FLAGS.items() if getattr(self, flag))
        return flags | self.parity.bit_count() % 2 * _PARITY | self.other_status

    @status.setter
    def status(self, word: int) -> None:
        for flag, bit in _FLAGS.items():
            setattr(self, flag, word & bit)
        self.parity, self.other_status = word & _PARITY, word & _OTHER_STATUS

    def register(self, number: int) -> int:
        return self.scratchpad[(self.workspace - SCRATCHPAD) // 2 + number]

    def set_register(self, number: int, value: int) -> None:
        self.scratchpad[(self.workspace - SCRATCHPAD) // 2 + number] = value

    def set_workspace(self, address: int) -> None:
        if not SCRATCHPAD <= address <= MENU_WORKSPACE:
            raise Fault(f"keeps its registers at >{address:04X}, outside the scratchpad")
        self.workspace = address & ~1
        self.select_bank(self.bank)

    def select_bank(self, number: int) -> None:
        self.bank = number % len(self.banks)
        self.rom = self.banks[self.bank]
        self.context = (self.workspace - SCRATCHPAD) << 22 | self.bank << 16

    def switch_context(self, vector: int, back_to: int) -> int:
        """BLWP, which gives the address to go on from."""
        old = self.workspace, back_to, self.status
        self.set_workspace(self.read(vector, 0))
        for number, value in enumerate(old, 13):
            self.set_register(number, value)
        return self.read(vector + 2, 0) & ~1

    def restore_context(self) -> int:
        """RTWP."""
        workspace, address, self.status = map(self.register, (13, 14, 15))
        self.set_workspace(workspace)
        return address & ~1

    def fail(self, why: str) -> NoReturn:
        raise Fault(why)

    # Memory. A byte travels in the high half of a word, as it does on the bus.

    def read(self, address: int, ahead: int) -> int:
        """The word that holds this address."""
        if address >> 10 == 0x20:
            return self.scratchpad[address >> 1 & 0x7F]
        if address == VIDEO_READ:
            return self.read_video(ahead)
        self.cycles += WAIT
        if address >> 13 == 3:
            return self.rom[address >> 1 & 0xFFF]
        if address == VIDEO_STATUS:
            return self.read_video_status(ahead)
        if address == GROM_READ:
            return self._read_grom()
        return self._expansion_at(address, "reads")[address >> 1]

    def write(self, address: int, word: int, ahead: int) -> None:
        if address >> 10 == 0x20:
            self.scratchpad[address >> 1 & 0x7F] = word
        elif address == VIDEO_WRITE:
            self.write_video(word)
        elif address == VIDEO_ADDRESS:
            self.write_video_address(word, ahead)
        else:
            self._write_elsewhere(address, word)

    def _write_elsewhere(self, address: int, word: int) -> None:
        self.cycles += _WRITE_WAIT
        if address >> 13 == 3:
            self.select_bank(address - BANK_START >> 1)
        elif address == SOUND:
            self._write_sound(word >> 8)
        elif address == GROM_ADDRESS:
            self.cycles += _GROM_ADDRESS_WAIT
            self.grom_address = (self.grom_address << 8 | word >> 8) & 0xFFFF
        else:
            self._expansion_at(address, "writes to")[address >> 1] = word

    def write_byte(self, address: int, byte: int, ahead: int) -> None:
        if address >> 10 == 0x20:
            old = self.scratchpad[address >> 1 & 0x7F]
        elif 0x6000 <= address < 0xA000:
            old = 0
        else:
            old = self._expansion_at(address, "writes to")[address >> 1]
        self.write(address, old & 0xFF00 | byte >> 8 if address & 1 else old & 0xFF | byte, ahead)

    def _expansion_at(self, address: int, verb: str) -> array[int]:
        if address < 0x2000:
            raise Fault(f"{NEEDS_ROM}: it {verb} >{address:04X}")
        if not (address < 0x4000 or address >= 0xA000):
            raise Fault(f"{verb} >{address:04X}, where there is nothing for it")
        if self.expansion is None and EXPANSION_TEST <= address < 0x4000:
            return array("H", bytes(0x4000))
        if self.expansion is None:
            raise Fault(f"{verb} >{address:04X}, in the memory expansion, which this console lacks")
        return self.expansion

    # The video chip

    def read_video(self, ahead: int) -> int:
        self.cycles = now = self.cycles + WAIT
        if now + ahead < self.readable_at:
            raise Fault("reads video memory " + ("too soon" if self.written_from is None else "while writing it"))
        address = self.video_address
        self.video_address = address + 1
        return self.video_ram[address % VIDEO_RAM] << 8

    def write_video(self, word: int) -> None:
        self.cycles += _WRITE_WAIT
        if self.written_from is None:
            raise Fault("writes video memory while reading it")
        address = self.video_address
        self.video_address = address + 1
        self.video_ram[address % VIDEO_RAM] = word >> 8

    def write_video_address(self, word: int, ahead: int) -> None:
        self.cycles += _WRITE_WAIT
        low = self.first_byte
        if low is None:
            self.first_byte = word >> 8
            return
        self.first_byte = None
        # The screen and the patterns lie low, and most writes are to a program's data above them.
        if self.written_from is not None and self.written_from < 0x800:
            self.note_writes()
        self.video_address = address = word & 0x3F00 | low
        if word & 0x8000:
            self.video_registers[word >> 8 & 7] = low
        if word >> 14 == 1:
            self.written_from, self.readable_at = address, _NEVER
            if address < 0x800:
                self.begin_writes(ahead)
        else:
            self.written_from, self.readable_at = None, self.cycles + ahead + _READ_DELAY

    def begin_writes(self, ahead: int) -> None:
        """A run of writes to the screen or the patterns is about to begin."""

    def note_writes(self) -> None:
        """The bytes from `written_from` up to `video_address` have been written."""

    def read_video_status(self, ahead: int) -> int:
        self.first_byte = None
        now = self.cycles + ahead
        if now < self.next_frame:
            return 0
        self.next_frame = now - now % FRAME + FRAME
        return (_FRAME_FLAG | _COLLISION_FLAG * video_chip.collides(self.video_ram, self.video_registers)) << 8

    # The other devices

    def _read_grom(self) -> int:
        self.cycles += _GROM_READ_WAIT
        byte = _grom().get(self.grom_address)
        if byte is None:
            raise Fault(f"{NEEDS_ROM}: it reads GROM >{self.grom_address:04X}")
        self.grom_address += 1
        return byte << 8

    def _write_sound(self, byte: int) -> None:
        self.cycles += _SOUND_WAIT
        registers = self.sound_registers
        if byte & 0x80:
            self.sound_latch = byte >> 4 & 7
            registers[self.sound_latch] = registers[self.sound_latch] & 0x3F0 | byte & 0x0F
        else:
            registers[self.sound_latch] = registers[self.sound_latch] & 0x0F | (byte & 0x3F) << 4

    def read_cru(self, first: int, count: int, ahead: int) -> int:
        """So many input bits, with the first lowest. Each is 0 while its key is down or its interrupt is pending."""
        if not _INTERRUPT_BIT <= first <= _FIRST_ROW_BIT + 8 - count:
            raise Fault(f"reads CRU bit {first}, which is not the keyboard's or the video chip's")
        pending = self.cycles + ahead >= self.next_frame and bool(self.video_registers[1] & video_chip.INTERRUPT_ON)
        active = self.keys_down[self.cru_outputs >> _FIRST_COLUMN_BIT & 7] << _FIRST_ROW_BIT | pending << _INTERRUPT_BIT
        return ~active >> first & (1 << count) - 1

    def write_cru(self, first: int, count: int, bits: int) -> None:
        if not (_FIRST_COLUMN_BIT <= first <= _ALPHA_LOCK_BIT + 1 - count or (first, count) == (_INTERRUPT_BIT, 1)):
            raise Fault(f"sets CRU bit {first}, which is not the keyboard's or the video chip's")
        mask = (1 << count) - 1 << first
        self.cru_outputs = self.cru_outputs & ~mask | bits << first & mask


def banks_of(image: bytes) -> list[array[int]]:
    words = array("H", image)
    if sys.byteorder == "little":
        words.byteswap()
    return [words[start : start + BANK_SIZE // 2] for start in range(0, len(words), BANK_SIZE // 2)]
