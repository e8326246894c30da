import numpy as np
import pytest
from PIL import Image

from firmware_app.contracts.errors import UsherError
from firmware_app.devices.replayed.camera import (
    Loop,
    ReplayedCamera,
    check_film,
    empty_room,
    film_frames,
)
from tests.clips import Clip, walks_past
from tests.virtual import ManualClock

ROOM = Image.fromarray(empty_room())


def gap(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other)).mean()


def test_a_gif_loops_in_real_time_and_none_is_the_empty_room(tmp_path):
    first, *rest = (Image.new("L", (64, 48), level) for level in (10, 20, 30))
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=[200, 0, 300])
    camera = ReplayedCamera(clock := ManualClock())
    feed = camera.open()
    clock.now = 5.0
    camera.show(tmp_path / "a.gif")
    levels = []
    for clock.now in (5.1, 5.25, 5.5, 5.7, 11.25):
        levels.append(feed.picture()[0, 0, 0])
    assert levels == [10, 20, 30, 10, 20]
    camera.show(None)
    assert gap(feed.picture(), ROOM) == 0


def test_a_composed_video_plays_back_as_composed(tmp_path, actor):
    clip = Clip([walks_past(actor)], 1)
    loop = Loop(clip.write(tmp_path / "past.mp4"))
    for t in (0.8, 1.6):
        shown = loop.at(t + 0.01)
        assert gap(shown, clip.picture(t % 1)) < 4 < gap(shown, clip.picture(0))


def test_pictures_as_people_save_them_look_the_same(tmp_path):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    ROOM.resize((1920, 1080)).rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=sideways)
    ROOM.convert("CMYK").save(tmp_path / "print.jpg")
    ROOM.convert("RGBA").save(tmp_path / "png named as.gif", "PNG")
    Image.fromarray(np.asarray(ROOM.convert("L"), np.uint16) * 257).save(tmp_path / "deep.png")
    for path in tmp_path.iterdir():
        assert gap(Loop(path).at(99), ROOM) < 7, path.name


def test_a_film_cut_short_plays_as_far_as_it_goes(tmp_path):
    first, *rest = (Image.effect_noise((64, 48), 60) for _ in range(6))
    first.save(path := tmp_path / "a.gif", save_all=True, append_images=rest)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 5])
    assert len(list(film_frames(path))) == 3


def test_a_bad_file_is_refused_in_one_line(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "words.gif").write_text("not a film")
    (tmp_path / "torn.gif").write_bytes(b"GIF89a\x40\x00\x40\x00")
    Image.new("RGB", (4, 4)).save(tmp_path / "speck.png")
    for path in [*tmp_path.iterdir(), tmp_path / "missing.gif", tmp_path]:
        with pytest.raises(UsherError, match=rf"^[^\n]*{path.name}[^\n]*$"):
            check_film(path)
