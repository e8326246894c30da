"""`python -m scripts.bench.arm.compare X86 ARM` judges what `observe` wrote on each processor."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from firmware_app.bench.hearing import Listener
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.preparation.locate import locate
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings, profile_name

MOST_PIXELS_APART, MOST_LEVELS_APART = 2.0, 2.0
MOST_ODDS_APART = 1.0  # half of the way from doubt to where the search is sure


def _apart(one: Any, other: Any) -> float:
    return round(float(np.abs(np.subtract(one, other)).max()), 3)


def _heard(recording: Path) -> str:
    with tempfile.TemporaryDirectory(prefix="usher-") as data:
        settings = load_settings(Path(data))
    paths = locate(models_folder(), profile_name(), settings.models)
    return Listener(paths, settings).hear(read_sound(recording, HEARING_RATE))


def main() -> None:
    folders = list(map(Path, sys.argv[1:]))
    here, there = (json.loads((each / "seen.json").read_text()) for each in folders)
    frames = [np.asarray(Image.open(each / "frame.jpg"), float) for each in folders]
    chosen = [np.argmax(each["intents"], axis=1) for each in (here, there)]
    figures = {
        "heard": there["hearing"]["text"],
        "confidence_apart": _apart(*(each["hearing"]["confidence"] for each in (here, there))),
        "answer": there["answer"]["text"],
        "answer_sounds_like": _heard(folders[1] / "answer.wav"),
        "written": there["writing"],
        "frame_levels_apart": round(float(np.abs(frames[0] - frames[1]).mean()), 3),
        "intents_differ": int((chosen[0] != chosen[1]).sum()),
        **{f"{k}_apart": _apart(here[k], there[k]) for k in ("face", "intents", "ranker", "judge")},
    }
    checks = {
        "it ran on Arm": there["machine"] == "aarch64",
        "a frame is drawn": figures["frame_levels_apart"] < MOST_LEVELS_APART,
        "a face is found": len(there["face"]) == 1 and figures["face_apart"] < MOST_PIXELS_APART,
        "speech is recognised": figures["heard"] == here["hearing"]["text"] != "",
        "its language is named": there["other_language"] == "en",
        "the question is answered": "behind the shop" in figures["answer"],
        "the answer is spoken": "behind the shop" in figures["answer_sounds_like"],
        "the language model writes": "five" in figures["written"],
        "the scores agree": max(figures["ranker_apart"], figures["judge_apart"]) < MOST_ODDS_APART,
    }
    print(json.dumps(figures))
    if failed := [name for name, holds in checks.items() if not holds]:
        sys.exit(f"usher: On Arm, these do not hold: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
