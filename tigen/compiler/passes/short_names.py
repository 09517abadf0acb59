"""Short names: one letter for those that stand most often, but not for all.

In its search the console passes a name of another length in half the time. So a busy name that is seldom written
gains by having two or three letters, and so do the names that lie behind it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import fsum
from string import ascii_uppercase, digits

from tigen.compiler.analysis.effects import all_names, effects, renamed
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code
from tigen.compiler.naming import RESERVED

LETTERS = ascii_uppercase + "@[]"  # `_` is kept for the list of names, and a listing would have to escape `\`
_LONGEST = 3
_BUSIEST = 24  # how many names are worth a choice of length


def run(code: Code, *, may_grow: bool = True) -> Code:
    """Unless `may_grow`, no name gets longer. Nor does one whose line could then not be typed."""
    prices = Prices(code)
    capped = set() if may_grow else set(all_names(code))
    while True:
        result = renamed(code, _spelt(_lengths(code, capped)))
        pairs = ((new.statement, old.statement) for new, old in zip(result.steps, code.steps, strict=True))
        too_long = {
            name for new, old in pairs if new is not old and not prices.fits(new, old) for name in effects(old).mentions
        }
        if too_long <= capped:
            return result
        capped |= too_long


def _stem(name: str) -> str:
    return name.removesuffix("$")


def _lengths(code: Code, capped: set[str]) -> dict[str, int]:
    """The letters for each name, not counting a `$`."""
    prices = Prices(code)
    mentions: Counter[str] = Counter()
    uses: dict[str, float] = defaultdict(float)
    for step in code.steps:
        for name in effects(step.statement).mentions:
            mentions[name] += 1
            uses[name] += step.runs
    letter = {name: mentions[name] * prices.letter + uses[name] * prices.rates.letter for name in all_names(code)}
    pinned = {name for name in capped if len(_stem(name)) == 1}
    lengths = dict.fromkeys(letter, 1)
    busiest = sorted(letter, key=lambda name: -uses[name])  # the order in which they will be searched

    def price(name: str, length: int) -> float:
        """Of two names of one length, the less busy one pays for passing the other."""
        whole = length + name.endswith("$")
        alike = (other for other in busiest if other != name and lengths[other] + other.endswith("$") == whole)
        return (
            length * letter[name]
            + fsum(min(uses[name], uses[other]) for other in alike) * prices.rates.symbol_same_length
        )

    for name in sorted(busiest[:_BUSIEST], key=lambda name: letter[name] / (uses[name] + 1)):
        if name not in capped:
            lengths[name] = min(range(1, _LONGEST + 1), key=lambda length: price(name, length))
    for strings in (False, True):
        short = [name for name in lengths if lengths[name] == 1 and name.endswith("$") == strings]
        short.sort(key=lambda name: (name not in pinned, -letter[name]))
        lengths |= dict.fromkeys(short[len(LETTERS) :], 2)
    return lengths


def _spelt(lengths: dict[str, int]) -> dict[str, str]:
    """A name of the right length for each: itself or its beginning where that is free, to keep the listing legible."""
    new: dict[str, str] = {}
    taken = set(RESERVED)
    spares = cache(lambda length, ending: _any(length))  # each search goes on where the last one stopped
    for choices in (_itself, _beginning, None):
        for name, length in lengths.items():
            ending = "$" * name.endswith("$")
            stems = choices(_stem(name), length) if choices else spares(length, ending)
            found = (stem + ending for stem in stems if stem + ending not in taken)
            if name not in new and (choice := next(found, None)):
                new[name] = choice
                taken.add(choice)
    return new


def _itself(stem: str, length: int) -> Iterator[str]:
    return _beginning(stem, length) if len(stem) == length else iter(())


def _beginning(stem: str, length: int) -> Iterator[str]:
    if stem[0] in LETTERS:
        yield (stem + stem[0] * length)[:length]


def _any(length: int) -> Iterator[str]:
    if length == 1:
        yield from LETTERS
    for more in range(max(length - 1, 1), _LONGEST + 1):
        yield from map("".join, product(ascii_uppercase, *[ascii_uppercase + digits] * more))
