"""Verifying the programs of one game: the checks are shared out, and what they find is grouped by rule."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import count
from random import Random
from typing import NamedTuple

from tigen.basic.dialect import Dialect
from tigen.errors import Diagnostic
from tigen.families import family_of
from tigen.families.contract import Move, improvise
from tigen.machine.setup import Watch
from tigen.schema import Spec
from tigen.verify.checks.coverage import coverage
from tigen.verify.checks.plan import Check, Effort, checks
from tigen.verify.checks.trees import Tally, as_tree, check_tree
from tigen.verify.failures.evidence import explain
from tigen.verify.failures.shrink import shrink
from tigen.verify.harness import rules
from tigen.verify.harness.rules import Failure, Violation, size
from tigen.verify.harness.session import Harness, Subject
from tigen.verify.results import CheckOutcome, Mismatch, Run
from tigen.verify.workers import Progress, Workers

START = "start"
SAVED = "saved failures"

Tallies = Mapping[Subject, dict[str, Tally]]  # by the name of the check


class _Task(NamedTuple):
    """One check of one program, in each BASIC that it runs in."""

    twins: Sequence[Subject]
    effort: Effort
    number: int  # in the list of checks
    name: str


class Examiner:
    """A subject at its title screen, from which checks are performed."""

    def __init__(self, subject: Subject) -> None:
        self.harness = Harness(subject, Watch.COVERAGE)
        self.start = self.harness.start()
        self.start_tally = self._with_coverage(Tally())
        self.start_tally.blame(self.start, ())

    def perform(self, check: Check) -> Tally:
        self.harness.trace.reached.clear()
        self.harness.trace.taken.clear()
        tally = check.trial(self.start) if check.trial else check_tree(self.start, as_tree(check.plays()))
        return self._with_coverage(tally)

    def _with_coverage(self, tally: Tally) -> Tally:
        tally.reached, tally.taken = set(self.harness.trace.reached), set(self.harness.trace.taken)
        return tally


# Each process keeps one for each subject of a game, as starting a program costs as much as many moves.
examiner_of = lru_cache(maxsize=3)(Examiner)


def _perform(twins: Sequence[Subject], effort: Effort, index: int) -> list[Tally]:
    """One check of a program in each BASIC that it runs in, or in the first alone. The plays are worked out once."""
    check = checks(examiner_of(twins[0]).harness.referee, effort)[index]
    plays = list(check.plays())
    playing = twins[:1] if check.once and not effort.thorough else twins
    return [examiner_of(subject).perform(check._replace(plays=lambda: plays)) for subject in playing]


def _shrink(subject: Subject, failure: Failure) -> Failure:
    return shrink(examiner_of(subject).start, failure)


def with_plan(effort: Effort, spec: Spec) -> Effort:
    """The effort, with the referee's plan. It needs no program, so one process may work it out while others build."""
    return effort._replace(plan=family_of(spec).referee(spec, Dialect.XB).plan(effort.thorough))


def verify_subjects(
    subjects: Sequence[Subject],
    effort: Effort | None,
    saved: Sequence[Sequence[Move]],
    workers: Workers,
    progress: Progress | None = None,
    notify: Callable[[Diagnostic], None] | None = None,
) -> tuple[list[Run], list[Mismatch]]:
    """Try the `saved` plays, and then every check. With no `effort`, the saved plays are all, and stay as they are."""
    if effort and effort.plan is not None:
        for subject in subjects:
            examiner_of(subject).harness.referee.adopt(effort.plan)
    tallies = {subject: _first_look(subject, saved, notify) for subject in subjects}
    playable = [subject for subject in subjects if _is_playable(tallies[subject][START])]
    tasks: list[_Task] = []
    for dialect in Dialect:
        if effort and (twins := [subject for subject in playable if subject.dialect is dialect]):
            tasks += _tasks(twins, effort._replace(cartridge=twins[0].cartridge is not None))
    _share_out(tasks, tallies, workers, progress)
    for subject in playable:
        if subject.cartridge and effort and not effort.thorough:
            _sample_further(subject, effort._replace(cartridge=True), tallies, workers)
    totals = {subject: Tally.sum(by_check.values()) for subject, by_check in tallies.items()}
    mismatches = _mismatches(totals, workers if effort else None)
    runs = [_run(subject, tallies[subject], totals[subject], mismatches, effort) for subject in subjects]
    return runs, list({id(each): each for each in mismatches.values()}.values())


def _tasks(twins: Sequence[Subject], effort: Effort) -> list[_Task]:
    listed = checks(examiner_of(twins[0]).harness.referee, effort)
    return [_Task(twins, effort, index, check.name) for index, check in enumerate(listed)]


def _share_out(tasks: Sequence[_Task], tallies: Tallies, workers: Workers, progress: Progress | None = None) -> None:
    """Perform the checks, and add their results to the tallies."""
    # The long checks are the first and the late ones. Starting with them leaves short ones to even out the cores.
    order = sorted(range(len(tasks)), key=lambda at: (tasks[at].number > 0, -at))
    done = workers.map(_perform, [tasks[at][:3] for at in order], progress)
    for at, results in sorted(zip(order, done, strict=True)):
        task = tasks[at]
        for subject, tally in zip(task.twins, results, strict=False):
            tallies[subject].setdefault(task.name, Tally()).add(tally)


def _sample_further(cartridge: Subject, effort: Effort, tallies: Tallies, workers: Workers) -> None:
    """While some of the program is not reached, play ever larger samples, until one reaches nothing new."""
    gaps_before = None
    for number in count(1):
        total = Tally.sum(tallies[cartridge].values())
        gaps = coverage(cartridge, examiner_of(cartridge).harness.trace, total).gaps
        if total.failures or not gaps or gaps == gaps_before:
            return
        gaps_before = gaps
        _share_out(_tasks([cartridge], effort._replace(sample=number)), tallies, workers)


def _first_look(
    subject: Subject, saved: Sequence[Sequence[Move]], notify: Callable[[Diagnostic], None] | None
) -> dict[str, Tally]:
    """Whether the program starts and is this game at all, and how the saved failures fare."""
    examiner = examiner_of(subject)
    opening = Tally.sum([examiner.start_tally])
    if _is_another_program(examiner):
        message = f"the program does not show the title screen of {subject.spec.name}, and does not start its game"
        opening.failures = {rules.NOT_THE_GAME: Failure(Violation(rules.NOT_THE_GAME, message), ())}
        opening.occurrences[rules.NOT_THE_GAME] = 1
    tallies = {START: opening}
    if saved and _is_playable(opening):
        tallies[SAVED] = examiner.perform(Check(SAVED, lambda: saved))
        if notify:
            for failure in tallies[SAVED].failures.values():
                notify(
                    Diagnostic(f"a saved failure still fails ({subject}): {failure.violation.rule}", severity="note")
                )
    return tallies


def _is_another_program(examiner: Examiner) -> bool:
    """Most of the title is wrong, and so is the first screen of play. An edited title alone is not enough."""
    start, referee = examiner.start, examiner.harness.referee
    if start.broken or 2 * len(start.violations) <= len(referee.view(start.game).page.fixed):
        return False
    session = start.copy()
    for move in improvise(start.game.copy(), referee.opening(), Random(0)):
        session.play(move)
        if session.broken:
            return True
    return False


def _is_playable(opening: Tally) -> bool:
    return not any(failure.violation.fatal for failure in opening.failures.values())


def _mismatches(totals: Mapping[Subject, Tally], shrinkers: Workers | None) -> dict[str, Mismatch]:
    """The mismatch for each rule that failed. Several rules share one if a single cause lies behind them."""
    simplest: dict[str, tuple[Subject, Failure]] = {}
    for subject, total in totals.items():
        for rule, failure in total.failures.items():
            if rule not in simplest or size(failure.moves or ()) < size(simplest[rule][1].moves or ()):
                simplest[rule] = subject, failure
    examples = list(simplest.values())
    failures = shrinkers.map(_shrink, examples) if shrinkers else [failure for _, failure in examples]
    shrunk = [(subject, failure) for (subject, _), failure in zip(examples, failures, strict=True)]
    by_cause: dict[str, Mismatch] = {}
    by_rule: dict[str, Mismatch] = {}
    for subject, failure in sorted(
        shrunk, key=lambda example: (size(example[1].moves or ()), example[1].violation.rule)
    ):
        example = explain(examiner_of(subject).harness, failure)
        example.occurrences = 0
        rule = failure.violation.rule
        mismatch = by_rule[rule] = by_cause.setdefault(example.rule, example)
        mismatch.occurrences += sum(total.occurrences[rule] for total in totals.values())
        mismatch.found_in = [each for each in totals if each in mismatch.found_in or rule in totals[each].failures]
    return by_rule


def _run(
    subject: Subject,
    by_check: Mapping[str, Tally],
    total: Tally,
    mismatches: Mapping[str, Mismatch],
    effort: Effort | None,
) -> Run:
    harness = examiner_of(subject).harness
    goals = harness.referee.goals
    return Run(
        subject,
        checks=[
            CheckOutcome(name, tally.moves, {mismatches[rule].rule for rule in tally.failures})
            for name, tally in by_check.items()
        ],
        events=dict(sorted(total.events.items())),
        missed_goals=tuple(goal for goal in goals if effort and not total.failures and not total.events[goal]),
        coverage=coverage(subject, harness.trace, total),
        free_memory=total.free,
        rules=harness.referee.rules_reached(effort.thorough) if effort and not total.failures else None,
    )
