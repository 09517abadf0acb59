"""CALL, and the built-in subprograms, whose arguments the console takes and checks one at a time."""

from __future__ import annotations

from collections.abc import Callable

from tigen.basic import subprograms
from tigen.basic import syntax as s
from tigen.machine.faults import Cause
from tigen.machine.translate.arguments import ArgumentList
from tigen.machine.video import COLUMNS
from tigen.native import ir
from tigen.native.ir import Access, Expression
from tigen.native.lowering import control, expressions, operators
from tigen.native.lowering.expressions import Assignable
from tigen.native.lowering.intervals import BYTE, LARGEST_WHOLE, TRUTH, Interval, between
from tigen.native.lowering.writer import Value, Writer

FOR_GAMES = WAIT_FRAMES, ANIMATING, ANIMATED = "TIGEN_FRAMES", "TIGEN_ANIMATING", "TIGEN_ANIMATED"
"""Empty SUBs, which `library/cartridge.j2` calls, and whose work is done here."""

_CODE_OFFSET = 96
_VERSION, _SEVERITY = 110, 9
_WHOLE = between(0, LARGEST_WHOLE)


class Arguments(ArgumentList):
    def __init__(self, w: Writer, call: s.Call) -> None:
        super().__init__(call, w.extended, w.fail)
        self._w, self._name = w, call.name

    def number(self) -> Value:
        return expressions.held(self._w, expressions.number(self._w, self._take()), self._left[:1])

    def string(self) -> Expression:
        return expressions.string(self._w, self._take()).word

    def within(self, low: int, high: int, cause: Cause = Cause.BAD_VALUE) -> Value:
        return operators.as_whole(self._w, expressions.number(self._w, self._take()), low, high, cause)

    def _range(self, what: str, subprogram: str = "") -> tuple[int, int]:
        forms = subprograms.BUILT_IN[self._w.loaded.setup.dialect][subprogram or self._name].forms
        return next(parameter.ranges[0] for form in forms for parameter in form if parameter.what == what)

    def whole(self, what: str, cause: Cause = Cause.BAD_VALUE) -> Value:
        """The next argument, for the parameter that the table of subprograms calls `what`."""
        return self.within(*self._range(what), cause)

    def colour(self) -> Expression:
        return self.whole("colour").word

    def code(self, cause: Cause = Cause.BAD_VALUE) -> Expression:
        return self.whole("character code", cause).word

    def cell(self) -> Expression:
        row = ir.binary("*", ir.binary("-", self.whole("row").word, 1), COLUMNS)
        return ir.binary("+", row, ir.binary("-", self.whole("column").word, 1))

    def dot(self) -> list[Expression]:
        return [self.within(*self._range(what, "LOCATE")).word for what in ("dot row", "dot column")]

    def velocity(self) -> list[Expression]:
        return [self.whole("velocity").word for _ in range(2)]

    def sprite(self) -> Expression:
        return expressions.whole(self._w, self._take_sprite(), *self._range("sprite number")).word

    def place(self, wrong_type: Cause = Cause.MISUSED_NAME, is_string: bool = False) -> Assignable:
        target = expressions.place(self._w, self._take())
        return expressions.fixed(self._w, target) if target.owner.is_string == is_string else self._w.fail(wrong_type)

    def give(self, word: Expression, span: Interval, wrong_type: Cause = Cause.MISUSED_NAME) -> None:
        """Assign a number to the variable that comes next."""
        expressions.store(self._w, self.place(wrong_type), Value(word, span))


def call(w: Writer, statement: s.Call) -> None:
    name = statement.name
    if not name:
        w.fail(Cause.SYNTAX if w.extended else Cause.NO_SUBPROGRAM)
    special = w.subject.is_game and name in FOR_GAMES
    if name in w.loaded.subs and not special:
        control.call_sub(w, statement, w.loaded.subs[name])
    if not (special or name in subprograms.BUILT_IN[w.loaded.setup.dialect]) or name not in w.loaded.prescan.called:
        w.fail(Cause.NO_SUBPROGRAM)
    arguments = Arguments(w, statement)
    _BUILT_IN[name](w, arguments)
    arguments.end()


def _simple(routine: str, *parameters: str) -> Callable[[Writer, Arguments], None]:
    def lower(w: Writer, arguments: Arguments) -> None:
        w.do(routine, *(arguments.whole(what).word for what in parameters))

    return lower


# The screen


def _draw(w: Writer, arguments: Arguments, routine: str, price_name: str) -> None:
    cell, code = arguments.cell(), arguments.whole("character code")
    count = arguments.whole("count") if arguments else w.number(1)
    if count.word == 1:
        w.emit(ir.Store(Access.VIDEO_BYTE, cell, ir.binary("+", code.word, _CODE_OFFSET)))
    else:
        w.price += int(count.span.low) * w.loaded.rates.ticks[price_name]
        w.call(routine, cell, expressions.low_byte(code), count.word)


def _hchar(w: Writer, arguments: Arguments) -> None:
    _draw(w, arguments, "screen.hchar", "hchar_cell")


def _vchar(w: Writer, arguments: Arguments) -> None:
    _draw(w, arguments, "screen.vchar", "vchar_cell")


def _gchar(w: Writer, arguments: Arguments) -> None:
    stored = ir.Load(Access.VIDEO_BYTE, arguments.cell())
    arguments.give(ir.binary("&", ir.binary("-", stored, _CODE_OFFSET), 0xFF), BYTE)


def _char(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.do("screen.define", arguments.code(), arguments.string())


def _charpat(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        digits = w.new_string("screen.pattern_digits", arguments.code(Cause.BAD_ARGUMENT), longest=16)
        expressions.store(w, arguments.place(Cause.MISMATCH, is_string=True), digits)


def _color(w: Writer, arguments: Arguments) -> None:
    of_sprites = arguments.at_sprite()
    for _ in arguments.groups():
        if of_sprites:
            w.call("sprites.set_colour", arguments.sprite(), arguments.colour())
        else:
            group = arguments.whole("colour set").word
            w.call("screen.colour", group, arguments.colour(), arguments.colour())


# The keyboard, sound, and the rest


def _key(w: Writer, arguments: Arguments) -> None:
    unit = arguments.whole("keyboard unit").word
    targets = arguments.place(), arguments.place()
    arguments.end()
    key, status = w.do("keys.scan", unit, results=2)
    expressions.store(w, targets[1], Value(status, between(-1, 1)))
    expressions.store(w, targets[0], Value(key, between(-1, 255)))


def _joyst(w: Writer, arguments: Arguments) -> None:
    unit = arguments.whole("joystick")
    for lever in w.do("keys.joystick", unit.word, results=2):
        arguments.give(lever, between(-4, 4 if unit.span.high <= 2 else 64))


def _sound(w: Writer, arguments: Arguments) -> None:
    w.do("sound.duration", arguments.number().word)
    first = True
    while first or arguments:
        w.do("sound.voice", arguments.number().word, arguments.whole("volume").word)
        first = False
    w.do("sound.play")


def _err(w: Writer, arguments: Arguments) -> None:
    code, failed = w.runtime_variable("flow.error_code"), w.runtime_variable("flow.has_failed")
    parts = code, ir.unary("-", failed), ir.binary("*", failed, _SEVERITY), w.runtime_variable("flow.error_line")
    for index, part in enumerate(parts):
        if index == 2 and not arguments:
            return
        arguments.give(part, between(-1, LARGEST_WHOLE), Cause.MISMATCH)


def _version(w: Writer, arguments: Arguments) -> None:
    arguments.give(_VERSION, between(_VERSION, _VERSION), Cause.MISMATCH)


def _wait_frames(w: Writer, arguments: Arguments) -> None:
    w.do("system.wait_frames", arguments.within(0, LARGEST_WHOLE).word)


def _animating(w: Writer, arguments: Arguments) -> None:
    w.call("probes.pause", 1)
    arguments.give(w.get("keys.may_animate"), between(0, 1))


def _animated(w: Writer, arguments: Arguments) -> None:
    w.call("probes.pause", -1)


# Sprites


def _sprite(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        number = w.keep(arguments.sprite())
        w.call("sprites.create", number, arguments.code(), arguments.colour(), *arguments.dot())
        if arguments and not arguments.at_sprite():
            w.call("sprites.set_motion", number, *arguments.velocity())


def _locate(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.call("sprites.locate", arguments.sprite(), *arguments.dot())


def _motion(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.call("sprites.set_motion", arguments.sprite(), *arguments.velocity())


def _pattern(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        w.call("sprites.set_pattern", arguments.sprite(), arguments.code())


def _delsprite(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        if arguments.take_keyword("ALL"):
            w.call("sprites.delete_all")
            return
        w.call("sprites.delete", arguments.sprite())


def _position(w: Writer, arguments: Arguments) -> None:
    for _ in arguments.groups():
        for each in w.call("sprites.position", arguments.sprite(), results=2):
            arguments.give(each, between(0, 257), Cause.ARGUMENT_LIST)


def _two_points(w: Writer, arguments: Arguments) -> list[Expression]:
    """A sprite, and another or a pixel."""
    first = w.call("sprites.point", arguments.sprite(), results=2)
    if arguments.at_sprite():
        return [*first, *w.call("sprites.point", arguments.sprite(), results=2)]
    return [*first, *arguments.dot()]


def _distance(w: Writer, arguments: Arguments) -> None:
    arguments.give(w.get("sprites.distance", *_two_points(w, arguments), safe=True), _WHOLE, Cause.ARGUMENT_LIST)


def _coinc(w: Writer, arguments: Arguments) -> None:
    if arguments.take_keyword("ALL"):
        touching = w.get("sprites.any_touch")
    else:
        touching = w.get("sprites.near", *_two_points(w, arguments), arguments.within(0, 255).word, safe=True)
    arguments.give(touching, TRUTH, Cause.ARGUMENT_LIST)


_BUILT_IN: dict[str, Callable[[Writer, Arguments], None]] = {
    "CHAR": _char, "CHARPAT": _charpat, "CHARSET": _simple("screen.charset"), "CLEAR": _simple("screen.clear"),
    "COINC": _coinc, "COLOR": _color, "DELSPRITE": _delsprite, "DISTANCE": _distance, "ERR": _err, "GCHAR": _gchar,
    "HCHAR": _hchar, "JOYST": _joyst, "KEY": _key, "LOCATE": _locate,
    "MAGNIFY": _simple("sprites.magnify", "magnification"), "MOTION": _motion, "PATTERN": _pattern,
    "POSITION": _position, "SCREEN": _simple("screen.backdrop", "colour"),
    "SOUND": _sound, "SPRITE": _sprite, "VCHAR": _vchar, "VERSION": _version,
    WAIT_FRAMES: _wait_frames, ANIMATING: _animating, ANIMATED: _animated,
}  # fmt: skip
SUPPORTED = _BUILT_IN.keys()
