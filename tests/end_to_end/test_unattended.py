"""One real appliance is changed, put to sleep, overheated and set up, and never restarted."""

import threading
import time
from contextlib import ExitStack
from datetime import datetime
from unittest.mock import patch

import pytest

from firmware_app.admin.knowledge import open_library
from firmware_app.app import housekeeping, peripherals
from firmware_app.app.appliance import Setup
from firmware_app.app.startup import started
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.screen import Touch
from firmware_app.devices.reopening_camera import ReopeningCamera
from firmware_app.devices.replayed.camera import ReplayedCamera
from firmware_app.devices.replayed.recorded import UnseenScreen
from firmware_app.devices.sound_card import SoundCard
from firmware_app.modules.formation import speech_cache
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings, settings_from

NIGHT = datetime(2030, 5, 14, 23, 0)


class Kiosk:
    def __init__(self, data, stack):
        (notes := data / "notes.md").write_text("The cloakroom is beside the main stairs.")
        with open_library(data) as library:
            library.add([notes])
        clock, self.troubles, self.data = SystemClock(NIGHT), TroubleList(), data
        settings, stopping = load_settings(data), threading.Event()
        absent = settings.audio.model_copy(update={"microphone": "none", "speaker": "none"})
        sound = SoundCard(absent, clock, Supervisor(clock, self.troubles))
        stack.enter_context(patch.object(sound, "choose"))  # or a change would open real devices
        camera = ReplayedCamera(clock)
        setup = Setup(data, settings, clock, self.troubles, sound, camera=camera)
        self.appliance = appliance = stack.enter_context(started(setup))
        self.screen, self.invitation = UnseenScreen((800, 480)), ""
        parts = appliance.presenter(self.screen), lambda frame: not stopping.is_set()
        (face := threading.Thread(target=appliance.run_face, args=parts)).start()
        stack.callback(face.join)
        stack.callback(stopping.set)
        self.housekeeping = housekeeping.Housekeeping(
            appliance,
            invitation=lambda: self.invitation,
            back_up_if_due=lambda: None,
            headless=True,
            own_clock=True,
        )

    def apply(self, **tables):
        return self.appliance.apply(settings_from(tables, self.data)).result(120)

    def ask(self, text):
        return self.appliance.type(text).result(120).text

    def until(self, condition):
        for _ in range(1200):
            self.housekeeping.watch()
            if condition():
                return
            time.sleep(0.05)
        pytest.fail("It never happened")

    def sees(self):
        return self.appliance.look().result(60)["has_camera"]


@pytest.fixture(scope="module")
def kiosk(tmp_path_factory):
    with patch.object(speech_cache, "MAX_BYTES", 0), ExitStack() as stack:
        yield Kiosk(tmp_path_factory.mktemp("data"), stack)


def test_a_persona_and_a_look_apply_while_it_runs(kiosk):
    kiosk.appliance.peripherals.microphone.toggle_mute()
    new = {"persona": {"name": "Wren"}, "look": {"background": "#802020"}}
    new["speaking"] = {"pronunciations": {"stairs": "steps"}}
    assert kiosk.apply(**new, camera={"mirrored": True}) == ["camera"]
    kiosk.until(lambda: kiosk.screen.pixels[2:3] > kiosk.screen.pixels[:1])
    assert kiosk.appliance.peripherals.microphone.state.muted
    kiosk.appliance.peripherals.microphone.toggle_mute()
    assert "main steps" in kiosk.appliance.type("Where is the cloakroom?").result(120).spoken

    too_long = [{"visitor": "7 " * 100, "reply": "9 " * 100}] * 8
    with pytest.raises(UsherError):
        kiosk.apply(persona={"examples": too_long})
    assert kiosk.appliance.settings.persona.name == "Wren"
    assert kiosk.appliance.is_in_visit


def test_out_of_hours_it_sleeps_until_it_is_touched(kiosk, monkeypatch):
    kiosk.appliance.end_visit().result(60)
    kiosk.apply(hours={"on": True})
    monkeypatch.setattr(peripherals, "WOKEN_S", 0)
    kiosk.until(lambda: kiosk.appliance.peripherals.frame.is_asleep)
    assert "09:00 on Wednesday" in kiosk.appliance.peripherals.frame.saying
    assert not kiosk.sees()
    monkeypatch.undo()
    kiosk.appliance.sleep_policy.wake_up(-1e9)
    kiosk.screen.tap(Touch(0.5, 0.5))
    kiosk.until(lambda: not kiosk.appliance.peripherals.frame.is_asleep and kiosk.sees())
    kiosk.apply()


def test_when_hot_it_sheds_sight_and_still_answers(kiosk, monkeypatch):
    kiosk.until(kiosk.sees)
    monkeypatch.setattr(housekeeping, "temperature_c", lambda: 85.0)
    kiosk.until(lambda: not kiosk.sees())
    assert "hot" in kiosk.troubles.current["temperature"]
    assert "main stairs" in kiosk.ask("Where is the cloakroom?")
    monkeypatch.setattr(housekeeping, "temperature_c", lambda: 60.0)
    monkeypatch.setattr(peripherals, "COOLING_S", 0)
    kiosk.until(kiosk.sees)
    assert "temperature" not in kiosk.troubles.current


def test_a_camera_that_is_not_found_is_not_said_to_work(kiosk):
    def works():
        return kiosk.appliance.health()["devices"]["camera"]

    kiosk.until(works)
    with patch.object(ReopeningCamera, "take", lambda _: time.sleep(0.05)):
        kiosk.until(lambda: not works())
        assert "camera" not in kiosk.appliance.health()["troubles"]
    kiosk.until(works)


def test_it_shows_and_says_how_to_set_it_up(kiosk, monkeypatch, tmp_path):
    kiosk.appliance.end_visit().result(60)
    (notice := tmp_path / "notice").write_text("Join 4821.\n")
    monkeypatch.setenv("USHER_NOTICE", str(notice))
    kiosk.invitation, said = "Code 12.", []
    with kiosk.appliance.event_bus.watch(
        lambda event, at, **told: said.append((event, told.get("text")))
    ):
        kiosk.until(lambda: ("said", "Join 4 8 2 1.") in said)
        notice.unlink()
        kiosk.until(lambda: ("said", "Code 1 2.") in said)
    kiosk.appliance.end_visit().result(60)
    kiosk.until(lambda: kiosk.appliance.peripherals.frame.saying == "Code 12.")
