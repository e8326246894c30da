"""Talks to the whole appliance for a long time, and watches its memory, gaps and frames."""

import math
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import psutil

from firmware_app.admin import demo
from firmware_app.admin.client import send
from firmware_app.admin.demo import Visitors
from firmware_app.bench import answers
from firmware_app.bench.inputs import small_talk
from firmware_app.bench.visit import USHER, Event
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import FinishVisit
from firmware_app.devices.replayed.camera import check_film
from scripts.bench.filmed import ENTER, LEAVE
from scripts.bench.gaps import stolen_since
from scripts.bench.processes import comes_true
from scripts.bench.samples import utterances
from scripts.bench.soak_figures import Note, Script, figures, reply_to, script_of
from scripts.bench.stopwatch import LONGEST_REPLY_S, REPLY_TIMEOUT_S
from scripts.bench.tape import Side
from scripts.bench.whole_run import WholeRun, filmed, late_frames, whole_run

FEWEST_TURNS = 5
TURNS_A_VISIT = 10
BETWEEN_TURNS_S = 0.6
PATIENCE_S = 3.0  # of a reply, for a visitor who is short of time
NOTICED_S = 6.0  # for the camera to see someone come or go
GREETED_S = 1.5
RECENT_EVENTS = 500
PAGES = ("/", "/api/health", "/api/metrics", "/api/look", "/api/usage", "/api/trace")


def soak(
    venue: Path,
    now: datetime,
    visitors: Visitors,
    minutes: float = 45.0,
    turns: int = 300,
    film: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """It lasts until both the minutes and the turns are done."""
    if turns < FEWEST_TURNS:
        raise UsherError(f"A soak needs at least {FEWEST_TURNS} turns. Give more with --turns.")
    if film:
        check_film(film)
    asks = [each["ask"] for each in answers.read_questions(venue) if "before" not in each]
    script = script_of(turns, asks, small_talk(), utterances())
    with demo.scratch_data(venue, now) as data:
        texts = sorted({line.text for line in script.lines})
        _tell(f"Recording {len(texts)} lines")
        recorded = dict(zip(texts, demo.record(texts, data, visitors), strict=True))
        with whole_run(data, now, filmed(film) if film else USHER) as run:
            questions = [recorded[line.text] for line in script.lines]
            yield _Soak(run, script, questions, 60 * minutes, bool(film)).carry_out()


class _Soak:
    def __init__(
        self, run: WholeRun, script: Script, questions: Sequence[Path], seconds: float, sees: bool
    ) -> None:
        self._run, self._script, self._questions = run, script, questions
        self._seconds, self._sees = seconds, sees
        self._began = time.monotonic()
        self._notes: list[Note] = []
        self._interruptions = self._pages_failed = 0

    def carry_out(self) -> dict[str, Any]:
        run, turns = self._run, len(self._questions)
        before, stolen, by_visit = run.health(), stolen_since(), []
        for first in range(0, turns, TURNS_A_VISIT):
            self._visit(range(first, min(first + TURNS_A_VISIT, turns)))
            self._look_in()
            time.sleep(max(0.0, self._due(len(self._notes)) - time.monotonic()))
            usher = run.family()[0]
            by_visit.append((round(self._memory_mb()), usher.num_threads(), usher.num_fds()))
            _tell(
                f"{self._minutes} min: {len(self._notes)} of {turns} turns, {by_visit[-1][0]} MB, "
                f"{late_frames(before, run.health())['late_frames_percent']}% of frames late"
            )
        after, events = run.health(), run.events()
        return {
            "minutes": self._minutes,
            "visits": len(by_visit),
            "arrivals_seen": sum(event["event"] == "arrived" for event in events),
            **figures(self._script, self._notes, events),
            "interruptions": self._interruptions,
            **late_frames(before, after),
            "after_each_visit": dict(
                zip(("mb", "threads", "files"), zip(*by_visit, strict=True), strict=True)
            ),
            "pages_failed": self._pages_failed,
            "troubles": after["troubles"],
            "tracebacks": sum(line.startswith("Traceback") for line in run.printed()),
            **stolen(),
        }

    def _visit(self, turns: range) -> None:
        if self._sees:
            came = time.monotonic()
            self._run.process.send_signal(ENTER)
            if self._comes("arrived", came, NOTICED_S) and self._comes("speaking", came, GREETED_S):
                self._comes("said", came, REPLY_TIMEOUT_S)
        for turn in turns:
            self._ask(turn, may_cut_short=turn != turns[-1] and not self._script.is_timed(turn + 1))
        if self._sees:
            went = time.monotonic()
            self._run.process.send_signal(LEAVE)
            self._comes("left", went, NOTICED_S)
        send(self._run.data, FinishVisit())

    def _ask(self, turn: int, may_cut_short: bool) -> None:
        """When the soak is behind its time, the next question interrupts a long reply."""
        self._run.check_alive()
        sound, began = self._run.sound, time.monotonic()
        position = sound.tape.position
        sound.say(self._questions[turn])

        def reply() -> tuple[Event, ...]:
            return reply_to(began, math.inf, self._run.events()[-RECENT_EVENTS:])

        def is_over() -> bool:
            so_far, now = reply(), time.monotonic()
            is_behind = may_cut_short and now > self._due(turn + 2)
            return len(so_far) != 1 or (is_behind and now > so_far[0]["t"] + PATIENCE_S)

        if comes_true(lambda: bool(reply()), REPLY_TIMEOUT_S):
            comes_true(is_over, LONGEST_REPLY_S)
        if len(reply()) == 1:
            self._interruptions += 1
        else:
            time.sleep(BETWEEN_TURNS_S)
        if not (asked := sound.tape.sound(Side.VISITOR, position)):
            raise UsherError("The virtual microphone has stopped. Run the soak again.")
        self._notes.append(Note(began, sound.tape.monotonic(asked.end), self._memory_mb()))

    def _look_in(self) -> None:
        for page in PAGES:
            try:
                self._run.fetch(page)
            except OSError as error:
                self._pages_failed += 1
                _tell(f"{page}: {error}")

    def _comes(self, name: str, since: float, within_s: float) -> bool:
        def has_come() -> bool:
            recent = self._run.events()[-RECENT_EVENTS:]
            return any(event["event"] == name and event["t"] >= since for event in recent)

        return comes_true(has_come, within_s)

    def _due(self, turn: int) -> float:
        return self._began + self._seconds * turn / len(self._questions)

    @property
    def _minutes(self) -> float:
        return round((time.monotonic() - self._began) / 60, 1)

    def _memory_mb(self) -> float:
        """Without mapped files, whose pages the kernel may drop, and so hide a leak."""
        resident = 0
        for process in self._run.family():
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                resident += memory.rss - memory.shared
        return resident / 1e6


def _tell(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
