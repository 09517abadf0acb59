"""A seeded fuzzer of listings and of token bytes: whatever the program, the interpreter must not crash or hang.

python -m tests.machine.fuzzing [SECONDS [FIRST_SEED]]
"""

import faulthandler
import itertools
import random
import sys
import time
from functools import cache

from tests.machine import listings
from tests.machine.driving import recordings
from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.basic.image import from_image, to_image
from tigen.basic.lister import list_line
from tigen.basic.program import Line, Program
from tigen.basic.tokens import scan
from tigen.errors import TigenError
from tigen.machine.machine import Machine
from tigen.machine.setup import Setup, Watch
from tigen.machine.translation import Translation

KEYS = '0123456789AYN ,."-E\n\n\n\n\0\0\x02\x03\x04\x07\x08\x09'
CONSOLE_SECONDS = 20
HANG_SECONDS = 60


@cache
def samples():
    return [recording["program"] for recording in recordings()]


def generated(chance, dialect):
    return type_in(listings.listing(chance, dialect, chance.randint(1, 12)), dialect)[0]


def mistyped(chance, dialect):
    """A recording's program with characters lost, and pieces of others pasted in."""
    lines = list(chance.choice(samples()))
    for _ in range(chance.randint(1, 3)):
        index, donor = chance.randrange(len(lines)), chance.choice(chance.choice(samples()))
        at, start = chance.randrange(len(lines[index]) + 1), chance.randrange(len(donor) + 1)
        pasted = donor[start : start + chance.choice((0, 1, 5, 40))]
        lines[index] = lines[index][:at] + pasted + lines[index][at + chance.randrange(4) :]
    return type_in(lines, dialect)[0]


def pieces(line):
    starts = [token.at for token in scan(line.tokens)]
    return [line.tokens[start:end] for start, end in itertools.pairwise([*starts, len(line.tokens)])]


def retokenised(chance, dialect):
    """Whole tokens dropped, repeated or replaced, in ways that the editor would refuse."""
    lines = list((generated(chance, dialect) if chance.randrange(2) else mistyped(chance, dialect)).lines)
    pool = [piece for line in lines for piece in pieces(line)] + [bytes([chance.randrange(256)]) for _ in range(20)]
    for index in chance.sample(range(len(lines)), min(2, len(lines))):
        parts = pieces(lines[index])
        at = chance.randrange(len(parts) + 1)
        parts[at : at + chance.randrange(3)] = chance.choices(pool, k=chance.randrange(3)) * chance.choice((1, 1, 60))
        lines[index] = Line(lines[index].number, b"".join(parts)[:254])
    return Program(tuple(lines))


def damaged(chance, dialect):
    """An image with bytes changed anywhere, its header and table of lines included."""
    image = bytearray(to_image(generated(chance, dialect)))
    for _ in range(chance.randint(1, 8)):
        image[chance.randrange(len(image))] = chance.randrange(256)
    return from_image(bytes(image))


def noise(chance, dialect):
    return Program(tuple(Line(number, chance.randbytes(chance.choice((0, 1, 3, 30)))) for number in range(1, 4)))


MAKERS = (generated, generated, mistyped, retokenised, retokenised, damaged, noise)


def run(seed):
    """The state in which the case with this seed stops, or "refused"."""
    chance = random.Random(seed)
    dialect = chance.choice(list(Dialect))
    try:
        program = chance.choice(MAKERS)(chance, dialect)
        for line in program.lines:
            list_line(line, dialect)
        setup = Setup(dialect, ram32k=chance.random() < 0.3, disk=chance.random() < 0.7)
        machine = Machine(Translation(program, setup, chance.choice([Watch.NOTHING, *Watch])))
        machine.keyboard.type("".join(chance.choices(KEYS, k=30)))
        machine.run(chance.uniform(0, 3), polls=5)
        return machine.copy().run(CONSOLE_SECONDS, polls=40)
    except TigenError:
        return "refused"
    except Exception as error:
        error.add_note(f"fuzzing.run({seed})")
        raise


def main(seconds=600, first=0):
    started, seed = time.process_time(), first
    while time.process_time() - started < seconds:
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        run(seed)
        seed += 1
    print(f"seeds {first} to {seed - 1}: no traceback and no hang")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
