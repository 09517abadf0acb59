"""RUN, as a command and as a statement."""

from __future__ import annotations

from tigen.machine import memory
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.runtime.flow import BOTTOM
from tigen.machine.runtime.screen import BLANK_ROW
from tigen.machine.runtime.state import MachineState
from tigen.machine.setup import Setup
from tigen.machine.video import COLUMNS, CYAN, LIGHT_GREEN, Video
from tigen.machine.watch import END


class Restart(Exception):
    """The RUN statement. It leaves the running code behind, since that holds the old variables."""

    def __init__(self, translation: LoadedProgram, line: int | None = None) -> None:
        super().__init__()
        self.translation, self.line = translation, line


def first_screen(setup: Setup) -> Video:
    """The screen after CALL CLEAR and RUN have been typed."""
    video = Video(screen_colour=CYAN if setup.extended else LIGHT_GREEN)
    video.cells[-2 * COLUMNS :] = BLANK_ROW[:1] + b">RUN" + BLANK_ROW[5:] + BLANK_ROW
    return video


def start(m: MachineState, translation: LoadedProgram, line: int | None = None) -> int:
    """Forget the last run, spend the time of the pre-scan, and give the first address."""
    prescan = translation.prescan
    m.files.close_all()
    m.translation = translation
    m.ticks += translation.prescan_ticks
    m.values, m.stack, m.open_defs = prescan.values[:], [BOTTOM], ()
    m.slack = memory.SYMBOL_RESERVE
    m.free = prescan.room - m.slack
    m.heap = m.free
    m.last_own_code, m.column = 127, 0
    m.data_index = len(translation.data[0]) if prescan.first_data is None else translation.data_from(prescan.first_data)
    m.handler, m.on_warning, m.on_break, m.last_error = None, "PRINT", "STOP", (0, 0, 0, 0)
    m.breakpoints = frozenset()
    m.random.generator.restart()
    if prescan.failure is not None:
        return END
    return translation.line_start(0 if line is None else translation.indexes[line])


def run_file(m: MachineState, name: str) -> Restart:
    old = m.translation
    return Restart(type(old)(m.files.load(name), old.setup, old.watch, old.rates))
