"""The folder in which failures are kept from one verification to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from tigen.atomic import write_file
from tigen.errors import Diagnostic, TigenError
from tigen.families.contract import Move
from tigen.verify.replay import Replay, read_replay
from tigen.verify.results import Mismatch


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
            )
            try:
                write_file(self._folder / replay.file_name, replay.to_bytes())
                mismatch.replay = self._folder / replay.file_name
            except TigenError as error:
                self._warn(error)

    def _warn(self, error: TigenError) -> None:
        self._notify(replace(error.diagnostics[0], severity="warning"))
