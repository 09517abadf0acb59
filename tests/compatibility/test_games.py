"""What users made of the first release's games keeps working. `released/` is a copy of its specs and templates."""

import shutil
from functools import cache
from pathlib import Path

import pytest

import tigen
from tests.families.variants import rules_broken_by
from tigen.basic.dialect import Dialect
from tigen.compiler.pipeline import compile_game

RELEASED = Path(__file__).parent / "released"
# For each folder of templates, a game that uses all of them.
GAMES = {"conveyor": "dice-factory", "scorecard": "five-dice", "pig": "pig", "library": "pig"}
TEMPLATES = sorted(path.relative_to(RELEASED / "templates") for path in RELEASED.glob("templates/*/*.j2"))


@cache
def broken_rules(spec, dialect, program):
    """In a whole game, and on the way to each state. Most templates give the same program as another does."""
    return rules_broken_by(program, spec, dialect, only=())


def builds_and_verifies(spec, templates=None):
    optimise = spec.family == "conveyor"  # the others fit the console without it
    programs = {dialect: compile_game(spec, dialect, optimise=optimise, templates=templates) for dialect in Dialect}
    return not any(broken_rules(spec, dialect, compiled.program) for dialect, compiled in programs.items())


@pytest.mark.parametrize("template", TEMPLATES, ids=Path.as_posix)
def test_each_template_works_when_it_is_given_alone(template, tmp_path):
    (tmp_path / template).parent.mkdir()
    shutil.copy(RELEASED / "templates" / template, tmp_path / template)
    assert builds_and_verifies(tigen.load_spec(GAMES[template.parent.name]), tmp_path)


@pytest.mark.parametrize("spec", sorted(RELEASED.glob("spec/*.py")), ids=lambda path: path.stem)
def test_each_spec_works(spec):
    assert builds_and_verifies(tigen.load_spec(spec))
