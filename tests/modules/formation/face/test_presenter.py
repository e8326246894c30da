from dataclasses import replace

import pytest

from firmware_app.contracts.face import FPS, Activity
from firmware_app.contracts.screen import FocusLost, Lift, MuteKey, Quit, TalkKey, Touch
from firmware_app.contracts.sound import EarState
from firmware_app.devices.replayed.recorded import UnseenScreen
from firmware_app.modules.formation.drawing.forms import lay_out
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.presenter import Presenter


class Kiosk(UnseenScreen):
    """Stands in for both the screen and the microphone. `size` is that of the upright picture."""

    def __init__(self, settings, ear, size=(800, 480), rotation=0):
        super().__init__(size[::-1] if rotation % 180 else size)
        self.state, self.calls, self.frames = ear, [], 0
        self.layout, self.rotation = lay_out(*size), rotation
        display = settings.display.model_copy(update={"rotation": rotation})
        settings = settings.model_copy(update={"display": display})
        self.presenter = Presenter(FaceState(1), self, settings, self if ear else None)
        self.step()

    def poll(self):
        return self.happenings

    def hold(self, down):
        self.calls.append(down)
        self.state = replace(self.state, held=down)

    def toggle_mute(self, for_visit=False):
        self.calls.append("mute")
        self.state = replace(self.state, muted=not self.state.muted)

    def step(self, *happenings):
        self.happenings = list(happenings)
        self.frames += 1
        return self.presenter.step(self.frames / FPS, "")

    def touch(self, name, finger=0):
        box, (width, height) = getattr(self.layout, name), self.layout.size
        x, y = (box.x + box.width / 2) / width, (box.y + box.height / 2) / height
        for _ in range(self.rotation // 90):
            x, y = 1 - y, x
        return Touch(x, y, finger)

    def look_after(self, touch):
        pose = [self.step(touch), *(self.step() for _ in range(6))][-1].pose
        return pose.head_yaw + pose.gaze_yaw


@pytest.fixture
def kiosk(settings):
    return Kiosk(settings, EarState(button_only=True))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("size", [(800, 480), (480, 480), (480, 800)])
def test_the_buttons_work_at_every_rotation(settings, size, rotation):
    kiosk = Kiosk(settings, EarState(noisy=True), size, rotation)
    assert kiosk.step(kiosk.touch("talk")).ear.held
    kiosk.step(Lift(0))
    assert kiosk.step(kiosk.touch("mute"), Lift(0)).ear.muted
    assert not kiosk.step(kiosk.touch("talk"), Lift(0)).ear.muted  # it now offers to unmute
    assert kiosk.calls == [True, False, "mute", "mute"]


def test_the_hold_lasts_until_the_last_holder_lifts(kiosk):
    kiosk.step(kiosk.touch("talk", 1), kiosk.touch("stage", 2), Lift(2))
    kiosk.step(kiosk.touch("talk", 3), Lift(1))
    kiosk.step(TalkKey(True), Lift(3))
    assert kiosk.calls == [True]
    kiosk.step(TalkKey(False), MuteKey())
    assert kiosk.calls == [True, False, "mute"]


@pytest.mark.parametrize("happening", [FocusLost(), Quit(), None])
def test_losing_the_focus_or_the_screen_lets_go(kiosk, happening):
    kiosk.step(kiosk.touch("talk"), TalkKey(True))
    if happening:
        kiosk.step(happening)
    else:
        kiosk.size = None
        kiosk.step()
    assert kiosk.calls == [True, False]


def test_stray_lifts_leave_a_gpio_hold_alone(settings):
    kiosk = Kiosk(settings, EarState(held=True))
    kiosk.step(kiosk.touch("stage"), Lift(0), TalkKey(False), FocusLost())
    assert kiosk.calls == []


@pytest.mark.parametrize(("ear", "place"), [(EarState(), "talk"), (None, "talk"), (None, "mute")])
def test_a_touch_where_no_button_shows_is_a_glance(settings, ear, place):
    touched, left_alone = Kiosk(settings, ear), Kiosk(settings, ear)
    assert touched.look_after(touched.touch(place)) < left_alone.look_after(Lift()) - 15
    assert touched.calls == []


def test_without_a_microphone_the_keys_do_nothing(settings):
    kiosk = Kiosk(settings, None)
    assert kiosk.step(TalkKey(True), MuteKey()).ear is None
    assert kiosk.calls == []


def test_a_voice_is_on_the_screen_in_the_same_frame_and_named_in_the_next(settings):
    spoken_to, left_alone = Kiosk(settings, EarState()), Kiosk(settings, EarState())
    assert spoken_to.pixels == left_alone.pixels
    spoken_to.state = EarState(voiced=True)
    spoken_to.step()
    left_alone.step()
    assert spoken_to.pixels != left_alone.pixels
    assert spoken_to.step().activity == Activity.LISTENING
