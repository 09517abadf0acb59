"""A cartridge as the emulator holds it: its banks, their translation, and what runs of it have covered."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from tigen.emulator.hardware import SCRATCHPAD, banks_of
from tigen.emulator.translator import Code, Translator
from tigen.machine.setup import Watch
from tigen.machine.watch import Site
from tigen.tms9900.instructions import BANK_START, CYCLES_PER_SECOND

if TYPE_CHECKING:
    from tigen.basic.syntax import Statement

Block = Callable[[Any, list[int]], int]
Branch = tuple[Site, int]
Mark = Site | Branch


@dataclass(frozen=True)
class SourceMap:
    """Where a program's statements and branches are in its code.

    `marks` count when their (bank, address) is reached, and `jumps` when the jump at a (bank, address) is taken or not.
    """

    statements: Mapping[Site, Statement] = field(default_factory=dict)
    branches: Sequence[Branch] = ()
    marks: Mapping[tuple[int, int], Sequence[Mark]] = field(default_factory=dict)
    jumps: Mapping[tuple[int, int, bool], Sequence[Mark]] = field(default_factory=dict)


class Cartridge(dict[int, Block]):
    """The function for each block's key, translated when it is first reached. It is also the console's `Trace`."""

    prescan_seconds = 0.0

    def __init__(self, image: bytes, source: SourceMap | None = None, watch: Watch = Watch.NOTHING) -> None:
        super().__init__()
        self.image, self.source, self.watch = image, source or SourceMap(), watch
        self.statements, self.branches = self.source.statements, self.source.branches
        self.reached: set[Site] = set()
        self.taken: set[Branch] = set()
        self.counts: Counter[Site] = Counter()
        self.ticks: Counter[Site] = Counter()
        self.banks = banks_of(image)
        differences = (at for at, words in enumerate(zip(*self.banks, strict=True)) if len(set(words)) > 1)
        shared_end = BANK_START + 2 * next(differences, 0)
        self._code = [Code(words, shared_end) for words in self.banks]
        self._executed: dict[tuple[int, int], Block] = {}
        self._marks: list[Mark] = []
        self._globals: dict[str, Any] = {"marks": self._marks, "reached": self.reached.add, "taken": self.taken.add}

    @property
    def times(self) -> dict[Site, float]:
        return {site: cycles / CYCLES_PER_SECOND for site, cycles in self.ticks.items()}

    def entry(self, bank: int) -> int:
        """Where the first choice of the menu starts."""
        code = self._code[bank]
        return code.word(code.word(BANK_START + 6) + 2)

    def __missing__(self, key: int) -> Block:
        block = self[key] = self._translated(key)
        return block

    def executing(self, word: int, key: int) -> Block:
        """The block for an instruction that X runs."""
        if (word, key) not in self._executed:
            self._executed[word, key] = self._translated(key, word)
        return self._executed[word, key]

    def _translated(self, key: int, executed: int | None = None) -> Block:
        workspace, bank, address = SCRATCHPAD + (key >> 23) * 2, key >> 16 & 0x7F, key & 0xFFFF
        source = Translator(self._code[bank], workspace, partial(self._marking, bank)).source(address, executed)
        exec(compile(source, f"<bank {bank} >{address:04X}>", "exec"), self._globals)
        block: Block = self._globals.pop("block")
        return block

    def _marking(self, bank: int, address: int, taken: bool | None, ahead: int) -> Iterator[str]:
        found = (
            self.source.marks.get((bank, address)) if taken is None else self.source.jumps.get((bank, address, taken))
        )
        for mark in found or ():
            name, is_site = f"marks[{len(self._marks)}]", isinstance(mark, Site)
            self._marks.append(mark)
            if Watch.COVERAGE in self.watch:
                yield f"{'reached' if is_site else 'taken'}({name})"
            if is_site:
                yield f"m.profile({name},{ahead})" if Watch.PROFILE in self.watch else f"m.site={name}"
