import json

import pytest

from tigen.basic.dialect import Dialect
from tigen.errors import TigenError
from tigen.families.contract import Move, Touch
from tigen.schema.play import STICK_UP
from tigen.verify.failures.replay import Replay, read_replay

REPLAY = Replay("pig", (Move("1"), Move("\r", (6, 1), Touch.HELD), Move("\n")), Dialect.XB, rule="../a: b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_replay_survives_being_saved_by_an_editor(encoding, tmp_path):
    path = tmp_path / REPLAY.file_name
    path.write_bytes(REPLAY.to_bytes().decode().replace("\n", "\r\n").encode(encoding))
    assert read_replay(path) == REPLAY
    assert path.name.startswith("pig-a-b-")


@pytest.mark.parametrize(("move", "version"), [(Move("A", (6,)), 1), (Move("A", (20,)), 2), (Move(STICK_UP), 2)])
def test_a_replay_has_the_lowest_version_that_holds_it(move, version, tmp_path):
    (tmp_path / "r").write_bytes(Replay("pig", (move,)).to_bytes())
    assert json.loads((tmp_path / "r").read_bytes())["version"] == version
    assert read_replay(tmp_path / "r").moves == (move,)


def test_version_one_stays_readable(tmp_path):
    (tmp_path / "r").write_text('{"format": "tigen replay", "version": 1, "game": "pig", "moves": [{"key": "1"}]}')
    assert read_replay(tmp_path / "r") == Replay("pig", (Move("1"),))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 3}, "has version 3, and this tigen reads up to 2"),
        ({"version": True}, '"version" must be from 1 to 2'),
        ({"format": None}, "not a replay file"),
        ({"game": 3}, '"game" must be'),
        ({"dialect": ["ti"]}, '"dialect" must be'),
        ({"moves": "AB"}, '"moves" must be a list'),
        ({"moves": [{"key": "A"}, {"key": "AB"}]}, "move 2: 'AB' is not a key"),
        ({"moves": [{"key": "A", "dice": [0]}]}, "move 1: the dice must be"),
        ({"moves": [{"key": "A", "dice": [7]}]}, "move 1: the dice must be"),
        ({"moves": [{"key": "A", "touch": []}]}, "move 1: the touch must be"),
        ({"moves": [3]}, "move 1: it must be an object"),
    ],
)
def test_a_bad_field_is_named(change, complaint, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps(json.loads(REPLAY.to_bytes()) | change))
    with pytest.raises(TigenError, match=complaint):
        read_replay(tmp_path / "r.json")


@pytest.mark.parametrize("data", [b"", b"\xff\x00\xfe\x81\x01", b"[" * 100_000, b"[]"], ids=range(4))
def test_other_files_are_refused(data, tmp_path):
    (tmp_path / "r.json").write_bytes(data)
    with pytest.raises(TigenError, match=r"r\.json.*not a replay file"):
        read_replay(tmp_path / "r.json")
