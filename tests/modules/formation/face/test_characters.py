import itertools
import random
from dataclasses import replace
from typing import get_args

import cairo
import numpy as np
import pytest

from firmware_app.admin.console.live_view import preview
from firmware_app.contracts.face import Activity, Pose
from firmware_app.contracts.settings import Look
from firmware_app.contracts.state import AUserState, Emotion
from firmware_app.devices.replayed.recorded import UnseenScreen
from firmware_app.modules.formation.drawing.characters import CHARACTERS, character_for
from firmware_app.modules.formation.drawing.forms import ABOVE_HEAD, Forms, lay_out
from firmware_app.modules.formation.drawing.layer import Pen
from firmware_app.modules.formation.face.animator import EMOTIONS, Animator, Cues
from firmware_app.modules.formation.face.lips import VISEMES
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.presenter import Presenter
from tests.modules.formation.face.test_painter import changed, random_frames, within

SIZE, HEAD = (480, 480), (240, ABOVE_HEAD)
SHAPES = sorted(
    {
        name
        for shapes in (*VISEMES.values(), *(e.shapes for e in EMOTIONS.values()))
        for name in shapes
    }
)


def drawn(character, pose, size=SIZE, head=HEAD, scale=1, wall=None):
    """Rows of BGRA, which are clear where nothing was drawn unless there is a wall."""
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, *size)
    pen = Pen(surface)
    if wall:
        pen.set_source_rgb(*wall)
        pen.paint()
    with pen.at(*head, scale, scale):
        character.draw(pen, pose)
    return np.frombuffer(surface.get_data(), np.uint8).reshape(*size[::-1], 4).astype(np.int16)


def wild_poses(count):
    """Far beyond what the animator asks for, with every weight at an end as often as between."""
    chance = random.Random(count)
    for _ in range(count):
        shapes = {name: chance.choice([0, 0, 1, chance.uniform(-1, 2)]) for name in SHAPES}
        yield Pose(shapes, *(chance.uniform(-60, 60) for _ in range(5)), chance.uniform(-1, 2))


@pytest.fixture(scope="module", params=CHARACTERS)
def own_look(request, look):
    return look.model_copy(update={"character": request.param})


@pytest.fixture(scope="module")
def character(own_look):
    return character_for(own_look, 1)


def assert_all_differ(pictures, least_px):
    for first, second in itertools.combinations(pictures, 2):
        assert changed(pictures[first], pictures[second]).sum() > least_px, (first, second)


def test_every_name_in_the_setting_has_a_silhouette_of_its_own(look):
    names = get_args(Look.model_fields["character"].annotation)
    assert set(names) == set(CHARACTERS)
    looks = {name: look.model_copy(update={"character": name}) for name in names}
    assert_all_differ(
        {n: drawn(character_for(looks[n], 1), Pose())[..., 3:] for n in names}, 10_000
    )


def test_every_emotion_looks_different_even_with_the_head_still(character):
    poses = {e: Animator(1).pose(0, Cues(Activity.IDLE, AUserState(e))) for e in Emotion}
    assert_all_differ({e: drawn(character, Pose(pose.shapes)) for e, pose in poses.items()}, 1000)


def test_every_viseme_looks_different(character):
    assert_all_differ({v: drawn(character, Pose(shapes)) for v, shapes in VISEMES.items()}, 50)


def test_a_blink_covers_the_eye_on_the_avatars_own_side(character):
    winking = drawn(character, Pose({"eyeBlinkLeft": 1.0}))
    _, columns = np.nonzero(changed(winking, drawn(character, Pose())))
    assert len(columns) > 600
    assert columns.min() > HEAD[0]


@pytest.mark.parametrize(
    ("channel", "axis"), [("gaze_yaw", 1), ("head_yaw", 1), ("gaze_pitch", 0), ("head_pitch", 0)]
)
def test_positive_angles_move_the_pupils_to_the_viewers_left_and_up(character, channel, axis):
    def pupils(degrees):
        pose = Pose(**{channel: degrees})
        shut = replace(pose, shapes={"eyeBlinkLeft": 1.0, "eyeBlinkRight": 1.0})
        opened, closed = (drawn(character, each, wall=(1, 1, 1)) for each in (pose, shut))
        return np.nonzero(changed(opened, closed) & (opened[..., :3].max(axis=2) < 30))[axis].mean()

    assert pupils(15) < pupils(-15) - 4


@pytest.mark.parametrize("colour", ["skin", "eyes", "accent"])
def test_each_colour_of_the_look_shows(own_look, character, colour):
    other = character_for(own_look.model_copy(update={colour: "#c00000"}), 1)
    assert changed(drawn(other, Pose()), drawn(character, Pose())).sum() > 200


@pytest.mark.parametrize("colour", ["#000000", "#ffffff", "#777777"])
def test_there_is_a_face_to_see_when_all_four_colours_are_the_same(own_look, colour):
    same = dict.fromkeys(["skin", "eyes", "accent", "background"], colour)
    character, wall = (
        character_for(own_look.model_copy(update=same), 1),
        (int(colour[1:3], 16) / 255,) * 3,
    )
    resting = drawn(character, Pose(), wall=wall)
    for shape in ("eyeBlinkLeft", "jawOpen"):
        assert changed(resting, drawn(character, Pose({shape: 1}), wall=wall)).sum() > 200, shape


@pytest.mark.parametrize("scale", [0.3, 1])
def test_no_pose_makes_a_hole_in_the_picture(own_look, scale):
    """A part that is filled from beyond the edge of its layer would."""
    character = character_for(own_look, scale)
    for pose in wild_poses(60):
        assert drawn(character, pose, scale=scale, wall=(0, 0, 0))[..., 3].min() > 250, pose


def test_it_is_never_cut_off_at_the_top_or_the_sides(character):
    for frame in random_frames(seed=1, count=100):
        cover = drawn(character, frame.pose)[..., 3]
        assert max(cover[0].max(), cover[:, 0].max(), cover[:, -1].max()) < 128, frame.pose


@pytest.mark.parametrize("size", [(800, 480), (480, 480), (480, 800)])
def test_it_keeps_clear_of_the_notice_and_the_status(own_look, size):
    forms = Forms(size)
    for staging in {lay_out(*size), forms.face.staging, forms.sheet.staging, forms.typing.staging}:
        character = character_for(own_look, staging.scale)
        for frame in random_frames(seed=2, count=30):
            cover = drawn(character, frame.pose, size, staging.head, staging.scale)[..., 3]
            for box in (staging.notice, staging.status):
                assert (within(cover, box) > 128).mean() < 0.01, (staging, frame.pose)


def test_the_consoles_preview_shows_each_character(look):
    previews = {preview(look.model_copy(update={"character": name})) for name in CHARACTERS}
    assert len(previews) == len(CHARACTERS)


def test_a_change_of_character_shows_in_the_next_frame(settings):
    class Screen(UnseenScreen):
        def show(self, pixels):
            self.shown = bytes(pixels)

    def first_picture(starting, changed_to):
        screen = Screen(SIZE)
        presenter = Presenter(FaceState(1), screen, starting, None)
        presenter.restyle(changed_to)
        presenter.step(0.0, "")
        return screen.shown

    owl = settings.model_copy(
        update={"look": settings.look.model_copy(update={"character": "owl"})}
    )
    assert first_picture(settings, owl) == first_picture(owl, owl) != first_picture(owl, settings)
