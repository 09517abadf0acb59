"""The report for a terminal. The other reports borrow its wording."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Sequence

from tigen.families.contract import ENTER, Move, RulesReached, Touch
from tigen.schema import play
from tigen.schema.screen import COLUMNS, counted
from tigen.verify.harness.session import Subject
from tigen.verify.results import Coverage, Mismatch, Mutation, Run, SourceLine, Verification

Paint = Callable[[str, str], str]  # text and the name of a colour

_KEY_NAMES = {
    " ": "SPACE",
    ENTER: "ENTER",
    play.STICK_UP: "stick up",
    play.STICK_DOWN: "stick down",
    play.STICK_LEFT: "stick left",
    play.STICK_RIGHT: "stick right",
    play.FIRE: "fire",
    play.RESTART: "restart",
    play.RESTART_WITHOUT_DISK: "no disk",
}
_MOST_GAPS = 30
_MOST_MOVES = 80


def report(verification: Verification, paint: Paint) -> str:
    rows: list[str] = []
    for run in verification.runs:
        rows.append(f"{run.subject}: {paint('ok', 'green') if run.ok else paint('FAILED', 'red')}")
        rows += (textwrap.indent(row, "  ") for row in _run_rows(run, verification))
    for mismatch in verification.mismatches:
        rows += ["", f"{paint('mismatch', 'red')} in {mismatch.subject.name}: {mismatch.rule}"]
        rows += (textwrap.indent(row, "  ") for row in mismatch_rows(mismatch))
    rows += ["", paint(verdict(verification), "green" if verification.ok else "red")]
    return "\n".join(rows)


def verdict(verification: Verification) -> str:
    moves = sum(run.moves for run in verification.runs)
    if verification.ok:
        return f"Passed: no mismatch in {moves:,} move{'s' * (moves != 1)} (seed {verification.seed})."
    rules = ", ".join(dict.fromkeys(mismatch.rule for mismatch in verification.mismatches))
    return f"Failed: {counted(len(verification.mismatches), 'rule')} broken (seed {verification.seed}): {rules}."


def facts(run: Run) -> list[tuple[str, str]]:
    """What a run did, as labels and phrases."""
    rows = [
        ("moves", "; ".join(f"{check.name}: {check.moves:,}" for check in run.checks if check.moves)),
        ("reached", ", ".join(f"{event} {count:,}" for event, count in run.events.items())),
        ("missed", ", ".join(run.missed_goals)),
        ("covered", _covered(run.coverage)),
        ("rules", _covered(run.rules) if run.rules else ""),
        ("memory", "" if run.free_memory is None else _memory(run.free_memory, run.subject)),
        ("mutants", _score(run.mutation) if run.mutation else ""),
    ]
    return [(label, phrase) for label, phrase in rows if phrase]


def _covered(reach: Coverage | RulesReached) -> str:
    statements = _share(reach.statements_reached, reach.statements)
    return f"{statements} statements, {_share(reach.branches_taken, reach.branches)} branches"


def _share(part: int, whole: int) -> str:
    return f"{part * 1000 // whole / 10 if whole else 100:g}% of {whole:,}"  # rounded down: 100% means all


def _memory(free: int, subject: Subject) -> str:
    return f"{abs(free):,} bytes {'free' if free >= 0 else 'short'} at the peak, {subject.fittings}"


def _score(mutation: Mutation) -> str:
    apart = ", ".join(f"{kind} {count}" for kind, count in sorted(mutation.kinds.items()))
    return (
        f"killed {_share(mutation.killed, mutation.tried - mutation.cosmetic)} that are not cosmetic, "
        f"and {_share(mutation.killed, mutation.tried)} in all; "
        f"tried {mutation.tried:,} of {mutation.possible:,}" + f"; survivors: {apart}" * bool(apart)
    )


def _run_rows(run: Run, verification: Verification) -> Iterator[str]:
    if not run.moves:
        return
    for label, phrase in facts(run):
        # Plays end at a failure, so most figures of a failed run would mislead.
        if run.ok or label == "moves" or (label == "memory" and (run.free_memory or 0) < 0):
            yield textwrap.fill(phrase, 110, initial_indent=f"{label:9}", subsequent_indent=" " * 9)
    gaps = run.coverage.gaps if run.ok and verification.complete else ()
    if run.rules:
        # The author can act only on gaps in the rules, which are the same for every program of the game.
        if run is next(each for each in verification.runs if each.rules and each.subject.name == run.subject.name):
            yield from (f"{what}: {place}: {place.excerpt}" for what, place in run.rules.gaps)
        if gaps:
            yield f"{counted(len(gaps), 'gap')} in the program's coverage, which --json and --html list"
        gaps = ()
    for gap in gaps[:_MOST_GAPS]:
        yield f"{gap.what}: {located(gap.line)}"
    if len(gaps) > _MOST_GAPS:
        yield f"... and {len(gaps) - _MOST_GAPS} more, which --json and --html list"
    for survivor in sorted(run.mutation.survivors if run.mutation else (), key=lambda each: (each.cosmetic, each.kind)):
        yield f"survivor ({survivor.kind}): {survivor.change}: {located(survivor.line)}"


def located(line: SourceLine) -> str:
    return f"{line.template}: {line.text}" if line.template else line.text


def key_name(move: Move) -> str:
    name = _KEY_NAMES.get(move.key, move.key if move.key.isprintable() else f"\\x{ord(move.key):02x}")
    return name if move.touch is Touch.TAP else f"{name} ({move.touch})"


def mismatch_rows(mismatch: Mismatch) -> Iterator[str]:
    yield mismatch.message[0].upper() + mismatch.message[1:] + "."
    others = [each.form for each in mismatch.found_in]
    yield f"Seen {counted(mismatch.occurrences, 'time')}, in: {', '.join(others)}."
    if mismatch.moves is None:
        return
    example = mismatch.subject.form
    if mismatch.moves:
        yield f"Example ({example}), {counted(len(mismatch.moves), 'move')} from the title screen:"
        yield f"  {'keys':14}dice"
        rows = [f"  {key_name(move):14}{' '.join(map(str, move.dice))}".rstrip() for move in mismatch.moves]
        if (left_out := len(rows) - _MOST_MOVES) > 1:
            rows[_MOST_MOVES // 2 : -_MOST_MOVES // 2] = [f"  ... {left_out:,} more, which --json lists"]
        yield from rows
    else:
        yield f"Example ({example}), after RUN, with no keys and no dice:"
    yield from _side_by_side(mismatch.expected_screen, mismatch.actual_screen, mismatch.cells)
    for line in mismatch.lines:
        yield f"{'Last written by' if mismatch.cells else 'At'} line {line.text}"
        if line.template:
            yield f"  from {line.template}" + (f": {line.template.excerpt.strip()}" if line.template.excerpt else "")
    if mismatch.replay:
        yield f"Saved for --replay: {mismatch.replay}"


def _side_by_side(expected: Sequence[str], actual: Sequence[str], cells: Sequence[int]) -> Iterator[str]:
    wrong = {cell // COLUMNS for cell in cells}
    rule = f"+{'-' * COLUMNS}+"
    yield f"{' expected':{COLUMNS + 4}} actual"
    yield f"{rule}  {rule}"
    for row, (left, right) in enumerate(zip(expected, actual, strict=True)):
        yield f"|{left:{COLUMNS}}|  |{right:{COLUMNS}}|" + " <" * (row in wrong)
    yield f"{rule}  {rule}"
