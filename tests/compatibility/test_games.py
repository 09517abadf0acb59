"""What users made of the first release's games keeps working. `released/` is a copy of its specs and templates."""

import shutil
from functools import cache
from pathlib import Path

import pytest

import tigen
from tests.families.variants import rules_broken_by
from tigen.api.games import edition_for
from tigen.api.verification import loaded_subject
from tigen.basic.dialect import Dialect
from tigen.compiler.folders import BUNDLED
from tigen.compiler.pipeline import compile_game

RELEASED = Path(__file__).parent / "released"
# For each folder of templates, a game that uses all of them.
GAMES = {"conveyor": "dice-factory", "scorecard": "five-dice", "pig": "pig", "library": "pig"}
TEMPLATES = sorted(path.relative_to(RELEASED / "templates") for path in RELEASED.glob("templates/*/*.j2"))


@cache
def broken_rules(spec, dialect, program):
    """In a whole game, and on the way to each state. Many templates give the same program as another does."""
    return rules_broken_by(program, spec, dialect, only=())


def builds_and_verifies(spec, dialects, templates=None):
    spec, _ = edition_for(spec, templates)
    optimise = spec.family == "conveyor"  # the others fit the console without it
    programs = {each: compile_game(spec, each, optimise=optimise, templates=templates).program for each in dialects}
    return not any(broken_rules(spec, dialect, program) for dialect, program in programs.items())


def given_alone(template, folder):
    (folder / template).parent.mkdir()
    shutil.copy(RELEASED / "templates" / template, folder / template)
    return folder


@pytest.mark.parametrize("template", TEMPLATES, ids=Path.as_posix)
def test_each_template_works_when_it_is_given_alone(template, tmp_path):
    dialect = (
        Dialect.XB if template.name.startswith(("board_xb", "dice", "pages", "drawing", "card", "race")) else Dialect.TI
    )
    game = "dice-factory" if template.name == "dice.j2" else GAMES[template.parent.name]
    assert builds_and_verifies(tigen.load_spec(game), [dialect], given_alone(template, tmp_path))


@pytest.mark.parametrize("spec", sorted(RELEASED.glob("spec/*.py")), ids=lambda path: path.stem)
def test_each_spec_works(spec):
    assert builds_and_verifies(tigen.load_spec(spec), [Dialect.XB])


def test_a_template_of_the_first_edition_builds_that_with_a_note(tmp_path):
    templates = given_alone("pig/turn.bas.j2", tmp_path)
    (note,) = tigen.build("pig", out=tmp_path / "out", dialect="xb", templates=templates).notes
    assert "first edition" in note.message and note.place.file.endswith("turn.bas.j2")
    shutil.copy(BUNDLED / "pig/turn.bas.j2", templates / "pig")
    assert not tigen.build("pig", out=tmp_path / "out", dialect="xb", templates=templates).notes


@pytest.mark.parametrize("listing", sorted(RELEASED.glob("listings/*.bas")), ids=lambda path: path.stem)
def test_a_listing_of_the_first_edition_is_held_to_that_with_a_note(listing):
    game, notes = listing.stem.rpartition("-")[0], []
    spec = tigen.load_spec(game if game in tigen.bundled_games() else RELEASED / "spec" / f"{game}.py")
    subject = loaded_subject(spec, None, listing, notes.append)
    assert ["first edition" in note.message for note in notes] == [True]
    assert not broken_rules(subject.spec, subject.dialect, subject.program)
