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
    "start":               ( 358773,  308628,  306713),  # from RUN to the pre-scan
    "finish":              ( 358773,  308628,  306713),  # from the last statement to the prompt
    "scan_line":           (   2865,     546,     437),  # each line
    "scan_data_search":    (   4836,       0,       0),  # and if no DATA has come yet
    "scan_off_line":       (      0,     309,     334),  # each line after !@P-
    "scan_remark":         (   2301,     492,     376),  # a remark
    "scan_data":           (   4118,    1005,     935),  # DATA or IMAGE
    "scan_statement":      (   6328,     246,     318),  # any other statement
    "scan_call":           (   3181,   13166,   12087),  # a CALL's name
    "scan_new_call":       (      0,    6072,    8821),  # the first CALL of a name
    "scan_token":          (   2559,     209,     246),  # each keyword, operator or bracket
    "scan_constant":       (   3320,     244,     860),  # each number, string or line number
    "scan_name":           (   8725,    8544,    8456),  # each mention of a name
    "scan_letter":         (   1909,    1622,    1909),  # each letter of it
    "scan_element":        (      0,       0,       0),  # and if it has subscripts
    "scan_subscript":      (  10010,    9990,    9846),  # and for each of them
    "scan_symbol_passed":  (    113,     106,     150),  # each symbol passed in looking it up
    "scan_new_name":       (  17283,   13987,   18911),  # the first mention of a name
    "scan_new_array":      (      0,    1408,    2639),  # and if it is an array
    "scan_dimension":      (   7808,   17261,   13187),  # each of its dimensions
    "scan_number_element": (    631,     610,     223),  # each element of a numeric array
    "scan_string_element": (    160,     162,     166),  # each element of a string array
    "scan_def":            (      0,    4637,   38843),  # a DEF
    "scan_parameter":      (  31934,   39537,   73743),  # its parameter
    "scan_sub":            (      0,   22523,   26437),  # a SUB
    "scan_sub_parameter":  (   1000,   16346,   17121),  # each of its parameters
    "scan_loop":           (      0,     288,    1421),  # a FOR or NEXT
    # Moving through the program
    "line":                (    395,     630,     583),  # entering a line
    "joined":              (    109,     276,     297),  # passing `::`
    "line_passed":         (     54,      83,      74),  # each line after a jump's target
    "goto":                (    140,     302,     282),  # GOTO
    "gosub":               (    300,     644,     608),  # GOSUB
    "return_":             (    300,     644,     608),  # RETURN
    "on":                  (    455,     755,     783),  # ON
    "on_choice":           (    246,     424,     316),  # each line number that it passes
    "if_":                 (    286,     315,     310),  # IF
    "skip_token":          (    100,     181,     163),  # each token of a branch not taken
    "for_":                (  17247,    4714,    4910),  # FOR
    "for_step":            (   1307,      90,       0),  # its STEP
    "for_frame":           (   1388,      78,      33),  # each entry on the stack, which it searches for its variable
    "next":                (   1719,    2277,    2169),  # NEXT
    "loop_skip_line":      (   4535,     425,     402),  # each line of a loop that runs no times
    "loop_skip_token":     (     56,     229,     202),  # each token of it
    "def_call":            (  44783,   46026,   48306),  # calling a DEF
    "def_argument":        (   7972,   10495,   12775),  # and passing its argument
    "sub_call":            (      0,    2242,    2340),  # calling a SUB
    "sub_argument":        (      0,     710,     729),  # each argument
    "sub_value":           (   1000,    3206,    3093),  # and if it is passed by value
    "subend":              (      0,    2242,    2340),  # SUBEND or SUBEXIT
    "on_event":            (   1000,    6416,    6460),  # ON ERROR, WARNING or BREAK
    "declaration":         (   3718,   29076,   31422),  # passing over a DEF, DIM or OPTION BASE
    # Variables and constants
    "assign":              (    613,     848,     878),  # each numeric variable assigned
    "assign_string":       (    705,    1218,    1338),  # each string variable assigned
    "string_copy":         (   6818,    1217,     961),  # and if the value is a variable, which must be copied
    "let":                 (     56,      90,      90),  # the word LET
    "variable":            (    561,     766,     764),  # each use of a name
    "letter":              (     98,     127,     126),  # each letter of it
    "symbol_passed":       (     68,      66,      73),  # each name that first appears later in the listing
    "symbol_same_length":  (     62,      62,      70),  # and if that is of the same length
    "symbol_same_letter":  (     18,      19,      15),  # and for each leading letter that they share
    "element":             (    146,      85,      36),  # an array's element
    "subscript":           (    900,    1125,    1158),  # each subscript
    "number":              (    355,     494,     447),  # a number
    "digit":               (    170,     189,     164),  # each character of it
    "nonzero":             (    392,     434,     383),  # and if it is not 0
    "string":              (   9054,     316,     262),  # a string constant
    "string_nonempty":     (   1406,     534,     689),  # and if it is not empty
    "string_letter":       (     78,     125,      56),  # each character of it
    # Operators
    "brackets":            (   1858,     305,     567),  # a pair of brackets
    "negate":              (   1413,     303,     337),  # a sign
    "add":                 (   1450,    1614,    1535),  # +
    "subtract":            (   1461,    1712,    1616),  # -
    "multiply":            (   1481,    1616,    1572),  # *
    "multiply_digit":      (     97,      98,      88),  # and, of fractions, for each pair of digits
    "divide":              (    936,    1103,    1160),  # /
    "divide_nonzero":      (   1999,    2072,    1974),  # and if it is not of 0
    "divide_digit":        (   1272,    1213,    1211),  # and then for each digit of the divisor
    "power":               (   8501,     489,    1195),  # ^
    "power_whole":         (   6240,       0,       0),  # and if the exponent is whole and not 0
    "power_step":          (  14213,    3813,    3902),  # and then for each multiplication
    "power_fraction":      ( 330074,  182398,  182398),  # or, if the exponent is not whole
    "compare":             (    855,    1028,    1091),  # a relation
    "compare_double":      (     77,     127,     123),  # and if it has two signs
    "compare_strings":     (    147,     209,      59),  # and if it is between strings
    "logic":               (      0,    1503,    1476),  # AND, OR or XOR
    "not_":                (      0,     573,     625),  # NOT
    "concatenate":         (  19063,   13945,   14251),  # &
    # Functions
    "abs":                 (   4403,     609,     610),
    "asc":                 (   6942,    3782,    3493),
    "atn":                 ( 138445,   81033,   80013),
    "chr":                 (  15119,    9498,    9350),
    "cos":                 ( 130427,   66642,   67263),
    "eof":                 (  20000,   20000,   20000),
    "exp":                 ( 149639,   71209,   77252),
    "int":                 (   7880,    1217,    1176),
    "int_nonzero":         (   9082,    1000,    1000),  # and if the result is not 0
    "len":                 (   6399,    3003,    2942),
    "log":                 ( 182166,  102303,  103727),
    "max":                 (      0,    6574,    6574),
    "min":                 (      0,    7314,    7314),
    "pi":                  (      0,    1687,    1687),
    "pos":                 (  19718,   16806,   17071),
    "rec":                 (      0,   10000,   10000),
    "rnd":                 (  10254,   65396,   65930),
    "rpt":                 (      0,   11634,   11846),
    "seg":                 (  25162,   20114,   19216),
    "sgn":                 (   5960,     709,     709),
    "sin":                 ( 123081,   61310,   62281),
    "sqr":                 ( 110915,   56680,   57333),
    "str":                 (  29284,   10982,   11464),
    "tan":                 ( 262213,  136761,  136761),
    "val":                 (  17883,   13787,   13927),
    # Strings and DATA, by the amount of work
    "string_byte":         (     84,      95,      94),  # each character copied
    "compare_byte":        (    122,     139,      98),  # each character compared
    "pos_byte":            (   2768,    2764,    2793),  # each place that POS passes
    "rpt_copy":            (      0,    2214,    2040),  # each copy that RPT$ makes
    "format_nonzero":      (  60717,    2518,    2494),  # turning a number other than 0 into text
    "val_byte":            (    236,     238,     197),  # each character that VAL reads
    "collect":             (  75664,   16095,   16095),  # collecting garbage
    "collect_string":      (   6868,    2008,    2008),  # each live string then
    "randomize":           (   1042,    9707,    9798),  # RANDOMIZE
    "randomize_seed":      (   1176,   11807,   11807),  # and with a seed
    "read":                (    248,    1367,    2416),  # READ
    "read_number":         (  24419,   20528,   21815),  # each number read
    "read_string":         (  21451,   16580,   17613),  # each string read
    "read_byte":           (     26,      19,      31),  # each character of either
    "data_line_passed":    (   4604,    6978,    7263),  # each line passed in looking for the next DATA
    "restore":             (   9416,   15425,   15543),  # RESTORE
    "restore_line":        (    625,     246,   10465),  # and with a line number
    "restore_line_passed": (   1274,    3789,    3978),  # each line before its target
    # The screen and the keyboard
    "print":               (   5023,    6928,    7100),  # PRINT or DISPLAY
    "print_string":        (   7842,   11478,   11650),  # each string printed
    "print_number":        (  35601,   18104,   18104),  # each number printed
    "print_byte":          (   2142,     184,     133),  # each character printed
    "print_separator":     (   4028,    3196,    3196),  # a semicolon, comma or colon
    "print_comma":         (   6362,    3322,    3322),  # and if it is a comma
    "tab":                 (  15252,   13915,   13915),  # TAB
    "tab_byte":            (   1046,       0,       0),  # each column that TAB or a comma passes
    "scroll":              (  68593,   63934,   61732),  # scrolling
    "display_at":          (      0,   20186,   20791),  # AT
    "display_size":        (      0,    8856,    8856),  # SIZE
    "display_erase":       (      0,   15612,   14838),  # ERASE ALL
    "display_beep":        (      0,    4479,    3705),  # BEEP
    "display_row":         (      0,    5522,    5522),  # each further row that DISPLAY AT fills
    "display_blank":       (      0,      88,      91),  # each cell that it blanks
    "using":               (      0,   20855,   20855),  # USING
    "using_value":         (      0,   16273,   16273),  # each value it formats
    "input":               (  47307,   36462,   41133),  # INPUT or LINPUT
    "input_value":         (  36758,   39531,   44202),  # each value taken
    "poll":                (   1972,    2168,    2181),  # each keyboard scan meanwhile
    "poll_key":            (  27572,   23770,   22578),  # each key typed
    "accept":              (   1000,   82397,   78550),  # ACCEPT
    "file":                ( 100000,  100000,  100000),  # a statement on a file, without the drive's own time
    # Subprograms
    "call_char":           (  46781,    5310,    5432),
    "call_charpat":        (      0,   54733,   54733),
    "call_charset":        (      0,  187849,  190114),
    "call_clear":          (  35548,   16455,   16455),
    "call_coinc":          (      0,   11702,   12021),
    "coinc_points":        (   1000,   15394,   15495),  # and if it is not of ALL
    "call_color":          (  21680,    4202,    4047),
    "call_delsprite":      (      0,    5752,    5945),
    "delsprite_all":       (   1000,   21662,   21916),  # and if it is of ALL
    "call_distance":       (      0,   26243,   26695),
    "call_err":            (      0,   19456,   19823),
    "call_gchar":          (  43512,   15200,   15200),
    "call_hchar":          (  43879,   15016,   15182),
    "call_joyst":          (  45703,   20362,   20362),
    "call_key":            (  39310,   18770,   19218),
    "key_down":            (  16964,   17659,   17393),  # and if a key is down
    "call_locate":         (      0,    5590,    5590),
    "call_magnify":        (      0,    7658,    7857),
    "call_motion":         (      0,    4378,    4389),
    "call_pattern":        (      0,    5681,    5690),
    "call_position":       (      0,    5032,    5405),
    "call_screen":         (  33389,    7578,    7578),
    "call_sound":          (  44839,   26750,   26750),
    "call_sprite":         (      0,    5373,    5582),
    "call_vchar":          (  44202,   15209,   15041),
    "color_group":         (  21680,    8278,    8123),  # each set or sprite in one COLOR
    "delsprite_group":     (   1000,    5430,    5476),  # each sprite in one DELSPRITE
    "locate_group":        (      0,   10033,   10033),  # each sprite in one LOCATE
    "motion_group":        (      0,   15464,   15469),  # each sprite in one MOTION
    "pattern_group":       (      0,    7155,    7158),  # each sprite in one PATTERN
    "position_group":      (      0,   18531,   18712),  # each sprite in one POSITION
    "sprite_group":        (      0,   15342,   15391),  # each sprite in one SPRITE
    "sprite_velocity":     (      0,   10008,   10526),  # and if it is set moving
    "sprite_passed":       (    200,     315,     247),  # each frame, for each sprite up to the last that moves
    "sprite_moved":        (     50,       0,       0),  # and for each that moves
    "repeats":             (   1604,    1600,    1675),  # the count of an HCHAR or VCHAR
    "hchar_cell":          (   1069,    1066,    1079),  # each repeat of HCHAR
    "vchar_cell":          (   1595,    1585,    1599),  # each repeat of VCHAR
    "char_digit":          (     33,      86,      82),  # each digit of a pattern
    "char_letter":         (   1102,     980,     906),  # and if it is a letter
    "char_group":          (  46781,   69590,   69653),  # each code in one CHAR
    "char_room":           (  36743,    1000,    1000),  # making room for a code above 127
    "char_pattern":        (      0,   65428,   65510),  # each character after the first that CHAR defines
    "sound_tone":          (  21086,   13837,   13837),  # each tone
    "sound_noise":         (  16545,    6114,    6114),  # a noise
    "sound_poll":          (   1301,    1301,    1301),  # each keyboard scan while a sound waits
    "sound_gap":           (  16108,   15423,   15423),  # from the end of one sound to the start of one that waited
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
