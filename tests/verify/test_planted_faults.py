"""Realistic mistakes in the templates, the passes and the tokeniser. Each must be caught, and shrunk."""

from dataclasses import replace

import pytest

from tests.verify.subjects import edit_template, first_mismatch
from tigen.api.verification import built_subject, spec_of
from tigen.basic import printer
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.compiler import optimiser
from tigen.verify.harness import rules

TI, XB = Dialect
GAMES = {"conveyor": "dice-factory", "scorecard": "yachtzee", "pig": "pig", "library": "pig"}
MANY = None  # the fault needs more than five moves

# The dialect and the template; what it says, and what it says instead; the rule broken, and the most moves to show it.
IN_TEMPLATES = {
    "double time at 50": (
        XB, "conveyor/gauges.bas.j2",
        "spec.meter.double_time_above", "(spec.meter.double_time_above - 1)", "the belt", MANY,
    ),
    "scan from the left": (
        XB, "conveyor/board_xb.bas.j2",
        "range(spec.columns - 1, 1, -1) | batch(4)", "[range(2, spec.columns)]", "the top row", 5,
    ),
    "Chance not restored": (
        XB, "conveyor/pages.bas.j2",
        "chances = {{ spec.chances }}", "IF score = 0 THEN chances = 1", "the lights and the dot", MANY,
    ),
    "a stale digit in the score": (
        TI, "conveyor/gauges.bas.j2", "IF rise <= figure THEN RETURN", "RETURN", "the points of Chance", MANY,
    ),
    "a die drawn with wrong pips": (
        TI, "conveyor/pages.bas.j2",
        "  load_hand_tables\n", "  die_part_0(4) = die_part_0(5)\n  load_hand_tables\n", "the belt", 5,
    ),
    "a replaced die costs nothing": (XB, "conveyor/actions.bas.j2", "{{ cost.replace }}", "0", "the meter", 5),
    "lights left on": (
        XB, "conveyor/hands.bas.j2", '{{ screen.blank(stage.lights_row, "low", 5) }}', "", "the lights and the dot", 5,
    ),
    "no lights": (
        XB, "conveyor/hands.bas.j2", '{{ screen.put(stage.lights_row, "low", glyph.light, 5) }}', "", "the scan", 5,
    ),
    "game over at 100": (XB, "conveyor/main.bas.j2", "UNTIL meter > limit", "UNTIL meter >= limit", "the belt", MANY),
    "the best score forgotten": (
        XB, "conveyor/pages.bas.j2", "IF score > best THEN", "IF score THEN", "the best score", MANY,
    ),
    "the bonus at 64": (XB, "scorecard/card.bas.j2", "subtotal(player) >= {{", "subtotal(player) > {{", "Bonus", MANY),
    "the total kept from the last game": (XB, "scorecard/card.bas.j2", "    total(player) = 0\n", "", "Total", MANY),
    "the computer holds late": (TI, "pig/turn.bas.j2", "turn_total >= {{", "turn_total > {{", "dice", 5),
    "a held key repeats": (TI, "library/keys.j2", "UNTIL _s > 0", "UNTIL _s", rules.HELD_KEY, 5),
    "lower case ignored": (TI, "library/keys.j2", "CALL KEY(3,", "CALL KEY(0,", rules.LOWER_CASE, 5),
    "no RANDOMIZE": (XB, "library/keys.j2", '{{ "RANDOMIZE" if randomize }}', "", rules.FRESH_DICE, 5),
    "the same seed for every key": (TI, "library/keys.j2", '"RANDOMIZE" if', '"RANDOMIZE 7" if', rules.FAIR_DICE, 5),
}  # fmt: skip


def assert_caught(subject, rule, most_moves):
    mismatch = first_mismatch(subject)
    assert mismatch, "the fault was not caught"
    assert mismatch.rule == rule, mismatch.message
    assert most_moves is MANY or len(mismatch.moves or ()) <= most_moves


@pytest.mark.parametrize("fault", IN_TEMPLATES)
def test_a_fault_in_a_template_is_caught(fault, tmp_path):
    dialect, template, old, new, rule, most_moves = IN_TEMPLATES[fault]
    spec = spec_of(GAMES[template.split("/")[0]])
    folder = edit_template(tmp_path, template, old, new)
    assert_caught(built_subject(spec, dialect, folder, optimise=False), rule, most_moves)


def careless_inversion(node):
    """Takes "not greater" to mean "less"."""
    other = {"<=": "<", ">=": ">", "<": "<=", ">": ">="}
    return replace(node, operator=other[node.operator]) if getattr(node, "operator", None) in other else node


def rnd_folded(node):
    return s.Number(".5") if node == s.Function("RND") else node


def int_dropped(node):
    return node.arguments[0] if isinstance(node, s.Function) and node.name == "INT" else node


def first_zero_is_for_ever(node):
    """Variables start at 0, so the pass thinks that setting one to 0 does nothing."""
    return replace(node, value=node.targets[0]) if isinstance(node, s.Assign) and node.value == s.Number("0") else node


def tail_call_without_return(node):
    return s.Goto(node.target) if isinstance(node, s.Gosub) else node


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (careless_inversion, "names"),
        (rnd_folded, "score"),
        (int_dropped, "dice"),
        (first_zero_is_for_ever, rules.STOPS),
        (tail_call_without_return, rules.STOPS),
    ],
)
def test_a_fault_in_a_pass_is_caught(change, rule, monkeypatch):
    optimise = optimiser.optimise

    def with_a_faulty_pass(code, *profile, **options):
        steps = tuple(replace(step, statement=s.rewrite(step.statement, change)) for step in code.steps)
        return optimise(replace(code, steps=steps), *profile, **options)

    monkeypatch.setattr(optimiser, "optimise", with_a_faulty_pass)
    assert_caught(built_subject(spec_of("pig"), TI), rule, 5)


def swapped(first, second):
    return {**printer.TOKENS, first: printer.TOKENS[second], second: printer.TOKENS[first]}


IN_THE_TOKENISER = {
    "< and > swapped": ("TOKENS", swapped("<", ">"), "names"),
    "* and / swapped": ("TOKENS", swapped("*", "/"), "names"),
    "strings lose their outer spaces": (
        "_counted",
        lambda code, text, counted=printer._counted: counted(code, text.strip()),
        "wording",
    ),
}


@pytest.mark.parametrize("fault", IN_THE_TOKENISER)
def test_a_fault_in_the_tokeniser_is_caught(fault, monkeypatch):
    name, faulty, rule = IN_THE_TOKENISER[fault]
    monkeypatch.setattr(printer, name, faulty)
    assert_caught(built_subject(spec_of("pig"), TI, optimise=False), rule, 5)
