"""The cassette format, and a recording of it that consoles and emulators load."""

from __future__ import annotations

import io
import struct
import wave

from tigen.errors import TigenError
from tigen.media.tifile import pad

CELL_SECONDS = 2 * 17 * 64 / 3_000_000  # one bit: twice 17 ticks of the console's timer
LEADER_BYTES = 768
RECORD_BYTES = 64
MAX_RECORDS = 255
SYNC = bytes(8) + b"\xff"
COPY_BYTES = len(SYNC) + RECORD_BYTES + 1
DATA_BITS = (RECORD_BYTES + 1) * 8  # after the sync: the record and its checksum

# A square wave: Classic99 cannot load half-sines.
_RATE = 44_100
_HALF_CELL_SAMPLES = 16
_AMPLITUDE = 23_000
_SILENCE = bytes(_RATE)  # half a second


def checksum(record: bytes) -> int:
    return sum(record) % 256


def record_count(size: int) -> int:
    return -(-size // RECORD_BYTES)


def tape_seconds(size: int) -> float:
    """How long an image of `size` bytes takes to load."""
    return (LEADER_BYTES + 3 + 2 * COPY_BYTES * record_count(size)) * 8 * CELL_SECONDS


def tape_bytes(image: bytes) -> bytes:
    """What SAVE CS1 sends: a leader, the count of records, and each record twice."""
    count = record_count(len(image))
    if not 0 < count <= MAX_RECORDS:
        raise TigenError(
            f"a cassette file holds 1 to {MAX_RECORDS * RECORD_BYTES:,} bytes, and this has {len(image):,}"
        )
    padded = pad(image, RECORD_BYTES)
    records = (padded[at : at + RECORD_BYTES] for at in range(0, len(padded), RECORD_BYTES))
    copies = (2 * (SYNC + record + bytes([checksum(record)])) for record in records)
    return bytes(LEADER_BYTES) + bytes([0xFF, count, count]) + b"".join(copies)


def to_wav(image: bytes) -> bytes:
    """A mono, 16-bit recording at 44,100 Hz."""
    bits = "".join(f"{byte:08b}" for byte in tape_bytes(image)) + "00"  # so that the last bit has a closing edge
    high, low = (struct.pack("h", level) * _HALF_CELL_SAMPLES for level in (_AMPLITUDE, -_AMPLITUDE))
    halves: list[bytes] = []
    for bit in bits:  # the level flips at the start of every cell, and again in the middle of a 1
        if bit == "1":
            halves += (high, low)
        else:
            halves += (high, high)
            high, low = low, high
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as recording:
        recording.setparams((1, 2, _RATE, 0, "NONE", ""))
        recording.writeframes(b"".join([*halves, _SILENCE]))
    return buffer.getvalue()
