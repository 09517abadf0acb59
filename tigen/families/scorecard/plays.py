"""The scenarios that the verifier plays: every roll under every option, and each boundary of the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from tigen.families.contract import Move, Scenario, typed
from tigen.families.scorecard.reference import DICE, FACES, CardRules, Dice, score
from tigen.families.scorecard.schema import ScoreCardGame
from tigen.schema.play import pressed

DIFFERENT_ROLLS = tuple(combinations_with_replacement(FACES, DICE))
_ROLLS_IN_A_SCENARIO = 42
# Between them these put every face on every die.
_STAIRS = tuple(tuple((first + die) % len(FACES) + 1 for die in range(DICE)) for first in range(len(FACES)))

Play = list[Move]


class Turn(NamedTuple):
    """A first throw that is kept, and the box that it goes in."""

    dice: Dice
    box: int


class Plays:
    def __init__(self, spec: ScoreCardGame) -> None:
        self.spec, self.card = spec, CardRules(spec.rows)
        self.boxes = range(len(self.card.boxes))
        self.upper = self.boxes[: self.card.upper_count]
        self.lower = self.boxes[self.card.upper_count :]
        keys = spec.keys
        self.help, self.enter, self.erase, self.preview, self.again = (
            pressed(key) for key in (keys.help, keys.enter, keys.erase, keys.preview, keys.again)
        )
        self.letters = "".join(keys.dice).upper()
        self.keep = self.enter * (spec.throws > 1)

    def scenarios(self, thorough: bool) -> list[Scenario]:
        rolls = tuple(product(FACES, repeat=DICE)) if thorough else DIFFERENT_ROLLS
        shares = (rolls[start : start + _ROLLS_IN_A_SCENARIO] for start in range(0, len(rolls), _ROLLS_IN_A_SCENARIO))
        kinds = (
            ("entries, right and wrong", self.entries, True),
            ("throwing again", self.throws, self.spec.throws > 1),
            ("the subtotal round the bonus", self.bonus_boundary, self.card.bonus),
            ("jokers", self.jokers, self.card.joker),
            ("winners and ties", self.endings, True),
            ("a second game", self.second_games, True),
        )
        return [
            *(Scenario(name, plays) for name, plays, applies in kinds if applies),
            *(Scenario("every roll under every option", partial(self.rolls, share)) for share in shares),
        ]

    def option(self, box: int) -> str:
        return f"{box + 1}{self.enter}"

    def game(self, players: int, turns: Iterable[Turn], then: Dice = _STAIRS[0]) -> Play:
        """From the title screen through some turns, and on to a first throw that shows ``then``."""
        moves: Play = []
        keys = str(players)
        for dice, box in turns:
            moves += typed(keys, dice)
            keys = self.keep + self.option(box)
        return [*moves, *typed(keys, then)]

    def whole_game(self, best: Sequence[bool]) -> Play:
        """All score their most, except that in the last round only the ``best`` players do."""
        *early, last = sorted(self.boxes, key=lambda box: len(self.worths[box]) > 1)
        turns = [Turn(self.best(box, jokers=False), box) for box in early for _ in best]
        turns += [Turn(self.best(last, jokers=False) if wins else self.worst(last), last) for wins in best]
        return self.game(len(best), turns)

    @cached_property
    def worths(self) -> list[dict[int, Dice]]:
        """For each box, what it can score, with a roll for each: one that can be no joker, if there is one."""
        rolls = sorted(DIFFERENT_ROLLS, key=lambda dice: len(set(dice)))
        return [{score(dice, box): dice for dice in rolls} for box in self.card.boxes]

    def best(self, box: int, jokers: bool = True) -> Dice:
        safe = jokers or not self.card.joker or box == self.card.joker_box
        return max((points, dice) for points, dice in self.worths[box].items() if safe or len(set(dice)) > 1)[1]

    def worst(self, box: int) -> Dice:
        return min((points, dice) for points, dice in self.worths[box].items() if len(set(dice)) > 1)[1]

    def rolls(self, rolls: Iterable[Dice]) -> Iterator[Play]:
        for dice in rolls:
            start = self.game(1, (), dice)
            for box in self.boxes:
                yield [*start, *typed(self.keep + self.option(box), dice[::-1])]
            yield [*start, *typed(self.preview)]

    def entries(self) -> Iterator[Play]:
        enter, erase, preview, last = self.enter, self.erase, self.preview, str(len(self.boxes))
        wrong = ("", "0", "00", str(len(self.boxes) + 1), "99", "100", "011", "1234", "/", ":", "1/", ":1", "/9", "X99")
        for taken, pick in product(self.boxes, (self.best, self.worst)):
            start = self.game(1, [Turn(pick(taken), taken)])
            refused = self.keep + self.option(taken)
            yield [*start, *typed(preview + refused + preview + preview + self.option(taken) + last + enter)]
        for box in self.boxes:  # each box's widest preview, which the next key must wipe
            yield [*self.game(1, (), self.best(box)), *typed(preview + erase)]
        start = [*self.game(1, ()), *map(Move, self.keep)]
        for entry in wrong:
            yield [*start, *typed(entry + enter + last + enter)]
        for entry in ("01", f"9{erase}1", f"999{erase}1", f"{preview}1{preview}", f"{enter}{erase}1"):
            yield [*start, *typed(entry + enter)]

    def throws(self) -> Iterator[Play]:
        for dice, picks in product(_STAIRS[:2], product((False, True), repeat=DICE)):
            letters = "".join(letter for letter, picked in zip(self.letters, picks, strict=True) if picked)
            play = [*self.game(1, (), dice), *typed(letters + self.enter, _STAIRS[3])]
            yield [*play, *typed(self.enter + self.preview)]
        for index, letter in enumerate(self.letters):
            other = self.letters[index - 1]
            yield [*self.game(1, ()), *typed(letter + letter + other + letter + self.enter, _STAIRS[2])]
            yield [*self.game(1, ()), *typed(letter + self.erase + other + self.enter, _STAIRS[2])]
            yield [*self.game(1, ()), *typed(letter + self.erase + self.enter)]
        # A key that is no die's: alone, erased, with a letter, and before the next throw's or turn's ENTER.
        stray, enter = next(digit for digit in "123456" if digit not in self.letters), self.enter
        for keys in ("", self.erase, self.letters[1], self.letters[0] + self.letters[1] + stray + enter):
            yield [*self.game(1, ()), *typed(stray + keys + enter + enter + self.option(0) + enter + enter)]
        play = self.game(len(self.spec.players), ())
        for box in self.boxes[:2]:
            for throw in range(1, self.spec.throws):
                play += typed(self.letters[throw % 2 :] + self.preview + self.enter, _STAIRS[throw % len(_STAIRS)])
            play += typed(self.preview + self.option(box), _STAIRS[box])
        yield play

    @cached_property
    def subtotals(self) -> dict[int, tuple[Turn, ...]]:
        """Each subtotal that can be made without a joker, with the fewest turns that make it."""
        found: dict[int, tuple[Turn, ...]] = {0: ()}
        for box in reversed(self.upper):
            for (subtotal, turns), (points, dice) in product(list(found.items()), self.worths[box].items()):
                known = found.get(subtotal + points)
                if known is None or len(known) > len(turns) + 1:
                    found[subtotal + points] = (*turns, Turn(dice, box))
        return found

    def bonus_boundary(self) -> Iterator[Play]:
        assert self.card.bonus
        threshold = self.card.bonus.threshold
        below = sorted(subtotal for subtotal in self.subtotals if subtotal < threshold)
        above = sorted(subtotal for subtotal in self.subtotals if subtotal >= threshold)
        for subtotal, players in product(below[-1:] + above[:2], {1, len(self.spec.players)}):
            turns = self.subtotals[subtotal]
            rest = [box for box in self.upper if box not in {turn.box for turn in turns}]
            # The bonus must come with the points that cross the threshold, and never again.
            for pick in (self.worst, self.best):
                more = (*turns, *(Turn(pick(box), box) for box in rest))
                yield self.game(players, (turn for turn in more for _ in range(players)))
        yield self.game(1, (Turn(self.best(box), box) for box in reversed(self.upper)))

    def jokers(self) -> Iterator[Play]:
        five_alike = self.card.joker_box
        others = [box for box in self.boxes if box != five_alike]
        wasted = [Turn(self.worst(box), box) for box in self.boxes]
        for opening in (Turn(self.best(five_alike), five_alike), wasted[five_alike]):
            fillings = [[], [box for box in others if box in self.upper], [box for box in others if box in self.lower]]
            for filled, face in product(fillings, FACES):
                yield from self._joker_everywhere([opening, *(wasted[box] for box in filled)], face)
            for own in self.upper:
                for filled in ([], list(self.lower)):
                    turns = [opening, *(wasted[box] for box in (own, *filled) if box != five_alike)]
                    yield from self._joker_everywhere(turns, own % len(FACES) + 1)
        for spared in self.lower:
            turns = [wasted[box] for box in self.boxes if box == five_alike or box not in (spared, 1)]
            yield from self._joker_everywhere(turns, 1)
        yield self.game(1, self.joker_game())

    def _joker_everywhere(self, turns: Sequence[Turn], face: int) -> Iterator[Play]:
        start = [*self.game(1, turns, (face,) * DICE), *typed(self.preview + self.keep)]
        for box in self.boxes:
            yield [*start, *typed(self.option(box))]

    def joker_game(self) -> list[Turn]:
        """Five alike in every turn, which is the best game there is."""
        first = self.card.joker_box
        order = [first, *(box for box in self.boxes if box != first)]
        return [Turn(self.best(box) if box in self.upper else (max(FACES),) * DICE, box) for box in order]

    def endings(self) -> Iterator[Play]:
        most = len(self.spec.players)
        for players in range(1, most + 1):
            if players <= 4:
                yield from map(self.whole_game, product((True, False), repeat=players))
            elif players == most:
                yield from (self.whole_game([player >= first for player in range(most)]) for first in range(most))
        yield self.game(1, (Turn(self.worst(box), box) for box in self.boxes))

    def second_games(self) -> Iterator[Play]:
        most = len(self.spec.players)
        rich = self.joker_game() if self.card.joker else [Turn(self.best(box), box) for box in self.boxes]
        poor = [Turn(self.worst(box), box) for box in self.boxes]
        first = [*self.game(most, (turn for turn in rich for _ in range(most))), Move(self.again)]
        yield [*first, *self.game(1, poor), Move(self.again), Move(self.help)]
        yield [*first, *self.game(most, (turn for turn in rich for _ in range(most)))]
        if self.spec.best:  # a lone player's best is set, equalled, beaten and missed
            alone = (self.game(1, turns) for turns in (poor, poor, rich, poor))
            yield [move for game in alone for move in (*game, Move(self.again))]
