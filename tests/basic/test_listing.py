import codecs

import pytest

from tests.basic.vectors import TI, XB, each, rows, typed
from tigen.basic.detect import guess_dialect, listing_dialect
from tigen.basic.dialect import Dialect
from tigen.basic.lister import list_line
from tigen.basic.listing import read_listing

CLEAN = """\
100 CALL CLEAR
110 A=-1
120 IF A<>1 THEN 140
130 PRINT "IT'S  A";A;"TO GO"
140 ON A+2 GOTO 100,110,120,130,150,100,110,120,130,150,100,110,120,130,150,100,110,120,130
150 END
"""
PROGRAM = typed(CLEAN)


def read(text, dialect=None):
    return read_listing(text, "game.bas", dialect)


def said(listing):
    return "\n".join(f"{item.place}: {item.severity}: {item.message}" for item in listing.findings)


def wrapped(text, width, trim=False, margin=""):
    pieces = [line[at : at + width] for line in text.splitlines() for at in range(0, len(line), width)]
    return "".join(margin + (piece.rstrip() if trim else piece) + "\n" for piece in pieces)


def each_row(change):
    return "".join(change(row) + "\n" for row in CLEAN.splitlines())


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", "\n \t\n\n"),
        CLEAN.rstrip(),
        CLEAN + "\x1a",
        CLEAN.replace("\n", "\0\0\n"),
        CLEAN.rstrip() + "\x1a\x1a\0\0",
        CLEAN.replace("CALL CLEAR", "call Clear").replace("THEN", "then").replace("A=", "a="),
        each_row(lambda row: f"\t  {row}  "),
        each_row(lambda row: row.replace(" ", "\t", 1)),
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    ],
    ids=lambda data: "",
)
def test_saved_another_way_it_is_the_same_with_nothing_to_say(data):
    listing = read(data)
    assert (listing.program, listing.findings) == (PROGRAM, ())


CURLY = CLEAN.replace(' "', " \u201c").replace('";', "\u201d;").replace(';"', ";\u201c").replace('"\n', "\u201d\n")


@pytest.mark.parametrize(
    ("data", "note"),
    [
        (CURLY, "4:11: note: read curly quotes"),
        (CURLY.encode("cp1252"), "curly quotes"),
        (CLEAN.replace("'", "\u2019"), "curly apostrophes"),
        (CLEAN.replace("-", "\u2013"), "2:7: note: read dashes"),
        (CLEAN.replace(" ", "\xa0"), "no-break spaces"),
        (CLEAN.replace("<>", "&lt;&gt;"), "3:9: note: read HTML entities"),
        (CLEAN.replace('"', "&quot;").replace("'", "&#39;"), "HTML entities"),
        (each_row(lambda row: f"\x1b[1;31m{row}\x1b[0m"), "markup"),
        (f"[code]{CLEAN.rstrip()}[/code]", "markup"),
        (f"Try this:\n```basic\n{CLEAN}```\n2 more to come", "markup"),
        (f"```\n{CLEAN[:15]}```\nand then\n```\n{CLEAN[15:]}```", "ignored text"),
        (each_row(lambda row: ">" + row), "dropped the >"),
        (each_row(lambda row: "> > " + row), "(and 5 more like it)"),
        (f" TI BASIC READY\n>LIST\n{CLEAN}>RUN\n", "ignored text"),
        (f"DICE GAME\n=========\n\n{CLEAN}\n-- \nBob, 1983", "1:1: note: ignored text"),
        (f"1983 DICE GAME\n{CLEAN}", "1:1: warning: took this for a title or a signature, and not for line 1983"),
        (f"5 DICE\nby Bob\n{CLEAN}", "not for line 5"),
        (f"12/03/1983\n{CLEAN}\n1984 Bob Smith", "not for line 1984"),
        (CLEAN.replace("130 P", "# page 2\n130 P"), "ignored text"),
        *((wrapped(CLEAN, width, trim), f"wrapped at {width}") for width in (28, 80) for trim in (False, True)),
        (wrapped(CLEAN, 28, margin="  "), "wrapped at 28"),
        (wrapped(CLEAN, 28, margin="> "), "wrapped at 28"),
        (wrapped(CLEAN, 28).replace("\n", "\n\n"), "wrapped at 28"),
        (f"1983 A DICE GAME WITH A RATHER LONG TITLE\n{wrapped(CLEAN, 28)}", "wrapped at 28"),
        ("110 STOP\n" + CLEAN, "3:1: warning: line 110 is here twice, and this replaces the one on row 1"),
        (CLEAN[15:] + CLEAN[:15], "line 100 is out of order"),
        (CLEAN + "160 STOP\n160", "deletes its line"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_each_repair_gives_the_same_and_is_told(data, note):
    listing = read(data)
    assert (listing.program, listing.errors) == (PROGRAM, [])
    assert note in said(listing)


@pytest.mark.parametrize("width", [28, 80])
@pytest.mark.parametrize("trim", [False, True])
def test_a_wrap_may_fall_anywhere(width, trim):
    for shift in range(width):
        text = f"10 IF {'A+' * (shift // 2)}{'AB'[: 1 + shift % 2]}>=12 THEN 20 ELSE 30\n"
        text += f'20 PRINT "{"X" * shift}    40 END   ";1000;"{"Y" * (80 - shift)}"\n30 END\n'
        listing = read(wrapped(text, width, trim))
        assert (listing.program, listing.errors) == (typed(text), []), shift


def test_a_wrapped_line_with_a_fault_is_joined_all_the_same():
    listing = read('10 PRINT "A LONG GREETING";A\nB(\n20 END')
    assert [(str(error.place), error.message[:17]) for error in listing.errors] == [
        ("game.bas:2:3", "line 10: expected")
    ]


def test_where_two_readings_parse_the_place_is_named():
    listing = read('100 REM TO STOP IT, TYPE IN \n200 END\n300 PRINT "A VERY LONG GREET\nING"')
    assert "2:1: error: this row could be line 200, or more of line 100" in said(listing)
    assert read("100 REM TO STOP IT, TYPE IN \n\n200 END\n").findings == ()


def test_a_remark_as_wide_as_the_screen_does_not_swallow_the_next_line():
    text = f"100 REM {'*' * 20}\n110 PRINT A\n120 END"
    assert (read(text).program, read(text).errors) == (typed(text), [])
    assert "PRNT is not a statement" in said(read(text.replace("PRINT", "PRNT")))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('10 PRNT "A" +* ((\n20 END', "1:4: error: line 10: PRNT is not a statement"),
        ("10 END\n20 PRNT A", "2:4: error"),
        ("10 A=(1+2", "1:10: error: line 10: expected"),
        ('10 END\n20 PRINT "A', "2:10: error: this string has no closing quote"),
        ("0 END\n10 END", "1:1: error: a line number must be"),
        ("10 END\n70000 END", "2:1: error: a line number must be"),
        ("10 END\n" + "9" * 5000, "2:1: error"),
        ("", "no BASIC line"),
        ("Dear Bob,\nhello", "no BASIC line"),
        ("10 A=1\nPRINT A\n30 END", "2:1: error: this row has no line number"),
        ('10 A=1\nPRINT "A"', "2:1: error: this row has no line number"),
        ("10 IF SCORE>HIGHEST THEN 100\nELSE 200 \n".replace("SCORE", "THESCORE"), "2:1: error"),
        (f'10 PRINT "{"X" * 252}"', "at most 254 bytes"),
        ('10 PRINT "\u03a9"', "1:11: error: the TI has no character"),
        ("10 A=&lt;&lt;", "1:6: error"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_an_error_at_its_place(text, error):
    assert error in said(read(text))


def test_all_faults_are_found_in_one_reading():
    listing = read('10 PRNT (A)\n20 PRINT "A\n30 END\n40 GOTO', XB)
    assert [error.place.line for error in listing.errors] == [1, 2, 4]
    assert ([line.number for line in listing.program.lines], listing.refused) == ([10, 30, 40], (20,))


def test_a_line_too_long_to_type_is_a_warning():
    listing = read(f'10 PRINT "{"X" * 251}"')
    assert len(listing.program.lines[0].tokens) == 254
    assert "warning: line 10 is too long to type" in said(listing)


def test_a_title_that_parses_is_not_silently_a_line():
    assert "out of order, after line 1983" in said(read(f"1983 DATA DISK\n{CLEAN}"))


def test_strings_stay_as_they_are():
    text = '10 PRINT "SAY ""GOTO 5"" :: ! &lt; [code] > \\x41 \\n"\n20 REM &lt;'
    assert (read(text).program, read(text).findings) == (typed(text), ())
    assert read('10 PRINT "SAY \u201cHI\u201d"').program == typed('10 PRINT "SAY ""HI"""')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_accent_is_the_same_code_in_every_encoding(encoding):
    listing = read('10 PRINT "\xe9\u20ac"'.encode(encoding))
    assert listing.program == typed('10 PRINT "\xe9\x80"')
    assert "stored as character 233" in said(listing)


def test_spaces_that_pad_every_row_are_no_part_of_a_remark():
    assert read("10 REM DICE   \n20 END  \n").program == typed("10 REM DICE\n20 END")
    assert read("10 REM DICE   \n20 A = 1\n").program == typed("10 REM DICE   \n20 A=1")


def test_an_accent_may_be_stored_apart_from_its_letter():
    assert read('10 PRINT "e\u0301"').program == typed('10 PRINT "\xe9"')


def test_a_token_is_found_in_the_file_through_repairs_and_wraps():
    listing = read("title\n10 IF A&lt;&gt;B THEN 20\n")
    assert str(listing.place(10, 4)) == "game.bas:2:16"
    assert str(read(wrapped(CLEAN, 28)).place(140, 23)) == "game.bas:7:5"


def test_what_ti_basic_lists_reads_back_to_the_space():
    program = typed("10 REM DICE\n20 REM\n30 REM**\n40 END")
    assert read("\n".join(list_line(line, TI) for line in program.lines)).program == program


@each("tokens", lambda row: not row.get("quirk"))
def test_every_sound_line_is_read_as_the_editor_takes_it(row):
    listing = read(row["source"], Dialect(row["dialect"]))
    assert ([line.tokens.hex() for line in listing.program.lines], listing.errors) == ([row["tokens"]], [])


@pytest.mark.parametrize(
    ("line", "dialect"),
    [
        ('PRINT "C"::"D"', TI),
        ('PRINT "C"::', TI),
        ('PRINT "! AND ::"', TI),
        ("MAX=5\n20 PI=3\n30 PRINT PI", TI),
        ("REM A :: B AND C!", TI),
        ('CALL CHAR(159,"FF")', TI),
        ("A=1 :: B=2", XB),
        ("PRINT A :: B=2", XB),
        ("PRINT PI", XB),
        ('DISPLAY AT(1,1):"A"', XB),
        ("IF A THEN B=1", XB),
        ("A,B=1", XB),
        ("END ! BYE", XB),
        ("CALL MAGNIFY(2)", XB),
        ("CALL COLOR(0,2,2)", XB),
        ('CALL CHAR(65,"F",66,"F")', XB),
        ("DIM A(1,1,1,1)", XB),
        ("CALL ROLL\n20 SUB ROLL\n30 SUBEND", XB),
        ("GOTO 10 :: A,B :: CALL HCHAR", XB),
    ],
)
def test_the_dialect_is_worked_out(line, dialect):
    listing = read("10 " + line)
    assert (listing.dialect, listing.program, listing.errors) == (dialect, typed("10 " + line, dialect), [])
    assert guess_dialect(listing.program) is dialect


def test_remarks_show_which_editor_saved_a_program():
    text = "\n".join(rows("programs")["ti/programs/dice"]["program"])
    assert [listing_dialect(typed(text, dialect), TI) for dialect in (TI, XB)] == [TI, XB]


@pytest.mark.parametrize(
    "row",
    [
        *('PRINT "C"', "CALL SOUND(100,440,0)", "call clear", "x=1", "RETURN", "DATA 1,2", "A=1 :: B=2", "> PRINT A"),
        *('PRINT "open', "IF A THEN again", "GOSUB roll", 'again: PRINT "C"', "CALL HCHAR(1,"),
        *('* 20 PRINT "C"', "I00 CALL CLEAR"),
    ],
)
@pytest.mark.parametrize(
    "page", ['10 PRINT "A"\n\n{}\nby Bob', '{}\nDICE\n\n10 PRINT "A"', "```\n10 END\n```\nand then\n```\n{}\n```"]
)
def test_a_row_that_reads_as_basic_is_never_taken_for_prose(page, row):
    text = page.format(row)
    errors = [(error.place.line, error.message) for error in read(text).errors]
    assert errors == [(text.split("\n").index(row) + 1, "this row has no line number")]


@pytest.mark.parametrize("row", ['20: PRINT "C"', "20. GOTO 10", "20) A=1"])
def test_a_line_with_a_slip_after_its_number_is_no_signature(row):
    assert [error.place.line for error in read(f"10 END\n\n{row}").errors] == [3]


@pytest.mark.parametrize("row", ["Have fun!", "If you like it, write to me.", "FOR THE TI-99/4A", "Call me any time"])
def test_prose_that_starts_like_a_statement_is_still_prose(row):
    assert read(f"{row}\n\n10 END\n\n{row}").errors == []


@pytest.mark.parametrize(
    "names",
    [
        "100 GOTO 130\n110 A,B,C",
        "100 CALL CLEAR :: GO TO 130\n105 DATA 1\n110 A$,B(1) :: CALL KEY :: CALL SOUND()\n115 X :: Y",
        "100 GOTO 130 :: A,B\n110 C,D",
    ],
)
def test_a_list_of_names_for_the_pre_scan_is_kept(names):
    text = f"{names}\n120 !@P-\n130 PRINT A"
    listing = read(text)
    assert (listing.program, listing.dialect, listing.findings) == (typed(text, XB), XB, ())
    assert read(wrapped(text, 28)).program == listing.program


@pytest.mark.parametrize(
    "start", ["100 A=1\n110 A,B", "100 IF A THEN 130\n110 A,B", "100 GOTO 110\n110 A,B", '100 GOTO 130\n110 PRNT "A"']
)
def test_a_list_that_would_run_is_an_error_and_so_is_a_slip(start):
    assert [error.place.line for error in read(f"{start}\n120 !@P-\n130 END").errors] == [2]


def test_a_list_with_no_pre_scan_switch_may_be_a_slip():
    listing = read("100 GOTO 100\n110 RETRUN")
    assert said(listing).startswith("game.bas:2:1: warning: line 110 is only a list of names")
    assert listing.errors == []


@pytest.mark.parametrize(
    "rows",
    [
        "100 IF A>\n200 THEN 110",
        "100 IF A>\n200 THEN\n110 ELSE\n110",
        "100 GOTO\n110",
        "100 ON A GOTO 100,\n110,110",
        "100 PRINT A;\n2*B",
        "100 DATA 1,\n2,3",
        "100 CALL SOUND(100,\n440,0)",
        '100 PRINT "YOU WIN\n200 POINTS"',
    ],
)
@pytest.mark.parametrize("row_end", ["\n", " \r\n\r\n"])
def test_a_line_wrapped_before_a_number_is_joined_if_only_that_parses(rows, row_end):
    listing = read(f"{rows}\n110 END".replace("\n", row_end))
    assert (listing.program, listing.errors) == (typed(rows.replace("\n", " ") + "\n110 END"), [])
    assert "wrapped just before a number" in said(listing)


@pytest.mark.parametrize(
    "text",
    [
        "100 IF A>\n200 END",
        "100 REM DICE\n110 PRNT A",
        "100 DATA 1,\n110 PRNT A",
        "100 GOTO 100 :: A\n110 B=(",
        '100 PRINT "A\n110 PRINT B"',
    ],
)
def test_a_join_never_hides_a_mistake(text):
    assert read(text).errors
    assert "joined" not in said(read(text))


def test_a_line_is_not_taken_for_sound_because_one_like_it_was():
    rows = ['10 CALL SAY(,"A")', '20 CALL SOUND(,"A")', "30 PRINT A;1", "40 PRINT B;2", "50 PRINT B 2", '60 A$="="']
    listing = read_listing("\n".join([*rows, '70 A$"=""="']), "a.bas", Dialect.XB)
    assert [error.place.line for error in listing.errors] == [2, 5, 7]
