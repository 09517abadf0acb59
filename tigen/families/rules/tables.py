"""What the templates of rule games need besides the spec."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tigen.basic.dialect import Dialect
from tigen.families.drawing import drawing
from tigen.families.rules.displays import Display, names_of_seats, stale_flags
from tigen.families.rules.lowering.program import Program, StaleFlag
from tigen.families.rules.lowering.terms import Array
from tigen.families.tumbling import Tumbling
from tigen.rules.art import DOWN
from tigen.rules.base import HOOKS, Rules
from tigen.rules.game import Game
from tigen.rules.moves import Action, Binding, Move
from tigen.rules.panels import Icons
from tigen.rules.screens import Screens
from tigen.rules.state import Bag, Best, Cursor, Dice, Many, Typed, number_of, starting_values
from tigen.schema.charset import Characters
from tigen.schema.keys import key_code
from tigen.schema.scene import Scene, Shape


class Key(NamedTuple):
    """A binding, and the numbers of the phases in which it holds: none if it holds in all."""

    binding: Binding
    phases: list[int]


def lowered(spec: Game, screens: Screens) -> tuple[Program, list[Display]]:
    """The class as BASIC. It is lowered once beforehand, to learn what the widgets read and how the rules store."""
    survey, displays = _lowered(spec, screens, {})
    return _lowered(spec, screens, stale_flags(displays, survey))


def _lowered(spec: Game, screens: Screens, flags: dict[str, StaleFlag]) -> tuple[Program, list[Display]]:
    program = Program(spec, flags)
    for move in spec.rules.declared.moves:
        program.move(move)
    for hook in HOOKS:
        if hook != "computer" or spec.has_computer:
            program.hook(hook)
    whole = screens.board + screens.hints
    return program, [Display(program, each, n, whole.scene) for n, each in enumerate(whole.panels, 1)]


def tables(spec: Game, dialect: Dialect) -> dict[str, object]:
    screens, declared = Screens(spec, dialect), spec.rules.declared
    program, displays = lowered(spec, screens)
    characters = screens.characters(program.words)
    variables = list(declared.variables.values())
    dice = program.dice_sets
    lists = [each for each in variables if isinstance(each, Many)]
    fills, others = _fills(program, lists, displays)
    arrays: list[Any] = [program.term_of(each) for each in others]
    controls = {program.name_of(each) for each in variables if isinstance(each, Cursor | Typed)}
    moves = [(program.gate(None, each), program.guard(None, each), program.move(each), each) for each in declared.moves]
    changing = program.changed_within_a_turn()
    upright = DOWN.shapes(screens.accent)[0]
    board, uprights = _without_uprights(screens.board.scene + screens.hints.scene, upright)
    return {
        "program": program,
        "screens": screens,
        "displays": displays,
        "characters": characters,
        "inks": {number: (int(ink.foreground), int(ink.background)) for number, ink in characters.inks.items()},
        "draw": lambda scene: drawing(scene, characters),
        "board": drawing(board, characters),
        "uprights": [(*run, characters.codes.get(upright)) for run in uprights],
        "name_of": program.name_of,
        "names_of_seats": partial(names_of_seats, program),
        "player": program.name_of(Rules.player),
        "players": program.name_of(Rules.players),
        "scalars": [each for each in variables if not isinstance(each, Many | Best)],
        "bests": [each for each in variables if isinstance(each, Best)],
        "lists": lists + [part for each in dice for part in (each.held, each.kind)],
        "fills": fills,
        "list_resets": [program.reset(array) for array in arrays if isinstance(array, Array)],
        "dice_sets": dice,
        "tumbling": _tumbling(displays, characters),
        "bags": [each for each in variables if isinstance(each, Bag)],
        "starting_values": starting_values,
        "hooks": {name: program.hook(name) for name in HOOKS if name != "computer" or spec.has_computer},
        "moves": moves,
        "refuses": any(each and each.result for gate, guard, _, _ in moves for each in (gate, guard)),
        "game_keys": _keys(spec),
        "cursor_phases": {each: _phases(_moves_of(spec, each)) for each in variables if isinstance(each, Cursor)},
        "rarely_changed": [each for each in displays if each.reads.isdisjoint(changing)],
        "moved_in_play": program.changes_of("computer").union(*(rest.block.changes for _, _, rest, _ in moves)),
        "hints_read_controls": any(display.is_hint and display.reads & controls for display in displays),
        "start_key": key_code(spec.start_key),
        "help_key": key_code(spec.help_key),
    }


def _fills(
    program: Program, lists: list[Many[Any]], displays: list[Display]
) -> tuple[dict[int, list[tuple[str, int]]], list[Many[Any]]]:
    """By length, the arrays that a new game fills with one value, and so can share a loop; and the other lists."""
    fills: dict[int, list[tuple[str, int]]] = defaultdict(list)
    others = []
    for each in lists:
        name, (start, *different) = program.name_of(each), set(starting_values(each))
        has_a_proc = any(array.name == name for array in program.resets.values())
        has_parts = isinstance(each, Dice) and (len(each.kinds) > 1 or name in program.tallied)
        if different or len(each.shape) > 1 or has_a_proc or has_parts:
            others.append(each)
            continue
        length = each.shape[0] or program.spec.seats
        fills[length].append((name, start))
        if isinstance(each, Dice) and program.holds(each):
            fills[length].append((program.name_of(each.held), 0))
    for display in displays:
        if len(display.indexes) == 1 and not (display.once or display.strip):
            fills[display.panel.axes[0].length].append((f"seen_{display.number}", display.at_first))
    return fills, others


def _tumbling(displays: list[Display], characters: Characters) -> dict[Display, Tumbling]:
    """The first panel of dice, which tumble on a cartridge. There are spare characters for only one kind."""
    for display in displays:
        source, look = display.panel.source, display.look
        if isinstance(source, Dice) and isinstance(look, Icons):
            return {display: Tumbling(characters, [each for each in look.pictures.values() if each], look.width)}
    return {}


def _without_uprights(scene: Scene, upright: Shape) -> tuple[Scene, list[tuple[int, int, int]]]:
    """Take the upright lines out of a scene, as CALL VCHAR draws them in fewer bytes: a row, a column and a height."""
    lines: list[tuple[int, int, int]] = []
    for column, row in sorted((tile.column, tile.row) for tile in scene.tiles if tile.shape == upright):
        if lines and (lines[-1][0] + lines[-1][2], lines[-1][1]) == (row, column):
            lines[-1] = (*lines[-1][:2], lines[-1][2] + 1)
        else:
            lines.append((row, column, 1))
    return replace(scene, tiles=tuple(tile for tile in scene.tiles if tile.shape != upright)), lines


def _moves_of(spec: Game, cursor: Cursor) -> list[Move]:
    return [move for move in spec.rules.declared.moves if cursor in move.inputs]


def _phases(moves: list[Move]) -> list[int]:
    everywhere = any(not move.phases for move in moves)
    return [] if everywhere else sorted({number_of(phase) for move in moves for phase in move.phases})


def _keys(spec: Game) -> list[Key]:
    """Each key once. Moves that share a cursor, or a typed number, also share the keys that change it."""
    found: dict[tuple[object, ...], list[Binding]] = {}
    for binding in spec.rules.declared.bindings:
        move = binding.move if binding.action is Action.MAKE else None
        found.setdefault((binding.codes, binding.action, binding.variable, move), []).append(binding)
    return [Key(alike[0], _phases([binding.move for binding in alike])) for alike in found.values()]
