"""Yachtzee: the ZX81 game for one to four players, with its scoring as it was meant to be."""

from tigen.families.scorecard.schema import (
    Best,
    Bonus,
    Box,
    Instructions,
    Keys,
    Layout,
    Player,
    ScoreCardGame,
    Subtotal,
    Total,
    Tunes,
    Wording,
)
from tigen.schema import (
    Alike,
    AnyDice,
    At,
    Banner,
    Colour,
    DiceStyle,
    Either,
    Faces,
    Glyph,
    InARow,
    Ink,
    Label,
    Note,
    Page,
    PerDialect,
    Picture,
    Sign,
    Sum,
    SumOfFace,
)

WAVE = """
    ........
    ...##...
    ..####..
    ###..###
    ##....##
    ........
    ........
    ........
"""

PENNANT = """
    ........
    ........
    ####....
    ######..
    ####....
    #.......
    #.......
    #.......
"""

SAILS = """
    ..............#.#...............
    .............##.#...............
    ............###.#.#.............
    ...........####.#.##............
    ..........#####.#.###...........
    .........######.#.####..........
    ........#######.#.#####.........
    .......########.#.######........
    ......#########.#.#######.......
    .....##########.#.########......
    ....###########.#.#########.....
    ...############.#.##########....
    ..#############.#.###########...
    .##############.#.############..
    ................#...............
    ................#...............
"""

HULL = """
    ################################
    .##############################.
    ..############################..
    ...#########################....
    ....#######################.....
    .....####################.......
    ......##################........
    .......################.........
"""

POINTER = """
    ........
    .##.....
    .####...
    .######.
    .####...
    .##.....
    ........
    ........
"""

MARK = """
    ........
    ...#....
    ..###...
    .#####..
    #######.
    ..###...
    ..###...
    ........
"""

# The keys are the same in every game that is made from this one.
HOW_TO_PLAY = (
    Label("HOW TO PLAY", 1),
    Label("THROW AGAIN  LETTERS, <enter.press><rethrows?>", 3, 3),
    Label("KEEP ALL     <enter.press> ALONE<rethrows?>", 4, 3),
    Label("FILL OPTION  NUMBER, <enter.press>", 5, 3),
    Label("ERASE        <erase.press>", 6, 3),
    Label("SEE SCORES   <preview.press>", 7, 3),
    Label("PRESS ANY KEY", 24),
)

# Pictures in the text's colour fit between the letters. Every other ink takes a colour set of its own.
WHITE, YELLOW, SEA = Ink(Colour.WHITE), Ink(Colour.LIGHT_YELLOW), Ink(Colour.CYAN)

SPEC = ScoreCardGame(
    name="yachtzee",
    title="YACHTZEE",
    file="YACHTZEE",
    rows=(
        Box("Ones", AnyDice(), SumOfFace(1), label="ONES"),
        Box("Twos", AnyDice(), SumOfFace(2), label="TWOS"),
        Box("Threes", AnyDice(), SumOfFace(3), label="THREES"),
        Box("Fours", AnyDice(), SumOfFace(4), label="FOURS"),
        Box("Fives", AnyDice(), SumOfFace(5), label="FIVES"),
        Box("Sixes", AnyDice(), SumOfFace(6), label="SIXES"),
        Subtotal("Subtotal", label="SUBTOTAL"),
        Bonus("Bonus", label="BONUS", points=50, threshold=63),
        Box("Choice", AnyDice(), Sum(), label="CHOICE"),
        Box("Full House", Either(Alike(3, 2), Faces((1, 2, 3, 4, 5))), 30, label="FULL/HS"),
        Box("Four of a Kind", Alike(4), Sum(), label="4 OF KIND"),
        Box("Little Straight", InARow(4), Sum(), label="LITTLE ST"),
        Box("Big Straight", Faces((2, 3, 4, 5, 6)), 30, label="BIG ST"),
        Box("Yacht", Alike(5), 50, label="YACHT"),
        Total("Total", label="TOTAL"),
    ),
    throws=3,
    players=(Player("PLAYER 1", "P1"), Player("PLAYER 2", "P2"), Player("PLAYER 3", "P3"), Player("PLAYER 4", "P4")),
    keys=Keys(help="I", dice=("A", "B", "C", "D", "E"), enter="ENTER", erase="LEFT", preview="?", again="Y"),
    words=Wording(
        how_many="HOW MANY PLAYERS?",
        help="INSTRUCTIONS",
        throw="THROW",
        preview="SCORES",
        throw_again="THROW AGAIN ",
        choose="FILL OPTION ",
        refused="TRY AGAIN",
        winner="WON BY",
        again="FOR ANOTHER GAME PRESS",
    ),
    layout=Layout(
        title_row=11,
        title_dice=At(14, 10),
        how_many_row=18,
        help_row=20,
        headings_row=1,
        card=At(3, 3),
        label_width=12,
        stride=4,
        dice=At(20, 5),
        dice_stride=3,
        player=At(20, 22),
        throw=At(21, 22),
        preview=At(22, 22),
        throw_again=At(23, 3),
        choose=At(24, 3),
        winner=At(20, 9),
        again_row=24,
    ),
    title_page=Page(
        labels=(Label("AFTER THE ZX81 GAME", 23),),
        pictures=(
            Picture(PENNANT, YELLOW, 1, 17),
            Picture(SAILS, WHITE, 2, 15),
            Picture(HULL, YELLOW, 4, 15),
            Picture(WAVE, SEA, 5, 3, repeat=28),
        ),
        banner=Banner(SEA, 7),
    ),
    help_page=Instructions(
        labels=(*HOW_TO_PLAY, Label("DICE THAT DO NOT FIT SCORE 0", 21, 3)),
        pictures=(Picture(WAVE, SEA, 2, 3, repeat=28), Picture(WAVE, SEA, 23, 3, repeat=28)),
        table_row=9,
    ),
    card_page=Page(),
    screen_colour=Colour.DARK_BLUE,
    text_colour=Colour.WHITE,
    dice=DiceStyle(ink=WHITE, size=PerDialect(ti=1, xb=2)),
    pointer=Sign(Glyph(POINTER), YELLOW),
    mark=Sign(Glyph(MARK), YELLOW),
    one_prompt=True,
    refuse_strays=True,
    best=Best("BEST", beaten="NEW BEST!"),
    divider=Sign(Glyph(WAVE), SEA),
    tunes=Tunes(
        title=(Note(120, 523), Note(120, 659), Note(120, 784), Note(300, 1047)),
        throw=(Note(120, -6, 6),),
        score=(Note(60, 880),),
        bonus=(Note(70, 1047), Note(200, 1568)),
        refused=(Note(200, 131),),
        winner=(Note(150, 784), Note(150, 659), Note(150, 784), Note(450, 1047)),
    ),
)
