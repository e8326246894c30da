from unittest.mock import patch

import numpy as np
import pytest
import soundfile

from firmware_app.admin.demo import Visitors
from firmware_app.engines.llama import LlamaTalker
from tests.browser.chromium import SCREENS, chromium
from tests.browser.kiosk import running_kiosk
from tests.browser.manager import Manager

RATE = 16_000


@pytest.fixture(scope="package")
def kiosk(tmp_path_factory):
    with (
        # The model would read its whole prompt again after every change to the persona.
        patch.object(LlamaTalker, "read_ahead", lambda *_: None),
        running_kiosk(tmp_path_factory.mktemp("kiosk")) as running,
    ):
        yield running


@pytest.fixture(scope="package")
def browser(kiosk, paths, tmp_path_factory):
    """Its microphone asks one question over and over, with time for the answer between."""
    file = tmp_path_factory.mktemp("microphone") / "question.wav"
    question = Visitors(paths.voice).say("Where can I leave my bicycle?", RATE)
    soundfile.write(file, np.pad(question, (RATE // 2, 8 * RATE)), RATE, "PCM_16")
    with chromium(file) as opened:
        yield opened


@pytest.fixture(scope="package", params=SCREENS)
def seat(request, kiosk, browser):
    """One window serves every test at a width, because Chromium is slow to open another."""
    with browser.new_context(**SCREENS[request.param], permissions=["microphone"]) as context:
        yield Manager(context.new_page(), kiosk.address)


@pytest.fixture
def stranger(seat, kiosk):
    seat.page.context.clear_cookies()
    yield seat
    faults = seat.leaves()
    kiosk.put_back()
    assert faults == []


@pytest.fixture
def manager(stranger, kiosk):
    kiosk.log_in(stranger.page.context)
    return stranger
