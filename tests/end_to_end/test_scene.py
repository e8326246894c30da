"""A whole visit through the real face models, array, recogniser and a recorded servo board."""

import json
import shutil
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

from firmware_app.language import language
from tests.actors import cast
from tests.clips import Clip, stands

RIG = Path(__file__).parents[2] / "config/rigs/pan-tilt.toml"
SETTINGS = '[body]\nrig = "pan-tilt.toml"\n'
KINDS = ("arrived", "left", "heard", "said")


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_it_greets_turns_to_the_speaker_ignores_the_hall_and_goes_on_in_the_dark(
    usher, say, paths, tmp_path
):
    (actor,) = cast(paths.faces)
    pair = Clip([stands(actor, -20), stands(actor, 20)], 1).picture(0)
    Image.fromarray(pair).save(tmp_path / "pair.png")
    Image.fromarray(0 * pair).save(tmp_path / "dark.png")
    shutil.copy(RIG, usher.data)
    (usher.data / "settings.toml").write_text(SETTINGS)
    chatter = say("Then we took the bus home.", tmp_path / "chatter.wav")
    question = say("How many of us are there?", tmp_path / "question.wav")
    again, rate = soundfile.read(question)
    soundfile.write(tmp_path / "later.wav", np.pad(again, (2 * rate, 0)), rate)
    cues = [
        {"at": 0, "camera": None, "audio": chatter, "degrees": 100},
        {"at": 3, "camera": "pair.png"},
        {"after_reply": 0.5, "audio": question, "degrees": 20},
        {"after_reply": 0.5, "camera": "dark.png", "audio": "later.wav", "degrees": 20},
    ]
    (tmp_path / "scene.json").write_text(json.dumps({"seconds": 90, "cues": cues}))
    out = tmp_path / "out"
    done = usher("replay", tmp_path / "scene.json", "--out", out, "--until-answered")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("dark") == 1

    events, frames = lines(out / "events.jsonl"), lines(out / "frames.jsonl")
    of = {kind: [each for each in events if each["event"] == kind] for kind in KINDS}
    assert (len(of["arrived"]), of["left"]) == (2, [])  # the dark sends nobody away
    assert [each["addressed"] for each in of["heard"]] == [False, True, True]
    greeting, seen, unseen = of["said"]
    assert (greeting["initiated"], seen["text"], unseen["text"]) == (
        True,
        language.line("scene.party", count=2),
        language.line("scene.blind"),
    )

    # Halfway through the reply, since a busy machine may still be turning it as the words arrive.
    replying_at = (of["heard"][1]["t"] + seen["t"]) / 2
    pan = [each for each in lines(out / "servos.jsonl") if each["output"] == 0 and each["pulse_us"]]
    turned_us = [each["pulse_us"] for each in pan if each["t"] < replying_at][-1]
    assert turned_us < 1400  # to its right, as that servo is inverted
    assert max(frame["gaze_degrees"] for frame in frames if frame["activity"] == "listening") > 5
    assert "dark" in frames[-1]["trouble"]
