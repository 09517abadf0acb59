"""Programs for the verifier's tests: as shipped, or with a fault put in."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import tigen
from tigen.api.verification import built_subject, spec_of
from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise
from tigen.basic.program import Program
from tigen.verify.checks.plan import Effort, checks
from tigen.verify.checks.trees import as_tree, walk
from tigen.verify.failures.evidence import explain
from tigen.verify.failures.shrink import shrink
from tigen.verify.harness.rules import MEMORY, Failure
from tigen.verify.verification import Examiner

TEMPLATES = Path(tigen.__file__).parent.parent / "templates"


@cache
def shipped(game="pig", dialect=Dialect.TI):
    return built_subject(spec_of(game), dialect)


def typed_in(*lines, dialect=Dialect.TI):
    return Program(tuple(tokenise(line, dialect) for line in lines))


def running(*lines):
    """Pig's spec, with another program."""
    return replace(shipped(), program=typed_in(*lines), origins={})


def edit_template(folder, template, old, new):
    """Put an edited copy of a bundled template where it overrides the original."""
    source = (TEMPLATES / template).read_text(encoding="utf-8")
    assert old in source, f"{template} has changed: plant this fault anew"
    (folder / template).parent.mkdir(parents=True, exist_ok=True)
    (folder / template).write_text(source.replace(old, new), encoding="utf-8")
    return folder


def first_mismatch(subject):
    """What the default checks find first, shrunk. Going on to the other rules would only take time.

    Memory is passed over, so that a program need not be optimised to fit.
    """
    examiner = Examiner(subject)
    failure = next((each for each in _failures(examiner) if each.violation.rule != MEMORY), None)
    return failure and explain(examiner.harness, shrink(examiner.start, failure))


def _failures(examiner):
    yield from examiner.start_tally.failures.values()
    for check in checks(examiner.harness.referee, Effort()):
        if check.trial:
            yield from check.trial(examiner.start).failures.values()
        for session, path, _ in walk(examiner.start, as_tree(check.plays())):
            yield from (Failure(fault, tuple(path)) for fault in session.violations)
