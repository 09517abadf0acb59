"""Makes a cartridge of a lowered program and as much of the runtime as it uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tigen.native import ir, promotion
from tigen.native.banks import FAR_CALL_BYTES, Banks, name_in
from tigen.native.frontend import LanguageError, Modules
from tigen.native.ir import Access
from tigen.native.language import Area
from tigen.native.layout import BOX_SUFFIX, Block, MemoryMap, Words, lay_out, size_of
from tigen.native.library import Library, Unit
from tigen.tms9900.assembler import Assembled, assemble
from tigen.tms9900.assembly import Bytes, Equate, Label, Sym

_LARGEST_TABLE = 1024
BUSY = 8.0  # From this heat up, a piece is worth the space of reaching video RAM without a call.


@dataclass
class Program:
    """`pieces` start with the first. `heat` guesses how often each runs.

    `uses` guesses how often each variable or array of numbers is used, and `arrays` has the size of each array.
    """

    pieces: Sequence[ir.Routine]
    flags: frozenset[str] = frozenset()
    uses: Mapping[str, float] = field(default_factory=dict)
    arrays: Mapping[str, int] = field(default_factory=dict)
    blocks: Mapping[str, Block] = field(default_factory=dict)
    heat: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Linked:
    assembled: Assembled
    banks: Banks

    def places(self, name: str) -> list[tuple[int, int]]:
        """The bank and address of each copy of a routine, or of a piece of the program."""
        return [(bank, self.assembled.symbols[name_in(bank, name)]) for bank in self.banks.copies_of(name)]


def link_routine(name: str, flags: Iterable[str] = (), modules: Modules | None = None) -> Linked:
    """A cartridge that sets up memory and calls one routine of the runtime's language, which must not return."""
    code = ir.Builder("main")
    code.routine.returns = False
    code.emit(ir.Call(name, returns=False))
    return link(Program([code.routine], frozenset(flags)), "TEST", modules)


def link(program: Program, title: str, modules: Modules | None = None) -> Linked:
    """The program's variables get what is left of the scratchpad. How much that is shows only when all is linked."""
    library = Library(program.flags, modules)
    ram32k = "ram32k" in program.flags
    statements = (each for part in program.pieces for each in part.statements())
    called = {each.routine for each in statements if isinstance(each, ir.Call)}
    called |= {"memory.clear", "memory.save", *["system.demand_expansion"] * ram32k}
    runtime = library.reached_from(sorted(called))
    frames_end, far_levels = max(unit.frame_end for unit in runtime), 2
    fixed = sum(size_of(area) + size_of(area) % 2 for area in _areas(library, runtime, "scratch").values())
    words = {name: uses for name, uses in program.uses.items() if name not in program.arrays}
    registers = promotion.choose(program.pieces, words, program.heat, library)
    routines = promotion.promoted(program.pieces, registers, library) if registers else program.pieces
    sizes = {name: program.arrays.get(name, 2) for name in program.uses}
    by_gain = sorted(sizes.items(), key=lambda each: (-program.uses[each[0]] / each[1], each))
    compiled: dict[str, Unit] = {}
    in_video: set[str] = set()
    while True:
        room = ir.SCRATCHPAD_END - FAR_CALL_BYTES * far_levels - frames_end - fixed
        if room < 0:
            raise LanguageError(f"the runtime needs {-room} bytes more than the scratchpad has")
        fast = set(_fitting(by_gain, room))
        moved = set() if ram32k else in_video ^ (sizes.keys() - fast)
        in_video ^= moved
        for each in routines:
            if each.name not in compiled or not moved.isdisjoint(compiled[each.name].references):
                compact = program.heat.get(each.name, 0) < BUSY
                compiled[each.name] = library.compile(each, in_video, compact, registers.values())
        pieces = list(compiled.values())
        units = [*pieces, *library.reached_from(name for piece in pieces for name in piece.references), *runtime]
        blocks: dict[str, Block] = {**_areas(library, units, "scratch"), **_areas(library, units, "data")}
        blocks |= {name: Area("scratch" if name in fast else "data", bytes(size)) for name, size in by_gain}
        names = {name for unit in units for name in unit.references}
        layout = lay_out(blocks | _used(program.blocks, names), frames_end, ram32k, names)
        start_up = _start_up(library, layout, blocks, pieces[0].name)
        for name, area in _areas(library, units, "rom").items():
            library.add(_table(name, area.content))
        banks = Banks(library, [*start_up, *pieces], program.heat)
        needed = max(unit.frame_end for unit in units), banks.far_levels
        if needed[0] <= frames_end and needed[1] <= far_levels:
            break
        frames_end, far_levels = max(frames_end, needed[0]), max(far_levels, needed[1])
    known = (
        name for name in sorted(names | set(layout.addresses)) if name.removesuffix(BOX_SUFFIX) in layout.addresses
    )
    equates = [Equate(name, layout.address_of(name)) for name in known]
    return Linked(assemble([*equates, *banks.common(title)], banks.items()), banks)


def _fitting(sizes: Iterable[tuple[str, int]], room: int) -> Iterator[str]:
    for name, size in sizes:
        if size <= room:
            room -= size
            yield name


def _areas(library: Library, units: Iterable[Unit], space: str) -> dict[str, Area]:
    areas = library.modules.areas
    names = sorted({name for unit in units for name in unit.references if name in areas})
    return {name: areas[name] for name in names if areas[name].space == space}


def _used(blocks: Mapping[str, Block], names: set[str]) -> dict[str, Block]:
    """The blocks that the code names, and those that these name."""
    tables = (block for name, block in blocks.items() if name in names and isinstance(block, Words))
    names = names | {each.name for table in tables for each in table.values if isinstance(each, Sym)}
    return {name: block for name, block in blocks.items() if name in names or name + BOX_SUFFIX in names}


def _table(name: str, content: bytes) -> Unit:
    return Unit(name, [Label(name), Bytes(content)], placement="resident")


def _start_up(library: Library, layout: MemoryMap, blocks: Mapping[str, Block], first: str) -> list[Unit]:
    """The pieces that bring memory to its starting state. Each has one table, so that they can spread over banks."""
    steps: list[ir.Statement] = [ir.Call("boot.clear_scratchpad")]
    steps += [ir.Call("system.demand_expansion")] * ("ram32k" in library.flags)
    for name, block in blocks.items():
        if isinstance(block, Area) and block.space == "scratch" and any(block.content):
            steps.append(ir.Store(Access.WORD, Sym(name), int.from_bytes(block.content, "big")))
    steps += [ir.Call("memory.clear", blank) for blank in layout.blanks if blank[1]]
    for address, content in layout.contents:
        for start in range(0, len(content), _LARGEST_TABLE):
            part, name = content[start : start + _LARGEST_TABLE], f"constants.{len(steps)}"
            library.add(_table(name, part))
            steps.append(ir.Call("memory.save", (Sym(name), address + start, len(part))))
    names = [*(f"start_up.{number}" for number in range(len(steps))), first]
    return [
        library.compile(ir.Routine(name, body=[step, ir.Jump(following)], returns=False))
        for name, step, following in zip(names, steps, names[1:], strict=False)
    ]
