"""From a few seconds of sound to the size of the step in level at every half cell.

The level flips at the start of every cell, and again in the middle of a 1, so all edges lie on a grid of half cells.
The edges together give that grid even where hiss moves each of them, and a matched filter is then read on it.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tigen.media.cassette import CELL_SECONDS
from tigen.media.wav import Samples

Floats = NDArray[np.floating]

GRID_HZ = 2 / CELL_SECONDS
# Wider, and a harmonic of a slow tape's leader could be taken for the grid.
_SLOWEST, _FASTEST = 0.84, 1.26
_BIN_HZ = 2 * GRID_HZ  # edges are gathered in bins of a quarter cell
_FRAME, _HOP, _FFT = 256, 128, 512  # in bins: the speed is measured every 23 ms


class Treatment(NamedTuple):
    """How to listen. Tape heads and amplifiers turn the phase, some so far that steps become pulses."""

    mix: tuple[int, ...]  # the weight of each channel
    turn: int = 0  # degrees
    floor: int = 250  # Hz; hum and rumble lie below
    treble: int = 0  # how often to lift it by 6 dB an octave, for a dull tape or a head out of line
    memory: int = 64  # bins over which the grid's phase is averaged: more against hiss, fewer against flutter


class LevelSteps(NamedTuple):
    values: Floats
    seconds: Floats


def mixes(channels: int) -> list[tuple[int, ...]]:
    """The signal may be on one channel or on both, and on both it may be opposed."""
    return [(1,)] if channels == 1 else [(1, 1), (1, 0), (0, 1), (1, -1)]


class Spectrum:
    """A stretch of a recording, ready to be filtered in several ways."""

    def __init__(self, samples: Samples, rate: float) -> None:
        self.rate = rate
        self.count = samples.shape[1]
        self.length = 1 << (self.count - 1).bit_length()
        self.spectra = np.fft.rfft(samples - samples.mean(axis=1, keepdims=True), self.length)

    def steps(self, treatment: Treatment) -> LevelSteps:
        spectrum = sum(weight * row for weight, row in zip(treatment.mix, self.spectra, strict=True) if weight)
        spectrum = spectrum * np.complex64(np.exp(1j * np.radians(treatment.turn)))
        band, matched = _filters(self.length, self.rate, treatment.floor, treatment.treble)
        level = np.fft.irfft(spectrum * band)[: self.count]
        seconds = _grid(*_edges(level, self.rate), self.count / self.rate, treatment.memory)
        step = np.fft.irfft(spectrum * matched)
        position = np.clip(seconds * self.rate, 0, self.count - 2)
        before = position.astype(np.intp)
        return LevelSteps(step[before] + (position - before) * (step[before + 1] - step[before]), seconds)


def openness(steps: LevelSteps, span: int = 128) -> Floats:
    """For each `span` cells, how nearly alike in size the steps between cells are: 1 if clean, about 0.64 for noise."""
    sizes = np.abs(steps.values[: len(steps.values) // (2 * span) * 2 * span]).reshape(-1, span, 2)
    ratio = sizes.mean(axis=1) ** 2 / ((sizes**2).mean(axis=1) + 1e-30)
    best: Floats = ratio.max(axis=1, initial=0)
    return best


def moving_mean(values: NDArray[np.number], width: int) -> Floats:
    """Centred, with zeros beyond the ends."""
    sums = np.cumsum(np.concatenate([np.zeros(width // 2 + 1), values, np.zeros(width // 2)]))
    means: Floats = (sums[width:] - sums[:-width])[: len(values)] / width
    return means


@lru_cache(maxsize=16)
def _filters(length: int, rate: float, floor: int, treble: int) -> tuple[Samples, NDArray[np.complex64]]:
    """The band in which edges are sought, and the response to half a cell after an instant less half a cell before."""
    hertz = np.fft.rfftfreq(length, 1 / rate)
    high_pass = np.sin(np.pi / 2 * np.clip((hertz - 0.6 * floor) / (0.8 * floor), 0, 1)) ** 2
    high_pass *= np.hypot(1, hertz / 500) ** treble
    low_pass = np.cos(np.pi / 2 * np.clip((hertz - 1700) / 1200, 0, 1)) ** 2
    angle = np.pi * np.clip(hertz / GRID_HZ, 1e-9, 1)
    matched = 1j * high_pass * np.sin(angle) ** 2 / angle
    return (high_pass * low_pass).astype(np.float32), matched.astype(np.complex64)


def _edges(level: Floats, rate: float) -> tuple[Floats, Floats]:
    """When the level crosses zero, and how steeply."""
    positive = level > 0
    before = np.flatnonzero(positive[1:] != positive[:-1])
    slope = level[before] - level[before + 1]
    return (before + level[before] / slope) / rate, np.abs(slope)


def _grid(times: Floats, weights: Floats, duration: float, memory: int) -> Floats:
    """The instants of the half cells."""
    count = max(int(duration * _BIN_HZ) + 1, _FRAME)
    bins = (times * _BIN_HZ).astype(np.intp)
    centres = (np.arange(count) + 0.5) / _BIN_HZ

    def gathered(turns: Floats) -> NDArray[np.complexfloating]:
        angle = (2 * np.pi * (turns - np.floor(turns))).astype(np.float32)
        cosines = np.bincount(bins, weights * np.cos(angle), count)
        sines = np.bincount(bins, weights * np.sin(angle), count)
        return cosines - 1j * sines

    # Count half cells by the measured speed, then correct the count by where the edges fall.
    rough = np.cumsum(_speeds(gathered(times * GRID_HZ))) / _BIN_HZ
    off_grid = gathered(np.interp(times, centres, rough))
    pointer, weight = (
        moving_mean(moving_mean(each, memory + 1), memory // 2 + 1)[::8]
        for each in (off_grid, np.bincount(bins, weights, count))
    )
    size = np.abs(pointer)
    # Through a dropout or a burst of noise, carry on at the same speed.
    dropout = size <= 0.35 * moving_mean(size, 257)
    agreement = size / (weight + 1e-30)
    burst = (weight > 1.2 * moving_mean(weight, 513)) & (agreement < 0.7 * moving_mean(agreement, 513))
    firm = ~(dropout | burst)
    if not firm.any():
        return np.zeros(0)
    correction = np.interp(centres, centres[::8][firm], np.unwrap(np.angle(pointer[firm]))) / (2 * np.pi)
    cells = rough + correction
    instants: Floats = np.interp(np.arange(np.ceil(cells[0]), cells[-1]), cells, centres)
    return instants


def _speeds(pointer: NDArray[np.complexfloating]) -> Floats:
    """The rate of half cells at each bin, in Hz, from the strongest rhythm in the edges."""
    frames = sliding_window_view(pointer.astype(np.complex64), _FRAME)[::_HOP] * np.hanning(_FRAME).astype(np.float32)
    offsets = np.arange(*(round((speed - 1) * GRID_HZ / _BIN_HZ * _FFT) for speed in (_SLOWEST, _FASTEST)))
    power = np.abs(np.fft.fft(frames, _FFT)[:, offsets]).astype(np.float64) ** 2
    power /= power.mean(axis=1, keepdims=True) + 1e-300
    power[1:-1] += 0.5 * (power[:-2] + power[2:])
    peaks = offsets[power.argmax(axis=1)] * _BIN_HZ / _FFT + GRID_HZ
    clear = np.flatnonzero(power.max(axis=1) > 6 * power.mean(axis=1))
    if len(clear) == 0:
        return np.full(len(pointer), GRID_HZ)
    typical = np.median(sliding_window_view(np.pad(peaks[clear], 4, "edge"), 9), axis=1)
    steady = np.where(np.abs(peaks[clear] - typical) < 0.04 * GRID_HZ, peaks[clear], typical)
    speeds: Floats = np.interp(np.arange(len(pointer)), clear * _HOP + _FRAME / 2, steady)
    return speeds
