"""Fit the table in tigen/machine/costs.py to timed runs of the firmware.

    python tools/fit_costs.py           report how near the present table is
    python tools/fit_costs.py --write   fit it afresh, and rewrite its figures

A run's time is the sum of the table's entries, each times how often the run pays it, so the fit is a least-squares
one with no entry below zero. The `mixed-*` runs are never fitted: they test the result.
"""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.machine.clock import costs
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

Vector = NDArray[np.float64]
Row = dict[str, Any]

DATA = Path(__file__).parents[1] / "tests" / "machine" / "data"
NAMES = list(costs.TABLE)
COLUMNS = ((Dialect.TI, False), (Dialect.XB, False), (Dialect.XB, True))
COUNT_BITS = 32
ROUNDS = 3  # Whether a SOUND has to wait depends on the table, so the counts can change with it.
TOLERANCE = 0.05


class Observation(NamedTuple):
    """How often a run pays each entry; the microseconds it spends otherwise, on sounds; and its true time."""

    counts: Vector
    fixed: float
    measured: float

    def error(self, figures: Vector) -> float:
        return float((self.counts @ figures + self.fixed) / self.measured - 1)


def counting_rates(dialect: Dialect, figures: Vector) -> costs.Rates:
    """Rates that keep time in the top bits of a tick, and below them a counter for each entry."""
    microsecond = 1 << COUNT_BITS * len(NAMES)
    ticks = {name: round(figures[i]) * microsecond + (1 << COUNT_BITS * i) for i, name in enumerate(NAMES)}
    return costs.Rates(dialect, ticks, costs.MICROSECONDS * microsecond)


def observe(row: Row, figures: Vector) -> Observation:
    dialect = Dialect(row["dialect"])
    program, _ = type_in(row["program"], dialect)
    setup = Setup(dialect, row["ram32k"], row["disk"])
    machine = Machine(Translation(program, setup, rates=counting_rates(dialect, figures)))
    machine.keyboard.type("\0" + row.get("keys", ""))
    machine.run(polls=0 if row.get("state") == "waiting" else None)
    microseconds, counters = divmod(machine.ticks, 1 << COUNT_BITS * len(NAMES))
    counts = np.frombuffer(counters.to_bytes(COUNT_BITS // 8 * len(NAMES), "little"), "<u4").astype(float)
    return Observation(counts, microseconds - float(counts @ figures.round()), row["seconds"] * costs.MICROSECONDS)


def observe_all(rows: list[Row], figures: Vector) -> dict[str, Observation]:
    return {row["id"]: observe(row, figures) for row in rows}


def nonnegative_least_squares(matrix: Vector, wanted: Vector) -> Vector:
    """Lawson and Hanson's active-set method."""
    gram, moments = matrix.T @ matrix, matrix.T @ wanted
    solution, free = np.zeros(len(moments)), np.zeros(len(moments), dtype=bool)
    while (gradient := np.where(free, 0, moments - gram @ solution)).max() > 1e-10:
        free[gradient.argmax()] = True
        while True:
            trial = np.zeros(len(moments))
            trial[free] = np.linalg.solve(gram[np.ix_(free, free)], moments[free])
            if not (negative := trial < 0).any():
                break
            solution += (solution[negative] / (solution - trial)[negative]).min() * (trial - solution)
            free &= solution > 1e-12
        solution = trial
    return solution


def fit(observations: list[Observation], prior: Vector, pull: float) -> Vector:
    """Least squares in relative error. `pull` draws the entries towards `prior` where the runs cannot tell them apart.

    An entry that no run pays comes back as NaN.
    """
    matrix = np.array([each.counts / each.measured for each in observations])
    wanted = np.array([1 - each.fixed / each.measured for each in observations])
    scale = np.linalg.norm(matrix, axis=0)
    paid = scale > 0
    stacked = np.vstack([matrix[:, paid] / scale[paid], pull * np.eye(paid.sum())])
    figures = np.full(len(NAMES), np.nan)
    figures[paid] = nonnegative_least_squares(stacked, np.concatenate([wanted, pull * (prior * scale)[paid]]))
    figures[paid] /= scale[paid]
    return figures


def fit_column(rows: list[Row], figures: Vector, prior: Vector | None) -> Vector:
    """With the expansion few runs were timed, and little changes, so that column starts from the one without."""
    fitted = [row for row in rows if "/mixed-" not in row["id"]]
    unpaid = figures if prior is None else prior
    for _ in range(ROUNDS):
        observations = list(observe_all(fitted, figures).values())
        found = fit(observations, np.zeros(len(NAMES)), 0.003) if prior is None else fit(observations, prior, 0.3)
        figures = np.where(np.isnan(found), unpaid, found).round()
    return figures


def rewrite(table: list[Vector]) -> None:
    def figures(match: re.Match[str]) -> str:
        return match[1] + ", ".join(f"{column[NAMES.index(match[2])]:7.0f}" for column in table)

    path = Path(costs.__file__)
    text = re.sub(r'^( +"(\w+)": *\()[-\d, ]+', figures, path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    path.write_text(text, encoding="utf-8", newline="\n")


def report(errors: dict[str, float]) -> None:
    for title, mixed in (("mixed-* runs", True), ("other runs", False)):
        group = {name: error for name, error in errors.items() if ("/mixed-" in name) == mixed}
        near = sum(abs(error) <= TOLERANCE for error in group.values())
        print(f"{title}: {near} of {len(group)} within {TOLERANCE:.0%}. The worst:")
        for name in sorted(group, key=lambda name: -abs(group[name]))[:10]:
            print(f"  {group[name]:+6.1%}  {name}")


def read_rows() -> list[Row]:
    paths = sorted(DATA.glob("timing*.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--write", action="store_true", help="fit the table and rewrite it")
    write = parser.parse_args().write
    rows = read_rows()
    table = list(np.array(list(costs.TABLE.values()), dtype=float).T)
    errors: dict[str, float] = {}
    for index, (dialect, ram32k) in enumerate(COLUMNS):
        own = [row for row in rows if (row["dialect"], row["ram32k"]) == (dialect, ram32k)]
        if write:
            table[index] = fit_column(own, table[index], table[index - 1] if ram32k else None)
        errors |= {name: each.error(table[index]) for name, each in observe_all(own, table[index]).items()}
    if write:
        rewrite(table)
    report(errors)


if __name__ == "__main__":
    main()
