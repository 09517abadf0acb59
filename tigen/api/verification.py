"""`tigen verify` and `simulate`: holding a game's programs to its rules, and playing by the rules alone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace as changed
from pathlib import Path

from tigen.api.arguments import checked, instance, several, whole
from tigen.api.games import Target, cartridge_of_game, compile_target, dialects_for, edition_for, spec_of
from tigen.api.inputs import HoldsCartridge, Notify, load_leniently, note, open_source
from tigen.api.outputs import refuse_other_format, write_outputs
from tigen.basic.detect import guess_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.compiler.output import Compiled
from tigen.errors import Place, TigenError
from tigen.machine.watch import Site
from tigen.schema import Spec
from tigen.schema.editions import first_edition
from tigen.schema.loading import bundled_games
from tigen.verify.checks.plan import Effort
from tigen.verify.failures.replay import Replay, SavedFailures, read_replay
from tigen.verify.harness.session import Harness, Subject
from tigen.verify.mutation.suite import mutate_runs
from tigen.verify.playthrough import Playthrough
from tigen.verify.results import Verification
from tigen.verify.simulation import Simulation, Strategy, simulate_spec
from tigen.verify.verification import verify_subjects, with_plan
from tigen.verify.workers import Progress, Workers, stage

_SECONDS_A_FRAME, _SECONDS_AT_THE_END = 1.0, 4.0


@checked()
def verify_game(
    *games: Target,
    dialect: Dialect | str | None = None,
    cartridge: bool = False,
    ram32k: bool = False,
    program: str | Path | None = None,
    against: Target | None = None,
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
            cartridge = cartridge or (recorded.cartridge and not dialect)
            dialect = None if cartridge else dialect or recorded.dialect
            if recorded.program:
                notify(note(f"this failure was found in {recorded.program}; with no --program, a new build is played"))
    if program is not None and len(games) != 1:
        raise TigenError("--program needs one game to hold it to", hint=f"Try: tigen verify GAME --program {program}")
    specs = [spec_of(game) for game in games or bundled_games()]
    rules = rules_of(against, specs) if against else None
    only = Dialect(dialect) if dialect else None
    dialects = dialects_for(only, ram32k)
    saved = SavedFailures(Path(failures) if failures else None, notify)
    with Workers(jobs) as workers:
        for index, spec in enumerate(specs):
            planned = effort and workers.start(with_plan, effort, rules or spec)
            if program is None:
                for remark in edition_for(spec, templates)[1]:
                    notify(remark)
                if cartridge:
                    builds = [cartridge_subject(spec, only, templates, ram32k)]
                else:
                    builds = workers.map(built_subject, [(spec, each, templates) for each in dialects])
            else:
                builds = [loaded_subject(spec, dialects[0] if ram32k else only, program, notify, templates, ram32k)]
                if cartridge and not builds[0].cartridge:
                    raise TigenError("this is not a cartridge", Place(str(program)), "Leave out --cartridge.")
            if mutate and builds[0].cartridge:
                raise TigenError("only a BASIC program can be mutated", hint="Leave out --mutate and --sample.")
            if rules:
                judge = rules if builds[0].spec == spec else first_edition(rules)
                builds = [changed(build, spec=judge, judge_wording=False) for build in builds]
            subjects = [subject for build in builds for subject in in_each_basic(changed(build, ram32k=ram32k))]
            first = [recorded.moves] if recorded else saved.plays_of(spec.name)
            of_game = stage(progress, index, len(specs))
            checking = stage(of_game, 0, 2) if mutate else of_game
            runs, mismatches = verify_subjects(
                subjects, planned and planned(), first, workers, checking, notify if effort else None
            )
            saved.add(mismatches, program)
            if mutate and mismatches:
                notify(note(f"{spec.name} is not mutated, since it fails as it is"))
            elif mutate:
                mutate_runs(runs, seed, sample, workers, stage(of_game, 1, 2))
            verification.runs += runs
            verification.mismatches += mismatches
    return verification


@checked()
def playthrough(
    game: Target,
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


def _games_to_replay(
    recorded: Replay, path: Path, games: Sequence[Target], against: Target | None
) -> tuple[tuple[Target, ...], Target | None]:
    """With no game named, those of the file. A spec is Python, so a replay file may name only bundled ones."""
    if games:
        return tuple(games), against
    for name in (recorded.game, None if against else recorded.against):
        if name is not None and name not in bundled_games():
            hint = f"Name its spec: tigen verify SPEC.py --replay {path}"
            raise TigenError(f"{name!r} is not a bundled game", Place(str(path)), hint)
    return (recorded.game,), against or recorded.against


@checked(verification=instance(Verification, "the result of verify_game"))
def write_reports(
    verification: Verification,
    *,
    junit: Path | None = None,
    html: Path | None = None,
    screenshot: Path | None = None,
    gif: Path | None = None,
    replace: bool = False,
) -> None:
    """Write the files asked for. The pictures are of the first mismatch, and are not written if there is none."""
    for path, *suffixes in (junit, ".xml"), (html, ".html", ".htm"), (screenshot, ".png"), (gif, ".gif"):
        if path:
            refuse_other_format(Path(path), *suffixes)
    files = []
    if junit:
        from tigen.verify.reports.data import as_junit

        files.append((Path(junit), as_junit(verification)))
    frames = next((mismatch.frames for mismatch in verification.mismatches if mismatch.frames), ())
    if html or (frames and (screenshot or gif)):
        from tigen.player.picture import gif_bytes, png_bytes, render
        from tigen.verify.reports.page import as_html

        if html:
            files.append((Path(html), as_html(verification, lambda video: png_bytes(render(video)))))
        if frames and screenshot:
            files.append((Path(screenshot), png_bytes(render(frames[-1]))))
        if frames and gif:
            seconds = [_SECONDS_A_FRAME] * (len(frames) - 1) + [_SECONDS_AT_THE_END]
            files.append((Path(gif), gif_bytes(zip(map(render, frames), seconds, strict=True))))
    write_outputs(files, replace=replace)


def built_subject(spec: Spec, dialect: Dialect, templates: str | Path | None = None, optimise: bool = True) -> Subject:
    spec, _ = edition_for(spec, templates)
    compiled = compile_target(spec, dialect, optimise=optimise, templates=Path(templates) if templates else None)
    return _subject(spec, compiled)


def cartridge_subject(
    spec: Spec, dialect: Dialect | None = None, templates: str | Path | None = None, ram32k: bool = False
) -> Subject:
    made = cartridge_of_game(spec, dialect, templates, ram32k)
    subject = _subject(edition_for(spec, templates)[0], made.compiled)
    return changed(subject, cartridge=made.image, source_map=made.source_map)


def _subject(spec: Spec, compiled: Compiled) -> Subject:
    origins = {
        Site(line, at): place for line in compiled.lines for at, place in compiled.origins(line).items() if place
    }
    return Subject(spec.name, spec, compiled.dialect, compiled.dialect, compiled.program, origins)


def loaded_subject(
    spec: Spec,
    dialect: Dialect | None,
    source: str | Path,
    notify: Notify,
    templates: str | Path | None = None,
    ram32k: bool = False,
) -> Subject:
    try:
        loaded = load_leniently(open_source(source), dialect)
    except HoldsCartridge as found:
        if (fresh := cartridge_subject(spec, dialect, templates, ram32k)).cartridge == found.image:
            return fresh
        notify(note("this cartridge differs from a new build, so its lines and its coverage are not known", source))
        return changed(fresh, program=Program(()), origins={}, cartridge=found.image, source_map=None)
    for each in loaded.notes:
        notify(each)
    # `--dialect xb` with a program that TI BASIC could run asks for the ti build in Extended BASIC.
    built_for = Dialect.TI if dialect is Dialect.TI else guess_dialect(loaded.program)
    today = Subject(spec.name, spec, built_for, dialect or built_for, loaded.program)
    first = changed(today, spec=first_edition(spec))
    if first.spec != spec and _misfits(first) < _misfits(today):
        notify(note(f"this looks like the first edition of {spec.name}, so it is held to that", source))
        return first
    return today


def _misfits(subject: Subject) -> int:
    """How much is wrong with the program in each state that waits for a key. This tells the editions apart."""
    harness, count = Harness(subject), 0
    start = harness.start()
    for moves in harness.referee.input_states().values():
        session = start.copy() if moves and not start.broken else start
        for move in moves:
            if not session.broken:
                session.play(move)
        count += len(session.violations)
    return count


def in_each_basic(subject: Subject) -> list[Subject]:
    """What runs in TI BASIC must run in Extended BASIC too."""
    return [subject, changed(subject, basic=Dialect.XB)] if subject.basic is Dialect.TI else [subject]


def rules_of(against: Target, specs: Iterable[Spec]) -> Spec:
    """The spec that the programs of `specs` are to be held to."""
    rules = spec_of(against)
    for spec in specs:
        if rules.family != spec.family:
            raise TigenError(
                f"{spec.name} cannot be held to the rules of {rules.name}: "
                f"one is a {spec.family} game and the other a {rules.family} game"
            )
    return rules


def _strategy(value: object) -> object:
    if not isinstance(value, str) and not callable(value):
        raise ValueError("functions, or the names of functions in the spec's file")
    return value


@checked(games=whole(1), players=whole(1), strategies=several(_strategy))
def simulate(
    *specs: Target,
    games: int | None = 1000,
    seed: int = 0,
    players: int | None = None,
    strategies: Sequence[Strategy] = (),
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> list[Simulation]:
    """For each spec, `games` games of each kind of player, and as many of each pair, on the reference model.

    With None for `games`, a long rule game gets fewer. `players` is how many people are seated.
    Each of `strategies` is a function, or its name in the spec's file.
    """
    loaded = [spec_of(spec) for spec in specs]
    with Workers(jobs) as workers:
        return [
            simulation
            for index, spec in enumerate(loaded)
            for simulation in simulate_spec(
                spec, games, seed, players, strategies, workers, stage(progress, index, len(loaded))
            )
        ]
