"""Real speech, through the replayed room and through the benchmark's."""

import json
import sys
from types import SimpleNamespace

import pytest
import soundfile

from firmware_app.bench import hearing
from firmware_app.bench.hearing import POCKETSPHINX
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.geometry import apart, geometry_of
from firmware_app.contracts.speech import Speech
from firmware_app.devices.replayed.room import Room
from firmware_app.devices.replayed.scene import read_scene
from firmware_app.engines.loading import load_canceller
from firmware_app.engines.silero import SileroDetector
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.space.addressee import sure_bearing
from firmware_app.modules.capture.space.locator import ArrayLocator
from scripts.bench import direction
from tests.modules.capture.space.rig import array
from tests.virtual import ManualClock

SPEECH = POCKETSPHINX / "librivox"


@pytest.fixture(scope="module")
def voices():
    return direction.read_voices(SPEECH)


@pytest.fixture
def play(tmp_path, settings, paths, voices):
    def play(cues, stated=settings.array, talks=False, **options):
        soundfile.write(tmp_path / "voice.wav", voices[0][:32_000], 16_000)
        echo = {"room": str(hearing.made_rooms(tmp_path)[1])}
        noise = {"file": str(hearing.made_noise(tmp_path)), "snr_db": 15}
        cues = [{"audio": "voice.wav"} | cue for cue in cues]
        script = {"seconds": cues[-1]["at"] + 2.3, "cues": cues, "echo": echo, "noise": noise}
        (tmp_path / "scene.json").write_text(json.dumps(script))
        scene, clock = read_scene(tmp_path / "scene.json"), ManualClock()
        detector = SileroDetector(paths.vad, settings.hearing.speech_threshold)
        ear = Ear(detector, load_canceller(settings), settings.hearing, clock, lambda cue: None)
        geometry = geometry_of(scene.array(stated))
        locator = ArrayLocator(geometry, clock, lambda: ear.state.voiced, **options)

        def hear(samples, rate):
            locator.catch_up()
            ear._jobs.catch_up()
            ear.hear(samples, rate)

        room = Room(scene, 0.8, clock)
        room.start(SimpleNamespace(hear=hear, played=ear.played), locator)
        if talks:
            room.speaker.play(Speech(voices[2] * 2, 16_000, ()))
        room.play(0, tmp_path, lambda at, cue: None)
        return [sure_bearing(locator.source(cue["at"], cue["at"] + 2)) for cue in cues]

    return play


def test_a_scene_places_voices_with_the_default_settings(play):
    right, unplaced, left = play([{"at": 1, "degrees": 20}, {"at": 4}, {"at": 7, "degrees": 290}])
    assert (apart(right, 20) < 5, unplaced, apart(left, -70) < 5) == (True, None, True)


def test_a_voice_over_ushers_own_is_placed(play):
    [bearing] = play([{"at": 3, "degrees": -30}], talks=True)
    assert apart(bearing, -30) < 8


def test_a_stated_array_on_a_turned_head_is_simulated_as_it_stands(play):
    stated = array([(-50, 0), (50, 0), (0, 60)], yaw_degrees=30, on_head=True)
    [bearing] = play([{"at": 1, "degrees": 15}], stated, head=lambda at: (-45.0, 0.0))
    assert apart(bearing, 15) < 5


def test_the_benchmark_finds_voices_in_a_dry_room(voices, tmp_path):
    alone, over = direction.measure_direction(voices, hearing.made_noise(tmp_path), 8, ["dry"])
    assert (alone["within_15_percent"], alone["face_by_sound_percent"]) == (100, 100)
    assert (over["over_usher"], over["sure_but_wrong"]) == (True, 0)


def test_the_benchmark_says_what_it_lacks(voices, tmp_path, monkeypatch):
    with pytest.raises(UsherError, match="no WAV or FLAC"):
        direction.read_voices(tmp_path)
    monkeypatch.setitem(sys.modules, "pyroomacoustics", None)
    with pytest.raises(UsherError, match=r"needs pyroomacoustics. Run scripts/setup test"):
        next(direction.measure_direction(voices, hearing.made_noise(tmp_path)))
