"""Random programs that mostly make sense, so that they run on past their first line."""

NUMBERS = [str(number) for number in (0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9, 10, 12, 24, 28, 32, 65, 100, 255, 256, 32767)]
NUMBERS += ["32768", ".5", "1.5", ".1", "1E14", "1E99", "9.9E127", "1E-128"]
STRINGS = ['""', '"A"', '"HELLO"', '"12"', '" a,b "', '"FF81"', '"##.# ##"', '"' + "0123456789" * 3 + '"']
FILES = ['"DSK1.F"', '"DSK1.G"', '"DSK1."']

# A rule is a list of templates, in which <name> stands for one choice from the rule of that name.
SHARED = {
    "n": ["<literal>", "<literal>", "<small>", "<small>", "<v>", "<v>", "<v>", "<compound>", "<compound>"],
    "compound": [
        "<n><operator><n>", "<n><operator><n>", "<n><operator><n>", "(<n>)", "-<n>", "<function>(<n>)", "RND",
        "LEN(<s>)", "ASC(<s>)", "VAL(<s>)", "POS(<s>,<s>,<small>)", "(<s><relation><s>)", "F(<n>)",
    ],
    "operator": ["+", "+", "-", "-", "*", "*", "/", "^", "<relation>"],
    "relation": ["=", "<>", "<", ">", "<=", ">="],
    "function": ["ABS", "INT", "INT", "SGN", "SQR", "LOG", "EXP", "SIN", "COS", "TAN", "ATN"],
    "literal": NUMBERS,
    "small": ["1", "2", "3", "4", "5", "8", "10", "ABS(<v>)+1"],
    "v": ["A", "B", "I", "J", "D(<small>)", "E(<small>,1)"],
    "s": ["<text>", "<text>", "<w>", "<w>", "<w>", "<s>&<s>", "SEG$(<s>,<small>,<n>)", "STR$(<n>)", "CHR$(64+<small>)"],
    "text": STRINGS,
    "w": ["A$", "B$", "D$(<small>)"],
    "variable": ["<v>", "<w>"],
    "item": ["<n>", "<s>"],
    "list": [
        "<item>", "<item>", "<item><separator>", "<item><separator><list>", "TAB(<n>);<list>", "<separator><list>",
    ],
    "separator": [";", ";", ",", ": "],
    "datum": ["1", "-2.5", "WORD", '"A,B"', "", "<datum>,<datum>", "<datum>,<datum>"],
    "attributes": ["", ",INTERNAL", ",OUTPUT", ",INPUT", ",APPEND", ",RELATIVE,INTERNAL", ",FIXED <small>"],
    "name": FILES,
    "simple": [
        "<v>=<n>", "<v>=<n>", "<v>=<n>", "<w>=<s>", "<w>=<s>", "PRINT <list>", "PRINT <list>", "PRINT <list>",
        "PRINT <list>", "GOSUB <line>", "GOTO <line>", "RETURN", "ON <small> GOTO <line>,<line>,<line>",
        "ON <small> GOSUB <line>,<line>", "READ <variable>", "RESTORE", "RESTORE <line>", "RANDOMIZE <small>",
        "INPUT <variable>", "INPUT <s>:<variable>,<variable>", "CALL <call>", "CALL <call>", "<file>",
    ],
    "file": [
        "OPEN #1:<name><attributes>", "PRINT #1:<list>", "INPUT #1:<variable>", "PRINT #1,REC <n>:<list>",
        "RESTORE #1", "CLOSE #1", "DELETE <name>", "A=EOF(1)",
    ],
    "call": [
        "CLEAR", "HCHAR(<small>,<small>,42,<n>)", "VCHAR(<n>,<small>,64+<small>)", "GCHAR(<small>,<n>,<v>)",
        "CHAR(<literal>,<s>)", "COLOR(<small>,<small>,<n>)", "SCREEN(<n>)", "KEY(0,<v>,<v>)", "JOYST(1,A,B)",
        "SOUND(-<small>,440,<n>)",
    ],
    "statement": ["<simple>"] * 8 + ["IF <n> THEN <line>", "IF <n> THEN <line> ELSE <line>", "DATA <datum>", "REM X"],
}  # fmt: skip

EXTENDED = {
    "compound": ["MAX(<n>,<n>)", "MIN(<n>,<n>)", "NOT <n>", "<n> AND <n>", "<n> OR <n>", "<n> XOR <n>", "PI"],
    "s": ["RPT$(<s>,<small>)"],
    "option": ["AT(<n>,<n>)", "AT(<small>,<n>)SIZE(<n>)", "ERASE ALL", "AT(<small>,<small>)BEEP", "SIZE(-<small>)"],
    "simple": [
        "DISPLAY <option>:<list>", "DISPLAY <option>:<list>", "DISPLAY <option>:USING <s>:<item>",
        "PRINT USING <text>:<item>,<item>", "ACCEPT <option>:<variable>", "ACCEPT VALIDATE(DIGIT,<s>):<variable>",
        "LINPUT <w>", "<v>,<v>=<n>", "ON ERROR <line>", "ON ERROR <line>", "ON WARNING NEXT", "RETURN NEXT",
        "RETURN <line>", "CALL S(<n>,<s>)", "CALL S(<v>,<w>)", "CALL T(D())",
    ],
    "call": [
        "SPRITE(#<small>,65,<small>,<small>,<n>)", "MOTION(#<small>,0,0)", "LOCATE(#<small>,<n>,<small>)",
        "POSITION(#<small>,A,B)", "COINC(#1,#2,<n>,A)", "DISTANCE(#1,<small>,<n>,A)", "DELSPRITE(ALL)",
        "MAGNIFY(<small>)", "CHARSET", "ERR(A,B,I,J)",
    ],
    "branch": ["<line>", "<simple>", "<simple>", "<simple> :: <simple>", "IF <n> THEN <branch>"],
    "statement": ["<simple> :: <simple>"] * 3 + ["IF <n> THEN <branch>", "IF <n> THEN <branch> ELSE <branch>"] * 2,
}  # fmt: skip

RULES = {"ti": SHARED, "xb": {name: SHARED.get(name, []) + EXTENDED.get(name, []) for name in SHARED | EXTENDED}}
_DEEP = 7


def expand(template, rules, chance, depth=0):
    """Beyond a certain depth each rule gives its first template, which never leads back to it."""
    for name, choices in rules.items():
        while f"<{name}>" in template:
            choice = choices[0] if depth > _DEEP else chance.choice(choices)
            template = template.replace(f"<{name}>", expand(choice, rules, chance, depth + 1), 1)
    return template


def listing(chance, dialect, length):
    body = ["<statement>"] * length
    for counter in chance.sample("IJ", chance.randrange(3)):
        start, end = sorted(chance.randrange(len(body) + 1) for _ in range(2))
        body[start:end] = [f"FOR {counter}=<n> TO <small>", *body[start:end], f"NEXT {counter}"]
    body.insert(0, chance.choice(["DEF F(A)=A*2", "DEF F(X)=X<operator><small>"]))
    rules = RULES[dialect] | {"line": [str(100 + 10 * index) for index in range(1, len(body))]}
    if dialect == "xb":
        body += ["SUB S(A,A$) :: <v>=<n> :: PRINT <list>", "SUBEND", "SUB T(D()) :: D(<small>)=<n> :: SUBEND"]
    return [f"{100 + 10 * index} {expand(line, rules, chance)}" for index, line in enumerate(body)]
