"""Driving a machine: pausing, copying, keys, dice, and what it records."""

from fractions import Fraction

import pytest

from tests.machine.driving import started, translated
from tigen.machine.faults import Message, Unsupported
from tigen.machine.keyboard import CLEAR
from tigen.machine.machine import Machine, State
from tigen.machine.setup import Watch
from tigen.machine.video import Sprite
from tigen.machine.watch import Site

ECHO = ["100 CALL KEY(0,K,S)", "110 IF S<1 THEN 100", "120 PRINT CHR$(K);", "130 GOTO 100"]


def shown(machine):
    """What the program printed, without the console's own rows."""
    rows = [row.strip() for row in machine.video.rows()]
    return [row for row in rows if row not in ("", ">", ">RUN", "** DONE **", "* READY *")]


def printed(lines, dialect="ti"):
    machine = started(lines, dialect)
    machine.run()
    return shown(machine)


def test_it_pauses_before_a_scan_that_would_find_nothing():
    machine = started(ECHO)
    assert machine.run() is State.WAITING
    assert machine.position == Site(100, 0)
    scans, seconds = machine.keyboard.scans, machine.seconds
    assert machine.run() is State.WAITING
    assert (machine.keyboard.scans, machine.seconds) == (scans, seconds)
    machine.run(polls=3)
    assert machine.keyboard.scans == scans + 3


def test_a_key_that_stays_down_is_new_only_once():
    machine = started(ECHO)
    machine.keyboard.press("A", down=5)
    machine.run()
    machine.keyboard.held = ord("B")
    machine.run(polls=5)
    assert shown(machine) == ["AB"]


def test_a_held_key_repeats_in_a_reply():
    machine = started(["100 INPUT A$", "110 PRINT LEN(A$)"])
    machine.keyboard.press("A", down=300)
    machine.keyboard.press("\n")
    machine.run()
    assert shown(machine) == ["? AAA", "3"]


def test_joystick_and_its_button():
    machine = started(["100 CALL JOYST(2,X,Y)", "110 CALL KEY(2,K,S)", "120 CALL KEY(1,J,S)", "130 PRINT X;Y;K;J"])
    machine.keyboard.joysticks[1] = (-4, 4, True)
    machine.run(polls=None)
    assert shown(machine) == ["-4  4  18 -1"]


def test_the_clear_key_breaks_a_loop_that_never_scans():
    machine = started(["100 GOTO 100"])
    assert machine.run(until=10) is State.TIMEOUT
    machine.keyboard.held = CLEAR
    assert machine.run(until=20) is State.ENDED
    assert machine.error == Message("break", "BREAKPOINT", 100)


def test_a_copy_goes_its_own_way_from_the_middle_of_a_reply():
    machine = started(["100 INPUT A$", "110 B$(1)=A$&STR$(INT(RND*100))", "120 PRINT B$(1)"])
    machine.keyboard.type("AB")
    machine.run()
    twin = machine.copy()
    for each, keys in ((twin, "X\n"), (machine, "\n")):
        each.keyboard.type(keys)
        each.run()
    assert (shown(machine), shown(twin)) == (["? AB", "AB52"], ["? ABX", "ABX52"])


def test_the_fingerprint_tells_waiting_from_counting():
    def idles(lines):
        machine = started(lines)
        machine.run(polls=1)
        before = machine.fingerprint()
        machine.run(polls=1)
        return machine.fingerprint() == before

    assert idles(ECHO)
    assert not idles(["100 N=N+1", "110 CALL KEY(0,K,S)", "120 GOTO 100"])


def test_forced_values_come_before_the_source_and_the_generator():
    machine = started(["100 PRINT INT(RND*6);INT(RND*6);INT(RND*6)"])
    machine.random.force([Fraction(11, 12), "0.01"])
    machine.random.log = []
    twin = machine.copy()
    twin.random.source = lambda: 0.4
    machine.run()
    twin.run()
    assert (shown(machine), shown(twin)) == (["5  0  3"], ["5  0  2"])
    assert machine.random.draws == len(machine.random.log) == 3


@pytest.mark.parametrize(("dialect", "chance"), [("ti", "frame"), ("xb", "seed")])
def test_randomize_reads_its_dialects_own_input(dialect, chance):
    translation = translated(["100 RANDOMIZE", "110 PRINT RND"], dialect)

    def first(**inputs):
        machine = Machine(translation, **inputs)
        machine.run()
        return shown(machine)

    assert first(**{chance: 7}) != first()
    assert first(**{"seed" if chance == "frame" else "frame": 7}) == first()


def test_the_time_limit_falls_between_two_statements():
    machine = started([f"{100 + column} CALL HCHAR(1,{column},65)" for column in range(1, 31)])
    assert machine.run(until=machine.seconds + 0.5) is State.TIMEOUT
    assert 9 <= len(machine.video.rows()[0]) <= 12


def test_functions_that_multiply_their_calls_cannot_outlast_the_limit():
    lines = ["1 DEF F0=1", *(f"{n + 1} DEF F{n}={'+'.join([f'F{n - 1}'] * 20)}" for n in range(1, 8)), "20 PRINT F7"]
    assert started(lines).run(until=10) is State.TIMEOUT


def test_a_sound_waits_for_the_last_unless_its_duration_is_negative():
    machine = started(["100 CALL SOUND(1000,440,2)", "110 CALL SOUND(500,262,0,-6,5)", "120 CALL SOUND(-50,110,0)"])
    machine.run()
    first, second, third = machine.sounds
    assert (first.seconds, first.tones, second.tones, second.noise) == (1, ((440, 2),), ((262, 0),), (-6, 5))
    assert second.start - first.start == pytest.approx(1.017, abs=0.01)
    assert third.start - second.start < 0.1


@pytest.mark.parametrize(("velocity", "row", "column"), [(1, 70, 70), (10, 162, 98), (-10, 82, 178), (127, 14, 206)])
def test_sprites_move_a_sixteenth_of_their_velocity_each_frame(velocity, row, column):
    machine = started([f"100 CALL SPRITE(#3,65,7,10,10,{velocity},{velocity})", "110 GOTO 110"], "xb")
    while not machine.video.sprites:
        machine.run(until=machine.seconds + 0.001)
    rates = machine.translation.rates
    machine.run(until=(machine.ticks // rates.frame + 960.25) * rates.frame / rates.second)
    assert machine.video.sprites == {3: Sprite(65, 7, row, column)}


def test_the_end_resets_the_picture_but_keeps_the_last_one():
    machine = started(['100 CALL CHAR(65,"FF",128,"FF"):: CALL SCREEN(2):: CALL SPRITE(#1,65,2,1,1)'], "xb")
    machine.run()
    last, now = machine.last_picture, machine.video
    assert (set(last.patterns), last.screen_colour, set(last.sprites)) == ({65, 128}, 2, {1})
    assert (set(now.patterns), now.screen_colour, now.sprites) == ({128}, 8, {})


def test_messages_are_data():
    machine = started(["100 A=1/0", "110 GOSUB 120", "120 A=LOG(0)"])
    machine.run()
    assert machine.messages == [Message("warning", "NUMBER TOO BIG", 100), Message("error", "BAD ARGUMENT", 120)]
    assert (machine.error, len(machine.stack)) == (machine.messages[-1], 2)


@pytest.mark.parametrize(
    ("call", "needs"),
    [
        ('LINK("A")', "LINK needs machine code"),
        ('LOAD("DSK1.CODE")', "LOAD needs the machine code in DSK1.CODE"),
        ("LOAD(-31806,16,0,0,36)", "LOAD needs address -31805"),
        ("LOAD(-31931,16)", "LOAD needs the value 16 at address -31931"),
        ("LOAD(-30,1)", "LOAD needs address -30"),  # the program's own text
        ("PEEK(1,A)", "PEEK needs address 1"),
        ("PEEK(8200,A)", "PEEK needs address 8200"),  # machine code that INIT loads
    ],
)
def test_what_it_lacks_is_refused_by_name(call, needs):
    with pytest.raises(Unsupported, match=f"line 110: CALL {needs},"):
        started(["100 ON ERROR 100 :: CALL INIT", f"110 CALL {call}"], "xb", ram32k=True).run()


@pytest.mark.parametrize(("flags", "state"), [(16, "ended"), (32, "timeout"), (128, "timeout")])
def test_a_second_sound_waits_for_ever_while_sound_is_switched_off(flags, state):
    lines = [f"100 CALL INIT :: CALL LOAD(-31806,{flags})", "110 CALL SOUND(100,440,0) :: CALL SOUND(-100,440,0)"]
    assert started(lines, "xb", ram32k=True).run(20) == state


def test_a_copy_keeps_its_own_bytes():
    lines = ["100 CALL INIT", "110 CALL KEY(0,K,S) :: IF S<1 THEN 110", "120 CALL LOAD(12288,K)"]
    machine = started(lines, "xb", ram32k=True)
    machine.run()
    twin = machine.copy()
    twin.keyboard.type("A")
    twin.run()
    assert (twin.poked[12288], 12288 in machine.poked) == (65, False)


@pytest.mark.parametrize(
    ("statement", "equipment", "absent"),
    [
        ('OPEN #1:"SPEECH",OUTPUT', {}, ("SPEECH",)),
        ('OPEN #1:"CS1",INPUT,FIXED', {}, ("CS1",)),
        ('OPEN #1:"PIO"', {"disk": True}, ("PIO",)),
        ('RUN "DSK2.A"', {"disk": True}, ("DSK2",)),
        ('RUN "DSK1.A"', {"disk": True}, ()),
        ('CALL TIPI("A")', {}, ("CALL TIPI",)),
        ("CALL INIT", {}, ("the memory expansion",)),
        ("CALL LOAD(-31806,16)", {"ram32k": True}, ("CALL INIT",)),
    ],
)
def test_an_error_for_want_of_equipment_names_what_is_absent(statement, equipment, absent):
    machine = started([f"100 {statement}"], "xb", **equipment)
    machine.run()
    assert machine.error is not None
    assert machine.absent == absent


@pytest.mark.parametrize("dialect", ["ti", "xb"])
def test_free_memory_is_what_the_program_could_grow_by(dialect):
    def ran(padding):
        lines = [f"10 DIM Z$({padding})", "20 FOR I=1 TO 9", '30 A$=A$&"ABCDEFGH"', "40 GOSUB 60", "50 NEXT I"]
        machine = started([*lines, "55 END", "60 RETURN"], dialect, disk=True)
        machine.run()
        return machine

    memory = ran(1000).memory()
    assert memory.peak + memory.free == memory.capacity
    assert ran(1000 + memory.free // 2).error is None
    assert ran(1001 + memory.free // 2).error == Message("error", "MEMORY FULL", 30)


def test_spare_memory_measures_a_program_that_does_not_fit():
    assert translated(["100 DIM A(2000)"]).failure.text == "MEMORY FULL"
    assert started(["100 DIM A(2000)"], spare=10_000).memory().symbols == 16_016


def test_runaway_strings_end_in_the_consoles_error():
    assert printed(["100 DIM A$(999)", '110 A$(I+1)=A$(I)&"ABCDEFGH"', "120 I=I+1", "130 GOTO 110"]) == [
        "* MEMORY FULL IN 110"
    ]


def test_writes_name_their_statement():
    machine = started(['100 A=1 :: CALL VCHAR(1,2,65,2):: DISPLAY AT(2,1):"HI";', "110 GOTO 110"], "xb", Watch.WRITES)
    machine.run(until=10)
    _, vchar, display, _ = machine.translation.statements
    assert [write[1:] for write in machine.writes] == [(vchar, 1, b"A"), (vchar, 33, b"A"), (display, 34, b"HI")]
    assert machine.writes[0].seconds < machine.writes[2].seconds


def test_coverage_of_statements_and_branches():
    lines = ["100 IF A THEN 140", "110 REM", "120 ON 2 GOTO 130,140", "130 A=1", "140 END"]
    machine = started(lines, watch=Watch.COVERAGE)
    machine.run()
    translation = machine.translation
    assert [site.line for site in translation.statements if site not in translation.reached] == [100, 130]
    assert translation.taken == {(Site(100, 0), 0), (Site(120, 0), 2)}
    assert len(translation.branches) == 4


def test_the_profile_accounts_for_all_the_time_after_the_prescan():
    machine = started(["100 FOR I=1 TO 5", "110 CALL SOUND(100,440,0)", "120 NEXT I"], watch=Watch.PROFILE)
    machine.run()
    translation = machine.translation
    assert translation.counts == {Site(100, 0): 1, Site(110, 0): 5, Site(120, 0): 5}
    assert sum(translation.times.values()) + translation.prescan_seconds == pytest.approx(machine.seconds)
