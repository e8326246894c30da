"""The whole of `usher doctor`, on a machine with no devices and on PulseAudio's virtual ones."""

import asyncio
import json
import os
import subprocess
import sys

import pyaudio
import pytest

from firmware_app.admin.backups.archive import DATABASES
from firmware_app.admin.client import SOCKET
from firmware_app.admin.doctor.examination import Examination
from firmware_app.admin.doctor.stores import check_models
from firmware_app.admin.requests import serving
from firmware_app.app.data_folder import lock_of
from firmware_app.cli import doctor
from firmware_app.contracts.errors import UsherError
from firmware_app.engines.preparation.manifest import read_profile
from firmware_app.modules.storage.database import Database
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import models_folder
from scripts.bench.sound_server import sound_server
from tests.admin.doctor.test_sound import Air
from tests.devices.test_sound_card import PortAudio

NO_CAMERA = 'camera.source = "off"\n'


@pytest.fixture
def data(monkeypatch, tmp_path):
    monkeypatch.setenv("USHER_DATA", str(data := tmp_path / "data"))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(pyaudio, "PyAudio", lambda: PortAudio(Air(plugged=[])))
    data.mkdir()
    (data / "settings.toml").write_text(NO_CAMERA)
    return data


def examined(data, profile="lite"):
    return list(Examination(data, models_folder(), profile, SystemClock()).findings(quick=True))


def contents(folder):
    return {file: (file.stat().st_mtime_ns, file.read_bytes()) for file in folder.rglob("*")}


def test_it_measures_a_real_echo_and_the_real_engines_and_changes_nothing(data):
    for name, versions in DATABASES.items():
        Database(data / name, versions).close()
    before = contents(data)
    with sound_server(echo=True) as sound:
        command = [sys.executable, "-m", "firmware_app", "doctor", "--json"]
        done = subprocess.run(command, env=os.environ | sound.variables, capture_output=True)
    report = json.loads(done.stdout)
    assert (done.returncode, report["can_run"]) == (0, True)
    figures = {each["check"]: each["figures"] for each in report["findings"]}
    assert figures["echo"]["echo_db"] > -30 and "delay_ms" in figures["echo"]
    assert figures["echo"]["left_db"] < figures["echo"]["echo_db"]
    assert figures["speed"]["tokens_per_s"] > 0 and figures["profile"]["in_use"] == "lite"
    assert contents(data) == before


def test_missing_devices_do_not_fail_it_and_missing_models_do(monkeypatch, data, capsys):
    arguments = type("Arguments", (), {"quick": True, "json": False})
    doctor.main(arguments)
    printed = capsys.readouterr().out
    assert "WARNING microphone   No microphone." in printed and "Usher can run" in printed
    monkeypatch.setenv("USHER_MODELS", str(data / "none"))
    with pytest.raises(UsherError, match=r"about: models\.$"):
        doctor.main(arguments)
    assert "-> Run `usher models`." in capsys.readouterr().out
    assert not (data / "none").exists()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("[audio]\nvolum = 1", "Did you mean audio.volume?"),
        ("[audio", "Correct that line"),
        ('body.rig = "gone.toml"', "gone.toml"),
        ("array.microphones = [{channel = 0, right_mm = 0, forward_mm = 0}]", "at least two"),
    ],
)
def test_with_broken_settings_the_rest_is_still_checked(data, expect, settings, words):
    (data / "settings.toml").write_text(NO_CAMERA + settings)
    findings = examined(data)
    expect(findings, "settings", "failure", words)
    expect(findings, "models", "ok", "of `lite`")


def test_an_unknown_profile(data, expect):
    expect(examined(data, "huge"), "models", "failure", "Set USHER_PROFILE")


def test_a_check_that_breaks_does_not_stop_the_rest(monkeypatch, data, expect):
    monkeypatch.setattr(pyaudio, "PyAudio", lambda: 1 / 0)
    findings = examined(data)
    expect(findings, "sound", "warning", "could not be checked: division by zero")
    expect(findings, "camera", "note", "switched off")


def test_a_damaged_model_and_a_guard_that_is_not_fitted(tmp_path, settings, expect):
    for model in (roles := read_profile("lite").roles).values():
        (tmp_path / model.name).symlink_to(models_folder() / model.name)
    expect(check_models(tmp_path, "lite", settings.models, True), "models", "failure", "guard")
    (tmp_path / roles["vad"].name).unlink()
    (tmp_path / roles["vad"].name).mkdir()
    findings = check_models(tmp_path, "lite", settings.models, True)
    expect(findings, "models", "failure", "are damaged: vad")


def test_without_its_talk_model_it_can_still_run(tmp_path, settings, expect):
    for file in models_folder().iterdir():
        if file.name != read_profile("lite").roles["talk"].name:
            (tmp_path / file.name).symlink_to(file)
    findings = check_models(tmp_path, "lite", settings.models, True)
    expect(findings, "models", "warning", "is missing. Usher answers about the venue")
    own = settings.models.model_copy(update={"talk": str(tmp_path / "gone.gguf")})
    expect(check_models(tmp_path, "lite", own, True), "models", "warning", "gone.gguf")


def test_a_running_appliance_is_asked_and_no_device_is_opened(monkeypatch, data, expect):
    monkeypatch.setattr(pyaudio, "PyAudio", lambda: pytest.fail("it opened the sound card"))
    health = {
        "devices": {"microphone": True, "speaker": False, "camera": False},
        "troubles": {"speaker": "No speaker. Plug one in."},
        "microphone": "reSpeaker XVF3800 4-Mic Array: USB Audio",
        "frames": 10_000,
        "late_frames": 500,
    }

    async def answer(line):
        return json.dumps({"result": health}).encode()

    async def while_it_answers():
        async with serving(data / SOCKET, answer):
            return await asyncio.to_thread(examined, data)

    (data / "settings.toml").write_text('camera.source = "auto"')
    with lock_of(data):
        expect(examined(data), "appliance", "warning", "may be starting")
        findings = asyncio.run(while_it_answers())
    expect(findings, "microphone", "ok", "no trouble")
    expect(findings, "speaker", "warning", "Plug one in")
    expect(findings, "camera", "note", "There is none")
    expect(findings, "array", "note", 'array.preset = "respeaker-xvf3800"')
    expect(findings, "face", "warning", "5% of its frames")
