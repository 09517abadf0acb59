"""Playing the default checks on each mutant, and sorting those that survive."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.families.contract import Cell, Move
from tigen.families.reading import plain_colour
from tigen.machine.setup import Watch
from tigen.machine.watch import Site
from tigen.verify.checks.coverage import source_line
from tigen.verify.checks.plan import Effort, checks
from tigen.verify.checks.trees import Tree, as_tree, walk
from tigen.verify.harness.session import Harness, Session, Subject
from tigen.verify.mutation.mutants import Mutant, mutants
from tigen.verify.results import Mutation, Run, Survivor
from tigen.verify.workers import Progress, Workers, stage

# The kinds of survivor, by the first difference from the shipped program that can be observed.
PICTURE, DECORATION, SOUND, OVERDRAW, DELAY = "picture", "decoration", "sound", "overdraw", "delay"
SILENT, UNREACHED = "silent", "unreached"
_COSMETIC = (DECORATION, SOUND, OVERDRAW, DELAY)

_WITNESSES = 12  # short plays that reach a statement, which are tried first
_AFTERMATH = 3  # moves that such a play goes on for
_MUTANTS_A_TASK = 10


class _Behaviour(NamedTuple):
    """All that a program does in some plays, judged or not."""

    pictures: int  # what can be seen, but for cells that flash
    characters: int  # the codes, patterns and colours that make it
    sounds: int
    writes: int
    counts: dict[Site, int]


class Suite:
    """The checks of a default verification, and which of their moves run which statements."""

    def __init__(self, subject: Subject, effort: Effort) -> None:
        self.harness = Harness(subject, Watch.COVERAGE)
        self.profiled = Harness(subject, Watch.PROFILE, like=self.harness)
        listed = checks(self.harness.referee, effort)
        self.trials = [check.trial for check in listed if check.trial]
        self.bits = {site: 1 << index for index, site in enumerate(self.harness.trace.statements)}
        self._after: dict[int, int] = {}  # by id(node): what runs on the way to it, or after it
        self._shortest: dict[int, list[Move]] = {}  # by what one move runs: a play with such a move
        start = self.harness.start()
        self._at_start = self._take_coverage()
        trees = [as_tree(check.plays()) for check in listed if not check.trial]
        self.games = trees[0]
        self.trees = [
            tree for _, _, tree in sorted((self._survey(start, tree), at, tree) for at, tree in enumerate(trees))
        ]

    def _take_coverage(self) -> int:
        reached = self.harness.trace.reached
        bits = sum(map(self.bits.__getitem__, reached))
        reached.clear()
        return bits

    def _survey(self, start: Session, tree: Tree) -> int:
        """Note what the moves of a tree run, and return their number."""
        nodes, so_far = [], [self._at_start]
        for _, path, node in walk(start, tree):
            bits = self._take_coverage()
            so_far[len(path) :] = [so_far[len(path) - 1] | bits]
            self._after[id(node)] = so_far[-1]
            nodes.append(node)
            if bits not in self._shortest or len(path) + _AFTERMATH < len(self._shortest[bits]):
                self._shortest[bits] = [*path, *_first_moves(node)]
        for node in reversed(nodes):
            for child in node.values():
                self._after[id(node)] |= self._after[id(child)]
        return len(nodes)

    def fate(self, mutant: Mutant) -> str | None:
        """The kind of survivor that `mutant` is, or None if it is killed."""
        reaches = self._reaches(mutant.site)
        if not any(reaches(node) for tree in self.trees for node in tree.values()):
            return UNREACHED
        subject = replace(self.harness.subject, program=mutant.applied_to(self.harness.subject.program))
        start = Harness(subject, like=self.harness).start()
        sample = [self._witnesses(mutant.site), self.games]
        if start.violations or _fails(start, sample):
            return None
        changed = Harness(subject, Watch.PROFILE, like=self.harness)
        statement = self.harness.trace.statements.get(mutant.site)
        kind = _difference(mutant, statement, _behaviour(self.profiled, sample), _behaviour(changed, sample))
        if kind == SOUND:
            return kind  # were it killed later, that could only raise the score
        if any(trial(start).failures for trial in self.trials) or _fails(start, self.trees, reaches):
            return None
        return kind

    def _reaches(self, site: Site) -> Callable[[Tree], bool]:
        """Whether a node is on a play that runs `site`. Any play may read a DATA line."""
        bit = self.bits.get(site, -1)
        return lambda node: bool(self._after[id(node)] & bit)

    def _witnesses(self, site: Site) -> Tree:
        """A few plays that run `site` soon: the shortest, and others in different company."""
        bit = self.bits.get(site, -1)
        everywhere = bool(self._at_start & bit)
        plays = sorted((moves for bits, moves in self._shortest.items() if everywhere or bits & bit), key=len)
        soon = plays[: max(_WITNESSES, len(plays) // 2)]
        return as_tree(soon[:: 1 + len(soon) // _WITNESSES])


def _first_moves(node: Tree) -> list[Move]:
    moves: list[Move] = []
    while node and len(moves) < _AFTERMATH:
        move, node = next(iter(node.items()))
        moves.append(move)
    return moves


_suite = lru_cache(maxsize=1)(Suite)  # a worker tries many batches of one program


def _try_mutants(subject: Subject, effort: Effort, batch: Sequence[Mutant]) -> list[str | None]:
    return list(map(_suite(subject, effort).fate, batch))


def _fails(start: Session, trees: Iterable[Tree], wanted: Callable[[Tree], bool] | None = None) -> bool:
    return any(session.violations for tree in trees for session, _, _ in walk(start, tree, wanted))


def _difference(mutant: Mutant, statement: s.Statement | None, shipped: _Behaviour, changed: _Behaviour) -> str:
    if shipped.pictures != changed.pictures:
        return PICTURE
    if shipped.characters != changed.characters:
        return DECORATION
    if shipped.sounds != changed.sounds or (isinstance(statement, s.Call) and statement.name == "SOUND"):
        return SOUND  # which may be the same to the ear, as the console rounds durations to frames
    if shipped.writes != changed.writes:
        return OVERDRAW
    # Any change moves the clock a little. Only work done a different number of times counts as delay.
    if mutant.change == "statement dropped":
        shipped.counts.pop(mutant.site, None)
    return DELAY if _by_line(shipped.counts) != _by_line(changed.counts) else SILENT


def _by_line(counts: dict[Site, int]) -> Counter[int]:
    return sum((Counter({site.line: count}) for site, count in counts.items()), Counter())


def _picture(session: Session) -> Hashable:
    """The spec speaks of every cell of a waiting screen, except of which moment of an animation it shows."""
    page, characters = (
        session.harness.referee.view(session.game).page,
        session.harness.character_sets.of(session.machine.video),
    )
    looks = {code: _look(characters.cell(code)) for code in set(session.screen)}
    cells = list(map(looks.get, session.screen))
    for field in page.watched if page.animated else ():
        for cell in field.cells:
            cells[cell] = None
    return hash(tuple(cells))


def _look(cell: Cell) -> Hashable:
    return plain_colour(cell) or (cell.pattern or cell.code, cell.ink, cell.paper)


def _behaviour(harness: Harness, trees: Sequence[Tree]) -> _Behaviour:
    before = dict(harness.trace.counts)
    pictures, characters, sounds, writes = [], [], [], []

    def observe(session: Session) -> None:
        machine = session.machine
        video = machine.video
        pictures.append(_picture(session))
        characters.append(
            (session.screen, frozenset(video.patterns.items()), tuple(video.colours), video.screen_colour)
        )
        sounds.append(tuple(sound[1:] for sound in machine.sounds))
        writes.append(tuple(write[2:] for write in machine.writes))

    start = harness.start()
    observe(start)
    for tree in trees:
        for session, _, _ in walk(start, tree):
            observe(session)
    counts = {site: count - before.get(site, 0) for site, count in harness.trace.counts.items()}
    return _Behaviour(hash(tuple(pictures)), hash(tuple(characters)), hash(tuple(sounds)), hash(tuple(writes)), counts)


def mutate_runs(
    runs: Sequence[Run], seed: int, sample: int | None, workers: Workers, progress: Progress | None
) -> None:
    """Give each program's first run its score. Its twin in Extended BASIC has the same mutants."""
    firsts = [run for at, run in enumerate(runs) if not at or runs[at - 1].subject.dialect is not run.subject.dialect]
    for index, run in enumerate(firsts):
        run.mutation = mutate(run.subject, seed, sample, workers, stage(progress, index, len(firsts)))


def mutate(subject: Subject, seed: int, sample: int | None, workers: Workers, progress: Progress | None) -> Mutation:
    """Try all mutants of a program that passes, or a seeded sample of them."""
    possible = mutants(subject.program, subject.basic)
    chosen = Random(seed).sample(possible, min(sample or len(possible), len(possible)))
    batches = [chosen[start : start + _MUTANTS_A_TASK] for start in range(0, len(chosen), _MUTANTS_A_TASK)]
    fates = workers.map(_try_mutants, [(subject, Effort(seed), batch) for batch in batches], progress)
    survivors = sorted(
        (mutant, kind) for mutant, kind in zip(chosen, (kind for batch in fates for kind in batch), strict=True) if kind
    )
    return Mutation(
        possible=len(possible),
        killed=len(chosen) - len(survivors),
        survivors=tuple(
            Survivor(mutant.change, source_line(subject, mutant.site), kind, kind in _COSMETIC)
            for mutant, kind in survivors
        ),
    )
