"""A program made ready to run. Any number of machines can share one."""

from __future__ import annotations

from functools import cached_property, lru_cache

from tigen.basic import syntax as s
from tigen.machine.program.loaded import LoadedProgram
from tigen.machine.runtime import ending
from tigen.machine.translate.blocks import translate
from tigen.machine.translate.statements import executes
from tigen.machine.translate.writer import Block
from tigen.machine.watch import END, Site, line_of

_Context = list[tuple[bytes, int]]
"""For each of some lines, its tokens and how often the program names it."""


class Blocks(dict[int, Block]):
    """The function for each address, translated when it is first reached.

    A block is also kept for other programs with the same line numbers and symbols, so that one which differs in a
    few lines translates only those.
    """

    def __init__(self, translation: Translation, single: bool = False) -> None:
        super().__init__({END: ending.finish})
        self._translation, self._single = translation, single
        self._context = [(line.tokens, translation.references[number]) for number, line in translation.lines.items()]
        self._kept = _kept_blocks((translation.signature(), single))

    def __missing__(self, address: int) -> Block:
        first = self._translation.indexes[line_of(address)]
        versions = self._kept.setdefault(address, [])
        found = next((pair for pair in versions if pair[0] == self._context[first : first + len(pair[0])]), None)
        if found is None:
            block, last = translate(self._translation, address, self._single)
            found = self._context[first : last + 1], block
            versions[1:] = [found]  # the first version stays, as the one that variants share
        self[address] = found[1]
        return found[1]


@lru_cache(maxsize=32)
def _kept_blocks(signature: object) -> dict[int, list[tuple[_Context, Block]]]:
    return {}


class Translation(LoadedProgram):
    """A program with its blocks."""

    @cached_property
    def blocks(self) -> Blocks:  # type: ignore[override]
        return Blocks(self)

    @cached_property
    def single_steps(self) -> Blocks:
        """Blocks of one statement each."""
        return Blocks(self, single=True)

    def signature(self) -> object:
        """All that a block depends on, apart from its own lines."""
        scopes = tuple(scope.signature() for scope in self.prescan.scopes)
        called = frozenset(self.prescan.called)
        return self.setup, self.watch, self.rates, self.numbers, scopes, called, self.watches_lines

    @cached_property
    def statements(self) -> dict[Site, s.Statement]:
        return {site: step.statement for site, step in self.steps() if executes(step.statement)}

    @cached_property
    def branches(self) -> list[tuple[Site, int]]:
        """Each IF with 1 for true and 0 for false, and each ON with the number of each target."""
        found: list[tuple[Site, int]] = []
        for site, statement in self.statements.items():
            if isinstance(statement, s.If):
                found += [(site, 1), (site, 0)]
            elif isinstance(statement, s.OnJump):
                found += [(site, choice + 1) for choice in range(len(statement.targets))]
        return found
