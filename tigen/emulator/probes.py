"""Probes: how a cartridge tells the emulator what the hardware alone cannot show, such as a keyboard scan or RND.

A probe is a jump over a word that is no instruction, so on a console it does nothing. Its arguments are in R1 upward.
These numbers are part of the cartridge's format: `header.VERSION` must rise if one changes its meaning.
"""

from enum import IntEnum

JUMP_OVER_WORD = 0x1001


class Probe(IntEnum):
    START = 0x0101  # the program begins: whether it is Extended BASIC, and the size of data memory
    END = 0x0102
    PICTURE = 0x0103  # the screen is as the program left it, before its last message
    MESSAGE = 0x0104  # one of MESSAGE_KINDS, the address in ROM of its text's length, and the line or 0
    SCAN = 0x0105  # a keyboard scan comes next: whether the program asked for it, which a waiting SOUND does not
    CURSOR = 0x0106  # the cell at which a reply is being typed, or -1 once it is complete
    WAIT = 0x0107  # nothing will happen until the next frame
    SOUND = 0x0108  # the sound chip has just been set, for so many frames
    RANDOM = 0x0109  # the address of RND's eight bytes, which the emulator may replace
    ROOM = 0x010A  # the bytes that strings have to spare
    ANIMATE = 0x010B  # the emulator puts 0 in R1 if an animation is to end at once
    PAUSE = 0x010C  # a deliberate wait begins, with 1, or ends, with -1; such waits may nest


MESSAGE_KINDS = ("error", "warning", "break", "stopping warning")
