"""Samples from a WAV file, a stretch at a time. The standard library trusts header sizes, which are often wrong."""

from __future__ import annotations

import io
import re
import struct
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tigen.errors import TigenError

Samples = NDArray[np.float32]

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_RATES = range(6_000, 384_001)
_MAX_CHANNELS = 8
_HEADER_ROOM = 1 << 20  # how far into the file the samples may start
_CHUNK_NAME = re.compile(rb"[A-Za-z_][A-Za-z0-9_ ]{3}")
_LOUDEST = 2.0**32  # some programs store whole-number samples as floats
_PIECE_BYTES = 1 << 20


class Recording:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        head = stream.read(_HEADER_ROOM)
        self._read_format(head[_find_chunk(head, b"fmt ") :][:40])
        self._start = _find_chunk(head, b"data")
        declared = int.from_bytes(head[self._start - 4 : self._start], "little")
        size = declared if self._is_chunk(self._start + declared + declared % 2) else self._size - self._start
        self.frames = size // (self._width * self.channels)

    def _read_format(self, chunk: bytes) -> None:
        if len(chunk) < 16:
            raise TigenError("the WAV file is cut short within its header")
        encoding, channels, rate, _, align, bits = struct.unpack_from("<2H2I2H", chunk)
        if encoding == _EXTENSIBLE:
            encoding = int.from_bytes(chunk[24:26], "little")
        if encoding not in (_PCM, _FLOAT):
            raise TigenError(
                f"the WAV file is compressed (encoding {encoding}), and tigen reads only plain samples",
                hint="Save it as 16-bit PCM, with Audacity or ffmpeg.",
            )
        self._float = encoding == _FLOAT
        self.channels: int = channels
        self.rate: int = rate
        # 24 bits are sometimes stored in four bytes.
        self._width: int = 4 if bits in (20, 24) and align == 4 * channels else -(-bits // 8)
        widths = (4, 8) if self._float else (1, 2, 3, 4)
        if not (0 < channels <= _MAX_CHANNELS and rate in _RATES and self._width in widths):
            raise TigenError(f"the WAV header makes no sense: {channels} channel(s) of {bits} bits at {rate:,} Hz")

    def _is_chunk(self, offset: int) -> bool:
        """Whether the samples really end at `offset`. If not, they run to the end of the file."""
        self._stream.seek(offset)
        head = self._stream.read(8)
        end = offset + 8 + int.from_bytes(head[4:], "little")
        return bool(_CHUNK_NAME.fullmatch(head[:4])) and end <= self._size

    def read(self, start: int, count: int, step: int) -> Samples:
        """Up to `count` sums of `step` frames each, from sum number `start`: a row for each of at most two channels."""
        count = min(count, self.frames // step - start)
        step_bytes = step * self._width * self.channels
        self._stream.seek(self._start + start * step_bytes)
        result = np.zeros((min(self.channels, 2), count), np.float32)
        per_piece = _PIECE_BYTES // step_bytes
        for at in range(0, count, per_piece):
            wanted = min(per_piece, count - at)
            data = self._stream.read(wanted * step_bytes).ljust(wanted * step_bytes, b"\0")
            frames = self._samples(data).reshape(wanted, step, self.channels)
            for channel, row in enumerate(result):
                for phase in range(step):
                    row[at : at + wanted] += frames[:, phase, channel]
        return result

    def _samples(self, data: bytes) -> NDArray[Any]:
        if self._float:
            samples = np.frombuffer(data, f"<f{self._width}")
            with np.errstate(invalid="ignore"):
                return np.where(np.abs(samples) <= _LOUDEST, samples, 0)  # this drops NaN too
        if self._width == 3:  # each with the last byte of the one before, which is too faint to matter
            return np.ndarray(len(data) // 3, "<i4", b"\0" + data, strides=3)
        return np.frombuffer(data, "u1" if self._width == 1 else f"<i{self._width}")


def _find_chunk(head: bytes, name: bytes) -> int:
    """The offset of a chunk's contents: by following the sizes, or by its name where they mislead."""
    at = 12
    while at + 8 <= len(head) and _CHUNK_NAME.fullmatch(head[at : at + 4]):
        if head.startswith(name, at):
            return at + 8
        size = int.from_bytes(head[at + 4 : at + 8], "little")
        at += 8 + size + size % 2
    at = head.find(name, 12)
    if not 0 <= at <= len(head) - 8:
        raise TigenError(f"the WAV file is damaged or cut short: it has no {name.decode().strip()} chunk")
    return at + 8
