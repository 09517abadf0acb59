"""The runtime's numbers, against the firmware's recorded results and, on random values, against the interpreter's."""

import random
from functools import cache

import pytest

from tests.machine.numbers.test_arithmetic import OPERATIONS, ROWS
from tests.native import calculator
from tigen.basic.dialect import Dialect
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.machine import numbers
from tigen.machine.numbers import rnd, using
from tigen.machine.numbers.values import join
from tigen.native.frontend import Modules
from tigen.native.library import runtime_modules
from tigen.native.linker import link_routine

COMPARISONS = {"<": -1, "=": 0, ">": 1}
CASES = 150


@cache
def linked(*flags):
    modules = Modules([*{source.module for source in runtime_modules().sources.values()}, calculator])
    assembled = link_routine("calculator.serve", flags, modules).assembled
    console = Emulator(Cartridge(assembled.image), ram32k="ram32k" in flags)
    console.run()
    return console, assembled.symbols


class Calculator:
    def __init__(self, *flags):
        self.first, self.symbols = linked(*flags)
        self.console = self.first.copy()

    def _set(self, name, content):
        start, console = self.symbols[f"calculator.{name}"], self.console
        if console.expansion is None:
            console.video_ram[start : start + len(content)] = content
        else:
            for address, byte in enumerate(content, start):
                console.write_byte(address, byte << 8, 0)

    def _answer(self):
        start, console = self.symbols["calculator.answer"], self.console
        if console.expansion is None:
            return bytes(console.video_ram[start : start + 8])
        return b"".join(console.read(address, 0).to_bytes(2, "big") for address in range(start, start + 8, 2))

    def ask(self, operation, *values, text="", long=0):
        """The result's bytes and "overflow" or "error", as the recorded table has them."""
        console = self.console
        self._set("operation", calculator.OPERATIONS.index(operation).to_bytes(2, "big"))
        self._set("numbers", b"".join(map(numbers.to_bytes, values)))
        self._set("words", long.to_bytes(4, "big", signed=True))
        self._set("text", bytes([len(text)]) + text.encode())
        console.keyboard.queue.clear()
        console.messages.clear()
        console.run(console.seconds + 1, polls=1)
        if console.error:
            self.console = self.first.copy()
            return "", "error"
        return self._answer().hex(), "overflow" * len(console.messages)

    def value(self, *request, **more):
        return numbers.from_bytes(bytes.fromhex(self.ask(*request, **more)[0]))

    def shown(self, *request, **more):
        self.ask(*request, **more)
        return self.console.video.rows()[0][2:]


def modelled(function, *operands):
    events = []
    try:
        return numbers.to_bytes(function(*operands, lambda: events.append("overflow"))).hex(), "".join(events)
    except numbers.BadArgument:
        return "", "error"


def any_number(chance):
    """Runs of 0, 50 and 99 make the carries, ties and cancellations in which faults hide."""
    digits = (
        chance.choice([0, 0, 1, 49, 50, 99, 99, *[chance.randrange(100)] * 5]) for _ in range(chance.randint(1, 7))
    )
    mantissa = int("".join(f"{digit:02}" for digit in digits))
    exponent = chance.choice([0, 0, 0, 1, 2, -1, -1, chance.randint(-9, 9), chance.randint(-64, 63)])
    return join(mantissa * chance.choice([1, 1, -1]), exponent - (len(str(mantissa)) - 1) // 2)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_every_byte_equals_the_firmware(operation):
    runtime = Calculator()
    for row in (row for row in ROWS if row["op"] == operation):
        if operation == "VAL":
            found = runtime.ask("VAL", text=row["a"])
        else:
            values = [numbers.from_bytes(bytes.fromhex(text)) for text in (row["a"], row["b"]) if text]
            if operation in COMPARISONS:
                found = numbers.to_bytes(-(runtime.value("compare", *values) == COMPARISONS[operation])).hex(), ""
            else:
                found = runtime.ask(operation, *values)
        assert found == (row["result"], row["event"]), row


@pytest.mark.parametrize("operation", sorted(OPERATIONS.keys() - {"VAL", *COMPARISONS}))
def test_random_operands_in_the_expansion(operation):
    runtime, chance, count = Calculator("ram32k"), random.Random(1), 1 + (operation in "+-*/^")
    for _ in range(CASES if operation in ("+", "-", "*", "/", "INT") else CASES // 10):
        values = [any_number(chance) for _ in range(count)]
        assert runtime.ask(operation, *values) == modelled(OPERATIONS[operation], *values), values


def test_whole_arguments_and_long_products():
    runtime, chance = Calculator(), random.Random(2)
    edges = [-0.5, -0.50001, 0.5, -16384.5, -16385, 32767.49, 32767.5, -32767.5, 59999.5, 1e9]
    for value in edges + [any_number(chance) for _ in range(CASES)]:
        whole = numbers.nearest(value)
        assert runtime.value("nearest", value) == (whole if abs(whole) <= 32767 else -32768), value
    for long in [0, -1, -65536, 32768, -16385, 2**31 - 1, -(2**31), 10**8, chance.getrandbits(31)]:
        assert runtime.value("long", long=long) == long


def test_numbers_are_printed_and_read_as_in_basic():
    runtime, chance = Calculator("extended"), random.Random(3)
    for value in [numbers.LARGEST, 9999999999.5, 0.99999999999, 1e-10, *(any_number(chance) for _ in range(CASES))]:
        assert runtime.shown("STR$", value) == numbers.to_text(value), value
    for _ in range(CASES):
        text = "".join(
            chance.choices(["0", "00", "5", "99", "123456", ".", "E", "-", "+", " "], k=chance.randint(0, 6))
        )
        expected = ("", "error") if numbers.parse(text) is None else modelled(numbers.parse, text)
        assert runtime.ask("VAL", text=text) == expected, text


def test_numbers_fill_fields_as_in_basic():
    runtime, chance = Calculator("extended"), random.Random(4)
    for _ in range(CASES):
        digits = chance.choice(
            ["#" * chance.randint(1, 5) + chance.choice(["", "."]), "#" * chance.randint(0, 4) + ".#"]
        )
        field = (
            chance.choice(["", "", "+", "-"]) + digits + "#" * chance.randint(0, 3) + "^" * chance.choice([0, 0, 4, 5])
        )
        value = chance.choice([any_number(chance)] * 20 + [0, numbers.LARGEST])
        assert runtime.shown("USING", value, text=f"[{field}]") == f"[{using.fill(field, value)}]", (field, value)


@pytest.mark.parametrize("dialect", Dialect)
def test_rnd_is_the_consoles(dialect):
    runtime, model = Calculator(*["extended"] * (dialect is Dialect.XB)), rnd.generator(dialect)
    for seed in (None, 0, 1981, 0.123456789, -3, -57.5, -99):
        if seed is not None:
            runtime.ask("seed", seed)
            model.seed(seed)
        for limit in (1, 6, 100, 7776, 32767) * 3:
            assert runtime.value("RND") == model.next()
            assert runtime.value("below", limit) == numbers.floor(numbers.multiply(model.next(), limit))


@pytest.mark.parametrize(
    ("chance", "face"), [(0.99999999999992, 6), (0.99999999999991, 5), (0.5, 3), (1e-9, 0), (0, 0)]
)
def test_a_die_rounds_as_in_basic_and_takes_a_forced_number(chance, face):
    runtime = Calculator()
    runtime.console.random.forced.append(chance)
    runtime.console.random.log = []
    assert (runtime.value("below", 6), runtime.console.random.log) == (face, [chance])
