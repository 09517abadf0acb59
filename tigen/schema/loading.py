"""Finds a spec, runs its file, and turns whatever is wrong with it into one message."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import functools
import importlib.util
import inspect
import linecache
import os
import pkgutil
import re
import sys
import traceback
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType
from weakref import WeakValueDictionary

import tigen.spec
from tigen.basic.encoding import characters_of
from tigen.errors import Place, TigenError
from tigen.schema.record import SpecError, suggestion
from tigen.schema.spec import Spec, SpecFile
from tigen.schema.validation import validate

_LOADED: WeakValueDictionary[int, Spec] = WeakValueDictionary()


def bundled_games() -> list[str]:
    """The names that the command line takes as GAME."""
    names = (module.name for module in pkgutil.iter_modules(tigen.spec.__path__))
    return sorted(name.replace("_", "-") for name in names if not name.startswith("_"))


def names_a_spec(game: str | os.PathLike[str]) -> bool:
    """Whether an argument is a bundled game or a spec's file, as opposed to a program."""
    return _bundled_name(game) is not None or Path(game).suffix.lower() == ".py"


def spec_path(game: str | os.PathLike[str]) -> Path:
    """The file of a bundled game, or of a user's spec."""
    if name := _bundled_name(game):
        module = importlib.util.find_spec(f"tigen.spec.{name.replace('-', '_')}")
        assert module is not None and module.origin is not None
        return Path(module.origin)
    if names_a_spec(game):
        return Path(game)
    beside = f"{game}.py"
    hint = f"Did you mean {beside!r}?" if os.path.isfile(beside) else suggestion(str(game), bundled_games())  # noqa: PTH113
    raise TigenError(f"there is no game {str(game)!r}", hint=hint)


def load_spec(game: str | os.PathLike[str]) -> Spec:
    """The validated ``SPEC`` of a bundled game or of a file. The file is Python, and is run."""
    path = spec_path(game)
    return _load(SpecFile(path, _read(path), uuid.uuid4().int))


@functools.lru_cache(maxsize=8)
def load_again(origin: SpecFile) -> Spec:
    """The spec with this origin. It is how a spec with classes of its own reaches another process, and comes back."""
    return _LOADED.get(origin.serial) or _load(origin)


def place_of_field(spec: Spec, field: str) -> Place | None:
    """The line that sets a field, such as ``screen[2]``, if the spec was loaded from a file."""
    origin = spec.origin
    return _place_of_field(origin.path, origin.source, SpecError(field, "")) if origin else None


def function_in(spec: Spec, name: str) -> Callable[..., object]:
    """A function that the spec's file defines or imports."""
    if spec.origin is None:
        raise TigenError(f"{spec.name} has no file in which to find {name!r}", hint="Give the function itself.")
    origin = load_again(spec.origin).origin or spec.origin  # one that has been to another process has lost its names
    functions = {each: value for each, value in origin.names.items() if isinstance(value, FunctionType)}
    if name not in functions:
        own = [each for each, value in functions.items() if value.__module__ == "__spec__"]
        hint = suggestion(name, own) if own else f"Write def {name}(game): there, outside any class."
        raise TigenError(f"there is no function {name!r} in this file", Place(str(origin.path)), hint)
    return functions[name]


def _load(origin: SpecFile) -> Spec:
    path, source = origin.path, origin.source
    names = _run(path, source)
    if "SPEC" not in names:
        raise TigenError("this file sets no SPEC", Place(str(path)), "Write SPEC = replace(BASE, ...).")
    spec = names["SPEC"]
    if not isinstance(spec, Spec) or not hasattr(spec, "family"):
        raise TigenError(f"SPEC is a {type(spec).__name__}, not a game's spec", Place(str(path)))
    try:
        validate(spec)
    except SpecError as error:
        raise SpecError(error.field, error.problem, error.hint, _place_of_field(path, source, error)) from None
    vars(spec)["origin"] = dataclasses.replace(origin, names=names)
    _LOADED[origin.serial] = spec
    return spec


def _bundled_name(game: str | os.PathLike[str]) -> str | None:
    name = str(game).lower().replace("_", "-")
    return name if name in bundled_games() else None


def _read(path: Path) -> str:
    try:
        return re.sub(r"\r\n?", "\n", characters_of(path.read_bytes()))
    except OSError as error:
        raise TigenError(f"cannot read this spec: {error.strerror}", Place(str(path))) from None


def _run(path: Path, source: str) -> dict[str, object]:
    names: dict[str, object] = {"__name__": "__spec__", "__file__": str(path)}
    # The text of a game's methods is read again later, and must be this text, whatever the file's encoding.
    linecache.cache[str(path)] = (len(source), None, [f"{row}\n" for row in source.split("\n")], str(path))
    try:
        with _importing_from(path.absolute().parent):
            exec(compile(source, str(path), "exec", dont_inherit=True), names)
    except SyntaxError as error:
        excerpt = error.text.rstrip("\n") if error.text else None
        place = Place(error.filename or str(path), error.lineno, error.offset or None, excerpt)
        raise TigenError(f"syntax error: {error.msg}", place) from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in reversed(frames) if frame.filename == str(path)), None)
        raise _explain(error, path, source, line, names) from None
    return names


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a spec build on another in its folder, and read that one afresh the next time."""
    known, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        # Remove the last mention, which is ours: the folder may have been on the path already.
        sys.path.reverse()
        sys.path.remove(str(folder))
        sys.path.reverse()
        for name in set(sys.modules) - known:
            if getattr(sys.modules[name], "__file__", None) == str(folder / f"{name}.py"):
                del sys.modules[name]


def _explain(error: BaseException, path: Path, source: str, line: int | None, names: dict[str, object]) -> TigenError:
    if isinstance(error, SpecError):
        # Python blames the first line of a call, which may be far above the word at fault.
        quoted = re.search(r"'(.+)'$", error.problem)
        found = [node for node in _mentions(source, quoted[1]) if node.lineno >= (line or 0)] if quoted else []
        place = _place(path, source, found[0].lineno if found else line)
        return SpecError(error.field, error.problem, error.hint, place)
    if isinstance(error, TypeError) and (misfit := _misfit(str(error), names)):
        return TigenError(misfit[0], _place(path, source, line), misfit[1])
    message = f"{type(error).__name__}: {error}".replace(".__init__()", "(...)")
    return TigenError(message, _place(path, source, line), _hint(error, names))


def _misfit(complaint: str, names: dict[str, object]) -> tuple[str, str] | None:
    """For a call of one of tigen's classes or functions with the wrong arguments: the cause, and how to call it."""
    found = re.fullmatch(r"(\w+)(?:\.__init__)?\(\) (.+)", complaint)
    homes = [names, *(vars(each) for each in names.values() if inspect.ismodule(each))]
    called = next((home[found[1]] for home in homes if found and found[1] in home), None)
    if not found or not callable(called) or not called.__module__.startswith("tigen."):
        return None
    signature = inspect.signature(called.__init__ if isinstance(called, type) else called)  # type: ignore[misc]
    parameters = list(signature.parameters.values())[isinstance(called, type) :]
    needed = [
        each.name + "=..." * (each.kind is each.KEYWORD_ONLY) for each in parameters if each.default is each.empty
    ]
    optional = [each.name for each in parameters if each.default is not each.empty]
    hint = f"Write {found[1]}({', '.join(needed)})." + f" It also takes: {', '.join(optional)}." * bool(optional)
    return f"{found[1]}(...) {found[2]}", hint


def _hint(error: BaseException, names: dict[str, object]) -> str | None:
    if isinstance(error, NameError) and error.name:
        families = [type(value).__module__ for value in names.values() if isinstance(value, Spec)]
        classes = [value.__module__ for value in names.values() if isinstance(value, type)]
        rules = ["tigen.rules", "enum"] * any(module.startswith("tigen.rules") for module in classes)
        for module in (*rules, "tigen.schema", *families, "dataclasses"):
            if hasattr(sys.modules[module], error.name):
                return f"Add: from {module} import {error.name}"
        return suggestion(error.name, (name for name in names if not name.startswith("_")))
    if isinstance(error, AttributeError) and error.name and error.obj is not None:
        return suggestion(error.name, (name for name in dir(error.obj) if not name.startswith("_")))
    if isinstance(error, ModuleNotFoundError) and (error.name or "").startswith("tigen.spec."):
        return suggestion(error.name or "", (f"tigen.spec.{name.replace('-', '_')}" for name in bundled_games()))
    if isinstance(error, ImportError) and error.name in sys.modules and (missing := re.search(r"'(\w+)'", error.msg)):
        return suggestion(missing[1], (name for name in dir(sys.modules[error.name]) if not name.startswith("_")))
    return None


def _place_of_field(path: Path, source: str, error: SpecError) -> Place:
    """The line that sets the field, as far as keywords tell; the file alone if it inherits the field."""
    statements = ast.parse(source).body
    assigned = {ast.unparse(each.targets[0]): each.value for each in statements if isinstance(each, ast.Assign)}
    node, line = assigned.get("SPEC"), None
    for step in re.findall(r"\w+", error.field):
        if isinstance(node, ast.Name):
            node = assigned.get(node.id)
        if (node := _part(node, step)) is None:
            break
        line = node.lineno
    return _place(path, source, line)


def _part(node: ast.expr | None, step: str) -> ast.expr | None:
    """The keyword argument or the item that a step of a field's path names, if it is written out."""
    if isinstance(node, ast.Call):
        if step.isdigit():  # change(items, name, field=value) sets a field of one item
            return node
        return next((keyword.value for keyword in node.keywords if keyword.arg == step), None)
    if isinstance(node, ast.Tuple | ast.List) and step.isdigit() and int(step) < len(node.elts):
        return None if any(isinstance(item, ast.Starred) for item in node.elts) else node.elts[int(step)]
    return None


def _mentions(source: str, word: str) -> list[ast.keyword | ast.Constant]:
    found = [
        node
        for node in ast.walk(ast.parse(source))
        if (isinstance(node, ast.keyword) and node.arg == word)
        or (isinstance(node, ast.Constant) and node.value == word)
    ]
    return sorted(found, key=lambda node: node.lineno)


def _place(path: Path, source: str, line: int | None) -> Place:
    return Place(str(path), line, excerpt=source.split("\n")[line - 1].strip() if line else None)
