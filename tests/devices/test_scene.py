import json
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from PIL import Image

from firmware_app.contracts.errors import UsherError
from firmware_app.devices.replayed.room import Acoustics, Room
from firmware_app.devices.replayed.scene import ROOM_RATE, Cue, ReplySpan, Schedule, read_scene
from tests.modules.capture.space.rig import array
from tests.virtual import ManualClock


@pytest.fixture
def scene(tmp_path):
    rng = np.random.default_rng(1)
    soundfile.write(
        tmp_path / "voice.wav", np.sin(np.arange(44_100) / 9)[:, None] * [0.2, 0.2], 44_100
    )
    soundfile.write(tmp_path / "noise.flac", rng.uniform(-0.5, 0.5, 16_000), 16_000)
    soundfile.write(tmp_path / "empty.wav", np.zeros(0), 16_000)
    (tmp_path / "text.wav").write_text("not sound")

    def write(script):
        text = (
            script if isinstance(script, str) else json.dumps({"seconds": 5, "cues": []} | script)
        )
        (tmp_path / "scene.json").write_text(text, "utf-8")
        return read_scene(tmp_path / "scene.json")

    return write


def rms(samples):
    return float(np.sqrt(np.square(samples).mean()))


def test_sounds_are_found_beside_the_scene_and_made_mono(scene):
    read = scene(
        '\ufeff{"seconds": 5,\r\n"cues": [{"at": 1, "audio": "voice.wav", "degrees": 20}]}'
    )
    assert read.sounds["voice.wav"].shape == (ROOM_RATE,)


@pytest.mark.parametrize(
    ("script", "names"),
    [
        ('{"seconds": 5, "cues": [}', "line 1 column 25"),
        ("", "Invalid JSON"),
        ("[]", "should hold keys and values"),
        ("[" * 100_000, "recursion limit"),
        ('{"cues": []}', "seconds is missing"),
        ({"seconds": -1}, "seconds = -1"),
        ({"cues": [{"at": 1, "audoi": "voice.wav"}]}, "cues[0].audoi is not a known key"),
        ({"cues": [{"type": "hi"}]}, "cues[0]: a cue needs exactly one of"),
        ({"cues": [{"at": 1}]}, 'needs "audio", "type", "touch", "tap", "control" or "camera"'),
        ({"cues": [{"at": 1, "audio": "gone.wav"}]}, "gone.wav, which is missing"),
        ({"cues": [{"at": 1, "camera": "gone.gif"}]}, "gone.gif, which is missing"),
        ({"cues": [{"at": 1, "audio": "text.wav"}]}, "text.wav is not a sound file"),
        ({"noise": {"file": "empty.wav"}}, "empty.wav is empty"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_scene_gets_one_line(scene, script, names):
    with pytest.raises(UsherError) as raised:
        scene(script)
    assert names in str(raised.value)
    assert "\n" not in str(raised.value)


def test_noise_is_at_the_stated_level_below_the_visitor(scene):
    cues = [{"at": 0, "audio": "voice.wav"}]
    read = scene({"cues": cues, "noise": {"file": "noise.flac", "snr_db": 20}})
    quiet = np.zeros(2 * ROOM_RATE, np.float32)
    heard = Acoustics(read, 0.1, len(quiet)).microphone(quiet, quiet)
    assert rms(heard) == pytest.approx(rms(read.sounds["voice.wav"]) / 10, rel=0.02)


def test_echo_at_gain_one_is_late_and_as_loud_as_the_visitor(scene):
    read = scene({"cues": [{"at": 0, "audio": "voice.wav"}], "echo": {"delay_ms": 60}})
    speaker, quiet = read.sounds["voice.wav"] * 3, np.zeros(480, np.float32)
    acoustics = Acoustics(read, rms(speaker), 480)
    heard = np.concatenate(
        [acoustics.microphone(quiet, block) for block in speaker.reshape(-1, 480)]
    )
    assert heard[1440:] == pytest.approx(read.sounds["voice.wav"][:-1440], abs=0.003)
    assert not heard[:1440].any()


def test_cues_can_wait_for_the_reply_after_the_cue_before():
    cues = [Cue(at=4, type="a"), Cue(into_reply=1, type="b"), Cue(after_reply=2, type="c")]
    schedule = Schedule(cues)
    schedule.replies.append(ReplySpan(1, 2))
    assert schedule.due(10) == [(4, cues[0])]
    schedule.replies.append(ReplySpan(11, 14))
    assert schedule.due(20) == [(12, cues[1])]
    schedule.replies.append(ReplySpan(21))
    assert schedule.due(22) == []
    schedule.replies[-1].end = 23
    assert schedule.due(30) == [(25, cues[2])]
    assert schedule.last_reply_end() is None
    schedule.replies.append(ReplySpan(26, 29))
    assert schedule.last_reply_end() == 29


def test_an_empty_room_is_told_from_a_cue_that_leaves_the_camera_alone(scene, tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "film.gif")
    cues = [{"at": 0, "camera": "film.gif"}, {"at": 1, "type": "hi"}, {"at": 2, "camera": None}]
    read, given = scene({"cues": cues}), []
    room = Room(read, 1.0, ManualClock())
    room.start(SimpleNamespace(hear=lambda *block: None, played=lambda *block: None))
    room.play(0, tmp_path, lambda at, cue: given.append((at, cue)))
    shown = [(at, read.film(cue)) for at, cue in given if cue.sets_camera]
    assert shown == [(0, tmp_path / "film.gif"), (2, None)]
    assert [scene({"cues": [cue]}).has_camera for cue in cues] == [True, False, True]


def test_a_scene_has_an_array_only_if_it_or_the_settings_want_one(scene, settings):
    cue, stated = {"at": 0, "audio": "voice.wav"}, array([(0, 0), (50, 0)])
    placed = scene({"cues": [cue | {"degrees": 0}]})
    assert placed.array(settings.array).preset == "respeaker-4-usb"
    assert placed.array(stated) == stated
    assert scene({"cues": [cue]}).array(settings.array) == settings.array
