"""Move a value that is used only once, and soon, to where it is used."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.compiler.analysis.effects import BUILT_IN, effects, opaque_names, with_values
from tigen.compiler.analysis.expressions import substituting
from tigen.compiler.analysis.flow import is_straight
from tigen.compiler.analysis.liveness import liveness_of
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.analysis.ranges import ranges_of
from tigen.compiler.ir import Code, Step

_REACH = 6


def run(code: Code) -> Code:
    """From the last step to the first, so that a chain of temporaries goes in one sweep."""
    steps: list[Step | None] = list(code.steps)
    prices, opaque = Prices(code), opaque_names(code)
    read_later: dict[int, set[str]] = {}  # what the moves so far have kept alive past a step
    edits: dict[int, list[Step]] = {}
    for i in reversed(range(len(steps))):
        step = steps[i]
        match step:
            case Step(s.Assign((s.Name(name),), value) as assignment, delay=False):
                own = effects(assignment)
            case _:
                continue
        use = _first_use(code, steps, i, assignment) if opaque.isdisjoint(own.mentions) else None
        if use is None or (user := steps[use]) is None or not _can_take(code, user.statement, assignment):
            continue
        overwritten = name in effects(user.statement).sets
        if not overwritten and (liveness_of(code).is_live_after(use, name) or name in read_later.get(use, ())):
            continue
        new = with_values(user.statement, substituting({name: value}))
        if new is not user.statement and prices.fits(new):
            steps[i], steps[use] = None, user.doing(new)
            edits[i], edits[use] = [], [user.doing(new)]
            for between in range(i, use):
                read_later.setdefault(between, set()).update(own.reads)
    return code.edited(edits)


def _first_use(code: Code, steps: list[Step | None], i: int, assignment: s.Assign) -> int | None:
    """The next step that mentions the variable, if the value could as well be worked out there."""
    own = effects(assignment)
    for j in range(i + 1, min(i + _REACH, len(steps))):
        step = steps[j]
        if code.steps[j].labels or code.steps[j].delay or code.steps[j].section != code.steps[i].section:
            return None
        if step is None:
            continue
        other = effects(step.statement)
        if own.volatile and (other.volatile or not opaque_names(code).isdisjoint(other.mentions)):
            return None
        if not own.changes.isdisjoint(other.mentions):
            return j
        if not is_straight(step.statement) or not other.changes.isdisjoint(own.reads):
            return None
        if code.foreign and (own.volatile or not ranges_of(code).is_harmless(assignment.value)):
            return None
    return None


def _can_take(code: Code, user: s.Statement, assignment: s.Assign) -> bool:
    """Whether `user` reads the variable once, and before it does anything."""
    name, inside = assignment.targets[0].name, effects(user)
    if name not in inside.reads or inside.mentions.count(name) != 1 + (name in inside.sets):
        return False
    if isinstance(user, s.Print):
        return user.channel is None and (not code.foreign or ranges_of(code).is_harmless(assignment.value))
    if isinstance(user, s.Call):
        return user.name in BUILT_IN and inside.changes.isdisjoint(effects(assignment).mentions)
    return isinstance(user, s.Assign | s.If | s.For | s.OnJump)
