import numpy as np
import pytest

from firmware_app.devices.microphone_switch import MicrophoneSwitch
from firmware_app.modules.capture.ear import Ear
from tests import virtual
from tests.rig import LoudIsSpeech


@pytest.mark.parametrize(("for_visit", "stays_muted"), [(False, True), (True, False)])
def test_a_new_ear_keeps_the_operators_mute_and_not_a_visitors(settings, for_visit, stays_muted):
    clock = virtual.ManualClock()
    old, new = (Ear(LoudIsSpeech(), None, settings.hearing, clock, print) for _ in range(2))
    switch = MicrophoneSwitch(clock)
    switch.plug(old)
    switch.toggle_mute(for_visit)
    assert switch.state.muted
    switch.plug(None)
    assert switch.state.muted == stays_muted
    switch.plug(new)
    switch.hear(np.full(160, 0.1, "f"), 16_000)
    assert (new.state.muted, switch.level_db is None) == (stays_muted, stays_muted)
