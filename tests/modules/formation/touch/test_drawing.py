import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from firmware_app.contracts.face import Activity, Frame, Pose
from firmware_app.contracts.panel import Card, Draft, Page, PanelView, Preferences
from firmware_app.contracts.sound import EarState
from firmware_app.language import language
from firmware_app.modules.formation.drawing import text
from firmware_app.modules.formation.drawing.arrangement import content_of, with_panel
from firmware_app.modules.formation.drawing.forms import Forms
from firmware_app.modules.formation.drawing.painter import Painter
from firmware_app.modules.formation.drawing.palette import contrast
from firmware_app.modules.formation.drawing.parts import Paper, Speech
from firmware_app.modules.formation.drawing.targets import Target
from firmware_app.modules.formation.drawing.text import Type
from tests.modules.formation.touch.states import CONSENT, REPLY, frames

SIZES = [(800, 480), (480, 800), (480, 480), (640, 480), (480, 640)]
NOISY = EarState(noisy=True)
TROUBLE = "No microphone was found"
DUSTY = {"background": "#777777", "accent": "#7a7a7a", "eyes": "#e8e000"}
PALE = {"background": "#f2f5f8", "accent": "#5fa8d3", "eyes": "#24466b"}


@pytest.fixture
def written(monkeypatch):
    """Each line that is drawn: its words, its height, its contrast, and whether all of it shows."""
    lines, draw = [], Type.draw

    def record(font, pen, texts, x, top, colour):
        surface = pen.get_target()
        surface.flush()
        for number, line in enumerate(texts):
            y = top + (number + 0.5) * font.line_px
            column, row = pen.user_to_device(x + font.width(line) / 2, y)
            at = int(row) * surface.get_stride() + 4 * int(column)
            beneath = [level / 255 for level in surface.get_data()[at : at + 3]][::-1]
            whole = pen.in_clip(x + 1, y) and pen.in_clip(x + font.width(line) - 1, y)
            lines.append((line, font.line_px, contrast(colour, beneath), whole))
        draw(font, pen, texts, x, top, colour)

    monkeypatch.setattr(Type, "draw", record)
    return lines


def afresh(painter, frame, written):
    """Paints all of a frame, and returns its words."""
    other = Preferences(contrast=not frame.panel.preferences.contrast)
    painter.paint(Frame(0, Pose(), Activity.THINKING, panel=PanelView(preferences=other)))
    written.clear()
    painter.paint(frame)
    return " ".join(line[0] for line in written)


def test_controls_are_big_enough_apart_on_the_screen_and_low_when_asked():
    chance = random.Random(0)
    edges = [(623, 480), (624, 480), (699, 480), (700, 480), (480, 759), (480, 760), (1024, 600)]
    extremes = itertools.product((480, 1080, 1920), repeat=2)
    others = [(chance.randint(480, 1920), chance.randint(480, 1920)) for _ in range(12)]
    for size in [*SIZES, *edges, *extremes, *others]:
        forms = Forms(size)
        for low, large in itertools.product((False, True), repeat=2):
            for name, frame in frames(NOISY, low=low, large=large).items():
                staging, parts = with_panel(forms, content_of(frame), frame.panel)
                case = size, name, low, large
                targets = [part.box for part in parts if isinstance(part, Target)]
                for box in targets:
                    assert min(box.width, box.height) >= 44, case
                    assert min(box.x, box.y, size[0] - box.right, size[1] - box.bottom) >= 0, case
                    assert box.centre[1] > size[1] / 2 or not low, case
                assert not any(a.meets(b) for a, b in itertools.combinations(targets, 2)), case
                captions = next(part.box for part in parts if isinstance(part, Speech))
                assert captions.height >= 52 * forms.unit, case
                paper = [part.box for part in parts if isinstance(part, Paper)]
                for box in (*targets, *paper, captions):
                    assert not box.meets(staging.notice) and not box.meets(staging.status), case
                    assert not box.inset(1, 1).meets(staging.stage), case
                    assert box is captions or not box.meets(captions), case


@pytest.mark.parametrize(
    ("size", "family", "large"),
    [*((size, "Lato", True) for size in SIZES), *((size, "absent", False) for size in SIZES[2:4])],
)
def test_every_page_has_the_ai_notice_the_captions_and_whole_words(
    settings, written, monkeypatch, size, family, large
):
    monkeypatch.setattr(text, "FAMILY", family)
    painter = Painter(size, 0, settings.look, touch=True)
    for name, frame in frames(NOISY, TROUBLE, large=large).items():
        words = afresh(painter, frame, written)
        notice = text.worded(language.line("screen.ai_notice"), frame.panel.language)
        assert notice in words and "past four." in words, name
        assert all(whole for *_, whole in written), name
        assert name != "code" or "4071 9286" in words
        assert all(
            each in words or each in words.replace(" ", "") for each in frame.panel.card.to_copy
        )
        if name == "notice":
            assert CONSENT in words
            assert min(px for line, px, *_ in written if line in CONSENT) >= 18


@pytest.mark.parametrize("size", SIZES)
def test_the_character_never_covers_the_ai_notice(settings, painter_for, size):
    painter, forms = painter_for(size, 0, settings.look, True), Forms(size)
    for name in ("suggestions", "letters", "notice"):
        frame, looks = frames()[name], set()
        box = with_panel(forms, content_of(frame), frame.panel)[0].notice.inset(0, 4)
        for yaw, pitch, roll in itertools.product((-25, 25), repeat=3):
            shapes = {"browInnerUp": 1, "browOuterUpLeft": 1, "browOuterUpRight": 1}
            pose = Pose(shapes, head_yaw=yaw, head_pitch=pitch, head_roll=roll)
            pixels = np.frombuffer(painter.paint(replace(frame, pose=pose)), np.uint8)
            bright = pixels.reshape(*size[::-1], 4)[box.y : box.bottom, box.x : box.right] > 230
            looks.add(bright.all(axis=2).tobytes())
        assert len(looks) == 1, name


@pytest.mark.parametrize(
    ("colours", "high", "least"),
    [({}, False, 4.5), (PALE, False, 4.5), (DUSTY, False, 4.5), (DUSTY, True, 7)],
)
def test_all_words_stand_out(settings, painter_for, written, colours, high, least):
    painter = painter_for((800, 480), 0, settings.look.model_copy(update=colours), True)
    for name, frame in frames(NOISY, contrast=high).items():
        afresh(painter, frame, written)
        assert [line for line, _, ratio, _ in written if ratio < least] == [], name


def test_larger_text_is_larger(settings, painter_for, written):
    painter, heights = painter_for((800, 480), 0, settings.look, True), {}
    for large in (False, True):
        for name, frame in frames(large=large).items():
            afresh(painter, frame, written)
            heights[name, large] = next(px for line, px, *_ in written if line.endswith("four."))
    assert all(heights[name, True] > 1.08 * heights[name, False] for name in frames())


def test_with_no_microphone_it_invites_typing(settings, painter_for, written):
    painter = painter_for((800, 480), 0, settings.look, True)
    for ear, trouble in ((None, ""), (EarState(), TROUBLE)):
        frame = Frame(0, Pose(), Activity.IDLE, "", "", trouble, ear, frames()["suggestions"].panel)
        assert language.lines("screen.touch_invitation")[1] in afresh(painter, frame, written)


@pytest.mark.parametrize(("size", "rotation"), [((800, 480), 0), ((800, 480), 270)])
def test_a_page_looks_the_same_whatever_was_painted_before(settings, painter_for, size, rotation):
    every = [*frames().values(), *frames(NOISY, low=True).values()]
    every += [replace(frame, saying="Yes.") for frame in every[:12]]
    every += [replace(frame, panel=replace(frame.panel, pressed="close")) for frame in every[:12]]
    painter = painter_for(size, rotation, settings.look, True)
    whole = [(afresh(painter, frame, []), hash(bytes(painter.paint(frame))))[1] for frame in every]
    chance = random.Random(rotation)
    for number in [*chance.choices(range(len(every)), k=100), *range(9, len(every), 12)]:
        assert hash(bytes(painter.paint(every[number]))) == whole[number]


def test_only_what_changed_is_drawn_again_and_nothing_is_built(
    settings, painter_for, written, monkeypatch
):
    painter, typing = painter_for((800, 480), 0, settings.look, True), frames()["letters"]
    monkeypatch.setattr(Type, "__init__", None)
    monkeypatch.setattr("firmware_app.modules.formation.drawing.painter.Character", None)
    for frame in (*frames().values(), typing):
        painter.paint(frame)
    written.clear()
    painter.paint(replace(typing, time_s=1, pose=Pose(head_yaw=9), ear=EarState(voiced=True)))
    assert written == []
    tapped = replace(typing.panel, draft=Draft("Where is the li", False), pressed="key i")
    painter.paint(replace(typing, panel=tapped))
    assert sorted(line[0] for line in written) == ["15/200", "Where is the li", "i"]


def test_any_text_can_be_shown(settings, painter_for, written):
    painter, odd = painter_for((480, 480), 0, settings.look, True), "\0\ud800<b>%s " + "W" * 3000
    for view in (
        PanelView(suggestions=(odd,)),
        PanelView(Page.NOTICE, notice=odd),
        PanelView(Page.PLACE, card=Card(odd, 10)),
        PanelView(Page.KEYBOARD, draft=Draft("W" * 200)),
    ):
        frame = Frame(0, Pose(), Activity.IDLE, saying=REPLY, panel=view)
        assert "WWW" in afresh(painter, frame, written)
        assert all(whole for *_, whole in written)
