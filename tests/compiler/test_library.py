"""The macros of templates/library, judged by what the console shows and plays."""

import pytest

from tests.compiler.sources import RUNS, started

IMPORTS = "".join(
    f'{{% import "library/{name}.j2" as {name} %}}'
    for name in ("screen", "graphics", "keys", "sound", "dice", "sprites")
)
AWKWARD = "\"A\" :: B! {{ C }}, 'D' _"

everywhere = pytest.mark.parametrize(("dialect", "basic"), RUNS)


def waiting(source, dialect, basic, optimise=False):
    machine = started(f'{IMPORTS}\n{source}\n{{{{ keys.wait("last") }}}}', dialect, basic, optimise)
    assert machine.run() == "waiting"
    return machine


@everywhere
@pytest.mark.parametrize("rows", [[1, 24], [5, 6, 20], range(1, 25), [24]])
def test_a_page_stands_where_it_is_put(rows, dialect, basic):
    items = [(row, 3 + row % 2 * row, "X" * (28 - row % 2 * row)) for row in rows]
    shown = waiting(f"CALL HCHAR(1, 1, 42, 768)\n{{{{ screen.page({items}) }}}}", dialect, basic).video.rows()
    expected = {row: " " * (column - 1) + words for row, column, words in items}
    assert shown == [expected.get(row, "") for row in range(1, 25)]


@everywhere
def test_a_page_of_glyphs_and_quotes(dialect, basic):
    rows = [chr(128 + row % 16) * row + '"' * (28 - row) for row in range(1, 25)]
    items = [(row, 3, words) for row, words in enumerate(rows, 1)]
    cells = waiting(f"{{{{ screen.page({items}) }}}}", dialect, basic).video.cells
    assert [cells[start + 2 : start + 30].decode("latin-1") for start in range(0, 768, 32)] == rows


@everywhere
@pytest.mark.parametrize("optimise", [False, True])
def test_words_appear_as_typed(dialect, basic, optimise):
    source = f"""{{% set words = {AWKWARD!r} %}}
        {{{{ screen.page([(1, none, words), (2, 20, "R"), (2, 3, "L" ~ chr(130))]) }}}}
        {{{{ screen.text(3, 3, words) }}}}"""
    machine = waiting(source, dialect, basic, optimise)
    assert machine.video.rows()[0:3:2] == ["    " + AWKWARD, "  " + AWKWARD]
    assert machine.video.cells[34:52] == b"L\x82" + b" " * 15 + b"R"


@everywhere
@pytest.mark.parametrize(
    ("call", "shown"),
    [
        ('text(1, 4, "AB")', "...AB....."),
        ('text(1, "n - 116", "AB")', "...AB....."),
        ('text(1, 4, "AAA")', "...AAA...."),
        ('text(1, 4, "A C")', "...A C...."),
        ('text(1, 4, "")', ".........."),
        ('string(1, 4, "STR$(n)")', "...120...."),
        ('number(1, 4, "n", 5)', "...  120.."),
        ('number(1, 4, "n", 3)', "...120...."),
        ("number(1, 4, 0, 3)", "...  0...."),
        ('number(1, 4, "n - 113", 1)', "...7......"),
        ('number(1, "2 + 2", "n", 5, "0")', "...00120.."),
        ('number(1, 4, "n", 2)', "...**....."),
        ('number(1, 4, "n", 2, "0")', "...**....."),
        ('number(1, 4, "n", 1)', "...*......"),
        ('number(1, 4, "-n", 5)', "...*****.."),
        ('number(1, 4, "n - 20.3", 2)', "...99....."),
        ('digits(1, 6, "n")', "...120...."),
        ("blank(1, 4, 2)", "...  ....."),
    ],
)
def test_drawing_touches_only_its_own_cells(call, shown, dialect, basic):
    machine = waiting(f"n = 120 :: CALL HCHAR(1, 1, 46, 64)\n{{{{ screen.{call} }}}}", dialect, basic)
    assert machine.video.cells[:64].decode() == shown.ljust(64, ".")


@everywhere
@pytest.mark.parametrize("scattered", [[40], range(40, 70, 3)])
def test_glyphs_and_colours(scattered, dialect, basic):
    patterns = {code: f"{code % 2 * code:02X}" * (code % 8) for code in [*scattered, *range(96, 107), 143]}
    inks = {1: (2, 3), **dict.fromkeys(range(4, 10), (16, 1)), 10: (5, 6)}
    source = (
        f"{{{{ graphics.glyphs({patterns}) }}}}\n{{{{ graphics.colours({inks}) }}}}\n{{{{ graphics.background(7) }}}}"
    )
    video = waiting(source, dialect, basic).video
    assert video.patterns == {code: bytes.fromhex(pattern.ljust(16, "0")) for code, pattern in patterns.items()}
    assert {number: video.colours[number + 3] for number in inks} == inks
    assert video.screen_colour == 7


@everywhere
def test_a_key_acts_once_and_in_capitals(dialect, basic):
    machine = started(IMPORTS + '\nDO\n{{ keys.wait("key") }}\nPRINT CHR$(key);\nLOOP', dialect, basic)
    machine.run(polls=2)
    machine.keyboard.press("a", down=9)
    machine.keyboard.press("B")
    machine.run()
    assert machine.video.rows()[-1] == "  AB"


@everywhere
def test_the_dice_depend_on_how_long_the_player_waits(dialect, basic):
    def first_draw(polls):
        machine = started(IMPORTS + '\n{{ keys.wait("key") }}\nPRINT RND', dialect, basic)
        machine.run(polls=polls)
        machine.keyboard.press("A")
        machine.run()
        return tuple(machine.video.rows())

    assert len(set(map(first_draw, range(2, 8)))) == 6


@everywhere
@pytest.mark.parametrize("macro", ["delay({})", 'pause({}, "key")'])
@pytest.mark.parametrize("optimise", [False, True])
def test_waits_take_their_time(macro, dialect, basic, optimise):
    def seconds(wanted):
        machine = started(f"{IMPORTS}\n{{{{ keys.{macro.format(wanted)} }}}}", dialect, basic, optimise)
        machine.run(polls=None)
        return machine.seconds

    # A wait counts passes, and the other BASIC makes them at another pace.
    low, high = (0.85, 1.05) if dialect is basic else (0.5, 1.5)
    assert low < (seconds(5) - seconds(1)) / 4 < high


@everywhere
def test_a_key_ends_a_pause(dialect, basic):
    machine = started(IMPORTS + '\n{{ keys.pause(60, "key") }}\nPRINT key', dialect, basic)
    machine.keyboard.type("\0\0A")
    machine.run(polls=None)
    assert machine.seconds < 3
    assert "   65" in machine.video.rows()


@everywhere
@pytest.mark.parametrize("count", [2, 9])
def test_a_tune_plays_every_note(count, dialect, basic):
    notes = [(100, 220 + note, note) for note in range(count)]
    machine = started(
        f"{IMPORTS}\n{{{{ sound.play({notes}) }}}}\n{{{{ sound.play([(50, (440, 660), 3)]) }}}}", dialect, basic
    )
    machine.run(polls=None)
    assert [sound.tones for sound in machine.sounds] == [*(((hz, v),) for _, hz, v in notes), ((440, 3), (660, 3))]


@everywhere
def test_dice_are_the_digits_of_one_rnd(dialect, basic):
    source = '{{ dice.roll_many(["a", "b", "c"]) }}\n{{ dice.roll("d") }}\nPRINT a; b; c; d'
    machine = started(f"{IMPORTS}\n{source}", dialect, basic)
    machine.random.force([(5 * 36 + 0 * 6 + 3 + 0.5) / 216, 0.2])
    machine.run()
    assert "   6  1  4  2" in machine.video.rows()
    assert machine.random.draws == 2


@everywhere
@pytest.mark.parametrize(("held", "seen"), [("false", "-1  65 -1 -1"), ("true", "-1  65  65 -1")])
def test_a_poll_does_not_wait(held, seen, dialect, basic):
    source = f'FOR i = 1 TO 4\n{{{{ keys.poll("key", {held}) }}}}\nPRINT key;\nNEXT'
    machine = started(f"{IMPORTS}\n{source}", dialect, basic, optimise=True)
    machine.keyboard.press("a", down=2)
    assert machine.run(polls=None) == "ended"
    assert seen in "".join(machine.video.rows())


def test_sprites_are_placed_by_cells():
    source = """n = 2
        {{ sprites.magnify(2) }}
        {{ sprites.show(1, 42, 7, 3, 5) }}
        {{ sprites.show("n", 43, 5, "n * 10", 30) }}
        {{ sprites.show(3, 43, 5, 1, 1) }}
        {{ sprites.touching(1, "n", "apart") }}
        {{ sprites.place("n", 3.75, "n + 3") }}
        {{ sprites.touching(1, "n", "near") }}
        {{ sprites.position("n", "row", "column") }}
        {{ sprites.pattern(1, 65) }}
        {{ sprites.colour(1, 16) }}
        {{ sprites.hide(3) }}
        {{ sprites.move("n", 0, 20) }}
        {{ keys.delay(1) }}
        {{ sprites.position("n", "row", "later") }}
        PRINT apart; near; row; column; later > 12 AND later < 18"""
    machine = waiting(source, "xb", None)
    assert "   0 -1  4  5 -1" in machine.video.rows()
    assert {number: sprite[:2] for number, sprite in machine.video.sprites.items()} == {1: (65, 16), 2: (43, 5)}


@everywhere
def test_the_joystick_gives_steps_on_the_screen(dialect, basic):
    source = '{{ keys.joystick("right", "down", "fire", unit=2) }}\nPRINT right; down; fire'
    machine = started(f"{IMPORTS}\n{source}", dialect, basic, optimise=True)
    machine.keyboard.joysticks[1] = (4, 4, True)
    machine.run(polls=None)
    assert "   1 -1 -1" in machine.video.rows()


@everywhere
def test_a_push_of_the_joystick_acts_once(dialect, basic):
    source = 'DO\n{{ keys.wait("key", joystick=true) }}\nPRINT key;\nLOOP'
    machine = started(f"{IMPORTS}\n{source}", dialect, basic, optimise=True)
    for push in [(-4, 0, False), (4, 0, False), (0, -4, False), (4, 4, False), (0, 0, True)]:
        for state in (push, (0, 0, False)):
            machine.keyboard.joysticks[0] = state
            machine.run(polls=12)
    machine.keyboard.press("Q", down=9)
    machine.run(polls=12)
    assert machine.video.rows()[-1].split() == ["8", "9", "10", "11", "32", "81"]
