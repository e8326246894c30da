"""A presenter with touch controls on virtual time, which records what it asks for."""

from dataclasses import replace

from firmware_app.contracts.face import FPS
from firmware_app.contracts.screen import Lift
from firmware_app.devices.replayed.recorded import UnseenScreen
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.formation.presenter import Presenter
from firmware_app.modules.formation.touch.panel import Panel


class Kiosk(UnseenScreen):
    """Stands in for the screen, the microphone, the controls and the worker."""

    def __init__(self, settings, data, size=(800, 480), ear=None):
        super().__init__(size)
        self.state, self.calls, self.jobs, self.touches, self.now = ear, [], [], 0, 0.0
        self.face_state, self.panel = FaceState(1), Panel(settings.touch, data, self)
        microphone = self if ear else None
        self.presenter = Presenter(
            self.face_state, self, settings, microphone, panel=self.panel, controls=self
        )
        self.step()

    def poll(self):
        return self.happenings

    def start(self, job):
        self.jobs.append(job)

    def touch(self, on_control):
        self.touches += 1

    def type(self, text):
        self.calls.append(text)

    def enter_code(self, code):
        self.calls.append(("code", code))

    def repeat(self):
        self.calls.append(("repeat",))

    def call_staff(self):
        self.calls.append(("staff",))

    def set_volume(self, share):
        self.calls.append(("volume", share))

    def set_slow(self, slow):
        self.calls.append(("slow", slow))

    def hold(self, down):
        self.calls.append(("hold", down))
        self.state = replace(self.state, held=down)

    def toggle_mute(self, for_visit=False):
        self.state = replace(self.state, muted=not self.state.muted)

    @property
    def names(self):
        return set(self.presenter.targets)

    def step(self, *happenings, after_s=1 / FPS):
        self.happenings = list(happenings)
        self.now += after_s
        self.frame = self.presenter.step(self.now, "")
        return self.frame.panel

    def tap(self, *names, after_s=0.6):
        for name in names:
            view = self.step(self.presenter.targets[name], Lift(), after_s=after_s)
        return view

    def write(self, text):
        for character in text:
            name = "space" if character == " " else f"key {character.lower()}"
            if name not in self.names:
                self.tap("symbols")
            if character.isalpha() and character.isupper() != self.frame.panel.draft.shifted:
                self.tap("shift")
            self.tap(name, after_s=0.1)

    def reply_with(self, showing):
        self.panel.show(showing)
        return self.step()

    def work(self):
        while self.jobs:
            self.jobs.pop(0)()
        return self.step()
