"""Compiling typed programs, and running them as the recordings were made."""

from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.native.cartridge import compile_program


def compiled(lines, dialect="ti", **options):
    program, rejected = type_in(lines, Dialect(dialect))
    assert not rejected
    return compile_program(program, Dialect(dialect), **options)


def ran(lines, dialect="ti", keys="", seconds=600, **options):
    """The console, once the program has ended or is waiting for a key."""
    native = compiled(lines, dialect, **options)
    console = Emulator(Cartridge(native.image), native.ram32k)
    console.keyboard.type(keys)
    console.run(seconds, 40, count_sound_scans=True)
    return console


def as_cartridge_shows(rows, ended):
    """BASIC's screen, less the row where RUN was typed and the closing prompt."""
    rows = ["" if row == " >RUN" else row for row in rows]
    return [*rows[:-1], rows[-1].replace(">", "", 1).rstrip()] if ended else rows
