"""The emulator's ports, probes and strictness, on small hand-written cartridges."""

import pytest

from tigen.emulator.cartridge import Cartridge, SourceMap
from tigen.emulator.console import CartridgeFault, Emulator
from tigen.emulator.probes import Probe
from tigen.machine.console import State
from tigen.machine.setup import Watch
from tigen.machine.watch import Site
from tigen.tms9900.assembler import assemble
from tigen.tms9900.assembly import parse
from tigen.tms9900.header import header


def items(code):
    """Instructions are separated by semicolons, and a probe is written by its name."""
    rows = (row.strip() for row in code.split(";"))
    return parse("\n".join(f" JMP $+4\n DATA {Probe[r]}" if r in Probe.__members__ else _indented(r) for r in rows))


def _indented(row):
    return row if ":" in row else f" {row}"


def built(code, *banks):
    return assemble([*header("test", "go"), *items(f"go: LWPI >8300; CLR R12; {code}; END")], [*map(items, banks)])


def ran(code, *banks, **options):
    console = Emulator(Cartridge(built(code, *banks).image), **options)
    console.run(5)
    return console


def aim(address):
    return f"LI R0,{address}; SWPB R0; MOVB R0,@>8C02; SWPB R0; MOVB R0,@>8C02"


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("BL @>0E88", "needs the console's ROM, which tigen does not have: it jumps to >0E88"),
        ("MOV @>0004,R0", "needs the console's ROM"),
        ("LIMI 2", "turns interrupts on"),
        ("XOP R0,1", "needs the console's ROM"),
        ("MOVB @>9800,R0", "reads GROM >0000"),
        ("CLR @>A000", "memory expansion, which this console lacks"),
        ("MOV @>9000,R0", "reads >9000, where there is nothing"),
        ("DATA >0C00", "is damaged: >0C00 at >602A is not an instruction"),
        (f"LI R1,>8800; {aim(0)}; MOVB *R1,R2", "reads video memory too soon"),
        (f"{aim(0x4000)}; NOP; MOVB @>8800,R2", "while writing it"),
        (f"{aim(0)}; MOVB R2,@>8C00", "while reading it"),
        ("SBO 24", "sets CRU bit 24"),
        ("LWPI >2000", "outside the scratchpad"),
        ("IDLE", "uses IDLE"),
    ],
)
def test_what_a_console_might_not_forgive_is_refused(code, complaint):
    with pytest.raises(CartridgeFault, match=complaint):
        ran(code)


def test_video_memory_reads_back_after_a_pause():
    console = ran(f"{aim(0x5000)}; LI R1,>4100; MOVB R1,@>8C00; LI R1,>8800; {aim(0x1000)}; NOP; MOVB *R1,R2")
    assert console.register(2) >> 8 == 0x41


def test_ram_and_the_first_bank_vary_with_the_seed():
    cartridge = Cartridge(built("NOP", "DATA 1", "DATA 2").image)
    consoles = [Emulator(cartridge, seed=seed) for seed in range(8)]
    assert {each.bank for each in consoles} == {0, 1}
    assert len({each.register(0) for each in consoles}) == 8


@pytest.mark.parametrize("switch", ["CLR @>6002", "LI R1,>6002; CLR *R1"])
def test_a_write_to_the_cartridge_selects_a_bank(switch):
    console = ran(f"CLR @>6000; BL @zero; {switch}; BL @one", "zero: LI R2,5; RT", "one: INC R2; RT")
    assert console.register(2) == 6


def test_a_pointer_may_not_switch_banks_where_they_differ():
    with pytest.raises(CartridgeFault, match="where they differ"):
        ran("CLR @>6000; BL @zero", "zero: LI R1,>6002; CLR *R1; RT", "DATA 1")


def test_a_scan_takes_a_key_from_the_queue_and_a_copy_goes_on_alone():
    console = ran("LI R1,1; again: NOP; SCAN; LI R12,>24; LI R0,>0500; LDCR R0,3; LI R12,6; STCR R2,8; TB 5; JEQ again")
    assert (console.ended, console.run(5)) == (False, State.WAITING)
    twin = console.copy()
    twin.keyboard.type("a")
    assert (twin.run(5), twin.register(2) >> 8) == (State.ENDED, 0xDF)
    assert console.run(5, polls=3) is State.WAITING


def test_idle_frames_are_skipped_and_count_as_waiting():
    console = ran("LI R1,1; PAUSE; LI R2,120; again: NOP; WAIT; MOVB @>8802,R0; DEC R2; JNE again; SETO R1; PAUSE")
    assert console.seconds == pytest.approx(2, abs=0.001)
    assert console.seconds - 0.0001 < console.waited < console.seconds


def test_a_sound_is_read_from_the_chip():
    writes = "; ".join(f"LI R0,>{byte}00; MOVB R0,@>8400" for byte in ("8E", "0F", "92", "E5", "F0"))
    (sound,) = ran(f"{writes}; LI R1,30; SOUND").sounds
    assert sound[1:] == (0.5, ((440, 4),), (-6, 0))


def test_marks_give_the_coverage_the_profile_and_the_site_of_a_write():
    code = built(f"START; LI R2,3; a: {aim(0x4021)}; LI R1,>A100; MOVB R1,@>8C00; b: DEC R2; j: JNE a")
    first, second, at = Site(10, 0), Site(20, 0), code.symbols
    marks = {(0, at["a"]): [first], (0, at["b"]): [second]}
    source = SourceMap(marks=marks, jumps={(0, at["j"], False): [(second, 0)]})
    console = Emulator(Cartridge(code.image, source, ~Watch.NOTHING))
    console.run()
    trace = console.trace
    assert (trace.reached, trace.taken, trace.counts) == ({first, second}, {(second, 0)}, {first: 3, second: 3})
    assert trace.ticks[first] == 3 * (20 + 14 + 38 + 14 + 38 + 20 + 38)
    assert [write[1:] for write in console.writes] == [(first, 33, b"A")] * 3


def test_quit_ends_the_run():
    console = ran("BLWP @0; DATA 0")
    assert console.ended
    assert console.quit
