"""Give the one-letter names to the variables that gain most by them, and two letters to the rest."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain, product
from string import ascii_uppercase, digits

from tigen.basic.editor import COMMANDS
from tigen.basic.tokens import TOKENS
from tigen.compiler.analysis.effects import all_names, effects, renamed
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code

LETTERS = ascii_uppercase + "@[]"  # `_` is kept for the list of names, and a listing would have to escape `\`
_RESERVED = frozenset(TOKENS).union(*COMMANDS.values())
_LONGER = [
    name
    for letters in chain(product(ascii_uppercase, ascii_uppercase + digits), product(ascii_uppercase, digits, digits))
    if (name := "".join(letters)) not in _RESERVED
]


def run(code: Code, *, may_grow: bool = True) -> Code:
    """If `may_grow`, a name can lose its single letter to a busier one, unless that makes a line too long."""
    prices = Prices(code)
    worth: dict[str, float] = defaultdict(float)
    for step in code.steps:
        for name in effects(step.statement).mentions:
            worth[name] += prices.byte + step.runs * prices.rates.letter
    ranked = sorted(all_names(code), key=lambda name: -worth[name])
    if may_grow:
        result = renamed(code, _short(ranked))
        pairs = zip(result.steps, code.steps, strict=True)
        if all(new is old or prices.fits(new.statement, old.statement) for new, old in pairs):
            return result
    return renamed(code, _short(sorted(ranked, key=lambda name: len(name.rstrip("$")) > 1)))


def _short(ranked: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for ending in ("", "$"):
        stems = [name.removesuffix("$") for name in ranked if name.endswith("$") == bool(ending)]
        chosen = _chosen(stems[: len(LETTERS)], list(LETTERS)) | _chosen(stems[len(LETTERS) :], _LONGER)
        names |= {old + ending: new + ending for old, new in chosen.items()}
    return names


def _chosen(stems: list[str], choices: list[str]) -> dict[str, str]:
    """A name from `choices` for each stem: itself or its beginning where that is free, to keep the listing legible."""
    free, chosen = dict.fromkeys(choices), {}
    width = len(choices[0])
    for hint in (lambda stem: stem, lambda stem: stem[:width], lambda stem: next(iter(free))):
        for stem in stems:
            if stem not in chosen and (name := hint(stem)) in free:
                chosen[stem] = name
                del free[name]
    return chosen
