"""The name, the logo and the idle line."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from firmware_app.contracts.branding import Branding
from firmware_app.contracts.face import Activity, Frame, Pose
from firmware_app.contracts.panel import Listing, PanelView, Slide
from firmware_app.contracts.sound import EarState
from firmware_app.language import language
from firmware_app.modules.formation.drawing.forms import Forms
from firmware_app.modules.formation.drawing.palette import INK, WHITE, rgb
from firmware_app.modules.formation.drawing.signs import backing_for
from firmware_app.modules.formation.touch import art
from tests.modules.formation.touch.kiosk import Kiosk
from tests.modules.formation.touch.states import QUESTIONS, frames
from tests.modules.formation.touch.test_drawing import PALE, SIZES, afresh, written  # noqa: F401

NAME = "Professor Bartholomew Featherstonehaugh"
LINE = "Welcome to the Harbour Museum of Ships and the Sea. Ask me anything that you like"[:80]
STORED = f"pictures/logo-{'0' * 24}.png"
CLEAR, MAGENTA, NAVY = (0, 0, 0, 0), (255, 0, 255), rgb("#121f38")
IDLE = Frame(0, Pose(), Activity.IDLE, ear=EarState(), panel=PanelView(suggestions=QUESTIONS))


def saved(path, size=(400, 100), ink=MAGENTA, ground=CLEAR):
    """An oval of that size, with a wide margin."""
    image = Image.new("RGBA", (size[0] + 200, size[1] + 200), ground)
    ImageDraw.Draw(image).ellipse((100, 100, size[0] + 100, size[1] + 100), ink)
    path.parent.mkdir(exist_ok=True)
    image.save(path)
    return path


def pixels_of(painter, size, frame):
    return np.frombuffer(painter.paint(frame), np.uint8).reshape(*size[::-1], 4).copy()


@pytest.mark.parametrize("size", SIZES)
def test_a_long_name_and_line_are_whole_beside_the_ai_notice(
    settings,
    painter_for,
    written,  # noqa: F811
    size,
):
    painter = painter_for(size, 0, settings.look, True)
    for ear, way_in in ((EarState(), ""), (EarState(noisy=True), "Hold the"), (None, "Tap Type")):
        words = afresh(painter, replace(IDLE, ear=ear, branding=Branding(NAME, LINE)), written)
        assert all(each in words for each in (NAME, LINE, way_in))
        assert language.line("screen.ai_notice") in words
        assert language.lines("screen.invitations.idle")[1] not in words


@pytest.mark.parametrize("colours", [{}, PALE])
def test_any_event_stays_within_its_bubble_and_can_be_read(
    settings,
    painter_for,
    written,  # noqa: F811
    colours,
):
    painter = painter_for((800, 480), 0, settings.look.model_copy(update=colours), True)
    for name in ("Tour", NAME, "\0<b>{0} " + "W" * 3000):
        slide = Slide(Listing(name, "Today, 10:30 am to 12:30 pm", name, 0))
        words = afresh(painter, replace(IDLE, panel=replace(IDLE.panel, slide=slide)), written)
        assert "10:30 am to 12:30 pm" in words and name[-4:] in words
        assert all(whole and ratio >= 4.5 for _, _, ratio, whole in written)


@pytest.mark.parametrize("shape", [(600, 60), (200, 200), (80, 320)])
def test_a_logo_keeps_its_shape_and_the_signs_cover_no_words_or_controls(
    settings, painter_for, tmp_path, shape
):
    branding = Branding(NAME, "", art.read_logo(saved(tmp_path / "logo.png", shape)))
    for size, frame in itertools.product(SIZES, (IDLE, frames()["notice"], frames()["letters"])):
        painter = painter_for(size, 0, settings.look, True)
        plain = pixels_of(painter, size, frame)
        branded = pixels_of(painter, size, replace(frame, branding=branding))
        assert np.array_equal(pixels_of(painter, size, frame), plain)
        if frame is IDLE:
            rows, columns = np.nonzero((branded[..., :3] == MAGENTA).all(axis=2))
            width, height = np.ptp(columns) + 2, np.ptp(rows) + 2
            assert width / height == pytest.approx(shape[0] / shape[1], rel=0.2)
            assert max(width, height) >= 50
        staging = Forms(size).face.staging
        fixed = [staging.notice, staging.status] if frame is IDLE else []
        for box in (*fixed, *(target.box for target in painter.targets)):
            assert not (plain != branded)[box.y : box.bottom, box.x : box.right].any()


@pytest.mark.parametrize(
    ("ink", "ground", "wall", "backing"),
    [
        ("white", CLEAR, NAVY, None),
        ("black", CLEAR, NAVY, WHITE),
        ("white", CLEAR, WHITE, INK),
        ("black", CLEAR, WHITE, None),
        ("white", CLEAR, None, INK),
        ("white", "red", NAVY, (1, 0, 0)),
    ],
)
def test_a_logo_gets_a_plate_if_it_would_be_lost_or_came_on_one(
    tmp_path, ink, ground, wall, backing
):
    logo = art.read_logo(saved(tmp_path / "logo.png", ink=ink, ground=ground))
    assert backing_for(logo, wall) == backing
    assert logo.picture.width / logo.picture.height == pytest.approx(4, rel=0.1)


def with_logo(settings, name):
    return settings.model_copy(update={"look": settings.look.model_copy(update={"logo": name})})


def test_the_face_goes_on_while_the_logo_is_read_and_follows_the_settings(settings, tmp_path):
    saved(tmp_path / STORED)
    kiosk = Kiosk(with_logo(settings, STORED), tmp_path)
    assert kiosk.frame.branding == Branding(settings.persona.name)
    kiosk.work()
    assert kiosk.frame.branding.logo
    persona = settings.persona.model_copy(update={"name": "Pip"})
    kiosk.presenter.restyle(settings.model_copy(update={"persona": persona}))
    kiosk.step()
    assert kiosk.frame.branding == Branding("Pip")


@pytest.mark.parametrize("fault", ["missing", "damaged", "above", "absolute"])
def test_a_logo_that_is_missing_damaged_or_elsewhere_is_left_out(settings, tmp_path, caplog, fault):
    data, outside = tmp_path / "data", saved(tmp_path / "outside.png")
    (data / "pictures").mkdir(parents=True)
    if fault == "damaged":
        (data / STORED).write_bytes(outside.read_bytes()[:100])
    name = {"above": "pictures/../../outside.png", "absolute": str(outside)}.get(fault, STORED)
    kiosk = Kiosk(with_logo(settings, name), data)
    kiosk.work()
    assert kiosk.frame.branding.logo is None and "staff" in kiosk.names
    assert (fault if name == STORED else "added in the console") in caplog.text
