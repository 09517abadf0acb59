"""What can be done for a program that must keep its lines: simplify each statement, drop remarks, shorten names."""

from __future__ import annotations

from dataclasses import replace

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.printer import to_tokens
from tigen.basic.program import Line, Program
from tigen.basic.tokens import LINE_NUMBER, scan
from tigen.checker.jumps import flattened
from tigen.checker.statements import can_see_the_program, is_well_typed
from tigen.compiler.analysis.prices import Prices
from tigen.compiler.ir import Code, Step
from tigen.compiler.passes import short_names
from tigen.compiler.passes.folding import folder

_BLANK = s.Remark()
_UNREAD = (s.Malformed, s.StrayElse)


def optimise_in_place(program: Program, dialect: Dialect) -> Program:
    parsed = [parse_line(line.tokens, dialect) for line in program.lines]
    everything = [inner for line in parsed for statement in line for inner in flattened(statement)]
    steps = (Step(statement, joined=n > 0) for line in parsed for n, statement in enumerate(line or [_BLANK]))
    code = Code(tuple(steps), dialect, foreign=True, digits=len(str(program.lines[-1].number)))
    code = _folded(code, Code(tuple(map(Step, everything)), dialect, foreign=True))
    if not any(map(_hides_names, everything)):
        code = short_names.run(code, may_grow=False)
    named = {int(token.text) for line in program.lines for token in scan(line.tokens) if token.code == LINE_NUMBER}
    traced = s.Simple("TRACE") in everything
    lines = []
    for old, line, new in zip(program.lines, parsed, code.lines(), strict=True):
        kept = [step.statement for step in new if not _is_plain_remark(step.statement)]
        if any(isinstance(inner, _UNREAD) for statement in line for inner in flattened(statement)):
            lines.append(old)
        elif kept or traced or old.number in named or old is program.lines[-1]:
            lines.append(Line(old.number, to_tokens(kept or [_BLANK])))
    return Program(tuple(lines))


def _folded(code: Code, flat: Code) -> Code:
    fold, prices = folder(flat), Prices(code)
    replaced = {step.statement.name for step in flat.steps if isinstance(step.statement, s.Sub)}

    def change(old: s.Statement) -> s.Statement:
        if not is_well_typed(old) or (isinstance(old, s.Call) and old.name in replaced):
            return old
        new = fold(old)
        if isinstance(new, s.If):
            new = replace(new, then=tuple(map(change, new.then)), otherwise=tuple(map(change, new.otherwise)))
        return new if prices.size(new) <= prices.size(old) and prices.fits(new, old) else old

    return code.rewritten(change)


def _hides_names(statement: s.Statement) -> bool:
    return can_see_the_program(statement) if isinstance(statement, s.Call) else isinstance(statement, _UNREAD)


def _is_plain_remark(statement: s.Statement) -> bool:
    return isinstance(statement, s.Remark) and not statement.text.upper().startswith("@P")
