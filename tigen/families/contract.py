"""What a family of games gives the compiler and the verifier, which name no family."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, repeat
from random import Random
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from tigen.basic.dialect import Dialect
from tigen.errors import Place
from tigen.schema.play import CUBE, Roll
from tigen.schema.play import ENTER as ENTER
from tigen.schema.play import GAME_OVER as GAME_OVER
from tigen.schema.play import TURN as TURN
from tigen.schema.sound import Note


class Game(Protocol):
    """The reference model: all that a player goes through, from the title screen on, one key at a time."""

    @property
    def events(self) -> Sequence[str]:
        """The names of what the last key brought about, with TURN and GAME_OVER among them."""

    @property
    def scores(self) -> Sequence[int]:
        """Each player's score so far."""

    def press(self, key: str, roll: Roll) -> None:
        """Take any key, legal or not. Letters arrive as capitals."""

    def copy(self) -> Self: ...


class Touch(StrEnum):
    """How a key is pressed. The outcome must be the same."""

    TAP = "tap"
    HELD = "held"  # down until the program waits again, and a while longer
    HASTY = "hasty"  # followed at once by keys that mean nothing, which end any pause
    LATE = "late"  # after a long wait
    WATCHING = "watching"  # and a cartridge's animations are run, where otherwise they are skipped
    INTERRUPTING = "interrupting"  # likewise, but each is cut short


class Move(NamedTuple):
    """One key, and the dice for it to roll, in order.

    Spare dice are dropped, and one that is too high for its die counts on round the sides. Missing ones are 1, up to
    a hundred of them; then they vary, as rules may roll until the luck turns.
    """

    key: str
    dice: tuple[int, ...] = ()
    touch: Touch = Touch.TAP


def typed(keys: str, dice: Iterable[int] = ()) -> tuple[Move, ...]:
    """A move for each key. The last gets the dice."""
    return (*map(Move, keys[:-1]), Move(keys[-1], tuple(dice)))


class Throw(NamedTuple):
    """Dice of one kind that were thrown together."""

    dice: tuple[int, ...]
    sides: int


def missing_dice() -> Iterator[int]:
    yield from repeat(1, 100)
    random = Random(0)
    while True:
        yield random.randrange(720_720)  # which every number up to 16 divides


def play(game: Game, move: Move) -> list[Throw]:
    """Make a move on the reference model, and return the throws that it took."""
    throws: list[Throw] = []
    supply = chain(move.dice, missing_dice())

    def roll(count: int, sides: int = CUBE) -> Sequence[int]:
        dice = tuple([(next(supply) - 1) % sides + 1 for _ in range(count)])
        throws.append(Throw(dice, sides))
        return dice

    game.press(move.key.upper(), roll)
    return throws


def improvise(game: Game, keys: str, random: Random) -> list[Move]:
    """Press keys on the reference model with fair dice, and return the moves that this made."""
    dice: list[int] = []

    def roll(count: int, sides: int = CUBE) -> Sequence[int]:
        throw = [int(random.random() * sides) + 1 for _ in range(count)]
        dice.extend(throw)
        return throw

    moves = []
    for key in keys:
        game.press(key.upper(), roll)
        moves.append(Move(key, tuple(dice)))
        dice.clear()
    return moves


class Chord(NamedTuple):
    """One sound that can be heard. A voice is a pitch, in hertz or -1 to -8 for a noise, and a volume."""

    milliseconds: int
    voices: tuple[tuple[int, int], ...]


class Cell(NamedTuple):
    """A place on the screen as the eye meets it. Colours are BASIC's, with transparent resolved."""

    code: int
    pattern: bytes | None  # eight rows of pixels, or None for the console's own character
    ink: int
    paper: int


@dataclass(frozen=True, eq=False)
class Field:
    """A part of the screen that shows one fact.

    `read` gets the field's cells and must depend on nothing else, because its answers are remembered.
    """

    name: str
    rule: str  # mismatches are grouped by this
    cells: tuple[int, ...]  # each is 32 * row + column, from 0
    read: Callable[[Sequence[Cell]], Hashable]


@dataclass(frozen=True, eq=False)
class PageLayout:
    """A layout of the screen. Make each once. Cells outside its fields must be blank."""

    name: str
    backdrop: int
    # What the state of the game decides. Causes go before effects, as only the first wrong one is reported.
    fields: tuple[Field, ...] = ()
    # Words and art that never change, each with what it must read as.
    fixed: tuple[tuple[Field, Hashable], ...] = ()
    # What is shown in passing, on the way to this page. Each reads as None while it shows nothing whole.
    watched: tuple[Field, ...] = ()
    # The watched fields go on changing while the program waits, so their readings come in any order and number.
    animated: bool = False


Page = PageLayout  # its name in the first release


class View(NamedTuple):
    """What the screen should show when the program next waits for a key."""

    page: PageLayout
    values: tuple[Hashable, ...] = ()  # one for each of page.fields
    passing: tuple[tuple[Hashable, ...], ...] = ()  # for each of page.watched, its readings since the last key
    sounds: tuple[Chord, ...] | None = None  # all that the last key set off, without rests; None is not judged
    # Whole screens on the way here, such as announcements: in order, each with the seconds that it must stand.
    stills: tuple[tuple[View, float], ...] = ()


def lasting(*tunes: Iterable[Note]) -> float:
    """The seconds that some tunes take, one after another."""
    return sum(note.milliseconds for tune in tunes for note in tune) / 1000


class Scenario(NamedTuple):
    """Plays from the title screen on. What they have in common at the start is played once."""

    name: str
    plays: Callable[[], Iterable[Sequence[Move]]]
    once: bool = False  # too long to play again in a second BASIC, unless the verification is thorough
    essential: int = 0  # so many of the first plays are needed for coverage, so a sample of the plays has them all


class RulesReached(NamedTuple):
    """How much of the rules in a spec its scenarios reach. Each gap says what does not happen, and where."""

    statements: int
    statements_reached: int
    branches: int
    branches_taken: int
    gaps: tuple[tuple[str, Place], ...]


G = TypeVar("G", bound=Game)
S = TypeVar("S")
Player: TypeAlias = Callable[[G, Random], str]  # gives the keys of its next move


class Referee(ABC, Generic[G]):
    """All that the verifier knows of one spec, as built for one dialect."""

    # How RND becomes dice. Each throw of the reference starts on a new RND, and takes up to this many dice from
    # each: its digits in the base of the dice's sides, first digit first, plus 1. Digits left over are not used.
    dice_per_rnd: int = 1

    # Whether the game reads the joystick. Its five moves are then tried in every state, as keys are.
    joystick: bool = False

    # Console seconds, which the verifier adds to its own time limits: the most that one key's tunes, pauses and
    # computer's moves can take, and the longest pause that a key could cut short.
    longest_move: float = 0.0
    longest_pause: float = 0.0

    # The turns of whole games that a thorough verification plays in each run.
    thorough_turns: int = 10_000

    # The events that a verification should bring about. The report names those that it does not.
    goals: Sequence[str] = (TURN, GAME_OVER)

    # How many people can play together, and how many `tigen simulate` seats unless it is told.
    people: range = range(1, 2)
    usual_people: int = 1

    @abstractmethod
    def new_game(self) -> G:
        """The reference model at the title screen."""

    @abstractmethod
    def view(self, game: G) -> View:
        """What the screen should show. This is called after every key, so keep it quick."""

    def rule(self, game: G, field: Field) -> str:
        """The rule that is broken if `field` is wrong after the last key."""
        return field.rule

    def opening(self) -> str:
        """The fewest keys from the title screen to the first move of a game. As it stands, the number of people."""
        return str(self.people[0])

    @abstractmethod
    def input_states(self) -> Mapping[str, Sequence[Move]]:
        """A way from the title screen to each state in which keys mean something else. Every key is tried in each."""

    @abstractmethod
    def scenarios(self, thorough: bool) -> Sequence[Scenario]:
        """The finite spaces and the boundaries. Each scenario runs on one core, and those of one name are added up."""

    def plan(self, thorough: bool) -> Hashable:
        """Whatever the scenarios need that is slow to work out. It goes to `adopt` in the other processes."""
        return None

    def adopt(self, plan: Any) -> None:
        """Use the plan of another process."""
        return

    def rules_reached(self, thorough: bool) -> RulesReached | None:
        """None, unless the spec has code of its own."""
        return None

    @abstractmethod
    def tactics(self) -> Mapping[str, Callable[[G, Random], Sequence[Move]]]:
        """Ways to steer any game towards a rare state. A tactic may play on the game that it is given."""

    @abstractmethod
    def random_keys(self, game: G, random: Random) -> str:
        """The keys of a legal move at random, in any state: they also start a game, and another after it."""

    @abstractmethod
    def greedy_keys(self, game: G, random: Random) -> str:
        """Like `random_keys`, for a player who looks one move ahead."""

    def typical_keys(self, game: G, random: Random) -> str:
        """Like `random_keys`, for the player whose turns are timed."""
        return self.random_keys(game, random)

    def moves_timed(self, game: G) -> int:
        """Where every key of a turn is timed: 1 if the last key was one, and 1 for each move of the computer after it.

        Otherwise it is always 0, and a turn's time is that of the key which ends it.
        """
        return 0

    # The rest is for `tigen simulate`. As it stands, it suits a game for one person that is not won or lost.

    def usual_games(self) -> int:
        """How many games to play, unless told."""
        return 1000

    def opening_for(self, people: int) -> str:
        """Like `opening`, for so many people."""
        return self.opening() if people == self.people[0] else str(people)

    def seat(self, game: G) -> int:
        """Whose move it is, from 0."""
        return 0

    def winners(self, game: G) -> Collection[int]:
        """The seats of those who have won a game that is over."""
        return ()

    def name_of_move(self, game: G, keys: str) -> str:
        """What to count these keys as, which a player is about to press."""
        return "move"

    def players(self) -> Mapping[str, Player[G]]:
        return {"random": self.random_keys, "greedy": self.greedy_keys}

    def player_of(self, strategy: Callable[[G], Any]) -> Player[G]:
        """The player for a function of an author's, which is given the reference model and returns keys."""
        return lambda game, _random: strategy(game)


@dataclass(frozen=True)
class Family(Generic[S]):
    """A kind of game, with specs of type S."""

    template: str  # below templates/
    tables: Callable[[S, Dialect], Mapping[str, Any]]  # the template's variables, besides `spec` and `dialect`
    referee: Callable[[S, Dialect], Referee[Any]]
