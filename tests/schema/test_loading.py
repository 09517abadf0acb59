import sys

import pytest

from tigen.errors import TigenError
from tigen.schema.loading import bundled_games, load_spec, names_a_spec, spec_path

HEAD = (
    "from dataclasses import replace\nfrom tigen.schema import change\nfrom tigen.spec.yachtzee import SPEC as BASE\n"
)


def test_bundled_games_are_found_by_their_names():
    assert {"yachtzee", "yachtzee-classic", "five-dice", "pig"} <= set(bundled_games())
    assert [load_spec(game).name for game in bundled_games()] == bundled_games()
    assert load_spec("Five_Dice").name == "five-dice"
    assert [names_a_spec(name) for name in ("pig", "MINE.PY", "pig.bas")] == [True, True, False]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_copy_works_from_any_folder_however_it_is_saved(tmp_path, encoding):
    text = "# caf\u00e9\n" + spec_path("five-dice").read_text(encoding="utf-8")
    path = tmp_path / "my g\u00e4me.py"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_spec(path) == load_spec("five-dice")


def test_a_spec_can_build_on_its_neighbour_and_sees_it_change(tmp_path):
    (tmp_path / "mine.py").write_text("from neighbour import SPEC\n", encoding="utf-8")
    search_path = list(sys.path)
    for throws in (2, 4):
        (tmp_path / "neighbour.py").write_text(f"{HEAD}SPEC = replace(BASE, throws={throws})\n", encoding="utf-8")
        assert load_spec(tmp_path / "mine.py").throws == throws
    assert sys.path == search_path
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("SPEC = replace(BASE,\n throws=2", 4, ["syntax error", "never closed"]),
        ("SPEC = replace(\n BASE,\n name='a',\n trows=2)", 7, ["has no field 'trows'", "Did you mean 'throws'?"]),
        ("SPEC = replace(BASE,\n rows=change(BASE.rows, 'Ful House', points=1))", 5, ["Did you mean 'Full House'?"]),
        ("SPEC = replace(BASE,\n throws=0)", 5, ["throws: is 0, not 1 to 9"]),
        ("SPEC = replace(BASE, rows=change(BASE.rows,\n 'Yacht', points='9'))", 5, ["rows[13].points: should be"]),
        ("SPEC = BASE.row", 4, ["no attribute 'row'", "Did you mean 'rows'?"]),
        ("SPEC = Alike(3)", 4, ["from tigen.schema import Alike"]),
        ("SPEC = Box('A')", 4, ["from tigen.families.scorecard.schema import Box"]),
        ("SPEC = BAES", 4, ["Did you mean 'BASE'?"]),
        ("from tigen.spec.yahtzee import SPEC", 4, ["Did you mean 'tigen.spec.yachtzee'?"]),
        ("from tigen.schema import Color", 4, ["Did you mean 'Colour'?"]),
        ("from tigen.schema import At\nAt(1)", 5, ["At(...) missing 1 required", "'column'"]),
        ("raise SystemExit", 4, ["SystemExit"]),
        ("spec = BASE", None, ["sets no SPEC"]),
        ("SPEC = BASE,", None, ["SPEC is a tuple"]),
    ],
)
def test_a_mistake_gets_one_message_with_its_place(tmp_path, body, line, words):
    path = tmp_path / "mine.py"
    path.write_text(HEAD + body + "\n", encoding="utf-8")
    with pytest.raises(TigenError) as caught:
        load_spec(path)
    (diagnostic,) = caught.value.diagnostics
    assert (diagnostic.place.file, diagnostic.place.line) == (str(path), line)
    assert all(word in str(diagnostic) for word in words), diagnostic


def test_a_misspelt_game_gets_a_suggestion():
    with pytest.raises(TigenError, match="Did you mean 'yachtzee'"):
        load_spec("yahtzee")


def test_a_missing_or_binary_file(tmp_path):
    with pytest.raises(TigenError, match="cannot read this spec"):
        load_spec(tmp_path / "none.py")
    (tmp_path / "binary.py").write_bytes(bytes(range(256)))
    with pytest.raises(TigenError, match="null bytes"):
        load_spec(tmp_path / "binary.py")


def test_a_mistake_deep_in_a_whole_spec_is_blamed_on_its_own_line(tmp_path):
    text = spec_path("dice-factory").read_text(encoding="utf-8").replace('"HEAT"', '"H\u00c9AT"')
    (path := tmp_path / "mine.py").write_text(text, encoding="utf-8")
    with pytest.raises(TigenError) as caught:
        load_spec(path)
    assert "H\u00c9AT" in caught.value.diagnostics[0].place.excerpt
