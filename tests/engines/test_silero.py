"""How the detector turns the model's chances into speech and silence."""

import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.engines.silero import SileroDetector

CHANCES = {"#": 0.9, "~": 0.4, ".": 0.1}


@pytest.mark.parametrize(
    ("windows", "verdicts"),
    [
        ("..#..#.", "......."),
        (".~~~~~.", "......."),
        (".###...", "..###.."),
        (".##.##.", "..#####"),
        (".##~~~#", "..#####"),
        (".##.~..", "..###.."),
    ],
)
def test_one_window_changes_nothing_and_faint_speech_goes_on(paths, windows, verdicts):
    detector = SileroDetector(paths.vad, 0.5)
    detector._chance = CHANCES.get
    assert "".join("#" if detector.is_speech(each) else "." for each in windows) == verdicts


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "vad.onnx").write_bytes(b"nonsense")
    with pytest.raises(UsherError, match=r"vad\.onnx"):
        SileroDetector(tmp_path / "vad.onnx", 0.5)
