"""Jinja, with a source map: each line that comes out knows the template line that wrote it.

Every line end in a template is marked with its file and number, and every `{{ }}` adds its own place to the marks
that pass through it. So a line from a macro carries the whole chain of calls, innermost first.
"""

from __future__ import annotations

import itertools
import re
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import Any, NoReturn

import jinja2
from jinja2.bccache import Bucket
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from tigen.basic.dialect import Dialect
from tigen.basic.encoding import decode
from tigen.compiler.characters import check_characters
from tigen.compiler.folders import BUNDLED, BUNDLED_PREFIX, bundled_templates
from tigen.compiler.problems import Origin
from tigen.errors import Place, TigenError
from tigen.schema.record import suggestion

_LIBRARY = "library/"
_ONLY_BUNDLED = f"{_LIBRARY}bundled:"  # before a name, for the template that a user's copy hides
_MACRO = re.compile(r"\{%-?\s*macro\s+([a-z]\w*)")

_MARK = "\ue000"  # a character for private use, which no BASIC text can hold
_LINE_END = re.compile(f"({_MARK}[^\n]*)\n")


def quote(words: object) -> str:
    """A BASIC string that holds exactly `words`."""
    text = str(words)
    check_characters(text)
    return '"' + text.replace('"', '""') + '"'


def render_template(
    name: str, context: Mapping[str, Any], dialect: Dialect, overrides: Path | None, source: str | None = None
) -> list[Origin]:
    """The lines of a template. Each is a place whose excerpt is the line as rendered.

    With a `source`, that is the text of the user's own file `name`, which may include files that lie beside it.
    """
    loader = _Loader(overrides) if source is None else _Loader(overrides, Path(name).parent, {name: source})
    try:
        environment = _environment(dialect, loader)
        environment.globals["in_game"] = "spec" in context
        environment.globals["on_menu"] = context.get("on_menu", False)
        environment.globals["cartridge"] = context.get("cartridge", False)
        text = environment.get_template(name).render(context)
    except jinja2.TemplateSyntaxError as error:
        raise TigenError(str(error.message), loader.place(error.filename or name, error.lineno)) from error
    except Exception as error:  # a template can raise anything that Python can
        raise _template_error(error, loader, name) from error
    return list(_lines(text, loader))


def _environment(dialect: Dialect, loader: _Loader) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=loader,
        extensions=[_SourceMap, "jinja2.ext.do", "jinja2.ext.loopcontrols"],
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # a template is rendered once or twice, so folding its constants costs more than it saves
        bytecode_cache=_COMPILED,
    )
    serial = itertools.count(1)
    environment.filters |= {"quote": quote, "written_at": _written_at, "_called_from": _called_from}
    environment.globals |= {
        "dialect": dialect,
        "xb": dialect is Dialect.XB,
        "unique": lambda name: f"{name.rstrip('$')}__{next(serial)}" + "$" * name.endswith("$"),
        "fail": _fail,
        "ord": ord,
        "chr": chr,
        "zip": zip,
        "enumerate": enumerate,
    }
    return environment


def _fail(message: str) -> NoReturn:
    raise TigenError(message)


def _written_at(text: object, file: object, line: int) -> str:
    """Lines of BASIC that count as one line of another file, such as the spec that they were made from."""
    rows = (row.split(_MARK) for row in str(text).split("\n"))
    kept = ([code, *(mark for mark in marks if f":{_LIBRARY}" in mark), f"{line}:{file}"] for code, *marks in rows)
    return "".join(_MARK.join(row) + "\n" for row in kept)


def _called_from(value: object, mark: str) -> str:
    """What `{{ value }}` prints."""
    if value is None:
        _fail("this value is None, which means nothing in BASIC")
    if isinstance(value, bool):
        return "-1" if value else "0"
    text = str(int(value) if isinstance(value, int) else value)  # an enumeration prints as its number
    return _LINE_END.sub(lambda end: f"{end[1]}{mark}\n", text) if _MARK in text else text


class _SourceMap(Extension):
    def filter_stream(self, stream: TokenStream) -> Iterable[Token]:
        def mark(line: int) -> str:
            return f"{_MARK}{line}:{stream.name}"

        opened_at = 0
        for token in stream:
            line = token.lineno
            if token.type == "data":
                *rows, rest = token.value.split("\n")
                yield Token(line, "data", "".join(f"{row}{mark(at)}\n" for at, row in enumerate(rows, line)) + rest)
            elif token.type == "variable_begin":
                opened_at = line
                yield from (token, Token(line, "lparen", "("))
            elif token.type == "variable_end":  # {{ x }} becomes {{ (x) | _called_from("mark") }}
                yield from (Token(line, "rparen", ")"), Token(line, "pipe", "|"), Token(line, "name", "_called_from"))
                yield from (Token(line, "lparen", "("), Token(line, "string", mark(opened_at)))
                yield from (Token(line, "rparen", ")"), token)
            else:
                yield token


class _Loader(jinja2.BaseLoader):
    """Looks among the user's templates first, then the bundled ones, then beside the user's source."""

    def __init__(self, overrides: Path | None, beside: Path | None = None, given: Mapping[str, str] = {}) -> None:
        if overrides is not None and not overrides.is_dir():
            raise TigenError("there is no such folder of templates", Place(str(overrides)))
        self._folders = [folder for folder in (overrides, BUNDLED, beside) if folder is not None]
        self._given = given
        self.files: dict[str, str] = {}  # how messages name each template that was loaded
        self._rows: dict[str, list[str]] = {}

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool] | None]:
        text, file = (self._given[template], template) if template in self._given else self._read(template)
        self.files[template] = file
        self._rows[file] = text.split("\n")
        if _MARK in text:
            line = text.count("\n", 0, text.index(_MARK)) + 1
            raise TigenError("the TI has no character U+E000", self.place(file, line))
        return text + "\n" + self._inherited(template, text), file, None

    def _inherited(self, name: str, text: str) -> str:
        """A user's copy of a library file gets the bundled macros that it lacks, which may be newer than it is."""
        if not (name.startswith(_LIBRARY) and name in bundled_templates()):
            return ""
        bundled = (BUNDLED / name).read_text(encoding="utf-8")
        lacking = [macro for macro in _MACRO.findall(bundled) if macro not in _MACRO.findall(text)]
        lent = "".join(f"{{% set {macro} = _bundled.{macro} %}}" for macro in lacking)
        return f'{{% import "{_ONLY_BUNDLED}{name}" as _bundled %}}{lent}' if lacking else ""

    def _read(self, name: str) -> tuple[str, str]:
        folders = [BUNDLED] if name.startswith(_ONLY_BUNDLED) else self._folders
        name = name.removeprefix(_ONLY_BUNDLED)
        for folder in folders:
            if (path := folder.joinpath(*jinja2.loaders.split_template_path(name))).is_file():
                return decode(path.read_bytes()), BUNDLED_PREFIX + name if folder is BUNDLED else str(path)
        raise jinja2.TemplateNotFound(name)

    def place(self, file: str, line: int | None) -> Place:
        rows = self._rows.get(file, [])
        return Place(file, line, excerpt=rows[line - 1] if line and line <= len(rows) else None)


class _CompiledTemplates(jinja2.BytecodeCache):
    """Spares Jinja from compiling a template again for the second dialect, or the next game."""

    def __init__(self) -> None:
        self._code: dict[str, tuple[str, CodeType | None]] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        checksum, code = self._code.get(bucket.key, ("", None))
        if checksum == bucket.checksum:
            bucket.code = code

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.checksum, bucket.code


_COMPILED = _CompiledTemplates()


def _template_error(error: Exception, loader: _Loader, name: str) -> TigenError:
    """`error`, at the innermost line outside the library. Jinja has put template lines into its traceback."""
    names = {file: template for template, file in loader.files.items()}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in names]
    outside = [frame for frame in frames if not names[frame.filename].startswith(_LIBRARY)] or frames
    place = loader.place(outside[-1].filename, outside[-1].lineno) if frames else Place(name)
    hint = None
    if frames and frames[-1] is not outside[-1]:
        hint = f"It was found by the macro at {frames[-1].filename}:{frames[-1].lineno}."
    if isinstance(error, TigenError):
        first = error.diagnostics[0]
        return TigenError(first.message, first.place or place, first.hint or hint)
    if isinstance(error, jinja2.TemplateNotFound):
        missing = str(error.name)
        return TigenError(f"there is no template {missing}", place, suggestion(missing, bundled_templates()))
    if isinstance(error, RecursionError):
        return TigenError("a template or macro calls itself without end", place)
    return TigenError(str(error) or type(error).__name__, place, hint)


def _lines(text: str, loader: _Loader) -> Iterable[Origin]:
    pending: list[str] = []  # a line end inside a value has no mark, so such rows take the next one
    for row in text.split("\n"):
        code, *marks = row.split(_MARK)
        if code.strip():
            pending.append(code.rstrip())
        if marks and pending:
            origin = _origin(marks, loader)
            yield from (replace(origin, excerpt=code) for code in pending)
            pending.clear()
    yield from (Origin(next(iter(loader.files.values())), excerpt=code) for code in pending)


def _origin(marks: list[str], loader: _Loader) -> Origin:
    chain = [(name, int(line)) for line, name in (mark.split(":", 1) for mark in marks)]
    name, line = next((link for link in chain if not link[0].startswith(_LIBRARY)), chain[0])
    inner_name, inner_line = chain[0]
    macro = None if inner_name == name else Place(loader.files[inner_name], inner_line)
    return Origin(loader.files.get(name, name), line, macro=macro)
