"""The passes, in their order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from types import ModuleType
from typing import NamedTuple

from tigen.compiler.analysis.frequency import estimate
from tigen.compiler.analysis.prices import fair_byte_price
from tigen.compiler.hazards import first_hazard
from tigen.compiler.ir import Code
from tigen.compiler.passes import (
    arithmetic,
    checks,
    cold_blocks,
    dead_code,
    dead_stores,
    declarations,
    delays,
    early_data,
    ending,
    folding,
    functions,
    jumps,
    merging,
    name_order,
    outlining,
    packing,
    placement,
    pooling,
    procedures,
    propagation,
    restores,
    sharing,
    short_names,
    shortcuts,
    tables,
    tails,
    temporaries,
    unrolling,
)


class Pass(NamedTuple):
    name: str
    run: Callable[[Code], Code]
    optional: bool = True
    """False for those that bring the code into the shape that the others count on."""


def _of(module: ModuleType, *, optional: bool = True) -> Pass:
    return Pass(module.__name__.rpartition(".")[2].replace("_", " "), module.run, optional)


_TIDYING = (_of(jumps), _of(dead_code, optional=False))
_SIMPLIFYING = (
    _of(folding),
    *_TIDYING,
    _of(procedures),
    _of(propagation),
    _of(shortcuts),
    _of(dead_stores),
    _of(temporaries),
    _of(unrolling),
)

# A tuple within the list is repeated until it changes nothing.
PASSES: tuple[Pass | tuple[Pass, ...], ...] = (
    _of(declarations, optional=False),
    _of(dead_code, optional=False),
    _of(delays, optional=False),
    _of(functions),
    _SIMPLIFYING,
    _of(arithmetic),
    _of(tables),
    _SIMPLIFYING,
    _of(sharing),
    (_of(dead_stores), _of(shortcuts), *_TIDYING),
    _of(restores),
    _of(tails),
    _TIDYING,
    _of(pooling),
    _of(short_names),
    _of(merging),
    _of(outlining),
    _of(checks),
    _of(cold_blocks),
    _of(placement),
    _TIDYING,
    _of(checks),
    _of(ending),
    _of(name_order),
    _of(early_data),
    _of(packing),
)
NAMES = tuple(
    dict.fromkeys(
        each.name for entry in PASSES for each in ((entry,) if isinstance(entry, Pass) else entry) if each.optional
    )
)
"""The passes that can be left out."""

# What is safe whatever the flow, for code with a hazard in it.
_CAREFUL_PASSES = (_of(short_names),)
_MOST_ROUNDS = 20


def optimise(code: Code, profile: Sequence[float] | None = None, *, without: Collection[str] = ()) -> Code:
    """`code` made faster and smaller. `profile` says how often each step ran; without it, loop depth decides."""
    result = code
    for _, stage in stages(code, profile, without=without):
        result = stage
    return result


def stages(
    code: Code, profile: Sequence[float] | None = None, *, without: Collection[str] = ()
) -> Iterator[tuple[str, Code]]:
    """The name of each pass that changes the code, with the code after it. Every stage can be assembled and run."""
    careful = first_hazard(code) is not None
    if not careful:
        code = _weighed(code, profile)
    for entry in _CAREFUL_PASSES if careful else PASSES:
        group = (entry,) if isinstance(entry, Pass) else entry
        settled: dict[Pass, Code] = {}  # what each pass last found nothing to do in
        for _ in range(1 if isinstance(entry, Pass) else _MOST_ROUNDS):
            start = code
            for each in group:
                if (each.optional and each.name in without) or settled.get(each) is code:
                    continue
                if (after := each.run(code)) is code:
                    settled[each] = code
                else:
                    code = after
                    yield each.name, code
            if code is start:
                break


def _weighed(code: Code, profile: Sequence[float] | None) -> Code:
    runs = estimate(code) if profile is None else profile
    code = code.with_steps(replace(step, runs=float(count)) for step, count in zip(code.steps, runs, strict=True))
    return ending.add(code if code.compact else replace(code, byte_price=fair_byte_price(code)))
