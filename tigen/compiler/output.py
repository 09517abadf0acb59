"""The last stage: line numbers and tokens, with the maps back to the source."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tigen.basic.dialect import Dialect
from tigen.basic.editor import remark_padding
from tigen.basic.parser import parse_line
from tigen.basic.printer import to_tokens
from tigen.basic.program import Line, Program
from tigen.basic.syntax import Remark, Statement
from tigen.basic.tokens import MAX_LINE_NUMBER
from tigen.checker.jumps import flattened, retargeted
from tigen.compiler.ir import Code, Step
from tigen.errors import Diagnostic, Place, TigenError

_FIRST_LINE = 100
_LAST_SHORT_NUMBER = 9999  # packed lines are measured with four digits


@dataclass(frozen=True)
class Compiled:
    """A program, and where each part of it came from."""

    program: Program
    code: Code
    labels: Mapping[str, int]
    lines: Mapping[int, tuple[Step, ...]]
    names: Mapping[str, str] = field(default_factory=dict)  # each variable's name in the source, and in the program
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def dialect(self) -> Dialect:
        return self.code.dialect

    def origins(self, line: int) -> dict[int, Place | None]:
        """The source line of each statement on a line, those inside an IF too, by the offset of its first token."""
        return {at: made.origin or step.statement.origin for at, made, step in self._statements(line)}

    def is_delay(self, line: int, at: int) -> bool:
        """Whether the statement at this offset is there to take time."""
        return any(step.delay for start, _, step in self._statements(line) if start == at)

    def _statements(self, line: int) -> Iterator[tuple[int, Statement, Step]]:
        tokens = next(each.tokens for each in self.program.lines if each.number == line)
        parsed = (inner for statement in parse_line(tokens, self.dialect) for inner in flattened(statement))
        for step in self.lines[line]:
            for made, read in zip(flattened(step.statement), parsed, strict=False):
                yield read.at, made, step

    def origin(self, line: int, at: int = 0) -> Place | None:
        """The source line of the statement that holds the token at offset `at`."""
        if line not in self.lines:
            return None
        earlier = [place for start, place in self.origins(line).items() if start <= at]
        return earlier[-1] if earlier else None

    def section(self, line: int) -> str | None:
        return self.lines[line][0].section if line in self.lines else None


def assemble(code: Code) -> Compiled:
    """Number the lines from 100, by tens where there is room, and tokenise them."""
    groups = list(code.lines())
    if _FIRST_LINE + len(groups) > MAX_LINE_NUMBER:
        raise TigenError(f"the program has {len(groups):,} lines, far more than a console can hold")
    stride = next((step for step in (10, 5, 2) if _FIRST_LINE + step * (len(groups) - 1) <= _LAST_SHORT_NUMBER), 1)
    lines = {_FIRST_LINE + stride * index: steps for index, steps in enumerate(groups)}
    labels = {label: number for number, steps in lines.items() for label in steps[0].labels}

    def line(number: int, steps: tuple[Step, ...]) -> Line:
        # A target that is already a number names a line that the original program lacked too.
        tokens = to_tokens(retargeted(step.statement, lambda to: labels.get(str(to), to)) for step in steps)
        if code.dialect is Dialect.TI and isinstance(remark := steps[0].statement, Remark) and tokens[-1:] != b" ":
            tokens += b" " * remark_padding(len(f"{number} REM{remark.text}"))  # as if it had been typed
        return Line(number, tokens)

    program = Program(tuple(line(number, steps) for number, steps in lines.items()))
    return Compiled(program, code, labels, lines)
