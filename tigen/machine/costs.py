"""What the console's work costs: the table behind the modelled clock.

`tools/fit_costs.py` fits the figures to timed runs of the firmware and rewrites them here. `pricing` says how often
a statement pays each; those that depend on values, such as a string's length, are charged as the program runs.
"""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from tigen.basic.dialect import Dialect

MICROSECONDS = 1_000_000

# Microseconds in TI BASIC, in Extended BASIC, and in Extended BASIC with the 32K expansion.
TABLE: dict[str, tuple[int, int, int]] = {
    # RUN, and the pre-scan
    "start":               ( 636000,  517000,  517000),  # from RUN to the pre-scan
    "finish":              ( 100000,  100000,  100000),  # from the last statement to the prompt
    "scan_line":           (   5000,    1000,    1000),  # each line
    "scan_off_line":       (      0,     400,     400),  # each line after !@P-
    "scan_remark":         (   5000,       0,       0),  # a remark
    "scan_data":           (   1000,       0,       0),  # DATA or IMAGE
    "scan_statement":      (   2000,    1000,    1000),  # any other statement
    "scan_call":           (  10000,    4000,    4000),  # a CALL's name
    "scan_new_call":       (      0,   10000,   10000),  # the first CALL of a name
    "scan_token":          (   3000,    1200,    1200),  # each keyword, operator or bracket
    "scan_constant":       (   3000,    1200,    1200),  # each number, string or line number
    "scan_name":           (  12000,    8000,    8000),  # each mention of a name
    "scan_letter":         (   1000,    1000,    1000),  # each letter of it
    "scan_symbol_passed":  (    100,     100,     100),  # each symbol passed in looking it up
    "scan_new_name":       (  20000,   10000,   10000),  # the first mention of a name
    "scan_new_array":      (  20000,   10000,   10000),  # and if it is an array
    "scan_dimension":      (   5000,    5000,    5000),  # each of its dimensions
    "scan_number_element": (    670,     680,     680),  # each element of a numeric array
    "scan_string_element": (    170,     170,     170),  # each element of a string array
    "scan_def":            (  20000,   20000,   20000),  # a DEF
    "scan_sub":            (      0,   20000,   20000),  # a SUB
    "scan_loop":           (   1000,    1000,    1000),  # a FOR or NEXT
    # Moving through the program
    "line":                (    400,     700,     700),  # entering a line
    "joined":              (      0,     300,     300),  # passing `::`
    "line_passed":         (     55,      85,      85),  # each line after a jump's target
    "goto":                (    200,     300,     300),  # GOTO
    "gosub":               (    400,     600,     600),  # GOSUB
    "return_":             (    300,     500,     500),  # RETURN
    "on":                  (    500,     500,     500),  # ON
    "on_choice":           (    240,     400,     400),  # each line number that it passes
    "if_":                 (    500,     500,     500),  # IF
    "skip_token":          (    100,     120,     120),  # each token of a branch not taken
    "for_":                (  18000,    5000,    5000),  # FOR
    "for_step":            (   2000,    1000,    1000),  # its STEP
    "next":                (   1600,    2000,    2000),  # NEXT
    "loop_skip_line":      (   3000,    1000,    1000),  # each line of a loop that runs no times
    "loop_skip_token":     (   1000,     150,     150),  # each token of it
    "def_call":            (  45000,   48000,   48000),  # calling a DEF
    "def_argument":        (  10000,   10000,   10000),  # and passing its argument
    "sub_call":            (      0,    4000,    4000),  # calling a SUB
    "sub_argument":        (      0,     800,     800),  # each argument
    "subend":              (      0,     500,     500),  # SUBEND or SUBEXIT
    "call_name_passed":    (      0,     100,     100),  # each subprogram passed in looking up a CALL
    "passed":              (      0,       0,       0),  # passing over a DEF, DIM or OPTION BASE
    # Variables and constants
    "assign":              (    800,    1100,    1100),  # each numeric variable assigned
    "assign_string":       (   8000,    2500,    2500),  # each string variable assigned
    "assign_temporary":    (  -5000,   -1000,   -1000),  # less, if the string is new and need not be copied
    "let":                 (    100,     100,     100),  # the word LET
    "variable":            (    700,     900,     900),  # each use of a name
    "letter":              (     80,     110,     110),  # each letter of it
    "symbol_passed":       (     70,      70,      70),  # each name that first appears later in the listing
    "symbol_same_length":  (     60,      60,      60),  # and if that is of the same length
    "symbol_same_letter":  (     30,      30,      30),  # and for each leading letter that they share
    "string_variable":     (      0,       0,       0),  # the value of a string variable
    "element":             (    300,     300,     300),  # an array's element
    "subscript":           (   1000,    1400,    1400),  # each subscript
    "number":              (    500,     600,     600),  # a number
    "digit":               (    170,     190,     190),  # each character of it
    "zero":                (   -400,    -400,    -400),  # less, if it is 0
    "string":              (   8000,       0,       0),  # a string constant
    "string_letter":       (     85,     100,     100),  # each character of it
    # Operators
    "brackets":            (   1900,     300,     300),  # a pair of brackets
    "negate":              (   1400,     300,     300),  # a sign
    "add":                 (   1700,    1900,    1900),  # +
    "subtract":            (   1700,    1900,    1900),  # -
    "multiply":            (   1700,    1900,    1900),  # *
    "multiply_long":       (   1500,    1500,    1500),  # and if it is of RND or a quotient, with all seven digits
    "divide":              (   4900,    5000,    5000),  # /
    "power":               (  57000,   12000,   12000),  # ^
    "power_fraction":      ( 320000,  550000,  550000),  # and if the exponent is written with a point
    "compare":             (   1000,    1200,    1200),  # a relation
    "compare_double":      (     80,     100,     100),  # and if it has two signs
    "compare_strings":     (      0,       0,       0),  # and if it is between strings
    "logic":               (      0,    1700,    1700),  # AND, OR or XOR
    "not_":                (      0,     900,     900),  # NOT
    "concatenate":         (  17000,   15000,   15000),  # &
    # Functions
    "abs":                 (   4500,     600,     600),
    "asc":                 (   6500,    3500,    3500),
    "atn":                 ( 155000,  200000,  200000),
    "chr":                 (  13000,   10000,   10000),
    "cos":                 ( 150000,  165000,  165000),
    "eof":                 (  20000,   20000,   20000),
    "exp":                 ( 165000,  190000,  190000),
    "int":                 (  17000,    1200,    1200),
    "len":                 (   6500,    3200,    3200),
    "log":                 ( 182000,  102000,  102000),
    "max":                 (      0,    6700,    6700),
    "min":                 (      0,    7400,    7400),
    "pi":                  (      0,    1100,    1100),
    "pos":                 (  18000,   15000,   15000),
    "rec":                 (      0,   10000,   10000),
    "rnd":                 (  10000,   65000,   65000),
    "rpt":                 (      0,   20000,   20000),
    "seg":                 (  24000,   22000,   22000),
    "sgn":                 (   6000,     700,     700),
    "sin":                 ( 122000,   61000,   61000),
    "sqr":                 ( 111000,   57000,   57000),
    "str":                 (  87000,   13000,   13000),
    "tan":                 ( 300000,  540000,  540000),
    "val":                 (  18000,   14000,   14000),
    # Strings and DATA, by the amount of work
    "string_byte":         (     85,     100,     100),  # each character copied
    "compare_byte":        (    100,     100,     100),  # each character compared
    "pos_byte":            (   2800,    2800,    2800),  # each place that POS passes
    "rpt_copy":            (      0,    2000,    2000),  # each copy that RPT$ makes
    "format_digit":        (   1000,    1000,    1000),  # each character of a number turned into text
    "val_byte":            (    200,     200,     200),  # each character that VAL reads
    "collect":             (  10000,   10000,   10000),  # collecting garbage
    "collect_string":      (   1000,    1000,    1000),  # each live string then
    "randomize":           (   1000,    2000,    2000),  # RANDOMIZE
    "randomize_seed":      (   1000,    1000,    1000),  # and with a seed
    "read":                (   2000,    2000,    2000),  # READ
    "read_number":         (  24000,   20000,   20000),  # each number read
    "read_string":         (  22000,   19000,   19000),  # each string read
    "read_byte":           (    100,     100,     100),  # each character of either
    "data_line_passed":    (   3000,    3000,    3000),  # each line passed in looking for the next DATA
    "restore":             (  11000,   17000,   17000),  # RESTORE
    "restore_line_passed": (   1300,    3900,    3900),  # each line before its target
    # The screen and the keyboard
    "print":               (   5000,    5000,    5000),  # PRINT or DISPLAY
    "print_string":        (   5000,    5000,    5000),  # each string printed
    "print_number":        (  95000,   15000,   15000),  # each number printed
    "print_byte":          (   2000,      70,      70),  # each character printed
    "print_separator":     (   1000,    1000,    1000),  # a semicolon, comma or colon
    "tab":                 (  10000,    5000,    5000),  # TAB
    "tab_byte":            (   1000,    1000,    1000),  # each column that TAB or a comma passes
    "scroll":              (  69000,   68000,   68000),  # scrolling
    "display_at":          (      0,   33000,   33000),  # AT
    "display_size":        (      0,    8000,    8000),  # SIZE
    "display_erase":       (      0,   10000,   10000),  # ERASE ALL
    "display_beep":        (      0,    2000,    2000),  # BEEP
    "display_row":         (      0,   10000,   10000),  # each further row that DISPLAY AT fills
    "display_blank":       (      0,      50,      50),  # each cell that it blanks
    "using":               (      0,   15000,   15000),  # USING
    "using_value":         (      0,   15000,   15000),  # each value it formats
    "input":               ( 100000,  100000,  100000),  # INPUT, LINPUT or ACCEPT
    "input_value":         (  30000,   30000,   30000),  # each value taken
    "poll":                (   5000,    5000,    5000),  # each keyboard scan meanwhile
    "file":                ( 100000,  100000,  100000),  # a statement on a file, without the drive's own time
    # Subprograms
    "call_char":           (  96000,   75000,   75000),
    "call_charpat":        (      0,   60000,   60000),
    "call_charset":        (      0,  400000,  400000),
    "call_clear":          (  36000,   16000,   16000),
    "call_coinc":          (      0,   25000,   25000),
    "call_color":          (  43000,    4000,    4000),
    "call_delsprite":      (      0,   11000,   11000),
    "call_distance":       (      0,   40000,   40000),
    "call_err":            (      0,   20000,   20000),
    "call_gchar":          (  44000,   15000,   15000),
    "call_hchar":          (  44000,   15000,   15000),
    "call_joyst":          (  46000,   20000,   20000),
    "call_key":            (  39000,   19000,   19000),
    "call_locate":         (      0,    4000,    4000),
    "call_magnify":        (      0,    8000,    8000),
    "call_motion":         (      0,    4000,    4000),
    "call_pattern":        (      0,    4000,    4000),
    "call_position":       (      0,    4000,    4000),
    "call_screen":         (  34000,    7000,    7000),
    "call_sound":          (  46000,   26000,   26000),
    "call_sprite":         (      0,    4000,    4000),
    "call_vchar":          (  44000,   15000,   15000),
    "call_other":          (  40000,   20000,   20000),  # any other
    "color_group":         (      0,    9000,    9000),  # each set or sprite in one COLOR
    "locate_group":        (      0,   12000,   12000),  # each sprite in one LOCATE
    "motion_group":        (      0,   18000,   18000),  # each sprite in one MOTION
    "pattern_group":       (      0,    9000,    9000),  # each sprite in one PATTERN
    "position_group":      (      0,   15000,   15000),  # each sprite in one POSITION
    "sprite_group":        (      0,   18000,   18000),  # each sprite in one SPRITE
    "sprite_velocity":     (      0,   10000,   10000),  # and if it is set moving
    "repeats":             (   3000,    3000,    3000),  # the count of an HCHAR or VCHAR
    "hchar_cell":          (   1070,    1070,    1070),  # each repeat of HCHAR
    "vchar_cell":          (   1600,    1600,    1600),  # each repeat of VCHAR
    "char_digit":          (    300,     400,     400),  # each digit of a pattern
    "char_pattern":        (      0,   65000,   65000),  # each character after the first that CHAR defines
    "sound_tone":          (  22000,   15000,   15000),  # each tone
    "sound_noise":         (  15000,   10000,   10000),  # a noise
    "sound_gap":           (  17000,   17000,   17000),  # from the end of one sound to the start of one that waited
}  # fmt: skip


class Rates:
    """One column of the table, as attributes. Times are whole ticks, of which `second` make a second."""

    def __init__(self, dialect: Dialect, ticks: Mapping[str, int], second: int = MICROSECONDS) -> None:
        self.dialect = dialect
        self.ticks = ticks
        self.second = second
        self.frame = second // MICROSECONDS * (MICROSECONDS // 60)
        vars(self).update(ticks)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> int: ...


def column(dialect: Dialect, ram32k: bool = False) -> int:
    return 0 if dialect is Dialect.TI else 2 if ram32k else 1


@cache
def rates(dialect: Dialect, ram32k: bool = False) -> Rates:
    index = column(dialect, ram32k)
    return Rates(dialect, {name: figures[index] for name, figures in TABLE.items()})
