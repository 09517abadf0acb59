"""Jinja, the source map, and where templates are found."""

import pytest

from tests.compiler.sources import compiled, errors, printed
from tigen.basic.dialect import Dialect
from tigen.compiler.pipeline import compile_source

SCREEN = '{% import "library/screen.j2" as screen %}\n'


def origins(result):
    return [str(result.origin(line.number)) for line in result.program.lines]


def test_lines_keep_their_places_through_loops_comments_and_macros():
    source = """
        {# two
           rows #}
        {% macro show(n) %}
          PRINT {{ n }}
        {% endmacro %}
        {% for n in (1,
                     2) %}
          {{ show(n) }}
          a = {{ n }} {% if n > 1 %}+ 1{% endif %}
        {% endfor -%}
        END
    """
    assert origins(compiled(source)) == [f"test.bas:{row}" for row in (4, 9, 4, 9, 11)]


def test_a_library_macro_is_charged_to_its_caller_and_its_shared_procedure_to_itself():
    places = origins(compiled(SCREEN + '{{ screen.text(1, 3, "HELLO") }}\nEND'))
    assert {place.partition(":")[0] for place in places[5:]} == {"templates/library/screen.j2"}
    assert places[:5] == ["test.bas:2"] * 4 + ["test.bas:3"]


def test_statements_keep_their_places_on_packed_lines():
    result = compiled('INPUT a\nIF a THEN\n  PRINT "X"\nELSE\n  CALL CLEAR\nEND IF\nPRINT a', "xb", optimise=True)
    rows = {place.line for line in result.lines for place in result.origins(line).values() if place}
    assert rows >= {1, 2, 3, 5, 7}


def test_an_error_in_what_a_macro_wrote_names_both_places():
    (error,) = errors(SCREEN + "\n{{ screen.put(1, 40, 65) }}")
    assert str(error.place).startswith("test.bas:3:")
    assert "templates/library/screen.j2:" in error.hint


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("{{ missing }}", "'missing' is undefined"),
        ("{% if %}", "Expected an expression"),
        ("{{ 1 // 0 }}", "by zero"),
        ("{{ 1 | nothing }}", "No filter named 'nothing'"),
        ("a = {{ none }}", "None"),
        ('{{ fail("no good") }}', "no good"),
        ('{% include "library/screan.j2" %}', "library/screen.j2"),
        ('{% include "../pyproject.toml" %}', "there is no template"),
        ('{{ screen.text(1, 29, "ABC") }}', "does not fit columns 3 to 30"),
        ('{{ screen.text(1, 3, "\u00df") }}', "SHARP S"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "without end"),
    ],
)
def test_template_errors_name_their_line(source, words):
    (error,) = errors(SCREEN + source)
    assert words in str(error)
    assert (error.place.file, error.place.line) == ("test.bas", 2)


def test_values_print_as_basic():
    source = '{% set flag = unique("flag") %}{{ flag }} = {{ true }}\nPRINT {{ flag }}; {{ false }}'
    assert printed(source) == "-1 0"


def test_a_users_template_replaces_the_bundled_one(tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library" / "dice.j2").write_text("{% macro roll(die) %}\r\n{{ die }} = 6\r\n{% endmacro %}", "utf-16")
    source = '{% import "library/dice.j2" as dice %}\n{{ dice.roll("a") }}'
    assert compiled(source, templates=tmp_path).program == compiled("a = 6").program
    assert compiled(source).program != compiled("a = 6").program


def test_a_source_includes_files_beside_it(tmp_path):
    (tmp_path / "part.bas").write_text("\nPRINT 1")
    result = compile_source('{% include "part.bas" %}', str(tmp_path / "main.bas"), Dialect.TI, optimise=False)
    assert origins(result)[0] == f"{tmp_path / 'part.bas'}:2"
