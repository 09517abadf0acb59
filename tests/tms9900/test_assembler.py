import pytest

from tigen.tms9900.assembler import assemble, size
from tigen.tms9900.assembly import AssemblyError, At, BankSwitch, Bytes, Label, Op, Sym, parse
from tigen.tms9900.instructions import BANK_SIZE, INSTRUCTIONS, decode


def code(items):
    return assemble(items).image[: size(items)].hex(" ", 2).upper()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (" MOV *R1+,@>8300(R2)", "C8B1 8300"),
        (" MOVB @>8800,*R3 ; a comment", "D4E0 8800"),
        (" MPY @16,R4", "3920 0010"),
        (" LDCR R1,3", "30C1"),
        (" STCR R1,16", "3401"),
        (" SRA R5,8", "0885"),
        (" CI R2,'A'+1", "0282 0042"),
        (" AI R0,-2", "0220 FFFE"),
        (" TB -1", "1FFF"),
        ("here JMP here", "10FF"),
        (" RT", "045B"),
        (" NOP", "1000"),
        (" LWPI >8300", "02E0 8300"),
        ("x DATA x+2,-1", "6002 FFFF"),
        (" TEXT 'A;B'", "413B 4200"),
    ],
)
def test_encodings(line, words):
    assert code(parse(line)) == words
    assert parse("\n".join(map(str, parse(line))))[0] in (*parse(line), Bytes(b"A;B\0"))


def test_every_instruction_decodes_as_itself():
    assert len(INSTRUCTIONS) == 69
    for each in INSTRUCTIONS.values():
        assert decode(each.opcode) == decode(each.opcode | (1 << each.form.bits) - 1) == each
    assert decode(0) is decode(0x0C00) is None


@pytest.mark.parametrize(
    ("jump", "gap", "words"),
    [("JEQ", 254, "137F"), ("JEQ", 256, "1602 0460 6106"), ("JMP", 256, "0460 6104"), ("JLT", 256, "1101 1002 0460")],
)
def test_a_jump_is_made_long_only_where_it_cannot_reach(jump, gap, words):
    assert code([Op(jump, (Sym("far"),)), Bytes(bytes(gap)), Label("far")]).startswith(words)


def test_banks_share_the_common_part_and_fill_a_power_of_two():
    built = assemble([Op("CLR", (At(BankSwitch("last")),))], [[], [], parse("last DATA last")])
    banks = [built.image[start : start + 6].hex() for start in range(0, len(built.image), BANK_SIZE)]
    assert banks == ["04e060040000", "04e060040000", "04e060046004", "04e060040000"]
    assert "CLR  @>6004" in built.listing


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (" B @nowhere", "nowhere is not defined"),
        ("a\nA", "defined twice"),
        (" MPY R1,*R2", "not a register operand"),
        (" LI R1", "takes 2 operands"),
        (" SLA R1,17", "out of range"),
        (" JUMP x", "no instruction JUMP"),
        (" DATA 0\n" * 4097, "too full by 2 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_named(text, complaint):
    with pytest.raises(AssemblyError, match=complaint):
        assemble(parse(text))
