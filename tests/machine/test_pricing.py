from tigen.basic.dialect import Dialect
from tigen.basic.editor import tokenise, type_in
from tigen.basic.parser import parse_line
from tigen.machine.clock import costs, pricing
from tigen.machine.setup import Setup
from tigen.machine.translation import Translation

TI, XB = costs.rates(Dialect.TI), costs.rates(Dialect.XB)


def parsed(text):
    return parse_line(tokenise(f"1 {text}", Dialect.XB).tokens, Dialect.XB)


def scan(rates, *lines):
    return pricing.prescan(rates, enumerate(map(parsed, lines)))


def test_a_name_costs_more_the_earlier_it_first_appears():
    program, _ = type_in(["1 A=B(C)+A :: D$=E$"], Dialect.XB)
    symbols = list(Translation(program, Setup(Dialect.XB)).prescan.scopes[0].symbols)
    assert symbols == ["A", "B", "C", "D$", "E$"]
    pricer = pricing.Pricer(TI, [1], symbols)
    assert pricer.statement(*parsed("A=1")) > pricer.statement(*parsed("C=1"))


def test_a_jump_searches_from_the_last_line_and_restore_from_the_first():
    pricer = pricing.Pricer(TI, range(10, 110, 10))
    assert (pricer.jump(100), pricer.jump(10)) == (0, 9 * TI.line_passed)
    assert (pricer.restore(10), pricer.restore(100)) == (0, 9 * TI.restore_line_passed)


def test_an_if_is_priced_without_its_branches():
    pricer = pricing.Pricer(XB, [1])
    assert pricer.statement(*parsed("IF A THEN CALL CLEAR")) == pricer.statement(*parsed("IF A THEN 1"))


def test_ti_basic_starts_sooner_with_its_data_first():
    body = ["A=1"] * 100
    assert scan(TI, *body, "DATA 1") - scan(TI, "DATA 1", *body) == 100 * TI.scan_data_search > 0


def test_lines_with_the_prescan_off_cost_the_same_whatever_they_hold():
    assert scan(XB, "!@P-", "A=B+C") == scan(XB, "!@P-", "END") < scan(XB, "!", "A=B+C")
