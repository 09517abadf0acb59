"""Where templates are kept."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from tigen.basic.encoding import decode
from tigen.errors import Diagnostic, Place

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the templates inside the package, and a checkout beside it.
BUNDLED = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
BUNDLED_PREFIX = "templates/"  # how messages and manifests name that folder
EDITION_MARK = "{# edition 2 #}"


def bundled_templates() -> list[str]:
    return sorted(path.relative_to(BUNDLED).as_posix() for path in BUNDLED.rglob("*.j2"))


def misplaced_overrides(overrides: Path) -> Iterable[Diagnostic]:
    """Warnings for the files that are named like a bundled template, but lie where they replace nothing."""
    bundled = bundled_templates()
    for path in sorted(overrides.rglob("*.j2")):
        namesakes = [str(overrides / name) for name in bundled if PurePosixPath(name).name == path.name]
        if namesakes and path.relative_to(overrides).as_posix() not in bundled:
            hint = f"To replace one, it must be {' or '.join(namesakes)}."
            yield Diagnostic("this file replaces no bundled template", Place(str(path)), hint, "warning")


def outdated_overrides(overrides: Path, family: str) -> list[Path]:
    """The user's copies that lack the mark of a family's template which has changed since the first edition."""
    names = (path.relative_to(BUNDLED) for path in sorted(BUNDLED.glob(f"{family}/*.j2")) if _is_marked(path))
    return [overrides / name for name in names if (overrides / name).is_file() and not _is_marked(overrides / name)]


def _is_marked(template: Path) -> bool:
    return EDITION_MARK in decode(template.read_bytes())
