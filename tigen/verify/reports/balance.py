"""Simulated games as a table and a chart, a column for each game and player."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from tigen.verify.simulation import Simulation, Spread

_LABELS = ("least", "10% below", "median", "mean", "10% above", "most")
_BANDS = 12
_LEFT, _COLUMN = 22, 18


def report(simulations: Sequence[Simulation], bar: str = "#") -> str:
    column = max(_COLUMN, *(len(each.game) + 2 for each in simulations))
    events = sorted({event for each in simulations for event in each.events})
    left = max(_LEFT, *(len(event) + 4 for event in events or [""]))

    def row(label: str, cells: Sequence[str]) -> str:
        return (f"{label:{left}}" + "".join(f"{cell:{column}}" for cell in cells)).rstrip()

    rows = [row("", [each.game for each in simulations]), row("", [f"{each.player} player" for each in simulations])]
    rows.append(row("games", [f"{len(each.turns):7,}" for each in simulations]))
    if any(each.unfinished for each in simulations):
        rows.append(row("  broken off", [f"{each.unfinished:7,}" for each in simulations]))
    for title, series in (
        ("score", [each.scores for each in simulations]),
        ("turns", [each.turns for each in simulations]),
    ):
        rows += ["", title]
        for label, figures in zip(_LABELS, zip(*map(Spread.of, series), strict=True), strict=True):
            rows.append(row(f"  {label}", [f"{each:9,.1f}" if label == "mean" else f"{each:7,}" for each in figures]))
        rows.append("")
        rows += (row(f"  {label}", bars) for label, bars in _chart(series, column - 2, bar))
    if events:
        rows += ["", "games with"]
        rows += (
            row(f"  {event}", [f"{each.events[event] / len(each.turns):10.1%}" for each in simulations])
            for event in events
        )
    return "\n".join(rows)


def _chart(series: Sequence[list[int]], width: int, bar: str) -> Iterator[tuple[str, list[str]]]:
    """Histograms on one scale. The last band takes in the longest hundredth, which would squeeze the rest."""
    ordered = sorted(value for values in series for value in values)
    least, most = ordered[0], ordered[len(ordered) * 99 // 100]
    step = next(
        step
        for power in range(10)
        for step in (10**power, 2 * 10**power, 5 * 10**power)
        if most // step - least // step < _BANDS
    )
    first, last = least // step, most // step
    counts = [Counter(min(value // step, last) for value in values) for values in series]
    tallest = max(max(count.values()) / count.total() for count in counts)
    for band in range(first, last + 1):
        label = f"{band * step:,}" + f"-{band * step + step - 1:,}" * (step > 1)
        if band == last and ordered[-1] // step > last:
            label = f"{band * step:,} or more"
        lengths = [count[band] / count.total() / tallest * (width - 1) for count in counts]
        yield label, ["|" + (bar * round(length) or "." * (length > 0)) for length in lengths]
