import dataclasses
import importlib

import pytest
from click.testing import CliRunner

from tigen.cli.main import cli
from tigen.schema.loading import bundled_games, load_spec


@pytest.fixture
def new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(cli, ["new", *arguments])


@pytest.mark.parametrize("game", bundled_games())
def test_a_new_spec_is_its_model_under_another_name(new, game):
    assert "tigen build my-game.py" in new("my-game", "--like", game).stdout
    model = importlib.import_module(f"tigen.spec.{game.replace('-', '_')}").SPEC
    assert load_spec("my-game.py") == dataclasses.replace(model, name="my-game", title="MY GAME", file="MYGAME")


def test_the_points_of_a_full_house_are_there_to_change(new, tmp_path):
    new("mine")
    path = tmp_path / "mine.py"
    path.write_text(path.read_text().replace('"FULL HOUSE", points=25', '"FULL HOUSE", points=35'))
    assert [hand.points for hand in load_spec(path).hands if hand.name == "FULL HOUSE"] == [35]


@pytest.mark.parametrize(
    ("name", "file", "ti_name"),
    [
        ("mine.py", "mine.py", "MINE"),
        ("games/Jos\u00e9's dice", "games/Jos\u00e9's dice.py", "JOSESDICE"),
        ("load", "load.py", "MYGAME"),
        ("\u9ab0\u5b50", "\u9ab0\u5b50.py", "MYGAME"),
        ("a-very-long-name-for-a-game-of-dice-indeed", "a-very-long-name-for-a-game-of-dice-indeed.py", "AVERYLONG"),
    ],
)
def test_any_reasonable_name_gives_a_valid_spec(new, name, file, ti_name):
    assert new(name).exit_code == 0
    assert load_spec(file).file == ti_name


def test_nothing_is_overwritten(new, tmp_path):
    (tmp_path / "mine.py").write_text("precious")
    assert new("mine").exit_code == 2
    assert (tmp_path / "mine.py").read_text() == "precious"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["x", "--like", "yatzee"], "'yachtzee'"), (['a"b'], "cannot name"), ([""], "must be a path")],
)
def test_bad_arguments(new, tmp_path, arguments, words):
    result = new(*arguments)
    assert result.exit_code == 2
    assert words in result.stderr
    assert not list(tmp_path.iterdir())
