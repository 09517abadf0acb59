"""Running a program before and after the passes, and naming the pass that changed what it does."""

import re
from random import Random

from tigen.basic.dialect import Dialect
from tigen.basic.editor import type_in
from tigen.basic.lister import list_line
from tigen.basic.syntax import Randomize
from tigen.compiler import optimiser
from tigen.compiler.lifting import lift, lower
from tigen.machine.machine import Machine
from tigen.machine.translation import Translation


def typed(lines, dialect):
    """The program for a listing. Lines without numbers get 100, 110 and so on."""
    if isinstance(lines, str):
        lines = [line.strip() for line in lines.strip().splitlines()]
    if not lines[0][0].isdigit():
        lines = [f"{100 + 10 * index} {line}" for index, line in enumerate(lines)]
    program, rejected = type_in(lines, Dialect(dialect))
    assert not rejected
    return program


def listing(program, dialect):
    return [list_line(line, Dialect(dialect)) for line in program.lines]


def behaviour(program, setup, keys="", limit=600):
    """All that a user could see and hear at each key and at the end, apart from line numbers and timing."""
    machine = Machine(Translation(program, setup))
    if any(step.statement == Randomize() for step in lift(program, setup.dialect).steps):
        dice = Random(1)  # a bare RANDOMIZE reads the clock
        machine.random.source = lambda: round(dice.random(), 12)
    seen = []
    for key in [*keys, None]:
        state = machine.run(limit, 40 if key is None else 0)
        seen.append((state, _shown(machine), machine.random.draws))
        if key is not None:
            machine.keyboard.type(key)
    messages = [(message.kind, message.text) for message in machine.messages]
    return seen, messages, [sound[2:] for sound in machine.sounds]


def _shown(machine):
    video = machine.last_picture or machine.video
    text = re.sub(r"\b(IN|FROM) +\d+", r"\1 n", "\n".join(machine.video.rows()))
    sprites = {number: sprite[:2] for number, sprite in video.sprites.items()}
    return text, dict(video.patterns), list(video.colours), video.screen_colour, sprites


def assert_same(program, optimised, setup, keys="", limit=600):
    expected = behaviour(program, setup, keys, limit)
    if behaviour(optimised, setup, keys, limit) == expected:
        return
    before = program
    for name, code in optimiser.stages(lift(program, setup.dialect)):
        after = lower(code)
        if behaviour(after, setup, keys, limit) != expected:
            shown = ("\n".join(listing(each, setup.dialect)) for each in (before, after))
            raise AssertionError("the pass '{}' changed what the program does:\n{}\nbecame\n{}".format(name, *shown))
        before = after
    raise AssertionError("no single pass is at fault in\n" + "\n".join(listing(optimised, setup.dialect)))
