"""Playing many games by the rules alone."""

from __future__ import annotations

from tigen.api.subjects import GameOrSpec, spec_of
from tigen.verify.simulation import Simulation, simulate_spec
from tigen.verify.workers import Progress, Workers, stage


def simulate(
    *specs: GameOrSpec, games: int = 1000, seed: int = 0, jobs: int | None = 1, progress: Progress | None = None
) -> list[Simulation]:
    """For each spec, `games` games of a random player and as many of a greedy one, on the reference model."""
    loaded = [spec_of(spec) for spec in specs]
    with Workers(jobs) as workers:
        return [
            simulation
            for index, spec in enumerate(loaded)
            for simulation in simulate_spec(spec, games, seed, workers, stage(progress, index, len(loaded)))
        ]
