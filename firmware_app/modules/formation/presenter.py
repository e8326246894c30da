"""One step of the reactive loop. It uses last-known state only: no model, disk, MCP or lock."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from firmware_app.contracts.branding import Branding
from firmware_app.contracts.controls import Controls
from firmware_app.contracts.face import Activity, Frame, Pose
from firmware_app.contracts.panel import Page
from firmware_app.contracts.screen import FocusLost, Lift, MuteKey, Quit, Screen, TalkKey, Touch
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.sound import Microphone
from firmware_app.modules.formation.drawing.painter import Painter
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.touch.panel import Panel

KEY = "key"  # the talk key, among the numbers of the fingers
ASLEEP = Pose({"eyeBlinkLeft": 1.0, "eyeBlinkRight": 1.0}, head_pitch=-8.0, head_roll=5.0)
RESHOW_S = 2.0  # a panel that was unplugged comes back blank


class Presenter:
    def __init__(
        self,
        face_state: FaceState,
        screen: Screen,
        settings: Settings,
        microphone: Microphone | None = None,
        on_touch: Callable[[], None] = lambda: None,
        panel: Panel | None = None,
        controls: Controls | None = None,
    ) -> None:
        """`on_touch` is for a touch that is on no button. Touch controls need both the last two."""
        self._touchscreen = (panel, controls) if panel and controls else None
        self._on_touch = on_touch
        self._face_state = face_state
        self._screen = screen
        self._settings = settings
        self._microphone = microphone
        self._holders: set[int | str] = set()  # the talk button is down until the last one lifts
        self._size: tuple[int, int] | None = None
        self._painter: Painter | None = None
        self._restyled: tuple[tuple[int, int], Painter] | None = None
        self._dozing: tuple[object, float] = (None, 0.0)  # what it shows, and when it last did
        self._is_dozing = False
        if self._touchscreen:
            self._touchscreen[0].restyle(settings.look)
        self._fit_screen()

    def join(self, controls: Controls) -> None:
        """Those of a new mind."""
        if self._touchscreen:
            self._touchscreen = self._touchscreen[0], controls

    def restyle(self, settings: Settings) -> None:
        """Not for the reactive loop: a new painter takes several frames' time to make."""
        old, self._settings = self._settings, settings
        if self._touchscreen:
            self._touchscreen[0].restyle(settings.look)
        has_changed = (old.look, old.display) != (settings.look, settings.display)
        if has_changed and (size := self._size):
            self._restyled = size, self._new_painter(size)

    def doze(self, now: float, words: str, rouse: Callable[[], None]) -> Frame | None:
        """In place of `step`, while Usher sleeps: a dim, still face. A touch calls `rouse`."""
        happenings = self._screen.poll()
        self._fit_screen()
        self._hold(set())
        if not self._is_dozing:
            self._is_dozing, self._dozing = True, (None, now)
            self._face_state.park()
        if any(isinstance(each, Quit) for each in happenings):
            return None
        if any(isinstance(each, Touch | TalkKey) for each in happenings):
            rouse()
        frame = Frame(0.0, ASLEEP, Activity.IDLE, saying=words, is_asleep=True)
        frame = replace(frame, branding=self._branding)
        shown, shown_at = self._dozing
        if self._painter and (shown != (frame, self._painter) or now >= shown_at + RESHOW_S):
            self._dozing = (frame, self._painter), now
            self._screen.show((np.frombuffer(self._painter.paint(frame), np.uint8) >> 1).data)
        return frame

    def step(self, now: float, trouble: str, notice: str = "") -> Frame | None:
        """Show one frame and return it, or return None if the window has been closed.

        The `notice` is the caption whenever there is no other."""
        happenings, self._is_dozing = self._screen.poll(), False
        self._fit_screen()
        if self._touchscreen:
            panel, controls = self._touchscreen
            panel.catch_up(now, controls)
        for happening in happenings:
            match happening:
                case Quit():
                    self._hold(set())
                    return None
                case FocusLost():
                    self._hold(set())
                case Touch():
                    self._touch(now, happening)
                case Lift(finger):
                    self._hold(self._holders - {finger})
                case TalkKey(down):
                    self._hold(self._holders | {KEY} if down else self._holders - {KEY})
                case MuteKey() if self._microphone:
                    self._microphone.toggle_mute()
        if self._microphone:
            frame = self._face_state.frame(now, trouble, self._microphone.state)
        else:
            frame = replace(self._face_state.frame(now, trouble), ear=None)
        frame = replace(frame, branding=self._branding)
        if self._touchscreen:
            frame = panel.captioned(frame)
            frame = replace(frame, panel=panel.view(frame))
        if notice and frame.activity is Activity.IDLE and not (frame.saying or frame.heard):
            frame = _with_notice(frame, notice)
        if self._painter:
            self._screen.show(self._painter.paint(frame))
        else:
            self._hold(set())  # a screen that has gone cannot report a lift
        return frame

    @property
    def targets(self) -> dict[str, Touch]:
        """Each control on the screen by name, with a touch that would press it."""
        painter = self._painter
        return {each.name: painter.touch_on(each) for each in painter.targets} if painter else {}

    @property
    def _branding(self) -> Branding:
        logo = self._touchscreen[0].logo if self._touchscreen else None
        return Branding(self._settings.persona.name, self._settings.look.idle_line, logo)

    def _touch(self, now: float, touch: Touch) -> None:
        if not self._painter:
            return
        target = self._painter.target_at(touch)
        if self._touchscreen:
            panel, controls = self._touchscreen
            controls.touch(on_control=target is not None)
            panel.touched(now)
            self._face_state.steady()
        if not target:
            x, y = self._painter.to_picture(touch)
            face_x, face_y = self._painter.face_centre
            self._face_state.glance(now, x - face_x, y - face_y)
            self._on_touch()
        elif target.name == "talk":
            self._hold(self._holders | {touch.finger})
        elif target.name in ("mute", "unmute") and self._microphone:
            self._microphone.toggle_mute(for_visit=bool(self._touchscreen))
        elif self._touchscreen:
            panel.press(now, target.name, target.label, controls)

    def _hold(self, holders: set[int | str]) -> None:
        if self._microphone and bool(holders) != bool(self._holders):
            self._microphone.hold(bool(holders))
        self._holders = holders

    def _fit_screen(self) -> None:
        size, restyled = self._screen.size, self._restyled
        if size == self._size and not restyled:
            return
        self._size, self._restyled = size, None
        if restyled and restyled[0] == size:
            self._painter = restyled[1]
        else:
            self._painter = self._new_painter(size) if size else None
        if self._touchscreen:
            self._touchscreen[0].picture_room = (
                self._painter.picture_room if self._painter else None
            )

    def _new_painter(self, size: tuple[int, int]) -> Painter:
        rotation, look = self._settings.display.rotation, self._settings.look
        return Painter(size, rotation, look, bool(self._touchscreen))


def _with_notice(frame: Frame, notice: str) -> Frame:
    """It takes the room of the suggested questions, but not that of a page."""
    if not frame.panel:
        return replace(frame, saying=notice)
    if frame.panel.page is not Page.HOME:
        return frame
    return replace(frame, saying=notice, panel=replace(frame.panel, suggestions=()))
