"""Threads that die or hang."""

import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from firmware_app.app import sight_thread as sight
from firmware_app.contracts.face import Pose
from firmware_app.contracts.geometry import geometry_of
from firmware_app.contracts.hardware_settings import ServoSettings
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.scene import CameraLost, Conversation, Utterance, Why
from firmware_app.devices.replayed.camera import empty_room
from firmware_app.devices.replayed.recorded import RecordedBoards
from firmware_app.devices.servos.driver import open_servos
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.space.addressee import attend
from firmware_app.modules.capture.space.locator import ArrayLocator
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.supervisor import RETRIES, ThreadSpec
from firmware_app.runtime.worker import ThreadWorker
from tests.devices.servos.test_servos import PAN
from tests.modules.capture.sight.test_threads import Flaky
from tests.modules.capture.space.rig import array
from tests.rig import LoudIsSpeech
from tests.runtime.faults.rig import until

LOUD, QUIET = np.full(8000, 0.3, np.float32), np.zeros(8000, np.float32)


@pytest.fixture
def hearing(care, settings):
    detector, cues = LoudIsSpeech(), []
    ear = Ear(detector, None, settings.hearing, care.clock, cues.append)
    with care.supervisor.running(
        ThreadSpec("hearing", ear.run, ear.close, essential=True, stop_s=0)
    ):
        yield SimpleNamespace(ear=ear, detector=detector, cues=cues)


def test_hearing_that_dies_in_mid_speech_ends_that_speech_and_hears_the_next(care, hearing):
    hearing.ear.hear(LOUD, 16_000)
    hearing.ear.hear(np.zeros((8000, 2)), 16_000)
    for samples in (QUIET, LOUD, QUIET):
        hearing.ear.hear(samples, 16_000)
    until(lambda: len(hearing.cues) == 4)
    assert list(map(type, hearing.cues)) == [SpeechBegan, SpeechPaused] * 2
    assert (len(hearing.cues[1].samples), hearing.cues[3].samples.any()) == (0, True)
    assert "has failed" in care.troubles.current["hearing thread"]
    until(lambda: care.run(1) and not care.troubles.current)


def test_hearing_starves_the_watchdog_when_it_hangs_and_not_when_it_has_no_sound(care, hearing):
    assert care.run(3600)
    hearing.detector.is_speech = care.hang
    for _ in range(3000):  # more than its queue holds
        hearing.ear.hear(QUIET, 16_000)
    care.wait_for_a_hang()
    assert care.run(9) and not care.run(2)
    assert care.supervisor.stalled == ("hearing",)


def test_hearing_is_woken_for_every_block_except_in_a_calm_room(care, settings):
    ear, wakings = Ear(LoudIsSpeech(), None, settings.hearing, care.clock, lambda cue: None), []

    def offer(job, can_wait):
        wakings.append(not can_wait)
        job()

    def wakings_in_a_second(heard, played=QUIET):
        for _ in range(100):
            care.clock.sleep(0.01)
            ear.played(played[:160], 16_000)
            ear.hear(heard[:160], 16_000)
        return sum(wakings[-50:]) * 2

    ear._jobs.offer = offer
    assert 14 <= wakings_in_a_second(QUIET) <= 18
    assert wakings_in_a_second(LOUD) == wakings_in_a_second(QUIET, played=LOUD) == 100
    assert [wakings_in_a_second(QUIET) < 20 for _ in range(3)] == [False, False, True]


def test_an_essential_thread_that_only_ever_dies_starves_the_watchdog(care, monkeypatch):
    monkeypatch.setattr("firmware_app.runtime.supervisor.WELL_AFTER_S", 100)
    runs = []
    with care.supervisor.running(ThreadSpec("hearing", lambda _: runs.append(1) + 1, list, True)):
        until(lambda: len(runs) > 2)
        assert not care.run(11)
    assert care.run(1) and "hearing thread" not in care.troubles.current


def test_an_array_that_keeps_hanging_is_replaced_and_then_left_off(care, caplog):
    geometry = geometry_of(array(preset="respeaker-4-usb"))
    locator = ArrayLocator(geometry, care.clock, care.hang)
    with care.supervisor.running(ThreadSpec("array", locator.run, locator.close)):
        for _ in range(RETRIES.max_replacements + 1):
            assert care.run(5) and not care.troubles.current
            locator.hear(np.zeros((1600, 4), np.float32), 16_000)
            assert care.until_hang_is_seen("array thread") == 11
        for _ in range(50):
            locator.hear(np.zeros((1600, 4), np.float32), 16_000)
        assert care.run(3600) and not care.hung.acquire(timeout=0.05)
        assert "left off" in care.troubles.current["array thread"]
        assert locator.source(0, care.clock.now) is None


def test_servos_whose_bus_hangs_are_driven_by_a_new_thread(care, tmp_path):
    (tmp_path / "rig.toml").write_text(PAN)
    boards, connects = RecordedBoards(clock := SystemClock()), [care.hang]

    def connect(board):
        if connects:
            connects.pop()()
        return boards(board)

    parts = ServoSettings(rig="rig.toml"), tmp_path, clock, care.supervisor, connect
    with open_servos(*parts) as servos:
        care.until_hang_is_seen("servos thread")
        until(lambda: servos.follow(Pose(head_yaw=5)) and servos.angles(clock.monotonic())[0] > 1)
    assert boards.sent[-1].pulse_us == pytest.approx(1500, abs=5)


@pytest.fixture
def watching(care, settings, monkeypatch):
    """Sight on an empty room. The models' next look does whatever `faults` holds."""
    camera, cues, faults, loads = Flaky(empty_room()), [], [], []

    def faces(*_):
        if faults:
            faults.pop()()
        return []

    monkeypatch.setattr("firmware_app.modules.capture.sight.search.Search.faces", faces)
    monkeypatch.setattr(sight, "load_face_models", loads.append)
    monkeypatch.setattr(sight, "RETRIES", replace(sight.RETRIES, first_wait_s=0.01))
    parts = camera, settings.camera, "models", SystemClock(), care.supervisor, cues.append
    with sight.seeing(*parts) as eyes:
        until(lambda: eyes.sighting)
        yield SimpleNamespace(eyes=eyes, camera=camera, cues=cues, faults=faults, loads=loads)


def test_face_models_that_fail_are_loaded_again(care, watching):
    watching.faults.append(lambda: 1 / 0)
    until(lambda: len(watching.loads) == 2 and watching.eyes.sighting and not care.troubles.current)
    assert watching.cues == [CameraLost()]


def test_a_look_that_hangs_is_abandoned_with_its_camera_and_models(care, watching):
    watching.faults.append(care.hang)
    care.until_hang_is_seen("sight thread")
    assert watching.cues == [CameraLost()]
    until(lambda: watching.eyes.sighting and watching.camera.closed == watching.camera.opened - 1)
    assert len(watching.loads) == 2 and care.run(5) and not care.troubles.current


def test_resting_sight_releases_the_camera_and_speech_is_judged_by_ear(care, watching):
    def why():
        now = SystemClock().monotonic()
        return attend(Utterance(now - 1, now), Conversation(), "Usher", watching.eyes, None).why

    assert why() is Why.NOBODY_THERE
    watching.eyes.rest(True)
    assert why() is Why.BY_EAR
    until(lambda: watching.cues and watching.camera.closed == watching.camera.opened)
    assert care.run(3600) and (watching.cues, care.troubles.current) == ([CameraLost()], {})
    watching.eyes.rest(False)
    until(lambda: why() is Why.NOBODY_THERE)


def test_the_jobs_behind_one_that_is_abandoned_go_to_a_new_thread_in_order(care):
    with closing(ThreadWorker("any")) as worker:
        hung, done = worker.submit(care.hang), []
        waiting = [worker.submit(lambda n=n: done.append(n)) for n in range(3)]
        care.wait_for_a_hang()
        worker.abandon(KeyError())
        waiting[-1].result(60)
        care.freed.set()
        until(lambda: sum(each.name == "any" for each in threading.enumerate()) == 1)
        assert (type(hung.exception()), done) == (KeyError, [0, 1, 2])


def test_the_process_ends_though_a_job_never_does():
    script = """
import threading
from firmware_app.runtime.worker import ThreadWorker

worker, begun = ThreadWorker("stuck"), threading.Event()
worker.start(lambda: begun.set() or threading.Event().wait())
begun.wait()
worker.close(0.01)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
