"""xas99, the assembler of xdt99, must make the same bytes of our listings."""

import shutil
import subprocess
import sys

import pytest

from tests.native import calculator
from tigen.native.frontend import Modules
from tigen.native.library import runtime_modules
from tigen.native.linker import link_routine
from tigen.tms9900.assembler import assemble
from tigen.tms9900.assembly import Bytes, Label, Op, Sym, parse
from tigen.tms9900.header import header
from tigen.tms9900.instructions import BANK_SIZE, INSTRUCTIONS

XAS99 = shutil.which("xas99.py")
pytestmark = pytest.mark.skipif(XAS99 is None, reason="xas99.py, of xdt99, is not on the PATH")

OPERANDS = {"general": "@>8300(R2)", "register": "R3", "word": "-2", "count": "7", "bit": "5", "target": "$+4"}


def by_xas99(listing, folder):
    (folder / "cartridge.a99").write_text(listing, encoding="ascii")
    command = [sys.executable, XAS99, "-R", "-B", "-q", "cartridge.a99", "-o", "made.bin"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-2000:]
    return (folder / "made.bin").read_bytes()


def test_every_instruction_and_long_jumps(tmp_path):
    rows = (f" {name} {','.join(OPERANDS[kind] for kind in each.form.operands)}" for name, each in INSTRUCTIONS.items())
    jumps = [Op(name, (Sym("far"),)) for name in ("JEQ", "JLT", "JMP")]
    built = assemble([*header("test", "far"), *parse("\n".join(rows)), *jumps, Bytes(bytes(301)), Label("far")])
    assert by_xas99(built.listing, tmp_path) == built.image


def test_a_linked_cartridge_of_several_banks(tmp_path):
    modules = Modules([*{source.module for source in runtime_modules().sources.values()}, calculator])
    built = link_routine("calculator.serve", (), modules).assembled
    assert len(built.image) > BANK_SIZE
    assert by_xas99(built.listing, tmp_path) == built.image
