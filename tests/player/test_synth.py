import numpy as np
import pytest

from tigen.machine.watch import Sound
from tigen.player.synth import SAMPLE_RATE, samples


def loudest_hertz(wave):
    return (np.argmax(np.abs(np.fft.rfft(wave))[1:]) + 1) * SAMPLE_RATE / len(wave)


def test_a_tone_has_its_pitch_and_length():
    wave = samples(Sound(0, 0.5, ((440, 0),)))
    assert (len(wave), loudest_hertz(wave)) == (SAMPLE_RATE // 2, pytest.approx(440, abs=2))


def test_volume_falls_by_a_decibel_a_step_down_to_silence():
    loud, soft, silent = (samples(Sound(0, 0.1, ((440, volume),))).max() for volume in (0, 20, 30))
    assert (loud / soft, silent) == (pytest.approx(10, rel=0.01), 0)


def test_a_tone_too_high_to_hear_is_a_rest():
    assert not samples(Sound(0, 0.1, ((44733, 0),))).any()


def test_white_noise_spreads_where_periodic_noise_does_not():
    def share_of_peak(kind):
        power = np.abs(np.fft.rfft(samples(Sound(0, 1, (), (kind, 0)))))[1:] ** 2
        return power.max() / power.sum()

    assert share_of_peak(-5) < 0.01 < share_of_peak(-1)
