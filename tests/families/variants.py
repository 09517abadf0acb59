"""Helpers for the tests that every family of games has: changed fields, planted faults and awkward words."""

import dataclasses
import enum
import re
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from tigen.basic.dialect import Dialect
from tigen.compiler.pipeline import compile_game
from tigen.schema import Banner, Colour, Ink, Note, PerDialect
from tigen.schema.record import Record, SpecError
from tigen.schema.validation import fitted, validate
from tigen.verify.checks.plan import whole_games
from tigen.verify.checks.trees import as_tree, check_tree
from tigen.verify.harness.session import Harness, Subject

TEMPLATES = Path(__file__).parents[2] / "templates"
AWKWARD = ('SAY "HI"', "A::B", "! REM", "{{ 1 }}", "{% x %}", "1,2;3", "IT'S _", '"', "a\\b", "Mixed Case")


def examples(count):
    return settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def words(longest, shortest=0):
    return st.text("ABCXYZ019 \"':!{},&%#_xy", min_size=shortest, max_size=longest)


def names(longest):
    return words(longest, 1).filter(str.strip)


tunes = st.lists(st.builds(Note, st.integers(1, 300), st.integers(110, 4000) | st.integers(-8, -1)), max_size=3).map(
    tuple
)
sizes = st.builds(PerDialect, st.integers(1, 2), st.integers(1, 2))
inks = st.builds(Ink, st.sampled_from(Colour), st.sampled_from(Colour))


def is_valid(spec):
    try:
        validate(spec)
    except SpecError:
        return False
    return True


def broken_rules(spec, dialect=Dialect.TI, *, built_from=None, templates=None, only=None, optimise=False):
    """The rules that a build breaks in the family's scenarios (or `only` those so named) and in a whole game."""
    validate(spec)
    program = compile_game(built_from or spec, dialect, optimise=optimise, templates=templates).program
    return rules_broken_by(program, spec, dialect, only)


def rules_broken_by(program, spec, dialect, only=None):
    harness = Harness(Subject(spec.name, spec, dialect, dialect, program))
    start = harness.start()
    if start.broken:
        return {fault.rule for fault in start.violations}
    plays = [whole_games(harness.referee, "test", games=1), *harness.referee.input_states().values()]
    for scenario in harness.referee.scenarios(thorough=False):
        if only is None or scenario.name in only:
            plays += scenario.plays()
    return set(check_tree(start, as_tree(plays)).failures)


def planted(folder, template, right, wrong):
    """A folder of templates that overrides one, with a fault in it."""
    text = (TEMPLATES / template).read_text(encoding="utf-8")
    assert right in text
    path = folder / template
    path.parent.mkdir(parents=True)
    path.write_text(text.replace(right, wrong, 1), encoding="utf-8")
    return folder


def field_changes(spec):
    """For each kind of field in the spec, a valid spec that differs in that field alone; None if there is none."""
    found = {}
    for path, candidates in _changes(spec, type(spec).__name__):
        if found.get(path) is None:
            found[path] = next((each for each in candidates if is_valid(each) and fitted(each)[0] == each), None)
    return found


def _changes(value, path):
    """Each leaf's path, with copies of the value in which that leaf is different."""
    if isinstance(value, Record):
        for name in (each.name for each in dataclasses.fields(value)):
            inner = getattr(value, name)
            for leaf, others in _changes(inner, f"{path}.{name}"):
                yield leaf, _lazily(others, lambda other, name=name: dataclasses.replace(value, **{name: other}))
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            for leaf, others in _changes(item, f"{path}[{type(item).__name__}]"):
                yield leaf, _lazily(others, lambda other, index=index: (*value[:index], other, *value[index + 1 :]))
    else:
        yield path, _others(value)


def _lazily(values, wrap):
    return (wrap(value) for value in values)


def _others(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, enum.Enum):
        return [other for other in reversed(type(value)) if other is not value]
    if isinstance(value, int):
        return [value + step for step in (1, -1, 2, -2, 3, -3)]
    if value is None:
        return [3, 4, *(Banner(Ink(Colour.WHITE), row, ",") for row in range(1, 20))]
    if re.fullmatch(r"[#.\s]{64,}", value):
        return [value.replace("#", ".", 1)]
    return [value[:-1] + "Z", "Q", "Q" + value[1:]]


def fields_with_no_effect(spec):
    """The fields that could not be changed, or that left both programs as they were."""
    built = {dialect: compile_game(spec, dialect, optimise=False).program for dialect in Dialect}
    return {
        path.partition(".")[2]
        for path, other in field_changes(spec).items()
        if other is None or all(compile_game(other, each, optimise=False).program == built[each] for each in Dialect)
    }
