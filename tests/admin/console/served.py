"""A real appliance, with the `lite` models and its console on a free loopback port."""

import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from firmware_app.admin.console.credentials import Password, read_token
from firmware_app.admin.console.server import Console, open_console
from firmware_app.admin.requests import serve_requests
from firmware_app.app.appliance import Appliance, Setup
from firmware_app.app.startup import started
from firmware_app.devices.replayed.recorded import UnseenScreen
from firmware_app.devices.sound_card import SoundCard
from firmware_app.modules.formation import speech_cache
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings


@dataclass(frozen=True)
class Served:
    data: Path
    appliance: Appliance
    console: Console
    troubles: TroubleList

    @property
    def address(self):
        return self.console.address

    @property
    def code(self):
        return self.console.code

    @property
    def token(self):
        return read_token(self.data)

    def start_over(self):
        """As `usher console reset`."""
        return Password(self.data).reset()


@contextmanager
def served(data):
    clock, troubles, stopping = SystemClock(), TroubleList(), threading.Event()
    settings = load_settings(data)
    with ExitStack() as stack:
        # Filling the speech cache after every change would take the cores from the console's jobs.
        stack.enter_context(patch.object(speech_cache, "MAX_BYTES", 0))
        absent = dict.fromkeys(("microphone", "speaker"), "no such device")
        sound = SoundCard(
            settings.audio.model_copy(update=absent), clock, Supervisor(clock, troubles)
        )
        stack.enter_context(patch.object(sound, "choose"))  # or a change would open real devices
        appliance = stack.enter_context(started(Setup(data, settings, clock, troubles, sound)))
        serve_requests(appliance)
        parts = appliance.presenter(UnseenScreen(None)), lambda frame: not stopping.is_set()
        face = threading.Thread(target=appliance.run_face, args=parts, name="face")
        face.start()
        stack.callback(face.join)
        stack.callback(stopping.set)
        console = stack.enter_context(open_console(data, clock, troubles, 0, False))
        console.attach(appliance)
        yield Served(data, appliance, console, troubles)
