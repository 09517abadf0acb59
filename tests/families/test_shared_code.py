"""A mistake must not sit on both sides of the verifier. These tests watch which functions each side calls.

The reference models share none with the programs. The screen readers share the layout, so a fault is planted in each
such function in turn: either the reader still asks for the right facts, or the verification fails.
"""

import dataclasses
import dis
import functools
import gc
import sys
from functools import cache, cached_property
from inspect import isgenerator

import pytest

from tests.families.variants import broken_rules, rules_broken_by
from tigen.basic.dialect import Dialect
from tigen.compiler.pipeline import compile_game
from tigen.errors import TigenError
from tigen.families import family_of
from tigen.families.contract import play
from tigen.families.conveyor.reference import Game
from tigen.schema.loading import load_spec
from tigen.verify.checks.plan import whole_games
from tigen.verify.harness.rules import MEMORY

GAMES = ["pig", "five-dice", "dice-factory"]
WATCHED = ("tigen.families.", "tigen.schema.")
SLOW_TO_FILL = ("tigen.families.conveyor.tables",)  # with the search for a perfect hash
# A fault in one of these changes what both sides take to be right. They decide words and art, and no rule.
WORDS_AND_ART = {"key_name", "fill_in", "layout", "tread_length"}


@cache
def caches():
    found = (each for each in gc.get_objects() if isinstance(each, functools._lru_cache_wrapper))
    return [each for each in found if each.__module__.startswith(WATCHED) and each.__module__ not in SLOW_TO_FILL]


def forget():
    for each in caches():
        each.cache_clear()


def functions_called(action):
    """By module and name. A comprehension or an inner function goes with the function that holds it."""
    called = set()

    def note(frame, event, _):
        module, code = frame.f_globals.get("__name__", ""), frame.f_code
        if event == "call" and module.startswith(WATCHED) and "<" not in code.co_qualname + code.co_filename:
            called.add((module, code.co_qualname))

    forget()
    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(None)
    return called


def referee_of(spec):
    return family_of(spec).referee(spec, Dialect.XB)


@cache
def sides(name):
    """The spec, some play, and the functions that building its programs calls."""
    spec = load_spec(name)
    compile_game(spec, Dialect.XB, optimise=False)
    built = functions_called(lambda: [compile_game(spec, each, optimise=False) for each in Dialect])
    return spec, whole_games(referee_of(spec), "shared", games=4), built


def facts(spec, moves):
    """What the reader asks the screen to show after each move, without the spaces that place it."""
    referee = referee_of(spec)
    game, asked = referee.new_game(), []
    for move in moves:
        play(game, move)
        view = referee.view(game)
        asked.append(tuple(value.strip() if isinstance(value, str) else value for value in view.values))
    return asked


@pytest.mark.parametrize("name", GAMES)
def test_a_reference_model_calls_nothing_that_a_build_calls(name):
    spec, moves, built = sides(name)
    referee = referee_of(spec)

    def play_all():
        game = referee.new_game()
        for move in moves:
            play(game, move)

    modelled = functions_called(play_all)
    assert len(modelled) > 5
    assert modelled & built == set()


def spoilt(value):
    """The same kind of thing, a little wrong; or the same, if it holds nothing that can be."""
    if isinstance(value, bool):
        return not value
    if type(value) is int:
        return value - 1
    if type(value) is str:
        return value[:-1] + ("7" if value.endswith("8") else "8")
    if isgenerator(value):
        return iter(spoilt(list(value)))
    if isinstance(value, tuple | list) and value:
        items = [*value[:-1], spoilt(value[-1])]
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    if isinstance(value, dict) and value:
        return dict(zip(value, spoilt(list(value.values())), strict=True))
    if dataclasses.is_dataclass(value):
        for field in reversed(dataclasses.fields(value)):
            if (wrong := spoilt(getattr(value, field.name))) != getattr(value, field.name):
                return dataclasses.replace(value, **{field.name: wrong})
    return value


def plant(patch, module, name, attribute):
    """Spoil what a function returns, or the attribute that it sets if it is a constructor."""
    *classes, last = name.split(".")
    owner = functools.reduce(getattr, classes, sys.modules[module])
    right = vars(owner)[last]
    function = next((getattr(right, inner) for inner in ("fget", "func", "__func__") if hasattr(right, inner)), right)

    def wrong(*arguments, **keywords):
        result = function(*arguments, **keywords)
        if attribute:
            vars(arguments[0])[attribute] = spoilt(vars(arguments[0])[attribute])
        return spoilt(result)

    if classes:
        kind = property if isinstance(right, cached_property) else type(right)
        patch.setattr(owner, last, kind(wrong) if kind in (property, classmethod, staticmethod) else wrong)
    for importer in [each for name, each in sys.modules.items() if name.startswith(WATCHED) and not classes]:
        if vars(importer).get(last) is right:
            patch.setattr(importer, last, wrong)


def faults_in(module, name):
    if not name.endswith(".__init__"):
        return [(module, name, None)]
    code = getattr(sys.modules[module], name.split(".")[0]).__init__.__code__
    stored = {each.argval for each in dis.get_instructions(code) if each.opname == "STORE_ATTR"}
    return [(module, name, attribute) for attribute in sorted(stored)]


def hides_a_wrong_fact(spec, moves, right):
    try:
        return facts(spec, moves) != right and broken_rules(spec, Dialect.XB, only=()) <= {MEMORY}
    except (TigenError, ValueError, LookupError, AttributeError, TypeError):  # no verification passes then
        return False


@pytest.mark.parametrize("name", GAMES)
def test_a_fault_in_what_a_reader_shares_with_a_build_hides_no_wrong_fact(name):
    spec, moves, built = sides(name)
    right = facts(spec, moves)
    shared = functions_called(lambda: facts(spec, moves)) & built
    assert shared
    hidden = []
    for fault in [fault for function in sorted(shared) for fault in faults_in(*function)]:
        with pytest.MonkeyPatch.context() as patch:
            plant(patch, *fault)
            forget()
            if hides_a_wrong_fact(spec, moves, right):
                hidden.append(fault[2] or fault[1])
    forget()
    assert set(hidden) <= WORDS_AND_ART


def test_a_shared_rule_fact_would_be_noticed(monkeypatch):
    spec = dataclasses.replace(load_spec("dice-factory"), score_digits=1)
    moves = whole_games(referee_of(spec), "shared", games=4)
    right = facts(spec, moves)
    monkeypatch.setattr(Game, "top_score", property(lambda game: game.spec.top_score, lambda *_: None), raising=False)
    plant(monkeypatch, "tigen.families.conveyor.schema", "ConveyorSpec.top_score", None)
    assert hides_a_wrong_fact(spec, moves, right)


@pytest.mark.parametrize(
    ("name", "fault", "only"),
    [
        (
            "five-dice",
            ("tigen.families.scorecard.rows", "Card.__init__", "upper_count"),
            "the subtotal round the bonus",
        ),
        ("five-dice", ("tigen.families.scorecard.rows", "Card.joker_box", None), "jokers"),
        ("dice-factory", ("tigen.families.conveyor.schema", "ConveyorSpec.top_score", None), "the top score"),
        ("pig", ("tigen.schema.keys", "key_code", None), ""),
    ],
)
def test_a_fault_in_a_rule_fact_of_the_programs_side_is_caught(name, fault, only, monkeypatch):
    spec = load_spec(name)
    spec = dataclasses.replace(spec, score_digits=3) if name == "dice-factory" else spec
    plant(monkeypatch, *fault)
    program = compile_game(spec, Dialect.XB, optimise=False).program
    assert rules_broken_by(program, spec, Dialect.XB, only=(only,)) - {MEMORY}
