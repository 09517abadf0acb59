"""Put a procedure in the place of its GOSUB: always if that is the only one, and otherwise where it pays."""

from __future__ import annotations

from dataclasses import replace
from math import fsum

from tigen.basic import syntax as s
from tigen.checker.jumps import falls_through, is_jump
from tigen.compiler.analysis.effects import effects, expressions, with_values
from tigen.compiler.analysis.expressions import is_literal, literal, replacing
from tigen.compiler.analysis.flow import StepFlow, copied, flow_of
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step


def run(code: Code) -> Code:
    flow, new_label = flow_of(code), code.new_labels().__next__
    edits: dict[int, list[Step]] = {}
    landings: dict[int, str] = {}  # the label that each inlined RETURN now jumps to, by the step after its GOSUB
    copied_steps: set[int] = set()
    for entry, sites in sorted(flow.callers.items()):
        body = _body(flow, entry)
        if body is None or any(i in edits for i in body) or not copied_steps.isdisjoint(sites):
            continue  # what calls or is called by something just changed waits for the next round
        steps = [code.steps[i] for i in body]
        all_runs = fsum(code.steps[site].runs for site in sites)
        chosen = _worth_inlining(code, sites, steps)
        for site in chosen:
            share = code.steps[site].runs / all_runs if all_runs else 0
            after = new_label()
            edits[site] = [_leaving(step, after) for step in copied(steps, new_label, share)]
            landings[site + 1] = after
        if chosen:
            left = fsum(code.steps[site].runs for site in sites if site not in chosen) / (all_runs or 1)
            edits |= {i: [replace(code.steps[i], runs=code.steps[i].runs * left)] for i in body}
            copied_steps.update(body)
    if not edits:
        return code
    labelled = (
        step.labelled(*step.labels, landings[i]) if i in landings else step for i, step in enumerate(code.steps)
    )
    return code.with_steps(labelled).edited(edits)


def _leaving(step: Step, after: str) -> Step:
    return step.doing(s.Goto(after)) if step.statement == s.Return() else step


def _body(flow: StepFlow, entry: int) -> range | None:
    """The procedure's steps, if they stand together, are its alone, and leave no loop open at a RETURN."""
    body = range(entry, entry + len(flow.bodies[entry]))
    if flow.bodies[entry] != set(body) or flow.is_entered_aside(entry, body[-1]) or entry in flow.entries:
        return None
    if any(before not in body for before in flow.predecessors[entry]) or any(i in body for i in flow.callers[entry]):
        return None
    if flow.innermost[entry] is not None or falls_through(flow.statements[body[-1]]):
        return None
    loops = [i for i in body if i in flow.loops]
    if any(flow.loops[start] not in body or flow.is_left_early(start) for start in loops):
        return None
    return None if flow.statements[body[-1]] == s.Simple("SUBEND") else body


def _worth_inlining(code: Code, sites: list[int], body: list[Step]) -> list[int]:
    plain = [site for site in sites if isinstance(code.steps[site].statement, s.Gosub) and not code.steps[site].delay]
    if len(sites) == 1:
        return plain
    # A copy of a branch might go only one way, and then no test could cover the other.
    if any(step.delay or (is_jump(step.statement) and not code.foreign) for step in body):
        return []
    prices = Prices(code)
    copy = fsum(prices.of(step.statement, 0) for step in body[:-1])
    gains = {site: _spared(code, prices, site, body) - copy for site in plain}
    if len(plain) == len(sites) and fsum(min(gain, 0) for gain in gains.values()) + copy + prices.of(s.Return(), 0) > 0:
        return plain
    return [site for site, gain in gains.items() if gain > 0]


def _spared(code: Code, prices: Prices, site: int, body: list[Step]) -> float:
    """The call and the return, and the setting of such parameters as could then be put straight into the body."""
    call = code.steps[site]
    spared = [prices.of(call.statement, call.runs), call.runs * (prices.jump + prices.time(s.Return()))]
    mentions = [name for step in body for name in effects(step.statement).mentions]
    changed = {name for step in body for name in effects(step.statement).changes}
    while site and not code.steps[site].labels and isinstance(setting := code.steps[site - 1].statement, s.Assign):
        site -= 1
        parameter, value = setting.targets[0], setting.value
        uses = mentions.count(parameter.name)
        if not isinstance(parameter, s.Name) or not uses or parameter.name in changed:
            break
        bare = s.Assign((parameter,), parameter)
        if uses == 1:  # the value moves, and only the rest of the assignment goes
            spared.append(prices.of(bare, call.runs))
        elif is_literal(value) or isinstance(value, s.Name):
            growth = uses * (prices.size(setting) - prices.size(bare)) * prices.byte
            spared.append(prices.of(setting, call.runs) - growth)
        if isinstance(value, s.String) and not code.foreign:
            spared.append(_spelling_out(prices, call.runs, parameter, value.text, body))
    return fsum(spared)


def _spelling_out(prices: Prices, runs: float, parameter: s.Name, words: str, body: list[Step]) -> float:
    """What unrolling will gain, if the body takes the letters of these constant words one by one."""
    gains = [0.0]
    for step in body:
        for node in expressions(step.statement):
            match node:
                case s.Function("ASC", (s.Function("SEG$", (source, *_)),)) if source == parameter:
                    plain = with_values(step.statement, replacing(node, literal(ord("A"))))
                    looping = runs * prices.time(step.statement)
                    gains.append(len(words) * (looping - prices.of(plain, runs)))
    return max(gains)
