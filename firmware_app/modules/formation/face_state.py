"""What the reactive loop runs: the last-known state of the conversation, made into a frame."""

import math
from dataclasses import dataclass, replace

from firmware_app.contracts.face import FPS, Activity, Frame
from firmware_app.contracts.scene import SightResults
from firmware_app.contracts.servos import Neck, Servos
from firmware_app.contracts.sound import EarState, Playback
from firmware_app.contracts.state import AUserState
from firmware_app.modules.formation.face.animator import MAX_HEAD_DEG, Animator, Cues
from firmware_app.modules.formation.face.gaze import Gaze, Told
from firmware_app.modules.formation.face.gestures import Gesture, Gesturing, plan
from firmware_app.modules.formation.face.lips import LipTrack

LINGER_S = 1.2  # longer than a pause within a sentence

GLANCE_DEGREES = 50.0  # across the whole picture
POINT_S = (0.2, 2.0)  # the part of a reply during which it looks towards the place
QUIET = EarState()


class Attention:
    """Turns the ear's flickering yes and no into the steady attention of a listener.

    The look follows the first frame of a voice. The label waits for a second one, so that a
    click does not change it. Both linger, so that the gaps between words do not."""

    def __init__(self) -> None:
        self.voiced = False  # by someone it is listening to
        self.looking = False
        self.labelled = False
        self._ends_at = -math.inf

    def follow(self, now: float, ear: EarState, busy: bool) -> None:
        """`busy` is thinking or speaking, which the dialogue alone may end."""
        deaf = ear.muted or (ear.button_only and not ear.held)
        was_voiced, self.voiced = self.voiced, ear.voiced and not deaf
        if deaf or busy:
            self._ends_at = -math.inf
        elif self.voiced or ear.held:
            self._ends_at = now + LINGER_S
        self.looking = now < self._ends_at
        sure = self.labelled or ear.held or (was_voiced and self.voiced)
        self.labelled = self.looking and sure


@dataclass(frozen=True)
class Line:
    """A clause that has been handed to the speaker."""

    caption: str  # the reply up to and including it
    lips: LipTrack
    playback: Playback
    spoken: str = ""  # this clause as given to the voice; without it, gestures go by the caption
    gestures: tuple[Gesture, ...] = ()  # planned when the line is added


@dataclass(frozen=True)
class _View:
    activity: Activity = Activity.IDLE
    state: AUserState = AUserState()  # noqa: RUF009 (frozen)
    heard: str = ""
    said: str = ""  # a finished reply, still captioned
    lines: tuple[Line, ...] = ()
    held: bool = False  # the reply has stopped for the visitor, and may go on
    told: Told | None = None
    only: int | None = None  # the one track that it may look at
    place_degrees: float | None = None
    pointed_at: float = -math.inf
    notice: str = ""


class FaceState:
    """The dialogue thread replaces the view whole, so the reactive loop reads it without a lock."""

    def __init__(self, seed: int) -> None:
        self._animator = Animator(seed)
        self._attention = Attention()
        self._view = _View()
        self.coming_state = AUserState()  # that of the reply being prepared; it shows with it
        self._gaze = Gaze(seed)
        self._gesturing = Gesturing()
        self._sight: SightResults | None = None
        self._servos: Servos | None = None

    def watch(self, sight: SightResults) -> None:
        self._sight = sight

    def drive(self, servos: Servos) -> None:
        """Each frame's pose goes to the servos, and the frame holds what is left to draw."""
        self._servos = servos

    @property
    def state(self) -> AUserState:
        return self._view.state

    def set_state(self, state: AUserState) -> None:
        self._view = replace(self._view, state=state)

    def prepare_state(self, state: AUserState) -> None:
        self.coming_state = state

    def hold(self, held: bool) -> None:
        self._view = replace(self._view, held=held)

    def show(self, activity: Activity, heard: str | None) -> None:
        view = replace(self._view, activity=activity)
        self._view = view if heard is None else replace(view, heard=heard, said="")

    def attend(self, track: int | None, bearing: float | None = None) -> None:
        """Who spoke, or where an unseen voice was. With neither, it chooses by salience again."""
        self._view = replace(self._view, told=Told(track, bearing))

    def hold_gaze(self, track: int | None) -> None:
        self._view = replace(self._view, only=track)

    def point(self, degrees: float | None, at: float = -math.inf) -> None:
        """Where a place lies. It looks there at that time, or once the coming reply has begun."""
        self._view = replace(self._view, place_degrees=degrees, pointed_at=at)

    def post(self, notice: str) -> None:
        self._view = replace(self._view, notice=notice)

    def add_line(self, line: Line) -> None:
        lines = self._view.lines
        words = line.spoken or line.caption.removeprefix(lines[-1].caption if lines else "")
        line = replace(line, gestures=plan(words, line.lips.phonemes))
        self._view = replace(self._view, lines=(*lines, line))

    def clear_lines(self) -> None:
        self._view = replace(self._view, lines=())

    def end_reply(self, said: str) -> None:
        view = replace(self._view, said=said, lines=(), held=False, place_degrees=None)
        thinking = view.activity is Activity.THINKING  # else it is listening to the next turn
        self._view = replace(view, activity=Activity.IDLE) if thinking else view

    def park(self) -> None:
        """No frames will come for a while. Reactive loop only."""
        if self._servos:
            self._servos.park()

    def steady(self) -> None:
        """A screen on the head must not move from under a finger. Reactive loop only."""
        if self._servos and self._servos.neck.carries_screen:
            self._servos.steady()

    def glance(self, now: float, right: float, down: float) -> None:
        """Look at a point this far from the face, in shares of the picture. Reactive loop only."""
        yaw, pitch = -right * GLANCE_DEGREES, -down * GLANCE_DEGREES
        if self._servos and self._servos.neck.carries_screen:
            self._servos.steady()
            screen_yaw, screen_pitch = self._servos.angles(now)
            yaw, pitch = yaw + screen_yaw, pitch + screen_pitch
        self._gaze.touch(now, (yaw, pitch))

    def frame(self, now: float, trouble: str = "", ear: EarState = QUIET) -> Frame:
        view = self._view
        cues = Cues(view.activity, view.state)
        saying = view.said
        # A frame stays up until the next, so it shows the middle of that time.
        shown_at = now + 0.5 / FPS
        for line in reversed(view.lines):
            starts_at = line.playback.starts_at
            if starts_at is not None and starts_at <= shown_at + 1 / FPS:
                cues = Cues(Activity.SPEAKING, view.state, line.lips.shapes(shown_at - starts_at))
                saying = line.caption
                if not view.held:
                    self._gesturing.begin(line.gestures, starts_at, shown_at)
                break
        if view.held:
            cues = Cues(Activity.LISTENING, view.state)
        attention, activity = self._attention, cues.activity
        attention.follow(now, ear, busy=activity in (Activity.THINKING, Activity.SPEAKING))
        cues = replace(cues, voiced=attention.voiced)
        if attention.looking:
            cues = replace(cues, activity=Activity.LISTENING)
        if attention.labelled:
            activity = Activity.LISTENING
        cues = replace(self._aimed(now, view, cues), gesture=self._gesturing.motion(shown_at))
        pose = self._animator.pose(now, cues)
        if self._servos:
            pose = self._servos.follow(pose, cues.activity is Activity.LISTENING)
        trouble = " · ".join(filter(None, (view.notice, trouble)))
        return Frame(now, pose, activity, view.heard, saying, trouble, ear)

    def _aimed(self, now: float, view: _View, cues: Cues) -> Cues:
        sighting = self._sight.sighting if self._sight else None
        people = sighting.people if sighting else ()
        people = tuple(each for each in people if each.track == view.only) or people
        neck = self._servos.neck if self._servos else Neck()
        due = not view.held and POINT_S[0] <= now - _points_from(view) < POINT_S[1]
        self._gaze.follow(now, people, view.told, cues.activity)
        look_at, head_at = self._gaze.aim(now, view.place_degrees if due else None, neck)
        reach_deg = max(MAX_HEAD_DEG, neck.reach_deg)
        return replace(
            cues, look_at=look_at, head_at=head_at, intent=look_at is not None, reach_deg=reach_deg
        )


def _points_from(view: _View) -> float:
    if not view.lines:
        return math.inf if view.activity is Activity.THINKING else view.pointed_at
    began_at = view.lines[0].playback.starts_at
    return math.inf if began_at is None else max(began_at, view.pointed_at)
