"""The grammar of structured BASIC. Plain statements and expressions are left to the dialects' own parser."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.expressions import BINDING, END
from tigen.basic.parser import Parser
from tigen.basic.tokens import JUNK, NAME, QUOTED, SPELLINGS, UNQUOTED, Token
from tigen.compiler.problems import Origin, Problems
from tigen.compiler.structured import nodes as n
from tigen.compiler.structured.scanner import scan_lines

S = TypeVar("S", bound=s.Statement)

_NEWLINE = "the end of the line"
_NO_CODE = 0
# What ends a part of a block, and the statement that opens that block.
_CLOSERS = {
    "ELSE": "IF",
    "ELSEIF": "IF",
    "END IF": "IF",
    "NEXT": "FOR",
    "END WHILE": "WHILE",
    "LOOP": "DO",
    "CASE": "SELECT",
    "END SELECT": "SELECT",
    "END PROC": "PROC",
    "END FUNCTION": "FUNCTION",
    "END SECTION": "SECTION",
    "END DELAY": "DELAY",
    "SUBEND": "SUB",
}
_OTHER_SPELLINGS = {"WEND": "END WHILE", "ENDIF": "END IF", "ELSE IF": "ELSEIF"}
# A bracket may follow these words, so they cannot double as the names of arrays or procedures as the others can.
_BEFORE_EXPRESSIONS = ("WHILE", "ELSEIF", "CASE")
_NAMED_BLOCKS = ("PROC", "FUNCTION", "SUB", "SECTION")
_BEFORE_STATEMENTS = (_NEWLINE, "::", ":", "THEN", "ELSE")


def parse(lines: Sequence[Origin], problems: Problems) -> n.Block:
    """The program whose text is the excerpts of `lines`."""
    scanned = list(scan_lines(lines))
    numbered = [line for line, tokens in scanned if tokens[0].code == UNQUOTED]
    if len(numbered) * 2 > len(scanned):
        hint = "To put a listing on a disk or a tape, use `tigen convert`; to speed it up, `tigen optimise`."
        problems.add("this is a listing: structured BASIC has no line numbers", replace(numbered[0], column=1), hint)
        return ()
    return _StructuredParser(scanned, problems).block()


class _StructuredParser(Parser):
    """Reads the whole source as one run of tokens. After a mistake it goes on at the next line."""

    tokens: list[Token]
    bindings = BINDING | {"MOD": BINDING["*"]}

    def __init__(self, lines: Sequence[tuple[Origin, list[Token]]], problems: Problems) -> None:
        tokens: list[Token] = []
        self._origins: list[Origin] = []
        for line, scanned in lines:
            tokens += [*scanned, Token(_NO_CODE, _NEWLINE, len(line.excerpt or "") + 1)]
            self._origins += [line] * (len(scanned) + 1)
        super().__init__(tokens, Dialect.XB)
        self._endings = (*self._endings, _NEWLINE)
        self._problems = problems
        self._blocks: list[str] = []
        # ASSERT gives way to a PROC of that name, and to an array that is used anywhere but at a statement's start.
        named = any(
            b.text == "assert" and a.text not in _BEFORE_STATEMENTS for a, b in pairwise(tokens) if b.code == NAME
        )
        self._before_expressions = _BEFORE_EXPRESSIONS if named else (*_BEFORE_EXPRESSIONS, "ASSERT")
        self._in_library_procedure = False
        self._part: str | None = None

    # Places and mistakes

    def _origin(self) -> Origin:
        origin = self._origins[min(self.index, len(self._origins) - 1)]
        if self._in_library_procedure and origin.macro is not None:
            # All callers share the procedure, so its time and its coverage are not those of the first.
            origin = Origin(origin.macro.file, origin.macro.line, excerpt=origin.excerpt)
        return replace(origin, part=self._part) if self._part else origin

    def _complain(self, message: str, hint: str | None = None) -> None:
        self._problems.add(message, replace(self._origin(), column=self.at), hint)

    def _finish(self) -> bool:
        """Whether the statement so far was sound and is over. If not, say so and skip the rest of its line."""
        if self.fault is None and self.at_ending():
            return True
        expected = self.fail("the end of the statement").expected
        self.fault = None
        self._complain(*_explained(expected, self.tokens[self.index]))
        self._skip_line()
        return False

    def _skip_line(self) -> None:
        while self.peek() not in (_NEWLINE, END):
            self.index += 1

    def _located(self, rule: Callable[[], S]) -> S:
        at, origin = self.at, self._origin()
        return replace(rule(), at=at, origin=origin)

    # Words

    def _spelling(self, ahead: int = 0) -> str:
        kind = self.peek(ahead)
        return self.tokens[self.index + ahead].text.upper() if kind == "name" else kind

    def _word(self) -> str:
        """The word that the statement starts with, or nothing if that is the name of a variable, PROC or label."""
        word, following = self._spelling(), self.peek(1)
        if (word == "FUNCTION" and following != "name") or (word == "ASSERT" and following in self._endings):
            return ""
        if self.peek() == "name" and following in ("=", ",", ":", "("):
            return word if following == "(" and word in self._before_expressions else ""
        return word

    def _closer(self) -> tuple[str, int] | None:
        """The end of a block that stands here, and its length in tokens."""
        word = self._word()
        for length, spelling in ((2, f"{word} {self._spelling(1)}"), (1, word)):
            if (closer := _OTHER_SPELLINGS.get(spelling, spelling)) in _CLOSERS:
                return closer, length
        return None

    def _accept_closer(self, wanted: str) -> bool:
        closer = self._closer()
        if closer is None or closer[0] != wanted:
            return False
        self.index += closer[1]
        return True

    def _accept_word(self, word: str) -> bool:
        found = self._spelling() == word
        self.index += found
        return found

    def at_target(self) -> bool:
        return self.peek() == "name"

    def target(self) -> s.Target:
        if self.at_target():
            return self.take()
        self.fail("a label")
        return ""

    def operand(self) -> s.Expression:
        """`mod` is the operator only where it follows a value, so it can also be a name."""
        value = super().operand()
        if self._spelling() == "MOD":
            self.tokens[self.index] = self.tokens[self.index]._replace(text="MOD")
            self._kinds[self.index] = "MOD"
        return value

    def variable(self) -> s.Variable:
        """A FUNCTION with no parameters is called with empty brackets."""
        if (self.peek(), self.peek(1), self.peek(2)) != ("name", "(", ")"):
            return super().variable()
        at = self.at
        return s.Element(self.take(), self._bracketed(self.expression), at=at)

    # block = { statement ( "::" | newline ) }
    def block(self) -> n.Block:
        found: list[s.Statement] = []
        while self.peek() != END:
            if self.accept(_NEWLINE) or self.accept("::"):
                continue
            if (closer := self._closer()) is None:
                found += self._structured_statement()
            elif _CLOSERS[closer[0]] in self._blocks:
                break
            else:
                self._complain(f"{closer[0]} without {_CLOSERS[closer[0]]}")
                self._skip_line()
        return tuple(found)

    def _body(self, opener: str) -> n.Block:
        """What follows the first line of a block."""
        self._finish()
        self._blocks.append(opener)
        body = self.block()
        self._blocks.pop()
        return body

    def _end(self, closer: str, start: int) -> bool:
        """Take the end of the block that starts at the token `start`."""
        if self._accept_closer(closer):
            return True
        other = self._closer()
        hint = other and f"It is still open at the {other[0]} in {self._origin()}."
        place = replace(self._origins[start], column=self.tokens[start].at)
        self._problems.add(f"this {_CLOSERS[closer]} has no {closer}", place, hint)
        return False

    def _closed_body(self, closer: str, start: int) -> n.Block:
        outer, opener = self._part, _CLOSERS[closer]
        if opener in _NAMED_BLOCKS:
            self._part = f"{opener} {self.tokens[start + 1].text}"
        body = self._body(opener)
        self._part = outer
        self._end(closer, start)
        return body

    def _structured_statement(self) -> list[s.Statement]:
        if (self.peek(), self.peek(1)) == ("name", ":"):
            return [self._located(self._label)]
        at, origin, word = self.at, self._origin(), self._word()
        statement: s.Statement | None
        if word in _RULES:
            statement = _RULES[word](self)
        elif self.peek() == "name" and not self._assigns():
            statement = self._invoke()
        else:
            statement = self.statement()
        if isinstance(statement, s.Call):
            statement = replace(statement, name=statement.name.upper())
        # A block that lacks its end stops at the end of an outer one, and has been reported.
        sound = (self.fault is None and self._at_statement_start()) or self._finish()
        return [replace(statement, at=at, origin=statement.origin or origin)] if sound and statement else []

    def _at_statement_start(self) -> bool:
        return self._closer() is not None and self.peek(-1) in (_NEWLINE, "::")

    def _assigns(self) -> bool:
        start = self.index
        self.variable()
        assigns = self.peek() in ("=", ",")
        self.index, self.fault = start, None
        return assigns

    # name ":"
    def _label(self) -> n.Label:
        name = self.take()
        self.take()
        return n.Label(name)

    # name [ "(" [ expression { "," expression } ] ")" ]
    def _invoke(self) -> n.Invoke:
        bare = self.index > 0 and self.peek(-1) in ("THEN", "ELSE")
        return n.Invoke(self.take(), self._bracketed(self.expression), bare)

    def _bracketed(self, rule: Callable[[], s.N]) -> tuple[s.N, ...]:
        if not self.accept("(") or self.accept(")"):
            return ()
        items = self.separated(rule)
        self.expect(")")
        return items

    def _plain_name(self) -> s.Name:
        at = self.at
        return s.Name(self.name(), at=at)

    # IF expression THEN ( branch [ ELSE branch ] | newline block { ELSEIF ... } [ ELSE block ] END IF )
    def _structured_if(self) -> s.If:
        start = self.index
        self.take()
        condition = self.followed_by("THEN", self.expression())
        if self.fault is not None:
            self._finish()
            if self.peek(-1) != "THEN" and self._says_then(start):
                return s.If(condition, ())
        if self.peek() != _NEWLINE:
            return s.If(condition, self._branch(), self._branch() if self.accept("ELSE") else ())
        statement = self._if_block(condition)
        self._end("END IF", start)
        return statement

    def _says_then(self, start: int) -> bool:
        return any(token.text == "THEN" for token in self.tokens[start : self.index])

    def _if_block(self, condition: s.Expression) -> s.If:
        then = self._body("IF")
        at, origin = self.at, self._origin()
        if self._accept_closer("ELSEIF"):
            rest = self._if_block(self.followed_by("THEN", self.expression()))
            return s.If(condition, then, (replace(rest, at=at, origin=origin),))
        return s.If(condition, then, self._body("IF") if self._accept_closer("ELSE") else ())

    # branch = statement { "::" statement }
    def _branch(self) -> n.Block:
        found = self._structured_statement()
        while self.accept("::"):
            found += self._structured_statement()
        return tuple(found)

    # FOR variable "=" expression TO expression [ STEP expression ] block NEXT [ variable ]
    def _for_loop(self) -> n.ForLoop:
        start = self.index
        head = self._located(self._for)
        sound = self.fault is None
        body = self._body("FOR")
        tail = s.Next(head.variable, at=self.at, origin=self._origin())
        if self._end("NEXT", start) and self.peek() == "name":
            if sound and self._spelling() != head.variable.name.upper():
                self._complain(f"this NEXT closes the loop on {head.variable.name}")
            self.take()
        return n.ForLoop(head, body, tail)

    # WHILE expression block ( END WHILE | WEND )
    def _while(self) -> n.Loop:
        start = self.index
        return n.Loop("WHILE", self._loop_test(), self._closed_body("END WHILE", start), None)

    # DO [ test ] block LOOP [ test ]
    def _do(self) -> n.Loop:
        start = self.index
        self.take()
        before, body = self._loop_test(), self._body("DO")
        return n.Loop("DO", before, body, self._loop_test() if self._end("LOOP", start) else None)

    # test = ( WHILE | UNTIL ) expression
    def _loop_test(self) -> n.LoopTest | None:
        at, origin = self.at, self._origin()
        if not ((until := self._accept_word("UNTIL")) or self._accept_word("WHILE")):
            return None
        return n.LoopTest(self.expression(), until, at=at, origin=origin)

    # ( EXIT | CONTINUE ) ( FOR | WHILE | DO ) | EXIT PROC
    def _leave(self) -> s.Statement:
        again = self.take() == "continue"
        if not again and self._accept_word("PROC"):
            return s.Return()
        word = self._spelling()
        if word not in ("FOR", "WHILE", "DO") or not self._accept_word(word):
            self.fail("FOR, WHILE or DO")
        return n.Leave(word, again)

    # SELECT ( CASE | ON ) expression { CASE ( ELSE | span { "," span } ) block } END SELECT
    def _select(self) -> n.Select:
        start = self.index
        self.take()
        if not ((indexed := self.accept("ON")) or self._accept_word("CASE")):
            self.fail("CASE or ON")
        selector = self.expression()
        for stray in self._body("SELECT")[:1]:
            self._problems.add("expected CASE", stray.origin)
        cases: list[n.Case] = []
        while (closer := self._closer()) and closer[0] == "CASE":
            if cases and not cases[-1].values:
                self._complain("no CASE can follow CASE ELSE")
            cases.append(self._located(self._case))
        self._end("END SELECT", start)
        return n.Select(selector, tuple(cases), indexed)

    def _case(self) -> n.Case:
        self.take()
        return n.Case(() if self.accept("ELSE") else self.separated(self._span), self._body("SELECT"))

    # span = expression [ TO expression ] | IS comparison expression
    def _span(self) -> s.Expression:
        at = self.at
        if self.peek(1) in ("<", ">", "=") and self._accept_word("IS"):
            operator = self.take()
            if operator + self.peek() in ("<>", "<=", ">="):
                operator += self.take()
            return n.Is(operator, self.expression(), at=at)
        low = self.expression()
        return n.Span(low, self.expression(), at=low.at) if self.accept("TO") else low

    # PROC name [ "(" name { "," name } ")" ] block END PROC, and the same with FUNCTION
    def _procedure(self) -> n.Procedure:
        start, outer = self.index, self._in_library_procedure
        self._in_library_procedure = self._origins[start].macro is not None
        at, origin = self.at, self._origin()
        word = self.take().upper()
        name, parameters = self.name(), self._bracketed(self._plain_name)
        body = self._closed_body(f"END {word}", start)
        self._in_library_procedure = outer
        return n.Procedure(word, name, parameters, body, at=at, origin=origin)

    # RETURN expression, in a FUNCTION
    def _return_or_result(self) -> s.Statement:
        routines = [block for block in self._blocks if block in ("PROC", "FUNCTION", "SUB")]
        if routines[-1:] != ["FUNCTION"] or self.peek(1) in self._endings:
            return self._return()
        self.take()
        return n.Result(self.expression())

    # LOCAL variable { "," variable }
    def _local(self) -> n.Local:
        self.take()
        return n.Local(self.separated(self.variable))

    # SUB name [ parameters ] block SUBEND
    def _subprogram(self) -> n.SubBlock:
        start = self.index
        head = self._located(self._sub)
        return n.SubBlock(replace(head, name=head.name.upper()), self._closed_body("SUBEND", start))

    # CONST name "=" expression
    def _constant(self) -> n.Constant:
        self.take()
        name = self.name()
        self.expect("=")
        return n.Constant(name, self.expression())

    # TABLE name [ "(" expression [ "," expression ] ")" ] "=" row { "," row }
    def _table(self) -> n.Table:
        self.take()
        name, first = self.name(), self._bracketed(self.expression)
        self.expect("=")
        return n.Table(name, first, self.separated(self._row))

    # row = expression | "(" expression "," expression { "," expression } ")"
    def _row(self) -> s.Expression:
        start, at = self.index, self.at
        if self.fault is None and len(values := self._bracketed(self.expression)) > 1:
            return n.Row(values, at=at)
        self.index = start
        return self.expression()

    # ASSERT expression
    def _assert(self) -> n.Assert:
        self.take()
        return n.Assert(self.expression())

    # SECTION name block END SECTION
    def _section(self) -> n.Section:
        start = self.index
        self.take()
        return n.Section(self.name(), self._closed_body("END SECTION", start))

    # DELAY block END DELAY
    def _delay(self) -> n.Delay:
        start = self.index
        self.take()
        return n.Delay(self._closed_body("END DELAY", start))


def _explained(expected: str, found: Token) -> tuple[str, str | None]:
    """A message and a hint for a token that the grammar has no place for."""
    if found.code == JUNK:
        if found.text.startswith('"'):
            return "this string has no closing quote", 'Write a quote inside a string as "".'
        return f"{found.text!r} means nothing here", None
    hint = None
    if found.code == UNQUOTED and expected in ("a statement", "a label"):
        hint = "Structured BASIC has labels and no line numbers."
    elif found.code == QUOTED and expected == "a statement":
        hint = "Two colons together end a statement in both dialects. In a PRINT, write : : instead."
    elif found.code in SPELLINGS and found.text[0].isalpha() and expected.startswith("a "):
        hint = f"{found.text} is a word of BASIC, so it cannot be a name."
    shown = found.text if found.code in (NAME, _NO_CODE) or found.text.isalnum() else repr(found.text)
    return f"expected {expected}, found {shown}", hint


_RULES: dict[str, Callable[[_StructuredParser], s.Statement]] = {
    "ASSERT": _StructuredParser._assert,
    "CONST": _StructuredParser._constant,
    "CONTINUE": _StructuredParser._leave,
    "DELAY": _StructuredParser._delay,
    "DO": _StructuredParser._do,
    "EXIT": _StructuredParser._leave,
    "FOR": _StructuredParser._for_loop,
    "FUNCTION": _StructuredParser._procedure,
    "IF": _StructuredParser._structured_if,
    "LOCAL": _StructuredParser._local,
    "PROC": _StructuredParser._procedure,
    "RETURN": _StructuredParser._return_or_result,
    "SECTION": _StructuredParser._section,
    "SELECT": _StructuredParser._select,
    "SUB": _StructuredParser._subprogram,
    "TABLE": _StructuredParser._table,
    "WHILE": _StructuredParser._while,
}
