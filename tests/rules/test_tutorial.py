"""The tutorial's steps, followed from what `tigen new --rules` writes."""

import re
from pathlib import Path

import pytest

import tigen
from tigen.families.rules.plan import plan_of

PAGE = (Path(__file__).parents[2] / "docs" / "rules-tutorial.md").read_text(encoding="utf-8")


def blocks(language, page=PAGE):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def followed(text, page=PAGE):
    for diff in blocks("diff", page):
        old, new = ("".join(row[1:] + "\n" for row in diff.splitlines() if row[:1] != sign) for sign in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


@pytest.fixture
def starter(tmp_path):
    return tigen.new_spec(tmp_path / "lucky", rules=True)


def test_the_steps_lead_to_the_whole_game(starter):
    assert [followed(starter.read_text())] == blocks("python file=lucky.py")


def test_the_parts_that_are_quoted_are_the_starters(starter):
    quoted = blocks("text", PAGE.split("It has three parts.")[1].split("\n## ")[0])
    assert len(quoted) == 3
    assert all(part in starter.read_text() for part in quoted)


def test_the_mistake_is_reported_as_shown(starter, monkeypatch):
    before, after = PAGE.split("## Let tigen find your mistakes")
    starter.write_text(followed(starter.read_text(), before).replace("Number(0, 99, capped=True)", "Number(0, 99)"))
    monkeypatch.chdir(starter.parent)
    with pytest.raises(tigen.TigenError) as raised:
        plan_of(tigen.load_spec("lucky.py"), False)
    assert f"{raised.value}\n" == blocks("text", after)[0]


def test_the_whole_game_passes(starter):
    starter.write_text(followed(starter.read_text()))
    assert tigen.verify_game(starter, dialect="xb").ok


def test_a_timed_message_goes_before_the_next_players_turn(starter):
    game = tigen.playthrough(starter, "xb")
    game.press("2")
    game.press("R", dice=[1])
    assert "BAD LUCK!" in game.events
    assert "BAD LUCK!" not in "".join(game.screen)


def test_rules_and_like_do_not_go_together(tmp_path):
    with pytest.raises(tigen.TigenError, match="cannot be combined with --like"):
        tigen.new_spec(tmp_path / "mine", "pig", rules=True)
