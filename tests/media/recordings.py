"""Cassette recordings made to order, with the faults of real ones. It shares no code with the decoder."""

import io
import random
import struct

import numpy as np

from tigen.media.cassette import CELL_SECONDS, tape_bytes
from tigen.media.tape import read_tape

RATE = 44_100
FIRST_DATA = 768 + 3 + 9  # the offset on tape of the first record's first byte


def payload(records, seed=0):
    return random.Random(seed).randbytes(64 * records)


def byte_at(record, copy, offset=0):
    """Where on the tape a byte of a copy is. Records count from 1, copies from 0."""
    return FIRST_DATA + (2 * (record - 1) + copy) * 74 + offset


def signal(sent, rate=RATE, speed=1.0, drift=0.0, wow=0.0, flutter=0.0, lead=0.3):
    """The square wave for bytes on tape. Drift is over the whole length, wow at 0.8 Hz and flutter at 11 Hz."""
    bits = np.unpackbits(np.frombuffer(bytes(sent) + b"\0", np.uint8))
    levels = np.cumsum(np.stack([np.ones_like(bits), bits], axis=1).ravel()) % 2 * 2.0 - 1
    length = len(bits) * CELL_SECONDS / speed
    time = np.arange(int((length / (1 - abs(drift)) + 0.1) * rate)) / rate
    pace = speed * (1 + drift * (2 * time / length - 1) + wow * np.sin(5 * time) + flutter * np.sin(69 * time))
    halves = np.cumsum(pace) / rate / CELL_SECONDS * 2
    area = np.interp(halves, np.arange(len(levels) + 1), np.concatenate([[0], np.cumsum(levels)]))
    return np.concatenate([np.zeros(int(lead * rate)), 0.5 * np.diff(area) / np.diff(halves)])


def sound(data, **options):
    return signal(tape_bytes(data), **options)


def sample_at(byte, rate=RATE, lead=0.3):
    return int((lead + byte * 8 * CELL_SECONDS) * rate)


def filtered(samples, rate=RATE, low=None, high=None, turn=0):
    """Through a first-order high-pass at `low` Hz and a second-order low-pass at `high`, with the phase turned."""
    size = 1 << len(samples).bit_length()
    hertz = 1j * np.fft.rfftfreq(size, 1 / rate)
    response = np.exp(1j * np.radians(turn)) * (hertz / (hertz + low) if low else 1)
    response = response / ((1 + hertz / high) ** 2 if high else 1)
    result = np.fft.irfft(np.fft.rfft(samples, size) * response)[: len(samples)]
    return result * 0.5 / np.abs(result).max()


def hiss(samples, decibels, seed=0):
    """With white noise, `decibels` below the signal."""
    return samples + np.random.default_rng(seed).normal(0, samples.std() / 10 ** (decibels / 20), len(samples))


def hum(samples, times, hertz=50, rate=RATE):
    """With mains hum and its third harmonic, `times` as strong as the signal."""
    angle = 2 * np.pi * hertz * np.arange(len(samples)) / rate
    return samples + times * samples.std() * 1.4 * (np.sin(angle) + 0.3 * np.sin(3 * angle))


def wav(samples, rate=RATE, bits=16, floating=False, extensible=False):
    """`samples` has a column for each channel. It is turned down if it would clip."""
    samples = samples.reshape(len(samples), -1) / max(1, np.abs(samples).max() * 1.01)
    if floating:
        data = samples.astype(f"<f{bits // 8}").tobytes()
    elif bits == 8:
        data = np.round(samples * 127 + 128).astype("u1").tobytes()
    else:
        whole = np.round(samples * (2 ** (bits - 1) - 1)).astype("<i4").ravel()
        data = whole.view("u1").reshape(-1, 4)[:, : bits // 8].tobytes()
    channels, encoding = samples.shape[1], 3 if floating else 1
    align = channels * bits // 8
    form = struct.pack("<2H2I2H", 0xFFFE if extensible else encoding, channels, rate, rate * align, align, bits)
    if extensible:
        form += struct.pack("<2HIH14x", 22, bits, 0, encoding)
    body = b"WAVEfmt " + struct.pack("<I", len(form)) + form + b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def decode(recording, **options):
    return read_tape(io.BytesIO(recording if isinstance(recording, bytes) else wav(recording, **options)))
