import json

from click.testing import CliRunner

from tigen.cli.main import cli
from tigen.verify.simulation import Spread


def tigen(*arguments):
    return CliRunner().invoke(cli, ["simulate", *arguments], catch_exceptions=False)


def test_dice_factory_is_balanced_as_its_rules_say():
    random, greedy = json.loads(tigen("dice-factory", "--games", "40", "--jobs", "1", "--json").stdout)["results"]
    assert (random["player"], greedy["player"], random["games"]) == ("random", "greedy", 40)
    assert 24 <= random["turns"]["median"] <= 34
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
