"""The probes, which `tigen.emulator.probes` explains. On a console each returns at once."""

from tigen.emulator.probes import Probe
from tigen.native.language import asm, resident

_CODE = {probe: f" JMP $+4\n DATA {probe.value}\n RT" for probe in Probe}


@resident
def start(extended: int, data_size: int) -> None:
    asm(_CODE[Probe.START])


@resident
def end() -> None:
    asm(_CODE[Probe.END])


@resident
def picture() -> None:
    asm(_CODE[Probe.PICTURE])


@resident
def message(kind: int, text: int, line: int) -> None:
    asm(_CODE[Probe.MESSAGE])


@resident
def scan(asked: int) -> None:
    asm(_CODE[Probe.SCAN])


@resident
def cursor(cell: int) -> None:
    asm(_CODE[Probe.CURSOR])


@resident
def wait() -> None:
    asm(_CODE[Probe.WAIT])


@resident
def pause(change: int) -> None:
    asm(_CODE[Probe.PAUSE])


@resident
def sound(frames: int) -> None:
    asm(_CODE[Probe.SOUND])


@resident
def random(address: int) -> None:
    asm(_CODE[Probe.RANDOM])


@resident
def room(size: int) -> None:
    asm(_CODE[Probe.ROOM])


@resident
def animate() -> int:
    """1, unless the verifier wants animations to end at once."""
    return asm(_ANIMATE)


_ANIMATE = " LI R1,1\n" + _CODE[Probe.ANIMATE]
