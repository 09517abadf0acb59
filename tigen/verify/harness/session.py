"""A program and its reference model, played together and compared after every key."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import ne
from typing import Any

from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.emulator.cartridge import Cartridge, SourceMap
from tigen.emulator.console import CartridgeFault, Emulator
from tigen.errors import Place
from tigen.families import family_of
from tigen.families.contract import GAME_OVER, Game, Move, Referee, Touch, View, play
from tigen.machine.console import Console
from tigen.machine.faults import Unsupported
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.machine.video import CELLS
from tigen.machine.watch import Site
from tigen.schema import Spec
from tigen.schema.play import RESTART
from tigen.verify.harness import rules
from tigen.verify.harness.driver import (
    ANIMATED_TOUCHES,
    JOYSTICK,
    RESTARTS,
    Patience,
    hold,
    release,
    rnd_values,
    scans_a_look,
    settle,
    stoppage,
    wait_long,
)
from tigen.verify.harness.rules import Violation
from tigen.verify.harness.screen import (
    CharacterSet,
    CharacterSets,
    PageReader,
    describe,
    difference,
    screens_shown,
    with_sprites,
)
from tigen.verify.harness.tunes import wrong_sound

_IDLE_KEYS = "?@#"  # a hasty player presses the first of these that the game ignores
_BACK, _MENU = "\x0f", b"DSK1.LOAD"  # FCTN 9, and what a finished game then runs on a disk with a menu
_HASTY_PRESSES = 6
_LENT_MEMORY = 16_384  # so that a program that is too large hears by how much, and is still held to the rules


@dataclass(frozen=True)
class Subject:
    """A program to be run in one BASIC, or as a cartridge, and held to one spec."""

    name: str
    spec: Spec
    dialect: Dialect  # that the program was built for, which decides its layout and its use of RND
    basic: Dialect  # that it runs in
    program: Program
    origins: Mapping[Site, Place] = field(default_factory=dict, hash=False)
    judge_wording: bool = True
    ram32k: bool = False
    # With a cartridge, `program` is what it was compiled from, and the map leads from its code back to that.
    cartridge: bytes | None = None
    source_map: SourceMap | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.name}, {self.form}"

    @property
    def form(self) -> str:
        return "the cartridge" if self.cartridge else f"{self.dialect} in {self.basic.full_name}"

    @property
    def fittings(self) -> str:
        if self.cartridge:
            return "with the 32K expansion" if self.ram32k else "on a bare console"
        return "with a disk controller" + " and the 32K expansion" * self.ram32k

    def referee(self) -> Referee[Any]:
        return family_of(self.spec).referee(self.spec, self.dialect)

    def console(self, watch: Watch) -> Console:
        """The smallest console, about to run the program."""
        if self.cartridge:
            return Emulator(Cartridge(self.cartridge, self.source_map, watch), self.ram32k)
        return Machine(Translation(self.program, Setup(self.basic, self.ram32k, disk=True, spare=_LENT_MEMORY), watch))


class Harness:
    """What all sessions with one subject share."""

    def __init__(self, subject: Subject, watch: Watch = Watch.NOTHING, like: Harness | None = None) -> None:
        """`like` is a harness with the same spec, whose readings of the screen are worth having."""
        self.subject = subject
        self.referee: Referee[Any] = like.referee if like else subject.referee()
        self.character_sets: CharacterSets = like.character_sets if like else CharacterSets()
        patience = Patience.for_game(self.referee)
        self.patience = patience.for_cartridge() if subject.cartridge else patience
        self._console = subject.console(Watch.WRITES | watch)
        self._console.animates = False
        self.trace = self._console.trace
        self.returns_to_menu = any(_MENU in line.tokens for line in subject.program.lines)

    def start(self) -> Session:
        """RUN, as far as the title screen."""
        session = Session(self, self._console.copy(), self.referee.new_game(), bytes(CELLS))
        session.run(self.patience.at_start())
        session.compare()
        return session


class Session:
    """`violations` is what was wrong after the last key. After a fatal one, the session is of no more use."""

    __slots__ = ("ending", "game", "harness", "machine", "screen", "violations")

    def __init__(self, harness: Harness, machine: Console, game: Game, screen: bytes, ending: object = None) -> None:
        self.harness, self.machine, self.game, self.screen = harness, machine, game, screen
        self.ending = ending  # what was shown when the last game ended, if the program can leave for a menu there
        self.violations: tuple[Violation, ...] = ()

    @property
    def broken(self) -> bool:
        return bool(self.violations) and self.violations[0].fatal

    @property
    def free_memory(self) -> int:
        """Bytes that the smallest console has had to spare at the peak. Below 0, it would say MEMORY FULL."""
        subject, free = self.harness.subject, self.machine.free
        if subject.ram32k and (in_the_expansion := self.machine.memory().expansion_free) is not None:
            free = min(free, in_the_expansion)
        return free - (0 if subject.cartridge else _LENT_MEMORY)

    def copy(self) -> Session:
        self.machine.writes.clear()
        self.machine.sounds.clear()
        return Session(self.harness, self.machine.copy(), self.game.copy(), self.screen, self.ending)

    def play(self, move: Move) -> Sequence[Violation]:
        """Make a move with forced dice on both sides, and compare."""
        if move.key == _BACK and self.ending and self.ending == self.harness.referee.view(self.game)[:2]:
            return self.violations  # as with QUIT, the program is meant to be gone after it
        if move.touch is Touch.LATE:
            self.violations = ()
            self.run(after_long_wait=True)
            self.compare(None)
            if self.broken:
                return self.violations
        forced = self.machine.random.forced
        if move.key in RESTARTS and self.harness.subject.cartridge:
            self.game = self.harness.referee.new_game()  # as a cartridge keeps nothing when the power goes off
        elif throws := play(self.game, move):
            forced.extend(rnd_values(throws, self.harness.referee.dice_per_rnd, ord(move.key)))
        if self.harness.returns_to_menu and GAME_OVER in self.game.events:
            self.ending = self.harness.referee.view(self.game)[:2]
        self.machine.animates = watching = move.touch in ANIMATED_TOUCHES
        self.machine.cuts_animations = move.touch is Touch.INTERRUPTING
        self.press(move)
        self.machine.animates = False
        forced.clear()
        self.compare(None if watching else move.touch)  # only where an animation ends is laid down
        return self.violations

    def press(self, move: Move) -> None:
        """Press a key on the machine alone, and let it come to rest."""
        machine = self.machine
        machine.writes.clear()
        machine.sounds.clear()
        self.violations = ()
        if move.key in RESTARTS:
            self.machine, self.screen = machine.restarted(disk=move.key == RESTART), bytes(CELLS)
            self.run(self.harness.patience.at_start())
            return
        if move.touch is Touch.HELD or move.key in JOYSTICK:  # a program may read the stick only now and then
            hold(machine, move.key)
            self.run()
            release(machine)
        else:
            scans = scans_a_look(self.harness.referee)
            for key in move.key + (self._idle_key() * _HASTY_PRESSES if move.touch is Touch.HASTY else ""):
                machine.keyboard.press(ord(key), down=scans, up=scans)
        if not self.violations:
            self.run()

    def _idle_key(self) -> str:
        view = self.harness.referee.view
        for key in _IDLE_KEYS:
            game = self.game.copy()
            if not play(game, Move(key)) and not game.events and view(game)[:2] == view(self.game)[:2]:
                return key
        return ""

    def run(self, patience: Patience | None = None, *, after_long_wait: bool = False) -> None:
        """Let the machine come to rest, and check what holds for any program."""
        machine = self.machine
        patience = patience or self.harness.patience
        if self.harness.subject.cartridge and self.harness.referee.view(self.game).page.animated:
            patience = patience._replace(flashes=1)  # it is meant to go on flashing, so one round shows all
        try:
            if after_long_wait:
                wait_long(machine, patience)
            waiting = settle(machine, patience) is not None
        except (Unsupported, CartridgeFault) as refusal:
            self.violations = (Violation(rules.STOPS, f"the program cannot be run: {refusal.diagnostics[0].message}"),)
            return
        if not waiting:
            rule = rules.STOPS if machine.ended else rules.HANGS
            self.violations = (Violation(rule, f"the program {stoppage(machine)}"),)
        elif machine.messages:
            warning = machine.messages[0]
            self.violations = (Violation(rules.WARNS, f"the program warns of {warning.text} in line {warning.line}"),)
        elif len(set(machine.stack)) < len(machine.stack):
            message = "a GOSUB was left without RETURN and made again, so the stack grows until MEMORY FULL"
            self.violations = (Violation(rules.STACK, message),)

    def compare(self, touch: Touch | None = Touch.TAP) -> None:
        """Hold the console to the reference model's view, after a key that was so pressed.

        With None for `touch` only the screen is judged, and not what was shown and sounded on the way to it.
        """
        if self.violations:
            return
        harness, video = self.harness, self.machine.video
        view = harness.referee.view(self.game)
        characters = harness.character_sets.of(video)
        reader, before = characters.reader(view.page), self.screen
        self.screen, stray_sprites = with_sprites(video, characters)
        unhurried = touch is Touch.TAP or touch is Touch.LATE  # otherwise tunes and pauses may be cut short
        if harness.subject.judge_wording:
            self.violations = reader.fixed_violations(self.screen) + stray_sprites
        if view.sounds is not None and unhurried:
            self.violations += wrong_sound(view.sounds, self.machine.sounds)
        if self.free_memory < 0:
            short = f"it is {-self.free_memory:,} bytes short"
            message = f"{harness.subject.fittings} the console stops with MEMORY FULL: {short}"
            self.violations += (Violation(rules.MEMORY, message, fatal=False),)
        wrong = self._wrong_still(view, characters, before, unhurried) if view.stills and touch else None
        if not wrong and (values := reader.values(self.screen)) != view.values:
            wrong = self._wrong_field(view, values)
        if not wrong and view.page.watched and touch:
            wrong = self._wrong_in_passing(view, reader, before)
        if wrong:
            self.violations = (wrong, *self.violations)

    def _wrong_still(self, view: View, characters: CharacterSet, before: bytes, unhurried: bool) -> Violation | None:
        """The first screen that should have stood on the way and did not, described by the nearest to it that did."""
        stood = list(screens_shown(before, self.machine.writes))
        for number, (still, seconds) in enumerate(view.stills, 1):
            reader = characters.reader(still.page)
            nearest = None
            for at, (screen, lasted) in enumerate(stood):
                if lasted >= seconds * unhurried:
                    values = reader.values(screen)
                    wrong = sum(map(ne, values, still.values))
                    strays = reader.fixed_violations(screen) if self.harness.subject.judge_wording else ()
                    if not wrong and not strays:
                        del stood[:at]
                        break
                    if nearest is None or wrong + len(strays) < nearest[0]:
                        nearest = wrong + len(strays), self._wrong_field(still, values) if wrong else strays[0]
            else:
                assert nearest  # as the last screen stands for ever
                return nearest[1]._replace(message=f"at pause {number} of the move, {nearest[1].message}", fatal=True)
        return None

    def _wrong_field(self, view: View, values: Sequence[Hashable]) -> Violation:
        wrong, expected, actual = next(
            each for each in zip(view.page.fields, view.values, values, strict=True) if each[1] != each[2]
        )
        return Violation(self.harness.referee.rule(self.game, wrong), difference(wrong, expected, actual), wrong.cells)

    def _wrong_in_passing(self, view: View, reader: PageReader, before: bytes) -> Violation | None:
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
                return Violation(self.harness.referee.rule(self.game, watched), message, watched.cells)
        return None
