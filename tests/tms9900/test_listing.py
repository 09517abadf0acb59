"""xas99, the assembler of xdt99, must make the same bytes of our listings. `make bench PEER=DIR` tries every game's."""

from pathlib import Path

from tigen.tms9900.assembler import assemble
from tigen.tms9900.assembly import Bytes, Label, Op, Sym, parse
from tigen.tms9900.header import header
from tigen.tms9900.instructions import INSTRUCTIONS

DATA = Path(__file__).parent / "data"
OPERANDS = {"general": "@>8300(R2)", "register": "R3", "word": "-2", "count": "7", "bit": "5", "target": "$+4"}


def test_every_instruction_and_long_jumps():
    """The bytes were recorded with `xas99.py -R -B every.a99`."""
    rows = (f" {name} {','.join(OPERANDS[kind] for kind in each.form.operands)}" for name, each in INSTRUCTIONS.items())
    jumps = [Op(name, (Sym("far"),)) for name in ("JEQ", "JLT", "JMP")]
    built = assemble([*header("test", "far"), *parse("\n".join(rows)), *jumps, Bytes(bytes(301)), Label("far")])
    assert built.listing == (DATA / "every.a99").read_text(encoding="ascii")
    assert built.image.rstrip(b"\0") == bytes.fromhex((DATA / "every.hex").read_text(encoding="ascii"))
