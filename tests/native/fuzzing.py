"""Seeded random programs, which must leave the same screen and messages as cartridges as they do in the interpreter.

python -m tests.native.fuzzing [COUNT [FIRST_SEED]]
"""

import random
import sys
from collections import Counter

from tests.machine import listings
from tests.native.driving import as_cartridge_shows
from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.emulator.cartridge import Cartridge
from tigen.emulator.console import Emulator
from tigen.machine.console import State
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation
from tigen.native.cartridge import compile_program

CONSOLE_SECONDS = 60
KEYS = '0123456789AYN ,."-E\n\n\n\n'

# These programs try the range analysis: they run to their end, on whole numbers near the limits of a byte and a word.
EDGES = [100, 127, 181, 182, 255, 256, 8191, 16383, 16384, 16385, 20000, 32766, 32767, 32768, 65535, 65536]
ARITHMETIC = {
    "n": ["<v>"] * 5 + ["<small>"] * 3 + ["<edge>", "-<edge>", "<fraction>", "<counter>"] + ["<compound>"] * 7,
    "compound": [
        "<n>+<n>", "<n>+<n>", "<n>-<n>", "<n>-<n>", "<v>+<small>", "<v>-<small>", "<n>*<small>", "<n>*<n>", "-<v>",
        "INT(<n>/<small>)", "INT(<n>/(ABS(<n>)+1))", "<n>/<small>", "ABS(<n>)", "SGN(<n>)", "INT(<n>)", "(<n>)",
        "(<test>)", "INT(RND*<small>)", "F(<n>)", "LEN(<s>)", 'ASC(<s>&"A")', "<v>^2", "A-INT(A/7)*7", "L-4*INT(L/4)",
        "2^(<index>)",
    ],
    "small": ["1", "1", "2", "3", "4", "5", "7", "8", "10"],
    "edge": list(map(str, EDGES)),
    "fraction": [".5", "1.5", ".25", "2.49"],
    "counter": ["I", "J", "K"],
    "index": ["<small>", "<small>", "ABS(SGN(<n>))", "G(<n>)", "G(<v>)", "L", "L+.4", "L+1"],
    "v": ["A", "A", "B", "B", "C", "X", "D(<index>)", "E(<index>,<index>)"],
    "relation": ["=", "<>", "<", ">", "<=", ">="],
    "comparison": ["<v><relation><small>", "<v><relation><edge>", "<n><relation><n>", "<s><relation><s>"],
    "test": ["<comparison>"] * 3 + ["(<comparison>)*(<comparison>)", "(<comparison>)+(<comparison>)", "<v>"],
    "s": ['"AB"', '""', "A$", "A$", "B$", "D$(<index>)", "STR$(<n>)", "SEG$(<s>&<s>,<small>,<small>)", "CHR$(65+L)"],
    "action": ["<v>=<n>"] * 6 + [
        "<v>=<small>", "A=A+1", "B=B-<small>", "C=C+<edge>", "X=X+X+1", "A$=<s>", "B$=SEG$(B$&<s>,2,40)",
        "D$(<index>)=<s>", "PRINT <n>;", "L=G(<n>)", "CALL HCHAR(1+L,<small>,65+L)", "CALL GCHAR(1+L,<small>,<v>)",
    ],
    "ends": [
        "1 TO <small>", "1 TO <small>", "<small> TO 0 STEP -1", "L TO G(<n>)", "32765 TO 32768", "0 TO 2 STEP .5",
        "-16382 TO -16386 STEP -2", "G(<n>) TO 4 STEP SGN(<n>)*2+1", "250 TO 257 STEP <small>",
    ],
}  # fmt: skip
EXTENDED = {
    "compound": ["MAX(<n>,<n>)", "MIN(<n>,<n>)", "(<w> AND <w>)", "(<w> OR <w>)", "(<w> XOR <w>)", "(NOT <w>)"],
    "w": ["L", "<small>", "255", "-20000", "32767", "-32768", "MAX(-32768,MIN(32767,<n>))", "(<comparison>)"],
    "test": ["<comparison> AND <comparison>", "<comparison> OR <comparison>", "NOT(<comparison>)"],
    "action": ["CALL S(<v>,<n>)", "CALL S(<v>,<v>)", "CALL T(D(),<v>)", "A,<v>=<n>"],
}
RULES = {
    "ti": ARITHMETIC,
    "xb": {name: ARITHMETIC.get(name, []) + EXTENDED.get(name, []) for name in ARITHMETIC | EXTENDED},
}
SUBS = [
    *("SUB S(P,Q)", "P=P+Q", "IF Q>R THEN Q=R-P", "R=R+1", "SUBEND"),
    *("SUB T(D(),P)", "FOR I=1 TO 3", "D(I)=D(I-1)+P", "NEXT I", "CALL S(D(2),P)", "SUBEND"),
]


def block(chance, dialect, counters, routines):
    """Statements, among which "@n" is a line so many further on, and "#n" the nth subroutine."""
    lines = []
    for _ in range(chance.randint(1, 4)):
        kind = chance.choice(["action"] * 4 + ["if", "if", "for", "while", "gosub", "on"])
        if kind in ("for", "while") and counters:
            body, counter = block(chance, dialect, counters[1:], routines), counters[0]
            if kind == "for":
                leaves = ["IF <test> THEN @2"] * (chance.random() < 0.2)
                lines += [f"FOR {counter}=<ends>", *body, *leaves, f"NEXT {counter}", "REM"]
            else:
                lines += [f"{counter}=0", *body, f"{counter}={counter}+1", f"IF {counter}<4 THEN @-{len(body) + 1}"]
        elif kind == "if" and dialect == "xb" and chance.random() < 0.5:
            lines.append("IF <test> THEN <action> ELSE <action>")
        elif kind == "if":
            body = block(chance, dialect, counters[1:], routines)
            lines += [f"IF <test> THEN @{len(body) + 1}", *body, "REM"]
        elif kind == "gosub" and routines:
            lines.append(f"GOSUB #{chance.choice(routines)}")
        elif kind == "on":
            lines += ["ON SGN(<n>)+2 GOTO @1,@2,@3", "<action>", "<action>", "REM"]
        else:
            lines.append("<action>")
    return lines


def arithmetic(chance, dialect):
    lines = ["DIM D(11),E(11,11),D$(11)", "DEF F(A)=A*2-B", "DEF G(A)=INT(ABS(ATN(A))*6)"]
    if chance.random() < 0.7:
        lines[2] = "DEF G(A)=-(A>0)-2*(A>9)-4*(ABS(A)>255)"
    lines += [*block(chance, dialect, "IJ", (0, 1)), *block(chance, dialect, "IJ", (0, 1))]
    lines += ["PRINT A;B;C;X;I;J;K;L;A$;B$", "FOR I=0 TO 8", "PRINT D(I);E(I,I);D$(I);", "NEXT I", "STOP"]
    starts = []
    for counters, routines in (("K", (1,)), ("", ())):
        starts.append(len(lines))
        lines += [*block(chance, dialect, counters, routines), "RETURN"]
    lines += SUBS * (dialect == "xb")

    def word(text, index):
        if text[:1] == "#":
            return str(100 + starts[int(text[1:])])
        return ",".join(str(100 + index + int(each[1:])) for each in text.split(",")) if text[:1] == "@" else text

    lines = [" ".join(word(text, index) for text in line.split(" ")) for index, line in enumerate(lines)]
    return [f"{100 + index} {listings.expand(line, RULES[dialect], chance, 4)}" for index, line in enumerate(lines)]


def anything(chance, dialect):
    """The interpreter's own random programs, which use every statement and soon go wrong, without their files."""
    lines = listings.listing(chance, dialect, chance.randint(4, 14))
    return [
        f"{line[:3]} REM" if any(word in line for word in ("#1:", "#1,R", "E #1", "DELETE", "EOF")) else line
        for line in lines
    ]


def case(seed):
    chance = random.Random(seed)
    dialect = chance.choice(("ti", "xb"))
    lines = (anything if seed % 3 == 0 else arithmetic)(chance, dialect)
    return lines, Dialect(dialect), chance.random() < 0.4, "".join(chance.choices(KEYS, k=20))


def outcome(seed):
    """ "agree", or why the case is no test; or an AssertionError."""
    lines, dialect, ram32k, keys = case(seed)
    program, _ = type_in(lines, dialect)
    if len(program.lines) < len(lines):
        return "a line is too long to type"
    machine = Machine(Translation(program, Setup(dialect)))
    machine.keyboard.type(keys)
    state = machine.run(CONSOLE_SECONDS, 40, count_sound_scans=True)
    if state is State.TIMEOUT:
        return "it runs too long"
    if any(message.text in ("MEMORY FULL", "STACK OVERFLOW") for message in machine.messages):
        return "it meets the limits of BASIC's memory"
    console = Emulator(Cartridge(compile_program(program, dialect, ram32k=ram32k).image), ram32k, seed)
    console.keyboard.type(keys)
    found = console.run(CONSOLE_SECONDS + 5, 40, count_sound_scans=True), console.messages, console.video.rows()
    assert found == (state, machine.messages, as_cartridge_shows(machine.video.rows(), machine.ended)), f"seed {seed}"
    return "agree"


def main(count=5000, first=0):
    outcomes = Counter()
    for seed in range(first, first + count):
        try:
            outcomes[outcome(seed)] += 1
        except Exception as error:
            outcomes["DIFFER"] += 1
            print(f"seed {seed}: {error!r}", flush=True)
        if outcomes.total() % 100 == 0 or outcomes.total() == count:
            print(dict(outcomes), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
