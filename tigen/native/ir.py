"""The form that BASIC and the runtime's language are both lowered to: statements over trees of 16-bit words."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from itertools import count

from tigen.tms9900.assembly import Item, Sym

WORKSPACE, FRAMES, SCRATCHPAD_END = 0x8300, 0x8320, 0x8400
VIDEO_READ, VIDEO_WRITE, VIDEO_ADDRESS = 0x8800, 0x8C00, 0x8C02
FIRST_TEMP = 16


class Access(Enum):
    """A way to address memory. Where the BASIC program's variables and arrays live is decided after lowering."""

    WORD = "word"
    BYTE = "byte"
    VIDEO_WORD = "video word"
    VIDEO_BYTE = "video byte"
    VARIABLE = "variable"
    VARIABLE_BYTE = "variable byte"


def data_access(ram32k: bool, byte: bool = False) -> Access:
    if ram32k:
        return Access.BYTE if byte else Access.WORD
    return Access.VIDEO_BYTE if byte else Access.VIDEO_WORD


@dataclass(frozen=True, slots=True)
class Temp:
    """A local. Those below `FIRST_TEMP` are the processor's registers."""

    number: int


LINE = Temp(15)


@dataclass(frozen=True, slots=True)
class Load:
    access: Access
    address: Expression


@dataclass(frozen=True, slots=True)
class Unary:
    """`-`, `~`, `abs` or `swap`."""

    operator: str
    operand: Expression


@dataclass(frozen=True, slots=True)
class Binary:
    """`+ - * & | ^ << >>`, or the unsigned `>>> // %`."""

    operator: str
    left: Expression
    right: Expression


Expression = int | Sym | Temp | Load | Unary | Binary
"""It has no effects, and is evaluated by the statement that holds it."""

FRAME = Sym("frame")
"""The address of the routine's own local areas."""


@dataclass(frozen=True, slots=True)
class Set:
    target: Temp
    value: Expression


@dataclass(frozen=True, slots=True)
class Store:
    access: Access
    address: Expression
    value: Expression


@dataclass(frozen=True, slots=True)
class Call:
    routine: str
    arguments: tuple[Expression, ...] = ()
    results: tuple[Temp, ...] = ()
    returns: bool = True


@dataclass(frozen=True, slots=True)
class Long:
    """`*` of two words, giving the high and low words; or `//` of a high and a low word by a third, with remainder."""

    operator: str
    operands: tuple[Expression, ...]
    results: tuple[Temp, Temp]


@dataclass(frozen=True, slots=True)
class VideoAddress:
    address: Expression
    write: bool


@dataclass(frozen=True, slots=True)
class Label:
    label: str


@dataclass(frozen=True, slots=True)
class Jump:
    label: str


@dataclass(frozen=True, slots=True)
class Branch:
    """`relation` is a key of `OPPOSITE`: a `u` marks it unsigned, and "frame" asks whether one is due."""

    relation: str
    left: Expression
    right: Expression
    label: str


@dataclass(frozen=True, slots=True)
class Switch:
    """Jump to the label with this index, counted from 0."""

    index: Expression
    labels: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Addresses:
    """A table of labels, for the runtime to jump through."""

    labels: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Return:
    values: tuple[Expression, ...] = ()


Statement = Set | Store | Call | Long | VideoAddress | Label | Jump | Branch | Switch | Addresses | Return

OPPOSITE = {"==": "!=", "<": ">=", ">": "<=", "u<": "u>=", "u>": "u<=", "frame": "no frame"}
OPPOSITE |= {opposite: relation for relation, opposite in OPPOSITE.items()}


@dataclass
class Routine:
    """A routine of the runtime, or a piece of the BASIC program, which is jumped into and never returns.

    `aside` is code that seldom runs, and is placed out of the way. A routine in assembly has `items` for a body.
    """

    name: str
    parameters: tuple[Temp, ...] = ()
    body: list[Statement] = field(default_factory=list)
    aside: list[Statement] = field(default_factory=list)
    items: Sequence[Item] = ()
    local_bytes: int = 0
    placement: str = ""
    returns: bool = True

    def statements(self) -> Iterator[Statement]:
        yield from self.body
        yield from self.aside


def signed(number: int) -> int:
    return (number + 0x8000 & 0xFFFF) - 0x8000


_FOLDS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "<<": operator.lshift, ">>": operator.rshift, "//": operator.floordiv, "%": operator.mod,
    ">>>": lambda left, right: (left & 0xFFFF) >> right,
}  # fmt: skip
_RELATIONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def split_offset(value: Expression) -> tuple[Expression | None, int | Sym]:
    """The part of a sum that has to be worked out, if any, and the part that the assembler can."""
    if isinstance(value, int | Sym):
        return None, value
    if isinstance(value, Binary) and value.operator == "+" and isinstance(value.right, int | Sym):
        return value.left, value.right
    return value, 0


def variable_of(place: Expression | Statement) -> str | None:
    """The variable or array of the BASIC program that a load or store reaches."""
    if not isinstance(place, Load | Store) or place.access not in (Access.VARIABLE, Access.VARIABLE_BYTE):
        return None
    start = split_offset(place.address)[1]
    assert isinstance(start, Sym)
    return start.name


def _sum(left: Expression, right: Expression) -> Expression:
    """A sum with its constants gathered on the right, where they can become part of an address."""
    (first, a), (second, b) = split_offset(left), split_offset(right)
    if isinstance(a, Sym):
        if isinstance(b, Sym):
            return Binary("+", left, right)
        a, b = b, a
    assert isinstance(a, int)
    offset = Sym(b.name, signed(b.offset + a)) if isinstance(b, Sym) else a + b
    rest = second if first is None else first if second is None else Binary("+", first, second)
    return offset if rest is None else rest if offset == 0 else Binary("+", rest, offset)


def binary(sign: str, left: Expression, right: Expression) -> Expression:
    """`left sign right`, simplified."""
    if isinstance(left, int) and isinstance(right, int):
        return _FOLDS[sign](left, right)
    if isinstance(left, int) and sign in ("*", "&", "|", "^"):
        left, right = right, left
    if sign == "+":
        return _sum(left, right)
    if not isinstance(right, int):
        return Binary(sign, left, right)
    if sign == "-":
        return _sum(left, -right)
    if right > 0 and right.bit_count() == 1 and sign in ("*", "//", "%"):
        places = right.bit_length() - 1
        return binary("&", left, right - 1) if sign == "%" else binary("<<" if sign == "*" else ">>>", left, places)
    if right == 0:
        return 0 if sign in ("*", "&") else left
    rest, offset = split_offset(left)
    if sign in ("*", "<<") and rest is not None and isinstance(offset, int) and offset:
        return _sum(binary(sign, rest, right), _FOLDS[sign](offset, right))
    return Binary(sign, left, right)


def unary(sign: str, operand: Expression) -> Expression:
    if not isinstance(operand, int):
        return Unary(sign, operand)
    swapped = (operand & 0xFF) << 8 | operand >> 8 & 0xFF
    return {"-": -operand, "~": ~operand, "abs": abs(operand), "swap": swapped}[sign]


def parts(value: Expression) -> Iterator[Expression]:
    """The expression and all that is inside it."""
    yield value
    if isinstance(value, Binary):
        yield from parts(value.left)
        yield from parts(value.right)
    elif isinstance(value, Unary):
        yield from parts(value.operand)
    elif isinstance(value, Load):
        yield from parts(value.address)


def expressions_of(statement: Statement) -> Sequence[Expression]:
    match statement:
        case Set(_, value) | VideoAddress(value) | Switch(value):
            return (value,)
        case Store(_, first, second) | Branch(_, first, second):
            return first, second
        case Call(_, values) | Long(_, values) | Return(values):
            return values
    return ()


def with_expressions(statement: Statement, values: Sequence[Expression]) -> Statement:
    """The statement with others in place of its `expressions_of`."""
    match statement:
        case Set(target):
            return Set(target, values[0])
        case VideoAddress(_, write):
            return VideoAddress(values[0], write)
        case Switch(_, labels):
            return Switch(values[0], labels)
        case Store(access):
            return Store(access, values[0], values[1])
        case Branch(relation, _, _, label):
            return Branch(relation, values[0], values[1], label)
        case Call(routine, _, results, returns):
            return Call(routine, tuple(values), results, returns)
        case Long(sign, _, pair):
            return Long(sign, tuple(values), pair)
    return Return(tuple(values)) if isinstance(statement, Return) else statement


def ends_flow(statement: Statement) -> bool:
    return isinstance(statement, Jump | Switch | Addresses | Return) or (
        isinstance(statement, Call) and not statement.returns
    )


class Builder:
    """Writes a routine's statements. Those that cannot be reached, as after a jump, are left out."""

    def __init__(self, name: str) -> None:
        self.routine = Routine(name)
        self.reachable = True
        self._statements = self.routine.body
        self._temps, self._labels = count(FIRST_TEMP), count()
        self._targets: set[str] = set()

    def temp(self) -> Temp:
        return Temp(next(self._temps))

    def label(self) -> str:
        return f"{self.routine.name}.{next(self._labels)}"

    def emit(self, statement: Statement) -> None:
        if self.reachable:
            self._statements.append(statement)
            self.reachable = not ends_flow(statement)
            if isinstance(statement, Jump | Branch):
                self._targets.add(statement.label)

    def place(self, label: str, entered: bool = False) -> None:
        """Put a label here. `entered` says that code which is not yet written may jump to it."""
        if entered or label in self._targets:
            self.reachable = True
            self._statements.append(Label(label))

    def jump(self, label: str) -> None:
        self.emit(Jump(label))

    def branch(self, relation: str, left: Expression, right: Expression, label: str) -> None:
        if isinstance(left, int) and isinstance(right, int) and "frame" not in relation:
            words = (left & 0xFFFF, right & 0xFFFF) if relation[0] == "u" else (signed(left), signed(right))
            if _RELATIONS[relation.lstrip("u")](*words):
                self.jump(label)
        else:
            self.emit(Branch(relation, left, right, label))

    def copy(self, value: Expression) -> Temp:
        temp = self.temp()
        self.emit(Set(temp, value))
        return temp

    def keep(self, value: Expression) -> Expression:
        """The value as it is now, in a form that is cheap to use again."""
        return value if isinstance(value, int | Sym | Temp) else self.copy(value)

    def call(self, routine: str, *arguments: Expression, results: int = 0) -> tuple[Temp, ...]:
        temps = tuple(self.temp() for _ in range(results))
        self.emit(Call(routine, arguments, temps))
        return temps

    @contextmanager
    def aside(self, label: str) -> Iterator[None]:
        """Write code that seldom runs, if anything has jumped to its label. It must end by jumping away."""
        resumed = self._statements, self.reachable
        self._statements, self.reachable = [], False
        self.place(label)
        yield
        self.routine.aside += self._statements
        self._statements, self.reachable = resumed
