"""A disk with several games, behind a menu that Extended BASIC starts."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from tigen.api.packaging import AUTOSTART, Package, smallest_disk
from tigen.basic.dialect import Dialect
from tigen.basic.tokens import QUOTED
from tigen.compiler.pipeline import compile_template
from tigen.errors import Place, TigenError
from tigen.media.disk import Disk
from tigen.media.headers import to_tifiles
from tigen.media.names import ti_name
from tigen.media.programs import program_file
from tigen.media.tifile import TIFile

_MENU_TEMPLATE = "menu.bas.j2"
_MENU_MARK = b"TIGEN MENU"
_MOST_MENU_ENTRIES = 18


def menu_disk(path: Path, packages: Sequence[Package], templates: Path | None, *, replace: bool) -> bytes:
    """The image at `path` with the games and a menu on it. Whatever else it holds stays."""
    if len(packages) > _MOST_MENU_ENTRIES:
        raise TigenError(f"the menu has room for {_MOST_MENU_ENTRIES} games, not {len(packages)}", Place(str(path)))
    games = [{"title": package.title, "file": package.shipments[-1].file.name} for package in packages]
    menu = compile_template(_MENU_TEMPLATE, {"games": games}, Dialect.XB, optimise=False, templates=templates)
    files = [each.file for package in packages for each in package.shipments]
    files.append(program_file(menu.program, AUTOSTART, Dialect.XB))
    names = [file.name for file in files]
    try:
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise TigenError(f"two of these games have the TI name {twice}", hint="Change `file` in one of the specs.")
        if not path.exists():
            return smallest_disk(ti_name(path.stem), files)
        return _with_files(Disk(path.read_bytes()), files, replace)
    except OSError as error:
        raise TigenError(f"cannot read this disk: {error.strerror}", Place(str(path))) from None
    except TigenError as error:
        raise TigenError(error.diagnostics[0].message, Place(str(path)), error.diagnostics[0].hint) from None


def _with_files(disk: Disk, files: Sequence[TIFile], replace: bool) -> bytes:
    present = {file.name: disk.read(file.name) for file in files if file.name in disk.names()}
    menu = present[AUTOSTART].contents() if AUTOSTART in present and present[AUTOSTART].is_program else b""
    for file in files:
        if file.name in present and to_tifiles(present[file.name]) == to_tifiles(file):
            continue
        if file.name in present and not (replace or _came_with_menu(file.name, menu)):
            raise TigenError(f"the disk already has another {file.name}", hint="Add --replace to overwrite it.")
        disk.add(file, replace=True)
    return disk.to_bytes()


def _came_with_menu(name: str, menu: bytes) -> bool:
    """Whether an earlier build put the file there: it is our menu, a program that it starts, or the twin of one."""
    if _MENU_MARK not in menu:
        return False
    paths = (f"DSK1.{each}".encode() for each in (name, f"{name}X", name.removesuffix("X")))
    # With its length, a string matches only as a whole, so that MAZE is not taken for MAZERUN.
    return name == AUTOSTART or any(bytes([QUOTED, len(path)]) + path in menu for path in paths)
