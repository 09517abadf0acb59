"""``Rules``, the class that a game's own class extends."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, overload

from tigen.rules.moves import Action, Binding, Move, bindings, move_of
from tigen.rules.state import MOST_PLAYERS, Choice, Number, Scalar, Variable
from tigen.rules.values import Numbers, RuleError
from tigen.schema.keys import key_code
from tigen.schema.record import SpecError, suggestion
from tigen.schema.sound import Note

if TYPE_CHECKING:
    from tigen.rules.reference import Play

HOOKS = ("start_game", "start_turn", "computer")

_NAMED_KEYS = ("SPACE", "ENTER", "LEFT", "RIGHT", "UP", "DOWN", "ERASE")

_Result = TypeVar("_Result")
_Method = TypeVar("_Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Example:
    method: Callable[[Any], None]
    dice: tuple[int, ...]
    players: int | None


def example(*, dice: Sequence[int] = (), players: int | None = None) -> Callable[[_Method], _Method]:
    """Make a method a test of the rules. It starts in a new game, may set variables and call moves, and asserts.

    `dice` are the sides that come up, in order. The method is not compiled, so it may be any Python.
    """

    def declare(method: _Method) -> _Method:
        method.example = Example(method, tuple(dice), players)  # type: ignore[attr-defined]
        return method

    return declare


def invariant(method: _Method) -> _Method:
    """Mark a method that must return True after every move. It is not compiled, so it may be any Python."""
    method.invariant = True  # type: ignore[attr-defined]
    return method


def tabulated(function: Callable[[tuple[int, ...]], _Result]) -> Callable[[Numbers], _Result]:
    """Work out a function of a roll when the game is built, so that the program only looks it up.

    The function is given the faces, lowest first, and may be any Python. Every die must show a face.
    """
    remembered = functools.cache(function)

    @functools.wraps(function)
    def of_dice(dice: Numbers) -> _Result:
        if min(dice) < 1:
            raise RuleError(f"{function.__name__}() is given a die with no face", hint="Test for 0 before the call.")
        return remembered(tuple(sorted(dice)))

    of_dice.tabulated = function  # type: ignore[attr-defined]
    return of_dice


@dataclass(frozen=True)
class Declarations:
    """All that a class of rules declares, in its order."""

    variables: dict[str, Variable[Any]]
    moves: tuple[Move, ...]
    bindings: tuple[Binding, ...]
    phase: Choice[Any] | None  # the variable that the moves' `during` refers to
    examples: tuple[Example, ...]
    invariants: tuple[Callable[[Any], bool], ...]
    has_computer: bool


class Rules:
    """The rules of a game: declare its variables in a subclass, and mark its moves with ``@move``."""

    player = Number(0, MOST_PLAYERS - 1)
    """Whose turn it is, from 0."""

    players = Number(1, MOST_PLAYERS)
    """How many are playing, with the computer's players among them."""

    declared: ClassVar[Declarations]
    _host: Play

    def start_game(self) -> None:
        """Called once, when every variable has its starting value."""

    def start_turn(self) -> None:
        """Called at the start of every turn, the first too."""

    def computer(self) -> None:
        """Define this to let the computer play. It calls the one move that it chooses, and that ends it."""

    def require(self, condition: object, reason: str = "") -> None:
        """Refuse the move unless `condition` holds, and show `reason`. It comes before the move changes anything."""
        if not condition:
            self._host.refuse(reason)

    @overload
    def can(self, move: Callable[[], None], /) -> bool: ...
    @overload
    def can(self, move: Callable[[int], None], place: int, /) -> bool: ...
    def can(self, move: Callable[..., None], /, *place: int) -> bool:
        """Whether a move would be allowed now: ``self.can(self.fill, box)``."""
        if (declared := move_of(move)) is None:
            raise RuleError("can() takes a move", hint="Write self.can(self.hold), with no brackets after the move.")
        return self._host.allows(declared, place)

    def random(self, low: int, high: int) -> int:
        """A number from `low` to `high`, each as likely as any other."""
        self._host.changing()
        if low > high:
            raise RuleError(f"no number lies from {low} to {high}")
        return low + self._host.throw(high - low + 1) - 1

    def name_of(self, player: int) -> str:
        """What the screen calls a player, for a message."""
        return self._host.names[self._seat(player)]

    def announce(self, message: str, tune: Sequence[Note] = (), seconds: float | None = None) -> None:
        """Bring the screen up to date, show a message, and play a tune.

        With `seconds`, the game then waits so long, and the message goes. Without, it stays until the next move.
        """
        self._host.announce(message, tuple(tune), seconds)

    def play_tune(self, tune: Sequence[Note]) -> None:
        self._host.changing()
        self._host.sounds += tuple(tune)

    def pause(self, seconds: float = 1) -> None:
        """Bring the screen up to date, and wait."""
        self._host.pause(seconds)

    def end_turn(self, next_player: int | None = None) -> None:
        """When this move is over, the turn passes to the next player, or to the one given."""
        self._host.changing()
        self._host.next_player = (self.player + 1) % self.players if next_player is None else self._seat(next_player)

    def end_game(self) -> None:
        """When this move is over, so is the game."""
        self._host.changing()
        self._host.ending = True

    def win(self, player: int) -> None:
        """End the game with this player as its winner. If it is called for several, they tie."""
        self.end_game()
        self._host.winners |= {self._seat(player)}

    def win_highest(self, scores: Numbers) -> None:
        """End the game, which is won by whoever has the highest of these scores."""
        self._win_with(max(scores), scores)

    def win_lowest(self, scores: Numbers) -> None:
        """End the game, which is won by whoever has the lowest of these scores."""
        self._win_with(min(scores), scores)

    def _win_with(self, best: int, scores: Numbers) -> None:
        for player, score in enumerate(scores):
            if score == best:
                self.win(player)

    def _seat(self, player: int) -> int:
        if not 0 <= player < self.players:
            raise RuleError(f"there is no player {player}: the players are 0 to {self.players - 1}")
        return int(player)

    if not TYPE_CHECKING:  # a type checker that saw this would allow any name to be set

        def __setattr__(self, name, value):
            self._host.changing()
            variable = self.declared.variables.get(name)
            if isinstance(variable, Scalar):
                self.__dict__[name] = self._host.checked(variable, value, name)
            elif variable is not None:
                raise RuleError(f"{name} is a list, and cannot be replaced", hint="Set its items, or use fill().")
            elif name in ("player", "players"):
                raise RuleError(f"{name} cannot be set", hint="end_turn(next_player) passes the turn to any player.")
            else:
                raise RuleError(f"{name} is not declared", hint=suggestion(name, self.declared.variables))

    def __init_subclass__(cls) -> None:
        members: dict[str, Any] = {}
        for ancestor in reversed(cls.__mro__):
            members |= vars(ancestor) if ancestor not in Rules.__mro__ else {}
        for name in vars(cls):
            if name in (*vars(Rules), "declared") and name not in HOOKS and not name.startswith("__"):
                raise SpecError("", f"every game already has something called {name!r}", "Choose another name.")
        if "__init__" in members:
            hint = "Declare variables in the class, as in total = Number(0, 99), and set them up in start_game(self)."
            raise SpecError("", f"{cls.__name__} cannot have an __init__", hint)
        variables = {name: member for name, member in members.items() if isinstance(member, Variable)}
        for name, variable in variables.items():
            if variable.name != name:
                raise SpecError("", f"{variable.name} and {name} are one variable", "Declare each by itself.")
        moves = tuple(declared for member in members.values() if (declared := move_of(member)))
        cls.declared = Declarations(
            variables=variables,
            moves=moves,
            bindings=_bindings(moves, variables),
            phase=_phase(moves, variables),
            examples=tuple(member.example for member in members.values() if hasattr(member, "example")),
            invariants=tuple(member for member in members.values() if hasattr(member, "invariant")),
            has_computer="computer" in members,
        )


def _phase(moves: Sequence[Move], variables: dict[str, Variable[Any]]) -> Choice[Any] | None:
    enums = list(dict.fromkeys(type(phase) for declared in moves for phase in declared.phases))
    if not enums:
        return None
    if len(enums) > 1:
        raise SpecError("", f"the moves' phases come from both {enums[0].__name__} and {enums[1].__name__}")
    holders = [each for each in variables.values() if isinstance(each, Choice) and each.enum is enums[0]]
    if len(holders) != 1:
        name = enums[0].__name__
        raise SpecError("", f"exactly one variable must hold the {name}", f"Declare phase = Choice({name}).")
    return holders[0]


def _bindings(moves: Sequence[Move], variables: dict[str, Variable[Any]]) -> tuple[Binding, ...]:
    found: list[Binding] = []
    for binding in (binding for declared in moves for binding in bindings(declared)):
        if binding.variable is not None and binding.variable not in variables.values():
            kind = type(binding.variable).__name__
            hint = f"Write 'choice = {kind}(...)' in the class, and then @move(choice, ...)."
            raise SpecError("", f"the {kind} of the move {binding.move.name!r} is not one of the variables", hint)
        for other in found:
            first, second = set(other.move.phases), set(binding.move.phases)
            shared = set(binding.codes) & set(other.codes)
            same = binding.action is not Action.MAKE and binding._replace(move=other.move) == other
            if shared and not same and (first & second or not first or not second):
                key = next((name for name in _NAMED_KEYS if key_code(name) in shared), chr(min(shared)))
                hint = "Give one of them another key, or give them different phases with during=."
                problem = f"the key {key} belongs both to {other.move.name!r} and to {binding.move.name!r}"
                raise SpecError("", problem, hint)
        found.append(binding)
    return tuple(found)
