"""A BASIC program to a cartridge: what is refused, which statements keep BASIC's pace, and the map back to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.checker.values import constant
from tigen.emulator.cartridge import SourceMap
from tigen.errors import Diagnostic, Place, TigenError
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation
from tigen.machine.watch import Site
from tigen.native.banks import PieceTooLong
from tigen.native.delays import delay_loops
from tigen.native.layout import TooBig
from tigen.native.linker import Linked, link
from tigen.native.lowering import calls
from tigen.native.lowering.pieces import Mark, StatementTooLong, lower_program
from tigen.native.lowering.subject import Subject

Locate = Callable[[Site], Place | None]

# BASIC keeps the program and eight bytes for every number in RAM, and a cartridge does not. So its pre-scan is given
# more room than any console has, and what does not fit is found when the cartridge is laid out.
_SPARE_MEMORY = 200_000
_MOST_BANKS = 64
_FILE_STATEMENTS = {s.Open: "OPEN", s.Close: "CLOSE", s.Delete: "DELETE"}


@dataclass(frozen=True)
class Native:
    """A compiled program. `source` is empty unless it is a game, and leaves out what is proved never to run."""

    linked: Linked
    source: SourceMap
    ram32k: bool

    @property
    def image(self) -> bytes:
        return self.linked.assembled.image

    @property
    def listing(self) -> str:
        return self.linked.assembled.listing


def compile_program(
    program: Program,
    dialect: Dialect,
    *,
    title: str = "PROGRAM",
    ram32k: bool = False,
    pace: float | None = None,
    game_delays: Collection[int] | None = None,
    locate: Locate = lambda site: None,
) -> Native:
    """`locate` gives the place in the user's file to name in an error.

    A game comes with `game_delays`, the lines that are there to take time. In any other program they are looked for.
    """
    loaded = Translation(program, Setup(dialect, spare=_SPARE_MEMORY))
    subject = Subject(loaded, ram32k, is_game=game_delays is not None)
    _refuse_unsupported(subject, locate)
    if game_delays is None:
        subject.delays = delay_loops(loaded)
    else:
        subject.delays = {site for site in subject.statements if site.line in game_delays}
    subject.pace = dict.fromkeys(subject.statements if pace else (), pace or 1) | dict.fromkeys(subject.delays, 1)
    try:
        lowered = lower_program(subject)
        linked = link(lowered.program, title)
    except (StatementTooLong, PieceTooLong) as error:
        line = error.line if isinstance(error, StatementTooLong) else lowered.lines[error.name]
        problem = f"line {line}: a statement, with the DEFs or SUBs that it uses, makes too much code"
        raise TigenError(problem, locate(Site(line, 0)), "Let fewer of them use each other.") from None
    except TooBig as error:
        where = "the 32K expansion has" if ram32k else "a console without the 32K expansion has"
        hint = "Make its arrays smaller." if ram32k else "Compile it with --ram32k."
        problem = f"the program's variables and constants need {error.excess:,} bytes more than {where}"
        raise TigenError(problem, _file_of(loaded, locate), hint) from None
    if len(linked.assembled.banks) > _MOST_BANKS:
        raise TigenError(
            f"the program needs more than the {_MOST_BANKS} banks of a cartridge", _file_of(loaded, locate)
        )
    marks: defaultdict[tuple[int, int], list[Mark]] = defaultdict(list)
    for name, mark in lowered.marks.items():
        for place in linked.places(name):
            marks[place].append(mark)
    possible = {mark for found in marks.values() for mark in found}
    statements = {site: statement for site, statement in loaded.statements.items() if site in possible}
    branches = [branch for branch in loaded.branches if branch in possible]
    return Native(linked, SourceMap(statements, branches, dict(marks)), ram32k)


def _file_of(loaded: Translation, locate: Locate) -> Place | None:
    place = locate(Site(loaded.numbers[0], 0))
    return place and Place(place.file)


def _refuse_unsupported(subject: Subject, locate: Locate) -> None:
    found = [
        Diagnostic(f"line {site.line}: a cartridge cannot {what}", locate(site))
        for site, (statement, _) in subject.statements.items()
        for what in list(_unsupported(subject, s.meant(statement)))[:1]
    ]
    if found:
        hint = "Take that out, or keep the program in BASIC."
        raise TigenError(found[0].message, found[0].place, hint, tuple(found[1:]))


def _unsupported(subject: Subject, statement: s.Statement) -> Iterator[str]:
    if type(statement) in _FILE_STATEMENTS:
        yield f"use files, as {_FILE_STATEMENTS[type(statement)]} does"
    elif isinstance(statement, s.Run) and statement.file is not None:
        yield "RUN another program"
    elif isinstance(statement, s.Call) and statement.name not in (*subject.loaded.subs, *calls.SUPPORTED):
        if statement.name in (*subprograms.FROM_CARTRIDGES, *subprograms.SPEECH, "FILES"):
            yield f"{'speak, with' if statement.name in subprograms.SPEECH else 'use'} CALL {statement.name}"
    elif isinstance(statement, s.Print | s.Input | s.Restore) and statement.channel is not None:
        is_screen = constant(statement.channel.number) == 0 and statement.channel.record is None
        yield from ["use files"] * (not is_screen or isinstance(statement, s.Restore))
    parts = [statement.condition] if isinstance(statement, s.If) else [statement]
    for node in (node for part in parts for node in s.walk(part)):
        if isinstance(node, s.Function) and node.name in ("EOF", "REC"):
            yield f"use files, as {node.name} does"
