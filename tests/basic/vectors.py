"""What the firmware, under emulation, made of typed lines and saved programs; and short ways to make programs."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.media import programs

TI, XB = Dialect.TI, Dialect.XB


@cache
def rows(name):
    lines = (Path(__file__).parent / "formats" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return {row["id"]: row for row in map(json.loads, lines)}


def each(name, wanted=lambda row: True):
    return pytest.mark.parametrize("row", [pytest.param(row, id=key) for key, row in rows(name).items() if wanted(row)])


def typed(text, dialect=TI):
    program, rejected = type_in(text.split("\n"), dialect)
    assert not rejected
    return program


def saved_program(row):
    program = typed("\n".join(row["program"]), Dialect(row["dialect"]))
    return replace(program, protected=row["format"] == "protected" or row.get("protected", False))


def recorded_file(name, key):
    row = rows("programs")[key]
    if row["format"] == "merge":
        return programs.program_file(saved_program(row), name, Dialect.XB, "merge")
    return programs.program_file(saved_program(row), name, Dialect(row["dialect"]))
