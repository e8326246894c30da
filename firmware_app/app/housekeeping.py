"""Looks after an appliance that is left to run: sleep, heat, set-up notices and backups."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from firmware_app.admin.backups.daily import back_up_if_due
from firmware_app.app.appliance import Appliance
from firmware_app.app.notice_schedule import NoticeSchedule
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.heartbeat import Heartbeat
from firmware_app.language.en import upkeep as words
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec
from firmware_app.runtime.temperature import temperature_c
from firmware_app.runtime.user_files import read_text

WATCH_EVERY_S, CHORES_EVERY_S = 1.0, 60.0
CHORES_HANG_S = 900.0  # a slow stick may take minutes
CHORES_NICENESS = 15
HOT_BACKUP_S = 3600.0  # heat puts the chores off, but a kiosk in the sun needs its backups too
MAX_NOTICE_BYTES = 400
HOT = (
    "Usher is hot. Sight and background work are off until it cools; "
    "check its fan and its vents, and keep it out of the sun."
)


class Housekeeping:
    def __init__(
        self, appliance: Appliance, invitation: Callable[[], str], headless: bool, own_clock: bool
    ) -> None:
        """`own_clock` is one that was set for this run, and so cannot have jumped."""
        self._appliance, self._invitation = appliance, invitation
        self._setup, self._own_clock = appliance.setup, own_clock
        self._notice_schedule = NoticeSchedule(headless)
        self._chores_at = self._setup.clock.monotonic()

    def watch(self) -> None:
        appliance, clock, troubles = self._appliance, self._setup.clock, self._setup.troubles
        settings, at, now, peripherals = (
            appliance.settings,
            clock.monotonic(),
            clock.local(),
            appliance.peripherals,
        )
        believed = None if "clock" in troubles.current else now
        in_visit = appliance.is_in_visit
        peripherals.sleeping_words = words.asleep(now, settings.hours.opens_after(now))
        peripherals.take_rest(
            appliance.sleep_policy.decide(settings, at, believed, temperature_c(), in_visit)
        )
        troubles("temperature", HOT if peripherals.rest.hot else None)
        text = _notice_in(os.environ.get("USHER_NOTICE")) or self._invitation()
        notice = self._notice_schedule.decide(text, at, appliance.is_busy)
        peripherals.notice = notice.text
        if notice.is_due_aloud:
            appliance.say_aloud(words.dictated(notice.text))

    def do_chores(self) -> None:
        data, clock, troubles = self._setup.data, self._setup.clock, self._setup.troubles
        if not self._own_clock:
            Calendar(data, clock).keep(troubles)
        if (
            not self._appliance.peripherals.rest.hot
            or clock.monotonic() > self._chores_at + HOT_BACKUP_S
        ):
            self._chores_at = clock.monotonic()
            back_up_if_due(data, self._appliance.settings, clock, troubles)

    @contextmanager
    def on_duty(self, supervisor: Supervisor) -> Iterator[None]:
        stop = threading.Event()

        def repeat(job: Callable[[], None], every_s: float, pulse: Heartbeat) -> None:
            while not pulse.abandoned:
                pulse.beat()
                job()
                pulse.rest()
                if stop.wait(every_s):
                    return

        watch = ThreadSpec("steward", partial(repeat, self.watch, WATCH_EVERY_S), stop.set)
        do_chores = partial(repeat, self.do_chores, CHORES_EVERY_S)
        chores = ThreadSpec(
            "chores", do_chores, stop.set, hang_s=CHORES_HANG_S, niceness=CHORES_NICENESS
        )
        with ExitStack() as stack:
            for spec in (watch, chores):
                stack.enter_context(supervisor.running(spec))
            yield


def _notice_in(name: str | None) -> str:
    """The set-up hotspot writes that file while it is up."""
    with suppress(UsherError, OSError):
        if name and Path(name).exists():
            return " ".join(read_text(Path(name), MAX_NOTICE_BYTES).split())
    return ""
