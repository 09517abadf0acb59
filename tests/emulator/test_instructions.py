"""The processor against Js99er's, on random instructions of every opcode and addressing mode, and short runs of them.

Each row of the recording has the code, which stood at START, and the status and the words at ADDRESSES before it ran.
"""

from collections import defaultdict
from pathlib import Path
from struct import unpack

import pytest

from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.emulator.hardware import WAIT
from tigen.emulator.probes import JUMP_OVER_WORD, Probe
from tigen.tms9900.instructions import BANK_SIZE, BANK_START, INSTRUCTIONS, Form, decode

START = 0x6100
ADDRESSES = [*range(0x8300, 0x8330, 2), *range(0xA000, 0xA008, 2)]
REFUSED = {"XOP", "IDLE", "RSET", "CKON", "CKOF", "LREX"}
END = (JUMP_OVER_WORD << 16 | Probe.END).to_bytes(4, "big")


def words(text):
    return list(unpack(f">{len(text) // 4}H", bytes.fromhex(text)))


def recorded(path=Path(__file__).parent / "data" / "instructions.tsv"):
    rows = defaultdict(list)
    for kind, *fields, cycles in (row.split("\t") for row in path.read_text("ascii").splitlines()[1:]):
        rows[decode(words(fields[0])[0]).name if kind == "one" else "run"].append((*fields, int(cycles)))
    return rows


RECORDED = recorded()


def executed(code, status, memory, single=True):
    image = (bytes(START - BANK_START) + bytes.fromhex(code) + (b"" if single else END)).ljust(BANK_SIZE, b"\0")
    console = Emulator(Cartridge(image), ram32k=True)
    console.set_workspace(0x8300)
    for address, word in zip(ADDRESSES, memory, strict=True):
        console.write(address, word, 0)
    console.status, console.cycles, console.key = status, 0, START + console.context
    if single:
        address, cycles = console.execute(words(code)[0], START + 2), console.cycles + WAIT  # for its fetch
    else:
        console.run()
        address, cycles = (console.key & 0xFFFF) - len(END), console.cycles - 14
    return [address, console.workspace, console.status], [console.read(each, 0) for each in ADDRESSES], cycles


def compare(name, rows):
    for code, status, memory, state, changed, cycles in rows:
        word, memory, changed = words(code)[0], words(memory), words(changed)
        if js99er_is_wrong(name, word, int(status, 16), memory):
            continue
        changes = dict(zip(changed[::2], changed[1::2], strict=True))
        got_state, got_memory, got_cycles = executed(code, int(status, 16), memory, single=name != "run")
        assert got_state == words(state), code
        assert got_memory == [changes.get(*pair) for pair in zip(ADDRESSES, memory, strict=True)], code
        assert got_cycles - cycles in known_differences(name), code


def js99er_is_wrong(name, word, status, memory):
    """`test_where_js99er_is_wrong_the_data_sheet_decides` has a case of each."""
    large_dividend = name == "DIV" and memory[word >> 6 & 15] >= 0x8000
    parity_never_cleared = name == "AB" and status & 0x0400
    steps_the_new_workspace = name == "BLWP" and word & 0x30 == 0x30
    return large_dividend or parity_never_cleared or steps_the_new_workspace


def known_differences(name):
    """The cycles by which the data sheet may exceed Js99er."""
    if name == "DIV":
        return range(33)  # Js99er always takes the least time.
    if name in ("B", "BL"):
        return (4,)  # It omits the wait for the word that is jumped to.
    # It reads a word twice to change it, and so waits twice in slow memory.
    changes = name != "run" and INSTRUCTIONS[name].form in (Form.DUAL, Form.SINGLE) and name not in ("MOV", "C")
    return (0, -4) if changes else (0,)


@pytest.mark.parametrize("name", RECORDED)
def test_results_flags_and_cycles(name):
    compare(name, RECORDED[name])


@pytest.mark.parametrize(
    ("code", "before", "after", "status"),
    [
        pytest.param("3C02", [0x9000, 0, 0xF000], [0x9999, 0x9000, 0xF000], 0x0400, id="DIV R2,R0"),
        pytest.param("B001", [0x0100, 0x0200], [0x0300, 0x0200], 0xC000, id="AB R1,R0"),
        pytest.param("0430", [0x8302, 0x83A0, 0x6000], [0x8304, 0x83A0, 0x6000], 0x0400, id="BLWP *R0+"),
    ],
)
def test_where_js99er_is_wrong_the_data_sheet_decides(code, before, after, status):
    state, memory, _ = executed(code, 0x0400, before + [0] * (len(ADDRESSES) - len(before)))
    assert (memory[: len(after)], state[2]) == (after, status)


def test_every_instruction_is_recorded_or_refused():
    assert RECORDED.keys() - {"run"} == INSTRUCTIONS.keys() - REFUSED
