"""From a line's tokens to its statements, by recursive descent."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from tigen.basic import syntax as s
from tigen.basic.dialect import Dialect
from tigen.basic.expressions import END, ExpressionParser
from tigen.basic.tokens import TOKENS, Token, scan

_FILE_WORDS = ("DISPLAY", "INTERNAL", "INPUT", "OUTPUT", "UPDATE", "APPEND", "PERMANENT")
_SIZED_FILE_WORDS = ("FIXED", "VARIABLE", "RELATIVE", "SEQUENTIAL")
_EVENT_ACTIONS = {"ERROR": ("STOP",), "WARNING": ("STOP", "NEXT", "PRINT"), "BREAK": ("STOP", "NEXT")}


@lru_cache(maxsize=8192)
def parse_line(tokens: bytes, dialect: Dialect) -> tuple[s.Statement, ...]:
    """The statements of a line. Any bytes will do: what does not parse is `Malformed`."""
    return Parser(scan(tokens), dialect, tokens).line()


class Parser(ExpressionParser):
    """`source` is the bytes that the tokens were scanned from, of which a Malformed keeps its part."""

    def __init__(self, tokens: Sequence[Token], dialect: Dialect, source: bytes = b"") -> None:
        super().__init__(tokens, dialect)
        self._source = source
        self._endings: tuple[str, ...] = (END, "::", "!", "ELSE") if self.extended else (END,)

    def at_ending(self) -> bool:
        return self.peek() in self._endings

    # line = statements { ELSE statements }
    def line(self) -> tuple[s.Statement, ...]:
        found = self.statements()
        while self.peek() == "ELSE":
            found += (self._stray_else(),)
        return found

    # statements = statement { "::" statement } [ "!" remark ]
    def statements(self, *, branch: bool = False) -> tuple[s.Statement, ...]:
        found: list[s.Statement] = []
        if branch and self.at_target():
            found.append(self._checked(self._bare_goto))
        elif self.peek() == "ELSE" or (branch and self.peek() in (END, "::", "!")):
            found.append(self._checked(self._no_statement))
        elif self.peek() not in (END, "::"):
            found += self._statement_and_rest()
        return (*found, *self._further_statements())

    def _further_statements(self) -> list[s.Statement]:
        found: list[s.Statement] = []
        while self.accept("::"):
            if self.peek() not in (END, "::"):
                found += self._statement_and_rest()
        if self.peek() == "!":
            found.append(replace(self._remark(), attached=True))
        return found

    def _statement_and_rest(self) -> list[s.Statement]:
        statement = self._checked(self.statement)
        if not (isinstance(statement, s.If) and self.extended and _falls_through(statement)):
            return [statement]
        # What follows `THEN line ::` runs when the condition is false, and the IF's own ELSE never does.
        rest = [statement, *self._further_statements()]
        return [*rest, self._stray_else()] if self.peek() == "ELSE" else rest

    def _stray_else(self) -> s.StrayElse:
        at = self.at
        self.take()
        return s.StrayElse(self.statements(branch=True), at=at)

    def _checked(self, rule: Callable[[], s.Statement | None]) -> s.Statement:
        """A statement that must reach an ending; otherwise a Malformed of all the tokens up to one."""
        at = self.at
        statement = rule()
        if statement is not None and self.fault is None and self.at_ending():
            return statement
        fault, self.fault = self.fail("the end of the statement"), None
        while not self.at_ending():
            self.index += 1
        end = self.at if self.peek() != END else len(self._source)
        return s.Malformed(self._source[at:end], fault, statement, at=at)

    def statement(self) -> s.Statement | None:
        """One statement, or None if none starts here. Look at `fault` and `at_ending` afterwards."""
        at, rule = self.at, _RULES.get(self.peek())
        return self._no_statement() if rule is None else replace(rule(self), at=at)

    def _no_statement(self) -> s.Statement | None:
        self.fail("a statement")
        return None

    def at_target(self) -> bool:
        return self.peek() == "line"

    def target(self) -> s.Target:
        if self.peek() == "line":
            return int(self.take())
        self.fail("a line number")
        return 0

    def _optional_target(self) -> s.Target | None:
        return self.target() if self.at_target() else None

    def _bare_goto(self) -> s.Goto:
        at = self.at
        return s.Goto(self.target(), bare=True, at=at)

    # [ LET ] variable { "," variable } "=" expression
    def _assign(self) -> s.Assign:
        let = self.accept("LET")
        targets = self.separated(self.variable) if self.extended else (self.variable(),)
        self.expect("=")
        return s.Assign(targets, self.expression(), let)

    # IF expression THEN branch [ ELSE branch ]; in TI BASIC a branch is a line number
    def _if(self) -> s.If:
        self.take()
        condition = self.followed_by("THEN", self.expression())
        if self.fault is not None:
            return s.If(condition, ())
        if not self.extended:
            return s.If(condition, (self._bare_goto(),), (self._bare_goto(),) if self.accept("ELSE") else ())
        if self.at_target() and self.peek(1) != "ELSE":
            return s.If(condition, (self._bare_goto(),))
        then = self.statements(branch=True)
        return s.If(condition, then, self.statements(branch=True) if self.accept("ELSE") else ())

    # jump = GOTO | GOSUB | GO TO | GO SUB
    def _jump_word(self) -> tuple[bool, bool]:
        """Whether it is a GOSUB, and whether it is written as two words."""
        spaced = self.accept("GO")
        gosub = self.accept("SUB" if spaced else "GOSUB")
        if not gosub:
            self.expect("TO" if spaced else "GOTO")
        return gosub, spaced

    # jump line
    def _jump(self) -> s.Goto | s.Gosub:
        gosub, spaced = self._jump_word()
        return s.Gosub(self.target(), spaced) if gosub else s.Goto(self.target(), spaced=spaced)

    # ON expression jump line { "," line } | ON event ( action | line )
    def _on(self) -> s.OnJump | s.OnEvent:
        self.take()
        if not (self.extended and self.peek() in _EVENT_ACTIONS):
            selector = self.expression()
            gosub, spaced = self._jump_word()
            return s.OnJump(selector, self.separated(self.target), gosub, spaced)
        event = self.take()
        if self.peek() in _EVENT_ACTIONS[event]:
            return s.OnEvent(event, self.take())
        if event != "ERROR":
            self.fail(" or ".join(_EVENT_ACTIONS[event]))
        return s.OnEvent(event, target=self.target())

    # RETURN [ NEXT | line ]
    def _return(self) -> s.Return:
        self.take()
        if not self.extended:
            return s.Return()
        return s.Return(next=True) if self.accept("NEXT") else s.Return(self._optional_target())

    # FOR variable "=" expression TO expression [ STEP expression ]
    def _for(self) -> s.For:
        self.take()
        variable = self.variable()
        self.expect("=")
        start = self.followed_by("TO", self.expression())
        return s.For(variable, start, self.expression(), self.expression() if self.accept("STEP") else None)

    # NEXT variable
    def _next(self) -> s.Next:
        self.take()
        return s.Next(self.variable())

    # CALL subprogram [ "(" argument { "," argument } ")" ]
    def _call(self) -> s.Call:
        name = self._subprogram_name()
        if not self.accept("("):
            return s.Call(name)
        *first, last = self.separated(self._speech if name == "SAY" else self._argument)
        return s.Call(name, (*first, self.followed_by(")", last)))

    # SAY alone may have nothing before a comma.
    def _speech(self) -> s.Expression:
        return s.Keyword("", at=self.at) if self.peek() == "," else self._argument()

    def _subprogram_name(self) -> str:
        self.take()
        return self.take() if self.peek() == "number" else self.name()  # stored as an unquoted string

    # argument = "#" expression | ALL | name "(" { "," } ")" | expression
    def _argument(self) -> s.Expression:
        at = self.at
        if self.extended and self.accept("#"):
            return s.Sprite(self.expression(), at=at)
        if self.accept("ALL"):
            return s.Keyword("ALL", at=at)
        if self.extended and (self.peek(), self.peek(1)) == ("name", "(") and self.peek(2) in (",", ")"):
            return self._parameter()
        return self.expression()

    # parameter = name [ "(" { "," } ")" ]
    def _parameter(self) -> s.Name | s.WholeArray:
        at, name = self.at, self.name()
        if not self.accept("("):
            return s.Name(name, at=at)
        dimensions = len(self.separated(lambda: None))
        self.expect(")")
        return s.WholeArray(name, dimensions, at=at)

    # SUB subprogram [ "(" parameter { "," parameter } ")" ]
    def _sub(self) -> s.Sub:
        if not self.extended:
            self.fail("a statement")
            return s.Sub("")
        name = self._subprogram_name()
        if not self.accept("("):
            return s.Sub(name)
        parameters = self.separated(self._parameter)
        self.expect(")")
        return s.Sub(name, parameters)

    # PRINT [ channel ] [ using ] [ ":" ] items | DISPLAY { clause } [ using ] [ ":" ] items
    def _print(self) -> s.Print:
        display = self.take() == "DISPLAY"
        clauses = self._screen_clauses() if display else ()
        channel = self._channel() if not display and self.peek() == "#" else None
        if self.peek(1) == "USING" and (self.peek() == "," if channel else clauses and self.peek() == ":"):
            self.take()
        elif self.peek() == "USING" and (clauses or channel):
            self.expect("," if channel else ":")
        using: s.Expression | s.Target | None = None
        if self.accept("USING"):
            using = self.target() if self.peek() == "line" else self.expression()
        if (clauses or channel or using is not None) and not self.at_ending():
            self.expect(":")
            if using is not None and (self.at_ending() or self.peek() == ";"):
                self.fail("a value")
        return s.Print(self._print_items(), display, clauses, channel, using)

    # items = { separator | ( TAB "(" expression ")" | expression ) followed by a separator or the end }
    def _print_items(self) -> tuple[s.PrintItem, ...]:
        items: list[s.PrintItem] = []
        while not self.at_ending():
            at = self.at
            if self.peek() in (";", ",", ":"):
                items.append(s.Separator(self.take(), at=at))
            elif items and not isinstance(items[-1], s.Separator):
                items += self._unseparated(items.pop())
            elif self.accept("TAB"):
                items.append(s.Tab(*self.arguments(1), at=at))
            else:
                items.append(self.expression())
        return tuple(items)

    def _unseparated(self, item: s.PrintItem) -> list[s.PrintItem]:
        """The console takes any token after `:` in its table for an operator, and fails before it prints the item."""
        expected, token = "';', ',' or ':'", self.tokens[self.index]
        # Extended BASIC reads a number on into a name such as the E2 that its editor makes of `1e2`.
        misread = self.extended and isinstance(item, s.Number) and self.peek() == "name" and token.text[0] == "E"
        if isinstance(item, s.Expression) and (TOKENS[":"] < token.code <= 0xFF or misread):
            return [self.fail(expected, item)]
        return [item, self.fail(expected)]

    # clause = AT "(" row "," column ")" | SIZE "(" n ")" | BEEP | ERASE ALL | VALIDATE "(" kinds ")"
    def _screen_clauses(self, *, validate: bool = False) -> tuple[s.Clause, ...]:
        clauses: list[s.Clause] = []
        while (word := self.peek()) in ("AT", "SIZE", "BEEP", "ERASE") or (validate and word == "VALIDATE"):
            at = self.at
            self.take()
            arguments = self.arguments({"AT": 2, "SIZE": 1}.get(word, 0))
            if word == "ERASE":
                self.expect("ALL")
                if self.fault is not None:
                    break
                word = "ERASE ALL"
            elif word == "VALIDATE":
                self.expect("(")
                arguments = self.separated(self._valid_characters)
                self.expect(")")
            clauses.append(s.Clause(word, arguments, at=at))
        return tuple(clauses)

    def _valid_characters(self) -> s.Expression:
        at = self.at
        return s.Keyword(self.take(), at=at) if self.peek() in ("UALPHA", "DIGIT", "NUMERIC") else self.expression()

    # channel = "#" expression [ "," REC expression ]
    def _channel(self) -> s.Channel:
        at = self.at
        self.expect("#")
        number = self.expression()
        if (self.peek(), self.peek(1)) != (",", "REC"):
            return s.Channel(number, at=at)
        self.index += 2
        return s.Channel(number, self.expression(), at=at)

    # ( INPUT | LINPUT ) [ ( channel | expression ) ":" ] variable { "," variable } [ "," ]
    def _input(self) -> s.Input:
        whole_line = self.take() == "LINPUT"
        channel = prompt = None
        if self.peek() == "#":
            channel = self._channel()
            self.expect(":")
        elif self._colon_ahead():
            prompt = self.followed_by(":", self.expression())
        targets = [self.variable()]
        while not whole_line and self.accept(","):
            if channel is not None and self.at_ending():
                return s.Input(tuple(targets), prompt, channel, pending=True)
            targets.append(self.variable())
        return s.Input(tuple(targets), prompt, channel, whole_line)

    def _colon_ahead(self) -> bool:
        ahead = 0
        while self.peek(ahead) not in (":", *self._endings):
            ahead += 1
        return self.peek(ahead) == ":"

    # ACCEPT [ { clause } ":" ] variable
    def _accept(self) -> s.Accept:
        self.take()
        if clauses := self._screen_clauses(validate=True):
            self.expect(":")
        return s.Accept(self.variable(), clauses)

    # READ variable { "," variable }
    def _read(self) -> s.Read:
        self.take()
        return s.Read(self.separated(self.variable))

    # DATA [ item ] { "," [ item ] }
    def _data(self) -> s.Data:
        self.take()
        return s.Data(self.separated(self._data_item))

    # IMAGE [ item ]
    def _image(self) -> s.Image:
        self.take()
        return s.Image(self._data_item())

    def _data_item(self) -> s.DataItem:
        at, kind = self.at, self.peek()
        return s.DataItem(self.take() if kind in ("string", "number") else "", kind == "string", at=at)

    # RESTORE [ line | channel ]
    def _restore(self) -> s.Restore:
        self.take()
        return s.Restore(channel=self._channel()) if self.peek() == "#" else s.Restore(self._optional_target())

    # DIM variable { "," variable }
    def _dim(self) -> s.Dim:
        self.take()
        return s.Dim(self.separated(self.variable))

    # OPTION BASE number
    def _option(self) -> s.OptionBase:
        self.take()
        self.expect("BASE")
        return s.OptionBase(self.operand())

    # DEF name [ "(" name ")" ] "=" expression
    def _def(self) -> s.Def:
        self.take()
        name, parameter = self.name(), None
        if self.accept("("):
            parameter = self.name()
            self.expect(")")
        self.expect("=")
        return s.Def(name, parameter, self.expression())

    def _simple(self) -> s.Simple:
        return s.Simple(self.take())

    # ( BREAK | UNBREAK ) [ line { "," line } ]
    def _breakpoints(self) -> s.Breakpoints:
        return s.Breakpoints(self.take(), () if self.at_ending() else self.separated(self.target))

    # RANDOMIZE [ expression ]
    def _randomize(self) -> s.Randomize:
        self.take()
        return s.Randomize(None if self.at_ending() else self.expression())

    # RUN [ line | string ]
    def _run(self) -> s.Run:
        self.take()
        return s.Run(file=self.operand()) if self.peek() == "string" else s.Run(self._optional_target())

    # OPEN "#" expression ":" expression { "," word [ expression ] }
    def _open(self) -> s.Open:
        self.take()
        self.expect("#")
        number = self.followed_by(":", self.expression())
        file = self.expression()
        clauses: list[s.Clause] = []
        while self.accept(","):
            at, word = self.at, self.peek()
            if word not in _FILE_WORDS + _SIZED_FILE_WORDS:
                self.fail("a file attribute")
                break
            self.take()
            sized = word in _SIZED_FILE_WORDS and self.peek() != "," and not self.at_ending()
            clauses.append(s.Clause(word, (self.expression(),) if sized else (), at=at))
        return s.Open(number, file, tuple(clauses))

    # CLOSE "#" expression [ ":" DELETE ]
    def _close(self) -> s.Close:
        self.take()
        self.expect("#")
        number = self.expression()
        if delete := self.accept(":"):
            self.expect("DELETE")
        return s.Close(number, delete)

    # DELETE expression
    def _delete(self) -> s.Delete:
        self.take()
        return s.Delete(self.expression())

    # ( REM | "!" ) text
    def _remark(self) -> s.Remark:
        at, tail = self.at, self.take() == "!"
        return s.Remark(self.take() if self.peek() == "remark" else "", tail, at=at)


def _falls_through(statement: s.If) -> bool:
    first = statement.then[0]
    return isinstance(first, s.Goto) and first.bare and not statement.otherwise


_RULES: dict[str, Callable[[Parser], s.Statement]] = {
    "ACCEPT": Parser._accept,
    "CALL": Parser._call,
    "CLOSE": Parser._close,
    "DATA": Parser._data,
    "DEF": Parser._def,
    "DELETE": Parser._delete,
    "DIM": Parser._dim,
    "FOR": Parser._for,
    "IF": Parser._if,
    "IMAGE": Parser._image,
    "NEXT": Parser._next,
    "ON": Parser._on,
    "OPEN": Parser._open,
    "OPTION": Parser._option,
    "RANDOMIZE": Parser._randomize,
    "READ": Parser._read,
    "RESTORE": Parser._restore,
    "RETURN": Parser._return,
    "RUN": Parser._run,
    "SUB": Parser._sub,
    **dict.fromkeys(("name", "LET"), Parser._assign),
    **dict.fromkeys(("BREAK", "UNBREAK"), Parser._breakpoints),
    **dict.fromkeys(("INPUT", "LINPUT"), Parser._input),
    **dict.fromkeys(("GO", "GOTO", "GOSUB"), Parser._jump),
    **dict.fromkeys(("PRINT", "DISPLAY"), Parser._print),
    **dict.fromkeys(("REM", "!"), Parser._remark),
    **dict.fromkeys(("END", "STOP", "SUBEND", "SUBEXIT", "TRACE", "UNTRACE"), Parser._simple),
}
