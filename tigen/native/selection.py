"""Chooses instructions for the IR. They name as many registers as they like, which `registers.py` then cuts down."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import count

from tigen.native import ir
from tigen.native.ir import Access, Expression
from tigen.tms9900.assembly import At, Data, General, Ind, Item, Label, Op, Operand, Reg, Sym

R0, R1, LINK = Reg(0), Reg(1), Reg(11)
VIDEO_PORT = Ind(14)
LOW_BYTE = "low byte of "
"""Starts the name of the address of a register's low byte, until the register is chosen."""

_FIRST_OWN_TEMP = 100_000
_FRAME_BIT = 2
_WRITE_FLAG = 0x4000
_STEPS = {1: "INC", 2: "INCT", -1: "DEC", -2: "DECT"}
_IN_PLACE = {"+": "A", "-": "S", "|": "SOC"}
_SHIFTS = {"<<": "SLA", ">>": "SRA", ">>>": "SRL"}
_UNARY = {"-": "NEG", "~": "INV", "abs": "ABS", "swap": "SWPB"}
_JUMPS = {"==": "JEQ", "!=": "JNE", "<": "JLT", ">": "JGT", "u<": "JL", "u<=": "JLE", "u>": "JH", "u>=": "JHE"}
_MIRRORED = str.maketrans("<>", "><")


@dataclass(frozen=True, slots=True)
class Transfer:
    """A BL or B, with what the register allocator must know of it: the registers it reads and where it may lead."""

    op: Op
    reads: tuple[int, ...] = ()
    routine: str | None = None
    labels: tuple[str, ...] = ()


Instruction = Item | Transfer


def _low(register: Reg) -> At:
    return At(Sym(f"{LOW_BYTE}{register.number}"))


def _registers(number: int) -> tuple[int, ...]:
    return tuple(range(1, number + 1))


class Selector:
    """`in_video` is the program's variables that are in video RAM. `compact` reaches that by calling routines."""

    def __init__(self, routine: ir.Routine, in_video: Container[str], compact: bool = False) -> None:
        self._routine, self._in_video, self._compact = routine, in_video, compact
        self._temps, self._labels = count(_FIRST_OWN_TEMP), count()
        self._code: list[Instruction] = []
        self._link = self._temp()

    def select(self) -> tuple[list[Instruction], list[Instruction]]:
        """The instructions of the routine's body, and of what it has aside."""
        if self._routine.returns:
            self._op("MOV", LINK, self._link)
        for number, parameter in enumerate(self._routine.parameters, 1):
            self._op("MOV", Reg(number), Reg(parameter.number))
        self._statements(self._routine.body)
        body, self._code = self._code, []
        self._statements(self._routine.aside)
        return body, self._code

    def _statements(self, statements: Sequence[ir.Statement]) -> None:
        skip = False
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            if skip:
                skip = False
            elif isinstance(statement, ir.Call):
                skip = self._call(statement, following)
            else:
                self._statement(statement)

    def _temp(self) -> Reg:
        return Reg(next(self._temps))

    def _label(self) -> str:
        return f"{self._routine.name}.s{next(self._labels)}"

    def _op(self, name: str, *operands: Operand) -> None:
        self._code.append(Op(name, operands))

    # Statements

    def _statement(self, statement: ir.Statement) -> None:
        match statement:
            case ir.Set(target, value):
                self._assign(Reg(target.number), target, value)
            case ir.Store(access, address, value):
                self._store(ir.Load(access, address), value)
            case ir.Label(label):
                self._code.append(Label(label))
            case ir.Jump(label):
                self._op("JMP", Sym(label))
            case ir.Branch(relation, left, right, label):
                self._branch(relation, left, right, Sym(label))
            case ir.Long(sign, operands, results):
                self._long(sign, operands)
                for source, result in zip((R0, R1), results, strict=True):
                    self._op("MOV", source, Reg(result.number))
            case ir.VideoAddress(address, write):
                self._video_address(address, write)
                if not write:
                    self._op("JMP", Sym("$", 2))  # The video chip needs this long to fetch the byte.
            case ir.Switch(index, labels):
                table = self._label()
                entry = self._register(ir.Load(Access.WORD, ir.binary("+", ir.binary("<<", index, 1), Sym(table))))
                self._code.append(Transfer(Op("B", (Ind(entry.number),)), labels=labels))
                self._code += [Label(table), Data(tuple(map(Sym, labels)))]
            case ir.Addresses(labels):
                self._code.append(Data(tuple(map(Sym, labels))))
            case ir.Return(values):
                self._pass(values)
                self._code.append(Transfer(Op("B", (Ind(self._link.number),)), _registers(len(values))))

    def _pass(self, values: Sequence[Expression]) -> None:
        """Put values in R1 upward. Those that need no other register go last."""
        ready = [value if self._is_direct(value) else ir.Temp(self._register(value).number) for value in values]
        for number, value in enumerate(ready, 1):
            self._move(value, Reg(number))

    def _call(self, call: ir.Call, following: ir.Statement | None = None) -> bool:
        """Returns whether the call was made a jump that does the work of the following return too."""
        self._pass(call.arguments)
        reads, target = _registers(len(call.arguments)), At(Sym(call.routine))
        last = call.returns and isinstance(following, ir.Return) and following.values == call.results
        if last:
            self._op("MOV", self._link, LINK)
            reads += (LINK.number,)
        self._code.append(Transfer(Op("BL" if call.returns and not last else "B", (target,)), reads, call.routine))
        for number, result in enumerate(() if last else call.results, 1):
            self._op("MOV", Reg(number), Reg(result.number))
        return last

    def _store(self, place: ir.Load, value: Expression) -> None:
        access = self._access(place)
        if access is Access.WORD:
            self._assign(self._memory(place.address), place, value)
        elif access is Access.BYTE:
            self._op("MOVB", self._byte(value), self._memory(place.address))
        elif self._compact:
            name = "write_word" if access is Access.VIDEO_WORD else "write_byte"
            self._call(ir.Call(f"memory.{name}", (place.address, value)))
        else:
            word = self._register(value) if access is Access.VIDEO_WORD else None
            sources: list[General] = [self._byte(value)] if word is None else [word, _low(word)]
            self._video_address(place.address, write=True)
            for source in sources:
                self._op("MOVB", source, At(ir.VIDEO_WRITE))

    def _assign(self, target: General, old: Expression, value: Expression) -> None:
        """Set a word, changing it where it is if the new value is made from the `old`."""
        if isinstance(value, ir.Binary) and value.left == old and value.operator in _IN_PLACE:
            self._apply(value.operator, target, value.right)
        elif isinstance(value, ir.Unary) and value.operand == old:
            self._op(_UNARY[value.operator], target)
        else:
            self._move(value, target)

    def _branch(self, relation: str, left: Expression, right: Expression, target: Sym) -> None:
        if "frame" in relation:
            self._op("TB", _FRAME_BIT)
            self._op("JNE" if relation == "frame" else "JEQ", target)
            return
        if isinstance(left, int | Sym):
            relation, left, right = relation.translate(_MIRRORED), right, left
        if isinstance(right, int):
            right = ir.signed(right)
            # The processor has no signed "or equal" jumps.
            if relation in ("<=", ">=") and abs(right) < 0x7FFF and (right or not self._is_in_memory(left)):
                relation, right = relation[0], right + (1 if relation == "<=" else -1)
        self._compare(left, right, relation)
        if relation in _JUMPS:
            self._op(_JUMPS[relation], target)
        else:
            skip = self._label()
            self._op(_JUMPS[ir.OPPOSITE[relation]], Sym(skip))
            self._op("JMP", target)
            self._code.append(Label(skip))

    def _compare(self, left: Expression, right: Expression, relation: str) -> None:
        any_sign = relation in ("==", "!=") or relation[0] == "u"
        if any_sign and right == 0 and self._is_byte(left):
            self._op("MOVB", self._byte(left), R0)
        elif any_sign and self._is_byte(left) and self._is_byte(right):
            self._op("CB", self._byte(left), self._byte(right))
        elif right == 0:
            source = self._operand(left)
            self._op("MOV", source, R0)
        elif isinstance(right, int | Sym):
            self._op("CI", self._register(left), right)
        else:
            self._op("C", self._operand(left), self._operand(right))

    def _long(self, sign: str, operands: Sequence[Expression]) -> None:
        """Multiply or divide, leaving the results in R0 and R1."""
        *first, last = operands
        source = self._operand(last)
        ready = [each if self._is_direct(each) else ir.Temp(self._register(each).number) for each in first]
        for number, value in enumerate(ready):
            self._move(value, Reg(number))
        self._op("MPY" if sign == "*" else "DIV", source, R0)

    # Expressions

    def _access(self, load: ir.Load) -> Access:
        if (name := ir.variable_of(load)) is None:
            return load.access
        return ir.data_access(name not in self._in_video, byte=load.access is Access.VARIABLE_BYTE)

    def _is_in_memory(self, value: Expression) -> bool:
        return isinstance(value, ir.Load) and self._access(value) is Access.WORD

    def _is_byte(self, value: Expression) -> bool:
        return isinstance(value, ir.Load) and self._access(value) is Access.BYTE

    def _is_direct(self, value: Expression) -> bool:
        """Whether one instruction can fetch the value."""
        if isinstance(value, ir.Load):
            return self._is_in_memory(value) and isinstance(value.address, int | Sym)
        return isinstance(value, int | Sym | ir.Temp)

    def _memory(self, address: Expression) -> General:
        rest, offset = ir.split_offset(address)
        if isinstance(offset, int):
            offset &= 0xFFFF
        if rest is None:
            return At(offset)
        index = self._register(rest).number
        return At(offset, index) if offset else Ind(index)

    def _operand(self, value: Expression) -> General:
        """Where the word can be read."""
        if isinstance(value, ir.Load) and self._is_in_memory(value):
            return self._memory(value.address)
        return self._register(value)

    def _byte(self, value: Expression) -> General:
        """Where a byte instruction can read the value's low byte."""
        if isinstance(value, int):
            return self._register(value << 8)
        if isinstance(value, ir.Load) and self._is_byte(value):
            return self._memory(value.address)
        if isinstance(value, ir.Load) and self._is_in_memory(value):
            return self._memory(ir.binary("+", value.address, 1))
        if isinstance(value, ir.Binary) and value.operator in (">>", ">>>") and value.right == 8:
            return self._operand(value.left)
        if isinstance(value, ir.Binary) and value.operator == "&" and value.right == 0xFF:
            return self._byte(value.left)
        return _low(self._register(value))

    def _register(self, value: Expression) -> Reg:
        """A register that holds the value, and must not be changed."""
        return Reg(value.number) if isinstance(value, ir.Temp) else self._fresh(value)

    def _move(self, value: Expression, target: General) -> None:
        if isinstance(value, int) and ir.signed(value) in (0, -1):
            self._op("SETO" if value & 1 else "CLR", target)
        elif isinstance(value, int | Sym) and isinstance(target, Reg):
            self._op("LI", target, ir.signed(value) if isinstance(value, int) else value)
        else:
            self._op("MOV", self._operand(value), target)

    def _fresh(self, value: Expression) -> Reg:
        """A new register that holds the value."""
        if isinstance(value, ir.Binary):
            return self._binary(value.operator, value.left, value.right)
        if isinstance(value, ir.Unary):
            result = self._fresh(value.operand)
            self._op(_UNARY[value.operator], result)
            return result
        result = self._temp()
        if isinstance(value, ir.Load) and not self._is_in_memory(value):
            self._load(self._access(value), value.address, result)
        else:
            self._move(value, result)
        return result

    def _load(self, access: Access, address: Expression, result: Reg) -> None:
        if access is Access.BYTE:
            source = self._memory(address)
        elif self._compact:
            name = "read_word" if access is Access.VIDEO_WORD else "read_byte"
            self._call(ir.Call(f"memory.{name}", (address,), (ir.Temp(result.number),)))
            return
        else:
            self._video_address(address, write=False)
            source = At(ir.VIDEO_READ)
        self._op("CLR", result)  # This also gives the video chip time to fetch the byte.
        if access is Access.VIDEO_WORD:
            self._op("MOVB", source, result)
        self._op("MOVB", source, _low(result))

    def _video_address(self, address: Expression, write: bool) -> None:
        register = self._register(ir.binary("+", address, _WRITE_FLAG * write))
        self._op("MOVB", _low(register), VIDEO_PORT)
        self._op("MOVB", register, VIDEO_PORT)

    def _binary(self, sign: str, left: Expression, right: Expression) -> Reg:
        if sign in ("*", "//", "%"):
            self._long("*" if sign == "*" else "//", (left, right) if sign == "*" else (0, left, right))
            result = self._temp()
            self._op("MOV", R0 if sign == "//" else R1, result)
            return result
        if sign == "+" and isinstance(right, ir.Binary | ir.Unary) and self._is_direct(left):
            left, right = right, left
        result = self._fresh(left)
        self._apply(sign, result, right)
        return result

    def _apply(self, sign: str, target: General, right: Expression) -> None:
        """`target = target sign right`. Only the operators of `_IN_PLACE` can have a target in memory."""
        if isinstance(right, int):
            right = ir.signed(right)
        immediate = {"+": "AI", "&": "ANDI", "|": "ORI"}.get(sign)
        if sign == "+" and isinstance(right, int) and right in _STEPS:
            self._op(_STEPS[right], target)
        elif immediate and isinstance(right, int | Sym) and isinstance(target, Reg):
            self._op(immediate, target, right)
        elif sign in _IN_PLACE or sign == "^":
            self._op(_IN_PLACE.get(sign, "XOR"), self._operand(right), target)
        elif sign == "&":
            inverse = right.operand if isinstance(right, ir.Unary) and right.operator == "~" else ir.Unary("~", right)
            self._op("SZC", self._operand(inverse), target)
        elif sign == "<<" and right == 1:
            self._op("A", target, target)
        elif isinstance(right, int):
            self._op(_SHIFTS[sign], target, right)
        else:
            skip = self._label()  # A count of 0 in R0 would shift by 16.
            self._op("MOV", self._operand(right), R0)
            self._op("ANDI", R0, 15)
            self._op("JEQ", Sym(skip))
            self._op(_SHIFTS[sign], target, 0)
            self._code.append(Label(skip))
