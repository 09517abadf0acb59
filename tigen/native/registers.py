"""Gives each temporary a register, by colouring, or else a word of the routine's frame. Then tidies the result."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from tigen.native import ir
from tigen.native.selection import LINK, LOW_BYTE, R0, Instruction, Transfer
from tigen.tms9900.assembly import At, Inc, Ind, Item, Label, Op, Operand, Reg, Sym
from tigen.tms9900.instructions import INSTRUCTIONS, OPPOSITE_JUMPS, Form

# The low registers come first, which leaves the high ones for callers to keep their values in.
_CHOICES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13, 11)
_FIRST_RELOAD = 200_000
_LOOP_WEIGHT, _DEEPEST_LOOP = 6, 4
_ONLY_READ = frozenset(("C", "CB", "CI", "B"))
_ONLY_WRITE = frozenset(("MOV", "LI", "CLR", "SETO"))
_COMPARE_WITH_ZERO = frozenset(
    ("MOV", "LI", "A", "S", "AI", "ANDI", "ORI", "SOC", "SZC", "XOR", "INC", "INCT", "DEC", "DECT", "NEG", "INV")
) | {"SLA", "SRA", "SRL"}
_JUMPS = frozenset(name for name, each in INSTRUCTIONS.items() if each.form is Form.JUMP)


class Allocation(NamedTuple):
    """`changes` is the registers that the code or its callees write, and `spilled` the bytes of frame that it adds."""

    body: list[Item]
    aside: list[Item]
    changes: frozenset[int]
    spilled: int


def _low_byte_of(operand: Operand) -> int | None:
    if type(operand) is At and type(operand.value) is Sym and operand.value.name.startswith(LOW_BYTE):
        return int(operand.value.name[len(LOW_BYTE) :])
    return None


def _effects(op: Op) -> tuple[set[int], set[int]]:
    """The registers that an instruction reads, and those that it writes."""
    reads: set[int] = set()
    writes: set[int] = set()
    target = -1 if op.name in _ONLY_READ else int(len(op.operands) > 1 and not isinstance(op.operands[1], int | Sym))
    for position, operand in enumerate(op.operands):
        number = operand.number if type(operand) is Reg else _low_byte_of(operand)
        if number is not None:
            if position == target:
                writes.add(number)
            if position != target or op.name not in _ONLY_WRITE:
                reads.add(number)
        elif type(operand) is Ind:
            reads.add(operand.number)
        elif type(operand) is At and operand.index:
            reads.add(operand.index)
    if op.name in ("MPY", "DIV"):
        writes.add(1)
        reads.update([1] if op.name == "DIV" else [])
    return reads, writes


def _moved(instruction: Instruction) -> tuple[int, int] | None:
    """The source and target of a move between registers."""
    if type(instruction) is Op and instruction.name == "MOV":
        source, target = instruction.operands
        if type(source) is Reg and type(target) is Reg:
            return source.number, target.number
    return None


def _jump_target(instruction: Instruction) -> str | None:
    if type(instruction) is Op and instruction.name in _JUMPS and type(target := instruction.operands[0]) is Sym:
        return target.name if target.name != "$" else None
    return None


class _Graph:
    """Which temporaries are alive together, which are moved into each other, and how much each is used."""

    def __init__(self, code: Sequence[Instruction], changes: Callable[[str], frozenset[int]], main: int) -> None:
        self._code, self._main = code, main
        self._labels = {each.name: index for index, each in enumerate(code) if type(each) is Label}
        self.effects = [self._effects_of(each, changes) for each in code]
        self.conflicts: defaultdict[int, set[int]] = defaultdict(set)
        self.weights: Counter[int] = Counter()
        self.moves: list[tuple[int, int, int]] = []
        self.merged: dict[int, int] = {}
        self.alive = self._liveness()
        for each, (reads, writes), alive, weight in zip(code, self.effects, self.alive, self._heat(), strict=True):
            if move := _moved(each):
                self.moves.append((weight, *move))
            for number in reads | writes:
                self.weights[number] += weight
            for written in writes:
                for other in alive:
                    if other != written and not (move and other == move[0]):
                        self.conflicts[written].add(other)
                        self.conflicts[other].add(written)
        self.moves.sort(key=lambda move: -move[0])

    @staticmethod
    def _effects_of(instruction: Instruction, changes: Callable[[str], frozenset[int]]) -> tuple[set[int], set[int]]:
        if type(instruction) is Op:
            return _effects(instruction)
        if type(instruction) is not Transfer:
            return set(), set()
        if instruction.op.name == "B":
            return _effects(instruction.op)[0] | set(instruction.reads), set()
        return set(instruction.reads), {LINK.number, *changes(instruction.routine or "")}

    def _successors(self, index: int) -> list[int]:
        instruction = self._code[index]
        following = [index + 1] if index + 1 not in (self._main, len(self._code)) else []
        if type(instruction) is Transfer and instruction.op.name == "B":
            return [self._labels[label] for label in instruction.labels if label in self._labels]
        if (label := _jump_target(instruction)) is None:
            return following
        assert isinstance(instruction, Op)
        return following * (instruction.name != "JMP") + ([self._labels[label]] if label in self._labels else [])

    def _liveness(self) -> list[set[int]]:
        """The registers whose values are wanted after each instruction."""
        successors = list(map(self._successors, range(len(self._code))))
        goes_back = any(to <= index for index, targets in enumerate(successors) for to in targets)
        before: list[set[int]] = [set() for _ in self._code]
        after: list[set[int]] = [set() for _ in self._code]
        changed = True
        while changed:
            changed = False
            for index in reversed(range(len(self._code))):
                for to in successors[index]:
                    after[index] |= before[to]
                reads, writes = self.effects[index]
                wanted = after[index] - writes | reads
                if len(wanted) != len(before[index]):
                    before[index], changed = wanted, goes_back
        return after

    def _heat(self) -> list[int]:
        """A guess at how often each instruction runs, from the loops that it is in."""
        ends = {
            self._labels[label]: index
            for index, each in enumerate(self._code[: self._main])
            if (label := _jump_target(each)) is not None and self._labels.get(label, index) < index
        }
        depths = [0] * len(self._code)
        for start, end in ends.items():
            for index in range(start, end + 1):
                depths[index] += 1
        return [_LOOP_WEIGHT ** min(depth, _DEEPEST_LOOP) for depth in depths]

    def find(self, number: int) -> int:
        while number in self.merged:
            number = self.merged[number]
        return number

    def coalesce(self) -> None:
        """Make one temporary of two that are moved into each other and never hold different values."""
        for _, source, target in self.moves:
            kept, gone = self.find(source), self.find(target)
            movable = all(ir.FIRST_TEMP <= number < _FIRST_RELOAD for number in (kept, gone))
            if movable and kept != gone and gone not in self.conflicts[kept]:
                self.merged[gone] = kept
                self.weights[kept] += self.weights.pop(gone)
                for other in self.conflicts.pop(gone, set()):
                    self.conflicts[other].discard(gone)
                    self.conflicts[other].add(kept)
                    self.conflicts[kept].add(other)

    def colour(self, usable: Sequence[int]) -> tuple[dict[int, int], list[int]]:
        """A register for as many temporaries as can have one, and the rest."""
        partners: defaultdict[int, list[int]] = defaultdict(list)
        for _, source, target in self.moves:
            partners[self.find(source)].append(self.find(target))
            partners[self.find(target)].append(self.find(source))
        colours = {number: number for number in range(ir.FIRST_TEMP)}
        spilled = []
        temps = (number for number in self.weights if number >= ir.FIRST_TEMP)
        for number in sorted(temps, key=lambda number: (number < _FIRST_RELOAD, -self.weights[number], number)):
            others = self.conflicts[number]
            taken = {colours.get(other) for other in others}
            wanted = {wish for other in others if other not in colours for wish in partners[other]}
            wishes = [colours[partner] for partner in partners[number] if colours.get(partner) in usable]
            choices = (*wishes, *(choice for choice in usable if choice not in wanted), *usable)
            if (free := next((choice for choice in choices if choice not in taken), None)) is None:
                spilled.append(number)
            else:
                colours[number] = free
        return colours, spilled


def allocate(
    body: Sequence[Instruction],
    aside: Sequence[Instruction],
    changes: Callable[[str], frozenset[int]],
    spills_at: int,
    reserved: Container[int] = (),
) -> Allocation:
    """`changes` gives the registers that a routine writes. Words that are spilled go from `spills_at` upward."""
    reloads, slots = count(_FIRST_RELOAD), 0
    while True:
        graph = _Graph([*body, *aside], changes, len(body))
        graph.coalesce()
        colours, spilled = graph.colour([number for number in _CHOICES if number not in reserved])
        if not spilled:
            break
        homes: dict[int, int] = {}
        for number in spilled:
            taken = {homes.get(other) for other in graph.conflicts[number]}
            homes[number] = next(home for home in count(spills_at + 2 * slots, 2) if home not in taken)
        slots += len(set(homes.values()))
        homes |= {number: homes[graph.find(number)] for number in graph.merged if graph.find(number) in homes}
        body, aside = ([new for old in part for new in _spill(old, homes, reloads)] for part in (body, aside))
    colours |= {number: colours[graph.find(number)] for number in graph.merged}
    written = {colours[number] for _, writes in graph.effects for number in writes}
    for each in (*body, *aside):
        if type(each) is Transfer and each.routine and LINK.number in each.reads:
            written |= changes(each.routine)
    items = [
        None if _is_useless(each, alive) else _with_registers(each, colours)
        for each, alive in zip((*body, *aside), graph.alive, strict=True)
    ]
    first, second = (_tidied([item for item in part if item]) for part in (items[: len(body)], items[len(body) :]))
    return Allocation(first, second, frozenset(written), 2 * slots)


def _is_useless(instruction: Instruction, alive: set[int]) -> bool:
    """A move into a temporary that nothing reads, such as a result that is not wanted."""
    move = _moved(instruction)
    return move is not None and move[1] >= ir.FIRST_TEMP and move[1] not in alive


def _spill(instruction: Instruction, homes: Mapping[int, int], reloads: Iterator[int]) -> list[Instruction]:
    """The instruction with some temporaries in memory. Where it must have a register, it gets one just for itself."""
    op = instruction.op if type(instruction) is Transfer else instruction
    if type(op) is not Op:
        return [instruction]
    before: list[Instruction] = []
    after: list[Instruction] = []

    def reloaded(number: int, read: bool = True) -> int:
        register = next(reloads)
        before.extend([Op("MOV", (At(homes[number]), Reg(register)))] * read)
        return register

    def replaced(kind: str, operand: Operand) -> Operand:
        if type(operand) is Reg and operand.number in homes:
            if kind == "general":
                return At(homes[operand.number])
            reads, writes = _effects(op)
            register = Reg(reloaded(operand.number, operand.number in reads))
            after.extend([Op("MOV", (register, At(homes[operand.number])))] * (operand.number in writes))
            return register
        if type(operand) is Ind and operand.number in homes:
            return Ind(reloaded(operand.number))
        if type(operand) is At and operand.index in homes:
            return At(operand.value, reloaded(operand.index))
        number = _low_byte_of(operand)
        return At(homes[number] + 1) if number is not None and number in homes else operand

    new = Op(op.name, tuple(map(replaced, INSTRUCTIONS[op.name].form.operands, op.operands)))
    if type(instruction) is Transfer:
        return [*before, Transfer(new, instruction.reads, instruction.routine, instruction.labels)]
    return [*before, new, *after]


def _with_registers(instruction: Instruction, colours: Mapping[int, int]) -> Item:
    def replaced(operand: Operand) -> Operand:
        if type(operand) is Reg or type(operand) is Ind:
            return type(operand)(colours[operand.number])
        if type(operand) is At and operand.index:
            return At(operand.value, colours[operand.index])
        number = _low_byte_of(operand)
        return operand if number is None else At(ir.WORKSPACE + 2 * colours[number] + 1)

    item = instruction.op if isinstance(instruction, Transfer) else instruction
    return Op(item.name, tuple(map(replaced, item.operands))) if type(item) is Op else item


def _tidied(items: Sequence[Item]) -> list[Item]:
    """Drop and join neighbouring instructions. `MOV x,R0` before a jump is how a word is compared with zero."""
    done: list[Item] = []
    for index, item in enumerate(items):
        last = done[-1] if done and type(done[-1]) is Op else None
        assert last is None or isinstance(last, Op)
        if type(item) is Label:
            _shorten_jumps(done, item.name)
        elif type(item) is Op:
            following = items[index + 1] if index + 1 < len(items) else None
            tests = type(following) is Op and following.name in _JUMPS and following.name != "JMP"
            if item.name == "MOV" and item.operands[0] == item.operands[1]:
                continue
            if last and tests and item.name == "MOV" and _has_tested(last, item):
                continue
            if last and not tests and (stepped := _with_step(last, item)):
                done[-1] = stepped
                continue
        done.append(item)
    return done


def _has_tested(last: Op, test: Op) -> bool:
    if test.operands[1] != R0 or last.name not in _COMPARE_WITH_ZERO or any(type(x) is Inc for x in last.operands):
        return False
    return test.operands[0] == last.operands[0 if isinstance(last.operands[-1], int | Sym) else -1]


def _with_step(last: Op, step: Op) -> Op | None:
    """`*R` followed by the step of that register, as `*R+`."""
    form, is_byte = INSTRUCTIONS[last.name].form, INSTRUCTIONS[last.name].byte
    if step.name != ("INC" if is_byte else "INCT") or not (form is Form.DUAL or last.name in ("CLR", "SETO")):
        return None
    pointer = step.operands[0]
    if type(pointer) is not Reg or last.operands.count(Ind(pointer.number)) != 1:
        return None
    low_byte = At(ir.WORKSPACE + 2 * pointer.number + 1)
    if any(x in (pointer, low_byte) or (type(x) is At and x.index == pointer.number) for x in last.operands):
        return None
    return Op(last.name, tuple(Inc(pointer.number) if x == Ind(pointer.number) else x for x in last.operands))


def _shorten_jumps(done: list[Item], label: str) -> None:
    """The label comes next: drop a jump to it, and turn round a jump that only passes over another."""
    if done and done[-1] == Op("JMP", (Sym(label),)):
        done.pop()
    match done[-2:]:
        case [Op(name, (Sym(over),)), Op("JMP", (Sym(to),))] if over == label and name in OPPOSITE_JUMPS and to != "$":
            done[-2:] = [Op(OPPOSITE_JUMPS[name], (Sym(to),))]
