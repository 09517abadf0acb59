import io
import struct
import wave

import numpy as np
import pytest

from tests.basic.vectors import rows, typed
from tests.media.recordings import byte_at, decode, filtered, hiss, hum, payload, sample_at, signal, sound, wav
from tigen.basic.image import to_image
from tigen.errors import TigenError
from tigen.media.cassette import tape_bytes, tape_seconds, to_wav
from tigen.media.tape import is_clear, listen, read_tape
from tigen.media.wav import Recording

DATA = to_image(typed("\n".join(f'{number} PRINT "{number**7}"' for number in range(100, 110)))).ljust(256, b"\0")
CLEAN = sound(DATA)
NOISE = np.random.default_rng(1).normal(0, 1, len(CLEAN))


def heard(recording, **options):
    return [file.error or file.data for file in decode(recording, **options)]


def spoiled(*spots, level=0.0):
    """With noise in place of each (record, copy, first byte, bytes)."""
    samples = CLEAN.copy()
    for record, copy, offset, count in spots:
        span = slice(*(sample_at(byte_at(record, copy, at)) for at in (offset, offset + count)))
        samples[span] = level * NOISE[span]
    return samples


def altered(*spots):
    """A clean recording of wrong bytes: each (record, copy, byte, bits to flip)."""
    sent = bytearray(tape_bytes(DATA))
    for record, copy, offset, mask in spots:
        sent[byte_at(record, copy, offset)] ^= mask
    return signal(sent)


def test_the_bytes_are_those_that_save_sends():
    row = rows("containers")["tape/save-cs1"]
    assert tape_bytes(bytes.fromhex(row["image"] + row["padding"])).hex() == row["bytes"]


def test_our_recording_is_a_plain_square_wave():
    with wave.open(io.BytesIO(to_wav(DATA))) as recording:
        assert recording.getparams()[:3] == (1, 2, 44_100)
        samples = np.frombuffer(recording.readframes(recording.getnframes()), "<i2")
    assert set(np.diff(np.flatnonzero(np.diff(samples)))) == {16, 32}
    assert len(samples) / 44_100 == pytest.approx(tape_seconds(len(DATA)) + 0.5, abs=0.01)
    assert decode(to_wav(DATA))[0][1:] == (DATA, (), None, (), ())


def test_a_file_too_big_for_a_tape():
    with pytest.raises(TigenError, match="16,320"):
        to_wav(bytes(16_321))


@pytest.mark.parametrize("rate", [8_000, 11_025, 16_000, 22_050, 48_000, 96_000])
@pytest.mark.parametrize("speed", [0.9, 1.1])
def test_rates_and_speeds(rate, speed):
    assert heard(hiss(sound(DATA, rate=rate, speed=speed), 15), rate=rate) == [DATA]


@pytest.mark.parametrize(("bits", "floating"), [(8, False), (24, False), (32, False), (32, True), (64, True)])
@pytest.mark.parametrize("extensible", [False, True])
def test_sample_formats(bits, floating, extensible):
    assert heard(np.stack([CLEAN, CLEAN], 1) * 0.05, bits=bits, floating=floating, extensible=extensible) == [DATA]


HARSH = {
    "inverted": lambda: -CLEAN,
    "faint": lambda: CLEAN * 0.001,
    "offset": lambda: CLEAN * 0.05 + 0.8,
    "clipped": lambda: np.clip(filtered(CLEAN, high=2000) * 9 + 1, -1, 1),
    "hiss louder than the signal": lambda: hiss(CLEAN, -2),
    "hum 30 times the signal": lambda: hum(CLEAN, 30, 60),
    "drift": lambda: hiss(sound(DATA, drift=0.1), 6),
    "wow and flutter": lambda: hiss(sound(DATA, speed=0.92, wow=0.03, flutter=0.02), 6),
    "pulses": lambda: hiss(filtered(CLEAN, low=8000), 8),
    "muffled": lambda: hiss(filtered(CLEAN, high=1000), 10),
    "phase turned": lambda: hiss(filtered(CLEAN, turn=90), 3),
    "fading": lambda: hiss(CLEAN * (0.55 + 0.45 * np.sin(np.arange(len(CLEAN)) / 4000)), 25),
    "clicks": lambda: CLEAN * 0.1 + (NOISE > 3.7),
    "one channel": lambda: np.stack([0 * CLEAN, CLEAN], 1),
    "noise on the other channel": lambda: np.stack([0.05 * CLEAN, NOISE], 1),
    "opposed channels": lambda: np.stack([CLEAN, -CLEAN], 1),
    "short leader": lambda: signal(tape_bytes(DATA)[748:]),
    "no closing edge": lambda: CLEAN[: sample_at(len(tape_bytes(DATA)))],
    "all at once": lambda: (
        0.2
        + 0.02
        * hum(hiss(filtered(sound(DATA, speed=1.1, drift=0.03, wow=0.02, flutter=0.01), low=400, high=3000), 5), 3)
    ),
}


@pytest.mark.parametrize("kind", HARSH)
def test_harsh_recordings(kind):
    assert heard(HARSH[kind]()) == [DATA]


@pytest.mark.parametrize("riff", [0, 98, 0xFFFFFFFF])
@pytest.mark.parametrize("data", [0, 1000, 0xFFFFFFFF])
def test_wrong_sizes_in_the_header(riff, data):
    recording = bytearray(to_wav(DATA))
    struct.pack_into("<I", recording, 4, riff)
    struct.pack_into("<I", recording, 40, data)
    assert heard(bytes(recording)) == [DATA]


def test_other_chunks_and_wild_floats():
    recording = bytearray(wav(CLEAN, bits=32, floating=True))
    recording[444:452] = struct.pack("<2f", np.nan, np.inf)
    tagged = recording[:12] + b"LIST\5\0\0\0data!\0" + recording[12:] + b"id3 \4\0\0\0\x7f\x7f\x7f\x4e"
    assert heard(bytes(tagged)) == [DATA]


def test_compressed_sound_is_named():
    with pytest.raises(TigenError, match="compressed"):
        decode(to_wav(DATA).replace(b"\1\0\1\0", b"\2\0\1\0", 1))


@pytest.mark.parametrize("level", [0, 0.3, 3])
@pytest.mark.parametrize(
    ("spots", "note"),
    [
        ([(3, 0, 10, 20)], "one copy of record 3 of 4 is damaged"),
        ([(3, 1, -8, 70)], "one copy of record 3 of 4 is damaged"),
        ([(3, 0, 5, 8), (3, 1, 40, 8)], "rebuilt record 3 of 4"),
        ([(4, 0, 40, 8), (4, 1, 5, 8)], "rebuilt record 4 of 4"),
        ([(1, 0, -20, 15)], "leader is damaged"),
    ],
)
def test_dropouts_are_mended_and_told(spots, note, level):
    (file,) = decode(spoiled(*spots, level=level))
    assert file.data == DATA
    assert note in " ".join(file.notes)


@pytest.mark.parametrize("samples", [-6000, -300, 77, 6000])
def test_a_jump_in_time_costs_only_one_copy(samples):
    at = sample_at(byte_at(2, 0, 10))
    assert heard(np.concatenate([CLEAN[:at], np.zeros(max(0, samples)), CLEAN[at - min(0, samples) :]])) == [DATA]


def test_wrong_bytes_are_mended_where_the_checksum_tells_which():
    assert decode(altered((2, 0, 5, 1), (2, 1, 6, 4)))[0][1:3] == (
        DATA,
        ("rebuilt record 2 of 4 from two damaged copies; the checksum confirms it",),
    )
    assert heard(altered((1, 0, -11, 1))) == [DATA]  # one of the two counts


@pytest.mark.parametrize(
    "recording",
    [
        lambda: spoiled((3, 0, 5, 8), (3, 1, 5, 8)),
        lambda: spoiled((3, 0, -9, 147), level=0.5),
        lambda: altered((3, 0, 5, 8), (3, 1, 5, 4)),
        lambda: altered((3, 0, 5, 0x80), (3, 1, 40, 0x80)),  # the checksum passes both faults together, too
    ],
)
def test_a_lost_record_is_named_and_never_guessed(recording):
    assert heard(recording()) == ["both copies of record 3 of 4 are damaged, from 0:06 into the recording"]


def test_hiss_beyond_reach_gives_no_wrong_data():
    results = [result for seed in range(12) for result in heard(hiss(CLEAN, -6.5, seed))]
    assert {result for result in results if isinstance(result, bytes)} == {DATA}
    assert any(isinstance(result, str) for result in results)


def test_a_recording_that_starts_late_or_ends_early():
    assert "ends before the end of record 3" in heard(CLEAN[: sample_at(byte_at(3, 0, 9))])[0]
    assert "start is missing" in heard(CLEAN[sample_at(byte_at(2, 0)) :])[0]
    assert heard(NOISE) == heard(0 * NOISE) == heard(NOISE[:9]) == []


@pytest.mark.parametrize("record", [bytes(64), b"\xff" * 64, (bytes(8) + b"\xff\2\2") * 6, bytes(63) + b"\xff"])
def test_data_that_looks_like_a_leader_or_a_sync(record):
    assert heard(sound(record[:64] * 14)) == [record[:64] * 14]


def test_a_clean_tape_needs_no_second_hearing():
    """Data that starts with ones makes a weaker sync a few bytes after the true one."""
    copies = list(listen(Recording(io.BytesIO(wav(sound((b"\xf0\xff" + payload(1)[2:]) * 3))))))
    assert [is_clear(copy) for copy in copies if not copy.header] == [True] * 6 + [False]  # and the silence after


def test_several_files_on_a_side_with_progress():
    first, last = payload(30), payload(1)
    parts = [sound(first), NOISE * 0.2, filtered(spoiled((2, 0, 0, 140)), turn=90), -0.1 * sound(last, speed=0.9)]
    fractions = []
    files = read_tape(io.BytesIO(wav(np.concatenate(parts))), fractions.append)
    assert [file.data for file in files] == [first, b"", last]
    assert "record 2 of 4" in files[1].error
    assert fractions == sorted(fractions) and fractions[0] < fractions[-1] == 1
