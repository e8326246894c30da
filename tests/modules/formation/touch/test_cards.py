import math
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

from firmware_app.contracts.panel import Card, Page
from firmware_app.contracts.response import Showing
from firmware_app.modules.formation.drawing.cards import way_to
from firmware_app.modules.formation.drawing.parts import Arrow
from firmware_app.modules.formation.touch import thumbnail
from firmware_app.modules.reasoning.answers.venue import direction
from tests.modules.formation.touch.kiosk import Kiosk
from tests.modules.formation.touch.states import LINK

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
LONGEST = (LINK + "&path=" + "a1/B2-" * 50)[:300]


def seen(kiosk):
    """Rows of RGB."""
    return np.frombuffer(kiosk.pixels, np.uint8).reshape(*kiosk.size[::-1], 4)[..., 2::-1]


def where(pixels, colour):
    return np.nonzero(np.abs(pixels.astype(int) - colour).max(axis=2) < 12)


def two_colours(size=(300, 200)):
    picture = Image.new("RGB", size, RED)
    picture.paste(BLUE, (size[0] // 2, 0, *size))
    return picture


@pytest.mark.parametrize("size", [(800, 480), (480, 800), (480, 480), (1280, 720)])
def test_the_qr_code_on_the_screen_decodes(settings, tmp_path, size):
    two_colours().save(tmp_path / "map.png")
    kiosk = Kiosk(settings, tmp_path, size)

    def scanned(link, picture=""):
        kiosk.reply_with(Showing("Shop", 45, picture, link))
        kiosk.work()
        grey = cv2.cvtColor(seen(kiosk), cv2.COLOR_RGB2GRAY)
        if size[1] < 720:  # a camera has several pixels to each of the screen's
            grey = cv2.resize(grey, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
        return cv2.QRCodeDetectorAruco().detectAndDecode(grey)[0]

    assert scanned(LONGEST, "map.png") == LONGEST
    kiosk.tap("options", "contrast", "large", "close")
    assert scanned(LINK) == LINK


def test_the_card_is_up_at_once_and_its_picture_follows_from_the_worker(kiosk, tmp_path):
    two_colours((3000, 2000)).save(tmp_path / "map.jpg")
    assert kiosk.reply_with(Showing("Shop", 90, "map.jpg")).card == Card("Shop", 90)
    picture = kiosk.work().card.picture
    assert picture.height == kiosk.panel.picture_room[1]
    (rows, reds), (_, blues) = where(seen(kiosk), RED), where(seen(kiosk), BLUE)
    assert reds.max() < blues.min()
    assert (blues.max() - reds.min()) / np.ptp(rows) == pytest.approx(1.5, abs=0.03)
    assert kiosk.tap("close").page is Page.HOME


def test_a_picture_that_is_no_longer_wanted_is_not_decoded(kiosk, tmp_path, monkeypatch):
    runs = []
    monkeypatch.setattr(subprocess, "run", lambda *command, **options: runs.append(command))
    kiosk.reply_with(Showing("Shop", picture="map.png", link=LINK))
    kiosk.panel.reset()
    assert kiosk.work().card == Card()
    assert runs == []


@pytest.mark.parametrize("fault", ["missing", "cut short", "not a picture", "vast"])
def test_a_bad_picture_gives_a_card_without_it(kiosk, tmp_path, caplog, fault):
    path = tmp_path / "map.png"
    two_colours().save(path)
    if fault == "missing":
        path.unlink()
    elif fault == "vast":
        Image.new("1", (7000, 7000)).save(path, compress_level=1)
    else:
        path.write_bytes(path.read_bytes()[:200] if fault == "cut short" else b"RIFF....WAVE")
    kiosk.reply_with(Showing("Shop", 90, "map.png", LINK))
    card = kiosk.work().card
    assert (card.name, card.picture, bool(card.qr_code)) == ("Shop", None, True)
    (message,) = caplog.messages
    assert "map.png" in message and "\n" not in message


def test_pictures_as_people_save_them(tmp_path):
    def corners(picture, name, **options):
        picture.save(tmp_path / name, **options)
        small = thumbnail.thumbnail(tmp_path / name, (90, 90))
        assert small.size == (90, 60)
        return np.array([small.getpixel((5, 5)), small.getpixel((84, 54))])

    plain, turned = two_colours(), Image.Exif()
    turned[0x0112] = 6  # as from a phone held upright
    clear = plain.convert("RGBA")
    clear.paste((0, 0, 0, 0), (0, 0, 150, 200))
    deep = Image.fromarray(np.full((200, 300), 0x8080, np.uint16))
    for got, colours in [
        (corners(plain.rotate(90, expand=True), "phone.jpg", exif=turned), (RED, BLUE)),
        (corners(plain.convert("CMYK"), "print.jpg"), (RED, BLUE)),
        (corners(plain, "moving.gif", save_all=True, append_images=[clear]), (RED, BLUE)),
        (corners(plain.resize((30, 20)), "tiny.webp", lossless=True), (RED, BLUE)),
        (corners(clear, "clear.png"), (WHITE, BLUE)),
        (corners(plain, "keyed.png", transparency=RED), (WHITE, BLUE)),
        (corners(deep, "scan.png"), [(128, 128, 128)] * 2),
    ]:
        assert np.abs(got - [(*colour, 255) for colour in colours]).max() < 8


def test_the_appliance_loads_no_picture_library_for_the_controls():
    check = "import sys, firmware_app.modules.formation.presenter; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert "cairo" in loaded and not {"PIL", "segno", "cv2"} & set(loaded)


@pytest.mark.parametrize(
    ("degrees", "pointing"),
    [(90, (-1, 0)), (-90, (1, 0)), (270, (1, 0)), (180, (0, -1)), (0, (0, 1)), (135, (-1, -1))],
)
def test_the_arrow_is_as_the_visitor_must_read_it(kiosk, monkeypatch, degrees, pointing):
    boxes, draw = [], Arrow.draw
    monkeypatch.setattr(
        Arrow, "draw", lambda self, *rest: (boxes.append(self.box), draw(self, *rest))
    )
    kiosk.reply_with(Showing("Shop", degrees))
    box = boxes[0]
    rows, columns = where(seen(kiosk)[box.y : box.bottom, box.x : box.right], (21, 26, 43))
    head = columns.mean() + 0.5 - box.width / 2, rows.mean() + 0.5 - box.height / 2  # the heavy end
    assert np.dot(head, pointing) / math.hypot(*head) / math.hypot(*pointing) > 0.98


def test_the_words_by_the_arrow_agree_with_those_spoken():
    def sides(text):
        return {word for word in ("left", "right", "ahead", "behind") if word in text.lower()}

    for degrees in range(-180, 361, 5):
        assert sides(way_to(degrees)) == sides(direction(degrees))
