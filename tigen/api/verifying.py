"""Checking a game's programs against its rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tigen.api.subjects import GameOrSpec, Notify, built_subject, in_each_basic, loaded_subject, rules_of, spec_of
from tigen.atomic import write_files
from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic, Place, TigenError
from tigen.schema.loading import bundled_games
from tigen.verify.checks import Effort
from tigen.verify.mutation import mutate_runs
from tigen.verify.playthrough import Playthrough
from tigen.verify.replay import Replay, read_replay
from tigen.verify.results import Verification
from tigen.verify.saved import SavedFailures
from tigen.verify.verification import verify_subjects
from tigen.verify.workers import Progress, Workers, stage

_SECONDS_A_FRAME, _SECONDS_AT_THE_END = 1.0, 4.0


def verify_game(
    *games: GameOrSpec,
    dialect: Dialect | str | None = None,
    program: str | Path | None = None,
    against: GameOrSpec | None = None,
    templates: str | Path | None = None,
    seed: int = 0,
    thorough: bool = False,
    turns: int | None = None,
    replay: str | Path | None = None,
    mutate: bool = False,
    sample: int | None = None,
    failures: str | Path | None = None,
    jobs: int | None = 1,
    progress: Progress | None = None,
    notify: Notify | None = None,
) -> Verification:
    """Verify games, by default all the bundled ones. The options are those of `tigen verify`.

    `failures` is a folder: failures are saved there, and those already there are tried first. `jobs` is the number of
    processes, or None for one a core. `notify` gets notes as they arise; otherwise they are in the result.
    """
    verification = Verification(seed, complete=replay is None)
    notify = notify or verification.notes.append
    mutate = mutate or sample is not None
    effort: Effort | None = Effort(seed, thorough, turns)
    recorded = None
    if replay is not None:
        if mutate:
            raise TigenError("--replay plays one failure, so it cannot be combined with --mutate")
        recorded, effort, failures = read_replay(Path(replay)), None, None
        games, against = _games_to_replay(recorded, Path(replay), games, against)
        if program is None:
            dialect = dialect or recorded.dialect
            if recorded.program:
                notify(_note(f"this failure was found in {recorded.program}; with no --program, a new build is played"))
    if program is not None and len(games) != 1:
        raise TigenError("--program needs one game to hold it to", hint=f"Try: tigen verify GAME --program {program}")
    specs = [spec_of(game) for game in games or bundled_games()]
    rules = rules_of(against, specs) if against else None
    only = Dialect(dialect) if dialect else None
    saved = SavedFailures(Path(failures) if failures else None, notify)
    with Workers(jobs) as workers:
        for index, spec in enumerate(specs):
            if program is None:
                builds = workers.map(
                    built_subject, [(spec, each, templates) for each in Dialect if only in (None, each)]
                )
            else:
                builds = [loaded_subject(spec, only, program, notify)]
            if rules:
                builds = [replace(build, spec=rules, judge_wording=False) for build in builds]
            subjects = [subject for build in builds for subject in in_each_basic(build)]
            first = [recorded.moves] if recorded else saved.plays_of(spec.name)
            of_game = stage(progress, index, len(specs))
            checking = stage(of_game, 0, 2) if mutate else of_game
            runs, mismatches = verify_subjects(subjects, effort, first, workers, checking, notify if effort else None)
            saved.add(mismatches, program)
            if mutate and mismatches:
                notify(_note(f"{spec.name} is not mutated, since it fails as it is"))
            elif mutate:
                mutate_runs(runs, seed, sample, workers, stage(of_game, 1, 2))
            verification.runs += runs
            verification.mismatches += mismatches
    return verification


def playthrough(
    game: GameOrSpec,
    dialect: Dialect | str | None = None,
    *,
    program: str | Path | None = None,
    templates: str | Path | None = None,
) -> Playthrough:
    """A game at its title screen, for a scenario of your own."""
    spec, only = spec_of(game), Dialect(dialect) if dialect else None
    if program is None:
        return Playthrough(built_subject(spec, only or Dialect.TI, templates))
    return Playthrough(loaded_subject(spec, only, program, lambda note: None))


def _note(message: str) -> Diagnostic:
    return Diagnostic(message, severity="note")


def _games_to_replay(
    recorded: Replay, path: Path, games: Sequence[GameOrSpec], against: GameOrSpec | None
) -> tuple[tuple[GameOrSpec, ...], GameOrSpec | None]:
    """With no game named, those of the file. A spec is Python, so a replay file may name only bundled ones."""
    if games:
        return tuple(games), against
    for name in (recorded.game, None if against else recorded.against):
        if name is not None and name not in bundled_games():
            hint = f"Name its spec: tigen verify SPEC.py --replay {path}"
            raise TigenError(f"{name!r} is not a bundled game", Place(str(path)), hint)
    return (recorded.game,), against or recorded.against


def write_reports(
    verification: Verification,
    *,
    junit: Path | None = None,
    html: Path | None = None,
    screenshot: Path | None = None,
    gif: Path | None = None,
) -> None:
    """Write the files asked for. The pictures are of the first mismatch, and are not written if there is none."""
    files = {}
    if junit:
        from tigen.verify.reports.data import as_junit

        files[Path(junit)] = as_junit(verification)
    frames = next((mismatch.frames for mismatch in verification.mismatches if mismatch.frames), ())
    if html or (frames and (screenshot or gif)):
        from tigen.player.gif import gif_bytes
        from tigen.player.picture import png_bytes, render
        from tigen.verify.reports.page import as_html

        if html:
            files[Path(html)] = as_html(verification, lambda video: png_bytes(render(video)))
        if frames and screenshot:
            files[Path(screenshot)] = png_bytes(render(frames[-1]))
        if frames and gif:
            seconds = [_SECONDS_A_FRAME] * (len(frames) - 1) + [_SECONDS_AT_THE_END]
            files[Path(gif)] = gif_bytes(zip(map(render, frames), seconds, strict=True))
    write_files(files)
