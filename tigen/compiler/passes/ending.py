"""The last END: other passes need the main program to have one, and the console does not."""

from __future__ import annotations

from tigen.basic import syntax as s
from tigen.checker.jumps import falls_through
from tigen.compiler.ir import Code, Step


def add(code: Code) -> Code:
    end = code.main_length()
    if end and not falls_through(code.steps[end - 1].statement):
        return code
    ending = Step(s.Simple("END", origin=code.steps[max(end - 1, 0)].statement.origin))
    return code.with_steps([*code.steps[:end], ending, *code.steps[end:]])


def run(code: Code) -> Code:
    last = code.main_length() - 1
    step = code.steps[last]
    needless = last > code.first_action() and not step.labels and step.statement in (s.Simple("END"), s.Simple("STOP"))
    return code.edited({last: []}) if needless else code
