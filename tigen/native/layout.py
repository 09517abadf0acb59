"""Where everything that is not code goes, in the scratchpad and in data memory."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tigen.native.language import BOX_TAG, BOXES, DATA_START, Area
from tigen.tms9900.assembly import Sym

BOX_SUFFIX = ".box"
"""After an area's name, gives the box of the number that starts there."""

_VIDEO = ((DATA_START, 0x4000),)
_EXPANSION = ((0x2000, 0x4000), (0xA000, 0xFFF0))
_SMALLEST_STACK, _SMALLEST_HEAP = 128, 1024


class TooBig(Exception):
    """The data need so many bytes more than there are."""

    def __init__(self, excess: int) -> None:
        self.excess = excess


@dataclass
class MemoryMap:
    """`contents` is what must be copied into data memory at the start, and `blanks` what must be cleared there."""

    addresses: dict[str, int] = field(default_factory=dict)
    contents: list[tuple[int, bytes]] = field(default_factory=list)
    blanks: list[tuple[int, int]] = field(default_factory=list)

    def address_of(self, name: str) -> int:
        if name.endswith(BOX_SUFFIX):
            return BOX_TAG + self.addresses[name.removesuffix(BOX_SUFFIX)] // 4
        return self.addresses[name]


@dataclass(frozen=True)
class Words:
    """Data memory that starts as these words. A name among them stands for its address."""

    values: tuple[int | Sym, ...]


@dataclass(frozen=True)
class Unset:
    """Data memory that is written before it is read."""

    size: int


Block = Area | Words | Unset


def size_of(block: Block) -> int:
    if isinstance(block, Area):
        return len(block.content)
    return block.size if isinstance(block, Unset) else 2 * len(block.values)


def _kind(block: Block) -> int:
    """Blocks of a kind lie together, so that one loop can fill them."""
    return 2 if isinstance(block, Unset) else int(isinstance(block, Area) and not any(block.content))


def lay_out(blocks: Mapping[str, Block], scratch_start: int, ram32k: bool, wanted: Iterable[str]) -> MemoryMap:
    """Place the blocks. What is left goes to the stack and the heap, if their names are `wanted`."""
    layout, wanted = MemoryMap(), set(wanted)
    data: dict[str, Block] = {"program.boxes": Unset(8 * BOXES)}
    for name, block in blocks.items():
        if isinstance(block, Area) and block.space == "scratch":
            layout.addresses[name] = scratch_start
            scratch_start += len(block.content) + len(block.content) % 2
        else:
            data[name] = block
    regions = [list(region) for region in (_EXPANSION if ram32k else _VIDEO)]
    order = sorted(data, key=lambda name: _kind(data[name]))
    for name in order:
        size = size_of(data[name])
        region = next((each for each in regions if each[0] + size <= each[1]), regions[-1])
        layout.addresses[name] = region[0]
        region[0] += size + -size % 4
    _share_rest(layout, regions[-1][0], regions[-1][1], "program.stack" in wanted, "program.heap" in wanted)
    layout.addresses.setdefault("program.strings", 0)
    strings = size_of(blocks["program.strings"]) if "program.strings" in blocks else 0
    layout.addresses["program.strings_end"] = layout.addresses["program.strings"] + strings
    for name in sorted(order, key=layout.addresses.__getitem__):
        _note_start(layout, layout.addresses[name], data[name])
    return layout


def _share_rest(layout: MemoryMap, start: int, end: int, has_stack: bool, has_heap: bool) -> None:
    spare = end - start - _SMALLEST_STACK * has_stack - _SMALLEST_HEAP * has_heap
    if spare < 0:
        raise TooBig(-spare)
    # A GOSUB takes half the room that it does in BASIC, so a program with few strings can nest as deeply.
    stack = (_SMALLEST_STACK + spare // (16 if has_heap else 4) * 4 if has_stack else 0) & ~3
    names = ("program.stack", "program.stack_end", "program.heap", "program.heap_end")
    layout.addresses |= zip(names, (start, start + stack, start + stack, end), strict=True)


def _note_start(layout: MemoryMap, address: int, block: Block) -> None:
    if isinstance(block, Unset):
        return
    size = size_of(block) + -size_of(block) % 4
    if isinstance(block, Words):
        words = (each if isinstance(each, int) else layout.address_of(each.name) + each.offset for each in block.values)
        content = b"".join((word & 0xFFFF).to_bytes(2, "big") for word in words)
    elif _kind(block):
        if layout.blanks and sum(layout.blanks[-1]) == address:
            address, earlier = layout.blanks.pop()
            size += earlier
        layout.blanks.append((address, size))
        return
    else:
        content = block.content
    content = content.ljust(size, b"\0")
    if layout.contents and layout.contents[-1][0] + len(layout.contents[-1][1]) == address:
        address, before = layout.contents.pop()
        content = before + content
    layout.contents.append((address, content))
