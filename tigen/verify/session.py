"""A program and its reference model, played together and compared after every key."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import Place
from tigen.families import family_of
from tigen.families.contract import Game, Move, Referee, Touch, View, play
from tigen.machine.console import Console
from tigen.machine.faults import Unsupported
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.machine.video import CELLS, Video
from tigen.machine.watch import Site
from tigen.schema import Spec
from tigen.schema.play import RESTART
from tigen.verify import faults
from tigen.verify.dice import rnd_values
from tigen.verify.driver import Patience, settle, stoppage
from tigen.verify.faults import Fault
from tigen.verify.plays import CENTRED, JOYSTICK, RESTARTS
from tigen.verify.screen import Looks, PageReader, describe, difference
from tigen.verify.sprites import with_sprites
from tigen.verify.tunes import wrong_sound

_IDLE_KEYS = "?@#"  # a hasty player presses the first of these that the game ignores
_HASTY_PRESSES = 6
_LENT_MEMORY = 16_384  # so that a program that is too large hears by how much, and is still held to the rules


@dataclass(frozen=True)
class Subject:
    """A program to be run in one BASIC and held to one spec."""

    name: str
    spec: Spec
    dialect: Dialect  # that the program was built for, which decides its layout and its use of RND
    basic: Dialect  # that it runs in
    program: Program
    origins: Mapping[Site, Place] = field(default_factory=dict, hash=False)
    judge_wording: bool = True

    def __str__(self) -> str:
        return f"{self.name}, {self.dialect} in {self.basic.full_name}"

    def referee(self) -> Referee[Any]:
        return family_of(self.spec).referee(self.spec, self.dialect)


class Bench:
    """What all sessions with one subject share."""

    def __init__(self, subject: Subject, watch: Watch = Watch.NOTHING, like: Bench | None = None) -> None:
        """`like` is a bench with the same spec, whose readings of the screen are worth having."""
        self.subject = subject
        self.referee: Referee[Any] = like.referee if like else subject.referee()
        self.looks: Looks = like.looks if like else Looks()
        self.patience = Patience.for_game(self.referee)
        smallest_console = Setup(subject.basic, ram32k=False, disk=True, spare=_LENT_MEMORY)
        self.translation = Translation(subject.program, smallest_console, watch=Watch.WRITES | watch)

    def start(self) -> Session:
        """RUN, as far as the title screen."""
        session = Session(self, Machine(self.translation), self.referee.new_game(), bytes(CELLS))
        session.run(self.patience.at_start())
        session.compare()
        return session


class Session:
    """`faults` is what was wrong after the last key. After a fatal one, the session is of no more use."""

    __slots__ = ("bench", "faults", "game", "machine", "screen")

    def __init__(self, bench: Bench, machine: Console, game: Game, screen: bytes) -> None:
        self.bench, self.machine, self.game, self.screen = bench, machine, game, screen
        self.faults: Sequence[Fault] = ()

    @property
    def broken(self) -> bool:
        return bool(self.faults) and self.faults[0].fatal

    @property
    def free_memory(self) -> int:
        """Bytes that the smallest console has had to spare at the peak. Below 0, it would say MEMORY FULL."""
        return self.machine.free - _LENT_MEMORY

    def copy(self) -> Session:
        self.machine.writes.clear()
        self.machine.sounds.clear()
        return Session(self.bench, self.machine.copy(), self.game.copy(), self.screen)

    def picture(self) -> Video:
        """The screen as it is now, apart from the machine."""
        return self.machine.video.copy()

    def play(self, move: Move) -> Sequence[Fault]:
        """Make a move with forced dice on both sides, and compare."""
        forced = self.machine.random.forced
        if throws := play(self.game, move):
            forced.extend(rnd_values(throws, self.bench.referee.dice_per_rnd, ord(move.key)))
        self.press(move)
        forced.clear()
        self.compare(move.touch)
        return self.faults

    def press(self, move: Move) -> None:
        """Press a key on the machine alone, and let it come to rest."""
        machine, keyboard = self.machine, self.machine.keyboard
        machine.writes.clear()
        machine.sounds.clear()
        self.faults = ()
        code = ord(move.key)
        if move.key in RESTARTS:
            self.machine, self.screen = machine.restarted(disk=move.key == RESTART), bytes(CELLS)
            self.run(self.bench.patience.at_start())
            return
        if move.key in JOYSTICK:  # which is always held, as a program may read it only now and then
            keyboard.joysticks[0] = JOYSTICK[move.key]
            self.run()
            keyboard.joysticks[0] = CENTRED
            if self.faults:
                return
        elif move.touch is Touch.HELD:
            keyboard.held = code
            keyboard.press(code, up=0)
            self.run()
            keyboard.held = None
            if self.faults:
                return
        else:
            keyboard.press(code)
            if move.touch is Touch.HASTY:
                keyboard.type(self._idle_key() * _HASTY_PRESSES)
        self.run()

    def _idle_key(self) -> str:
        view = self.bench.referee.view
        for key in _IDLE_KEYS:
            game = self.game.copy()
            if not play(game, Move(key)) and not game.events and view(game)[:2] == view(self.game)[:2]:
                return key
        return ""

    def run(self, patience: Patience | None = None) -> None:
        """Let the machine come to rest, and check what holds for any program."""
        machine = self.machine
        try:
            waiting = settle(machine, patience or self.bench.patience) is not None
        except Unsupported as refusal:
            self.faults = (Fault(faults.STOPS, f"the program cannot be run: {refusal.diagnostics[0].message}"),)
            return
        if not waiting:
            rule = faults.STOPS if machine.ended else faults.HANGS
            self.faults = (Fault(rule, f"the program {stoppage(machine)}"),)
        elif machine.messages:
            warning = machine.messages[0]
            self.faults = (Fault(faults.WARNS, f"the program warns of {warning.text} in line {warning.line}"),)
        elif len(set(machine.stack)) < len(machine.stack):
            message = "a GOSUB was left without RETURN and made again, so the stack grows until MEMORY FULL"
            self.faults = (Fault(faults.STACK, message),)

    def compare(self, touch: Touch = Touch.TAP) -> None:
        """Hold the screen and the sounds to the reference model's view of them."""
        if self.faults:
            return
        bench, video = self.bench, self.machine.video
        view = bench.referee.view(self.game)
        look = bench.looks.of(video)
        reader, before = look.reader(view.page), self.screen
        screen, stray_sprites = with_sprites(video, look) if video.sprites else (bytes(video.cells), ())
        self.screen = screen
        if bench.subject.judge_wording:
            self.faults = reader.blemishes(screen) + stray_sprites
        if view.sounds is not None and touch is Touch.TAP:  # a key that is still down may cut a tune short
            self.faults = (*self.faults, *wrong_sound(view.sounds, self.machine.sounds))
        if self.free_memory < 0:
            message = (
                f"with a disk controller the console stops with MEMORY FULL: it is {-self.free_memory:,} bytes short"
            )
            self.faults = (*self.faults, Fault(faults.MEMORY, message, fatal=False))
        if (values := reader.values(screen)) != view.values:
            self.faults = (self._wrong_field(view, values), *self.faults)
        elif view.page.watched and (fault := self._wrong_in_passing(view, reader, before)):
            self.faults = (fault, *self.faults)

    def _wrong_field(self, view: View, values: Sequence[Hashable]) -> Fault:
        wrong, expected, actual = next(
            each for each in zip(view.page.fields, view.values, values, strict=True) if each[1] != each[2]
        )
        return Fault(self.bench.referee.rule(self.game, wrong), difference(wrong, expected, actual), wrong.cells)

    def _wrong_in_passing(self, view: View, reader: PageReader, before: bytes) -> Fault | None:
        page = view.page
        shown = reader.passing(before, self.machine.writes)
        passing = view.passing or ((),) * len(shown)
        if shown == passing:
            return None
        for watched, expected, actual in zip(page.watched, passing, shown, strict=True):
            if set(expected) != set(actual) if page.animated else tuple(expected) != actual:
                wanted, seen = (
                    ", then ".join(map(describe, each[:8])) + ", ..." * (len(each) > 8) or "nothing"
                    for each in (expected, actual)
                )
                message = f"in passing, {watched.name} should show {wanted}, but shows {seen}"
                return Fault(self.bench.referee.rule(self.game, watched), message, watched.cells)
        return None
