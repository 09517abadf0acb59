import re
from itertools import groupby

import pytest

from tests.player.consoles import live, pass_time
from tigen.basic.dialect import Dialect
from tigen.machine.keyboard import CLEAR

# Prints each key that it finds down, with + if it is new and - if it is held.
ECHO = ("CALL KEY(0,K,S)", "IF S=0 THEN 1", 'PRINT CHR$(K);SEG$("-.+",S+2,1);', "GOTO 1")


def test_each_write_appears_when_the_console_would_make_it():
    console = live(*(f"CALL HCHAR(1,1,{code})" for code in b"ABCD"), "GOTO 5", dialect=Dialect.TI)
    seen = []
    for _ in range(3000):
        console.advance(0.001)
        seen.append(chr(console.video().cells[0]))
    runs = [(letter, len(list(run))) for letter, run in groupby(seen)]
    assert [letter for letter, _ in runs] == list(" ABCD")
    assert [milliseconds for _, milliseconds in runs[1:4]] == pytest.approx([47] * 3, abs=5)


def test_taps_made_while_the_program_is_busy_arrive_once_each():
    console = live(*ECHO)
    for key in b"AAB":
        console.type(key)
    pass_time(console, 4)
    assert re.findall(r"(.)\+", console.video().rows()[-1]) == list("AAB")


def test_a_held_key_is_new_only_once():
    console = live(*ECHO)
    console.type(65)
    console.hold(65)
    pass_time(console, 1.5)
    console.hold(None)
    pass_time(console, 1)
    shown = console.video().rows()[-1].strip()
    assert shown.startswith("A+A-A-") and shown.count("+") == 1


def test_a_reply_can_be_typed():
    console = live("INPUT A$", 'PRINT "HI ";A$')
    for key in b"ANN\r":
        console.type(key)
    pass_time(console, 5)
    assert console.ended and "  HI ANN" in console.video().rows()


def test_clear_breaks_into_a_loop_that_reads_no_keys():
    console = live("GOTO 1")
    pass_time(console, 1)
    console.type(CLEAR)
    pass_time(console, 1)
    assert console.status == "ended" and "  * BREAKPOINT IN 1" in console.video().rows()


def test_a_sound_begins_when_the_one_before_it_ends():
    console = live("CALL SOUND(1000,440,0)", "CALL SOUND(100,880,0)", "GOTO 3")
    heard = {}
    for _ in range(180):
        console.advance(1 / 60)
        if sound := console.new_sound():
            heard[sound.tones[0][0]] = console.now
    assert heard[880] - heard[440] == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("moment", [1, 1.02, 1.04, 1.06])
def test_a_tap_is_not_lost_to_a_scan_of_the_joystick(moment):
    console = live("CALL JOYST(1,X,Y)::CALL KEY(0,K,S)::IF S=0 THEN 1")
    pass_time(console, moment)
    console.type(65)
    pass_time(console, 1)
    assert console.ended
