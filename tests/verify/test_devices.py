"""The joystick, tunes, pauses, the disk and dice that are not cubes, each in a tiny game with a referee of its own."""

from copy import copy
from dataclasses import replace

import pytest

from tests.verify.subjects import shipped, typed_in
from tigen.basic.dialect import Dialect
from tigen.families import reading
from tigen.families.contract import Chord, Field, Move, Page, Referee, View
from tigen.schema.play import FIRE, RESTART, RESTART_WITHOUT_DISK, STICK_UP
from tigen.verify.checks.fairness import check_fair_dice
from tigen.verify.harness.session import Harness, Subject

PROGRAM = """\
10 CALL CLEAR :: ON ERROR 30 :: OPEN #1:"DSK1.N",INPUT :: INPUT #1:N :: CLOSE #1
30 DISPLAY AT(1,1):STR$(N)
40 RANDOMIZE :: CALL KEY(1,K,S) :: CALL JOYST(1,X,Y) :: IF Y=4 AND L=0 THEN L=1 :: N=INT(RND*20)+1 :: GOTO 30
50 L=Y :: P=F :: F=K :: IF K<>18 OR P=18 THEN 40
55 DISPLAY AT(1,1):"99" :: FOR D=1 TO 200 :: NEXT D :: DISPLAY AT(1,1):STR$(N)
60 CALL SOUND(100,440,2,-5,6) :: CALL SOUND(50,110,30) :: ON ERROR 40
70 OPEN #1:"DSK1.N",OUTPUT :: PRINT #1:N :: CLOSE #1 :: GOTO 40"""
PAGE = Page(
    "play", 8, (Field("the die", "dice", reading.area(1, 3, 2), lambda cells: int("0" + reading.text(cells).strip())),)
)


class Game:
    """The stick rolls a die of twenty sides, and the button flashes 99 and saves it."""

    events = scores = sounds = ()
    die = saved = 0
    disk = True

    def copy(self):
        return copy(self)

    def press(self, key, roll):
        self.sounds = ()
        if key == STICK_UP:
            (self.die,) = roll(1, 20)
        elif key == FIRE:
            self.saved, self.sounds = self.die, (Chord(100, ((-5, 6), (440, 2))),)
        elif key in (RESTART, RESTART_WITHOUT_DISK):
            self.disk &= key == RESTART
            self.die = self.saved * self.disk


class StickReferee(Referee):
    opening = input_states = scenarios = tactics = greedy_keys = None
    joystick = True

    def new_game(self):
        return Game()

    def view(self, game):
        return View(PAGE, (game.die,), sounds=game.sounds, stills=((View(PAGE, (99,)), 0.5),) * bool(game.sounds))

    def random_keys(self, game, random):
        return STICK_UP


class StickSubject(Subject):
    def referee(self):
        return StickReferee()


def started(old="", new=""):
    assert old in PROGRAM
    program = typed_in(*PROGRAM.replace(old, new).splitlines(), dialect=Dialect.XB)
    subject = StickSubject("stick", shipped().spec, Dialect.XB, Dialect.XB, program)
    return Harness(replace(subject, judge_wording=False)).start()


def rules_broken(session):
    moves = [Move(STICK_UP, (17,)), Move(FIRE), Move(RESTART), Move(RESTART_WITHOUT_DISK), Move(FIRE), Move(RESTART)]
    return next(([fault.rule for fault in session.violations] for move in moves if session.play(move)), [])


def test_a_right_program_passes():
    assert rules_broken(started()) == []
    assert not check_fair_dice(started(), "seed").failures


def test_a_pitch_that_the_chip_plays_the_same_is_the_same():
    assert rules_broken(started("100,440,2", "101,441,3")) == []


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("RND*20", "RND*12", "dice"),
        ("100,440", "100,450", "tunes"),
        ("100,440", "120,440", "tunes"),
        ("110,30", "110,28", "tunes"),
        ("-5,6", "-5,8", "tunes"),
        ('"99"', '"98"', "dice"),
        ("TO 200", "TO 20", "dice"),
        ("PRINT #1:N", "PRINT #1:0", "dice"),
        (" :: ON ERROR 40", " :: ON ERROR STOP", "no error or end"),
        ("L=Y ::", "L=0 ::", "dice"),
    ],
)
def test_a_wrong_one_does_not(old, new, rule):
    assert rules_broken(started(old, new)) == [rule]
