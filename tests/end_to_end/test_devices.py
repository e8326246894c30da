"""`usher run` on real sound devices: a private PulseAudio server's null sinks, and none at all."""

import json
import os
import signal
import socket
import subprocess
import sys
import urllib.request
import uuid
from contextlib import contextmanager
from pathlib import Path

from firmware_app.bench.hearing import Listener
from scripts.bench.sound_server import sound_server
from scripts.bench.stopwatch import ask
from scripts.bench.tape import Side


@contextmanager
def running(command, **options):
    command = ["env", "--default-signal=INT", *command]  # a shell's background jobs ignore Ctrl-C
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def listening(address):
    """As systemd does. Looking for a message uses up those before it."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address)
        systemd.settimeout(60)
        yield (systemd.recv(999) for _ in range(500))


def test_it_hears_and_answers_through_pulseaudio(usher, say, paths, settings, tmp_path):
    usher.knows("The library is on the third floor.\n")
    question = Path(say("Where is the library?", tmp_path / "question.wav"))
    command = [sys.executable, "-m", "firmware_app", "run", "--no-display"]
    with (
        sound_server() as sound,
        running(command, env=usher.env | sound.variables, stdout=subprocess.PIPE) as run,
    ):
        assert run.stdout.readline() == b"Usher is ready\n"
        assert ask(sound, question).finished
        for thread in Path(f"/proc/{run.pid}/task").iterdir():  # every engine has run by now
            assert os.sched_getaffinity(int(thread.name)) == os.sched_getaffinity(0)
        run.send_signal(signal.SIGTERM)
        assert run.wait(30) == 0
    assert "floor" in Listener(paths, settings).hear(sound.tape.samples(Side.PROGRAM)).lower()


def test_with_no_devices_it_says_so_runs_and_feeds_the_watchdog(usher, tmp_path):
    absent = (
        f'[audio]\nmicrophone = "absent"\nspeaker = "absent"\n[camera]\nsource = "{tmp_path}/no"'
    )
    (usher.data / "settings.toml").write_text(absent)
    name = uuid.uuid4().hex
    env = usher.env | {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "2000000"}
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        env.pop(variable, None)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*usher.command, "run", "--port", str(port)]
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with listening(f"\0{name}") as told, running(command, env=env, **piped) as run:
        assert b"READY=1" in told and b"WATCHDOG=1" in told
        assert run.stdout.readline() == "Usher is ready\n"
        health = json.load(urllib.request.urlopen(f"http://127.0.0.1:{port}/healthz"))
        assert (health["ready"], health["troubles"]["camera"]) == (True, "No camera")
        assert "already running" in usher("chat").stderr
        run.send_signal(signal.SIGINT)
        said = run.communicate(timeout=30)[1]
    assert run.returncode == 0
    troubles = [line.split(".")[0] for line in said.splitlines()][:3]
    assert troubles == ["No camera", "No speaker", "No microphone"]
    assert "Traceback" not in said
