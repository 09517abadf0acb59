"""Arguments to the API work as they were meant, or raise a TigenError that names them."""

import inspect
from pathlib import Path

import pytest

import tigen
from tests.cli.running import names_on, tree
from tigen.basic.program import Program


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.bas").write_text("100 PRINT 1\n")
    for name in "A", "B", "AB":
        tigen.convert("a.bas", f"r.dsk:{name}")


def test_one_string_is_one_name():
    assert tigen.get_from_disk("r.dsk", "AB", folder="out")[0] == [Path("out/AB")]
    assert tigen.remove_from_disk("r.dsk", "AB") == ["AB"]
    tigen.add_to_disk("r.dsk", "a.bas", name="C")
    tigen.add_to_disk("r.dsk", Path("a.bas"), name="D")
    assert names_on("r.dsk") == ["A", "B", "C", "D"]


def test_a_choice_may_be_in_capitals():
    assert tigen.run("a.bas", dialect="XB").dialect is tigen.check("a.bas", "Xb").dialect is tigen.Dialect.XB
    assert tigen.convert("a.bas", "out", to="V9T9", dialect="TI").form == "v9t9"
    tigen.new_disk("d.dsk", geometry="DSDD")
    assert tigen.list_disk("d.dsk").sectors == 1440


@pytest.mark.parametrize(
    ("function", "arguments", "name", "value"),
    [
        ("build", ["pig"], "jobs", -1),
        ("verify_game", ["pig"], "jobs", 0),
        ("verify_game", ["pig"], "turns", "many"),
        ("verify_game", ["pig"], "sample", 0),
        ("simulate", ["pig"], "games", 0),
        ("simulate", ["pig"], "seed", "1"),
        ("profile", ["pig"], "turns", 0),
        ("convert", ["a.bas", "out"], "to", "nonsense"),
        ("convert", ["a.bas", "out"], "layout", "short"),
        ("convert", ["a.bas", "a.bas"], "replace", "no"),
        ("convert", ["a.bas"], "target", ""),
        ("convert", ["a.bas"], "target", "a\0b"),
        ("get_from_disk", ["r.dsk"], "to", "nonsense"),
        ("get_from_disk", ["r.dsk"], "to", "wav"),
        ("run", ["a.bas"], "dialect", "basic"),
        ("run", ["a.bas"], "limit", float("nan")),
        ("run", ["a.bas"], "keys", 13),
        ("run", ["a.bas"], "disk", "r.dsk"),
        ("load", [], "source", 0),
        ("remove_from_disk", [], "source", "-"),
        ("save", [Program(())], "origin", "a.bas"),
        ("save", [], "program", "100 END"),
    ],
)
def test_a_wrong_argument_is_named(function, arguments, name, value):
    before = tree()
    others = {"save": {"target": "out", "dialect": "ti"}, "remove_from_disk": {"names": "A"}}.get(function, {})
    with pytest.raises(tigen.TigenError, match=f"^error: {name} must be"):
        getattr(tigen, function)(*arguments, **{name: value}, **others)
    assert tree() == before


@pytest.mark.parametrize("name", [name for name in tigen.__all__ if name.islower() and name != "bundled_games"])
def test_every_function_refuses_a_first_argument_of_the_wrong_type(name):
    function = getattr(tigen, name)
    required = [each for each in inspect.signature(function).parameters.values() if each.default is each.empty]
    with pytest.raises(tigen.TigenError, match="must be"):
        function(*[1.5] * len(required))
