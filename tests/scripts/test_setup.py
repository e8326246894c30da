"""What scripts/setup chooses to compile, and what it shows meanwhile."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("profile", "settings", "is_compiled"),
    [
        ("lite", "", False),
        ("standard", "", False),
        ("large", "", True),
        ("lite", '[models]\nhear = "~/whisper-small"', True),
        ("lite", "[models", False),
        ("huge", "", False),
    ],
)
def test_whisper_is_compiled_only_when_chosen(tmp_path, profile, settings, is_compiled):
    (tmp_path / "settings.toml").write_text(settings)
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/lib/uses_whisper.py"],
        env=os.environ | {"USHER_PROFILE": profile, "USHER_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode == 0, done.stderr) == (is_compiled, "")


def compile_with(build):
    script = 'set -euo pipefail; source=$PWD; . scripts/lib/building.sh; compile x bash -c "$0"'
    return subprocess.run(["bash", "-c", script, build], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("prefix", ["DEBUG ", "  "])  # uv's and pip's
def test_a_build_shows_each_tenth_of_its_steps_and_nothing_else(prefix):
    done = compile_with(f'for n in $(seq 50); do echo "{prefix}[$n/50] c++"; echo noise; done')
    assert re.findall(r"step (\d+) of 50", done.stdout) == ["1", *map(str, range(5, 51, 5))]
    assert (done.returncode, done.stderr) == (0, "")
    assert "noise" not in done.stdout


def test_a_failed_build_fails_and_shows_why():
    done = compile_with("echo '[1/50] c++'; echo 'out of memory' >&2; exit 3")
    assert done.returncode == 3
    assert "out of memory" in done.stderr
