"""Pig: roll as often as you dare, but a 1 loses the turn. The first to bank 100 wins."""

from tigen.families.pig.schema import Computer, Keys, Layout, PigGame, Signs, Tunes, Wording
from tigen.schema import At, Banner, Colour, DiceStyle, Glyph, Ink, Label, Note, Page, PerDialect, Picture, Sign

PORTRAIT = """
    ..###......................###..
    ..#####..................#####..
    ..#######...########...#######..
    ..############################..
    ...##########################...
    ...##########################...
    ....########################....
    ....########################....
    ...######..##########..######...
    ...######..##########..######...
    ..#######..##########..#######..
    ..############################..
    ..##########........##########..
    ..#########.########.#########..
    ..########.##########.########..
    ..########.##..##..##.########..
    ..########.##..##..##.########..
    ...#######.##########.#######...
    ...########.########.########...
    ....########........########....
    .....######################.....
    .......##################.......
    .........##############.........
    ............########............
"""

PIGLET = """
    ........
    .....#..
    #.#####.
    .####.##
    .#######
    .######.
    .#...#..
    .#...#..
"""

GRASS = """
    ########
    ########
    #.#.#.#.
    ........
    ........
    ........
    ........
    ........
"""

FLAG = """
    ##.#.#..
    #.#.#.#.
    ##.#.#..
    #.#.#.#.
    #.......
    #.......
    #.......
    #.......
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

BARN = """
    ..............####################..............
    ............########################............
    ..........############################..........
    ........################################........
    ......####################################......
    ....########################################....
    ..############################################..
    ################################################
    ################################################
    ################################################
    ################################################
    ................................................
    ################################################
    ################################################
    ################################################
    ................................................
    #################..............#################
    ##################............##################
    #################.#..........#.#################
    ................#..#........#..#................
    #################...#......#...#################
    #################....#....#....#################
    #################.....#..#.....#################
    ................#......##......#................
    #################......##......#################
    #################.....#..#.....#################
    #################....#....#....#################
    ................#...#......#...#................
    #################..#........#..#################
    #################.#..........#.#################
    ##################............##################
    ................#..............#................
"""

PINE = """
    ......####......
    .....######.....
    .....######.....
    ....########....
    ...##########...
    ..############..
    .##############.
    ################
    ......####......
    .....######.....
    .....######.....
    ....########....
    ...##########...
    ..############..
    .##############.
    ################
    ......####......
    ......####......
    ......####......
    ......####......
    ......####......
    ......####......
    ......####......
    ......####......
"""

FENCE = """
    ........
    .##.....
    ########
    .##.....
    .##.....
    ########
    .##.....
    .##.....
"""

# Pictures in the text's colour fit between the letters. Every other ink takes a colour set of its own.
WHITE, PINK, GREEN, RED = Ink(Colour.WHITE), Ink(Colour.LIGHT_RED), Ink(Colour.MEDIUM_GREEN), Ink(Colour.DARK_RED)

SPEC = PigGame(
    name="pig",
    title="PIG!",
    file="PIG",
    goal=100,
    losing_faces=(1,),
    must_roll=True,
    players=("PLAYER 1", "PLAYER 2", "PLAYER 3", "PLAYER 4"),
    computer=Computer(name="THE TI", holds_at=20, holds_to_win=True, shows_loss_for=1500),
    keys=Keys(help="I", roll="R", hold="H", again="Y"),
    words=Wording(
        how_many="HOW MANY PLAYERS?",
        help="INSTRUCTIONS",
        goal="FIRST TO",
        turn_total="THIS TURN",
        lost="OINK!",
        roll="ROLL",
        hold="HOLD",
        wins="WINS!",
        again="FOR ANOTHER GAME PRESS",
    ),
    layout=Layout(
        title_row=9,
        title_die=At(12, 16),
        how_many_row=17,
        help_row=21,
        goal_row=1,
        lanes=At(3, 4),
        lane_stride=4,
        track_length=25,
        die=At(20, 8),
        turn_total=At(20, 12),
        lost=At(21, 12),
        keys_row=24,
        winner=At(20, 12),
        again_row=24,
    ),
    title_page=Page(
        labels=(Label("ONE PLAYS AGAINST THE TI", 19),), pictures=(Picture(PORTRAIT, PINK, 2),), banner=Banner(PINK, 6)
    ),
    help_page=Page(
        labels=(
            Label("HOW TO PLAY", 2),
            Label("ROLL THE DIE AS OFTEN AS YOU", 5, 3),
            Label("DARE, WITH <roll.press>. EACH ROLL", 6, 3),
            Label("ADDS TO THE TURN'S TOTAL.", 7, 3),
            Label("HOLD WITH <hold.press> TO BANK IT.", 9, 3),
            Label("ROLL A <losing_faces>,", 11, 3),
            Label("AND YOU LOSE IT.", 12, 3),
            Label("THE FIRST TO BANK <goal> POINTS", 14, 3),
            Label("REACHES THE FLAG AND WINS.", 15, 3),
            Label("PRESS ANY KEY", 22),
        ),
        pictures=(Picture(PIGLET, PINK, 18, 3, repeat=28), Picture(GRASS, GREEN, 19, 3, repeat=28)),
    ),
    race_page=Page(),
    names_loser=True,
    # The farm takes the place of the lanes that nobody runs in.
    scenery=(
        Picture(PINE, GREEN, 14, 4),
        Picture(FENCE, WHITE, 16, 6, repeat=5),
        Picture(PIGLET, PINK, 16, 12, repeat=3),
        Picture(BARN, RED, 13, 16),
        Picture(FENCE, WHITE, 16, 22, repeat=4),
        Picture(PINE, GREEN, 14, 26, repeat=2),
        Picture(GRASS, GREEN, 17, 4, repeat=26),
        Picture(PORTRAIT, PINK, 20, 27),
    ),
    screen_colour=Colour.BLACK,
    text_colour=Colour.WHITE,
    dice=DiceStyle(ink=WHITE, size=PerDialect(ti=2, xb=2)),
    signs=Signs(
        pointer=Sign(Glyph(POINTER), WHITE),
        runner=Sign(Glyph(PIGLET), PINK),
        ground=Sign(Glyph(GRASS), GREEN),
        finish=Sign(Glyph(FLAG), WHITE),
    ),
    tunes=Tunes(
        title=(Note(120, 392), Note(120, 523), Note(240, 659)),
        roll=(Note(80, -6, 6),),
        lost=(Note(90, 165), Note(250, 117)),
        hold=(Note(70, 784), Note(140, 1047)),
        winner=(Note(150, 523), Note(150, 659), Note(150, 784), Note(450, 1047)),
    ),
)
