"""Looks after an appliance that is left to run: sleep, heat, set-up notices and backups."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from firmware_app.app.appliance import Appliance
from firmware_app.app.idle_translating import IdleTranslating
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Heartbeat
from firmware_app.language import language
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec
from firmware_app.runtime.temperature import temperature_c
from firmware_app.runtime.user_files import read_text

WATCH_EVERY_S, TRANSLATE_EVERY_S, CHORES_EVERY_S = 1.0, 3.0, 60.0
CHORES_HANG_S = 900.0  # a slow stick may take minutes
CHORES_NICENESS = 15
HOT_BACKUP_S = 3600.0  # heat puts the chores off, but a kiosk in the sun needs its backups too
MAX_NOTICE_BYTES = 400
HOT = (
    "Usher is hot. Sight and background work are off until it cools; "
    "check its fan and its vents, and keep it out of the sun."
)
SAY_EVERY_S, MOST_TIMES = 60.0, 10
LOOPBACK_S = 600.0  # whoever can use a loopback address has the terminal too


@dataclass(frozen=True)
class Notice:
    text: str = ""
    is_due_aloud: bool = False


class NoticeSchedule:
    """`headless` is an appliance on the LAN, whose owner has no terminal to read."""

    def __init__(self, headless: bool) -> None:
        self._headless = headless
        self._text, self._since = "", 0.0
        self._said_at, self._times = -math.inf, 0

    def decide(self, text: str, at: float, in_visit: bool) -> Notice:
        if text != self._text:
            self._text, self._since, self._said_at, self._times = text, at, -math.inf, 0
        if not self._headless:
            return Notice(text if at < self._since + LOOPBACK_S else "")
        is_due = at >= self._said_at + SAY_EVERY_S and self._times < MOST_TIMES
        if aloud := bool(text and is_due and not in_visit):
            self._said_at, self._times = at, self._times + 1
        return Notice(text, aloud)


class Housekeeping:
    def __init__(
        self,
        appliance: Appliance,
        *,
        invitation: Callable[[], str],
        back_up_if_due: Callable[[], None],
        headless: bool,
        own_clock: bool,
    ) -> None:
        """`own_clock` is one that was set for this run, and so cannot have jumped."""
        self._appliance, self._invitation = appliance, invitation
        self._back_up_if_due = back_up_if_due
        self._setup, self._own_clock = appliance.setup, own_clock
        self._notice_schedule = NoticeSchedule(headless)
        self._chores_at = self._setup.clock.monotonic()

    def watch(self) -> None:
        appliance, clock, troubles = self._appliance, self._setup.clock, self._setup.troubles
        settings, peripherals = appliance.settings, appliance.peripherals
        at, now = clock.monotonic(), clock.local()
        believed = None if "clock" in troubles.current else now
        in_visit = appliance.is_in_visit
        peripherals.sleeping_words = _asleep(now, settings.hours.opens_after(now))
        peripherals.set_power(
            appliance.sleep_policy.decide(settings, at, believed, temperature_c(), in_visit)
        )
        troubles("temperature", HOT if peripherals.power.hot else None)
        text = _notice_in(os.environ.get("USHER_NOTICE")) or self._invitation()
        notice = self._notice_schedule.decide(text, at, appliance.is_busy)
        peripherals.notice = notice.text
        if notice.is_due_aloud:
            with suppress(ValidationError):  # a notice that cannot be said is still shown
                appliance.say_aloud(language.speech.dictated(notice.text))

    def do_chores(self) -> None:
        data, clock, troubles = self._setup.data, self._setup.clock, self._setup.troubles
        if not self._own_clock:
            Calendar(data, clock).keep(troubles)
        is_hot = self._appliance.peripherals.power.hot
        if not is_hot or clock.monotonic() > self._chores_at + HOT_BACKUP_S:
            self._chores_at = clock.monotonic()
            self._back_up_if_due()

    @contextmanager
    def running(self, supervisor: Supervisor) -> Iterator[None]:
        stop = threading.Event()

        def repeat(job: Callable[[], None], every_s: float, pulse: Heartbeat) -> None:
            while not pulse.abandoned:
                pulse.beat()
                job()
                pulse.rest()
                if stop.wait(every_s):
                    return

        watch = ThreadSpec("housekeeping", partial(repeat, self.watch, WATCH_EVERY_S), stop.set)
        do_chores = partial(repeat, self.do_chores, CHORES_EVERY_S)
        chores = ThreadSpec(
            "chores", do_chores, stop.set, hang_s=CHORES_HANG_S, niceness=CHORES_NICENESS
        )
        step = partial(IdleTranslating(self._appliance).step, stop.is_set)
        translate = partial(repeat, step, TRANSLATE_EVERY_S)
        translating = ThreadSpec(
            "translating", translate, stop.set, hang_s=CHORES_HANG_S, niceness=CHORES_NICENESS
        )
        with supervisor.running(watch), supervisor.running(chores), supervisor.running(translating):
            yield


def _notice_in(name: str | None) -> str:
    """The set-up hotspot writes that file while it is up."""
    with suppress(UsherError, OSError):
        if name and Path(name).exists():
            return " ".join(read_text(Path(name), MAX_NOTICE_BYTES).split())
    return ""


def _asleep(now: datetime, wakes_at: datetime | None) -> str:
    if not wakes_at:
        return language.line("host.asleep")
    is_today = wakes_at.date() == now.date()
    return language.line("host.asleep_until" if is_today else "host.asleep_until_day", at=wakes_at)
