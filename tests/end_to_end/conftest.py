import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile

from firmware_app.admin.demo import Visitors


@pytest.fixture(scope="session")
def say(paths):
    visitors = Visitors(paths.voice)

    def say(text, path):
        soundfile.write(path, visitors.say(text, 16_000), 16_000)
        return str(path)

    return say


class Usher:
    """The command, on a data folder of its own."""

    def __init__(self, data):
        self.data = data
        self.command = [sys.executable, "-P", str(Path(__file__).with_name("thrifty.py"))]
        self.env = os.environ | {"USHER_DATA": str(data)}
        data.mkdir()

    def __call__(self, *arguments, typed=b"", **env):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            input=typed,
            env=self.env | env,
            capture_output=True,
            timeout=240,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def chat(self, typed, *arguments):
        done = self("chat", "--json", *arguments, typed=typed)
        assert (done.returncode, done.stderr) == (0, "")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def knows(self, text):
        (self.data / "notes.md").write_text(text, "utf-8")
        assert self("knowledge", "add", self.data / "notes.md").returncode == 0


@pytest.fixture
def usher(tmp_path):
    return Usher(tmp_path / "data")
