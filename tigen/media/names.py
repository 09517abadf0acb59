"""File names: the TI and the host each forbid some that the other allows."""

from __future__ import annotations

import re

from tigen.errors import TigenError

NAME_LENGTH = 10

_WINDOWS_DEVICES = ("CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$")


def is_legal(name: str) -> bool:
    return 0 < len(name) <= NAME_LENGTH and all("!" <= char <= "~" and char != "." for char in name)


def require_legal(name: str) -> str:
    if not is_legal(name):
        raise TigenError(
            f"{name!r} is not a TI name",
            hint=f"A name has 1 to 10 ASCII characters and no space or full stop, such as {ti_name(name)}.",
        )
    return name


def ti_name(stem: str) -> str:
    """A name that can be typed on the console, as near as may be to a host file's."""
    if not stem.isascii():
        import unicodedata

        stem = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    name = stem.upper()
    if is_legal(name):
        return name
    return re.sub(r"[^A-Z0-9_-]+", "_", name).strip("_-")[:NAME_LENGTH].rstrip("_-") or "PROGRAM"


def host_name(name: str) -> str:
    """A name that every host allows, and that cannot lead out of its folder."""
    safe = re.sub(r'[^!-~]|[\\:*?"<>|.]', "_", name).replace("/", "~") or "_"  # Classic99 reads ~ as /
    is_device = safe.upper() in _WINDOWS_DEVICES or re.fullmatch("(COM|LPT)[0-9]", safe.upper())
    return safe + "_" if is_device else safe


def pack_name(name: str) -> bytes:
    return name.encode("latin-1").ljust(NAME_LENGTH)


def unpack_name(field: bytes) -> str:
    """The name in a header. Control codes become `?`, since names are shown on the user's terminal."""
    return "".join(char if char.isprintable() else "?" for char in field.decode("latin-1").rstrip(" \0"))
