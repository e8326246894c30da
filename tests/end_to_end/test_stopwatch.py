"""The stopwatch, on a real PulseAudio server and stand-in programs."""

import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from firmware_app.contracts.errors import UsherError
from scripts.bench import stopwatch
from scripts.bench.stopwatch import time_program


@pytest.fixture
def question(tmp_path):
    """The silence at its end is no part of what was asked."""
    tone = 0.3 * np.sin(np.arange(4800) / 4)
    soundfile.write(tmp_path / "question.wav", np.pad(tone, (0, 12_000)), 16_000)
    return tmp_path / "question.wav"


def beeper(log):
    return [sys.executable, str(Path(__file__).with_name("beeper.py")), str(log)]


def test_turns_line_up_with_the_programs_own_log(question, tmp_path):
    began = time.monotonic()
    turns = time_program(beeper(tmp_path / "log"), {}, "Beeper is ready", [question] * 2)
    decided = map(float, (tmp_path / "log").read_text().split())
    for turn, decided_at in zip(turns, decided, strict=True):
        assert (turn.question, turn.finished) == (question, True)
        assert began < turn.asked_until < decided_at < turn.replied_at < time.monotonic()
        assert turn.gap_ms == pytest.approx(1000 * (turn.replied_at - turn.asked_until), abs=0.01)
        assert turn.longest_pause_ms >= 280  # between the two beeps
    assert len(turns) == 2


def test_with_echo_a_program_that_answers_itself_ends_the_run(question, tmp_path, monkeypatch):
    monkeypatch.setattr(stopwatch, "LONGEST_REPLY_S", 2)
    command = beeper(tmp_path / "log")
    [turn] = time_program(command, {}, "Beeper is ready", [question] * 2, echo=True)
    assert turn.gap_ms is not None
    assert not turn.finished


def test_a_silent_program_is_asked_every_question(question, monkeypatch):
    monkeypatch.setattr(stopwatch, "REPLY_TIMEOUT_S", 0.3)
    command = ["sh", "-c", 'echo "$GREETING"; sleep 600']
    turns = time_program(command, {"GREETING": "Ready"}, "Ready", [question] * 2, quiet_s=0.1)
    assert [(turn.gap_ms, turn.replied_at, turn.finished) for turn in turns] == [
        (None, None, False)
    ] * 2


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (["sh", "-c", "echo Loading; echo No model. >&2"], r'never printed "Ready"\. No model\.$'),
        (["sleep", "600"], r'never printed "Ready"\. It printed nothing\.$'),
        (["sh", "-c", "echo Ready; exit 3"], "ended with status 3 at question.wav"),
        (["./absent"], "Cannot run ./absent"),
    ],
)
def test_a_program_that_fails_gives_one_line(command, complaint, question, monkeypatch):
    monkeypatch.setattr(stopwatch, "READY_TIMEOUT_S", 2)
    monkeypatch.setattr(stopwatch, "REPLY_TIMEOUT_S", 0.3)
    with pytest.raises(UsherError, match=complaint) as raised:
        time_program(command, {}, "Ready", [question], quiet_s=0.1)
    assert "\n" not in str(raised.value)


def test_a_question_that_does_not_play_is_named(tmp_path):
    command = ["sh", "-c", "echo Ready; sleep 600"]
    with pytest.raises(UsherError, match=r"absent\.wav does not play"):
        time_program(command, {}, "Ready", [tmp_path / "absent.wav"], quiet_s=0.1)


def test_without_pulseaudio_it_says_what_to_install(question, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsherError, match="Install pulseaudio"):
        time_program(["true"], {}, "Ready", [question])
