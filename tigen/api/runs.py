"""`tigen run` and `play`: any program or cartridge, without a window or with one."""

from __future__ import annotations

import os
import random
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tigen.api.arguments import checked, game
from tigen.api.inputs import (
    HoldsCartridge,
    Notify,
    Opened,
    Progress,
    StrPath,
    autostarted,
    load_leniently,
    load_opened,
    note,
    open_source,
    split_source,
)
from tigen.api.outputs import refuse_other_format, require_absent, write_outputs
from tigen.basic.dialect import Dialect
from tigen.basic.editor import Rejected, type_in
from tigen.basic.program import Program
from tigen.basic.tokens import codes, scan
from tigen.errors import Diagnostic, Place, TigenError, located
from tigen.machine.console import Console
from tigen.machine.faults import Message
from tigen.machine.files.drives import mount
from tigen.machine.keyboard import ENTER
from tigen.machine.machine import Machine, State
from tigen.machine.memory import Memory
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation
from tigen.machine.video import Video

if TYPE_CHECKING:
    from tigen.api.games import Target
    from tigen.emulator.cartridge import SourceMap
    from tigen.emulator.console import Emulator

_KEY = re.compile(r"\\x(?P<code>[0-9A-Fa-f]{2})|(?P<enter>\\n|\n)|\\(?P<backslash>\\)|(?P<plain>[^\\])|\\.?", re.DOTALL)
_FRAME_SECONDS, _LAST_FRAME_SECONDS, _MOST_FRAMES = 0.1, 2.0, 1000
_FILE_STATEMENTS = codes("OPEN DELETE RUN")
# What to do about each thing that a program may need, by how the interpreter's name for it starts.
_REMEDIES = {
    "DSK2": "Attach it with --dsk2.",
    "DSK3": "Attach it with --dsk3.",
    "DSK1": "Attach it with --dsk1, or an empty one with --disk.",
    "DSK.": "Attach the disk of that name with --dsk1.",
    "PIO": "Attach a printer with --printer FILE.",
    "RS232": "Attach a printer with --printer FILE.",
    "the memory expansion": "Attach it with --ram32k.",
}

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
    cartridge: bool = field(default=False, kw_only=True)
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

    @checked()
    def save_screenshot(self, path: StrPath, scale: int = 1, *, replace: bool = False) -> None:
        """The last screen as a PNG."""
        self.save_pictures(screenshot=path, scale=scale, replace=replace)

    @checked()
    def save_gif(self, path: StrPath, scale: int = 1, *, replace: bool = False) -> None:
        """The whole run at the console's pace, if it was filmed, or else its last screen."""
        self.save_pictures(gif=path, scale=scale, replace=replace)

    @checked()
    def save_pictures(
        self, *, screenshot: StrPath | None = None, gif: StrPath | None = None, scale: int = 1, replace: bool = False
    ) -> None:
        """Both of those, or neither if one cannot be written."""
        from tigen.player.picture import gif_bytes, png_bytes, render

        if not self._film:
            raise TigenError("there is no picture, because the editor refused the program")
        files = []
        if screenshot is not None:
            refuse_other_format(Path(screenshot), ".png")
            files.append((Path(screenshot), png_bytes(render(self._film[-1][0], scale))))
        if gif is not None:
            refuse_other_format(Path(gif), ".gif")
            files.append((Path(gif), gif_bytes((render(video, scale), seconds) for video, seconds in self._film)))
        write_outputs(files, replace=replace)


class Attached:
    """A machine with its equipment. `origin` is the file that its program came from, and `paths` are DSK1 and on.

    A program from a disk has that disk as DSK1, in a copy, unless another is asked for. One that uses no files does
    without, and so has the memory that a disk controller would take.
    """

    def __init__(
        self,
        program: Program,
        dialect: Dialect,
        origin: Opened | None,
        ram32k: bool,
        disk: bool,
        paths: Sequence[StrPath | None] = (),
        printer: StrPath | None = None,
        watch: Watch = Watch.NOTHING,
        moment: int | None = None,
    ) -> None:
        self._paths, self._printer, self._source = paths, printer, origin.source if origin else None
        drives = {f"DSK{number}": mount(Path(path)) for number, path in enumerate(paths, 1) if path}
        self._home = split_source(origin.source)[0] if origin and origin.form == "dsk" else None
        if self._home and self._home.is_file() and "DSK1" not in drives and _uses_files(program):
            drives["DSK1"] = mount(self._home).copy()
            self._files_at_first = dict(drives["DSK1"].files)
        else:
            self._home = None
        translation = Translation(program, Setup(dialect, ram32k, disk or bool(drives)), watch)
        self.machine = Machine(translation) if moment is None else Machine(translation, moment % 256, moment)
        self.machine.files.drives |= drives
        if printer is not None:
            self.machine.files.paper = b""

    def notes(self) -> Iterator[Diagnostic]:
        """After the run: what the program missed, and what it saved in vain."""
        for thing in self.machine.absent:
            if thing == "CALL INIT":
                yield note("the program uses CALL LOAD before any CALL INIT", self._source)
            elif thing.startswith("CALL "):
                message = f"{thing} is not part of this BASIC: it needs a device or a cartridge that is not attached"
                yield note(message, self._source)
            else:
                hint = next((text for start, text in _REMEDIES.items() if thing.startswith(start)), None)
                message = f"the program needs {thing}, which is not attached"
                yield note(message, self._source, hint or "tigen does not emulate it.")
        if self._home and self.machine.files.drives["DSK1"].files != self._files_at_first:
            message = "what the program wrote to DSK1 was not saved in this file"
            yield note(message, self._home, f"To let it change the disk, add --dsk1 {self._home}")

    def save_printout(self, *, replace: bool) -> None:
        if self._printer is not None:
            inputs = [path for path in (self._source, *self._paths) if path]
            write_outputs([(Path(self._printer), self.machine.files.printed())], inputs, replace=replace)


def _uses_files(program: Program) -> bool:
    return any(token.code in _FILE_STATEMENTS for line in program.lines for token in scan(line.tokens))


@checked()
def run(
    source: StrPath,
    dialect: Dialect | None = None,
    *,
    ram32k: bool = False,
    disk: bool = False,
    dsk1: StrPath | None = None,
    dsk2: StrPath | None = None,
    dsk3: StrPath | None = None,
    printer: StrPath | None = None,
    replace: bool = False,
    typed: bool = False,
    keys: str = "",
    polls: int = 40,
    limit: float = 600.0,
    film: bool = False,
    progress: Progress = None,
) -> RunResult:
    """Run the program or cartridge in `source` until it ends, waits for keys, or has used `limit` console seconds.

    It is waiting after `polls` keyboard scans that find none of `keys` left, or never if that is 0. `keys` takes the
    escapes of `tigen run`. `typed` enters a listing as the console's editor would, and `film` keeps every screen for
    `save_gif`. What the program prints goes into the file `printer`, which `replace` lets overwrite another.
    """
    source, dialect = autostarted(source, dialect)
    try:
        opened = open_source(source, progress)
    except HoldsCartridge as found:
        emulator = plugged_in(found.image, ram32k)
        result = _run(emulator, source, keys, polls, limit, film)
        return changed(result, dialect=emulator.dialect or result.dialect, cartridge=True)
    if typed and isinstance(opened.content, str):
        dialect, notes = Dialect(dialect) if dialect else load_opened(opened, None).dialect, opened.notes
        program, rejected = type_in(opened.content.split("\n"), dialect)
        if rejected:
            return RunResult("rejected", dialect, rejected=tuple(rejected))
        if not program.lines:
            raise TigenError("there is no numbered line to run", Place(opened.source))
    else:
        program, dialect, notes, *_ = load_leniently(opened, dialect, warn=False)
    attached = Attached(program, dialect, opened, ram32k, disk, (dsk1, dsk2, dsk3), printer)
    result = _run(attached.machine, source, keys, polls, limit, film)
    attached.save_printout(replace=replace)
    return changed(result, dialect=dialect, notes=(*notes, *attached.notes()))


def _run(machine: Machine | Emulator, source: StrPath, keys: str, polls: int, limit: float, film: bool) -> RunResult:
    press(machine, keys)
    with located(source):
        state, frames = _film(machine, limit, polls or None, _FRAME_SECONDS if film else limit)
    screen, seconds = tuple(machine.video.rows()), min(machine.seconds, limit)
    return RunResult(state.value, Dialect.XB, screen, seconds, (), machine.error, machine.memory(), (), frames)


def plugged_in(
    image: bytes, ram32k: bool, watch: Watch = Watch.NOTHING, seed: int = 0, source_map: SourceMap | None = None
) -> Emulator:
    """A console with this cartridge, which has just been chosen on the menu."""
    from tigen.emulator.cartridge import Cartridge
    from tigen.emulator.console import Emulator

    return Emulator(Cartridge(image, source_map, watch), ram32k, seed)


def press(machine: Console, keys: str) -> None:
    """Queue the keys of a `--keys` option. Code 0 is a scan that finds no key."""
    for match in _KEY.finditer(keys):
        if match["code"]:
            code = int(match["code"], 16)
        elif match["enter"]:
            code = ENTER
        elif (key := match["plain"] or match["backslash"]) and key.isascii():
            code = ord(key)
        else:
            problem = "a key that the TI lacks" if key else "an unknown escape"
            hint = r"Keys are ASCII characters, \n for ENTER, \xNN for a key by its code, and \\ for a backslash."
            raise TigenError(f"the keys hold {problem}: {match[0]}", hint=hint)
        machine.keyboard.press(code, down=int(code != 0))


def _film(machine: Machine | Emulator, limit: float, polls: int | None, interval: float) -> tuple[State, Film]:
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


@checked(target=game)
def play(
    target: Target,
    dialect: Dialect | None = None,
    *,
    terminal: bool = False,
    turbo: bool = False,
    scale: int = 3,
    alpha_lock: bool = True,
    ram32k: bool = False,
    disk: bool = False,
    dsk1: StrPath | None = None,
    dsk2: StrPath | None = None,
    dsk3: StrPath | None = None,
    printer: StrPath | None = None,
    replace: bool = False,
    templates: Path | None = None,
    cartridge: bool = False,
    notify: Notify = lambda note: None,
) -> Message | None:
    """Play until the player quits, and return the console's message if an error stopped the program.

    A game is compiled first: with `cartridge` to machine code, and otherwise for `dialect` or Extended BASIC.
    """
    from tigen.api.games import cartridge_of_game, compile_target, names_a_game
    from tigen.schema import Spec

    title = target.name if isinstance(target, Spec) else Path(target).name
    viewer = partial(_viewer, title, terminal, turbo, scale, alpha_lock, notify)
    moment = random.getrandbits(16)  # RANDOMIZE goes by the moment at which RUN was typed
    if cartridge and (isinstance(target, Spec) or Path(target).suffix.lower() not in (".bin", ".rpk")):
        image = cartridge_of_game(target, dialect, templates, ram32k).image
        return viewer()(plugged_in(image, ram32k, Watch.WRITES, moment))
    if isinstance(target, Spec) or names_a_game(target):
        dialect = Dialect(dialect or Dialect.XB)
        program, opened = compile_target(target, dialect, templates=templates).program, None
    else:
        source, dialect = autostarted(target, dialect)
        if source != target:  # the user has put the whole disk in the drive, so a game may save its scores there
            dsk1 = dsk1 or target
        try:
            loaded = load_leniently(opened := open_source(source), dialect, warn=False)
        except HoldsCartridge as found:
            with located(source):
                return viewer()(plugged_in(found.image, ram32k, Watch.WRITES, moment))
        program, dialect = loaded.program, loaded.dialect
        for each in loaded.notes:
            notify(each)
    if printer is not None and not replace:  # now, and not after an hour of play
        require_absent(Path(printer), "Choose another name, or use --replace.")
    attached = Attached(program, dialect, opened, ram32k, disk, (dsk1, dsk2, dsk3), printer, Watch.WRITES, moment)
    show = viewer()
    try:
        return show(attached.machine)
    finally:  # Ctrl-C is an ordinary way to stop
        attached.save_printout(replace=replace)
        for each in attached.notes():
            notify(each)


def _viewer(
    title: str, terminal: bool, turbo: bool, scale: int, alpha_lock: bool, notify: Notify
) -> Callable[[Console], Message | None]:
    """What plays a console, in a window or the terminal. If there is neither, that is an error now."""
    from tigen.player.live import LiveConsole

    obstacle = None if terminal else _obstacle_to_a_window()
    if terminal or obstacle:
        _check_terminal(obstacle, notify)

    def show(machine: Console) -> Message | None:
        if terminal or obstacle:
            from tigen.player.terminal import play_in_terminal

            play_in_terminal(LiveConsole(machine), turbo=turbo, alpha_lock=alpha_lock)
        else:
            from tigen.player.window import play_in_window

            play_in_window(LiveConsole(machine), title, scale=scale, turbo=turbo, alpha_lock=alpha_lock)
        return machine.error if machine.error and machine.error.kind == "error" else None

    return show


def _obstacle_to_a_window() -> str | None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        from tigen.player.window import has_display
    except ImportError:
        return "a window needs pygame-ce (python -m pip install pygame-ce)"
    return None if has_display() else "there is no display"


def _check_terminal(obstacle: str | None, notify: Notify) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        problem = "there is no terminal to play in"
        hint = "`tigen run` runs a program with neither window nor terminal."
        raise TigenError(f"{obstacle}, and {problem}" if obstacle else problem, hint=hint)
    if obstacle:
        notify(note(f"playing in the terminal: {obstacle}"))
