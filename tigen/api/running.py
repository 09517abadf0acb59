"""Running any program on the interpreter, without a window."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from tigen.api.loading import Loaded, load, raise_errors, typed_lines
from tigen.api.opening import Progress
from tigen.atomic import write_file
from tigen.basic.dialect import Dialect
from tigen.basic.editor import Rejected, type_in
from tigen.basic.listing import read_listing
from tigen.basic.program import Program
from tigen.errors import Diagnostic, Place, TigenError
from tigen.machine.drives import mount
from tigen.machine.faults import Message
from tigen.machine.keyboard import ENTER
from tigen.machine.machine import Machine, State
from tigen.machine.memory import Memory
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation
from tigen.machine.video import Video

_KEY = re.compile(r"\\x(?P<code>[0-9A-Fa-f]{2})|(?P<enter>\\n|\n)|\\(?P<backslash>\\)|(?P<plain>[^\\])|\\.?", re.DOTALL)
_FRAME_SECONDS, _LAST_FRAME_SECONDS, _MOST_FRAMES = 0.1, 2.0, 1000
_INIT_NOTE = "CALL INIT fails without the memory expansion; it prepares for machine code, which tigen does not emulate"

Film = list[tuple[Video, float]]
"""Each different screen, with the seconds for which it stood."""


@dataclass(frozen=True)
class RunResult:
    """`state` is ended, waiting, timeout or rejected. `error` is the console's message if one stopped the program."""

    state: str
    dialect: Dialect
    screen: tuple[str, ...] = ()
    seconds: float = 0.0
    rejected: tuple[Rejected, ...] = ()
    error: Message | None = None
    memory: Memory | None = None
    notes: tuple[Diagnostic, ...] = ()
    _film: Film = field(default_factory=list, repr=False)

    @property
    def ok(self) -> bool:
        """False if the editor refused a line or the program stopped on an error."""
        return not self.rejected and (self.error is None or self.error.kind == "break")

    def as_json(self) -> dict[str, object]:
        return {
            "state": self.state,
            "screen": list(self.screen),
            "rejected": [each._asdict() for each in self.rejected],
            "seconds": round(self.seconds, 3),
            "dialect": self.dialect.value,
            "error": self.error and self.error._asdict(),
            "memory": self.memory and self.memory._asdict(),
        }

    def save_screenshot(self, path: str | os.PathLike[str], scale: int = 1) -> None:
        """The last screen as a PNG."""
        from tigen.player.picture import save_screenshot

        save_screenshot(self._frames()[-1][0], Path(path), scale)

    def save_gif(self, path: str | os.PathLike[str], scale: int = 1) -> None:
        """The whole run at the console's pace, if it was filmed, or else its last screen."""
        from tigen.player.gif import gif_bytes
        from tigen.player.picture import render

        write_file(Path(path), gif_bytes((render(video, scale), seconds) for video, seconds in self._frames()))

    def _frames(self) -> Film:
        if not self._film:
            raise TigenError("there is no picture, because the editor refused the program")
        return self._film


def run(
    source: str | os.PathLike[str],
    dialect: Dialect | None = None,
    *,
    ram32k: bool = False,
    disk: bool = False,
    dsk1: str | os.PathLike[str] | None = None,
    typed: bool = False,
    keys: str = "",
    polls: int = 40,
    limit: float = 600.0,
    film: bool = False,
    progress: Progress = None,
) -> RunResult:
    """Run the program in `source` until it ends, waits for keys, or has used `limit` seconds of console time.

    It is waiting after `polls` keyboard scans that find none of `keys` left, or never if that is 0. `keys` takes the
    escapes of `tigen run`. `typed` enters a listing as the console's editor would, and `film` keeps every screen for
    `save_gif`.
    """
    if not limit > 0 or polls < 0:
        raise TigenError("the limit must be more than 0 seconds, and the number of polls at least 0")
    program, dialect, rejected, notes = _program(source, dialect, typed, progress)
    if rejected:
        return RunResult("rejected", dialect, rejected=rejected)
    translation = Translation(program, Setup(dialect, ram32k, disk or dsk1 is not None))
    machine = Machine(translation, drive=None if dsk1 is None else mount(Path(dsk1)))
    press(machine, keys)
    try:
        state, frames = _play(machine, limit, polls or None, _FRAME_SECONDS if film else limit)
    except TigenError as refusal:
        found = refusal.diagnostics[0]
        raise TigenError(found.message, found.place or Place(os.fspath(source)), found.hint) from None
    if machine.error and "INIT" in translation.prescan.called and not ram32k:
        notes += (Diagnostic(_INIT_NOTE, Place(os.fspath(source)), severity="note"),)
    screen, seconds = tuple(machine.video.rows()), min(machine.seconds, limit)
    return RunResult(state.value, dialect, screen, seconds, (), machine.error, machine.memory(), notes, frames)


def press(machine: Machine, keys: str) -> None:
    """Queue the keys of a `--keys` option."""
    for code in _key_codes(keys):
        machine.keyboard.press(code, down=int(code != 0))


def _key_codes(keys: str) -> list[int]:
    """TI key codes, with 0 for a scan that finds no key."""
    codes = []
    for match in _KEY.finditer(keys):
        if match["code"]:
            codes.append(int(match["code"], 16))
        elif match["enter"]:
            codes.append(ENTER)
        elif (key := match["plain"] or match["backslash"]) and key.isascii():
            codes.append(ord(key))
        else:
            problem = "a key that the TI lacks" if key else "an unknown escape"
            hint = r"Keys are ASCII characters, \n for ENTER, \xNN for a key by its code, and \\ for a backslash."
            raise TigenError(f"the keys hold {problem}: {match[0]}", hint=hint)
    return codes


def _program(
    source: str | os.PathLike[str], dialect: Dialect | None, typed: bool, progress: Progress
) -> tuple[Program, Dialect, tuple[Rejected, ...], tuple[Diagnostic, ...]]:
    if typed and (lines := typed_lines(source)) is not None:
        dialect = Dialect(dialect) if dialect else read_listing("\n".join(lines), os.fspath(source)).dialect
        program, rejected = type_in(lines, dialect)
        if not program.lines and not rejected:
            raise TigenError("there is no numbered line to run", Place(os.fspath(source)))
        return program, dialect, tuple(rejected), ()
    loaded = runnable(source, dialect, progress)
    return loaded.program, loaded.dialect, (), loaded.notes


def runnable(source: str | os.PathLike[str], dialect: Dialect | None = None, progress: Progress = None) -> Loaded:
    """Load a program to run it. A line that does not parse stays in, to fail when it is reached, as on the console."""
    loaded = load(source, dialect, tolerant=True, progress=progress)
    if loaded.refused or not loaded.program.lines:
        raise_errors(loaded.notes)
    return loaded._replace(notes=tuple(note for note in loaded.notes if note.severity != "error"))


def _play(machine: Machine, limit: float, polls: int | None, interval: float) -> tuple[State, Film]:
    frames: Film = []
    state = State.TIMEOUT
    while state is State.TIMEOUT and machine.seconds < limit:
        start = machine.seconds
        state = machine.run(min(start + interval, limit), polls, count_sound_scans=True)
        polls = None if polls is None else machine.polls_left
        if frames:
            frames[-1] = frames[-1][0], frames[-1][1] + machine.seconds - start
        if not frames or frames[-1][0] != machine.video:
            frames.append((machine.video.copy(), 0))
        if len(frames) > _MOST_FRAMES:
            frames, interval = _every_other(frames), interval * 2
    return state, [*frames[:-1], (machine.video, _LAST_FRAME_SECONDS)]


def _every_other(frames: Film) -> Film:
    return [(frames[at][0], sum(seconds for _, seconds in frames[at : at + 2])) for at in range(0, len(frames), 2)]
