"""The reference model: Python runs a game's own class, one key at a time, from the title screen on."""

from __future__ import annotations

import inspect
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple, NoReturn, Self, TypeAlias, TypeVar

from tigen.errors import Place, TigenError
from tigen.rules.base import Example, Rules
from tigen.rules.game import Game
from tigen.rules.moves import Action, Binding, Move
from tigen.rules.panels import KIND, NOWHERE, Faces, Legal, Name, Panel, Pointed
from tigen.rules.state import MOST_PLAYERS, Best, Cursor, PerPlayer, Scalar, Typed, Variable, number_of
from tigen.rules.values import Array, RolledDice, RuleError, Strategy, checked, copy_of, new_value
from tigen.schema import play as devices
from tigen.schema.keys import key_code
from tigen.schema.play import GAME_OVER, TURN, Roll
from tigen.schema.screen import SAFE_WIDTH
from tigen.schema.sound import Note

_T = TypeVar("_T")
Decision: TypeAlias = tuple[Move, tuple[int, ...]]  # a move with its arguments

COMPUTER_MOVE = "computer's move"
REFUSAL = "refusal"

_MOST_IN_A_ROW = 2000  # moves of the computer, or turns that nobody moves in, after one key
_MOST_TYPED = 100_000  # numbers that are tried in looking for a legal one
_STICK = {
    devices.STICK_LEFT: "LEFT",
    devices.STICK_RIGHT: "RIGHT",
    devices.STICK_UP: "UP",
    devices.STICK_DOWN: "DOWN",
    devices.FIRE: "SPACE",
}


class Stage(Enum):
    TITLE = "the title screen"
    HELP = "the instructions"
    COMPUTERS = "the choice of computer players"
    PLAYING = "a turn"
    OVER = "game over"


class Moment(NamedTuple):
    """A redraw on the way to the next key: at an announcement, at a pause, or before a move of the computer."""

    state: Rules
    message: str
    seconds: float  # of the wait that follows it
    sounds: int  # how many notes had been played since the key


class _Mode(Enum):
    """Who is running the class's code, which decides what calling a move, or changing anything, means."""

    SCRIPT = "a test, in which a move that is called is made"
    MOVING = "a move or a hook that has changed something"
    GUARDING = "a move that has changed nothing yet"
    PROBING = "a move that is only being tried"
    CHOOSING = "the computer"
    LOOKING = "a widget's method or an invariant"


class _Refused(Exception):
    """Ends a move, with the reason."""


class _Allowed(Exception):
    """Ends a move that is only being tried, at the first thing that it would change."""


class _Chosen(Exception):
    """Ends the computer's thinking, with the move and its arguments."""


def _no_dice(count: int, sides: int = 6, /) -> NoReturn:
    raise RuleError("more dice are rolled than were given", hint="Add them to dice=(...).")


def loaded(sides: Iterable[int]) -> Roll:
    """Dice that come up on these sides, in order."""
    supply = list(sides)

    def roll(count: int, sides: int = 6, /) -> Sequence[int]:
        throw = [supply.pop(0) if supply else _no_dice(count) for _ in range(count)]
        if not all(1 <= side <= sides for side in throw):
            raise RuleError(f"a die of {sides} sides has no side {max(throw)}")
        return throw

    return roll


def fair(random: Random) -> Roll:
    """Dice on which each side is as likely as any other."""
    return lambda count, sides=6, /: [int(random.random() * sides) + 1 for _ in range(count)]


class Play:
    """All that a player goes through. ``events``, ``sounds`` and ``moments`` are those of the last key.

    ``keeps_best`` says whether the program can save a best score, which only Extended BASIC's can.
    """

    state: Rules  # once a game has been started

    def __init__(self, spec: Game, keeps_best: bool = False) -> None:
        self.spec = spec
        self.stage = Stage.TITLE
        self.page = 0  # of the instructions
        self.players = self.people = 0  # the computer has the seats from `people` on
        self.message = ""
        self.winners: frozenset[int] = frozenset()
        self.events: tuple[str, ...] = ()
        self.sounds: tuple[Note, ...] = spec.tunes.title
        self.moments: tuple[Moment, ...] = ()
        self.next_player: int | None = None
        self.ending = False
        self.roll: Roll = _no_dice
        self._mode = _Mode.SCRIPT
        self._has_disk = keeps_best
        variables = spec.rules.declared.variables
        self._first_bests = {name: each.start for name, each in variables.items() if isinstance(each, Best)}
        self._bests = self._first_bests

    @classmethod
    def started(cls, spec: Game, players: int | None = None, roll: Roll = _no_dice) -> Self:
        """A new game between people, for a test to play by calling the moves of its ``state``."""
        play = cls(spec)
        play.roll = roll
        play.players = play.people = players or spec.players[0]
        play._running(_Mode.MOVING, play._start)
        return play

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        if hasattr(self, "state"):
            twin.state = _copy_state(self.state, twin)
        return twin

    def position(self) -> str:
        """Words that are the same for two games if all that follows is the same."""
        values = vars(self.state) if self.stage is Stage.PLAYING else self._bests
        parts = [(each, each.held, each.kind) if isinstance(each, RolledDice) else each for each in values.values()]
        return repr((self.stage, self.page, self.players, self.people, [each for each in parts if each is not self]))

    @property
    def names(self) -> list[str]:
        names = self.spec.seat_names
        return [names[self._name_number(seat)] for seat in range(self.players)]

    @property
    def persons_move(self) -> bool:
        return self.stage is Stage.PLAYING and self.state.player < self.people

    @property
    def result(self) -> str:
        """What the ending says."""
        words = self.spec.words
        if len(self.winners) != 1:
            return words.tie if self.winners else words.game_over
        return words.you_win if self.players == 1 else f"{self.names[min(self.winners)]} {words.wins}"

    @property
    def scores(self) -> Sequence[int]:
        """By the spec's ``score``, or else by a variable of that name; without either, 1 for a winner."""
        source = self.spec.score or self.spec.rules.declared.variables.get("score")
        seats = range(self.players if hasattr(self, "state") else 0)
        if source is None:
            return [int(seat in self.winners) for seat in seats]
        if isinstance(source, Variable):
            return [self._value(self.state, source, (seat,) * isinstance(source, PerPlayer)) for seat in seats]
        by_seat = len(inspect.signature(source).parameters) > 1
        return [self._value(self.state, source, (seat,) * by_seat) for seat in seats if seat < self.state.players]

    # Keys

    def press(self, key: str, roll: Roll) -> None:
        """Take any key, legal or not."""
        self.events, self.sounds, self.moments, self.roll = (), (), (), roll
        if key in (devices.RESTART, devices.RESTART_WITHOUT_DISK):
            self._restart(key == devices.RESTART)
        elif key not in _STICK or self.spec.joystick:
            self._running(_Mode.MOVING, self._take, key_code(_STICK[key]) if key in _STICK else ord(key))

    def _restart(self, with_disk: bool) -> None:
        self._has_disk &= with_disk
        variables: dict[str, Any] = self.spec.rules.declared.variables
        saved = {name: best for name, best in self._bests.items() if self._has_disk and variables[name].saved}
        self._bests = self._first_bests | saved
        self._show_title()

    def _show_title(self) -> None:
        self.stage, self.sounds = Stage.TITLE, self.spec.tunes.title

    def _take(self, code: int) -> None:
        spec, digit = self.spec, code - ord("0")
        fewest, most = spec.players
        if self.stage is Stage.PLAYING:
            if binding := next((each for each in self.bindings() if code in each.codes), None):
                self._obey(binding, code - binding.codes[0])
        elif self.stage is Stage.HELP:
            self.page += 1
            if self.page >= len(spec.instruction_pages):
                self._show_title()
        elif self.stage is Stage.OVER:
            if code == key_code(spec.start_key):
                self._show_title()
        elif self.stage is Stage.COMPUTERS:
            if 0 <= digit < self.players:
                self.people = self.players - digit
                self._start()
        elif code == key_code(spec.help_key) and spec.instruction_pages:
            self.stage, self.page = Stage.HELP, 0
        elif fewest <= digit <= most if fewest < most else code == key_code(spec.start_key):
            self.players = self.people = digit if fewest < most else most
            if spec.has_computer and self.players > 1:
                self.stage = Stage.COMPUTERS
            else:
                self._start()
        self._let_the_computer_play()

    def bindings(self) -> list[Binding]:
        """The keys that mean something in this phase."""
        declared = self.spec.rules.declared
        return [each for each in declared.bindings if declared.phase is None or self._in_phase(each.move)]

    def _obey(self, binding: Binding, place: int) -> None:
        self.message = ""
        variable, values = binding.variable, self.state.__dict__
        if variable is None:
            self._attempt(binding.move, () if binding.move.choices is None else (place,))
            return
        value = values[variable.name]
        if binding.action is Action.MAKE:
            if isinstance(variable, Typed):
                values[variable.name] = 0
            self._attempt(binding.move, (value,))
        elif binding.action is Action.ERASE:
            values[variable.name] = value // 10
        elif isinstance(variable, Cursor):
            row, column = divmod(value, variable.across)
            row, column = row + binding.step[0], column + binding.step[1]
            if 0 <= row < variable.count // variable.across and 0 <= column < variable.across:
                values[variable.name] = row * variable.across + column
        elif value * 10 + place <= variable.high:
            values[variable.name] = value * 10 + place

    # Moves

    def allows(self, move: Move, arguments: Sequence[int] = ()) -> bool:
        """Whether the player to move could make this move."""
        self._check_arguments(move, arguments)
        return self._in_phase(move) and self._running(_Mode.PROBING, self._probe, move, arguments)

    def moves(self) -> list[Move]:
        """The moves of this phase, legal or not."""
        return [move for move in self.spec.rules.declared.moves if self._in_phase(move)]

    def is_legal(self, move: Move, arguments: Sequence[int]) -> bool:
        """Like `allows`. But a guard that has a mistake refuses nothing, so that making the move shows the mistake."""
        try:
            return self.allows(move, arguments)
        except RuleError:
            return True

    def legal_arguments(self, move: Move) -> Iterator[tuple[int, ...]]:
        """Of the numbers that can be typed, the likely ones come first, and the very large are left out."""
        places = _arguments(move)
        if move.typed:
            likely = self.likely_numbers(move)
            others = (each for each in islice(places, _MOST_TYPED) if each[0] not in likely)
            places = chain(zip(likely), others)
        return (each for each in places if self.is_legal(move, each))

    def likely_numbers(self, move: Move) -> list[int]:
        """Those of a move's numbers at which its guard may well turn: the ends, and the values of variables."""
        values = (
            value for each in vars(self.state).values() for value in (each if isinstance(each, Array) else [each])
        )
        numbers = [0, 1, (choices := move.choices or 1) - 1, *(value for value in values if type(value) is int)]
        return [number for number in dict.fromkeys(numbers) if 0 <= number < choices]

    def legal_moves(self) -> list[Decision]:
        """Every move that could be made now, with its arguments."""
        return [(move, each) for move in self.moves() for each in self.legal_arguments(move)]

    def any_legal_move(self) -> Decision:
        """Raises RuleError if there is none."""
        for move in sorted(self.moves(), key=lambda move: move.typed):
            for arguments in self.legal_arguments(move):
                return move, arguments
        first = (self.moves() or self.spec.rules.declared.moves)[0]
        hint = "End the turn or the game before it comes to this, or add a move that passes."
        raise RuleError(f"{self.names[self.state.player]} has no legal move", place_of(first.method), hint)

    def make(self, move: Move, arguments: Sequence[int]) -> None:
        """Make a legal move, without the computer's answer."""
        self._insist("a player", move, arguments)

    def legal_choice_of(self, strategy: Strategy) -> Decision:
        """Like `choice_of`, but a move that would be refused is a mistake."""
        move, arguments = self.choice_of(strategy)
        if not self.allows(move, arguments):
            self._follow(f"{strategy.__name__}()", (move, arguments))
        return move, arguments

    def _follow(self, who: str, decision: Decision) -> None:
        """Make the move that a strategy has just called. A refusal is blamed on the line of that call."""
        try:
            self._insist(who, *decision)
        except RuleError as error:
            raise _placed(error, _place(*self._caller)) from None

    def choice_of(self, strategy: Strategy) -> Decision:
        """The move that a strategy calls, which is not yet made."""
        try:
            self._running(_Mode.CHOOSING, strategy, self.state)
        except _Chosen as chosen:
            return chosen.args[0], chosen.args[1]
        hint = "Every way through it must call one."
        raise RuleError(f"{strategy.__name__}() chose no move", place_of(strategy), hint)

    def _probe(self, move: Move, arguments: Sequence[int]) -> bool:
        try:
            move.method(self.state, *arguments)
        except _Refused:
            return False
        except _Allowed:
            pass
        return True

    def _in_phase(self, move: Move) -> bool:
        phase = self.spec.rules.declared.phase
        return phase is None or not move.phases or self.state.__dict__[phase.name] in move.phases

    def _check_arguments(self, move: Move, arguments: Sequence[int]) -> None:
        if move.choices is None and arguments:
            raise RuleError(f"the move {move.name} takes no argument")
        if move.choices is not None and (len(arguments) != 1 or not 0 <= arguments[0] < move.choices):
            given = ", ".join(map(str, arguments)) or "nothing"
            raise RuleError(f"the move {move.name} takes a number from 0 to {move.choices - 1}, not {given}")

    def _attempt(self, move: Move, arguments: Sequence[int]) -> None:
        if (reason := self._make(move, arguments)) is not None:
            self.events += (REFUSAL,)
            self.message = self._fitting(reason)
            self.sounds += self.spec.tunes.refusal if reason else ()

    def _insist(self, who: str, move: Move, arguments: Sequence[int]) -> None:
        reason = self._make(move, arguments) if self._in_phase(move) else "it belongs to another phase"
        if reason is not None:
            call = f"{move.name}({', '.join(map(str, arguments))})"
            raise RuleError(f"{who} makes the move {call}, which is refused" + f": {reason}" * bool(reason))

    def _make(self, move: Move, arguments: Sequence[int]) -> str | None:
        """Make a move and all that follows from it, or return the reason why it is refused."""
        self.message, before = "", self.events
        self.events += (move.name,)
        try:
            self._running(_Mode.GUARDING, move.method, self.state, *map(int, arguments))
        except _Refused as refusal:
            self.events = before
            return str(refusal)
        self._running(_Mode.MOVING, self._pass_the_turn)
        return None

    def _start(self) -> None:
        state = self.state = object.__new__(self.spec.rules)
        for name, variable in state.declared.variables.items():
            state.__dict__[name] = new_value(variable, name, self.players, self)
        state.__dict__.update(self._bests, player=0, players=self.players, _host=self)
        self.stage, self.message, self.winners = Stage.PLAYING, "", frozenset()
        self.next_player, self.ending = None, False
        state.start_game()
        if self.next_player is None:
            self.next_player = 0
        self._pass_the_turn(first=True)

    def _pass_the_turn(self, first: bool = False) -> None:
        for turn in range(_MOST_IN_A_ROW):
            if self.ending or self.next_player is None:
                break
            self.events += () if first and turn == 0 else (TURN,)
            self.state.__dict__["player"], self.next_player = self.next_player, None
            self.state.start_turn()
        else:
            raise RuleError("start_turn() ends every turn, so nobody ever moves", place_of(self.state.start_turn))
        if self.ending:
            self.stage = Stage.OVER
            self.events += (TURN, GAME_OVER)
            self.sounds += self.spec.tunes.win if self.winners else self.spec.tunes.game_over
            self._bests = {name: self.state.__dict__[name] for name in self._bests}
        for holds in self.spec.rules.declared.invariants:
            if not self._running(_Mode.LOOKING, holds, self.state):
                raise RuleError(f"the invariant {holds.__name__} is false", place_of(holds))

    def _let_the_computer_play(self) -> None:
        for _ in range(_MOST_IN_A_ROW):
            if self.stage is not Stage.PLAYING or self.persons_move:
                return
            self.pause(self.spec.pace / 1000)
            self.message = ""
            self.events += (COMPUTER_MOVE,)
            self._follow("the computer", self.choice_of(self.spec.rules.computer))
        problem = f"the computer makes {_MOST_IN_A_ROW} moves in a row, and no person gets a turn"
        raise RuleError(problem, place_of(self.spec.rules.computer))

    # What the class's code calls

    def called(self, move: Move, arguments: tuple[int, ...]) -> None:
        self._check_arguments(move, arguments)
        if self._mode is _Mode.CHOOSING:
            caller = sys._getframe(2)  # beyond this method, and the function that stands for the move
            self._caller = caller.f_code.co_filename, caller.f_lineno
            raise _Chosen(move, tuple(map(int, arguments)))
        if self._mode is not _Mode.SCRIPT:
            hint = "Put what they share in a method that is not a move."
            raise RuleError(f"only computer() may call the move {move.name}", hint=hint)
        if self.stage is not Stage.PLAYING:
            raise RuleError(f"the game is over before the move {move.name}")
        self._insist("the example", move, arguments)

    def refuse(self, reason: str) -> NoReturn:
        if self._mode not in (_Mode.GUARDING, _Mode.PROBING):
            raise RuleError("require() belongs at the top of a move, before anything is changed")
        raise _Refused(reason)

    def changing(self) -> None:
        if self._mode is _Mode.GUARDING:
            self._mode = _Mode.MOVING
        elif self._mode is _Mode.PROBING:
            raise _Allowed
        elif self._mode is _Mode.LOOKING:
            raise RuleError("a method that a widget shows, or an invariant, must change nothing")

    def checked(self, kind: Scalar[Any], value: object, name: str) -> Any:
        return checked(kind, value, name)

    def throw(self, sides: int) -> int:
        return self.roll(1, sides)[0]

    def rattle(self) -> None:
        self.sounds += self.spec.tunes.roll

    def announce(self, message: str, tune: tuple[Note, ...], seconds: float | None) -> None:
        self.changing()
        self.message = self._fitting(message)
        self.events += (self._event(message),) if message else ()
        self.pause(seconds or 0)
        self.sounds += tune
        if seconds is not None:
            self.message = ""

    def pause(self, seconds: float) -> None:
        self.changing()
        self.moments += (Moment(_copy_state(self.state, self), self.message, seconds, len(self.sounds)),)

    def _fitting(self, message: str) -> str:
        if len(message) > SAFE_WIDTH:
            raise RuleError(f"the message {message!r} has {len(message)} characters, and a row holds {SAFE_WIDTH}")
        return message

    def _event(self, message: str) -> str:
        """A message without its names and numbers, so that its like are counted together."""
        for name in self.names:
            message = message.replace(name, "#")
        return re.sub(r"-?\d+", "#", message)

    # What the screen shows

    def shown(self, panel: Panel, state: Rules | None = None) -> tuple[int, ...]:
        """The value of each slot of a panel: now, or in the state of one of the ``moments``.

        Hints and the pointers of cursors change only when a move is over, so they have no value at a moment.
        """
        state = state or self.state
        slots = _slots(panel, self.players, state.player * panel.of_player)
        match source := panel.source:
            case Variable():
                return _values(state, source, slots)
            case Faces(dice):
                rolled = state.__dict__[dice.name]
                return tuple(KIND * kind + face for kind, face in zip(rolled.kind, rolled, strict=True))
            case Pointed(variable):
                moving = self.persons_move and any(each.variable is variable for each in self.bindings())
                return (state.__dict__[variable.name] if moving or not isinstance(variable, Cursor) else NOWHERE,)
            case Legal(move):
                if not (self.persons_move and self._in_phase(move)):
                    return (0,)
                return (int(move.typed or any(self.allows(move, each) for each in _arguments(move))),)
            case Name():
                return tuple(self._name_number(seat) for (seat,) in slots)
            case _:
                return tuple(self._value(state, source, slot) for slot in slots)

    def _name_number(self, seat: int) -> int:
        return seat + MOST_PLAYERS * (seat >= self.people)

    def _value(self, state: Rules, source: Variable[Any] | Callable[..., Any], indexes: tuple[int, ...]) -> int:
        if isinstance(source, Variable):
            return _values(state, source, [indexes])[0]
        value = self._running(_Mode.LOOKING, source, state, *indexes)
        if not isinstance(value, int | Enum):
            raise RuleError(f"{source.__name__}() returns {value!r}, which is not a number", place_of(source))
        return number_of(value)

    def _running(self, mode: _Mode, code: Callable[..., _T], *arguments: object) -> _T:
        """Run some of the class's code. Whatever goes wrong in it becomes a RuleError at the author's own line."""
        outer, self._mode = self._mode, mode
        try:
            return code(*arguments)
        except (_Refused, _Allowed, _Chosen):
            raise
        except Exception as error:
            if (place := self._authors_line(error)) is None:
                raise
            raise _placed(error, place) from None
        finally:
            self._mode = outer

    def _authors_line(self, error: Exception) -> Place | None:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        lines = [line for _, line in traceback.walk_tb(error.__traceback__)]
        modules = {each.__module__ for each in self.spec.rules.__mro__ if each not in Rules.__mro__}
        found = [
            _place(frame.f_code.co_filename, line)
            for frame, line in zip(frames, lines, strict=True)
            if frame.f_globals.get("__name__") in modules
        ]
        return found[-1] if found else None


def check_example(spec: Game, example: Example) -> None:
    """Raise RuleError if the example is false."""
    play = Play.started(spec, example.players, loaded(example.dice))
    play._running(_Mode.SCRIPT, example.method, play.state)


def place_of(function: Callable[..., Any]) -> Place:
    code = inspect.unwrap(function).__code__
    return _place(code.co_filename, code.co_firstlineno)


def _place(file: str, line: int) -> Place:
    return Place(file, line, excerpt=linecache.getline(file, line).strip() or None)


def _placed(error: Exception, place: Place) -> RuleError:
    if isinstance(error, TigenError):
        first = error.diagnostics[0]
        return RuleError(first.message, first.place or place, first.hint)
    if isinstance(error, AssertionError):
        return RuleError("this is not so" + f": {error}" * bool(error.args), place)
    if isinstance(error, ZeroDivisionError):
        return RuleError("this divides by 0", place, "Test the divisor first.")
    if isinstance(error, IndexError):
        return RuleError("this looks up an item that the table does not have", place, "Items are counted from 0.")
    return RuleError(f"Python cannot run this line: {error}", place)


@lru_cache(maxsize=1024)
def _slots(panel: Panel, players: int, player: int) -> list[tuple[int, ...]]:
    """The indexes that each slot gives to the panel's source."""
    return [(player,) * panel.of_player + panel.fixed + slot for slot in panel.slots(players)]


def _values(state: Rules, variable: Variable[Any], slots: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    name, _, part = variable.name.partition(".")
    whole = getattr(state.__dict__[name], part) if part else state.__dict__[name]
    values = []
    for slot in slots:
        value = whole
        for index in slot:
            value = value[index]
        values.append(value if type(value) is int else number_of(value))
    return tuple(values)


def _arguments(move: Move) -> Iterable[tuple[int, ...]]:
    return [()] if move.choices is None else zip(range(move.choices))


def _copy_state(state: Rules, host: Play) -> Rules:
    twin = object.__new__(type(state))
    values = state.__dict__.items()
    twin.__dict__.update({name: copy_of(value, host) if isinstance(value, Array) else value for name, value in values})
    twin.__dict__["_host"] = host
    return twin
