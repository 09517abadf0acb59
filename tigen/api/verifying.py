"""Checking a game's programs against its rules."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tigen.api.compiling import compile_target
from tigen.api.loading import load
from tigen.atomic import write_file, write_files
from tigen.basic.detect import guess_dialect
from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic, Place, TigenError
from tigen.machine.watch import Site
from tigen.schema import Spec
from tigen.schema.loading import bundled_games, load_spec
from tigen.schema.validation import validate
from tigen.verify.checks import Effort
from tigen.verify.faults import Fault
from tigen.verify.playthrough import Playthrough
from tigen.verify.replay import Replay, read_replay
from tigen.verify.results import Mismatch, Verification
from tigen.verify.session import Subject
from tigen.verify.verification import verify_game
from tigen.verify.workers import Progress, Workers, stage

GameOrSpec = str | os.PathLike[str] | Spec

THOROUGH_TURNS = 30_000
_SECONDS_A_FRAME, _SECONDS_AT_THE_END = 1.0, 4.0


def verify(
    *games: GameOrSpec,
    dialect: Dialect | str | None = None,
    program: str | Path | None = None,
    against: GameOrSpec | None = None,
    templates: Path | None = None,
    seed: int = 0,
    thorough: bool = False,
    turns: int | None = None,
    replay: Path | None = None,
    mutate: bool = False,
    sample: int | None = None,
    failures: Path | None = None,
    jobs: int | None = 1,
    progress: Progress | None = None,
    notify: Callable[[Diagnostic], None] | None = None,
) -> Verification:
    """Verify games, by default all the bundled ones. The options are those of `tigen verify`.

    `failures` is a folder: failures are saved there, and those already there are tried first. `jobs` is the number of
    processes, or None for one a core. `notify` gets notes as they arise; otherwise they are in the result.
    """
    verification = Verification(seed, complete=replay is None)
    notify = notify or verification.notes.append
    recorded = read_replay(Path(replay)) if replay else None
    if recorded:
        games, against = _games_to_replay(recorded, Path(str(replay)), games, against)
        if recorded.program and program is None:
            notify(_note(f"this failure was found in {recorded.program}; without --program, a fresh build is played"))
        if program is None:
            dialect = dialect or recorded.dialect
    if program is not None and len(games) != 1:
        raise TigenError("--program needs one game to hold it to", hint=f"Try: tigen verify GAME --program {program}")
    if recorded and mutate:
        raise TigenError("--replay plays one failure, so it cannot be combined with --mutate")
    specs = [spec_of(game) for game in games or bundled_games()]
    rules = spec_of(against) if against else None
    effort = Effort(seed, thorough, (THOROUGH_TURNS if thorough else 0) if turns is None else turns)

    def still_fails(subject: Subject, fault: Fault) -> None:
        notify(_note(f"a saved failure still fails ({subject}): {fault.rule}"))

    with Workers(jobs) as workers:
        for index, spec in enumerate(specs):
            subjects = _subjects(spec, Dialect(dialect) if dialect else None, program, rules, templates, notify)
            share = stage(progress, index, len(specs))
            checking = stage(share, 0, 1 + 2 * mutate)
            if recorded:
                runs, mismatches = verify_game(subjects, None, [recorded.moves], workers)
            else:
                saved = [each.moves for each in _saved(failures, notify) if each.game == spec.name]
                runs, mismatches = verify_game(subjects, effort, saved, workers, checking, still_fails)
                if failures:
                    _save(mismatches, failures, program, notify)
            verification.runs += runs
            verification.mismatches += mismatches
            if mutate and mismatches:
                notify(_note(f"{spec.name} is not mutated, since it fails as it is"))
            elif mutate:
                from tigen.verify import mutation

                # A ti program is mutated in TI BASIC only.
                firsts = list({run.subject.dialect: run for run in reversed(runs)}.values())[::-1]
                for part, run in enumerate(firsts):
                    run.mutation = mutation.mutate(run.subject, seed, sample, workers, stage(share, 1 + part, 3))
    return verification


def playthrough(
    game: GameOrSpec,
    dialect: Dialect | str | None = None,
    *,
    program: str | Path | None = None,
    templates: Path | None = None,
) -> Playthrough:
    """A game at its title screen, for a scenario of your own."""
    chosen = Dialect(dialect) if dialect else None if program else Dialect.TI
    return Playthrough(_subjects(spec_of(game), chosen, program, None, templates, lambda note: None)[0])


def spec_of(game: GameOrSpec) -> Spec:
    if isinstance(game, Spec):
        validate(game)
        return game
    return load_spec(game)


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


def _subjects(
    spec: Spec,
    dialect: Dialect | None,
    program: str | Path | None,
    rules: Spec | None,
    templates: Path | None,
    notify: Callable[[Diagnostic], None],
) -> list[Subject]:
    """The programs of a game, each in every BASIC that it is meant for."""
    if rules and rules.family != spec.family:
        raise TigenError(
            f"{spec.name} cannot be held to the rules of {rules.name}: "
            f"one is a {spec.family} game and the other a {rules.family} game"
        )
    if program is None:
        builds = [built_subject(spec, each, templates) for each in ([dialect] if dialect else Dialect)]
    else:
        builds = [_loaded(spec, dialect, program, notify)]
    return [
        replace(build, basic=basic, spec=rules or spec, judge_wording=rules is None)
        for build in builds
        for basic in (Dialect if build.basic is Dialect.TI else [Dialect.XB])
    ]


def built_subject(spec: Spec, dialect: Dialect, templates: Path | None) -> Subject:
    compiled = compile_target(spec, dialect, templates=templates)
    origins = {
        Site(line, at): place for line in compiled.lines for at, place in compiled.origins(line).items() if place
    }
    return Subject(spec.name, spec, dialect, dialect, compiled.program, origins)


def _loaded(spec: Spec, dialect: Dialect | None, source: str | Path, notify: Callable[[Diagnostic], None]) -> Subject:
    loaded = load(source, dialect, tolerant=True)
    if loaded.refused or not loaded.program.lines:
        load(source, dialect)  # which says what is wrong with it
    for note in loaded.notes:
        notify(replace(note, severity="warning") if note.severity == "error" else note)
    # `--dialect xb` with a program that TI BASIC could run asks for the ti build in Extended BASIC.
    built_for = Dialect.TI if dialect is Dialect.TI else guess_dialect(loaded.program)
    return Subject(spec.name, spec, built_for, dialect or built_for, loaded.program)


def _saved(folder: Path | None, notify: Callable[[Diagnostic], None]) -> list[Replay]:
    replays = []
    for path in sorted(Path(folder).glob("*.json")) if folder else ():
        try:
            replays.append(read_replay(path))
        except TigenError as error:
            notify(replace(error.diagnostics[0], severity="warning"))
    return replays


def _save(
    mismatches: Sequence[Mismatch], folder: Path, program: str | Path | None, notify: Callable[[Diagnostic], None]
) -> None:
    for mismatch in mismatches:
        if mismatch.moves is None:
            continue
        subject = mismatch.subject
        against = None if subject.judge_wording else subject.spec.name
        found_in = None if program is None else str(program)
        replay = Replay(subject.name, mismatch.moves, subject.dialect, against, found_in, mismatch.rule)
        try:
            write_file(Path(folder) / replay.file_name, replay.to_bytes())
            mismatch.replay = Path(folder) / replay.file_name
        except TigenError as error:  # the verdict matters more than the file
            notify(replace(error.diagnostics[0], severity="warning"))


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
