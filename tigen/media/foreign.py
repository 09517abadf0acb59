"""Formats that people may hand to tigen and that it does not read, each known by its first bytes."""

from __future__ import annotations

import re

_SOUND = "tigen reads only WAV recordings: convert it first, with Audacity or ffmpeg."
_TAPE = "tigen reads tapes only as WAV recordings: play it into one with the program that made it."
_FLOPPY = "tigen reads .dsk and .hfe images: convert it to one, with the HxC software or MAME's floptool."
_PACKED = "Unpack it first."
_DOCUMENT = "Save the listing as plain text."
_PICTURE = "tigen cannot read a listing from a picture: type it in, or use a program that recognises text."

_FORMATS = (
    (rb"ID3[\0-\x04]|\xff[\xfb\xfa\xf3\xf2\xe3]", "an MP3 recording", _SOUND),
    (rb"fLaC", "a FLAC recording", _SOUND),
    (rb"OggS", "an Ogg recording", _SOUND),
    (rb"FORM....AIF[FC]", "an AIFF recording", _SOUND),
    (rb"\0...ftyp", "an MP4 or M4A recording", _SOUND),
    (rb"\x30\x26\xb2\x75", "a WMA recording", _SOUND),
    (rb"Creative Voice File", "a VOC recording", _SOUND),
    (rb"ZXTape!\x1a", "a TZX tape image", _TAPE),
    (rb"Compressed Square Wave\x1a", "a CSW tape image", _TAPE),
    (rb"TI-TAPE\0", "a TITape tape image", _TAPE),
    (rb"SCP..[\x01-\x08]", "a SuperCard Pro flux image", _FLOPPY),
    (rb"IMD \d\.\d", "an ImageDisk image", _FLOPPY),
    (rb"(?:TD|td)\0[^\0]", "a Teledisk image", _FLOPPY),
    (rb"(?:MAME|MESS)FLOPPYIMAGE", "a MAME floppy image", _FLOPPY),
    (rb"HXCMFM\0", "an HxC MFM track image", _FLOPPY),
    (rb"MComprHD", "a MAME hard disk image", "Copy the files out of it first, with TIImageTool."),
    (
        rb"\xaa[\0-\x1f\x80-\xff][\0-\x1f]\0",
        "a cartridge's ROM or GROM",
        "Load it in an emulator.",
    ),
    (rb"\*\*TI[789]\d", "a file for a TI calculator", "tigen reads programs for the TI-99/4A home computer."),
    (rb"PK\x03\x04", "a ZIP archive or a word processor's document", "Unpack it, or save it as plain text."),
    (rb"7z\xbc\xaf", "a 7-Zip archive", _PACKED),
    (rb"Rar!\x1a", "a RAR archive", _PACKED),
    (rb"\x1f\x8b\x08", "a gzip archive", _PACKED),
    (rb"\{\\rtf", "a rich-text document", _DOCUMENT),
    (rb"\xd0\xcf\x11\xe0", "a Word document", _DOCUMENT),
    (rb"%PDF-", "a PDF document", "Copy the listing into a text file."),
    (rb"\x89PNG", "a PNG picture", _PICTURE),
    (rb"\xff\xd8\xff", "a JPEG picture", _PICTURE),
    (rb"GIF8[79]a", "a GIF picture", _PICTURE),
)

_EXTENSIONS = (
    (".mp3 .flac .ogg .opus .m4a .aac .aif .aiff .wma .voc", "a format of sound", "Write a .wav."),
    (".tzx .tap .cas .csw .titape", "a format of tape image", "Write a .wav."),
    (".scp .imd .td0 .mfi .mfm .dtk .pc99 .dmk .chd", "a format of disk image", "Write a .dsk or an .hfe."),
    (".zip .7z .rar .gz .tar", "a format of archive", "Write a folder or a .dsk, and pack that."),
    (".doc .docx .odt .rtf .pdf .htm .html", "a format of document", "Write a listing, as .bas or .txt."),
    (".png .gif .jpg .jpeg .bmp .webp", "a format of picture", "`tigen run --screenshot` saves the screen as a PNG."),
)


def foreign_format(data: bytes) -> tuple[str, str] | None:
    """What the file is and what to do about it, if it starts as one of these formats does."""
    return next(((what, hint) for signature, what, hint in _FORMATS if re.match(signature, data, re.DOTALL)), None)


def foreign_extension(suffix: str) -> tuple[str, str] | None:
    """The same for a file that tigen is asked to write, if its extension promises a format that tigen lacks."""
    return next(((what, hint) for suffixes, what, hint in _EXTENSIONS if suffix.lower() in suffixes.split()), None)
