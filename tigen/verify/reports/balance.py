"""Simulated games as a table and a chart, a column for each game and player."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tigen.verify.simulation import Simulation, Spread

_LABELS = ("least", "10% below", "median", "mean", "10% above", "most")
_BANDS = 12
_LEFT, _COLUMN = 22, 18
_SHARE, _MEAN = "10.1%", "10,.2f"


def report(simulations: Sequence[Simulation]) -> str:
    column = max(_COLUMN, *(max(len(each.game), len(f"{each.player} player")) + 2 for each in simulations))
    events = sorted({event for each in simulations for event in each.events})
    moves = sorted({move for each in simulations for move in each.move_counts})
    rivals = list(dict.fromkeys(each.player for each in simulations if each.wins_against))
    left = max(_LEFT, *(len(name) + 4 for name in ["", *events, *moves, *rivals]))

    def row(label: str, cells: Sequence[str]) -> str:
        return (f"{label:{left}}" + "".join(f"{cell:{column}}" for cell in cells)).rstrip()

    def table(title: str, counts: Sequence[Mapping[str, int]], names: Sequence[str], style: str) -> list[str]:
        """Counts, each as a share of its column's games."""
        pairs = list(zip(counts, simulations, strict=True))
        cells = {
            name: [format(count[name] / len(each.turns), style) if name in count else "" for count, each in pairs]
            for name in names
        }
        return ["", title, *(row(f"  {name}", cells[name]) for name in names)] if names else []

    rows = [row("", [each.game for each in simulations]), row("", [f"{each.player} player" for each in simulations])]
    rows.append(row("games", [f"{len(each.turns):7,}" for each in simulations]))
    if any(each.unfinished for each in simulations):
        rows.append(row("  broken off", [f"{each.unfinished:7,}" for each in simulations]))
    wins = [_wins(each) for each in simulations]
    rows += table("wins by seat", wins, sorted({name for each in wins for name in each}), _SHARE)
    rows += table("wins against", [each.wins_against for each in simulations], rivals, _SHARE)
    for title, series in (
        ("score", [each.scores for each in simulations]),
        ("turns", [each.turns for each in simulations]),
    ):
        rows += ["", title]
        for label, figures in zip(_LABELS, zip(*map(Spread.of, series), strict=True), strict=True):
            rows.append(row(f"  {label}", [f"{each:9,.1f}" if label == "mean" else f"{each:7,}" for each in figures]))
        rows.append("")
        rows += (row(f"  {label}", bars) for label, bars in _chart(series, column - 2))
    rows += table("moves in a game", [_with_zeros(each.move_counts, moves) for each in simulations], moves, _MEAN)
    others = [event for event in events if event not in moves]
    rows += table("events in a game", [_with_zeros(each.event_counts, others) for each in simulations], others, _MEAN)
    rows += table("games with", [_with_zeros(each.events, events) for each in simulations], events, _SHARE)
    return "\n".join(rows)


def _wins(simulation: Simulation) -> dict[str, int]:
    """The wins of each seat, and the ties. A game that nobody ever wins has neither."""
    if not any(simulation.wins_by_seat) and not simulation.ties:
        return {}
    wins = {f"seat {seat}": count for seat, count in enumerate(simulation.wins_by_seat, 1)}
    return wins | {"tied": simulation.ties} if len(wins) > 1 else wins


def _with_zeros(counts: Counter[str], names: Sequence[str]) -> dict[str, int]:
    return {name: counts[name] for name in names}


def _chart(series: Sequence[list[int]], width: int) -> Iterator[tuple[str, list[str]]]:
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
        label = f"{band * step:,}" + f"{' to ' if least < 0 else '-'}{band * step + step - 1:,}" * (step > 1)
        if band == last and ordered[-1] // step > last:
            label = f"{band * step:,} or more"
        lengths = [count[band] / count.total() / tallest * (width - 1) for count in counts]
        yield label, ["|" + ("#" * round(length) or "." * (length > 0)) for length in lengths]
