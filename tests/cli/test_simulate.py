import json

import pytest
from click.testing import CliRunner

from tigen import simulate
from tigen.cli.main import cli
from tigen.verify.simulation import Spread


def tigen(*arguments):
    return CliRunner().invoke(cli, ["simulate", *arguments], catch_exceptions=False)


def test_dice_factory_is_balanced_as_its_rules_say():
    random, greedy = json.loads(tigen("dice-factory", "--games", "40", "--jobs", "1", "--json").stdout)["results"]
    assert (random["player"], greedy["player"], random["games"]) == ("random", "greedy", 40)
    assert 20 <= random["turns"]["median"] <= 28
    assert greedy["turns"]["median"] > 1.5 * random["turns"]["median"]


def test_two_specs_stand_side_by_side():
    rows = [row.split() for row in tigen("yachtzee", "five-dice", "--games", "10", "--jobs", "1").stdout.splitlines()]
    assert rows[0] == ["yachtzee", "yachtzee", "five-dice", "five-dice"]
    assert ["median", "12", "12", "13", "13"] in rows
    assert ["12", "|###############", "|###############", "|", "|"] in rows


def test_the_seed_decides_and_the_cores_do_not():
    one, two, other = (
        tigen("pig", "--games", "60", "--json", "--jobs", jobs, "--seed", seed).stdout
        for jobs, seed in ("11", "21", "12")
    )
    assert one == two
    assert json.loads(one)["results"] != json.loads(other)["results"]


def test_a_spread():
    assert Spread.of(list(range(101))) == (0, 10, 50, 50, 90, 100)


def test_an_unknown_game_gets_a_suggestion():
    result = tigen("pigg")
    assert result.exit_code == 2
    assert "pig" in result.stderr.replace("pigg", "")


def test_the_random_player_makes_every_kind_of_move():
    random, _ = simulate("dice-factory", games=10)
    assert set(random.move_counts) == {"shoot", "skip", "shift", "chance"}
    assert random.move_counts["chance"] == random.event_counts["chance"] > 0


def test_wins_are_counted_by_seat_and_by_player():
    random, greedy = simulate("pig", games=100, players=3)
    assert len(random.wins_by_seat) == 3 and sum(random.wins_by_seat) == 100
    assert greedy.wins_against["random"] == 100 - random.wins_against["greedy"] > 70


def test_a_strategy_is_found_in_the_specs_file(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("from tigen.spec.pig import SPEC\ndef timid(game):\n    return 'H' if game.turn_total else 'R'\n")
    result = tigen(str(path), "--strategy", "timid", "--games", "60", "--jobs", "2", "--json")
    timid = json.loads(result.stdout)["results"][-1]
    assert timid["player"] == "timid" and timid["wins_against"]["greedy"] < 15
    assert "Did you mean 'timid'?" in tigen(str(path), "--strategy", "timmid").stderr


@pytest.mark.parametrize(
    ("body", "words"),
    [("return game.total", "mine.py:3: error: Python cannot run this strategy"), ("pass", "returns None")],
)
def test_a_mistake_in_a_strategy_has_its_line(tmp_path, body, words):
    path = tmp_path / "mine.py"
    path.write_text(f"from tigen.spec.pig import SPEC\ndef mine(game):\n    {body}\n")
    result = tigen(str(path), "--strategy", "mine", "--games", "1", "--jobs", "1")
    assert result.exit_code == 2 and words in result.stderr


def test_too_many_players_are_refused():
    assert "is for 1, not for 2 players" in tigen("dice-factory", "--players", "2").stderr
