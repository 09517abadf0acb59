"""A quick proof that an ordinary line parses, without the parser.

Importing the syntax tree takes longer than converting a whole listing, and most listings have only ordinary lines.
The proof is one-sided: for a line that it does not vouch for, ask the parser.
"""

from __future__ import annotations

import re
from functools import lru_cache

from tigen.basic.dialect import Dialect
from tigen.basic.tokens import JUNK, LINE_NUMBER, NAME, QUOTED, REMARK, TOKENS, UNQUOTED, XB_ONLY, codes, scan

# A line's shape has a word for each token. Keywords are themselves, and the rest are in lower case:
# n name, a array element, c constant, s string, e any other expression, l line number, r remark, o operator,
# f g h functions of one, two and three arguments, p the name after CALL, SUB or DEF, i the = of an assignment.
_KINDS = {NAME: "n", UNQUOTED: "c", QUOTED: "s", LINE_NUMBER: "l", REMARK: "r", JUNK: "?"} | {
    code: kind
    for kind, spellings in {
        "e": "RND PI",
        "f": "ABS ASC ATN CHR$ COS EOF EXP INT LEN LOG SGN SIN SQR STR$ TAN VAL",
        "g": "MAX MIN RPT$",
        "h": "POS SEG$",
        "o": "& * / ^ AND OR XOR",
        "-": "+ -",
    }.items()
    for code in codes(spellings)
}
_LONGEST = 120  # tokens; more could nest too deeply


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace("x", "[nacse]"))


_ELEMENT = _pattern(r"n \( x(?: , x){0,2} \)")
_EXPRESSION = _pattern(
    r"x (?:[-o=<>]|< [>=]|> =) x(?! \()|(?<![nacse)] )(?:-|NOT) x(?! \()"
    r"|(?:f \( |g \( x , |h \( x , x , |(?<![nfghp] )(?<!TAB )(?<! AT )(?<!SIZE )\( )x \)"
)
_SHARED = (
    r"(?:LET )?[na] i x|FOR n i x TO x(?: STEP x)?|NEXT n|GO ?(?:TO|SUB) l|ON x GO ?(?:TO|SUB) l(?: , l)*"
    r"|(?:PRINT # x :|PRINT|DISPLAY)(?: (?:x|TAB \( x \))(?= [;,:]|$)| [;,:])*"
    r"|(?:INPUT(?: #? ?x :)?|READ|DIM) [na](?: , [na])*"
    r"|DATA(?: [cs])?(?: ,(?: [cs])?)*|DEF p(?: \( n \))? i x|REM(?: r)?|RESTORE(?: l)?|RANDOMIZE(?: x)?|OPTION BASE c"
    r"|RETURN|END|STOP|CLOSE # x|OPEN # x : x(?: , (?:(?:FIXED|VARIABLE)(?: x)?|INPUT|OUTPUT|INTERNAL|DISPLAY))*"
)
_STATEMENTS = {
    Dialect.TI: rf"{_SHARED}|IF x THEN l(?: ELSE l)?|CALL p(?: \( x(?: , x)* \))?",
    Dialect.XB: (
        rf"(?:IF x THEN )*(?:{_SHARED}|CALL p(?: \( (?:(?:# )?x|ALL)(?: , (?:# )?x)* \))?|SUB p(?: \( n(?: , n)* \))?"
        r"|(?:DISPLAY|ACCEPT(?=[^:]* : [na]$))(?: AT \( x , x \)| SIZE \( x \)| BEEP| ERASE ALL)+ :"
        r"(?: x(?: [;,:] x)*(?: ;)?)?"
        r"|n(?: , n)+ i x|SUBEND|SUBEXIT|!(?: r)?)"
    ),
}


@lru_cache(maxsize=32768)
def surely_parses(tokens: bytes, dialect: Dialect) -> bool:
    shape, before = _shape(tokens, dialect), None
    while shape != before:
        before, shape = shape, _EXPRESSION.sub("e", _ELEMENT.sub("a", shape))
    if dialect is Dialect.TI:
        return bool(_statement(dialect).fullmatch(shape))
    shape = shape.replace("THEN l", "THEN GOTO l").replace("ELSE l", "ELSE GOTO l")
    shape = shape.replace(":: !", "!").replace(" !", " :: !")
    return all(map(_statement(dialect).fullmatch, shape.replace(" ELSE ", " :: ").split(" :: ")))


@lru_cache
def _statement(dialect: Dialect) -> re.Pattern[str]:
    return _pattern(_STATEMENTS[dialect])


def _shape(tokens: bytes, dialect: Dialect) -> str:
    words: list[str] = []
    previous, assigning, depth = "::", False, 0
    for code, text, _ in scan(tokens):
        word = "?" if code in XB_ONLY and dialect is Dialect.TI else _KINDS.get(code, text)
        depth += (word == "(") - (word == ")")
        if previous in ("::", "THEN", "ELSE"):
            assigning = word in ("n", "LET", "FOR", "DEF")
        if (previous, word) in (("CALL", "c"), ("SUB", "c"), ("DEF", "n")):
            word = "p"
        elif assigning and depth == 0 and code == TOKENS["="]:
            word, assigning = "i", False
        words.append(previous := word)
    return " ".join(words) if len(words) <= _LONGEST else "?"
