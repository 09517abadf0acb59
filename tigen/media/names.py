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
    """The host file in which Classic99 and TIPI look for a TI file: `A/B` is `A.B`, and `WHO?` is `WHO~`.

    Every host allows the result, and it cannot lead out of its folder.
    """
    safe = re.sub(r"[^!-~]|[:.]", "_", name)
    # A full stop at either end would hide the file or be dropped by Windows, and Classic99 refuses two in a row.
    safe = re.sub(r"(?<=[^/\\])[/\\](?=[^/\\])", ".", safe)
    return _off_devices(re.sub(r'[/\\*?"<>|]', "~", safe))


def is_host_name(host: str, name: str) -> bool:
    """Whether `host` is the host file of that TI name, as `host_name` gives it or as tigen's first release did."""
    earlier = _off_devices(re.sub(r'[^!-~]|[\\:*?"<>|.]', "_", name).replace("/", "~"))
    return host in (host_name(name), earlier)


def _off_devices(host: str) -> str:
    """Windows takes some names for devices, whatever extension follows them."""
    stem, dot, rest = host.partition(".")
    is_device = stem.upper() in _WINDOWS_DEVICES or re.fullmatch("(COM|LPT)[0-9]", stem.upper())
    return f"{stem}_{dot}{rest}" if is_device or not stem else host


def pack_name(name: str) -> bytes:
    return name.encode("latin-1").ljust(NAME_LENGTH)


def unpack_name(field: bytes) -> str:
    """The name in a header. Control codes become `?`, since names are shown on the user's terminal."""
    return "".join(char if char.isprintable() else "?" for char in field.decode("latin-1").rstrip(" \0"))
