import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from firmware_app.contracts.face import Activity, Frame, Pose
from firmware_app.contracts.screen import Touch
from firmware_app.contracts.sound import EarState
from firmware_app.contracts.state import AUserState, Emotion
from firmware_app.language import language
from firmware_app.modules.formation.drawing import text
from firmware_app.modules.formation.drawing.forms import lay_out
from firmware_app.modules.formation.drawing.painter import Painter
from firmware_app.modules.formation.drawing.text import ELLIPSIS, Type
from firmware_app.modules.formation.face.animator import Animator, Cues
from firmware_app.modules.formation.face.lips import VISEMES

SIZE = (800, 480)
SIZES = [(480, 480), (640, 480), SIZE, (480, 800), (1920, 480), (480, 1920), (1920, 1080)]
QUIET = Frame(0.0, Pose(), Activity.SPEAKING)
LONG = "The gallery is upstairs, past the shop and the café. " * 8
EARS = [EarState(**{flag: True}) for flag in ("voiced", "button_only", "noisy", "held", "muted")]
ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("W \n\0"), max_size=500)


@pytest.fixture(scope="module")
def paint(look, picture):
    painter = Painter(SIZE, 0, look)
    return lambda frame: picture(painter, SIZE, frame)


def changed(first, second):
    """Where two pictures differ enough to see."""
    return np.abs(first - second).max(axis=2) > 40


def within(pixels, box):
    return pixels[box.y : box.bottom, box.x : box.right]


def random_frames(seed, count):
    chance, animator = random.Random(seed), Animator(seed)
    for n in range(count):
        activity = chance.choice(list(Activity))
        state = AUserState(chance.choice(list(Emotion)), 1.0, energy=1.0)
        target = (chance.uniform(-60, 60), chance.uniform(-60, 60))
        cues = Cues(activity, state, chance.choice(list(VISEMES.values())), target)
        words = (LONG[: chance.choice([0, 0, 20, 400])] for _ in range(3))
        yield Frame(0.7 * n, animator.pose(0.7 * n, cues), activity, *words)


def test_every_viseme_looks_different(paint):
    mouths = {v: paint(replace(QUIET, pose=Pose(s)))[280:380, 170:310] for v, s in VISEMES.items()}
    for first, second in itertools.combinations(mouths, 2):
        assert changed(mouths[first], mouths[second]).sum() > 100, (first, second)


def test_a_blink_covers_the_eye_on_the_avatars_own_side(paint):
    winking = paint(replace(QUIET, pose=Pose({"eyeBlinkLeft": 1.0})))
    _, columns = np.nonzero(changed(winking, paint(QUIET)))
    assert len(columns) > 2000
    assert columns.min() > lay_out(*SIZE).head[0]


@pytest.mark.parametrize(
    ("channel", "axis"), [("gaze_yaw", 1), ("head_yaw", 1), ("gaze_pitch", 0), ("head_pitch", 0)]
)
def test_positive_angles_move_the_pupils_to_the_viewers_left_and_up(paint, channel, axis):
    def pupils(degrees):
        eyes = paint(replace(QUIET, pose=Pose(**{channel: degrees})))[170:300, 120:360]
        return np.nonzero(eyes[..., :3].max(axis=2) < 30)[axis].mean()

    assert pupils(15) < pupils(-15) - 8


def test_activities_differ_in_shape_and_each_icon_moves(paint):
    box = lay_out(*SIZE).status
    icon = box._replace(x=box.x + 8, y=box.y + 8, width=box.height - 16, height=box.height - 16)

    def shape(activity, time_s):
        return within(paint(Frame(time_s, Pose(), activity)), icon)[..., :3].min(axis=2) > 200

    for first, second in itertools.combinations(Activity, 2):
        assert (shape(first, 0.3) != shape(second, 0.3)).sum() > 80
    for activity in Activity:
        assert (shape(activity, 0.3) != shape(activity, 0.9)).any()


@pytest.mark.parametrize(("size", "rotation"), [(SIZE, 0), ((480, 480), 0), (SIZE, 90)])
def test_a_frame_looks_the_same_whatever_was_painted_before(look, picture, size, rotation):
    used = Painter(size, rotation, look)
    for n, frame in enumerate(random_frames(seed=rotation, count=24)):
        painted = picture(used, size, frame)
        assert (painted[..., 3] == 255).all()
        if n % 12 == 11:
            assert np.array_equal(painted, picture(Painter(size, rotation, look), size, frame))


@pytest.mark.parametrize(("size", "rotation"), [(SIZE, 0), ((480, 480), 270)])
def test_no_button_leaves_a_trace_or_is_wiped_by_the_captions(look, picture, size, rotation):
    frames = [replace(QUIET, ear=ear, saying=s) for ear in (None, *EARS) for s in ("", LONG)]
    fresh = [picture(Painter(size, rotation, look), size, frame) for frame in frames]
    used = Painter(size, rotation, look)
    for first, second in itertools.permutations(range(len(frames)), 2):
        used.paint(frames[first])
        assert np.array_equal(picture(used, size, frames[second]), fresh[second]), (first, second)


def test_words_and_buttons_are_not_redrawn_for_a_voice_or_a_new_pose(look, monkeypatch):
    painter, drawn = Painter(SIZE, 0, look), []
    monkeypatch.setattr(Type, "draw", lambda self, pen, lines, *rest: drawn.extend(lines))
    painter.paint(replace(QUIET, ear=EarState(noisy=True)))
    assert "It’s loud in here" in drawn
    drawn.clear()
    painter.paint(Frame(1.0, Pose(head_yaw=9), QUIET.activity, ear=EarState(True, noisy=True)))
    assert drawn == []


@pytest.mark.parametrize("size", SIZES)
def test_the_idle_screen_says_how_to_be_heard(look, monkeypatch, size):
    painter, drawn = Painter(size, 0, look), []
    monkeypatch.setattr(Type, "draw", lambda self, pen, lines, *rest: drawn.extend(lines))

    def words(**flags):
        drawn.clear()
        painter.paint(Frame(0.0, Pose(), Activity.IDLE, ear=EarState(**flags)))
        return " ".join(drawn)

    just_talk = language.lines("screen.invitations.idle")[1]
    assert just_talk in words()
    assert just_talk not in (shown := words(button_only=True))
    assert "Hold the button" in shown
    assert just_talk not in (shown := words(muted=True, button_only=True))
    assert "Muted" in shown and "Tap to unmute" in shown and "Hold" not in shown


def test_buttons_are_on_the_screen_big_enough_and_clear_of_all_words():
    def apart(a, b):
        return a.right <= b.x or b.right <= a.x or a.bottom <= b.y or b.bottom <= a.y

    for size in itertools.product(range(480, 1921, 24), repeat=2):
        layout = lay_out(*size)
        for button, least_px in ((layout.talk, 66), (layout.mute, 40)):
            assert min(button.width, button.height) >= least_px, size
            assert min(button.x, button.y, size[0] - button.right, size[1] - button.bottom) >= 0
            for words in (layout.captions_by_talk, layout.notice, layout.status):
                assert apart(button, words), size
        assert apart(layout.mute, layout.captions), size


@pytest.mark.parametrize("size", SIZES)
def test_each_button_looks_different_and_leaves_room_for_all_the_words(look, picture, size):
    painter, layout = Painter(size, 0, look), lay_out(*size)
    full = Frame(0.0, Pose(), Activity.SPEAKING, LONG, LONG, LONG, EarState(noisy=True))
    looks = [within(picture(painter, size, replace(full, ear=ear)), layout.talk) for ear in EARS]
    for first, second in itertools.combinations(looks, 2):
        assert changed(first, second).mean() > 0.02
    everything = picture(painter, size, full)
    for edit in ({"heard": LONG + "Yes?"}, {"saying": LONG + "Bye!"}, {"trouble": "No " + LONG}):
        assert changed(everything, picture(painter, size, replace(full, **edit))).any(), edit
    for frame in random_frames(seed=3, count=8):
        moved = picture(painter, size, replace(full, pose=frame.pose))
        assert not within(changed(everything, moved), layout.mute).any()


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_picture_and_touch_turn_together(look, picture, paint, rotation):
    panel = SIZE if rotation == 180 else SIZE[::-1]
    painter, frame = Painter(panel, rotation, look), replace(QUIET, saying=LONG)
    turned, upright = picture(painter, panel, frame), paint(frame)
    assert np.array_equal(turned, np.rot90(upright, -rotation // 90))
    chance = random.Random(rotation)
    for _ in range(200):
        column, row = chance.randrange(panel[0]), chance.randrange(panel[1])
        x, y = painter.to_picture(Touch((column + 0.5) / panel[0], (row + 0.5) / panel[1]))
        assert np.array_equal(turned[row, column], upright[int(y * SIZE[1]), int(x * SIZE[0])])


@pytest.mark.parametrize("size", SIZES)
def test_every_screen_shows_the_face_all_the_words_and_the_notice(look, picture, size):
    painter, layout = Painter(size, 0, look), lay_out(*size)
    full = Frame(0.0, Pose(), Activity.SPEAKING, LONG, LONG, LONG)
    everything = picture(painter, size, full)
    for edit in ({"heard": LONG + "Yes?"}, {"saying": LONG + "Bye!"}, {"trouble": "No " + LONG}):
        assert changed(everything, picture(painter, size, replace(full, **edit))).any(), edit
    x, y = painter.face_centre
    assert everything[int(y * size[1]), int(x * size[0]), :3].min() > 190
    notice = within(everything, layout.notice)
    assert (notice[:, layout.notice.width // 3 :, :3].min(axis=2) > 200).sum() > 100
    for frame in random_frames(seed=2, count=4):
        assert not changed(within(picture(painter, size, frame), layout.notice), notice).any()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(ANY_TEXT)
@example("\0\ud800\uffff\u202e" + "W" * 5000)
@example("e" + "\u0301" * 300)
def test_any_text_stays_among_the_captions(paint, words):
    spilled = changed(paint(QUIET), paint(Frame(0.0, Pose(), QUIET.activity, words, words, words)))
    within(spilled, lay_out(*SIZE).captions)[:] = False
    assert not spilled.any()


@pytest.mark.parametrize("family", ["Lato", "a font that is not installed"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(words=ANY_TEXT, most=st.integers(0, 6), newest=st.booleans())
def test_wrapped_lines_fit(family, words, most, newest):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "FAMILY", family)
        font = Type(27)
    lines = font.wrap(words, 250, most, newest)
    assert len(lines) <= most
    assert all(font.width(line) <= 250 for line in lines)


def test_wrapping_loses_nothing_unless_it_says_so():
    font = Type(27)
    assert " ".join(font.wrap(LONG, 250, 99)) == LONG.strip()
    assert "".join(font.wrap("W" * 100, 250, 99)) == "W" * 100
    for most in (1, 3):
        newest = " ".join(font.wrap(LONG + "Enjoy!", 250, most, newest=True))
        assert newest.startswith(ELLIPSIS)
        assert newest.endswith("café. Enjoy!")
