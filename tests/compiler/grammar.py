"""Random programs that always end, written the way people write them: jumps, subroutines, DEFs, SUBs and all."""

import itertools
import re

from hypothesis import strategies as st

NUMBERS = ("A", "B", "C", "TOTAL", "X")
STRINGS = ("S$", "WORD$")
CONSTANTS = ("0", "0", "1", "1", "2", "2", "3", "4", "7", "10", "64", ".5", "0.25", "1.5", "1000")
RELATIONS = ("=", "<>", "<", "<=", ">", ">=")


def listings(dialect):
    return st.randoms(use_true_random=False).map(lambda random: Author(random, dialect == "xb").listing())


class Author:
    """Writes lines in which `@1:` marks a place and `@1` names it."""

    def __init__(self, random, extended):
        self.random, self.extended = random, extended
        self.serial = itertools.count(1)
        self.counters, self.functions, self.subroutines, self.subs, self.data = [], [], [], [], []
        self.exits = []
        self.scope = "main"

    def pick(self, *choices):
        choice = choices[self.random.randrange(len(choices))]
        return choice() if callable(choice) else choice

    def some(self, make, most):
        return [make() for _ in range(self.random.randint(0, most))]

    def label(self):
        return f"@{next(self.serial)}"

    def listing(self):
        head = ["DIM V(12)"]
        for name in ("F", "G")[: self.random.randint(0, 2)]:
            head.append(f"DEF {name}(X)={self.pick('X+', 'X*X-', '')}{self.number(2)}")
            self.functions.append(name)
        self.data = [self.label() for _ in range(2)]
        data = [f"{label}:DATA " + ",".join(self.pick(*CONSTANTS) for _ in range(3)) for label in self.data]
        subs = self.sub() if self.extended and self.random.randrange(3) == 2 else []
        subroutines = [line for lines in self.some(self.subroutine, 3) for line in lines]
        shown = ["PRINT " + ";".join(self.some(self.variable, 5))]
        main = [*self.block(3, 7), *shown, self.pick("END", "STOP")]
        return numbered([*head, data[0], *main, *subroutines, data[1], *subs])

    def subroutine(self):
        label, self.scope = self.label(), f"K{len(self.subroutines)}"
        lines = [f"{label}:REM HELPER", *self.block(2, 3), "RETURN"]
        self.subroutines.append(label)
        self.scope = "main"
        return lines

    def sub(self):
        functions, data, self.functions, self.data, self.scope = self.functions, self.data, [], [], "S"
        lines = ["SUB PART(A,B,V())", *self.block(2, 4), "SUBEND"]
        self.functions, self.data, self.scope = functions, data, "main"
        self.subs.append("PART")
        return lines

    def block(self, depth, most):
        lines = [line for _ in range(self.random.randint(1, most)) for line in self.construct(depth)]
        return self.packed(lines) if self.extended else lines

    def packed(self, lines):
        result = []
        for line in lines:
            last = result[-1] if result else "REM"
            free = not re.search("REM|IF |SUB PART", last) and line[0] != "@" and len(last + line) < 70
            if free and not line.startswith("REM") and self.random.randrange(3) == 2:
                result[-1] += " :: " + line
            else:
                result.append(line)
        return result

    def construct(self, depth):
        simple = [lambda: [self.statement()]] * 5 + [self.reading, self.temporary, self.leaving]
        return self.pick(*simple, *[lambda make=make: make(depth - 1) for make in self.compound()] * (depth > 0))

    def compound(self):
        return self.skip, self.either, self.loop, self.loop, self.repeat, self.choice, self.twice

    def skip(self, depth):
        end = self.label()
        return [f"IF {self.condition()} THEN {end}", *self.block(depth, 4), f"{end}:REM"]

    def either(self, depth):
        if self.extended and self.random.randrange(2):
            return [self.inline_if(1)]
        other, end = self.label(), self.label()
        ending = self.some(self.statement, 2)
        first, second = ([*self.block(depth, 2), *ending] for _ in range(2))
        return [f"IF {self.condition()} THEN {other}", *first, f"GOTO {end}", f"{other}:REM", *second, f"{end}:REM"]

    def inline_if(self, depth):
        def branch():
            return " :: ".join([self.short_statement(), *self.some(self.short_statement, 1)])

        otherwise = self.pick("", lambda: f" ELSE {branch()}", lambda: f" ELSE {self.inline_if(0)}" * depth)
        return f"IF {self.number(0)}{self.pick(*RELATIONS)}{self.number(0)} THEN {branch()}{otherwise}"

    def loop(self, depth):
        counter = f"{self.scope[:2].upper()}{len(self.counters)}"
        bounds = self.pick(
            "1 TO 3", "0 TO 1", "2 TO 2", "3 TO 1", "4 TO 1 STEP -2", "0 TO 1 STEP .5", "1 TO 11 STEP 1", self.bounds
        )
        onward, end = self.label(), self.label()
        self.counters.append(counter)
        self.exits += [onward, end]
        body = self.block(depth, 3)
        del self.counters[-1], self.exits[-2:]
        return [
            f"FOR {counter}={bounds}",
            *body,
            f"{onward}:NEXT {counter}",
            f"{end}:" + self.pick("REM", f"A={counter}"),
        ]

    def bounds(self):
        return f"{self.pick('0', '1')} TO {self.index()}/4"

    def repeat(self, depth):
        top = self.label()
        counter = "N" + top[1:]
        return [f"{counter}=0", f"{top}:{counter}={counter}+1", *self.block(depth, 3), f"IF {counter}<3 THEN {top}"]

    def choice(self, depth):
        selector = self.pick(lambda: f"1-({self.relation()})", "INT(RND*2)+1", "2")
        if self.subroutines and self.random.randrange(2):
            return [f"ON {selector} GOSUB {self.pick(*self.subroutines)},{self.pick(*self.subroutines)}"]
        one, two = self.label(), self.label()
        return [f"ON {selector} GOTO {one},{two}", f"{one}:REM", *self.block(depth, 2), f"{two}:REM"]

    def twice(self, depth):
        repeated = [self.statement() for _ in range(3)]
        return [*repeated, *self.block(depth, 2), *repeated]

    def leaving(self):
        if self.exits:
            return [f"IF {self.condition()} THEN {self.pick(*self.exits)}"]
        word = {"K": "RETURN", "S": "SUBEXIT"}.get(self.scope[0], "REM")
        onward = self.label()
        return [f"IF {self.condition()} THEN {onward}", word, f"{onward}:REM"]

    def reading(self):
        restore = "RESTORE " + self.pick("", *self.data)
        return [restore, *(f"READ {self.variable()}" for _ in range(self.random.randint(1, 3)))]

    def temporary(self):
        return [
            f"T={self.number(2)}",
            *self.some(self.statement, 1),
            self.pick("PRINT T;", "B=T-RND", "C=C+T", "V(3)=T*T"),
        ]

    def short_statement(self):
        simple = lambda: f"{self.pick(*NUMBERS)}={self.number(0)}"  # noqa: E731
        return self.pick(
            simple, simple, lambda: f"PRINT {self.number(0)};", *(f"GOSUB {at}" for at in self.subroutines)
        )

    def statement(self):
        return self.pick(
            self.short_statement,
            self.short_statement,
            lambda: f"{self.pick('', 'LET ')}{self.variable()}={self.number(2)}",
            lambda: f"{self.variable()}={self.whole()}",
            lambda: f"{self.pick(*STRINGS)}=SEG$({self.string(2)},1,9)",
            lambda: f"PRINT {self.number(2)};",
            lambda: "PRINT " + self.pick("", ":", self.string(1)) + self.pick("", ";", ";", ",", ";TAB(9);1"),
            lambda: f"CALL HCHAR(1+{self.index()},{self.column()},{self.pick('65', '66,1', '67,3')})",
            lambda: f"CALL GCHAR(3,5,{self.variable()})",
            lambda: f"CALL KEY({self.pick('0', '0', '1')},{self.pick(*NUMBERS)},{self.pick('C', 'STATUS')})",
            lambda: f"CALL COLOR({self.pick('5', '6')},1+{self.index()},1)",
            *[lambda: f"{self.variable()},{self.variable()}={self.number(1)}"] * self.extended,
            *[lambda: f"CALL PART({self.argument()},{self.argument()},V())"] * 2 * bool(self.subs),
        )

    def column(self):
        return self.pick("5", "INT(RND*30)+1", lambda: f"INT({self.index()}/2)+1")

    def argument(self):
        name = self.pick(*NUMBERS)
        return self.pick(name, name, f"({name})", f"{name}+0", "V(2)", "3")

    def variable(self):
        return self.pick(*NUMBERS, *NUMBERS, lambda: f"V({self.index()})", lambda: f"W({self.pick('1', '2')})")

    def index(self):
        """Something from 0 to 12."""
        return self.pick("1", "3", "12", *self.counters * 2, "INT(RND*6)", lambda: f"-({self.pick(*NUMBERS)}>1)")

    def whole(self):
        n = self.pick(self.index, *NUMBERS)
        return self.pick(n, f"{n}-INT({n}/4)*4", f"({n}+2)-({self.index()}-1)", f"INT({n}/3)", f"{n}+1")

    def number(self, depth):
        leaves = (*NUMBERS, *self.counters, lambda: self.pick(*CONSTANTS), lambda: self.pick(*CONSTANTS))
        if not depth:
            return self.pick(*leaves)

        def inner():
            return self.number(depth - 1)

        return self.pick(
            *leaves,
            self.variable,
            "RND",
            lambda: f"{inner()}{self.pick('+', '-')}{inner()}",
            lambda: f"{inner()}{self.pick('+', '-', '*')}({inner()})",
            lambda: f"({inner()}){self.pick('*', '/')}{self.pick('1', '2', '3', '-2', '10')}",
            lambda: f"-{inner()}",
            lambda: f"({self.index()})^2",
            lambda: f"{self.pick('INT', 'ABS', 'SGN', *self.functions * 2)}({inner()})",
            lambda: f"({self.relation()})",
            lambda: f"LEN({self.string(depth - 1)})",
            *[lambda: f"({self.index()} {self.pick('AND', 'OR', 'XOR')} 5)", lambda: f"MAX({inner()},1)"]
            * self.extended,
        )

    def string(self, depth):
        leaves = (*STRINGS, '""', '"AB"', "CHR$(67)")
        return self.pick(
            *leaves,
            *[lambda: f"{self.string(0)}&{self.string(depth - 1)}", lambda: f"STR$({self.number(0)})"] * (depth > 0),
        )

    def relation(self):
        return f"{self.number(0)}{self.pick(*RELATIONS)}{self.pick('0', '1', lambda: self.number(0))}"

    def condition(self):
        joins = ("*", "+", *(" AND ", " OR ") * self.extended)
        return self.pick(
            self.relation,
            self.relation,
            lambda: self.number(1),
            lambda: f"{self.index()}+1{self.pick(*RELATIONS)}3",
            lambda: f"({self.relation()}){self.pick(*joins)}({self.relation()})",
            lambda: f"{self.string(0)}{self.pick('=', '<')}{self.string(0)}",
        )


def numbered(lines):
    places = {line.partition(":")[0]: 100 + 10 * index for index, line in enumerate(lines) if line[0] == "@"}
    bare = (line.partition(":")[2] if line[0] == "@" else line for line in lines)
    return [f"{100 + 10 * n} " + re.sub(r"@\d+", lambda at: str(places[at[0]]), line) for n, line in enumerate(bare)]
