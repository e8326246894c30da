import json
from collections import deque

import av
import cv2
import numpy as np
from PIL import Image

LINK = "https://example.org/library"
GREEN = (0, 160, 0)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_suggestion_is_tapped_and_its_place_is_shown_and_told_again_slowly(usher, tmp_path):
    Image.new("RGB", (600, 400), GREEN).save(tmp_path / "map.png")
    (tmp_path / "places.csv").write_text("Place,Where,Map\nLibrary,Upstairs,map.png\n")
    assert usher("knowledge", "add", tmp_path / "places.csv").returncode == 0
    (usher.data / "settings.toml").write_text(
        f'directions.Library = 80\nlinks.Library = "{LINK}"\nsocial.initiative.on = false\n'
    )
    cues = [
        {"at": 0.5, "tap": ["suggestion 1"]},
        {"after_reply": 0.5, "tap": ["options", "slow", "close", "repeat", "no such key"]},
    ]
    (tmp_path / "scene.json").write_text(json.dumps({"seconds": 90, "cues": cues}))
    out = tmp_path / "out"
    done = usher("replay", tmp_path / "scene.json", "--out", out, "--video", "--until-answered")
    assert (done.returncode, done.stderr) == (0, "")

    def events(kind):
        return [each for each in lines(out / "events.jsonl") if each["event"] == kind]

    assert [each["text"] for each in events("heard")] == ["Where is the library?"]
    assert [each["tap"] for each in events("missed")] == ["no such key"]
    (first, again), (began, began_again) = events("said"), events("speaking")
    assert "upstairs" in first["text"].lower()
    assert again["text"] == first["text"]
    assert again["t"] - began_again["t"] > 1.05 * (first["t"] - began["t"])
    frames = lines(out / "frames.jsonl")
    assert max(each["gaze_degrees"] for each in frames) > 25
    assert frames[-1]["page"] == "place"

    with av.open(out / "face.mp4") as video:
        (last,) = deque(video.decode(video=0), maxlen=1)
        pixels = last.to_ndarray(format="rgb24")
    assert cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0] == LINK
    assert (np.abs(pixels.astype(int) - GREEN).max(axis=2) < 30).sum() > 30_000
