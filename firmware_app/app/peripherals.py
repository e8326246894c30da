"""The senses, the loudspeaker and the face, and when they rest for the night or for heat.

They keep running while the modules are rebuilt.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from firmware_app.app.sight_thread import SightThread
from firmware_app.app.wiring import Modules
from firmware_app.contracts.face import FPS, Activity, Frame
from firmware_app.contracts.scene import Arrived, Locator, Person
from firmware_app.contracts.screen import Screen
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.sound import SoundDevice
from firmware_app.devices.microphone_switch import MicrophoneSwitch
from firmware_app.modules.capture.sight.sight import SightCue
from firmware_app.modules.capture.space.addressee import STILL_MOUTH
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.presenter import Presenter
from firmware_app.modules.formation.touch.panel import Panel
from firmware_app.runtime.loop import Pacing, run_at_rate
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec
from firmware_app.runtime.troubles import TroubleList

WOKEN_S = 120.0  # for which a touch, or the operator, keeps it awake out of hours
LAST_VISIT_S = 600.0  # by which a visit may outlast that, or closing time
COOLING_S = 60.0  # the least that it stays hot, or sight would come and go

SHOWN_TROUBLES = ("microphone", "speaker", "camera")
FRAME_S = 10.0  # a reactive loop that is still for longer has hung


@dataclass(frozen=True)
class PowerState:
    asleep: bool = False
    hot: bool = False


class SleepPolicy:
    def __init__(self) -> None:
        self._state = PowerState()
        self._woken_at = self._open_at = self._hot_at = -math.inf

    def wake_up(self, at: float) -> None:
        """Any thread may call this."""
        self._woken_at = at

    def decide(
        self,
        settings: Settings,
        at: float,
        now: datetime | None,
        temperature_c: float | None,
        in_visit: bool,
    ) -> PowerState:
        """`now` is None while the clock is in doubt. Then it stays awake, in case it is open."""
        if now is None or settings.hours.is_open(now) or at < self._woken_at + WOKEN_S:
            self._open_at = at
        sees_them_out = in_visit and at < self._open_at + LAST_VISIT_S
        heat, reading = settings.heat, -math.inf if temperature_c is None else temperature_c
        if reading >= heat.hot_c:
            self._hot_at = at
        stays_hot = self._state.hot and (reading > heat.cool_c or at < self._hot_at + COOLING_S)
        is_asleep = at != self._open_at and not sees_them_out
        self._state = PowerState(asleep=is_asleep, hot=at == self._hot_at or stays_hot)
        return self._state


class Peripherals:
    def __init__(
        self,
        face_state: FaceState,
        panel: Panel,
        sound: SoundDevice | None,
        supervisor: Supervisor,
        troubles: TroubleList,
    ) -> None:
        self.face_state, self._panel, self._sound = face_state, panel, sound
        self._supervisor, self._troubles = supervisor, troubles
        self.microphone = MicrophoneSwitch(supervisor.clock) if sound else None
        self._modules: Modules | None = None
        self._sight: SightThread | None = None
        self._locator: Locator | None = None
        self._presenter: Presenter | None = None
        self._is_eased = False
        self.power = PowerState()
        self.notice = self.sleeping_words = ""
        self.frame: Frame | None = None
        self.pacing = Pacing()

    @contextmanager
    def joined(self, modules: Modules) -> Iterator[None]:
        """Connect the microphone, the camera and the screen to these modules while they run."""
        with ExitStack() as stack:
            if (ear := modules.ear) and self.microphone:
                hearing = ThreadSpec("hearing", ear.run, ear.close, essential=True)
                stack.enter_context(self._supervisor.running(hearing))
                self.microphone.plug(ear)
                stack.callback(self.microphone.plug, None)
            if self._presenter:
                self._presenter.join(modules.touch_input)
            self._modules = modules
            stack.callback(setattr, self, "_modules", None)
            self._pass_on_state()
            if self._sight:
                self._sight.scan(True)
                modules.senses.prioritise(modules.operator_state.orders.is_running, None)
            for person in self.people or ():
                if person.arrived:
                    modules.notice(Arrived(person.track))
            yield

    def add_senses(self, sight: SightThread | None, locator: Locator | None) -> None:
        self._sight, self._locator = sight, locator
        if sight:
            self.face_state.watch(sight)
        self._pass_on_state()

    def saw(self, cue: SightCue) -> None:
        if modules := self._modules:
            with suppress(RuntimeError):  # the dialogue loop has just closed
                modules.notice(cue)

    def hears_a_voice(self) -> bool:
        return bool((modules := self._modules) and modules.ear and modules.ear.hears_a_voice())

    @property
    def people(self) -> tuple[Person, ...] | None:
        """None while it cannot see."""
        sighting = self._sight.sighting if self._sight else None
        return sighting.people if sighting else None

    @property
    def found_camera(self) -> bool:
        return bool(self._sight and self._sight.found_camera)

    def set_power(self, power: PowerState) -> None:
        if power != self.power:
            self.power = power
            self._pass_on_state()

    def apply_sound_and_look(self, settings: Settings) -> None:
        """Not for the reactive loop or the dialogue: it may take a second."""
        if self._sound:
            self._sound.speaker.set_volume(settings.audio.volume)
            self._sound.choose(settings.audio)
        if self._presenter:
            self._presenter.restyle(settings)

    def reset_panel(self, settings: Settings) -> None:
        """Only while no modules run."""
        self._panel.configure(settings.touch)
        self._panel.reset()

    def presenter(self, screen: Screen, settings: Settings, modules: Modules) -> Presenter:
        self._presenter = Presenter(
            self.face_state,
            screen,
            settings,
            microphone=self.microphone,
            panel=self._panel,
            controls=modules.touch_input,
        )
        return self._presenter

    def run_face(
        self, presenter: Presenter, carry_on: Callable[[Frame], bool], wake_up: Callable[[], None]
    ) -> Pacing:
        def step(now: float) -> bool:
            pulse.beat()
            if self.power.asleep:
                frame = presenter.doze(now, self.sleeping_words, wake_up)
            else:
                trouble = self._troubles.headline(*SHOWN_TROUBLES)
                frame = presenter.step(now, trouble, self.notice)
            if frame and self._sight and _is_making_a_reply(frame) != self._is_eased:
                self._is_eased = not self._is_eased
                self._sight.ease_off(self._is_eased)
            self.frame = frame
            return frame is not None and carry_on(frame)

        with self._supervisor.requiring("reactive loop", FRAME_S) as pulse:
            self.pacing = Pacing()
            return run_at_rate(self._supervisor.clock, FPS, step, self.pacing)

    def sensed(self) -> dict[str, Any]:
        people, frame = self.people, self.frame
        return {
            "state": (frame.activity if frame else Activity.IDLE).value,
            "asleep": self.power.asleep,
            "muted": bool(self.microphone and self.microphone.state.muted),
            "level_db": self.microphone and self.microphone.level_db,
            "has_camera": people is not None,
            "people": [
                {
                    "track": each.track,
                    "bearing": round(float(each.bearing), 1),
                    "distance_m": round(float(each.distance_m), 2),
                    "facing": bool(each.facing),
                    "speaking": bool(each.mouth > STILL_MOUTH),
                }
                for each in people or ()
            ],
        }

    def _pass_on_state(self) -> None:
        is_sparing = self.power.asleep or self.power.hot
        if self._sight:
            self._sight.rest(is_sparing)
        if modules := self._modules:
            modules.senses.sight = self._sight
            modules.senses.locator = self._locator
            modules.control.is_sparing = is_sparing
            if modules.ear:
                modules.ear.is_asleep = self.power.asleep


def _is_making_a_reply(frame: Frame) -> bool:
    """That begins at each pause, on a guess, and the wait is over at its first sound."""
    is_silent = not (frame.ear and (frame.ear.voiced or frame.ear.held))
    return is_silent and frame.activity in (Activity.LISTENING, Activity.THINKING)
