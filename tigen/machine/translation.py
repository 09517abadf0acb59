"""A program made ready to run. Any number of machines can share one."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.program import Program
from tigen.machine import costs, pricing
from tigen.machine.outline import Step, outline
from tigen.machine.prescan import Prescan
from tigen.machine.runtime import ending
from tigen.machine.setup import Setup, Watch
from tigen.machine.symbols import Function
from tigen.machine.translate.blocks import translate
from tigen.machine.translate.source import Block
from tigen.machine.translate.statements import executes
from tigen.machine.watch import END, Site, address_of, line_of, scope_of, site_of

_Context = list[tuple[bytes, int]]
"""For each of some lines, its tokens and how often the program names it."""


class LoopEnd(NamedTuple):
    """A NEXT with its variable, the address after it, and the time that finding it takes."""

    address: int
    counter: str
    after: int
    ticks: int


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


class Translation:
    """The program's lines and symbols, its blocks, and the coverage and profile of all the machines that run it."""

    def __init__(
        self, program: Program, setup: Setup, watch: Watch = Watch.NOTHING, rates: costs.Rates | None = None
    ) -> None:
        self.program, self.setup, self.watch = program, setup, watch
        self.rates = rates or costs.rates(setup.dialect, setup.ram32k)
        self.lines = {number: outline(tokens, setup.dialect) for number, tokens in sorted(program.lines)}
        self.numbers = tuple(self.lines)
        self.indexes = {number: index for index, number in enumerate(self.numbers)}
        self.references = Counter(target for line in self.lines.values() for target in line.targets)
        self.size = program.size
        self.prescan = Prescan(self.lines, self.size, setup)
        self.failure = self.prescan.failure
        self.subs = {scope.name: scope for scope in self.prescan.scopes[1:]}
        self.watches_lines = any(_watches_lines(step.meant) for _, step in self.steps())
        self.blocks = Blocks(self)
        self.reached: set[Site] = set()
        self.taken: set[tuple[Site, int]] = set()
        self.counts: Counter[Site] = Counter()
        self.ticks: Counter[Site] = Counter()
        self._pricers: dict[int, pricing.Pricer] = {}
        self._loop_ends: dict[int, LoopEnd | None] = {}

    @cached_property
    def single_steps(self) -> Blocks:
        """Blocks of one statement each."""
        return Blocks(self, single=True)

    def signature(self) -> object:
        """All that a block depends on, apart from its own lines."""
        scopes = tuple(scope.signature() for scope in self.prescan.scopes)
        called = frozenset(self.prescan.called)
        return self.setup, self.watch, self.rates, self.numbers, scopes, called, self.watches_lines

    def steps(self, first: int = 0) -> Iterator[tuple[Site, Step]]:
        """Every statement in text order, from the line with this index."""
        for number in self.numbers[first:]:
            for at, step in self.lines[number].steps.items():
                yield Site(number, at), step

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

    @property
    def times(self) -> dict[Site, float]:
        return {site: ticks / self.rates.second for site, ticks in self.ticks.items()}

    @cached_property
    def prescan_ticks(self) -> int:
        return pricing.prescan(self.rates, ((number, line.statements) for number, line in self.lines.items()))

    @property
    def prescan_seconds(self) -> float:
        return self.prescan_ticks / self.rates.second

    @cached_property
    def data(self) -> tuple[list[s.DataItem | None], list[int]]:
        """Every item of DATA, and the index of each one's line. None is an item with junk after it."""
        found = [
            (item, self.indexes[site.line])
            for site, step in self.steps()
            if isinstance(statement := step.meant, s.Data)
            for item in (statement.items if step.statement is statement else (*statement.items[:-1], None))
        ]
        return [item for item, _ in found], [index for _, index in found]

    @cached_property
    def string_count(self) -> int:
        """String variables and elements."""
        return self.prescan.values.count("")

    def data_from(self, line: int) -> int:
        """The index of the first item of DATA in or after `line`."""
        return bisect_left(self.data[1], bisect_left(self.numbers, line))

    def pricer(self, scope: int) -> pricing.Pricer:
        if scope not in self._pricers:
            symbols = self.prescan.scopes[scope].symbols
            functions = {name for name, symbol in symbols.items() if isinstance(symbol, Function)}
            self._pricers[scope] = pricing.Pricer(self.rates, self.numbers, list(symbols), functions)
        return self._pricers[scope]

    def line_start(self, index: int, scope: int = 0) -> int:
        return address_of(self.numbers[index], 0, scope) if index < len(self.numbers) else END

    def after(self, address: int) -> int:
        """Where RETURN goes on: after the next `::` on the line, whatever branch that is in, or on the next line."""
        (line, at), scope = site_of(address), scope_of(address)
        following = self.lines[line].after_separator(at)
        return (
            self.line_start(self.indexes[line] + 1, scope) if following is None else address_of(line, following, scope)
        )

    def matching_next(self, address: int) -> LoopEnd | None:
        """The NEXT that pairs with the FOR at `address`, by counting."""
        if address not in self._loop_ends:
            self._loop_ends[address] = self._find_next(site_of(address), scope_of(address))
        return self._loop_ends[address]

    def _find_next(self, start: Site, scope: int) -> LoopEnd | None:
        depth, passed = 1, []
        for site, step in self.steps(self.indexes[start.line]):
            if site <= start:
                continue
            if step.separated or not site.at:
                passed.append(step.statement)
            depth += isinstance(step.meant, s.For) - isinstance(step.meant, s.Next)
            if not depth and isinstance(step.meant, s.Next):
                ticks = self.pricer(scope).skip_loop(passed, self.indexes[site.line] - self.indexes[start.line])
                address = address_of(*site, scope)
                return LoopEnd(address, step.meant.variable.name, self.after(address), ticks)
        return None


def _watches_lines(statement: s.Statement) -> bool:
    """Whether the statement makes the console look at each line as it enters it."""
    return isinstance(statement, s.Breakpoints) or (isinstance(statement, s.Simple) and statement.word == "TRACE")
