"""Cartridges against what the firmware did with the same programs in BASIC. `recordings.py` runs all of them."""

import pytest
from PIL import Image

from tests.machine.driving import RECORDINGS
from tests.machine.test_recordings import SUITES
from tests.native.recordings import compiled, outcome, played, same_screen
from tigen.player.picture import render

EVERY = 20
# docs/cartridges.md lists these kinds.
DIFFERENT = {
    "xb/xb-onerror/codes-of-name-and-subprogram-errors",  # it nests too deeply for BASIC
    "ti/corners/2",  # key 0 of a split keyboard
    *("ti/corners/10", "xb/corners/11", "ti/probes-2/key-clear-breaks", "xb/probes-2/key-clear-breaks"),
    *("ti/corners/337", "xb/corners/338", "ti/probes-3/sound-then-key"),  # the scans of a waiting SOUND
    *("ti/corners/335", "xb/corners/336"),  # which of two errors comes first
}
FRAMES = [recording for suite in SUITES.values() for recording in suite if "frame" in recording]


@pytest.mark.parametrize("suite", [suite for suite in SUITES if not suite.endswith(("memory", "nesting", "entry"))])
def test_state_and_screen(suite):
    sample = enumerate(each for each in SUITES[suite][::EVERY] if each["id"] not in DIFFERENT)
    outcomes = {recording["id"]: outcome(recording, ram32k=number % 3 == 2) for number, recording in sample}
    assert {name: found for name, found in outcomes.items() if found not in ("same", "left out")} == {}


@pytest.mark.parametrize("recording", FRAMES[::2], ids=lambda each: each["id"])
def test_frame(recording):
    _, console = played(compiled(recording), recording["keys"])
    with Image.open(RECORDINGS / recording["frame"]) as frame:
        assert render(console.video).tobytes() == frame.tobytes()


def test_only_what_was_typed_at_the_prompt_may_be_missing():
    blank = [""] * 22
    assert same_screen([*blank, "   X", ""], [*blank, " >RXN", " >"])
    assert not same_screen([*blank, "", ""], [*blank, " >RXN", " >"])
    assert not same_screen([*blank, "", ""], [*blank, " >RUN", "  R"])
