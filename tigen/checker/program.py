"""All the findings in a program, and the consoles that it can run on."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.parser import parse_line
from tigen.basic.program import Program
from tigen.basic.subprograms import MACHINE_CODE
from tigen.basic.tokens import NAME, TOKENS, scan
from tigen.checker import control
from tigen.checker.findings import Finding, Flaw, Kind
from tigen.checker.flow import ListingFlow
from tigen.checker.jumps import flattened
from tigen.checker.memory import Footprint, certain_error, free_with_expansion, needs_expansion, trial_run
from tigen.checker.nesting import MOST_LEVELS, levels
from tigen.checker.statements import extended_features, own_nodes, statement_flaws
from tigen.checker.symbols import nearest_name, symbol_flaws

# How Extended BASIC stops, for the faults that a sound TI BASIC program can have there.
_XB_MESSAGES = {Kind.RANGE: "BAD VALUE", Kind.NESTING: "STACK OVERFLOW", Kind.SYNTAX: "SYNTAX ERROR"}
_DECLARATIONS = (s.Def, s.Dim, s.OptionBase, s.Sub)


@dataclass(frozen=True)
class Examination:
    """`consoles` gives, for each dialect that the program is sound in, the bytes free in each configuration."""

    findings: tuple[Finding, ...]
    consoles: dict[Dialect, dict[str, int]]


def examine(program: Program, dialect: Dialect, refused: Collection[int] = ()) -> Examination:
    """`refused` are the numbers of lines that its listing has, but that could not be tokenised."""
    own = _DialectCheck(program, dialect, refused)
    other = _DialectCheck(program, Dialect.TI if dialect is Dialect.XB else Dialect.XB, refused)
    findings = [*own.findings, *own.memory_findings()]
    if dialect is Dialect.TI:
        findings += _only_in_ti_basic(own, other)
    sound = sorted((each for each in (own, other) if not refused and not each.errors), key=lambda each: each.dialect)
    ordered = sorted(dict.fromkeys(findings), key=lambda each: (each.line is None, each.line or 0, each.at or 0))
    return Examination(tuple(ordered), {each.dialect: each.consoles for each in sound})


class _DialectCheck:
    """The program as one dialect sees it."""

    def __init__(self, program: Program, dialect: Dialect, refused: Collection[int]) -> None:
        self.program, self.dialect = program, dialect
        self.flow = flow = ListingFlow(program, dialect)
        self.findings = [
            *self._statement_findings(),
            *control.missing_lines(flow, program, refused),
            *control.unpaired_loops(flow),
            *control.returns_into_else(flow),
            *control.early_randomize(flow),
        ]
        self._trial = trial_run(program, dialect)
        if refused:  # the lines that are missing may hold the jumps, the DATA or the assignments
            self.findings = [each for each in self.findings if each.kind is not Kind.NEVER_SET]
            return
        self.findings += [*control.dead_code(flow), *control.reads_without_data(flow)]
        self.findings += [*control.returns_without_caller(flow), *self._unscanned()]
        self.findings += list(self._trial_findings())

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind.severity == "error"]

    def _statement_findings(self) -> Iterator[Finding]:
        flow = self.flow
        lists, hidden = control.prescan_lists(flow), flow.unscanned
        effective = [
            s.Remark() if index in hidden and isinstance(each, s.Dim | s.OptionBase) else each
            for index, each in enumerate(flow.statements)
        ]
        flaws = [(index, flaw) for index in range(len(flow.statements)) for flaw in self._flaws(index)]
        for index, flaw in (*flaws, *symbol_flaws(effective, self.dialect)):
            if index not in lists or isinstance(flow.meant(index), _DECLARATIONS):
                yield Finding(flaw.kind, flaw.message, flow.lines[index], flaw.node.at, flaw.hint)

    def _flaws(self, index: int) -> Iterator[Flaw]:
        statement = self.flow.statements[index]
        if isinstance(statement, s.Malformed):
            yield self._syntax_flaw(statement)
            return
        yield from statement_flaws(statement)
        if levels(statement.condition if isinstance(statement, s.If) else statement, self.dialect) > MOST_LEVELS:
            yield Flaw(Kind.NESTING, f"this needs more than the console's {MOST_LEVELS} levels of nesting", statement)

    def _syntax_flaw(self, statement: s.Malformed) -> Flaw:
        fault, partial = statement.fault, statement.partial
        if self.dialect is Dialect.TI:
            extended = [inner for each in parse_line(statement.tokens, Dialect.XB) for inner in flattened(each)]
            if not any(isinstance(each, s.Malformed) for each in extended):
                feature = next((name for each in extended for _, name in extended_features(each)), None)
                message = f"TI BASIC has no {feature}" if feature else "only Extended BASIC has this form of statement"
                return Flaw(Kind.EXTENDED_ONLY, message, fault)
        if isinstance(partial, s.Goto | s.Gosub) and partial.target:
            return Flaw(Kind.IGNORED, "the console ignores what follows this line number", fault)
        hint = None
        if isinstance(partial, s.Assign) and fault.expected == "'='":
            hint = nearest_name(partial.targets[0].name, TOKENS)
        return Flaw(Kind.SYNTAX, f"expected {fault.expected}", fault, hint)

    def _unscanned(self) -> Iterator[Finding]:
        """What `!@P-` hides from the pre-scan does not exist when it is reached."""
        flow, prescan = self.flow, self._trial.translation.prescan
        if prescan.failure or self.dialect is Dialect.TI:
            return
        hidden_calls = subprograms.NAMES - prescan.called
        scopes = {scope.name: scope for scope in prescan.scopes[1:]}
        known, reported = prescan.scopes[0].symbols, set()
        for index, statement in enumerate(flow.statements):
            if isinstance(statement, s.Sub):
                known = scopes[statement.name].symbols if statement.name in scopes else {}
            if index not in flow.live or isinstance(statement, (s.Malformed, *_DECLARATIONS)):
                continue
            for node in own_nodes(statement):
                if isinstance(node, s.Call) and node.name in hidden_calls:
                    name = f"CALL {node.name}"
                elif isinstance(node, s.Name | s.Element) and node.name not in known:
                    name = node.name
                else:
                    continue
                if name not in reported:
                    reported.add(name)
                    message = f"!@P- hides {name} from the pre-scan"
                    yield Finding(Kind.NOT_SCANNED, message, flow.lines[index], node.at, "Name it before the !@P-.")

    def _trial_findings(self) -> Iterator[Finding]:
        """An error that stops a trial run, if nothing found by reading explains it."""
        error = certain_error(self._trial)
        if error is None or (error.text == "MEMORY FULL" and self.footprint.free < 0):
            return
        explained = (each for each in self.findings if each.kind.severity == "error" or each.kind is Kind.HARDWARE)
        in_prescan = self._trial.translation.failure is not None
        if any(each.line == error.line or (in_prescan and each.kind is Kind.UNPAIRED_LOOP) for each in explained):
            return
        if in_prescan:
            yield Finding(Kind.PLACEMENT, f"the pre-scan stops here with {error.text}", error.line, 0)
        elif not any(each.kind is Kind.MACHINE_CODE for each in self.findings):
            position = self._trial.position
            at = position.at if position.line == error.line else 0
            yield Finding(Kind.STOPS, f"the program stops here with {error.text}, before any key", error.line, at)

    @cached_property
    def footprint(self) -> Footprint:
        return Footprint.of(self._trial.memory(), self.dialect)

    @cached_property
    def consoles(self) -> dict[str, int]:
        footprint = self.footprint
        free = {"bare": footprint.free, "disk": footprint.free_with_disk, "disk_files_1": footprint.free_with_one_file}
        if not self._trial.translation.prescan.called.isdisjoint(MACHINE_CODE):
            return {"ram32k": free_with_expansion(self.program) if self.dialect is Dialect.XB else free["disk"]}
        return free | ({"ram32k": free_with_expansion(self.program)} if self.dialect is Dialect.XB else {})

    def memory_findings(self) -> Iterator[Finding]:
        footprint = self.footprint
        if needs_expansion(self._trial.translation) and (free := free_with_expansion(self.program, disk=False)) < 0:
            yield Finding(Kind.MEMORY, f"the program is at least {-free:,} bytes too large, even with the expansion")
        if footprint.free_with_disk >= 0 or needs_expansion(self._trial.translation):
            return
        kind = Kind.TIGHT_MEMORY
        if footprint.free_with_one_file >= 0:
            message = "fits a bare console, and with a disk controller only after CALL FILES(1)"
        elif footprint.free >= 0:
            message = f"fits a bare console, but with a disk controller is {-footprint.free_with_one_file:,} bytes too"
            message += " large even after CALL FILES(1)"
        elif self.dialect is Dialect.XB and free_with_expansion(self.program, disk=False) >= 0:
            message = f"needs the 32K memory expansion: it is {-footprint.free:,} bytes too large without"
        else:
            kind = Kind.MEMORY
            message = f"will stop with MEMORY FULL: it is at least {-footprint.free:,} bytes too large for the console"
        yield Finding(kind, f"the program {message}", hint=str(footprint))


def _only_in_ti_basic(own: _DialectCheck, extended: _DialectCheck) -> Iterator[Finding]:
    faulty = {finding.line for finding in own.errors}
    for finding in extended.errors:
        if finding.line not in faulty and not (own.errors and finding.kind in (Kind.STOPS, Kind.PLACEMENT)):
            how = f"stops with {_XB_MESSAGES[finding.kind]}" if finding.kind in _XB_MESSAGES else "cannot run this"
            message = f"TI BASIC only: Extended BASIC {how}"
            yield Finding(Kind.ONE_DIALECT, message, finding.line, finding.at, f"There, {finding.message}.")
    seen: set[str] = set()
    for number, tokens in own.program.lines:
        for token in scan(tokens):
            if token.code == NAME and token.text in TOKENS and token.text not in seen:
                seen.add(token.text)
                message = f"{token.text} is a keyword of Extended BASIC, so this listing cannot be typed into it"
                yield Finding(Kind.RESERVED_NAME, message, number, token.at)
