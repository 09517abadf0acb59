"""Cartridge files: the plain image (.bin), and MAME's package of it (.rpk)."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from typing import NoReturn
from xml.etree import ElementTree

from tigen.errors import Place, TigenError
from tigen.tms9900 import header
from tigen.tms9900.assembler import checksum
from tigen.tms9900.instructions import BANK_SIZE

SUFFIXES = (".bin", ".rpk")

_LARGEST = 128 * BANK_SIZE  # the FinalGROM's megabyte
_LARGEST_378 = 64 * BANK_SIZE
_LAYOUT_NAME = "layout.xml"
_LAYOUT = """\
<?xml version="1.0" encoding="utf-8"?>
<romset version="1.0">
  <resources>
    <rom id="image" file="{file}"/>
  </resources>
  <configuration>
    <pcb type="{board}">
      <socket id="rom_socket" uses="image"/>
    </pcb>
  </configuration>
</romset>
"""
_REMAKE = "Make it again with `tigen compile` or `tigen build --cartridge`."


def file_name(name: str) -> str:
    """A name that Classic99, Js99er and the FinalGROM all take: up to seven characters, then 8 for the bank order."""
    words = re.findall("[a-z0-9]+", name.lower()) or ["program"]
    if len("".join(words)) > 7 and len(words) > 1:  # a variant's name mostly differs in its last word
        words = [words[0][:4], words[-1]]
    return "".join(words)[:7] + "8.bin"


def rpk_bytes(image: bytes, name: str) -> bytes:
    board = "standard" if len(image) == BANK_SIZE else "paged378" if len(image) <= _LARGEST_378 else "paged377"
    files = {file_name(name): image, _LAYOUT_NAME: _LAYOUT.format(file=file_name(name), board=board).encode()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for member, content in files.items():
            # A fixed date and system, and no compression, make the same bytes everywhere.
            entry = zipfile.ZipInfo(member)
            entry.create_system = 0
            package.writestr(entry, content)
    return buffer.getvalue()


def is_cartridge(data: bytes, name: str) -> bool:
    """Whether a file is meant for a cartridge, sound or not. Other things are also called .bin."""
    suffix = name.lower()[-4:]
    stamped = data[header.SIGNATURE_AT : header.VERSION_AT] == header.SIGNATURE and data[0] == header.VALID
    looks_like_rom = data[:1] == bytes([header.VALID]) or (len(data) > 0 and len(data) % BANK_SIZE == 0)
    return stamped or suffix == ".rpk" or (suffix == ".bin" and looks_like_rom)


def read(data: bytes, place: Place) -> bytes:
    """The image in a .bin or an .rpk, if tigen made it and it is whole."""
    image = _unpacked(data, place) if data.startswith(b"PK") or place.file.lower().endswith(".rpk") else data
    banks = [image[start : start + BANK_SIZE] for start in range(0, len(image), BANK_SIZE)]
    if not any(bank[header.SIGNATURE_AT : header.VERSION_AT] == header.SIGNATURE for bank in banks):
        _refuse_foreign(place, has_header=image[:1] == bytes([header.VALID]))
    if len(image) % BANK_SIZE or len(banks).bit_count() != 1 or len(image) > _LARGEST:
        raise TigenError(f"the cartridge is damaged: {len(image):,} bytes is not 8 KB, 16 KB, 32 KB...", place, _REMAKE)
    right = checksum(image, header.CHECKSUM_AT)
    if not all(bank.startswith(right, header.CHECKSUM_AT) for bank in banks):
        raise TigenError("the cartridge is damaged: its bytes do not match its checksum", place, _REMAKE)
    if (version := image[header.VERSION_AT]) > header.VERSION:
        raise TigenError(f"the cartridge is of version {version}, from a later tigen", place, "Upgrade tigen.")
    return image


def _refuse_foreign(place: Place, has_header: bool) -> NoReturn:
    if not has_header:
        raise TigenError("this is not a cartridge, or it is damaged: it does not start with a cartridge header", place)
    message = "tigen did not make this cartridge, and others need the console's ROM, which tigen does not have"
    raise TigenError(message, place, "Run it in Classic99, Js99er or MAME.")


def _unpacked(data: bytes, place: Place) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            layout = ElementTree.fromstring(_member(package, _LAYOUT_NAME))
            files = {rom.get("id"): rom.get("file", "") for rom in layout.iter("rom")}
            sockets = {socket.get("id"): socket.get("uses") for socket in layout.iter("socket")}
            if list(sockets) != ["rom_socket"]:
                _refuse_foreign(place, has_header=True)
            return _member(package, files.get(sockets["rom_socket"], ""))
    except ElementTree.ParseError as error:
        cause = f"its {_LAYOUT_NAME} cannot be read ({error})"
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError):
        cause = "it is not a whole ZIP file"
    except LookupError as error:
        cause = str(error)
    raise TigenError(f"the cartridge is damaged: {cause}", place, _REMAKE)


def _member(package: zipfile.ZipFile, name: str) -> bytes:
    if name not in package.namelist():
        raise LookupError(f"it has no {name or 'ROM'}")
    with package.open(name) as member:
        return member.read(_LARGEST + 1)
