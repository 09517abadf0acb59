"""Stateful search: Hypothesis chooses keys, dice and the family's tactics, and is drawn towards varied events."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, configuration, seed, settings, target
from hypothesis import strategies as st
from hypothesis.internal.conjecture.data import HypothesisProvider  # type: ignore[attr-defined]
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tigen.families.contract import Move, Referee, Touch, improvise, play
from tigen.verify.harness.driver import BRISK_TOUCHES, keys_of

_STEPS = 25

_SMALL = st.integers(0, 99)
_SEEDS = st.tuples(_SMALL, _SMALL).map(str)


def search(referee: Referee[Any], examples: int, seed_text: str) -> list[list[Move]]:
    """Plays that wander into rare states.

    They are found on the reference model alone, so the same plays judge a program, its mutants and its twin in
    the other BASIC. Failures are shrunk later, in one way for all checks.
    """
    plays: list[list[Move]] = []
    tactics = referee.tactics()

    class Player(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.game = referee.new_game()
            self.moves: list[Move] = []
            self.situations: set[tuple[str, ...]] = set()

        def make(self, moves: Sequence[Move]) -> None:
            for move in moves:
                play(self.game, move)
                self.moves.append(move)
                self.situations.add(tuple(self.game.events))

        def follow(self, player: Callable[..., str], random: Random) -> None:
            self.make(improvise(self.game.copy(), player(self.game, random), random))

        @initialize(luck=_SEEDS)
        def begin(self, luck: str) -> None:
            self.follow(referee.random_keys, Random(luck))

        @rule(key=st.sampled_from(keys_of(referee)), luck=_SEEDS, touch=st.sampled_from(BRISK_TOUCHES))
        def press_any_key(self, key: str, luck: str, touch: Touch) -> None:
            self.make([move._replace(touch=touch) for move in improvise(self.game.copy(), key, Random(luck))])

        @rule(luck=_SEEDS, greedy=st.booleans(), count=st.integers(1, 4))
        def play_on(self, luck: str, greedy: bool, count: int) -> None:
            random = Random(luck)
            for _ in range(count):
                self.follow(referee.greedy_keys if greedy else referee.random_keys, random)

        if tactics:

            @rule(name=st.sampled_from(sorted(tactics)), luck=_SEEDS)
            def steer(self, name: str, luck: str) -> None:
                self.make(tactics[name](self.game.copy(), Random(luck)))

        def teardown(self) -> None:
            target(len(self.situations) / (10 + len(self.moves) ** 0.5), label="different events, in few moves")
            plays.append(self.moves)

    chosen = settings(
        max_examples=examples,
        stateful_step_count=_STEPS,
        phases=(Phase.generate, Phase.target),
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    with _isolated():
        run_state_machine_as_test(seed(seed_text)(Player), settings=chosen)
    return plays


@contextlib.contextmanager
def _isolated() -> Iterator[None]:
    """Keep Hypothesis's caches out of the user's folder, and keep it from mixing in numbers from loaded modules.

    Finding those takes seconds, and a seed's plays would differ from one process to the next.
    """
    with (
        tempfile.TemporaryDirectory(prefix="tigen-") as folder,
        patch.object(HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None, create=True),
    ):
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(None)
