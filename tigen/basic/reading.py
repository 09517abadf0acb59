"""One line of a listing: repaired, tokenised and checked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.editor import MAX_TYPED_BYTES, MAX_TYPED_CHARACTERS, Refusal, RefusalCause, tokenise_with_starts
from tigen.basic.escapes import split_tail, unescape
from tigen.basic.parser import parse_line
from tigen.basic.program import Line
from tigen.basic.repairs import repair
from tigen.basic.source import Notice, Text
from tigen.basic.tokens import LINE_NUMBER, MAX_LINE_BYTES, NAME, TOKENS, UNQUOTED, codes, scan

LIST_WIDTHS = (28, 80)  # where LIST wraps a line: on the screen, and in a file

# A row that starts with a number, and has no trace of markup, of escapes or of another character set.
_PLAIN = re.compile(r"[0-9](?:[ -%'-;=-Z\]-_a-~]++|\[(?!/)|<(?!/|[Bb][Rr])|&(?![#a-z]))*+")
_IN_NAME_LISTS = codes(", ; : ( ) CALL") | {NAME, UNQUOTED}
_ENDINGS = (s.Simple("END"), s.Simple("STOP"))
_ONE_WORD = re.compile(r" *[0-9]+ *([A-Za-z]\w*) +")
_NAMES_ALIKE = bytes(ord("A") if code < 0x80 else code for code in range(256))  # a name is stored as its letters
_MOST_SHAPES = 20_000
_sound_shapes: set[tuple[Dialect, bytes]] = set()


class LineReading(NamedTuple):
    text: Text  # as it went to the editor
    line: Line | None  # None if the editor refused it
    starts: dict[int, int]
    findings: list[Notice]
    raw: bool = False  # it has a raw tail, which says that these very bytes are meant
    doubtful: bool = False  # a statement does not parse, though that may be only a warning
    lists_names: bool = False  # all that does not parse is a list of names, such as `A,B$,C(1)`

    @property
    def sound(self) -> bool:
        """Whether it is a line with statements, all of which make sense."""
        faulty = self.findings and any(item.severity == "error" for item in self.findings)
        return bool(self.line and self.line.tokens) and not faulty

    def origin(self, token_offset: int | None = None) -> int:
        """Where in the file a token was written; the line's end for an offset past them all."""
        if token_offset is None:
            return self.text.origins[0]
        later = (index for offset, index in self.starts.items() if offset >= token_offset)
        return self.text.origins[next(later, len(self.text.string.rstrip()))]


def may_be_full_row(length: int) -> bool:
    """Whether LIST may have wrapped after a row of this length. A space may have been trimmed from its end."""
    return length in LIST_WIDTHS or length + 1 in LIST_WIDTHS


def read_line(text: Text, dialect: Dialect, *, html: bool = False, verbatim: bool = False) -> LineReading:
    """`verbatim` is for text that the console itself wrote, which has neither damage nor escapes."""
    findings: list[Notice] = []
    tail = None
    if not verbatim and not _PLAIN.fullmatch(text.string):
        text, findings = repair(text, html=html)
        text, tail = split_tail(text)
        text = unescape(text)
    try:
        line, starts = tokenise_with_starts(text.string, dialect, MAX_LINE_BYTES, exact_remark=tail is not None)
        if tail:
            line = Line(line.number, line.tokens + tail)
        if len(line.tokens) > MAX_LINE_BYTES:
            raise Refusal(RefusalCause.TOO_LONG, dialect, len(text.string))
    except Refusal as refusal:
        return LineReading(text, None, {}, [*findings, _refused(refusal, text, dialect)])
    reading = LineReading(text, line, starts, findings, tail is not None)
    if reading.raw:
        return reading
    malformed = _malformed_statements(line.tokens, starts, dialect)
    if len(line.tokens) > MAX_TYPED_BYTES or len(text.string.rstrip(" ")) > MAX_TYPED_CHARACTERS[dialect]:
        findings.append(_length_warning(reading, line, dialect))
    if not malformed:
        return reading
    findings += (_syntax_notice(reading, line, each) for each in malformed)
    lists_names = all(token.code in _IN_NAME_LISTS for each in malformed for token in scan(each.tokens))
    return reading._replace(doubtful=True, lists_names=lists_names)


def skipped_lines(lines: Sequence[Line], dialect: Dialect) -> set[int]:
    """The numbers of the lines that the line before cannot run on into, and that no line mentions."""
    mentioned = {int(token.text) for line in lines for token in scan(line.tokens) if token.code == LINE_NUMBER}
    skipped, runs = set(), True
    for line in lines:
        statements = parse_line(line.tokens, dialect)
        # CALL comes to a SUB, and a FOR with no turns to make goes on after its NEXT.
        runs |= line.number in mentioned or any(isinstance(each, s.Sub | s.Next) for each in statements)
        if not runs:
            skipped.add(line.number)
        runs &= not any(isinstance(each, s.Goto | s.Return) or each in _ENDINGS for each in statements)
    return skipped


def _refused(refusal: Refusal, text: Text, dialect: Dialect) -> Notice:
    reason, index = refusal.reason, refusal.column - 1
    if refusal.cause is RefusalCause.TOO_LONG:
        reason = f"a line holds at most {MAX_LINE_BYTES} bytes of tokens"
    elif refusal.cause is RefusalCause.NO_OPERATOR and (word := _ONE_WORD.fullmatch(text.string, 0, index)):
        reason, index = _not_a_statement(word[1].upper()), word.start(1)
    return Notice("error", reason, text.origins[index], f"{dialect.full_name} answers {refusal.message}.")


def _not_a_statement(word: str) -> str:
    return f"{word} is not a statement, and no = follows it"


def _length_warning(reading: LineReading, line: Line, dialect: Dialect) -> Notice:
    excess = f"{len(reading.text.string.rstrip(' '))} characters, and the editor takes {MAX_TYPED_CHARACTERS[dialect]}"
    if len(line.tokens) > MAX_TYPED_BYTES:
        excess = f"{len(line.tokens)} bytes of tokens, and the editor takes {MAX_TYPED_BYTES}"
    message = f"line {line.number} is too long to type: it has {excess}"
    return Notice("warning", message, reading.origin(), "It loads from a file and runs all the same.")


def _malformed_statements(tokens: bytes, offsets: Iterable[int], dialect: Dialect) -> list[s.Malformed]:
    """Whether a line parses depends on the kinds of its tokens, and not on its names, numbers and strings.

    Nine lines in ten have the same kinds as some earlier line, and need not be parsed again.
    """
    shape = dialect, bytes([tokens[at] for at in offsets]).translate(_NAMES_ALIKE)
    if shape in _sound_shapes:
        return []
    malformed = list(_malformed(parse_line(tokens, dialect)))
    if not malformed and b"SAY" not in tokens and len(_sound_shapes) < _MOST_SHAPES:  # SAY has a syntax of its own
        _sound_shapes.add(shape)
    return malformed


def _malformed(statements: Sequence[s.Statement]) -> Iterator[s.Malformed]:
    """The statements that do not parse, and that running the line could reach."""
    for statement in statements:
        if isinstance(statement, s.Goto):
            return  # what follows never runs, and programmers list names there for the pre-scan
        if isinstance(statement, s.If):
            yield from _malformed(statement.then)
            yield from _malformed(statement.otherwise)
        elif isinstance(statement, s.Malformed):
            yield statement


def _syntax_notice(reading: LineReading, line: Line, statement: s.Malformed) -> Notice:
    tokens = scan(statement.tokens)
    kinds = [token.code for token in tokens]
    if kinds[:1] == [NAME] and TOKENS["="] not in kinds:
        at, message = statement.at, _not_a_statement(tokens[0].text)
    else:
        at, message = statement.fault.at, f"expected {statement.fault.expected}"
    # These are written on purpose: later versions of Extended BASIC have `RUN A$`, and TI BASIC prints a run of colons.
    idiom = kinds[:2] == [TOKENS["RUN"], NAME] or set(kinds) == {TOKENS[":"]}
    return Notice("warning" if idiom else "error", f"line {line.number}: {message}", reading.origin(at))
