import io
import zipfile

import pytest

from tigen.errors import Place, TigenError
from tigen.media import cartridge
from tigen.tms9900 import header
from tigen.tms9900.assembler import assemble
from tigen.tms9900.assembly import parse


def made(banks=2):
    return assemble([*header.header("Dice {game}", "go"), *parse("go JMP go")], [[]] * banks).image


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for name, content in members.items():
            package.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


def test_every_bank_has_the_menu_entry():
    image = made()
    assert image[:8].hex() == "aa0101000000601a"
    assert image[0x1A:0x2C] == b"\0\0\x60\x2a\x0aDICE  GAME\0\x10\xff" == image[0x201A:0x202C]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("dice_factory", "dicefac8.bin"),
        ("yachtzee-classic", "yachcla8.bin"),
        ("Pig", "pig8.bin"),
        ("é", "program8.bin"),
    ],
)
def test_names_suit_every_loader(name, file):
    assert cartridge.file_name(name) == file


@pytest.mark.parametrize(("banks", "board"), [(1, "standard"), (4, "paged378"), (128, "paged377")])
def test_an_rpk_names_its_board_and_reads_back(banks, board):
    package = cartridge.rpk_bytes(made(banks), "pig")
    assert f'<pcb type="{board}">'.encode() in zipfile.ZipFile(io.BytesIO(package)).read("layout.xml")
    assert cartridge.read(package, Place("pig.rpk")) == made(banks)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"", "not a cartridge"),
        (made()[:-1], "damaged: 16,383 bytes"),
        (made()[:8192], "do not match its checksum"),
        (made()[:-1] + b"\1", "do not match its checksum"),
        (b"\0" + made()[1:], "do not match its checksum"),
        (b"\xaa\1".ljust(8192, b"\0"), "need the console's ROM"),
        (cartridge.rpk_bytes(made(), "pig")[:-30], "not a whole ZIP"),
        (zipped(a_bin=made()), "it has no layout.xml"),
        (zipped(layout_xml="<romset"), "layout.xml cannot be read"),
        (zipped(layout_xml='<a><socket id="grom_socket"/></a>'), "need the console's ROM"),
        (zipped(layout_xml='<a><socket id="rom_socket"/></a>'), "it has no ROM"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_run_is_refused(data, complaint):
    with pytest.raises(TigenError, match=f"^game8.bin: error: .*{complaint}"):
        cartridge.read(data, Place("game8.bin"))


def test_a_later_version_is_refused_by_name(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(header, "VERSION", 2)
        later = made()
    with pytest.raises(TigenError, match="version 2, from a later tigen"):
        cartridge.read(later, Place("game8.bin"))
