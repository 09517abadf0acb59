"""The families of games. Each is a package here with a ``FAMILY``, found by the name that its specs give."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

from tigen.errors import TigenError
from tigen.families.contract import Family


def family_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)


def family_of(spec: Any) -> Family[Any]:
    """The family that `spec.family` names."""
    name = getattr(spec, "family", None)
    if name not in family_names():
        raise TigenError(
            f"a {type(spec).__name__} is not the spec of any family of games",
            hint=f"The families are: {', '.join(family_names())}.",
        )
    family: Family[Any] = importlib.import_module(f"{__name__}.{name}").FAMILY
    return family
