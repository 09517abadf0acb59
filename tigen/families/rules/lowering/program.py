"""A whole class of rules as routines of structured BASIC, with the variables and tables that they need."""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from tigen.errors import Place, TigenError
from tigen.families.rules.lowering import calls, conditions, expressions, sequences, statements, tabulating, tens, terms
from tigen.families.rules.lowering.terms import GAME, Array, Items, Known, Num, Term, Text, literal
from tigen.families.rules.lowering.writer import ENDING, PASSING, SCREEN, TURN, Block, Facts, Line, Writer
from tigen.rules.base import HOOKS, Rules
from tigen.rules.game import Game
from tigen.rules.moves import Move
from tigen.rules.state import Choice, Dice, Flag, Many, Scalar, Variable
from tigen.schema.sound import Note

_LONGEST_COPIED = 16  # lines of a guard, of which each require() takes three


class StaleFlag(NamedTuple):
    """A BASIC variable that is set when something on the screen may be out of date.

    That of a long list has a `length`, and also says where: one more than the index of the only item that has
    changed, or more than `length` if several have. It is `lone` if between two redraws the rules set one item at
    most, and otherwise only reset the list.
    """

    name: str
    length: int = 0
    lone: bool = False

    def raised(self, index: Num | None = None) -> str:
        if index is None or not self.length:
            return f"{self.name} = {self.length + 1}"
        unless_first = "" if self.lone else f" - {self.length} * ({self.name} > 0)"
        return f"{self.name} = {terms.add(index, literal(1)).text}{unless_first}"


@dataclass
class Routine:
    """A PROC, or a FUNCTION if it has a `result`. `ranges` has one for each number that it is ever given."""

    name: str
    block: Block = field(default_factory=Block)
    result: Num | None = None
    ranges: list[tuple[float, float]] = field(default_factory=list)
    may_end: bool = False  # whether it can reach its last line
    ends_the_turn: bool = False  # whichever way it goes
    # What a move's guard leaves for the rest of the move.
    facts: Facts = None
    names: dict[str, Term] = field(default_factory=dict)


class Table(NamedTuple):
    name: str
    rows: list[list[str]]
    flat: bool


class Program:
    """Lowers routines as they are asked for.

    `flags` says which stores must be noted for the redraw. They follow from what the widgets' methods read, so a
    class is lowered twice: see `tables`.
    """

    def __init__(self, spec: Game, flags: Mapping[str, StaleFlag]) -> None:
        self.spec, self.rules, self.flags = spec, spec.rules, flags
        self.routines: dict[Hashable, Routine] = {}
        self.arrays: dict[str, int] = {}  # of routines, with their lengths
        self.tables: dict[Hashable, Table] = {}
        self.rolls: dict[Hashable, tabulating.RollTable] = {}
        self.tunes: dict[tuple[Note, ...], str] = {}
        self.notes: dict[tuple[int, int], str] = {}
        self.pauses: dict[float, str] = {}
        self.reasons: dict[tuple[str, ...], list[Line]] = {}  # the lines that show each, by their text
        self.resets: dict[str, Array] = {}
        self.tallied: set[str] = set()
        self.stored: dict[str, tuple[float, float]] = {}  # the range of all that is stored in each variable
        self.single_stores: set[str] = set()  # the lists of which an item is set outside any loop
        self.many_stores: set[str] = set()  # those of which several items may be set between two redraws
        self.words: set[str] = set()
        self.uses: set[str] = set()  # which parts of the frame the rules call
        self.wins: set[ast.AST] = set()  # the calls that name a winner
        self.ties = False  # whether there may be two
        self._names: dict[Hashable, str] = {}
        self._open: list[Callable[..., Any]] = []

    # Names

    def basic_name(self, key: Hashable, wish: str) -> str:
        """A name that nothing else has. BASIC does not tell capitals from small letters, as Python does."""
        if key not in self._names:
            name = re.sub("[^a-z0-9]+", "_", wish.lower()).strip("_")
            while name in self._names.values():
                name += "0"
            self._names[key] = name
        return self._names[key]

    def name_of(self, declared: Variable[Any]) -> str:
        return self.basic_name(declared, f"my_{declared.name}")

    def names_of(self, declared: Sequence[Variable[Any]]) -> list[str]:
        return list(map(self.name_of, declared))

    def term_of(self, declared: Variable[Any]) -> Num | Array:
        name, (fewest, most) = self.name_of(declared), self.spec.players
        if declared is Rules.player or declared is Rules.players:
            return terms.variable(name, *((0, most - 1) if declared is Rules.player else (fewest, most)))
        scalar = declared.scalar if isinstance(declared, Many) else declared
        assert isinstance(scalar, Scalar)
        kind = scalar.enum if isinstance(scalar, Choice) else bool if isinstance(scalar, Flag) else int
        if not isinstance(declared, Many):
            return terms.variable(name, scalar.low, scalar.high, kind)
        players = terms.variable(self.name_of(Rules.players), fewest, most)
        lengths = tuple(literal(length) if length else players for length in declared.shape)
        return Array(name, lengths, scalar.low, scalar.high, kind, declared=declared)

    @property
    def dice_sets(self) -> list[Dice]:
        return [each for each in self.rules.declared.variables.values() if isinstance(each, Dice)]

    @functools.cached_property
    def state(self) -> frozenset[str]:
        """The BASIC names of all that the rules can change."""
        parts = [part for dice in self.dice_sets for part in (dice.held, dice.kind)]
        return frozenset(self.names_of([*self.rules.declared.variables.values(), *parts]))

    def number_of(self, move: Move) -> int:
        return self.rules.declared.moves.index(move) + 1

    # What the routines ask the templates for

    def table(self, items: list[str], lengths: Sequence[int], suffix: str = "") -> str:
        rows = [items[start : start + lengths[-1]] for start in range(0, len(items), lengths[-1])]
        fresh = Table(f"table_{len(self.tables) + 1}{suffix}", rows, len(lengths) == 1)
        return self.tables.setdefault((tuple(items), tuple(lengths)), fresh).name

    def tune(self, notes: tuple[Note, ...]) -> str:
        return self.tunes.setdefault(notes, f"tune_{len(self.tunes) + 1}")

    def note(self, note: Note) -> str:
        """The PROC that plays any pitch as long and as loud as this note, and waits for its end."""
        return self.notes.setdefault((note.milliseconds, note.volume), f"note_{len(self.notes) + 1}")

    def pause(self, seconds: float) -> str:
        return self.pauses.setdefault(seconds, f"pause_{len(self.pauses) + 1}")

    def reason(self, lines: list[Line]) -> int:
        text = tuple(line.text for line in lines)
        self.reasons.setdefault(text, lines)
        return list(self.reasons).index(text) + 1

    def tally(self, dice: Dice) -> str:
        self.tallied.add(self.name_of(dice))
        return f"tally_{self.name_of(dice)}"

    def reset(self, array: Array) -> str:
        """The statement that puts a list, or a part of one, back as it started."""
        name = f"reset_{len(array.indexes)}_{array.name}"
        self.resets[name] = array
        return f"{name}({', '.join(index.text for index in array.indexes)})" if array.indexes else name

    def holds(self, dice: Dice) -> bool:
        """Whether any of these dice is ever held."""
        return self.stored.get(self.name_of(dice.held), (0, 0))[1] > 0

    def leaving(self, variables: frozenset[str]) -> list[int]:
        """The numbers of the moves that change none of these variables, and never end the turn."""
        moves = self.rules.declared.moves
        changes = [
            self.move(move).block.changes | {self.name_of(each) for each in move.inputs if isinstance(each, Variable)}
            for move in moves
        ]
        return [number for number, changed in enumerate(changes, 1) if changed.isdisjoint([TURN, *variables])]

    @functools.cached_property
    def multiples_of_ten(self) -> set[str]:
        """For when the whole class has been lowered."""
        return tens.multiples_of_ten(self)

    def note_store(self, name: str, low: float, high: float) -> None:
        before = self.stored.get(name, (low, high))
        self.stored[name] = min(low, before[0]), max(high, before[1])

    # Routines

    def routine(
        self, caller: Writer | None, function: Callable[..., Any], arguments: Sequence[Term], role: str = "helper"
    ) -> tuple[Routine, list[Num | Text]]:
        """The routine for a call, and the numbers and words to give it. Each different list or tune makes another."""
        given = [each for argument in arguments for each in _numbers_in(argument)]
        ranges = [(each.low, each.high) for each in given]
        key = (function, role, *(str if isinstance(each, Text) else _signature(each) for each in arguments))
        routine = self.routines.get(key)
        if routine is not None:
            ranges = [(min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(ranges, routine.ranges, strict=True)]
        if routine is None or ranges != routine.ranges:
            # A caller that was compiled before keeps the result's narrower range, which holds for what it passes.
            w = self._writer(caller, function, key, role)
            parameters: list[str] = []
            supply = iter(ranges)
            for name, argument in zip(inspect.signature(function).parameters, arguments, strict=True):
                if isinstance(argument, Text):
                    parameters.append(f"{w.local(name)}$")
                    w.names[name] = Text(parameters[-1])
                else:
                    w.names[name] = _received(w, name, argument, supply, parameters)
            self._open.append(function)
            statements.block(w, w.tree.body)
            self._open.pop()
            routine = self.routines[key] = replace(_finished(w, parameters), ranges=ranges)
        parts = (each for one in arguments for each in ([one] if isinstance(one, Text) else _numbers_in(one)))
        return routine, [each for each in parts if isinstance(each, Num | Text)]

    def _writer(self, caller: Writer | None, function: Callable[..., Any], key: Hashable, role: str) -> Writer:
        if function in self._open and caller:
            raise caller.mistake(f"{function.__name__}() calls itself, which BASIC cannot do", "Write a loop.")
        prefix = role if role in ("gate", "guard", "hint") else "do"
        w = Writer(self, function, _syntax(function), self.basic_name(key, f"{prefix}_{function.__name__}"))
        w.role = role
        return w

    def hook(self, name: str) -> Routine | None:
        assert name in HOOKS
        if (function := getattr(self.rules, name)) is getattr(Rules, name):
            return None
        return self.routine(None, function, [GAME], "computer" if name == "computer" else "move")[0]

    def changed_within_a_turn(self) -> set[str]:
        """What the computer may change, and the moves after which the turn may go on."""
        changed = set(self.changes_of("computer"))
        for move in self.rules.declared.moves:
            changed.update(self.name_of(each) for each in move.inputs if isinstance(each, Variable))
            changed.update(() if self.move(move).ends_the_turn else self.move(move).block.changes)
        return changed

    def changes_of(self, hook: str) -> set[str]:
        routine = self.hook(hook) if hook != "computer" or self.spec.has_computer else None
        return routine.block.changes if routine else set()

    def may_end_the_turn(self, move: Move) -> bool:
        return TURN in self.move(move).block.changes | self.changes_of("computer")

    @property
    def skips_turns(self) -> bool:
        return PASSING in self.changes_of("start_turn")

    @property
    def starts_with_the_first_turn(self) -> bool:
        return TURN not in self.changes_of("start_game")

    @property
    def ends_before_turns(self) -> bool:
        """Whether the game may be over when a turn is due to start."""
        moves = (self.move(move).block.changes for move in self.rules.declared.moves)
        return ENDING in self.changes_of("start_game").union(self.changes_of("computer"), *moves)

    @property
    def starts_quietly(self) -> bool:
        """Whether start_game and start_turn never redraw the screen."""
        return SCREEN not in self.changes_of("start_game") | self.changes_of("start_turn")

    def shown(self, function: Callable[..., Any], indexes: Sequence[Num]) -> Routine:
        """The routine of a method that a widget shows."""
        routine, _ = self.routine(None, function, [GAME, *indexes])
        w = Writer(self, function, _syntax(function), routine.name)
        if routine.result is None:
            raise w.mistake(f"a widget shows {function.__name__}(), so that must return a number")
        if routine.block.changes:
            raise w.mistake(
                f"a widget shows {function.__name__}(), so that must change nothing", node=routine.block.first_change
            )
        return routine

    def gate(self, caller: Writer | None, move: Move) -> Routine | None:
        """The require()s at the very top of a move that do not name its argument, so that a hint tries them once."""
        length = _gate_length(_syntax(move.method), move)
        return self._refusing(caller, move, "gate", slice(length), None) if length else None

    def guard(self, caller: Writer | None, move: Move) -> Routine:
        """The rest of a move as far as its last require(), which runs once its gate has been passed."""
        tree = _syntax(move.method)
        part = slice(_gate_length(tree, move), _guard_length(tree))
        return self._refusing(caller, move, "guard", part, self.gate(caller, move))

    def _refusing(self, caller: Writer | None, move: Move, name: str, part: slice, gate: Routine | None) -> Routine:
        """A FUNCTION that gives 0, or the number of a reason, or -1 to refuse with none."""
        key = (move, name)
        if key in self.routines:
            return self.routines[key]
        w = self._writer(caller, move.method, key, name)
        game, *place = list(inspect.signature(move.method).parameters)[: 1 if name == "gate" else 2]
        w.names[game], w.role = GAME, "guard"
        w.facts = gate.facts if gate else calls.in_phase(w, move).yes
        if place and move.choices:
            w.bind(place[0], terms.variable("given", 0, move.choices - 1))
        self._open.append(move.method)
        statements.block(w, w.tree.body[part])
        self._open.pop()
        if w.block.changes:
            hint = "Put every require() first: a move that is refused must leave the game as it was."
            raise w.mistake("this changes the game before the move's last require()", hint, w.block.first_change)
        refuses, facts = bool(w.results), w.facts
        w.emit("RETURN 0")
        w.results, w.facts = [terms.variable("refusal")], None
        routine = _finished(w, ["given"] * len(place))
        self.routines[key] = replace(routine, result=routine.result if refuses else None, facts=facts, names=w.names)
        return self.routines[key]

    def move(self, move: Move) -> Routine:
        """The rest of a move, which runs straight after its guard."""
        if move in self.routines:
            return self.routines[move]
        guard, w = self.guard(None, move), self._writer(None, move.method, move, "move")
        w.facts = guard.facts
        w.start_with_a_fresh_screen()
        for name, found in guard.names.items():
            # It takes copies, because it may try its own guard again with can().
            if isinstance(found, Num):
                w.bind(name, w.known(found))
            elif isinstance(found, Array) and found.own:
                w.names[name] = sequences.filled(w, sequences.series(w, found))
            else:
                w.names[name] = expressions.steady(w, found)
        statements.block(w, w.tree.body[_guard_length(w.tree) :])
        self.routines[move] = _finished(w, [])
        return self.routines[move]

    def hint(self, move: Move) -> Routine:
        """A FUNCTION that gives 1 if the move can be made with any argument."""
        w = self._writer(None, move.method, (move, "hint"), "hint")
        w.node = w.tree.decorator_list[0] if w.tree.decorator_list else w.tree

        def succeed() -> None:
            w.emit("RETURN 1")
            w.results.append(literal(1))
            w.facts = None

        def attempt(argument: Term | None = None) -> None:
            given = argument if isinstance(argument, Num) else None
            conditions.branch(w, calls.passes(w, self._for_hint(self.guard(w, move)), given), succeed)

        def attempt_all() -> None:
            if move.typed or self.guard(None, move).result is None:
                succeed()
            elif move.choices:
                statements.loop(w, sequences.counting(w, literal(0), literal(move.choices), 1), attempt)
            else:
                attempt()

        tests: list[Callable[[], conditions.Test]] = [partial(calls.in_phase, w, move)]
        if not move.typed:
            tests.append(lambda: calls.passes(w, self._for_hint(self.gate(w, move)), None))
        conditions.branch(w, conditions.every(w, tests), attempt_all)
        w.results += [literal(0)] * (w.facts is not None)
        w.emit("RETURN 0")
        w.facts = None
        self.routines[move, "hint"] = _finished(w, [])
        return self.routines[move, "hint"]

    def _for_hint(self, guard: Routine | None) -> Routine | None:
        """A copy of a short gate or guard. Each then has one caller, so the passes turn its results into jumps."""
        if guard is None or guard.result is None or len(guard.block.lines) > _LONGEST_COPIED:
            return guard
        key = (guard.name, "copy")
        name, (heading, *body) = self.basic_name(key, f"hint_{guard.name}"), guard.block.lines
        lines = [heading._replace(text=heading.text.replace(guard.name, name, 1)), *body]
        self.routines[key] = replace(guard, name=name, block=replace(guard.block, lines=lines))
        return self.routines[key]


def _finished(w: Writer, parameters: list[str]) -> Routine:
    numbers = [each for each in w.results if each is not None]
    if numbers and (w.facts is not None or None in w.results):
        raise w.mistake(
            f"{w.function.__name__}() can reach its end without returning a number", "End it with a 'return'."
        )
    word, result = "PROC", None
    if numbers:
        kinds = {each.kind for each in numbers}
        if len(kinds) > 1 and any(map(terms.is_plain_enum, kinds)):
            raise w.mistake(f"{w.function.__name__}() returns different kinds of thing")
        kind = functools.reduce(terms.either_kind, kinds)
        word, result = "FUNCTION", Num("", min(n.low for n in numbers), max(n.high for n in numbers), kind=kind)
    body, w.block.lines = w.block.lines, []
    w.close(f"{word} {w.name}({', '.join(parameters)})" if parameters or numbers else f"{word} {w.name}")
    w.block.lines += body
    if numbers and not (body and body[-1].text.startswith("RETURN")):
        w.close("RETURN 0")  # the ranges prove that this is never reached, but structured BASIC cannot see that
    w.close(f"END {word}")
    ends_the_turn = TURN in (w.facts or ()) and not w.results
    return Routine(w.name, w.block, result, may_end=w.facts is not None, ends_the_turn=ends_the_turn)


def _guard_length(tree: ast.FunctionDef) -> int:
    """How many of a move's statements there are, up to the last with a require()."""
    requires = [
        place
        for place, statement in enumerate(tree.body, 1)
        if any(isinstance(part, ast.Attribute) and part.attr == "require" for part in ast.walk(statement))
    ]
    return max(requires, default=0)


def _gate_length(tree: ast.FunctionDef, move: Move) -> int:
    if move.choices is None:
        return 0
    place, length = tree.args.args[1].arg, 0
    for statement in tree.body[: _guard_length(tree)]:
        if not isinstance(statement, ast.Expr) or any(getattr(part, "id", "") == place for part in ast.walk(statement)):
            break
        length += 1
    return length


def _signature(argument: Term) -> Hashable:
    """What a routine is compiled for, of one argument."""
    match argument:
        case Num(kind=kind):
            return kind
        case Items(items=items):
            return tuple(map(_signature, items))
        case Array():
            return argument.name, len(argument.indexes), argument.offset
        case Known(value=value):
            return id(value)
    return argument


def _numbers_in(argument: Term) -> Iterator[Num | Array]:
    """The parts of an argument that have a range."""
    match argument:
        case Num():
            yield argument
        case Items(items=items):
            for item in items:
                yield from _numbers_in(item)
        case Array(indexes=indexes):
            yield argument
            yield from indexes


def _received(
    w: Writer, name: str, argument: Term, ranges: Iterator[tuple[float, float]], parameters: list[str]
) -> Term:
    """An argument as its routine sees it. Each of its numbers is a parameter."""
    receive = partial(_received, w, ranges=ranges, parameters=parameters)
    match argument:
        case Num(kind=kind):
            parameters.append(w.local(name))
            w.learn(terms.variable(parameters[-1]), *next(ranges))
            return terms.variable(parameters[-1], kind=kind)
        case Items(items=items):
            parts = [receive(f"{name}.{place}", item) for place, item in enumerate(items)]
            return Items(tuple(w.known(part) if isinstance(part, Num) else part for part in parts))
        case Array(indexes=indexes):
            low, high = next(ranges)
            received: list[Any] = [receive(f"{name}.{place}", index) for place, index in enumerate(indexes)]
            return replace(argument, low=low, high=high, indexes=tuple(received))
    assert isinstance(argument, Known | Text)
    return argument


@functools.lru_cache(maxsize=16)
def _functions(source: str) -> dict[int, ast.FunctionDef]:
    """By the line that Python gives as a function's first, which is that of its first decorator."""
    found = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {min([node.lineno, *(each.lineno for each in node.decorator_list)]): node for node in found}


def _syntax(function: Callable[..., Any]) -> ast.FunctionDef:
    code = function.__code__
    tree = _functions("".join(linecache.getlines(code.co_filename))).get(code.co_firstlineno)
    if tree is None or tree.name != code.co_name:
        place = Place(code.co_filename, code.co_firstlineno)
        raise TigenError(f"the text of {code.co_name} cannot be read", place, "Write it with def, in a file.")
    return tree
