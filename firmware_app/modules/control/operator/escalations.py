"""The queue of what needs a person, and the truth about it that the visitor is told."""

import asyncio
from dataclasses import replace

from firmware_app.contracts import goals
from firmware_app.contracts.commands import Refusal, Rejected
from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.escalation import Announcement, Escalation, Matter, News, Progress
from firmware_app.contracts.runtime import Clock, Events
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.storage import ControlStore
from firmware_app.modules.control.cues import Outbox
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.modules.control.operator.actions import Actions
from firmware_app.modules.control.tasks import BackgroundTasks
from firmware_app.modules.control.visit.visit import Call, Visit

MOST_REPORTS = 5  # of each matter in a visit. Emergencies have no limit
_IN_WORDS = (Matter.EMERGENCY, Matter.COMPLAINT, Matter.FAULT)  # the staff need what was said
_RINGS = (Matter.EMERGENCY, Matter.PERSON, Matter.COMPLAINT)
_UNAWAITED = (Matter.FAULT, Matter.FAILURE)
_FIRST_NEWS = {
    Matter.EMERGENCY: News.ALERTED,
    Matter.COMPLAINT: News.COMPLAINED,
    Matter.FAULT: News.REPORTED,
    Matter.FAILURE: News.STRUGGLING,
}


class Escalations:
    def __init__(
        self,
        dispatcher: Dispatcher,
        control_store: ControlStore,
        actions: Actions,
        settings: Settings,
        clock: Clock,
        events: Events,
    ) -> None:
        self._direct = dispatcher.direct
        self._control_store = control_store
        self._actions = actions
        self._settings = settings
        self._clock = clock
        self._events = events
        self._here: dict[int, tuple[Call, Visit]] = {}  # those whose visit is still open
        self._unstored: dict[int, Escalation] = {}  # emergencies that the disk has not taken
        self._filing = BackgroundTasks()
        self._moving_on = asyncio.Lock()
        self.last_number = 0

    def open(
        self,
        visit: Visit,
        outbox: Outbox,
        matter: Matter,
        words: str,
        *,
        kind: Concern | None = None,
        detail: str = "",
    ) -> Call | None:
        """It is filed even if the turn is cut short. None if it only repeats a call, or is one
        too many."""
        if matter is Matter.EMERGENCY:
            self._actions.ring()
        is_over_limit = sum(c.escalation.matter is matter for c in visit.calls) >= MOST_REPORTS
        if _repeated(visit, matter, words) or (is_over_limit and matter is not Matter.EMERGENCY):
            return None
        if matter in _RINGS:
            self._actions.ring()
        self.last_number += 1
        heard = words if matter in _IN_WORDS else None
        raised_at = self._clock.local()
        escalation = Escalation(self.last_number, matter, raised_at, detail, kind=kind, heard=heard)
        visit.calls.append(call := Call(escalation, words, outbox))
        self._here[escalation.number] = call, visit
        call.filing = self._filing.start(self._file(call, visit))
        return call

    async def first_news(
        self, visit: Visit, matter: Matter, words: str, is_new: bool
    ) -> Announcement:
        """For the turn that has just called `open`."""
        advice = "" if matter is Matter.EMERGENCY else self._settings.control.fallback_message
        call = _repeated(visit, matter, words)
        if call and call.filing:
            await asyncio.shield(call.filing)
        if not (call and call.is_stored):
            return Announcement(News.NOT_SENT, advice)
        if not is_new:
            return replace(self.news_of(call, visit), text=advice)
        return Announcement(_FIRST_NEWS.get(matter, News.SENT), advice * (matter is Matter.FAILURE))

    def news_of(self, call: Call, visit: Visit) -> Announcement:
        escalation = call.escalation
        subjects = {each.escalation.kind or each.escalation.matter for each in visit.calls}
        about = (escalation.kind or escalation.matter) if len(subjects) > 1 else None
        if call.answer:
            return Announcement(News.ANSWER, call.answer, escalation.number, about)
        news = News.SEEN if escalation.progress is Progress.SEEN else News.UNSEEN
        advice = self._settings.control.fallback_message
        if escalation.matter is Matter.EMERGENCY:
            advice = self._settings.conduct.emergency_message
        return Announcement(news, advice, escalation.number, about)

    def let_go(self, visit: Visit) -> None:
        """The visit is over, so nobody is left to be told."""
        for call in visit.calls:
            self._here.pop(call.escalation.number, None)
            if call.reminder:
                call.reminder.cancel()

    def words_of(self, number: int) -> str | None:
        """What the visitor said, for as long as their visit lasts."""
        return self._here[number][0].words if number in self._here else None

    async def listed(self) -> list[Escalation]:
        stored = {each.number: each for each in await self._control_store.escalations()}
        return [each for _, each in sorted((stored | self._unstored).items())]

    async def finish_filing(self) -> None:
        await self._filing.finish()
        for escalation in list(self._unstored.values()):
            await self._store(escalation)

    async def mark_seen(self, number: int) -> bool:
        """Whether the visitor is still there to be told."""
        if here := await self._move_on(number, Progress.SEEN):
            here[0].outbox.add(replace(self.news_of(*here), text=""))
            self._remind_later(*here)
        return bool(here)

    async def answer(self, number: int, text: str) -> bool:
        if here := await self._move_on(number, Progress.ANSWERED):
            here[0].answer = text
            here[0].outbox.add(self.news_of(*here))
        return bool(here)

    async def _move_on(self, number: int, progress: Progress) -> tuple[Call, Visit] | None:
        async with self._moving_on:
            was = next((each for each in await self.listed() if each.number == number), None)
            if not was:
                raise Rejected(Refusal.UNKNOWN, f"There is no alert {number}.")
            if was.progress in (progress, Progress.ANSWERED):
                raise Rejected(Refusal.WRONG_STATE, f"Alert {number} is already {was.progress}.")
            heard = None if progress is Progress.ANSWERED else was.heard
            if not await self._store(now := replace(was, progress=progress, heard=heard)):
                raise Rejected(Refusal.NOT_POSSIBLE, "That could not be stored. Check the disk.")
        if here := self._here.get(number):
            here[0].escalation = now
            if here[0].reminder:
                here[0].reminder.cancel()
        return here

    async def _file(self, call: Call, visit: Visit) -> None:
        call.is_stored = await self._store(call.escalation)
        if not call.is_stored:
            visit.calls.remove(call)
            self._here.pop(call.escalation.number, None)
        elif call.escalation.number in self._here:
            self._remind_later(call, visit)

    async def _store(self, escalation: Escalation) -> bool:
        """An emergency that the disk refuses is held in memory, where the staff see it too."""
        is_known = self._unstored.get(escalation.number) == escalation
        if escalation.matter is Matter.EMERGENCY:
            self._unstored[escalation.number] = escalation
        has_failed = (await self._direct(goals.SaveEscalation(escalation))).failed
        if has_failed and escalation.matter is not Matter.EMERGENCY:
            return False
        if not has_failed and self._unstored.get(escalation.number) is escalation:
            del self._unstored[escalation.number]
        if not is_known:
            fields = {
                name: vars(escalation)[name] for name in ("number", "matter", "kind", "progress")
            }
            self._events("escalation", self._clock.monotonic(), **fields)
        return True

    def _remind_later(self, call: Call, visit: Visit) -> None:
        """One reminder serves a matter, however many calls it has."""

        async def remind() -> None:
            await asyncio.sleep(self._settings.control.fallback_s)
            call.outbox.add(self.news_of(call, visit))

        if call.escalation.matter not in _UNAWAITED:
            for each in visit.calls:
                if each.reminder and each.escalation.matter is call.escalation.matter:
                    each.reminder.cancel()
            call.reminder = asyncio.create_task(remind())


def _repeated(visit: Visit, matter: Matter, words: str) -> Call | None:
    """An open call that these words add nothing to. Other words may be another emergency."""
    for call in reversed(visit.calls):
        if call.escalation.matter is not matter or call.answer:
            continue
        is_same = call.words == words and call.escalation.progress is Progress.WAITING
        if is_same or matter not in _IN_WORDS:
            return call
    return None
