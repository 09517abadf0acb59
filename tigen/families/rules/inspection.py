"""What must hold after every key, beyond what the reference model checks as it goes."""

from __future__ import annotations

from typing import TypeAlias

from tigen.families.rules.reader import check_shown, waits_for_the_move
from tigen.rules.game import Game
from tigen.rules.panels import Panel
from tigen.rules.reference import Play, Stage
from tigen.rules.screens import Screens

Shown: TypeAlias = tuple[tuple[int, ...], ...]  # the values of each panel


class Inspector:
    """``panels`` are those of both programs, but for any that shows the same as another in the same way."""

    def __init__(self, spec: Game) -> None:
        self._spec = spec
        different: dict[object, Panel] = {}
        for screens in (Screens(spec, "ti"), Screens(spec, "xb")):
            for panel in screens.board.panels + screens.hints.panels:
                different.setdefault((panel.field, panel.name, panel.of_player, len(panel.axes)), panel)
        self.panels = list(different.values())
        self._at_moments = [panel for panel in self.panels if not waits_for_the_move(panel)]
        self._showable: dict[Panel, set[int]] = {panel: set() for panel in self.panels}

    def inspect(self, game: Play) -> Shown:
        """Raise RuleError if a widget could not show its value, or if a person has no legal move."""
        if game.stage not in (Stage.PLAYING, Stage.OVER):
            return ()
        for moment in game.moments:
            for panel in self._at_moments:
                self._check(panel, game.shown(panel, moment.state))
        if game.persons_move:
            game.any_legal_move()
        return tuple(self._check(panel, game.shown(panel)) for panel in self.panels)

    def _check(self, panel: Panel, values: tuple[int, ...]) -> tuple[int, ...]:
        if not self._showable[panel].issuperset(values):
            for value in values:
                check_shown(self._spec, panel, value)
            self._showable[panel].update(values)
        return values
