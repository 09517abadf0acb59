"""Dice Factory. The game is Keith Bergman's; this is an independent version, with its own code, art and words."""

from tigen.families.conveyor.schema import (
    Art,
    Colours,
    ConveyorSpec,
    Hint,
    Instructions,
    Keys,
    Layout,
    Messages,
    Meter,
    Panel,
    Sounds,
    TitlePage,
    When,
)
from tigen.schema import Alike, At, Colour, DiceArt, Glyph, Hand, InARow, Ink, Label, Note, PerDialect, SumOfAlike

# The lit pixels are the die, and the dark ones its pips.
DICE = DiceArt(
    small="""
        ........ ........ ........ ........ ........ ........
        ######## ######## ######## ######## ######## ########
        ######## #####..# #####..# #..##..# #..##..# #..##..#
        ######## ######## ######## ######## ######## ########
        ###..### ######## ###..### ######## ###..### #..##..#
        ######## ######## ######## ######## ######## ########
        ######## #..##### #..##### #..##..# #..##..# #..##..#
        ######## ######## ######## ######## ######## ########
    """,
    large="""
        ................ ................ ................ ................ ................ ................
        .#############.. .#############.. .#############.. .#############.. .#############.. .#############..
        ###############. ###############. ###############. ###############. ###############. ###############.
        ###############. ##########...##. ##########...##. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##########...##. ##########...##. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##########...##. ##########...##. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ###############. ###############. ###############. ###############. ###############.
        ######...######. ###############. ######...######. ###############. ######...######. ##...#####...##.
        ######...######. ###############. ######...######. ###############. ######...######. ##...#####...##.
        ######...######. ###############. ######...######. ###############. ######...######. ##...#####...##.
        ###############. ###############. ###############. ###############. ###############. ###############.
        ###############. ##...##########. ##...##########. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##...##########. ##...##########. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ##...##########. ##...##########. ##...#####...##. ##...#####...##. ##...#####...##.
        ###############. ###############. ###############. ###############. ###############. ###############.
        .#############.. .#############.. .#############.. .#############.. .#############.. .#############..
    """,
)

SPEC = ConveyorSpec(
    name="dice-factory",
    title="DICE FACTORY",
    file="FACTORY",
    columns=13,
    starting_dice=6,
    steps=1,
    double_time_steps=2,
    hands=(
        Hand("YAHTZEE", Alike(5), 50),
        Hand("LARGE STRAIGHT", InARow(5), 40),
        Hand("SMALL STRAIGHT", InARow(4), 30),
        Hand("FULL HOUSE", Alike(3, 2), 25),
        Hand("FOUR OF A KIND", Alike(4), SumOfAlike()),
        Hand("THREE OF A KIND", Alike(3), SumOfAlike()),
        Hand("2 PAIR", Alike(2, 2), SumOfAlike()),
    ),
    meter=Meter(start=0, double_time_above=50, limit=100, per_turn=1, discard=1, replace=1, shift=1, skip=1, chance=1),
    chances=1,
    chance_cells=5,
    score_digits=5,
    keys=Keys(
        first_column="A",
        shift="N",
        skip="SPACE",
        chance="X",
        left="S",
        right="D",
        take="ENTER",
        instructions="I",
        again="ENTER",
    ),
    messages=Messages(shift_change="SHIFT CHANGE!", game_over="GAME OVER. <again> TO REPLAY"),
    title_page=TitlePage(
        banner_row=2,
        wide_letters=True,
        dice=(5, 5, 5, 5, 5),
        belt_row=17,
        labels=(
            Label("A GAME BY KEITH BERGMAN", 19),
            Label("THIS IS NOT HIS PROGRAM", 20),
            Label("<instructions>: HOW TO PLAY", 22),
            Label("ANY OTHER KEY: START", 23),
        ),
    ),
    instructions=Instructions(
        labels=(
            Label("SHOOT DICE INTO THE TOP ROW.", 1, 3),
            Label("FIVE IN A ZIGZAG WITH THE", 2, 3),
            Label("BELT MAY MAKE A HAND. THE", 3, 3),
            Label("RIGHTMOST HAND GOES FIRST.", 4, 3),
            Label("WASTED DICE ADD HEAT. OVER", 14, 3),
            Label("<double_time_above>: DOUBLE TIME. OVER <limit>:", 15, 3),
            Label("GAME OVER. SCORE EVERY HAND", 16, 3),
            Label("TO COOL DOWN: SHIFT CHANGE!", 17, 3),
            Label("<shift> SHIFTS THE TOP ROW.", 19, 3),
            Label("<chance> SCORES ANY <chance_cells> CELLS.", 20, 3),
            Label("PRESS ANY KEY", 23),
        ),
        hands=At(6, 3),
        zigzag=At(7, 25),
        varies="SUM",
    ),
    panel=Panel(
        title_row=1,
        labels=(
            Label("SCORE", 13, 20),
            Label("BEST", 14, 21),
            Label("2X TIME", 16, 22),
            Label("HEAT", 18, 3),
            Label("%", 18, 30),
            Label("SHIFT", 20, 23),
            Label("CHANCE", 21, 23),
            Hint("<first_column>-<last_column> SHOOT", 20, 3),
            Hint("<skip> SKIP", 21, 3),
            Hint("<shift>", 20, 21),
            Hint("<chance>", 21, 21, When.CHANCE_LEFT),
            Hint("<left>,<right> MOVE", 20, 3, When.SHIFT),
            Hint("<shift> CANCEL", 21, 3, When.SHIFT),
            Hint("<left>,<right> MOVE", 20, 3, When.CHANCE),
            Hint("<chance> CANCEL", 21, 3, When.CHANCE),
            Hint("<take> TAKE", 22, 3, When.CHANCE),
            Hint("BOOM!", 20, 3, When.GAME_OVER),
            Hint("RECORD!", 22, 3, When.NEW_BEST),
        ),
        sheet=At(10, 3),
        score=At(13, 26),
        best=At(14, 26),
        points=Label("HAND ", 15, 21),
        bar=At(18, 8),
        bar_length=18,
        heat=At(18, 27),
        double_time_lamp=At(16, 30),
        chance_lamp=At(21, 30),
        shift_lamp=At(20, 30),
        message=At(24, 3),
    ),
    layout=PerDialect(
        ti=Layout(
            die_size=1,
            board=At(8, 29),
            discard=At(10, 28),
            basket=At(20, 16),
            spell_hands=False,
            rolling_tread=False,
            show_discards=True,
        ),
        xb=Layout(
            die_size=2,
            board=At(9, 29),
            discard=At(10, 28),
            basket=At(20, 16),
            spell_hands=True,
            rolling_tread=False,
            show_discards=True,
        ),
    ),
    colours=Colours(
        screen=Colour.BLACK,
        text=Colour.WHITE,
        dice=Ink(Colour.WHITE),
        lamps=Ink(Colour.MEDIUM_RED),
        frames=Ink(Colour.LIGHT_BLUE),
        tread=Ink(Colour.DARK_YELLOW, Colour.BLACK),
        bar=(Colour.MEDIUM_GREEN, Colour.LIGHT_YELLOW, Colour.MEDIUM_RED),
        flash=Colour.DARK_RED,
    ),
    art=Art(
        dice=DICE,
        brick=Glyph("""
            #######.
            #######.
            #######.
            #######.
            #######.
            #######.
            #######.
            ........
        """),
        lamp=Glyph("""
            ........
            #######.
            #######.
            #######.
            #######.
            #######.
            #######.
            ........
        """),
        light=Glyph("""
            ........
            ........
            ...##...
            ..####..
            ..####..
            ...##...
            ........
            ........
        """),
        dot=Glyph("""
            ..####..
            .######.
            ###..###
            ##....##
            ##....##
            ###..###
            .######.
            ..####..
        """),
        marker=Glyph("""
            ........
            ..#.....
            ..##....
            ..###...
            ..###...
            ..##....
            ..#.....
            ........
        """),
        box=Glyph("""
            ........
            #######.
            #.....#.
            #.....#.
            #.....#.
            #.....#.
            #######.
            ........
        """),
        bar_empty=Glyph("""
            ........
            ########
            ........
            ........
            ........
            ........
            ########
            ........
        """),
        left_wall=Glyph("""
            .....##.
            .....##.
            .....##.
            .....##.
            .....##.
            .....##.
            .....##.
            .....##.
        """),
        right_wall=Glyph("""
            .##.....
            .##.....
            .##.....
            .##.....
            .##.....
            .##.....
            .##.....
            .##.....
        """),
        floor=Glyph("""
            ########
            ########
            ........
            ........
            ........
            ........
            ........
            ........
        """),
        bar_full=Glyph("""
            ........
            #######.
            #######.
            #######.
            #######.
            #######.
            #######.
            ........
        """),
        tread=Glyph("""
            ####....
            .####...
            ..####..
            ...####.
            ....####
            #....###
            ##....##
            ###....#
        """),
    ),
    sounds=Sounds(
        start=(Note(110, 523), Note(110, 659), Note(300, 784)),
        shot=(Note(60, -5, 6),),
        new_hand=(Note(300, 1047, 2),),
        repeated_hand=PerDialect(ti=(Note(150, 784, 2),), xb=(Note(150, 784, 2),)),
        chance=(Note(180, 698, 2),),
        double_time=(Note(600, 233, 0),),
        shift_change=(Note(300, 880), Note(150, 1109), Note(550, 1319), Note(400, 1760)),
        game_over=(Note(1500, -7, 0),),
    ),
)
