"""CALL, and the built-in subprograms."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import cycle

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.machine import keyboard
from tigen.machine.faults import Cause
from tigen.machine.numbers.ranges import LARGEST_WHOLE
from tigen.machine.runtime import addresses, ending, screen, sound, sprites
from tigen.machine.translate import control, expressions
from tigen.machine.translate.arguments import ArgumentList
from tigen.machine.translate.dialogue import store_new
from tigen.machine.translate.expressions import Assignable
from tigen.machine.translate.values import IDLE, StackLoad, Value, as_whole, push, total
from tigen.machine.translate.writer import BlockWriter
from tigen.machine.video import COLUMNS, ROWS
from tigen.machine.watch import END, RESUME

# Levels of nesting that an argument stands under.
_USUAL, _STRING, _CELL = 3, 2, 5

_VERSION = 110
_FILES_NEEDS = "FILES needs the disk controller to move its buffers under a running program"


class Arguments(ArgumentList):
    def __init__(self, w: BlockWriter, call: s.Call) -> None:
        super().__init__(call, w.extended, w.fail)
        self._w, self._targets = w, IDLE

    def number(self, levels: int = _USUAL) -> Value:
        return expressions.number(self._w, self._take(), StackLoad(levels))

    def string(self) -> str:
        return expressions.string(self._w, self._take(), StackLoad(_STRING)).code

    def whole(self, low: int, high: int, cause: Cause = Cause.BAD_VALUE, levels: int = _USUAL) -> Value:
        return as_whole(self._w, self.number(levels), low, high, cause)

    def colour(self) -> str:
        return self.whole(1, 16).code

    def cell(self) -> str:
        row = as_whole(self._w, self.number(_CELL), 1, ROWS, origin=-COLUMNS - 1, step=COLUMNS)
        return total([row, self.whole(1, COLUMNS, levels=_CELL)])

    def word(self) -> str:
        """A signed 16-bit number."""
        return self.whole(-LARGEST_WHOLE - 1, LARGEST_WHOLE, Cause.OVERFLOW).code

    def at_string(self) -> bool:
        return bool(self._left) and s.is_string(self._left[0])

    def sprite(self) -> str:
        return expressions.whole(self._w, self._take_sprite(), 1, sprites.COUNT, StackLoad(_USUAL)).code

    def place(self, wrong_type: Cause = Cause.MISUSED_NAME, string: bool = False) -> Assignable:
        target = expressions.place(self._w, self._take(), StackLoad(_USUAL))
        self._targets = push(self._w, self._targets)
        if target.string != string:
            self._w.fail(wrong_type)
        return target

    def give(self, code: str, wrong_type: Cause = Cause.MISUSED_NAME) -> None:
        """Assign a number to the variable that comes next."""
        expressions.store(self._w, self.place(wrong_type), Value(code))


def call(w: BlockWriter, statement: s.Call) -> None:
    name = statement.name
    if not name:
        w.fail(Cause.SYNTAX if w.extended else Cause.NO_SUBPROGRAM)
    if name == "FILES" and w.setup.disk and name not in w.translation.subs:
        w.throw(w.call(addresses.refusal, "m", repr(_FILES_NEEDS)))
    if name in w.translation.subs:
        control.call_sub(w, statement, w.translation.subs[name])
    if name not in subprograms.BUILT_IN[w.setup.dialect]:
        w.fail(Cause.NO_SUBPROGRAM, absent=f"CALL {name}")
    if name not in w.translation.prescan.called:
        w.fail(Cause.NO_SUBPROGRAM)
    if name not in _TIMELESS:
        w.settle()
    arguments = Arguments(w, statement)
    _BUILT_IN[name](w, arguments)
    arguments.end()


def polls(w: BlockWriter, statement: s.Statement) -> bool:
    """Whether the statement starts by scanning the keyboard."""
    return (
        isinstance(statement, s.Call)
        and statement.name in subprograms.KEYBOARD
        and statement.name not in w.translation.subs
    )


# The screen


def _clear(w: BlockWriter, arguments: Arguments) -> None:
    w.do(screen.clear)


def _screen(w: BlockWriter, arguments: Arguments) -> None:
    w.emit(f"m.video.screen_colour = {arguments.whole(1, 16, levels=4 if w.extended else 2).code}")


def _draw(w: BlockWriter, arguments: Arguments, repeat: Callable[..., None]) -> None:
    cell, value = arguments.cell(), arguments.whole(0, LARGEST_WHOLE)
    code = value.code if value.within(0, 255) else f"{value.code} & 255"
    if arguments:
        w.do(repeat, cell, code, arguments.whole(0, LARGEST_WHOLE).code)
    elif w.logs_writes:
        w.do(screen.write_cell, cell, code)
    else:
        w.emit(f"m.video.cells[{cell}] = {code}")


def _gchar(w: BlockWriter, arguments: Arguments) -> None:
    arguments.give(f"m.video.cells[{arguments.cell()}]")


def _code(w: BlockWriter, arguments: Arguments, cause: Cause = Cause.BAD_VALUE) -> str:
    last = screen.LAST_XB_CODE if w.extended else screen.LAST_TI_CODE
    return arguments.whole(screen.FIRST_CODE, last, cause).code


def _char(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.do(screen.define, _code(w, arguments), arguments.string())
    w.assured = 0


def _charpat(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        digits = w.keep(w.call(screen.pattern_digits, "m", _code(w, arguments, Cause.BAD_ARGUMENT)))
        store_new(w, arguments.place(Cause.MISMATCH, string=True), digits)


def _charset(w: BlockWriter, arguments: Arguments) -> None:
    w.do(screen.restore_characters, ord("_"))


def _color(w: BlockWriter, arguments: Arguments) -> None:
    of_sprites = arguments.at_sprite()
    for _ in arguments.groups():
        if of_sprites:
            w.do(sprites.set_colour, arguments.sprite(), arguments.colour())
        else:
            group = arguments.whole(*((0, 14) if w.extended else (1, 16))).code
            push(w, IDLE)
            # Set 1 starts at code 32, which is the table's entry 4.
            w.emit(f"m.video.colours[{group} + 3] = {arguments.colour()}, {arguments.colour()}")


# The keyboard, sound, and the rest


def _key(w: BlockWriter, arguments: Arguments) -> None:
    unit = arguments.whole(0, 5).code
    targets = arguments.place(), arguments.place()
    arguments.end()
    w.emit(f"key, status = m.keyboard.scan({unit})")
    key = "key" if w.extended else f"key or {w.name(keyboard.FALSE_ZERO)}"
    w.emit(f"v[{targets[1].slot}] = status; v[{targets[0].slot}] = {key}")
    w.emit(f"if status > 0: m.ticks += {w.rates.key_down}")
    if w.following != END:
        # The console looks at the CLEAR key between statements, and it is still down then.
        with w.branch(f"if key == {keyboard.CLEAR} and {unit} not in (1, 2):"):
            w.settle()
            w.do(ending.interrupt, w.following)


def _joyst(w: BlockWriter, arguments: Arguments) -> None:
    lever = w.keep(f"m.keyboard.joystick({arguments.whole(1, 4).code})")
    arguments.give(f"{lever}[0]")
    arguments.give(f"{lever}[1]")


def _sound(w: BlockWriter, arguments: Arguments) -> None:
    def checked(check: Callable[..., int]) -> str:
        return w.keep(w.call(check, arguments.number().code))

    milliseconds, pitches, voices = checked(sound.duration), list[str](), list[str]()
    while not voices or arguments:
        pitches.append(checked(sound.pitch))
        if voices:
            w.emit(w.call(sound.check_voices, *pitches))
        voices.append(f"({pitches[-1]}, {arguments.whole(0, sound.QUIETEST).code})")
    with w.branch(f"if not {w.call(sound.play, 'm', milliseconds, *voices)}:"):
        w.leave(w.address | RESUME)


def resume_sound(w: BlockWriter, statement: s.Call) -> None:
    with w.branch(f"if not {w.call(sound.wait, 'm')}:"):
        w.leave(w.address | RESUME)


def _err(w: BlockWriter, arguments: Arguments) -> None:
    for index in range(4):
        if index == 2 and not arguments:
            return
        arguments.give(f"m.last_error[{index}]", Cause.MISMATCH)


def _version(w: BlockWriter, arguments: Arguments) -> None:
    arguments.give(str(_VERSION), Cause.MISMATCH)


# The console's memory, and speech


def _init(w: BlockWriter, arguments: Arguments) -> None:
    w.do(addresses.initialise)


def _link(w: BlockWriter, arguments: Arguments) -> None:
    w.throw(w.call(addresses.refusal, "m", repr("LINK needs machine code")))


def _peek(w: BlockWriter, arguments: Arguments) -> None:
    address = arguments.word()
    for offset, _ in enumerate(arguments.groups()):
        arguments.give(w.keep(w.call(addresses.peek, "m", f"{address} + {offset}")), Cause.MISMATCH)


def _load(w: BlockWriter, arguments: Arguments) -> None:
    w.do(addresses.check_initialised)
    for _ in arguments.groups():
        if arguments.at_string():
            w.do(addresses.load_file, arguments.string())
            continue
        address, offset = w.keep(arguments.word()), 0
        while arguments and not arguments.at_string():
            w.do(addresses.poke, f"{address} + {offset}", f"{arguments.word()} & 255")
            offset += 1


def _say(w: BlockWriter, arguments: Arguments) -> None:
    for say, _ in zip(cycle((sound.say_words, sound.say_data)), arguments.groups()):
        if not arguments.take_keyword(""):
            w.do(say, arguments.string())


def _spget(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        data = w.keep(w.call(sound.speech_data, "m", arguments.string()))
        store_new(w, arguments.place(Cause.MISMATCH, string=True), data)


# Sprites


def _pixel(arguments: Arguments) -> tuple[str, str]:
    return arguments.whole(1, 256).code, arguments.whole(1, 256).code


def _velocity(arguments: Arguments) -> tuple[str, str]:
    return arguments.whole(-128, 127).code, arguments.whole(-128, 127).code


def _sprite(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        number = arguments.sprite()
        w.do(sprites.create, number, _code(w, arguments), arguments.colour(), *_pixel(arguments))
        if arguments and not arguments.at_sprite():
            w.do(sprites.set_motion, number, *_velocity(arguments))


def _locate(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.do(sprites.locate, arguments.sprite(), *_pixel(arguments))


def _motion(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.do(sprites.set_motion, arguments.sprite(), *_velocity(arguments))


def _pattern(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.do(sprites.set_pattern, arguments.sprite(), _code(w, arguments))


def _delsprite(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        if arguments.take_keyword("ALL"):
            w.do(sprites.delete_all)
            return
        w.do(sprites.delete, arguments.sprite())


def _magnify(w: BlockWriter, arguments: Arguments) -> None:
    w.emit(f"m.video.magnification = {arguments.whole(1, 4).code}")


def _position(w: BlockWriter, arguments: Arguments) -> None:
    for _ in arguments.groups():
        found = w.keep(w.call(sprites.position, "m", arguments.sprite()))
        arguments.give(f"{found}[0]", Cause.ARGUMENT_LIST)
        arguments.give(f"{found}[1]", Cause.ARGUMENT_LIST)


def _two_points(w: BlockWriter, arguments: Arguments) -> tuple[str, str]:
    """A sprite, and another or a pixel."""
    first = w.keep(w.call(sprites.point, "m", arguments.sprite()))
    if arguments.at_sprite():
        return first, w.keep(w.call(sprites.point, "m", arguments.sprite()))
    return first, f"({', '.join(_pixel(arguments))})"


def _distance(w: BlockWriter, arguments: Arguments) -> None:
    arguments.give(w.call(sprites.distance, *_two_points(w, arguments)), Cause.ARGUMENT_LIST)


def _coinc(w: BlockWriter, arguments: Arguments) -> None:
    if arguments.take_keyword("ALL"):
        touching = w.call(sprites.any_touch, "m")
    else:
        touching = w.call(sprites.near, *_two_points(w, arguments), arguments.whole(0, 255).code)
    arguments.give(touching, Cause.ARGUMENT_LIST)


_BUILT_IN: dict[str, Callable[[BlockWriter, Arguments], None]] = {
    "CHAR": _char, "CHARPAT": _charpat, "CHARSET": _charset, "CLEAR": _clear, "COINC": _coinc, "COLOR": _color,
    "DELSPRITE": _delsprite, "DISTANCE": _distance, "ERR": _err, "GCHAR": _gchar, "INIT": _init,
    "JOYST": _joyst, "KEY": _key, "LINK": _link, "LOAD": _load, "LOCATE": _locate, "MAGNIFY": _magnify,
    "MOTION": _motion, "PATTERN": _pattern, "PEEK": _peek, "POSITION": _position, "SAY": _say, "SCREEN": _screen,
    "SOUND": _sound, "SPGET": _spget, "SPRITE": _sprite, "VERSION": _version,
    "HCHAR": partial(_draw, repeat=screen.hchar), "VCHAR": partial(_draw, repeat=screen.vchar),
}  # fmt: skip

# These do not read the clock, so it need not be brought up to date for them.
_TIMELESS = ("HCHAR", "VCHAR", "GCHAR", "KEY", "COLOR")
