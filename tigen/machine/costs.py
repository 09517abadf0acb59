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
    "start":               ( 358773,  308344,  306506),  # from RUN to the pre-scan
    "finish":              ( 358773,  308344,  306506),  # from the last statement to the prompt
    "scan_line":           (   2865,     554,     452),  # each line
    "scan_data_search":    (   4836,       0,       0),  # and if no DATA has come yet
    "scan_off_line":       (      0,     313,     341),  # each line after !@P-
    "scan_remark":         (   2301,     476,     370),  # a remark
    "scan_data":           (   4118,    1034,     949),  # DATA or IMAGE
    "scan_statement":      (   6328,     252,     303),  # any other statement
    "scan_call":           (   3181,   13060,   11865),  # a CALL's name
    "scan_new_call":       (      0,    6698,    9139),  # the first CALL of a name
    "scan_token":          (   2559,     211,     248),  # each keyword, operator or bracket
    "scan_constant":       (   3320,     281,     881),  # each number, string or line number
    "scan_name":           (   8725,    8520,    8434),  # each mention of a name
    "scan_letter":         (   1909,    1632,    1931),  # each letter of it
    "scan_element":        (      0,       0,       0),  # and if it has subscripts
    "scan_subscript":      (  10010,    9979,    9990),  # and for each of them
    "scan_symbol_passed":  (    113,     106,     150),  # each symbol passed in looking it up
    "scan_new_name":       (  17283,   13897,   18882),  # the first mention of a name
    "scan_new_array":      (      0,    1529,    2657),  # and if it is an array
    "scan_dimension":      (   7808,   17217,   13048),  # each of its dimensions
    "scan_number_element": (    631,     611,     223),  # each element of a numeric array
    "scan_string_element": (    160,     162,     167),  # each element of a string array
    "scan_def":            (      0,    4742,   40058),  # a DEF
    "scan_parameter":      (  31934,   39597,   74913),  # its parameter
    "scan_sub":            (      0,   22560,   26833),  # a SUB
    "scan_sub_parameter":  (   1000,   16437,   17737),  # each of its parameters
    "scan_loop":           (      0,     306,    1450),  # a FOR or NEXT
    # Moving through the program
    "line":                (    395,     610,     559),  # entering a line
    "joined":              (    109,     224,     270),  # passing `::`
    "line_passed":         (     54,      83,      74),  # each line after a jump's target
    "goto":                (    140,     295,     291),  # GOTO
    "gosub":               (    300,     656,     629),  # GOSUB
    "return_":             (    300,     656,     629),  # RETURN
    "on":                  (    455,     664,     716),  # ON
    "on_choice":           (    246,     427,     320),  # each line number that it passes
    "if_":                 (    286,     279,     286),  # IF
    "skip_token":          (    100,     180,     162),  # each token of a branch not taken
    "for_":                (  17247,    4456,    4674),  # FOR
    "for_step":            (   1307,       0,       0),  # its STEP
    "for_frame":           (   1388,      93,      44),  # each entry on the stack, which it searches for its variable
    "next":                (   1719,    2243,    2124),  # NEXT
    "loop_skip_line":      (   4535,     423,     400),  # each line of a loop that runs no times
    "loop_skip_token":     (     56,     234,     205),  # each token of it
    "def_call":            (  44783,   45525,   47879),  # calling a DEF
    "def_argument":        (   7972,   10484,   12838),  # and passing its argument
    "sub_call":            (      0,    2247,    2354),  # calling a SUB
    "sub_argument":        (      0,     624,     657),  # each argument
    "sub_value":           (   1000,    3107,    3058),  # and if it is passed by value
    "subend":              (      0,    2247,    2354),  # SUBEND or SUBEXIT
    "on_event":            (   1000,    6412,    6481),  # ON ERROR, WARNING or BREAK
    "declaration":         (   3718,   28877,   31978),  # passing over a DEF, DIM or OPTION BASE
    # Variables and constants
    "assign":              (    613,     757,     772),  # each numeric variable assigned
    "assign_string":       (    705,    1097,    1245),  # each string variable assigned
    "string_copy":         (   6818,    1252,     996),  # and if the value is a variable, which must be copied
    "let":                 (     56,      12,      12),  # the word LET
    "variable":            (    561,     876,     868),  # each use of a name
    "letter":              (     98,     100,      96),  # each letter of it
    "symbol_passed":       (     68,      65,      72),  # each name that first appears later in the listing
    "symbol_same_length":  (     62,      63,      70),  # and if that is of the same length
    "symbol_same_letter":  (     18,      21,      18),  # and for each leading letter that they share
    "element":             (    146,       0,       0),  # an array's element
    "subscript":           (    900,    1048,    1102),  # each subscript
    "number":              (    355,     553,     519),  # a number
    "digit":               (    170,     183,     162),  # each character of it
    "nonzero":             (    392,     416,     379),  # and if it is not 0
    "string":              (   9054,     386,     339),  # a string constant
    "string_nonempty":     (   1406,     539,     709),  # and if it is not empty
    "string_letter":       (     78,     125,      56),  # each character of it
    # Operators
    "brackets":            (   1858,     279,     542),  # a pair of brackets
    "negate":              (   1413,     246,     322),  # a sign
    "add":                 (   1450,    1899,    1498),  # +
    "subtract":            (   1461,    1530,    1511),  # -
    "multiply":            (   1481,    1495,    1489),  # *
    "multiply_digit":      (     97,      97,      91),  # and, of fractions, for each pair of digits
    "divide":              (    936,     952,    1046),  # /
    "divide_nonzero":      (   1999,    2135,    2022),  # and if it is not of 0
    "divide_digit":        (   1272,    1216,    1210),  # and then for each digit of the divisor
    "power":               (   8501,     391,    1126),  # ^
    "power_whole":         (   6240,       0,       0),  # and if the exponent is whole and not 0
    "power_step":          (  14213,    3806,    3904),  # and then for each multiplication
    "power_fraction":      ( 330074,  182455,  182455),  # or, if the exponent is not whole
    "compare":             (    855,     918,    1003),  # a relation
    "compare_double":      (     77,     116,     121),  # and if it has two signs
    "compare_strings":     (    147,     218,     112),  # and if it is between strings
    "logic":               (      0,    1372,    1408),  # AND, OR or XOR
    "not_":                (      0,     497,     605),  # NOT
    "concatenate":         (  19063,   13911,   14225),  # &
    # Functions
    "abs":                 (   4403,     565,     600),
    "asc":                 (   6942,    3729,    3457),
    "atn":                 ( 138445,   81014,   80038),
    "chr":                 (  15119,    9542,    9365),
    "cos":                 ( 130427,   66619,   67279),
    "eof":                 (  20000,   20000,   20000),
    "exp":                 ( 149639,   71184,   77277),
    "int":                 (   7880,    1163,    1172),
    "int_nonzero":         (   9082,    1000,    1000),  # and if the result is not 0
    "len":                 (   6399,    2953,    2909),
    "log":                 ( 182166,  102176,  103717),
    "max":                 (      0,    6417,    6417),
    "min":                 (      0,    7157,    7157),
    "pi":                  (      0,    1688,    1688),
    "pos":                 (  19718,   16644,   16913),
    "rec":                 (      0,   10000,   10000),
    "rnd":                 (  10254,   65394,   65986),
    "rpt":                 (      0,   11607,   11776),
    "seg":                 (  25162,   20011,   19107),
    "sgn":                 (   5960,     633,     633),
    "sin":                 ( 123081,   61313,   62301),
    "sqr":                 ( 110915,   56657,   57365),
    "str":                 (  29284,   11020,   11497),
    "tan":                 ( 262213,  136737,  136737),
    "val":                 (  17883,   13745,   13889),
    # Strings and DATA, by the amount of work
    "string_byte":         (     84,      95,      95),  # each character copied
    "compare_byte":        (    122,     140,      97),  # each character compared
    "pos_byte":            (   2768,    2766,    2796),  # each place that POS passes
    "rpt_copy":            (      0,    2215,    2038),  # each copy that RPT$ makes
    "format_nonzero":      (  60717,    2482,    2488),  # turning a number other than 0 into text
    "val_byte":            (    236,     236,     198),  # each character that VAL reads
    "collect":             (  75664,   15606,   15606),  # collecting garbage
    "collect_string":      (   6868,    2038,    2038),  # each live string then
    "randomize":           (   1042,    9709,    9822),  # RANDOMIZE
    "randomize_seed":      (   1176,   11767,   11767),  # and with a seed
    "read":                (    248,    1346,    2413),  # READ
    "read_number":         (  24419,   20473,   21762),  # each number read
    "read_string":         (  21451,   16547,   17597),  # each string read
    "read_byte":           (     26,      20,      32),  # each character of either
    "data_line_passed":    (   4604,    6977,    7261),  # each line passed in looking for the next DATA
    "restore":             (   9416,   15429,   15575),  # RESTORE
    "restore_line":        (    625,     243,   10431),  # and with a line number
    "restore_line_passed": (   1274,    3794,    3983),  # each line before its target
    # The screen and the keyboard
    "print":               (   5023,    6939,    7108),  # PRINT or DISPLAY
    "print_string":        (   7842,   11411,   11580),  # each string printed
    "print_number":        (  35601,   18057,   18057),  # each number printed
    "print_byte":          (   2142,     183,     133),  # each character printed
    "print_separator":     (   4028,    3197,    3197),  # a semicolon, comma or colon
    "print_comma":         (   6362,    3330,    3330),  # and if it is a comma
    "tab":                 (  15252,   13910,   13910),  # TAB
    "tab_byte":            (   1046,       0,       0),  # each column that TAB or a comma passes
    "scroll":              (  68593,   63973,   61767),  # scrolling
    "display_at":          (      0,   20069,   20671),  # AT
    "display_size":        (      0,    8879,    8879),  # SIZE
    "display_erase":       (      0,   15661,   14847),  # ERASE ALL
    "display_beep":        (      0,    4528,    3714),  # BEEP
    "display_row":         (      0,    5526,    5526),  # each further row that DISPLAY AT fills
    "display_blank":       (      0,      89,      91),  # each cell that it blanks
    "using":               (      0,   20674,   20674),  # USING
    "using_value":         (      0,   16279,   16279),  # each value it formats
    "input":               (  47307,   36473,   41214),  # INPUT or LINPUT
    "input_value":         (  36758,   39512,   44253),  # each value taken
    "poll":                (   1972,    2169,    2182),  # each keyboard scan meanwhile
    "poll_key":            (  27572,   23780,   22566),  # each key typed
    "accept":              (   1000,   82318,   78400),  # ACCEPT
    "file":                ( 100000,  100000,  100000),  # a statement on a file, without the drive's own time
    # Subprograms
    "call_char":           (  46781,    5077,    5236),
    "call_charpat":        (      0,   54664,   54664),
    "call_charset":        (      0,  187894,  190204),
    "call_clear":          (  35548,   16446,   16446),
    "call_coinc":          (      0,   11618,   11969),
    "coinc_points":        (   1000,   15186,   15263),  # and if it is not of ALL
    "call_color":          (  21680,    4259,    4146),
    "call_delsprite":      (      0,    5741,    5925),
    "delsprite_all":       (   1000,   21670,   21962),  # and if it is of ALL
    "call_distance":       (      0,   26092,   26521),
    "call_err":            (      0,   19292,   19701),
    "call_gchar":          (  43512,   14949,   14949),
    "call_hchar":          (  43879,   14790,   14983),
    "call_joyst":          (  45703,   20157,   20157),
    "call_key":            (  39310,   18584,   19039),
    "key_down":            (  16964,   17595,   17373),  # and if a key is down
    "call_locate":         (      0,    5576,    5576),
    "call_magnify":        (      0,    7616,    7815),
    "call_motion":         (      0,    5312,    5275),
    "call_pattern":        (      0,    5587,    5516),
    "call_position":       (      0,    5547,    5830),
    "call_screen":         (  33389,    7487,    7487),
    "call_sound":          (  44839,   26769,   26769),
    "call_sprite":         (      0,    5260,    5086),
    "call_vchar":          (  44202,   14971,   14835),
    "color_group":         (  21680,    8019,    7906),  # each set or sprite in one COLOR
    "delsprite_group":     (   1000,    5398,    5426),  # each sprite in one DELSPRITE
    "locate_group":        (      0,    9835,    9835),  # each sprite in one LOCATE
    "motion_group":        (      0,   14852,   14834),  # each sprite in one MOTION
    "pattern_group":       (      0,    7120,    7096),  # each sprite in one PATTERN
    "position_group":      (      0,   18077,   18258),  # each sprite in one POSITION
    "sprite_group":        (      0,   15088,   15237),  # each sprite in one SPRITE
    "sprite_velocity":     (      0,   12637,   11498),  # and if it is set moving
    "repeats":             (   1604,    1550,    1629),  # the count of an HCHAR or VCHAR
    "hchar_cell":          (   1069,    1066,    1079),  # each repeat of HCHAR
    "vchar_cell":          (   1595,    1586,    1599),  # each repeat of VCHAR
    "char_digit":          (     33,      85,      81),  # each digit of a pattern
    "char_letter":         (   1102,     952,     887),  # and if it is a letter
    "char_group":          (  46781,   69739,   69766),  # each code in one CHAR
    "char_room":           (  36743,    1000,    1000),  # making room for a code above 127
    "char_pattern":        (      0,   65613,   65681),  # each character after the first that CHAR defines
    "sound_tone":          (  21086,   13778,   13778),  # each tone
    "sound_noise":         (  16545,    6107,    6107),  # a noise
    "sound_poll":          (   1301,    1301,    1301),  # each keyboard scan while a sound waits
    "sound_gap":           (  16108,   15412,   15412),  # from the end of one sound to the start of one that waited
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
