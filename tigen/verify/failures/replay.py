"""Failures as files, and the folder in which they are kept from one verification to the next."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tigen.atomic import write_file
from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.families.contract import Move, Touch
from tigen.schema.play import CUBE
from tigen.verify.harness.driver import BRISK_TOUCHES, JOYSTICK, KEYS, RESTARTS
from tigen.verify.results import Mismatch

FORMAT = "tigen replay"
VERSION = 2  # version 1 has only the keyboard, dice up to 6, and the brisk touches
_LARGEST = 10_000_000  # bytes


@dataclass(frozen=True)
class Replay:
    """Moves from the title screen, and for the record where they went wrong."""

    game: str
    moves: tuple[Move, ...]
    dialect: Dialect | None = None
    against: str | None = None
    program: str | None = None
    rule: str | None = None
    cartridge: bool = False

    def to_bytes(self) -> bytes:
        about = {name: getattr(self, name) for name in ("game", "dialect", "against", "program", "rule")}
        about |= {"cartridge": True} if self.cartridge else {}
        version = 1 if all(map(_fits_version_1, self.moves)) else VERSION  # so that an older tigen can read it too
        head = json.dumps({"format": FORMAT, "version": version, **about}, indent=2).removesuffix("\n}")
        moves = ",".join(f"\n    {json.dumps(move)}" for move in moves_as_json(self.moves))
        return f'{head},\n  "moves": [{moves}\n  ]\n}}\n'.encode()

    @property
    def file_name(self) -> str:
        words = re.sub(r"[^a-z0-9]+", "-", f"{self.game} {self.rule}".lower()).strip("-")
        return f"{words[:60]}-{hashlib.sha256(self.to_bytes()).hexdigest()[:6]}.json"


def _fits_version_1(move: Move) -> bool:
    return move.key in KEYS and move.touch in BRISK_TOUCHES and all(die <= CUBE for die in move.dice)


def moves_as_json(moves: Sequence[Move]) -> list[dict[str, object]]:
    return [{"key": move.key, "dice": list(move.dice), "touch": move.touch.value} for move in moves]


def read_replay(path: Path) -> Replay:
    place = Place(str(path))
    try:
        with located(path), path.open("rb") as file:
            data = json.loads(file.read(_LARGEST))  # which tells UTF-8 from UTF-16, and allows a byte order mark
    except json.JSONDecodeError as error:
        raise TigenError(f"not a replay file: {error.msg}", Place(str(path), error.lineno, error.colno)) from error
    except (ValueError, RecursionError) as error:
        raise TigenError("not a replay file: it is not JSON text", place) from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise TigenError(f'not a replay file: it lacks "format": "{FORMAT}"', place)
    version = data.get("version")
    if type(version) is int and version > VERSION:
        raise TigenError(
            f"this replay file has version {version}, and this tigen reads up to {VERSION}", place, "Upgrade tigen."
        )
    try:
        _require(type(version) is int and version >= 1, f'"version" must be from 1 to {VERSION}')
        replay = _replay(data)
        for number, move in enumerate(replay.moves, 1):
            _require(
                version == VERSION or _fits_version_1(move),
                f"move {number}: the dice must be from 1 to 6, and its key and touch among those of version 1",
            )
        return replay
    except ValueError as error:
        raise TigenError(f"a damaged replay file: {error}", place) from error


def _replay(data: dict[str, Any]) -> Replay:
    _require(isinstance(data.get("game"), str), '"game" must be a name')
    _require(isinstance(data.get("moves"), list), '"moves" must be a list')
    _require(data.get("dialect") in (None, *Dialect), '"dialect" must be "ti" or "xb"')
    _require(isinstance(data.get("cartridge", False), bool), '"cartridge" must be true or false')
    for name in ("against", "program", "rule"):
        _require(isinstance(data.get(name), str | None), f'"{name}" must be text')
    return Replay(
        data["game"],
        tuple(_move(number, move) for number, move in enumerate(data["moves"], 1)),
        Dialect(data["dialect"]) if data.get("dialect") else None,
        data.get("against"),
        data.get("program"),
        data.get("rule"),
        data.get("cartridge", False),
    )


def _move(number: int, data: Any) -> Move:
    try:
        _require(isinstance(data, dict), 'it must be an object with a "key"')
        return checked_move(data.get("key"), data.get("dice", []), data.get("touch", Touch.TAP))
    except ValueError as error:
        raise ValueError(f"move {number}: {error}") from error


def checked_move(key: Any, dice: Any, touch: Any) -> Move:
    """A move from outside. Raises ValueError, saying what is wrong with it."""
    _require(isinstance(key, str) and key in (*KEYS, *JOYSTICK, *RESTARTS), f"{key!r} is not a key of the TI")
    _require(
        isinstance(dice, list | tuple) and all(type(die) is int and die >= 1 for die in dice),
        "the dice must be a list of whole numbers from 1 up",
    )
    _require(touch in tuple(Touch), f"the touch must be one of {', '.join(Touch)}")
    return Move(key, tuple(dice), Touch(touch))


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


class SavedFailures:
    """With no folder, nothing is kept. Trouble with a file is only a warning, as the verdict matters more."""

    def __init__(self, folder: Path | None, notify: Callable[[Diagnostic], None]) -> None:
        self._folder, self._notify = folder, notify
        self._replays: list[Replay] = []
        for path in sorted(folder.glob("*.json")) if folder else ():
            try:
                self._replays.append(read_replay(path))
            except TigenError as error:
                self._warn(error)

    def plays_of(self, game: str) -> list[tuple[Move, ...]]:
        return [replay.moves for replay in self._replays if replay.game == game]

    def add(self, mismatches: Iterable[Mismatch], program: str | Path | None) -> None:
        """Save each mismatch that has a play, and note its file in it."""
        for mismatch in mismatches:
            if self._folder is None or mismatch.moves is None:
                continue
            subject = mismatch.subject
            replay = Replay(
                subject.name,
                mismatch.moves,
                subject.dialect,
                against=None if subject.judge_wording else subject.spec.name,
                program=None if program is None else str(program),
                rule=mismatch.rule,
                cartridge=subject.cartridge is not None,
            )
            try:
                write_file(self._folder / replay.file_name, replay.to_bytes())
                mismatch.replay = self._folder / replay.file_name
            except TigenError as error:
                self._warn(error)

    def _warn(self, error: TigenError) -> None:
        self._notify(replace(error.diagnostics[0], severity="warning"))
