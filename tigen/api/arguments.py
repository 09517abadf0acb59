"""Checking the arguments of the public functions, so that a wrong one is a TigenError that names it.

An argument means the same in every function that has it, so one table of names serves them all.
"""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, TypeVar

from tigen.basic.dialect import Dialect
from tigen.basic.program import Program
from tigen.errors import TigenError
from tigen.media.forms import FORMS, GEOMETRIES, LAYOUTS

P = ParamSpec("P")
T = TypeVar("T")

Check = Callable[[Any], Any]
"""It returns the value as the function wants it, or raises ValueError with words for what it should have been."""


def path(value: Any) -> Any:
    text = os.fspath(value) if isinstance(value, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        raise ValueError("a path")
    return value


def stored_path(value: Any) -> Any:
    if value == "-":
        raise ValueError("a file, since a disk is changed where it is")
    return path(value)


def game(value: Any) -> Any:
    from tigen.schema import Spec

    if not isinstance(value, str | os.PathLike | Spec):
        raise ValueError("a game's name, a path or a spec")
    return value if isinstance(value, Spec) else path(value)


def such_that(is_right: Callable[[Any], bool], words: str) -> Check:
    def check(value: Any) -> Any:
        if not is_right(value):
            raise ValueError(words)
        return value

    return check


def instance(kind: type, words: str) -> Check:
    return such_that(lambda value: isinstance(value, kind), words)


def choice(choices: Iterable[str]) -> Check:
    """In either letter case, as on the command line."""

    def check(value: Any) -> str:
        for each in choices:
            if isinstance(value, str) and value.lower() == each:
                return each
        raise ValueError(f"one of {', '.join(choices)}")

    return check


def whole(least: int, most: int | None = None) -> Check:
    def check(value: Any) -> int:
        if not hasattr(value, "__index__") or value < least or (most is not None and value > most):
            raise ValueError(f"a whole number, at least {least}" + f" and at most {most}" * (most is not None))
        return int(value)

    return check


def several(check: Check) -> Check:
    """One string is one item, and not a sequence of letters."""
    return lambda value: [*map(check, value if isinstance(value, Iterable) and not isinstance(value, str) else [value])]


def _flag(value: Any) -> bool:
    if isinstance(value, str | os.PathLike):  # "no" would count as true
        raise ValueError("True or False")
    return bool(value)


_CHECKS: dict[str, Check] = {
    **dict.fromkeys(("source", "target", "path", "out", "folder", "templates", "replay", "failures"), path),
    **dict.fromkeys(("dsk1", "dsk2", "dsk3", "printer", "program", "junit", "html", "screenshot", "gif"), path),
    **dict.fromkeys(("game", "games", "targets", "specs", "against"), game),
    **dict.fromkeys(("name", "like", "keys", "raw", "title", "colours"), instance(str, "a string")),
    **dict.fromkeys(
        ("replace", "force", "check", "protect", "lenient", "optimise", "disk", "ram32k", "cartridge"), _flag
    ),
    **dict.fromkeys(("progress", "notify"), such_that(callable, "a function")),
    **dict.fromkeys(("sources", "add"), several(path)),
    "names": several(instance(str, "strings")),
    "dialect": choice(Dialect),
    "to": choice(FORMS),
    "layout": choice(LAYOUTS),
    "geometry": choice(GEOMETRIES),
    "jobs": whole(1),
    "sample": whole(1),
    "turns": whole(0),
    "polls": whole(0),
    "scale": whole(1, 64),
    "seed": instance(int, "a whole number"),
    "limit": such_that(lambda value: isinstance(value, int | float) and value > 0, "more than 0 seconds"),
    "pace": such_that(
        lambda value: isinstance(value, int | float) and 0.01 <= value <= 1000, "a number from 0.01 to 1000"
    ),
}
program = instance(Program, "a program, such as tigen.load(...).program")


def checked(**own: Check) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Check a function's arguments by the table, and by `own` where a name means something else in it."""
    checks = _CHECKS | own

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def call(*args: P.args, **kwargs: P.kwargs) -> T:
            bound = signature.bind(*args, **kwargs)
            for name, value in bound.arguments.items():
                parameter = signature.parameters[name]
                if name not in checks or (value is None and _may_be_none(parameter)):
                    continue
                if parameter.kind is parameter.VAR_POSITIONAL:
                    bound.arguments[name] = tuple(_apply(checks[name], name, each) for each in value)
                else:
                    bound.arguments[name] = _apply(checks[name], name, value)
            return function(*bound.args, **bound.kwargs)

        return call

    return decorate


def _may_be_none(parameter: inspect.Parameter) -> bool:
    return parameter.default is None or str(parameter.annotation).endswith("| None")


def _apply(check: Check, name: str, value: object) -> object:
    try:
        return check(value)
    except ValueError as wanted:
        raise TigenError(f"{name} must be {wanted}, not {value!r}") from None
