"""A program as it stands in the console's memory. Any number of machines can share one."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from tigen.basic import syntax as s
from tigen.basic.program import Program
from tigen.machine.clock import costs, pricing
from tigen.machine.program.outline import OutlinedStatement, outline
from tigen.machine.program.prescan import Prescan
from tigen.machine.program.symbols import DefFunction
from tigen.machine.setup import Setup, Watch
from tigen.machine.watch import END, Site, address_of, scope_of, site_of


class LoopEnd(NamedTuple):
    """A NEXT with its variable, the address after it, and the time that finding it takes."""

    address: int
    counter: str
    after: int
    ticks: int


class LoadedProgram:
    """The program's lines and symbols, and the coverage and profile of all the machines that run it."""

    blocks: Mapping[int, Callable[..., Any]]  # the function that runs the program from each address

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
        self.reached: set[Site] = set()
        self.taken: set[tuple[Site, int]] = set()
        self.counts: Counter[Site] = Counter()
        self.ticks: Counter[Site] = Counter()
        self._pricers: dict[int, pricing.Pricer] = {}
        self._loop_ends: dict[int, LoopEnd | None] = {}

    def steps(self, first: int = 0) -> Iterator[tuple[Site, OutlinedStatement]]:
        """Every statement in text order, from the line with this index."""
        for number in self.numbers[first:]:
            for at, step in self.lines[number].steps.items():
                yield Site(number, at), step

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
            functions = {name for name, symbol in symbols.items() if isinstance(symbol, DefFunction)}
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
