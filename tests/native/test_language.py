"""The runtime's language, compiled and run on the emulator."""

import random
import sys

import pytest

from tests.native import samples
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.native import ir
from tigen.native.frontend import LanguageError, Modules
from tigen.native.layout import Unset
from tigen.native.linker import Program, link, link_routine
from tigen.native.runtime import boot, memory
from tigen.tms9900.assembly import Sym

MODULES = Modules([samples, boot, memory])


def run(steps, seconds=0.5):
    """The video RAM that these statements leave, each in a piece of its own, and where the block "results" is."""
    pieces = []
    for number, step in enumerate(steps):
        code = ir.Builder(f"step{number}")
        code.routine.returns = False
        step(code)
        code.jump(f"step{min(number + 1, len(steps) - 1)}")
        pieces.append(code.routine)
    linked = link(Program(pieces, blocks={"results": Unset(2048)}), "TEST", MODULES)
    console = Emulator(Cartridge(linked.assembled.image), seed=len(steps))
    console.run(seconds)
    return console.video_ram[linked.assembled.symbols["results"] :], linked


@pytest.mark.parametrize("sample", samples.SAMPLES, ids=lambda sample: sample.__name__)
def test_a_routine_gives_what_python_does(sample):
    chance = random.Random(1)
    cases = [(a, b) for a in (-1, 0, 3, 9) for b in (-1, 0, 3, 7)]
    cases += [
        (chance.randint(-60, 60), chance.randint(-60, 60)) for _ in range(400 if sample is samples.crowded else 40)
    ]

    def step(index, case):
        def write(code):
            (result,) = code.call(f"samples.{sample.__name__}", *case, results=1)
            code.emit(ir.Store(ir.Access.VIDEO_WORD, Sym("results", 2 * index), result))

        return write

    results, linked = run([*(step(*each) for each in enumerate(cases)), lambda code: None], len(cases) / 200)
    found = [int.from_bytes(results[2 * index : 2 * index + 2], "big", signed=True) for index in range(len(cases))]
    assert found == [ir.signed(sample(*case)) for case in cases]
    assert (len(linked.assembled.banks) > 1) == (sample is samples.crowded)


@pytest.mark.parametrize("count", [0, 1, 15, 16, 17, 40])
def test_a_copy_within_video_ram(count):
    def write(code):
        code.call("memory.fill_video", Sym("results"), 0, 200)
        for index in range(50):
            code.emit(ir.Store(ir.Access.VIDEO_BYTE, Sym("results", index), index + 1))
        code.call("memory.copy", Sym("results"), Sym("results", 100), count)
        code.call("memory.show", Sym("results"), Sym("results", 150), count)

    results, _ = run([write, lambda code: None], 0.05)
    assert results[100:150] == bytes(range(1, count + 1)).ljust(50, b"\0")
    assert results[150:200] == bytes(range(97, count + 97)).ljust(50, b"\0")


def recursive(a: int) -> int:
    return recursive(a) + 1


def foreign() -> None:
    del samples.PRIMES


@pytest.mark.parametrize(("name", "problem"), [("recursive", "cannot call themselves"), ("foreign", r"\.py:\d+: ")])
def test_what_the_language_lacks_is_refused(name, problem):
    with pytest.raises(LanguageError, match=problem):
        link_routine(f"test_language.{name}", modules=Modules([sys.modules[__name__], boot, memory]))
