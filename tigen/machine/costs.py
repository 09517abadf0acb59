"""What the console's work costs: the table behind the modelled clock.

`tools/fit_costs.py` fits the figures to timed runs of the firmware and rewrites them here. `pricing` says how often
a statement pays each; those that depend on values, such as a string's length, are charged as the program runs.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from tigen.basic.dialect import Dialect

MICROSECONDS = 1_000_000
_FRAME_SECONDS = 0.016714

# Microseconds in TI BASIC, in Extended BASIC, and in Extended BASIC with the 32K expansion.
TABLE: dict[str, tuple[int, int, int]] = {
    # RUN, and the pre-scan
    "start":               ( 226002,  109811,  111259),  # from RUN to the pre-scan
    "finish":              ( 491468,  507174,  501184),  # from the last statement to the prompt
    "scan_line":           (   2827,     506,     387),  # each line
    "scan_data_search":    (   4898,       0,       0),  # and if no DATA has come yet
    "scan_off_line":       (      0,     311,     483),  # each line after !@P-
    "scan_remark":         (   2287,     526,     410),  # a remark
    "scan_data":           (   4145,    1034,    1030),  # DATA or IMAGE
    "scan_statement":      (   6260,     260,     244),  # any other statement
    "scan_call":           (   3184,   13160,   12913),  # a CALL's name
    "scan_new_call":       (      0,    6188,    9118),  # the first CALL of a name
    "scan_token":          (   2576,     221,     331),  # each keyword, operator or bracket
    "scan_constant":       (   3303,     235,     847),  # each number, string or line number
    "scan_name":           (   8737,    8535,    8479),  # each mention of a name
    "scan_letter":         (   1893,    1624,    1881),  # each letter of it
    "scan_element":        (      0,       0,       0),  # and if it has subscripts
    "scan_subscript":      (  10010,   10002,    8207),  # and for each of them
    "scan_symbol_passed":  (    110,     105,     145),  # each symbol passed in looking it up
    "scan_new_name":       (  17470,   14050,   19255),  # the first mention of a name
    "scan_new_array":      (      0,    1423,    3593),  # and if it is an array
    "scan_dimension":      (   7723,   17243,   13898),  # each of its dimensions
    "scan_number_element": (    631,     610,     221),  # each element of a numeric array
    "scan_string_element": (    160,     162,     166),  # each element of a string array
    "scan_def":            (      0,    4637,   39898),  # a DEF
    "scan_parameter":      (  31800,   39533,   74794),  # its parameter
    "scan_sub":            (      0,   22588,   26583),  # a SUB
    "scan_sub_parameter":  (   1000,   16289,   17062),  # each of its parameters
    "scan_loop":           (      0,     314,    1133),  # a FOR or NEXT
    # Moving through the program
    "line":                (    396,     629,     583),  # entering a line
    "joined":              (    109,     276,     295),  # passing `::`
    "line_passed":         (     54,      83,      74),  # each line after a jump's target
    "goto":                (    139,     303,     299),  # GOTO
    "gosub":               (    299,     647,     613),  # GOSUB
    "return_":             (    299,     647,     613),  # RETURN
    "on":                  (    455,     748,     783),  # ON
    "on_choice":           (    246,     425,     317),  # each line number that it passes
    "if_":                 (    286,     311,     306),  # IF
    "skip_token":          (    100,     181,     162),  # each token of a branch not taken
    "for_":                (  17243,    4706,    4921),  # FOR
    "for_step":            (   1306,      81,       0),  # its STEP
    "for_frame":           (   1387,      78,      45),  # each entry on the stack, which it searches for its variable
    "next":                (   1716,    2274,    2165),  # NEXT
    "loop_skip_line":      (   4539,     426,     392),  # each line of a loop that runs no times
    "loop_skip_token":     (     55,     229,     200),  # each token of it
    "def_call":            (  44779,   46018,   48369),  # calling a DEF
    "def_argument":        (   7968,   10492,   12843),  # and passing its argument
    "sub_call":            (      0,    2242,    2342),  # calling a SUB
    "sub_argument":        (      0,     706,     725),  # each argument
    "sub_value":           (   1000,    3207,    3089),  # and if it is passed by value
    "subend":              (      0,    2242,    2342),  # SUBEND or SUBEXIT
    "on_event":            (   1000,    6416,    6466),  # ON ERROR, WARNING or BREAK
    "declaration":         (   3524,   28954,   28789),  # passing over a DEF, DIM or OPTION BASE
    # Variables and constants
    "assign":              (    612,     840,     873),  # each numeric variable assigned
    "assign_string":       (    715,    1221,    1339),  # each string variable assigned
    "string_copy":         (   6807,    1208,     960),  # and if the value is a variable, which must be copied
    "let":                 (     56,      88,      88),  # the word LET
    "variable":            (    562,     772,     770),  # each use of a name
    "letter":              (     97,     126,     125),  # each letter of it
    "symbol_passed":       (     68,      66,      72),  # each name that first appears later in the listing
    "symbol_same_length":  (     61,      62,      69),  # and if that is of the same length
    "symbol_same_letter":  (     19,      19,      16),  # and for each leading letter that they share
    "element":             (    146,      84,      38),  # an array's element
    "subscript":           (    900,    1120,    1153),  # each subscript
    "number":              (    355,     497,     450),  # a number
    "digit":               (    170,     190,     167),  # each character of it
    "nonzero":             (    391,     429,     369),  # and if it is not 0
    "string":              (   9035,     310,     256),  # a string constant
    "string_nonempty":     (   1415,     544,     682),  # and if it is not empty
    "string_letter":       (     78,     123,      56),  # each character of it
    # Operators
    "brackets":            (   1858,     304,     568),  # a pair of brackets
    "negate":              (   1412,     303,     341),  # a sign
    "add":                 (   1449,    1616,    1530),  # +
    "subtract":            (   1460,    1704,    1614),  # -
    "multiply":            (   1479,    1614,    1575),  # *
    "multiply_digit":      (     97,      98,      88),  # and, of fractions, for each pair of digits
    "divide":              (    930,    1096,    1157),  # /
    "divide_nonzero":      (   2004,    2077,    1982),  # and if it is not of 0
    "divide_digit":        (   1272,    1212,    1209),  # and then for each digit of the divisor
    "power":               (   8472,     489,    1203),  # ^
    "power_whole":         (   6250,       0,       0),  # and if the exponent is whole and not 0
    "power_step":          (  14213,    3812,    3907),  # and then for each multiplication
    "power_fraction":      ( 330000,  182407,  182407),  # or, if the exponent is not whole
    "compare":             (    854,    1022,    1092),  # a relation
    "compare_double":      (     77,     126,     121),  # and if it has two signs
    "compare_strings":     (    149,     211,      61),  # and if it is between strings
    "logic":               (      0,    1498,    1480),  # AND, OR or XOR
    "not_":                (      0,     571,     628),  # NOT
    "concatenate":         (  19054,   13934,   14254),  # &
    # Functions
    "abs":                 (   4399,     607,     609),
    "asc":                 (   6942,    3785,    3510),
    "atn":                 ( 138401,   81037,   80020),
    "chr":                 (  15102,    9493,    9352),
    "cos":                 ( 130388,   66645,   67269),
    "eof":                 (  20000,   20000,   20000),
    "exp":                 ( 149593,   71212,   77259),
    "int":                 (   7872,    1215,    1176),
    "int_nonzero":         (   9085,    1000,    1000),  # and if the result is not 0
    "len":                 (   6399,    3004,    2955),
    "log":                 ( 182115,  102307,  103742),
    "max":                 (      0,    6568,    6568),
    "min":                 (      0,    7308,    7308),
    "pi":                  (      0,    1689,    1689),
    "pos":                 (  19712,   16800,   17080),
    "rec":                 (      0,   10000,   10000),
    "rnd":                 (  10250,   65404,   65936),
    "rpt":                 (      0,   11635,   11858),
    "seg":                 (  25147,   20116,   19227),
    "sgn":                 (   5959,     707,     707),
    "sin":                 ( 123033,   61317,   62290),
    "sqr":                 ( 110879,   56682,   57340),
    "str":                 (  29232,   10972,   11450),
    "tan":                 ( 262096,  136765,  136765),
    "val":                 (  17881,   13785,   13938),
    # Strings and DATA, by the amount of work
    "string_byte":         (     84,      95,      94),  # each character copied
    "compare_byte":        (    122,     139,      99),  # each character compared
    "pos_byte":            (   2767,    2764,    2795),  # each place that POS passes
    "rpt_copy":            (      0,    2214,    2042),  # each copy that RPT$ makes
    "format_nonzero":      (  60735,    2518,    2511),  # turning a number other than 0 into text
    "val_byte":            (    236,     240,     198),  # each character that VAL reads
    "collect":             (  75639,   16010,   16010),  # collecting garbage
    "collect_string":      (   6870,    2009,    2009),  # each live string then
    "randomize":           (   1038,    9709,    9809),  # RANDOMIZE
    "randomize_seed":      (   1181,   11808,   11808),  # and with a seed
    "read":                (    241,    1372,    2406),  # READ
    "read_number":         (  24410,   20521,   21841),  # each number read
    "read_string":         (  21444,   16571,   17634),  # each string read
    "read_byte":           (     25,      19,      33),  # each character of either
    "data_line_passed":    (   4628,    6984,    7276),  # each line passed in looking for the next DATA
    "restore":             (   9320,   15403,   15514),  # RESTORE
    "restore_line":        (    811,     275,   10633),  # and with a line number
    "restore_line_passed": (   1262,    3791,    3983),  # each line before its target
    # The screen and the keyboard
    "print":               (   5024,    7161,    7374),  # PRINT or DISPLAY
    "print_string":        (   7850,   11021,   11234),  # each string printed
    "print_number":        (  35573,   17712,   17712),  # each number printed
    "print_byte":          (   2142,     181,     135),  # each character printed
    "print_separator":     (   4020,    3434,    3434),  # a semicolon, comma or colon
    "print_comma":         (   6346,    3693,    3693),  # and if it is a comma
    "tab":                 (  15237,   13742,   13742),  # TAB
    "tab_byte":            (   1046,       0,       0),  # each column that TAB or a comma passes
    "scroll":              (  68586,   64027,   61897),  # scrolling
    "display_at":          (      0,   20200,   20841),  # AT
    "display_size":        (      0,    8957,    8957),  # SIZE
    "display_erase":       (      0,   15536,   14782),  # ERASE ALL
    "display_beep":        (      0,    4402,    3648),  # BEEP
    "display_row":         (      0,    5228,    5228),  # each further row that DISPLAY AT fills
    "display_blank":       (      0,     101,      99),  # each cell that it blanks
    "using":               (      0,   20938,   20938),  # USING
    "using_value":         (      0,   15733,   15733),  # each value it formats
    "input":               (  47350,   36417,   41198),  # INPUT or LINPUT
    "input_value":         (  36686,   39507,   44288),  # each value taken
    "poll":                (   1972,    2169,    2182),  # each keyboard scan meanwhile
    "poll_key":            (  27570,   23773,   22590),  # each key typed
    "accept":              (   1000,   82408,   78583),  # ACCEPT
    "file":                ( 100000,  100000,  100000),  # a statement on a file, without the drive's own time
    # Subprograms
    "call_char":           (  46835,    4811,    4958),
    "call_charpat":        (      0,   54728,   54728),
    "call_charset":        (      0,  187865,  190016),
    "call_clear":          (  35548,   16456,   16456),
    "call_coinc":          (      0,   11696,   11992),
    "coinc_points":        (   1000,   15387,   15477),  # and if it is not of ALL
    "call_color":          (  21676,    4316,    4157),
    "call_delsprite":      (      0,    5752,    5935),
    "delsprite_all":       (   1000,   21662,   21904),  # and if it is of ALL
    "call_distance":       (      0,   26240,   26659),
    "call_err":            (      0,   19444,   19786),
    "call_gchar":          (  43502,   15185,   15185),
    "call_hchar":          (  43874,   15004,   15100),
    "call_joyst":          (  45694,   20353,   20353),
    "call_key":            (  39297,   18756,   19461),
    "key_down":            (  16960,   17657,   16831),  # and if a key is down
    "call_locate":         (      0,    5587,    5587),
    "call_magnify":        (      0,    7660,    7855),
    "call_motion":         (      0,    4445,    4435),
    "call_pattern":        (      0,    5670,    5674),
    "call_position":       (      0,    5179,    5503),
    "call_screen":         (  33384,    7573,    7573),
    "call_sound":          (  44834,   26752,   26752),
    "call_sprite":         (      0,    5362,    5501),
    "call_vchar":          (  44194,   15196,   14984),
    "color_group":         (  21676,    8162,    8003),  # each set or sprite in one COLOR
    "delsprite_group":     (   1000,    5432,    5475),  # each sprite in one DELSPRITE
    "locate_group":        (      0,   10024,   10024),  # each sprite in one LOCATE
    "motion_group":        (      0,   15425,   15420),  # each sprite in one MOTION
    "pattern_group":       (      0,    7161,    7162),  # each sprite in one PATTERN
    "position_group":      (      0,   18446,   18616),  # each sprite in one POSITION
    "sprite_group":        (      0,   15335,   15389),  # each sprite in one SPRITE
    "sprite_velocity":     (      0,   10344,   10609),  # and if it is set moving
    "sprite_passed":       (    200,     294,     241),  # each frame, for each sprite up to the last that moves
    "sprite_moved":        (     50,       0,       0),  # and for each that moves
    "repeats":             (   1598,    1599,    1711),  # the count of an HCHAR or VCHAR
    "hchar_cell":          (   1069,    1066,    1083),  # each repeat of HCHAR
    "vchar_cell":          (   1595,    1585,    1598),  # each repeat of VCHAR
    "char_digit":          (     52,      98,      89),  # each digit of a pattern
    "char_letter":         (    865,     867,     844),  # and if it is a letter
    "char_group":          (  46835,   70163,   70107),  # each code in one CHAR
    "char_room":           (  37402,    1000,    1000),  # making room for a code above 127
    "char_pattern":        (      0,   65835,   65758),  # each character after the first that CHAR defines
    "sound_tone":          (  21085,   13839,   13839),  # each tone
    "sound_noise":         (  16552,    6117,    6117),  # a noise
    "sound_poll":          (   1301,    1301,    1301),  # each keyboard scan while a sound waits
    "sound_gap":           (  16096,   15428,   15428),  # from the end of one sound to the start of one that waited
}  # fmt: skip


class Rates:
    """One column of the table, as attributes. Times are whole ticks, of which `second` make a second."""

    def __init__(self, dialect: Dialect, ticks: Mapping[str, int], second: int = MICROSECONDS) -> None:
        self.dialect = dialect
        self.ticks = ticks
        self.second = second
        self.frame = self.of_seconds(_FRAME_SECONDS)
        vars(self).update(ticks)

    def of_seconds(self, seconds: float) -> int:
        return math.ceil(seconds * MICROSECONDS) * (self.second // MICROSECONDS)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> int: ...


def column(dialect: Dialect, ram32k: bool = False) -> int:
    return 0 if dialect is Dialect.TI else 2 if ram32k else 1


@cache
def rates(dialect: Dialect, ram32k: bool = False) -> Rates:
    index = column(dialect, ram32k)
    return Rates(dialect, {name: figures[index] for name, figures in TABLE.items()})
