"""The games as tigen first released them, for the listings and templates that people made from those."""

from dataclasses import replace

import tigen.spec.dice_factory as dice_factory
import tigen.spec.five_dice as five_dice
import tigen.spec.pig as pig
import tigen.spec.yachtzee as yachtzee
import tigen.spec.yachtzee_classic as yachtzee_classic

from tigen.families.conveyor.schema import Hint
from tigen.schema import At, Label, Page, PerDialect, Picture, Spec


def lines(row: int, *texts: str) -> tuple[Label, ...]:
    """Labels at the left margin, from a row down."""
    return tuple(Label(text, row + down, 3) for down, text in enumerate(texts) if text)


def factory() -> Spec:
    new = dice_factory.SPEC
    rules = lines(2, "SHOOT DICE INTO THE TOP ROW.", "FIVE IN A ZIGZAG WITH THE", "BELT MAY MAKE A HAND:")
    rules += tuple(label for label in new.instructions.labels if label.row > 4 and label.row != 20)
    rules += lines(20, "<chance> SCORES ANY <chance_cells> CELLS,", "WHILE ITS LAMP IS LIT.")
    labels = tuple(label for label in new.panel.labels if not isinstance(label, Hint) and label.row < 20)
    labels += lines(20, "<first_column>-<last_column> SHOOT", "<skip> SKIP", "<left>,<right> MOVE")
    labels += (Label("<shift> SHIFT", 20, 21), Label("<chance> CHANCE", 21, 21), Label("<take> TAKE", 22, 21))
    first: Spec = replace(
        new,
        title_page=replace(new.title_page, wide_letters=False),
        instructions=replace(new.instructions, labels=rules, hands=At(6, 7), zigzag=None),
        panel=replace(new.panel, labels=labels, points=None),
        layout=replace(new.layout, ti=replace(new.layout.ti, show_discards=False)),
        colours=replace(new.colours, flash=None),
        sounds=replace(new.sounds, shot=(), repeated_hand=PerDialect((), new.sounds.repeated_hand.xb)),
    )
    return first


def card(new: Spec, title_page: Page, rule: Picture, *rules: str, **fields: object) -> Spec:
    """A score card game whose instructions have ``rules`` from row 12, between two of the picture ``rule``."""
    throwing = lines(4, "TYPE THE LETTERS OF THE DICE", "TO THROW AGAIN, THEN ENTER.", "ENTER ALONE KEEPS THEM ALL.")
    choosing = lines(8, "THEN TYPE THE NUMBER OF AN", "OPEN OPTION, AND ENTER. DICE", "THAT DO NOT FIT IT SCORE 0.")
    rest = lines(12, *rules, "", "A HIGH SUBTOTAL WINS A BONUS", "", "FCTN-S ERASES YOUR TYPING.")
    labels = (Label("HOW TO PLAY", 1), *throwing, *choosing, *rest, Label("PRESS ANY KEY", 24))
    words = replace(yachtzee.SPEC.words, throw_again="DICE TO THROW AGAIN ", choose="OPTION TO FILL ")
    fields |= {"words": words, "title_page": title_page, "help_page": Page(labels, (rule, replace(rule, row=22)))}
    fields |= {"mark": None, "best": None, "one_prompt": False, "refuse_strays": False}
    return replace(new, **fields)  # type: ignore[arg-type]


def yacht(new: Spec, *rules: str) -> Spec:
    page = yachtzee.SPEC.title_page
    title_page = Page(page.labels, tuple(replace(picture, row=picture.row + 3) for picture in page.pictures))
    wave = yachtzee.SPEC.help_page.pictures[0]
    return card(new, title_page, wave, *rules, "BIG ST    23456", "YACHT     FIVE ALIKE")


def five() -> Spec:
    new = five_dice.SPEC
    return card(
        new,
        Page(pictures=tuple(Picture(five_dice.BRAID, five_dice.RED, row, repeat=20) for row in (4, 14))),
        new.help_page.pictures[0],
        "ONCE 5 ALIKE IS FILLED, FIVE",
        "ALIKE IS A JOKER. IT MUST GO",
        "IN THE BOX OF ITS FACE, OR",
        "ELSE IN A LOWER BOX, WHERE",
        "IT SCORES IN FULL.",
        layout=replace(new.layout, title_row=7, title_dice=At(10, 10), how_many_row=17),
    )


def race() -> Spec:
    new = pig.SPEC
    heading, *_, closing = new.help_page.labels
    rules = lines(6, "ROLL THE DIE AS OFTEN AS YOU", "DARE. EACH ROLL ADDS TO YOUR", "TOTAL FOR THE TURN.")
    rules += lines(10, "HOLD, AND YOU BANK IT.", "", "ROLL A 1, AND YOU LOSE IT.")
    rules += lines(14, "THE FIRST TO BANK ENOUGH TO", "REACH THE FLAG WINS AT ONCE.")
    first: Spec = replace(
        new,
        computer=replace(new.computer, shows_loss_for=0),
        title_page=Page(new.title_page.labels, (Picture(pig.PORTRAIT, pig.PINK, 4),)),
        help_page=replace(new.help_page, labels=(heading, *rules, closing)),
        names_loser=False,
        scenery=(),
    )
    return first


# Today's edition of each game, and its first.
EDITIONS: dict[Spec, Spec] = {
    dice_factory.SPEC: factory(),
    yachtzee.SPEC: yacht(yachtzee.SPEC, "FULL/HS   3 AND 2, OR 12345", "LITTLE ST FOUR IN A ROW"),
    yachtzee_classic.SPEC: yacht(yachtzee_classic.SPEC, "FULL/HS   12345 ONLY", "LITTLE ST JUST TWO FACES"),
    five_dice.SPEC: five(),
    pig.SPEC: race(),
}
