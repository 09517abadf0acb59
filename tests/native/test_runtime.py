"""What the recordings do not show of the runtime: devices, time, the keys that stop a program, and the string heap."""

import pytest

from tests.machine.driving import started
from tests.machine.test_keyboard import RECORDED
from tests.native.driving import as_cartridge_shows, compiled, ran
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.machine.console import State
from tigen.machine.faults import Message
from tigen.machine.keyboard import CLEAR
from tigen.machine.runtime.motion import FINE, Motion
from tigen.machine.video import CURSOR

QUIT = 5


def switched_on(lines, dialect="xb", **options):
    return Emulator(Cartridge(compiled(lines, dialect, **options).image), options.get("ram32k", False))


def assert_as_in_basic(lines, dialect, keys="", **options):
    machine = started(lines, dialect)
    machine.keyboard.type(keys)
    machine.run(3000, 40, count_sound_scans=True)
    console = ran(lines, dialect, keys, **options)
    assert console.video.rows() == as_cartridge_shows(machine.video.rows(), machine.ended)
    assert console.messages == machine.messages
    return console, machine


def test_a_cartridge_for_the_expansion_says_so_on_a_bare_console():
    console = Emulator(Cartridge(compiled(["10 PRINT 1"], ram32k=True).image))
    assert console.run() is State.ENDED
    assert " ".join(console.video.rows()).split() == ["THIS", "PROGRAM", "NEEDS", "THE", "32K", "MEMORY", "EXPANSION"]


@pytest.mark.parametrize(
    "loop", ["20 GOTO 20", "20 X=SIN(X+1) :: GOTO 20", "20 INPUT A$", "20 CALL SOUND(4000,110,0) :: GOTO 20"]
)
def test_clear_and_quit_stop_any_loop(loop):
    console = switched_on(["10 X=1", loop])
    console.run(0.5, None)
    twin = console.copy()
    console.keyboard.held, twin.keyboard.held = CLEAR, QUIT
    assert console.run(0.8, None) is twin.run(0.8, None) is State.ENDED
    assert (console.error, console.quit) == (Message("break", "BREAKPOINT", 20), False)
    assert CURSOR not in console.video.cells
    assert (twin.error, twin.quit, twin.sound_registers[1::2]) == (None, True, [15] * 4)


@pytest.mark.parametrize("unit", range(6))
def test_every_key_has_its_code(unit):
    keys = "".join(chr(code) for code in range(1, 127) if code not in (CLEAR, QUIT, 10) and not 15 < code < 32)
    program = [f"10 FOR I=0 TO {2 * len(keys)} :: CALL KEY({unit},K,S) :: IF S THEN PRINT K;", "20 NEXT I"]
    assert_as_in_basic(program, "xb", keys)


@pytest.mark.parametrize(("key", "units", "statuses"), RECORDED)
def test_the_whole_keyboard_and_its_halves_share_their_last_key(key, units, statuses):
    console = switched_on(
        [f'10 FOR I=1 TO {len(units)} :: CALL KEY(VAL(SEG$("{units}",I,1)),K,S) :: PRINT S :: NEXT I']
    )
    console.keyboard.queue.clear()
    console.keyboard.held = ord(key)
    console.run(5, None)
    assert "".join(console.video.rows()).replace("-", " -").split()[:-3] == list(map(str, statuses))


def test_shift_counts_even_if_it_goes_down_with_the_key_during_a_scan():
    console = switched_on(["10 CALL KEY(0,K,S) :: IF S=0 THEN 10", "20 PRINT K"])
    console.run(0.3, None)
    for moment in range(1, 20):
        twin = console.copy()
        twin.run(0.3 + moment / 20_000, None)
        twin.keyboard.held = ord("A")
        twin.run(1, None)
        assert "   65" in twin.video.rows()


def test_a_held_key_repeats_in_a_reply():
    console = switched_on(["10 INPUT A$"])
    console.keyboard.held = ord("A")
    console.run(0.7, None)
    assert console.video.rows()[-1] == "  ? A"
    console.run(1.7, None)
    assert 8 < console.video.rows()[-1].count("A") < 14


def test_joysticks_and_their_buttons():
    console = switched_on(["10 FOR U=1 TO 2 :: CALL JOYST(U,X,Y) :: CALL KEY(U,K,S) :: PRINT X;Y;K; :: NEXT U"])
    console.keyboard.joysticks = [(-4, 4, False), (4, -4, True)]
    console.run(5, None)
    assert "  -4  4 -1  4 -4  18" in console.video.rows()


def test_the_editor_inserts_deletes_and_scrolls():
    keys = "ABCDEF\b\b\b\x03\x04XY\t\t\tZ\n" + "W" * 24 + "\b" * 4 + "\x04" + "V" * 6 + "\n" + "GONE\x07OK\n"
    assert_as_in_basic(["10 FOR I=1 TO 3", "20 INPUT A$", "30 PRINT A$", "40 NEXT I"], "ti", keys)


def test_sounds_wait_their_turn_and_end():
    calls = ["500,440,0,44733,7,110,28,-6,2", "250,262,5", "-100,523,0", "17,-1,0"]
    console = ran([f"{number} CALL SOUND({call})" for number, call in enumerate(calls, 1)])
    assert [sound[1:] for sound in console.sounds] == [
        (0.5, ((440, 0), (37287, 6), (110, 28)), (-6, 2)),
        (0.25, ((262, 4),), None),
        (0.1, ((523, 0),), None),
        (1 / 60, (), (-1, 0)),
    ]
    starts = [sound.start - console.sounds[0].start for sound in console.sounds]
    assert starts == pytest.approx([0, 0.5, 0.5, 0.6], abs=0.02)


@pytest.mark.parametrize("work", ["GOTO 20", "X=SQR(X+2) :: GOTO 20", "DISPLAY AT(1,1):RND :: GOTO 20"])
def test_sprites_move_by_the_clock_whatever_the_program_does(work):
    speeds = {1: (127, -3), 2: (-20, 16), 28: (0, -128)}
    sprites = ",".join(f"#{number},65,2,100,50,{down},{right}" for number, (down, right) in speeds.items())
    console = switched_on([f"10 CALL SPRITE({sprites})", f"20 {work}"])
    while len(console.video.sprites) < len(speeds):
        console.run(console.seconds + 0.005)
    console.run(console.seconds + 1)
    for number, speed in speeds.items():
        first = Motion(65, 2, 98 * FINE, 49 * FINE, *speed)
        assert console.video.sprites[number][2:] in [first.moved(frames).point for frames in range(58, 63)]


@pytest.mark.parametrize("ram32k", [False, True])
def test_shared_strings_survive_garbage_collection(ram32k):
    program = [
        "10 DIM A$(9)",
        "20 FOR I=1 TO 260 :: J=INT(RND*10) :: K=INT(RND*10)",
        '30 A$(J)=SEG$(STR$(I)&A$(K)&RPT$("-",K*6),1,120) :: A$(INT(RND*10))=A$(K) :: B$=A$(0) :: NEXT I',
        "40 FOR J=0 TO 9 :: PRINT SEG$(A$(J),1,22);LEN(A$(J)) :: NEXT J :: PRINT LEN(B$)",
    ]
    console, _ = assert_as_in_basic(program, "xb", ram32k=ram32k)
    assert console.free < console.data_size - 1000, "no collection found the strings"


def test_a_full_heap_is_an_error():
    console = ran(["10 DIM A$(99)", '20 FOR I=0 TO 99 :: A$(I)=RPT$("A",250) :: NEXT I'], "xb")
    assert console.error == Message("error", "MEMORY FULL", 20)


@pytest.mark.parametrize("dialect", ["ti", "xb"])
def test_randomize_in_a_loop_keeps_giving_new_numbers(dialect):
    program = ["10 FOR I=1 TO 20", "20 RANDOMIZE", "30 PRINT INT(RND*9000);", "40 NEXT I"]
    cartridge = Cartridge(compiled(program, dialect).image)
    drawn = []
    for seed in (0, 1):
        console = Emulator(cartridge, seed=seed)
        console.run()
        drawn += [word for word in " ".join(console.video.rows()).split() if word.isdigit()]
    assert len(set(drawn)) >= 38
