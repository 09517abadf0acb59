"""The report as one self-contained web page."""

from __future__ import annotations

import base64
from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import jinja2

from tigen.basic.escapes import escape
from tigen.basic.lister import list_line
from tigen.errors import Place
from tigen.families.contract import GAME_OVER, TURN, improvise
from tigen.machine.setup import Watch
from tigen.machine.video import Video
from tigen.verify.harness.session import Harness, Subject
from tigen.verify.reports import text
from tigen.verify.results import Run, Verification
from tigen.verify.timing import time_console

_TURNS_TIMED = 200
_TURNS_SHOWN = 12  # the picture of a game in progress is taken after so many
_MOST_TURNS = 500


class ListedLine(NamedTuple):
    text: str
    template: Place | None
    coverage: str  # "reached", "partly", "unreached", or "" if there is nothing to run
    gaps: str
    seconds: float


def as_html(verification: Verification, to_png: Callable[[Video], bytes]) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["png"] = lambda video: "data:image/png;base64," + base64.b64encode(to_png(video)).decode()
    page = environment.get_template("page.html.j2").render(
        verification=verification, text=text, screenshots=_screenshots, listing=_listing, turns_timed=_TURNS_TIMED
    )
    return page.encode("utf-8", "replace")


def _screenshots(subject: Subject) -> dict[str, Video]:
    """The title, a game in progress and its end, as far as the program gets."""
    session = Harness(subject).start()
    referee, random, turns = session.harness.referee, Random(0), 0
    pictures = {"Title": session.machine.video.copy()}
    while not session.broken and "Game over" not in pictures and turns < _MOST_TURNS:
        for move in improvise(session.game.copy(), referee.greedy_keys(session.game, random), random):
            if not session.broken:
                session.play(move)
                turns += TURN in session.game.events
                if GAME_OVER in session.game.events:
                    pictures["Game over"] = session.machine.video.copy()
                elif turns < _TURNS_SHOWN:
                    pictures["In play"] = session.machine.video.copy()
    return pictures


def _listing(run: Run) -> list[ListedLine]:
    subject = run.subject
    seconds: dict[int, float] = defaultdict(float)
    if run.ok:
        console = subject.console(Watch.WRITES | Watch.PROFILE)
        timing = time_console(console, subject.referee(), turns=_TURNS_TIMED, by_turn=False)
        for site, spent in timing.seconds.items():
            seconds[site.line] += spent
    gaps: dict[int, dict[str, None]] = defaultdict(dict)
    for gap in run.coverage.gaps:
        gaps[gap.line.number][gap.what] = None
    templates = {site.line: place for site, place in sorted(subject.origins.items(), reverse=True)}
    listing = []
    for line in subject.program.lines:
        missed = ", ".join(gaps[line.number])
        if line.number in run.coverage.lines_reached:
            state = "partly" if missed else "reached"
        else:
            state = "unreached" if missed else ""
        listed = escape(list_line(line, subject.basic))
        listing.append(ListedLine(listed, templates.get(line.number), state, missed, seconds[line.number]))
    return listing
