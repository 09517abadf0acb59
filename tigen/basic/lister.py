"""LIST: a line's tokens as the console prints them."""

from __future__ import annotations

from tigen.basic.dialect import Dialect
from tigen.basic.program import Line
from tigen.basic.tokens import JUNK, QUOTED, REMARK, SYMBOLS, TOKENS, Token, codes, scan

_FOLLOWED_BY_SPACE = {*range(TOKENS["ELSE"], TOKENS["STEP"] + 1), TOKENS["USING"]}
_NEVER_AFTER_SPACE = SYMBOLS - codes("#") | {QUOTED}
_COLONS = codes(": ::")


def list_line(line: Line, dialect: Dialect) -> str:
    """The line exactly as LIST gives it, in Latin-1: bytes that cannot be printed are left as they are."""
    return list_with_starts(line, dialect)[0]


def list_with_starts(line: Line, dialect: Dialect) -> tuple[str, dict[int, int]]:
    """The listed line, and for the offset of each token the index in the text where it starts."""
    text = f"{line.number} "
    starts = {}
    previous = None
    for token in scan(line.tokens):
        if previous is not None and _space_between(previous, token.code, dialect):
            text += " "
        starts[token.at] = len(text)
        text += _spelling(token)
        previous = token.code
    return text, starts


def _spelling(token: Token) -> str:
    return '"' + token.text.replace('"', '""') + '"' if token.code == QUOTED else token.text


def _space_between(left: int, right: int, dialect: Dialect) -> bool:
    if right == REMARK:
        return dialect is Dialect.TI and left == TOKENS["REM"]
    if left in _FOLLOWED_BY_SPACE:
        return True
    if left in SYMBOLS:
        return dialect is Dialect.XB and left == TOKENS[":"] and right in _COLONS
    return right not in _NEVER_AFTER_SPACE and JUNK not in (left, right)
