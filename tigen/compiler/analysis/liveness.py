"""Which variables hold a value that may still be read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tigen.basic import syntax as s
from tigen.checker.memo import by_identity
from tigen.compiler.analysis.effects import all_names, effects, opaque_names
from tigen.compiler.analysis.flow import flow_of
from tigen.compiler.ir import Code


class Liveness:
    """Sets of variables are bit masks. `reads` replaces what some steps are taken to read.

    A procedure is first summed up as what it reads and what it may leave untouched. So a variable that is live
    across one call of it does not become live at all the others.
    """

    def __init__(self, code: Code, reads: Mapping[int, Iterable[str]] | None = None) -> None:
        self._flow = flow = flow_of(code)
        self.bits = {name: 1 << number for number, name in enumerate(all_names(code))}
        found = list(map(effects, flow.statements))
        masks = {names: self.mask(names) for names in {names for each in found for names in (each.reads, each.sets)}}
        self._reads = [masks[each.reads] for each in found]
        self._keeps = [~masks[each.sets] for each in found]
        for i, names in (reads or {}).items():
            self._reads[i] = self.mask(names)
        self._always = self.mask(opaque_names(code))
        for i in range(code.main_length(), len(code.steps)):
            if flow.statements[i] in (s.Simple("SUBEND"), s.Simple("SUBEXIT")):
                self._reads[i] = -1  # a SUB's variables keep their values for the next call
        self._summarise()
        self._before, self.after = self._solve()

    def mask(self, names: Iterable[str]) -> int:
        mask = 0
        for name in names:
            mask |= self.bits[name]
        return mask

    def is_live_after(self, i: int, name: str) -> bool:
        return bool((self.after[i] | self._always) & self.bits[name])

    def is_live_before(self, i: int, name: str) -> bool:
        return bool((self._before[i] | self._always) & self.bits[name])

    def _summarise(self) -> None:
        """Give each call the reads and the keeps of its procedures."""
        flow, size = self._flow, len(self._reads)
        inside = sorted({i for body in flow.bodies.values() for i in body}, reverse=True)
        own_reads = self._reads.copy()
        exposed, untouched = [0] * size, [0] * size
        changed = True
        while changed:
            changed = False
            for site, entries in flow.calls.items():
                self._reads[site], self._keeps[site] = own_reads[site], 0
                for entry in entries:
                    self._reads[site] |= exposed[entry]
                    self._keeps[site] |= untouched[entry]
            for i in inside:
                read, kept = 0, -isinstance(flow.statements[i], s.Return)
                for after in flow.successors[i]:
                    read |= exposed[after]
                    kept |= untouched[after]
                read, kept = self._reads[i] | read & self._keeps[i], kept & self._keeps[i]
                if read != exposed[i] or kept != untouched[i]:
                    exposed[i], untouched[i], changed = read, kept, True

    def _solve(self) -> tuple[list[int], list[int]]:
        flow, size = self._flow, len(self._reads)
        onward = flow.successors.copy()
        for entry, sites in flow.callers.items():
            for i in flow.returns[entry]:
                onward[i] = onward[i] + [after for site in sites for after in flow.successors[site]]
        before, after = [0] * size, [0] * size
        changed = True
        while changed:
            changed = False
            for i in reversed(range(size)):
                live = 0
                for following in onward[i]:
                    live |= before[following]
                after[i] = live
                live = self._reads[i] | live & self._keeps[i]
                if live != before[i]:
                    before[i], changed = live, True
        for site, entries in flow.calls.items():
            for entry in entries:
                after[site] |= before[entry]
        return before, after


liveness_of = by_identity(8)(Liveness)
