"""Puts the lowered routines together: declarations, the main program, the PROCs that it needs, then the SUBs."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.checker.jumps import targets_of
from tigen.checker.values import constant, whole
from tigen.compiler.analysis.effects import effects
from tigen.compiler.ir import Step
from tigen.compiler.problems import Origin, Problems, place_of
from tigen.compiler.structured import nodes as n
from tigen.compiler.structured.lowering import Declaration, Lowering, LoweringContext
from tigen.compiler.structured.scopes import Routines, resolve, statements_in


def link(program: n.Block, dialect: Dialect, problems: Problems) -> list[Step]:
    """The whole program as steps. Names are still the source's, and statements may be too long for a line."""
    routines = resolve(program, problems)
    problems.stop_on_errors()
    tables_may_read = not _reads_from_the_top(routines, problems)
    shared = LoweringContext(routines, dialect, problems, itertools.count(1), tables_may_read)
    main = Lowering(routines.main, shared)
    procedures = {name: Lowering(routine, shared) for name, routine in routines.procedures.items()}
    needed = _called_from(main, procedures, problems)
    steps = main.steps + [step for name in procedures if name in needed for step in procedures[name].steps]
    declarations = [declaration for unit in (main, *procedures.values()) for declaration in unit.declarations]
    steps = _declared(declarations, steps, problems)
    for routine in routines.subprograms:
        assert isinstance(routine.header, n.SubBlock)
        unit = Lowering(routine, shared)
        steps += [Step(routine.header.head), *_declared(unit.declarations, unit.steps, problems)]
    return _without_idle_labels(steps)


def _reads_from_the_top(routines: Routines, problems: Problems) -> bool:
    """Whether there is DATA with no label. READ comes to it only in its turn, so nothing else may move the pointer."""
    everything = (routines.main, *routines.procedures.values(), *routines.subprograms)
    statements = [statement for routine in everything for statement in statements_in(routine.body)]
    for before, data in itertools.pairwise([s.Statement(), *statements]):
        if isinstance(data, s.Data) and not isinstance(before, s.Data | n.Label):
            for other in statements:
                if isinstance(other, s.Restore) and isinstance(other.origin, Origin) and other.origin.macro:
                    message = f"this DATA needs a label, because the macro at {other.origin} has DATA of its own"
                    problems.add(message, place_of(data), "Put a label before it, and RESTORE that before you READ.")
                    break
            return True
    return False


def _called_from(main: Lowering, procedures: dict[str, Lowering], problems: Problems) -> set[str]:
    needed: set[str] = set()

    def visit(caller: Lowering, chain: tuple[str, ...]) -> None:
        for name, call in caller.calls.items():
            if name in chain:
                cycle = " -> ".join((*chain[chain.index(name) :], name))
                hint = "It has one set of parameters and locals. Use a loop, or GOSUB with a label."
                problems.add(f"a {procedures[name].routine.word} cannot call itself: {cycle}", place_of(call), hint)
            elif name not in needed:
                needed.add(name)
                visit(procedures[name], (*chain, name))

    visit(main, ())
    return needed


def _declared(declarations: Sequence[Declaration], steps: list[Step], problems: Problems) -> list[Step]:
    """The steps, with the declarations that they need put first, behind any opening remarks."""
    functions = list(dict.fromkeys(item for item in declarations if isinstance(item, s.Def)))
    used = {name for each in (*functions, *(step.statement for step in steps)) for name in effects(each).mentions}
    hoisted: list[s.Statement] = list(dict.fromkeys(item for item in declarations if isinstance(item, s.OptionBase)))
    seen: set[s.Variable] = set()
    for declaration in (_folded_bounds(item, problems) for item in declarations if isinstance(item, s.Dim)):
        if arrays := tuple(array for array in declaration.variables if array.name in used and array not in seen):
            seen.update(arrays)
            hoisted.append(replace(declaration, variables=arrays))
    start = next(index for index, step in enumerate(steps) if not isinstance(step.statement, s.Remark))
    return [*steps[:start], *map(Step, hoisted + functions), *steps[start:]]


def _without_idle_labels(steps: list[Step]) -> list[Step]:
    """Drop the labels that lowering made and nothing names."""
    named = {target for step in steps for target in targets_of(step.statement)}
    return [step.labelled(*(each for each in step.labels if each in named or each[0] != "#")) for step in steps]


def _folded_bounds(declaration: s.Dim, problems: Problems) -> s.Dim:
    """DIM takes only literals, so its constant expressions are worked out here."""

    def literal(bound: s.Expression) -> s.Expression:
        value = constant(bound)
        if isinstance(value, int) and value >= 0:
            return whole(value, bound.at)
        problems.add("an array's size is a whole constant, 0 or more", place_of(declaration, bound))
        return whole(1)

    arrays = [variable for variable in declaration.variables if isinstance(variable, s.Element)]
    folded = (replace(array, subscripts=tuple(map(literal, array.subscripts))) for array in arrays)
    return replace(declaration, variables=tuple(folded))
