"""What the console's work costs: the table behind the modelled clock.

`tools/fit_costs.py` fits the figures to timed runs of the firmware and rewrites them here. `pricing` says how often
a statement pays each; those that depend on values, such as a string's length, are charged as the program runs.
No timed run pays `file`, `eof` or `rec`, which are estimates; `sound_poll` comes from counting the scans.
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
    "start":               ( 226566,  110516,  112123),  # from RUN to the pre-scan
    "finish":              ( 491746,  506895,  500826),  # from the last statement to the prompt
    "scan_line":           (   2834,     500,     388),  # each line
    "scan_data_search":    (   4900,       0,       0),  # and if no DATA has come yet
    "scan_off_line":       (      0,     311,     489),  # each line after !@P-
    "scan_remark":         (   2276,     532,     410),  # a remark
    "scan_data":           (   4096,    1016,     996),  # DATA or IMAGE
    "scan_statement":      (   6198,     265,     344),  # any other statement
    "scan_call":           (   3219,   13136,   13096),  # a CALL's name
    "scan_new_call":       (      0,    6253,    8872),  # the first CALL of a name
    "scan_token":          (   2571,     225,     366),  # each keyword, operator or bracket
    "scan_constant":       (   3321,     239,     842),  # each number, string or line number
    "scan_name":           (   8782,    8563,    8576),  # each mention of a name
    "scan_letter":         (   1846,    1584,    1679),  # each letter of it
    "scan_element":        (      0,       0,       0),  # and if it has subscripts
    "scan_subscript":      (   7731,    5598,    4769),  # and for each of them
    "scan_inner_token":    (   2290,    4398,    2921),  # and each token in them, passed in counting them
    "scan_symbol_passed":  (     74,      71,      99),  # each symbol passed in looking it up
    "scan_same_length":    (     60,      63,      96),  # and if that is of the same length
    "scan_new_name":       (  17203,   13642,   18611),  # the first mention of a name
    "scan_new_array":      (      0,    1687,    4182),  # and if it is an array
    "scan_dimension":      (   7776,   17217,   14077),  # each of its dimensions
    "scan_number_element": (    631,     610,     220),  # each element of a numeric array
    "scan_string_element": (    160,     162,     166),  # each element of a string array
    "scan_def":            (      0,    4870,   40571),  # a DEF
    "scan_parameter":      (  31835,   39437,   75138),  # its parameter
    "scan_sub":            (      0,   22531,   26828),  # a SUB
    "scan_sub_parameter":  (   1000,   16740,   17600),  # each of its parameters
    "scan_loop":           (      0,     331,    1212),  # a FOR or NEXT
    # Moving through the program
    "line":                (    395,     628,     582),  # entering a line
    "joined":              (    108,     274,     294),  # passing `::`
    "line_passed":         (     54,      83,      74),  # each line after a jump's target
    "goto":                (    139,     303,     297),  # GOTO
    "gosub":               (    299,     647,     611),  # GOSUB
    "return_":             (    299,     647,     611),  # RETURN
    "on":                  (    457,     756,     791),  # ON
    "on_choice":           (    246,     426,     317),  # each line number that it passes
    "if_":                 (    292,     325,     320),  # IF
    "skip_token":          (    100,     181,     163),  # each token of a branch not taken
    "for_":                (  17253,    4741,    4976),  # FOR
    "for_step":            (   1310,      85,       0),  # its STEP
    "for_frame":           (   1392,      82,      42),  # each entry on the stack, which it searches for its variable
    "next":                (   1717,    2281,    2171),  # NEXT
    "loop_skip_line":      (   4540,     421,     392),  # each line of a loop that runs no times
    "loop_skip_token":     (     55,     230,     201),  # each token of it
    "def_call":            (  44802,   46054,   48434),  # calling a DEF
    "def_argument":        (   7972,   10515,   12895),  # and passing its argument
    "sub_call":            (      0,    2242,    2349),  # calling a SUB
    "sub_argument":        (      0,     717,     738),  # each argument
    "sub_value":           (   1000,    3210,    3087),  # and if it is passed by value
    "subend":              (      0,    2242,    2349),  # SUBEND or SUBEXIT
    "on_event":            (   1000,    6423,    6471),  # ON ERROR, WARNING or BREAK
    "declaration":         (   3473,   29003,   28266),  # passing over a DEF, DIM or OPTION BASE
    # Variables and constants
    "assign":              (    622,     862,     897),  # each numeric variable assigned
    "assign_string":       (    724,    1244,    1374),  # each string variable assigned
    "string_copy":         (   6813,    1217,     961),  # and if the value is a variable, which must be copied
    "let":                 (     55,      87,      87),  # the word LET
    "variable":            (    565,     770,     769),  # each use of a name
    "letter":              (     94,     123,     123),  # each letter of it
    "symbol_passed":       (     67,      66,      71),  # each name that first appears later in the listing
    "symbol_same_length":  (     60,      61,      66),  # and if that is of the same length
    "symbol_same_letter":  (     20,      20,      18),  # and for each leading letter that they share
    "element":             (    133,      51,      13),  # an array's element
    "subscript":           (    910,    1144,    1185),  # each subscript
    "number":              (    349,     484,     436),  # a number
    "digit":               (    170,     190,     168),  # each character of it
    "nonzero":             (    392,     433,     372),  # and if it is not 0
    "string":              (   9039,     316,     260),  # a string constant
    "string_nonempty":     (   1410,     531,     680),  # and if it is not empty
    "string_letter":       (     78,     123,      55),  # each character of it
    # Operators
    "brackets":            (   1858,     304,     589),  # a pair of brackets
    "negate":              (   1412,     305,     345),  # a sign
    "add":                 (   1448,    1620,    1531),  # +
    "subtract":            (   1462,    1711,    1623),  # -
    "multiply":            (   1484,    1628,    1588),  # *
    "multiply_digit":      (     97,      98,      91),  # and, of fractions, for each pair of digits
    "divide":              (    937,    1116,    1179),  # /
    "divide_nonzero":      (   1998,    2063,    1967),  # and if it is not of 0
    "divide_digit":        (   1273,    1216,    1211),  # and then for each digit of the divisor
    "power":               (   8499,     544,    1281),  # ^
    "power_whole":         (   6237,       0,       0),  # and if the exponent is whole and not 0
    "power_step":          (  14214,    3803,    3902),  # and then for each multiplication
    "power_fraction":      ( 155821,   39171,   37514),  # or, if the exponent is not whole
    "compare":             (    856,    1030,    1104),  # a relation
    "compare_double":      (     79,     129,     124),  # and if it has two signs
    "compare_strings":     (    150,     211,      77),  # and if it is between strings
    "logic":               (      0,    1507,    1493),  # AND, OR or XOR
    "not_":                (      0,     573,     636),  # NOT
    "concatenate":         (  19073,   13966,   14322),  # &
    # Functions
    "abs":                 (   4401,     613,     614),
    "asc":                 (   6940,    3787,    3512),
    "atn":                 (  62475,   11348,   12001),
    "chr":                 (  15113,    9513,    9366),
    "cos":                 (  63379,    5502,    6201),
    "eof":                 (  20000,   20000,   20000),
    "exp":                 (  79035,   15545,   15566),
    "int":                 (   7877,    1218,    1188),
    "int_nonzero":         (   9083,    1000,    1000),  # and if the result is not 0
    "len":                 (   6397,    3007,    2960),
    "log":                 (  80356,   20946,   20717),
    "max":                 (      0,    6578,    6578),
    "min":                 (      0,    7318,    7318),
    "pi":                  (      0,    1677,    1677),
    "pos":                 (  19738,   16849,   17151),
    "rec":                 (      0,   10000,   10000),
    "rnd":                 (  10247,   65427,   65956),
    "rpt":                 (      0,   11682,   11887),
    "seg":                 (  25180,   20165,   19296),
    "sgn":                 (   5959,     709,     709),
    "sin":                 (  58178,    5584,    6246),
    "sqr":                 (  47703,   21834,   20740),
    "str":                 (  29286,   11071,   11579),
    "tan":                 ( 122223,   17156,   18043),
    "val":                 (  17882,   13795,   13947),
    "series_step":         (   1491,    1015,    1010),  # each sum, product or quotient inside SIN and the like
    "series_digit":        (     82,      91,      92),  # each pair of digits that they multiply
    "series_divisor":      (   1396,     580,     650),  # each digit of their divisors
    # Strings and DATA, by the amount of work
    "string_byte":         (     84,      95,      94),  # each character copied
    "compare_byte":        (    122,     140,     100),  # each character compared
    "pos_byte":            (   2769,    2767,    2801),  # each place that POS passes
    "rpt_copy":            (      0,    2214,    2048),  # each copy that RPT$ makes
    "format_nonzero":      (  60712,    2434,    2476),  # turning a number other than 0 into text
    "val_byte":            (    236,     240,     198),  # each character that VAL reads
    "collect":             (  76158,   16044,   16044),  # collecting garbage
    "collect_string":      (   6886,    2019,    2019),  # each live string then
    "randomize":           (   1042,    9720,    9819),  # RANDOMIZE
    "randomize_seed":      (   1182,   11805,   11805),  # and with a seed
    "read":                (    247,    1382,    2410),  # READ
    "read_number":         (  24411,   20532,   21859),  # each number read
    "read_string":         (  21443,   16580,   17651),  # each string read
    "read_byte":           (     25,      20,      34),  # each character of either
    "data_line_passed":    (   4636,    6989,    7276),  # each line passed in looking for the next DATA
    "restore":             (   9284,   15385,   15502),  # RESTORE
    "restore_line":        (    849,     291,   10607),  # and with a line number
    "restore_line_passed": (   1262,    3791,    3982),  # each line before its target
    # The screen and the keyboard
    "print":               (   5017,    7158,    7371),  # PRINT or DISPLAY
    "print_string":        (   7853,   11038,   11251),  # each string printed
    "print_number":        (  35604,   17821,   17821),  # each number printed
    "print_byte":          (   2142,     182,     135),  # each character printed
    "print_separator":     (   4027,    3433,    3433),  # a semicolon, comma or colon
    "print_comma":         (   6360,    3728,    3728),  # and if it is a comma
    "tab":                 (  15256,   13765,   13765),  # TAB
    "tab_byte":            (   1046,       0,       0),  # each column that TAB or a comma passes
    "scroll":              (  68589,   64059,   61932),  # scrolling
    "display_at":          (      0,   20235,   20875),  # AT
    "display_size":        (      0,    8968,    8968),  # SIZE
    "display_erase":       (      0,   15545,   14788),  # ERASE ALL
    "display_beep":        (      0,    4412,    3655),  # BEEP
    "display_row":         (      0,    5208,    5208),  # each further row that DISPLAY AT fills
    "display_blank":       (      0,     101,      99),  # each cell that it blanks
    "using":               (      0,   20989,   20989),  # USING
    "using_value":         (      0,   15714,   15714),  # each value it formats
    "input":               (  47226,   36291,   41097),  # INPUT or LINPUT
    "input_value":         (  36746,   39629,   44435),  # each value taken
    "poll":                (   1971,    2169,    2182),  # each keyboard scan meanwhile
    "poll_key":            (  27574,   23785,   22596),  # each key typed
    "accept":              (   1000,   82471,   78628),  # ACCEPT
    "file":                ( 100000,  100000,  100000),  # a statement on a file, without the drive's own time
    # Subprograms
    "call_char":           (  46837,    4824,    4982),
    "call_charpat":        (      0,   54847,   54847),
    "call_charset":        (      0,  188023,  190190),
    "call_clear":          (  35542,   16455,   16455),
    "call_coinc":          (      0,   11726,   12025),
    "coinc_points":        (   1000,   15432,   15532),  # and if it is not of ALL
    "call_color":          (  21681,    4321,    4164),
    "call_delsprite":      (      0,    5741,    5924),
    "delsprite_all":       (   1000,   21694,   21934),  # and if it is of ALL
    "call_distance":       (      0,   26301,   26728),
    "call_err":            (      0,   19490,   19841),
    "call_gchar":          (  43520,   15220,   15220),
    "call_hchar":          (  43893,   15036,   15135),
    "call_init":           (      0,  123015,  123015),
    "call_joyst":          (  45706,   20385,   20385),
    "call_key":            (  39314,   18803,   19554),
    "key_down":            (  16948,   17660,   16763),  # and if a key is down
    "call_load":           (      0,    9852,    9852),
    "load_byte":           (      0,    3568,    3568),  # each byte that it stores
    "call_locate":         (      0,    5603,    5603),
    "call_magnify":        (      0,    7679,    7875),
    "call_motion":         (      0,    4444,    4434),
    "call_pattern":        (      0,    5667,    5672),
    "call_peek":           (      0,    7029,    7092),
    "peek_byte":           (      0,    6052,    6138),  # each byte that it reads
    "call_position":       (      0,    5224,    5546),
    "call_say":            (      0,   19161,   19341),
    "speech_letter":       (      0, 1031487, 1034762),  # each letter that SAY looks for, with no synthesiser
    "call_screen":         (  33390,    7585,    7585),
    "call_sound":          (  44835,   26767,   26767),
    "call_spget":          (      0,   13114,   13277),
    "spget_word":          (      0,  898506,  901693),  # and if it has a word to look for
    "call_sprite":         (      0,    5369,    5497),
    "call_vchar":          (  44212,   15231,   15018),
    "color_group":         (  21681,    8185,    8028),  # each set or sprite in one COLOR
    "delsprite_group":     (   1000,    5451,    5495),  # each sprite in one DELSPRITE
    "locate_group":        (      0,   10052,   10052),  # each sprite in one LOCATE
    "motion_group":        (      0,   15472,   15467),  # each sprite in one MOTION
    "pattern_group":       (      0,    7187,    7189),  # each sprite in one PATTERN
    "position_group":      (      0,   18470,   18647),  # each sprite in one POSITION
    "sprite_group":        (      0,   15383,   15444),  # each sprite in one SPRITE
    "sprite_velocity":     (      0,   10454,   10656),  # and if it is set moving
    "sprite_passed":       (    200,     286,     237),  # each frame, for each sprite up to the last that moves
    "sprite_moved":        (     50,       3,       0),  # and for each that moves
    "repeats":             (   1603,    1622,    1735),  # the count of an HCHAR or VCHAR
    "hchar_cell":          (   1069,    1067,    1084),  # each repeat of HCHAR
    "vchar_cell":          (   1595,    1586,    1598),  # each repeat of VCHAR
    "char_digit":          (     52,      98,      89),  # each digit of a pattern
    "char_letter":         (    862,     865,     844),  # and if it is a letter
    "char_group":          (  46837,   70188,   70138),  # each code in one CHAR
    "char_room":           (  37440,    1000,    1000),  # making room for a code above 127
    "char_pattern":        (      0,   65825,   65782),  # each character after the first that CHAR defines
    "sound_tone":          (  21095,   13865,   13865),  # each tone
    "sound_noise":         (  16556,    6126,    6126),  # a noise
    "sound_poll":          (   1301,    1301,    1301),  # each keyboard scan while a sound waits
    "sound_gap":           (  16081,   15448,   15448),  # from the end of one sound to the start of one that waited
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


@cache
def rates(dialect: Dialect, ram32k: bool = False) -> Rates:
    column = 0 if dialect is Dialect.TI else 2 if ram32k else 1
    return Rates(dialect, {name: figures[column] for name, figures in TABLE.items()})
