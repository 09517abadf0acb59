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
    "start":               ( 358828,  308240,  306460),  # from RUN to the pre-scan
    "finish":              ( 358828,  308240,  306460),  # from the last statement to the prompt
    "scan_line":           (   2864,     565,     463),  # each line
    "scan_data_search":    (   4836,       0,       0),  # and if no DATA has come yet
    "scan_off_line":       (      0,     314,     342),  # each line after !@P-
    "scan_remark":         (   2302,     466,     360),  # a remark
    "scan_data":           (   4112,    1036,     945),  # DATA or IMAGE
    "scan_statement":      (   6321,     257,     303),  # any other statement
    "scan_call":           (   3185,   13051,   11856),  # a CALL's name
    "scan_new_call":       (      0,    6718,    9154),  # the first CALL of a name
    "scan_token":          (   2558,     211,     249),  # each keyword, operator or bracket
    "scan_constant":       (   3321,     281,     880),  # each number, string or line number
    "scan_name":           (   8727,    8518,    8431),  # each mention of a name
    "scan_letter":         (   1909,    1632,    1931),  # each letter of it
    "scan_element":        (      0,       0,       0),  # and if it has subscripts
    "scan_subscript":      (  10008,    9981,    9994),  # and for each of them
    "scan_symbol_passed":  (    113,     106,     150),  # each symbol passed in looking it up
    "scan_new_name":       (  17283,   13887,   18879),  # the first mention of a name
    "scan_new_array":      (      0,    1548,    2665),  # and if it is an array
    "scan_dimension":      (   7806,   17214,   13037),  # each of its dimensions
    "scan_number_element": (    631,     611,     224),  # each element of a numeric array
    "scan_string_element": (    160,     162,     167),  # each element of a string array
    "scan_def":            (      0,    4758,   40054),  # a DEF
    "scan_parameter":      (  31928,   39599,   74895),  # its parameter
    "scan_sub":            (      0,   22555,   26811),  # a SUB
    "scan_sub_parameter":  (   1000,   16450,   17744),  # each of its parameters
    "scan_loop":           (      0,     294,    1467),  # a FOR or NEXT
    # Moving through the program
    "line":                (    395,     610,     559),  # entering a line
    "joined":              (    109,     224,     269),  # passing `::`
    "line_passed":         (     54,      83,      74),  # each line after a jump's target
    "goto":                (    140,     296,     291),  # GOTO
    "gosub":               (    300,     657,     629),  # GOSUB
    "return_":             (    300,     657,     629),  # RETURN
    "on":                  (    454,     660,     712),  # ON
    "on_choice":           (    246,     427,     320),  # each line number that it passes
    "if_":                 (    285,     276,     282),  # IF
    "skip_token":          (    100,     180,     162),  # each token of a branch not taken
    "for_":                (  17242,    4440,    4660),  # FOR
    "for_step":            (   1306,       0,       0),  # its STEP
    "for_frame":           (   1388,      95,      44),  # each entry on the stack, which it searches for its variable
    "next":                (   1717,    2240,    2120),  # NEXT
    "loop_skip_line":      (   4535,     422,     399),  # each line of a loop that runs no times
    "loop_skip_token":     (     56,     235,     205),  # each token of it
    "def_call":            (  44781,   45522,   47875),  # calling a DEF
    "def_argument":        (   7969,   10483,   12836),  # and passing its argument
    "sub_call":            (      0,    2248,    2354),  # calling a SUB
    "sub_argument":        (      0,     620,     652),  # each argument
    "sub_value":           (   1000,    3107,    3058),  # and if it is passed by value
    "subend":              (      0,    2248,    2354),  # SUBEND or SUBEXIT
    "on_event":            (   1000,    6414,    6482),  # ON ERROR, WARNING or BREAK
    "declaration":         (   3707,   28936,   32014),  # passing over a DEF, DIM or OPTION BASE
    # Variables and constants
    "assign":              (    611,     749,     764),  # each numeric variable assigned
    "assign_string":       (    703,    1090,    1239),  # each string variable assigned
    "string_copy":         (   6817,    1254,     997),  # and if the value is a variable, which must be copied
    "let":                 (     56,      11,      11),  # the word LET
    "variable":            (    562,     881,     872),  # each use of a name
    "letter":              (     98,      99,      95),  # each letter of it
    "symbol_passed":       (     68,      65,      72),  # each name that first appears later in the listing
    "symbol_same_length":  (     62,      63,      70),  # and if that is of the same length
    "symbol_same_letter":  (     18,      21,      18),  # and for each leading letter that they share
    "element":             (    146,       0,       0),  # an array's element
    "subscript":           (    898,    1043,    1098),  # each subscript
    "number":              (    356,     557,     523),  # a number
    "digit":               (    170,     183,     162),  # each character of it
    "nonzero":             (    392,     416,     379),  # and if it is not 0
    "string":              (   9054,     392,     343),  # a string constant
    "string_nonempty":     (   1407,     538,     709),  # and if it is not empty
    "string_letter":       (     78,     125,      56),  # each character of it
    # Operators
    "brackets":            (   1858,     279,     542),  # a pair of brackets
    "negate":              (   1413,     247,     322),  # a sign
    "add":                 (   1449,    1895,    1494),  # +
    "subtract":            (   1460,    1526,    1506),  # -
    "multiply":            (   1479,    1491,    1484),  # *
    "multiply_digit":      (     97,      97,      91),  # and, of fractions, for each pair of digits
    "divide":              (    934,     949,    1042),  # /
    "divide_nonzero":      (   2000,    2134,    2021),  # and if it is not of 0
    "divide_digit":        (   1272,    1216,    1211),  # and then for each digit of the divisor
    "power":               (   8496,     394,    1124),  # ^
    "power_whole":         (   6240,       0,       0),  # and if the exponent is whole and not 0
    "power_step":          (  14213,    3805,    3903),  # and then for each multiplication
    "power_fraction":      ( 330060,  182462,  182462),  # or, if the exponent is not whole
    "compare":             (    854,     914,     999),  # a relation
    "compare_double":      (     77,     116,     121),  # and if it has two signs
    "compare_strings":     (    147,     219,     113),  # and if it is between strings
    "logic":               (      0,    1368,    1404),  # AND, OR or XOR
    "not_":                (      0,     497,     605),  # NOT
    "concatenate":         (  19061,   13910,   14223),  # &
    # Functions
    "abs":                 (   4402,     567,     600),
    "asc":                 (   6942,    3731,    3456),
    "atn":                 ( 138439,   81024,   80041),
    "chr":                 (  15118,    9544,    9364),
    "cos":                 ( 130422,   66628,   67281),
    "eof":                 (  20000,   20000,   20000),
    "exp":                 ( 149632,   71193,   77279),
    "int":                 (   7879,    1164,    1172),
    "int_nonzero":         (   9083,    1000,    1000),  # and if the result is not 0
    "len":                 (   6399,    2955,    2909),
    "log":                 ( 182158,  102189,  103720),
    "max":                 (      0,    6413,    6413),
    "min":                 (      0,    7153,    7153),
    "pi":                  (      0,    1693,    1693),
    "pos":                 (  19715,   16639,   16907),
    "rec":                 (      0,   10000,   10000),
    "rnd":                 (  10255,   65404,   65991),
    "rpt":                 (      0,   11607,   11771),
    "seg":                 (  25158,   20006,   19099),
    "sgn":                 (   5960,     633,     633),
    "sin":                 ( 123075,   61331,   62304),
    "sqr":                 ( 110910,   56664,   57367),
    "str":                 (  29280,   11033,   11502),
    "tan":                 ( 262196,  136748,  136748),
    "val":                 (  17882,   13747,   13889),
    # Strings and DATA, by the amount of work
    "string_byte":         (     84,      95,      95),  # each character copied
    "compare_byte":        (    122,     140,      97),  # each character compared
    "pos_byte":            (   2768,    2766,    2796),  # each place that POS passes
    "rpt_copy":            (      0,    2216,    2038),  # each copy that RPT$ makes
    "format_nonzero":      (  60718,    2472,    2483),  # turning a number other than 0 into text
    "val_byte":            (    236,     236,     198),  # each character that VAL reads
    "collect":             (  75738,   15562,   15562),  # collecting garbage
    "collect_string":      (   6869,    2037,    2037),  # each live string then
    "randomize":           (   1041,    9712,    9823),  # RANDOMIZE
    "randomize_seed":      (   1176,   11761,   11761),  # and with a seed
    "read":                (    248,    1347,    2412),  # READ
    "read_number":         (  24417,   20470,   21758),  # each number read
    "read_string":         (  21448,   16546,   17595),  # each string read
    "read_byte":           (     26,      20,      32),  # each character of either
    "data_line_passed":    (   4605,    6976,    7260),  # each line passed in looking for the next DATA
    "restore":             (   9412,   15436,   15581),  # RESTORE
    "restore_line":        (    630,     236,   10402),  # and with a line number
    "restore_line_passed": (   1274,    3795,    3983),  # each line before its target
    # The screen and the keyboard
    "print":               (   5024,    6910,    7077),  # PRINT or DISPLAY
    "print_string":        (   7840,   11397,   11564),  # each string printed
    "print_number":        (  35596,   18045,   18045),  # each number printed
    "print_byte":          (   2142,     184,     134),  # each character printed
    "print_separator":     (   4028,    3216,    3216),  # a semicolon, comma or colon
    "print_comma":         (   6359,    3297,    3297),  # and if it is a comma
    "tab":                 (  15249,   13867,   13867),  # TAB
    "tab_byte":            (   1046,       0,       0),  # each column that TAB or a comma passes
    "scroll":              (  68589,   64057,   61803),  # scrolling
    "display_at":          (      0,   20094,   20695),  # AT
    "display_size":        (      0,    8886,    8886),  # SIZE
    "display_erase":       (      0,   15671,   14851),  # ERASE ALL
    "display_beep":        (      0,    4537,    3717),  # BEEP
    "display_row":         (      0,    5517,    5517),  # each further row that DISPLAY AT fills
    "display_blank":       (      0,      89,      91),  # each cell that it blanks
    "using":               (      0,   20634,   20634),  # USING
    "using_value":         (      0,   16301,   16301),  # each value it formats
    "input":               (  46305,   36871,   36450),  # INPUT, LINPUT or ACCEPT
    "input_value":         (  36072,   41052,   40631),  # each value taken
    "poll":                (  15631,   13329,   13261),  # each keyboard scan meanwhile
    "file":                ( 100000,  100000,  100000),  # a statement on a file, without the drive's own time
    # Subprograms
    "call_char":           (  46778,    5081,    5236),
    "call_charpat":        (      0,   54670,   54670),
    "call_charset":        (      0,  187937,  190210),
    "call_clear":          (  35547,   16448,   16448),
    "call_coinc":          (      0,   11618,   11966),
    "coinc_points":        (   1000,   15173,   15249),  # and if it is not of ALL
    "call_color":          (  21677,    4262,    4150),
    "call_delsprite":      (      0,    5740,    5922),
    "delsprite_all":       (   1000,   21677,   21965),  # and if it is of ALL
    "call_distance":       (      0,   26085,   26510),
    "call_err":            (      0,   19289,   19694),
    "call_gchar":          (  43507,   14937,   14937),
    "call_hchar":          (  43875,   14778,   14971),
    "call_joyst":          (  45698,   20146,   20146),
    "call_key":            (  39305,   18576,   19028),
    "key_down":            (  16961,   17600,   17374),  # and if a key is down
    "call_locate":         (      0,    5578,    5578),
    "call_magnify":        (      0,    7614,    7811),
    "call_motion":         (      0,    5307,    5268),
    "call_pattern":        (      0,    5587,    5514),
    "call_position":       (      0,    5549,    5831),
    "call_screen":         (  33387,    7484,    7484),
    "call_sound":          (  44834,   26768,   26768),
    "call_sprite":         (      0,    5256,    5081),
    "call_vchar":          (  44197,   14960,   14823),
    "color_group":         (  21677,    8007,    7895),  # each set or sprite in one COLOR
    "delsprite_group":     (   1000,    5395,    5423),  # each sprite in one DELSPRITE
    "locate_group":        (      0,    9822,    9822),  # each sprite in one LOCATE
    "motion_group":        (      0,   14845,   14825),  # each sprite in one MOTION
    "pattern_group":       (      0,    7113,    7089),  # each sprite in one PATTERN
    "position_group":      (      0,   18066,   18247),  # each sprite in one POSITION
    "sprite_group":        (      0,   15072,   15220),  # each sprite in one SPRITE
    "sprite_velocity":     (      0,   12632,   11493),  # and if it is set moving
    "repeats":             (   1602,    1548,    1626),  # the count of an HCHAR or VCHAR
    "hchar_cell":          (   1069,    1066,    1079),  # each repeat of HCHAR
    "vchar_cell":          (   1595,    1586,    1599),  # each repeat of VCHAR
    "char_digit":          (     33,      85,      81),  # each digit of a pattern
    "char_letter":         (   1102,     952,     886),  # and if it is a letter
    "char_group":          (  46778,   69737,   69760),  # each code in one CHAR
    "char_room":           (  36743,    1000,    1000),  # making room for a code above 127
    "char_pattern":        (      0,   65617,   65683),  # each character after the first that CHAR defines
    "sound_tone":          (  21083,   13772,   13772),  # each tone
    "sound_noise":         (  16544,    6096,    6096),  # a noise
    "sound_poll":          (   1301,    1301,    1301),  # each keyboard scan while a sound waits
    "sound_gap":           (  16101,   15428,   15428),  # from the end of one sound to the start of one that waited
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
