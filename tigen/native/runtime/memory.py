"""Moving blocks of bytes, in data memory and video RAM. A count may be 0.

Video RAM has one address for reading and writing, so a copy within it goes through a buffer in the scratchpad.
"""

from tigen.native.language import asm, data_word, inline, program, resident, scratch_area, vram

BUFFER_SIZE = 16
buffer = scratch_area(BUFFER_SIZE)


# What code that is seldom run calls, to reach video RAM. It does so for words only on a bare console.


@resident
def read_word(address: int) -> int:
    return data_word[address]


@resident
def write_word(address: int, value: int) -> None:
    data_word[address] = value


@resident
def read_byte(address: int) -> int:
    return vram[address]


@resident
def write_byte(address: int, value: int) -> None:
    vram[address] = value


@inline
def copy(source: int, target: int, count: int) -> None:
    """Within data memory. The two may overlap if the target is the lower."""
    if program.ram32k:
        return move(source, target, count)
    return move_video(source, target, count)


@inline
def load(address: int, target: int, count: int) -> None:
    """From data memory to the processor's."""
    if program.ram32k:
        return move(address, target, count)
    return read_video(address, target, count)


@resident
def save(source: int, address: int, count: int) -> None:
    """From the processor's memory, which may be a table, to data memory."""
    if program.ram32k:
        return move(source, address, count)
    return write_video(source, address, count)


@inline
def show(source: int, cell: int, count: int) -> None:
    """From data memory to the screen, where a character is its code plus 96."""
    if program.ram32k:
        return _show_from_expansion(source, cell, count)
    return _show_from_video(source, cell, count)


def clear(address: int, count: int) -> None:
    """Zero an even number of bytes, above 0, of data memory."""
    if program.ram32k:
        return _clear_words(address, count)
    return fill_video(address, 0, count)


@resident
def _clear_words(address: int, count: int) -> None:
    asm("""
again  CLR  *R1+
       DECT R2
       JNE  again
       RT
""")


@resident
def move(source: int, target: int, count: int) -> None:
    asm("""
       SRL  R3,1
       JNC  even
       MOVB *R1+,*R2+
even   SRL  R3,1
       JNC  fours
       MOVB *R1+,*R2+
       MOVB *R1+,*R2+
fours  DEC  R3
       JLT  done
again  MOVB *R1+,*R2+
       MOVB *R1+,*R2+
       MOVB *R1+,*R2+
       MOVB *R1+,*R2+
       DEC  R3
       JOC  again
done   RT
""")


@resident
def move_words(source: int, target: int, count: int) -> None:
    """The whole words among so many bytes, from 2 up. Both addresses are even."""
    asm("""
       SRL  R3,2
       JNC  again
       MOV  *R1+,*R2+
       MOV  R3,R3
       JEQ  done
again  MOV  *R1+,*R2+
       MOV  *R1+,*R2+
       DEC  R3
       JNE  again
done   RT
""")


@resident
def read_video(address: int, target: int, count: int) -> None:
    asm("""
       MOVB @>8303,*R14
       MOVB R1,*R14
       LI   R1,>8800
       DEC  R3
       JLT  done
again  MOVB *R1,*R2+
       DEC  R3
       JOC  again
done   RT
""")


@resident
def write_video(source: int, address: int, count: int) -> None:
    asm("""
       ORI  R2,>4000
       MOVB @>8305,*R14
       MOVB R2,*R14
       LI   R2,>8C00
       DEC  R3
       JLT  done
again  MOVB *R1+,*R2
       DEC  R3
       JOC  again
done   RT
""")


@resident
def fill_video(address: int, value: int, count: int) -> None:
    asm("""
       ORI  R1,>4000
       MOVB @>8303,*R14
       MOVB R1,*R14
       LI   R1,>8C00
       SWPB R2
       SRL  R3,1
       JNC  even
       MOVB R2,*R1
even   DEC  R3
       JLT  done
again  MOVB R2,*R1
       MOVB R2,*R1
       DEC  R3
       JOC  again
done   RT
""")


def _through_buffer(read: str, words: int) -> str:
    """Each round moves a full buffer or else what is left, by entering the unrolled runs part of the way in.

    `read` is the code, of so many words, that puts one byte in the buffer.
    """
    return f"""
       MOV  R3,R3
       JEQ  done
       ORI  R2,>4000
       LI   R4,>8800
       CLR  R6
round  AI   R3,-{BUFFER_SIZE}
       JOC  full
       S    R3,R6
       SLA  R6,{words}
full   MOVB @>8303,*R14
       MOVB R1,*R14
       LI   R0,{{buffer}}
       B    @reads(R6)
reads
{read * BUFFER_SIZE}
       MOVB @>8305,*R14
       MOVB R2,*R14
       LI   R0,{{buffer}}
       LI   R5,>8C00
{"       SRL  R6,1" * (words - 1)}
       B    @writes(R6)
writes
{_WRITE * BUFFER_SIZE}
       AI   R1,{BUFFER_SIZE}
       AI   R2,{BUFFER_SIZE}
       MOV  R3,R3
       JGT  round
done   RT
"""


_WRITE = "       MOVB *R0+,*R5\n"
_MOVE_VIDEO = _through_buffer("       MOVB *R4,*R0+\n", 1)
_SHOW_FROM_VIDEO = "       LI   R7,>6000" + _through_buffer("       MOVB *R4,*R0\n       AB   R7,*R0+\n", 2)


@resident
def move_video(source: int, target: int, count: int) -> None:
    asm(_MOVE_VIDEO)


@resident
def _show_from_expansion(source: int, cell: int, count: int) -> None:
    asm("""
       ORI  R2,>4000
       MOVB @>8305,*R14
       MOVB R2,*R14
       LI   R2,>8C00
       LI   R4,>6000
       DEC  R3
       JLT  done
again  MOVB *R1+,R0
       AB   R4,R0
       MOVB R0,*R2
       DEC  R3
       JOC  again
done   RT
""")


@resident
def _show_from_video(source: int, cell: int, count: int) -> None:
    asm(_SHOW_FROM_VIDEO)
