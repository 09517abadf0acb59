"""The screen's cells, patterns and colours, which lie in video RAM as they do in Extended BASIC."""

from tigen.emulator.hardware import FONT_ROUTINES, GROM_ADDRESS, GROM_READ, VIDEO_ADDRESS, VIDEO_STATUS
from tigen.emulator.video_chip import DISPLAY_ON, END_OF_SPRITES, INTERRUPT_ON, OFFSET, PARKED_ROW, SPRITES
from tigen.machine import font
from tigen.machine.faults import Cause
from tigen.machine.video import CELLS, COLUMNS, CURSOR, CYAN, EDGE, LIGHT_GREEN, MARGIN, PRINT_WIDTH, ROWS, SPACE
from tigen.native.language import (
    Str,
    asm,
    byte,
    byte_table,
    data_byte,
    inline,
    program,
    resident,
    video_write,
    video_write_to,
    vram,
)
from tigen.native.runtime import errors, memory, printing, strings, system

LAST_ROW = (ROWS - 1) * COLUMNS
BOTTOM_ROW = LAST_ROW + MARGIN
"""The cell of the first print column on the last row."""
SPRITE_LIST, COLOURS = 0x300, 0x800
DISPLAY = 0x80 | DISPLAY_ON | INTERRUPT_ON
"""Video register 1, with 16 KB of RAM. The processor ignores the interrupt, but reads it to see that a frame is due."""

_REGISTERS = byte_table([0, DISPLAY & ~DISPLAY_ON, 0, COLOURS // 0x40, 0, SPRITE_LIST // 0x80, 0])
_BLACK_ON_CLEAR = 0x10
_CURSOR_PATTERN = byte_table(font.pattern(CURSOR))
_CAPITALS, _SMALL_LETTERS = FONT_ROUTINES
_LAST_XB_CODE = 143
_HEXADECIMAL = byte_table(b"0123456789ABCDEF")

_cursor_cell: int = 0
_under_cursor: int = 0
"""256 plus the code that the cursor hides, or 0 while it is not shown."""


@inline
def pattern_at(code: int) -> int:
    return (code + OFFSET) << 3


def set_register(number: int, value: int) -> None:
    byte[VIDEO_ADDRESS] = value
    byte[VIDEO_ADDRESS] = 0x80 + number


def start() -> None:
    """Set all of the video chip's state, since loaders leave it in different ways. RUN has just been entered."""
    system.status = byte[VIDEO_STATUS]  # so that the port expects the first byte of an address
    for number in range(7):
        set_register(number, _REGISTERS[number])
    memory.fill_video(0, SPACE + OFFSET, CELLS)
    memory.fill_video(CELLS, 0, 0x900 - CELLS)
    _blank_row(LAST_ROW - COLUMNS)
    _blank_row(LAST_ROW)
    memory.write_video(_CURSOR_PATTERN, pattern_at(CURSOR), 8)
    restore()
    backdrop(CYAN if program.extended else LIGHT_GREEN)


def restore() -> None:
    """What the end of a program resets."""
    charset()
    _load_font(_SMALL_LETTERS, FONT_ROUTINES[_SMALL_LETTERS].start, len(FONT_ROUTINES[_SMALL_LETTERS]))
    video_write_to(SPRITE_LIST)
    for _ in range(SPRITES):
        video_write(PARKED_ROW)
        video_write(0)
        video_write(0)
        video_write(0)
    video_write(END_OF_SPRITES)
    backdrop(CYAN)
    set_register(1, DISPLAY)


def charset() -> None:
    _load_font(_CAPITALS, FONT_ROUTINES[_CAPITALS].start, len(FONT_ROUTINES[_CAPITALS]))
    memory.fill_video(COLOURS, _BLACK_ON_CLEAR, 32)


def _load_font(branch: int, first: int, count: int) -> None:
    """The font's place varies with the console. A branch at a fixed place leads to a routine that names it."""
    _aim_grom(_grom_word((_grom_word(branch) & 0x1FFF) + 3))
    video_write_to(pattern_at(first))
    for _ in range(count):
        video_write(0)
        for _ in range(7):
            video_write(byte[GROM_READ])


def _aim_grom(address: int) -> None:
    byte[GROM_ADDRESS] = address >> 8
    byte[GROM_ADDRESS] = address


def _grom_word(address: int) -> int:
    _aim_grom(address)
    high = byte[GROM_READ]
    return high << 8 | byte[GROM_READ]


def backdrop(colour: int) -> None:
    set_register(7, colour - 1)


def colour(colour_set: int, foreground: int, background: int) -> None:
    vram[COLOURS + (24 + OFFSET) // 8 + colour_set] = (foreground << 4) + background - 0x11


# Cells


@inline
def put(cell: int, code: int) -> None:
    vram[cell] = code + OFFSET


@inline
def get(cell: int) -> int:
    return vram[cell] - OFFSET & 0xFF


@inline
def blank(cell: int, count: int) -> None:
    memory.fill_video(cell, SPACE + OFFSET, count)


def blink_cursor(cell: int) -> None:
    global _cursor_cell, _under_cursor
    if _under_cursor:
        hide_cursor()
    else:
        _cursor_cell, _under_cursor = cell, 0x100 | get(cell)
        put(cell, CURSOR)


def hide_cursor() -> None:
    global _under_cursor
    if _under_cursor:
        put(_cursor_cell, _under_cursor)
        _under_cursor = 0


def clear() -> None:
    blank(0, CELLS)
    printing.column = 0


def scroll() -> None:
    memory.move_video(COLUMNS, 0, LAST_ROW)
    _blank_row(LAST_ROW)


def _blank_row(start: int) -> None:
    video_write_to(start)
    video_write(EDGE + OFFSET)
    video_write(EDGE + OFFSET)
    for _ in range(PRINT_WIDTH):
        video_write(SPACE + OFFSET)
    video_write(EDGE + OFFSET)
    video_write(EDGE + OFFSET)


def hchar(cell: int, code: int, count: int) -> None:
    if count > CELLS - cell:
        memory.fill_video(0, code + OFFSET, min(count, CELLS) + cell - CELLS)
        count = CELLS - cell
    memory.fill_video(cell, code + OFFSET, count)


def vchar(cell: int, code: int, count: int) -> None:
    code += OFFSET
    for _ in range(min(count, CELLS)):
        vram[cell] = code
        cell += COLUMNS
        if cell >= CELLS:
            cell = cell + 1 & COLUMNS - 1


# Patterns


def define(code: int, digits: Str) -> None:
    """CALL CHAR. Extended BASIC defines up to four characters from one string."""
    most = min(4, _LAST_XB_CODE + 1 - code) << 4 if program.extended else 16
    left = min(strings.length(digits), most)
    at = pattern_at(code)
    while True:
        count = min(left, 16)
        memory.load(digits + 1, memory.buffer, count)
        if not _pack_pattern(count):
            errors.fail(Cause.BAD_VALUE)
        memory.write_video(memory.buffer, at, 8)
        digits, at, left = digits + 16, at + 8, left - 16
        if left <= 0:
            return


@resident
def _pack_pattern(count: int) -> int:
    """Turn the hexadecimal digits in the buffer to eight bytes there, or give 0. It is most of a game's start."""
    return asm("""
       LI   R2,{memory.buffer}
       MOV  R2,R3
       A    R2,R1
pair   CLR  R4
digit  CLR  R0
       C    R2,R1
       JHE  add
       MOVB *R2,R0
       AI   R0,->3000
       CI   R0,>0A00
       JL   add
       AI   R0,->1100
       CI   R0,>0600
       JHE  bad
       AI   R0,>0A00
add    A    R0,R4
       INC  R2
       MOV  R2,R0
       SRL  R0,1
       JNC  store
       SLA  R4,4
       JMP  digit
store  MOVB R4,*R3+
       CI   R3,{memory.buffer + 8}
       JL   pair
       RT
bad    CLR  R1
       RT
""")


def pattern_digits(code: int) -> Str:
    """CALL CHARPAT."""
    text = strings.allocate(16)
    for row in range(8):
        pixels = vram[pattern_at(code) + row]
        data_byte[text + 1 + 2 * row] = _HEXADECIMAL[pixels >> 4]
        data_byte[text + 2 + 2 * row] = _HEXADECIMAL[pixels & 15]
    return text
