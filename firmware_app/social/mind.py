"""Turns take notes and ticks do the thinking. Prompts read the last tick's snapshot."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from pydantic import TypeAdapter

from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.prompt import PromptContext, Section
from firmware_app.contracts.response import Aside
from firmware_app.contracts.runtime import Clock, Worker
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import (
    Disposition,
    Exchanged,
    Left,
    Occasion,
    Recollection,
    ReplyStyle,
    Signal,
    SocialStatus,
)
from firmware_app.contracts.storage import Store, Visitor
from firmware_app.language import language
from firmware_app.social import recall, tick, visit
from firmware_app.social.memories import reader
from firmware_app.social.state import Context, Drift, Moment, Own, Person, Visit, World

CONSENT = "Declared with `usher chat --visitor`."
NEGLECTED_AT_MOST = 10  # so that counting them costs the same however many there are

_OWN, _PERSON = TypeAdapter(Own), TypeAdapter(Person)

KEEP_EVERY_S = 600.0  # for its own state, to spare the card
MAX_WAITING = 5000  # signals, for a capability whose tick keeps failing


@dataclass(frozen=True)
class Keeper:
    """Loads and saves: the avatar's state under alignment's rights, people under user_state's."""

    own_store: Store
    people_store: Store

    async def own(self) -> Own:
        return _OWN.validate_json(await self.own_store.own_state() or "{}")

    async def person(self, subject: str) -> Person:
        visitor = await self.people_store.visitor(subject)
        person = _PERSON.validate_json(visitor.body if visitor else "{}")
        return replace(person, name=visitor.name) if visitor else person  # it is given on enrolling

    async def neglected(self, now: datetime, stale_days: float) -> int:
        since = now - timedelta(days=stale_days)
        return len(await self.people_store.unseen_since(since, NEGLECTED_AT_MOST))

    async def keep_own(self, own: Own) -> None:
        await self.own_store.keep_own_state(_OWN.dump_json(own).decode())

    async def keep_person(self, subject: str, person: Person, now: datetime) -> None:
        body = _PERSON.dump_json(person).decode()
        await self.people_store.keep_visitor(Visitor(subject, person.name, CONSENT, now, now, body))


class SocialMind:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        stores: tuple[Store, Store],
        models: TextModels,
        worker: Worker,
        keeps: bool = True,
    ) -> None:
        """The stores are for its own state and for people. The worker is deliberation's.

        Unless it `keeps` its own state, that starts as it was stored and is never written."""
        self._keeps = keeps
        self._settings, self._clock, self._worker = settings, clock, worker
        self._social = settings.social
        self._keeper, self._reader = Keeper(*stores), reader(models)
        self._world, self._is_loaded = World(), False
        self._new: list[Signal | Occasion] = []
        self._turns = self._turns_weighed = 0
        self._waiting: dict[str, deque[Moment]] = {
            name: deque(maxlen=MAX_WAITING)
            for name in tick.STEPS
            if getattr(settings.social, name).on
        }
        self._unsaved: set[str | None] = set()  # people, and None for its own state
        self._own_due_at = clock.monotonic()
        self._busy = asyncio.Lock()
        self._snapshot = tick.snapshot(self._world, self._context())
        self.sections = [
            Section(name, partial(self._text, name), "first" if name == "personality" else "ahead")
            for name in self._snapshot.texts
        ]

    @property
    def disposition(self) -> Disposition:
        return self._snapshot.disposition

    @property
    def inner(self) -> SocialStatus:
        return tick.inner(self._world, self._context())

    def reply_style(self, subject: str | None) -> ReplyStyle:
        if subject != self._snapshot.subject:
            return ReplyStyle(identified=subject is not None)
        style = self._snapshot.reply_style
        # A turn that no tick has weighed yet may have been a grave one.
        return replace(style, asides=()) if self._turns_weighed < self._turns else style

    def record(self, signal: Signal | Occasion) -> None:
        if isinstance(signal, Exchanged) and signal.words and not signal.subject:
            signal = replace(signal, words="")
        self._new.append(signal)
        self._turns += isinstance(signal, Exchanged)

    async def tick(self, subject: str | None, save: bool) -> Aside | None:
        async with self._busy:
            await self._load(subject, save)
            self._hand_out()
            handed_out = self._turns - sum(isinstance(each, Exchanged) for each in self._new)
            waiting = {name: list(moments) for name, moments in self._waiting.items()}
            world, context = self._world, self._context()

            def job() -> tuple[World, list[str], tick.Snapshot]:
                new, done = tick.advanced(world, waiting, context)
                return new, done, tick.snapshot(new, context)

            self._world, done, self._snapshot = await self._worker.run(job)
            self._turns_weighed = handed_out
            for name in done:
                self._mark_unsaved(name, waiting[name])
                self._waiting[name].clear()
            if save:
                await self._save()
            return self._snapshot.opener

    async def recollect(self, subject: str | None, words: str) -> Recollection:
        if not (request := language.memory.asked_in(words)):
            return Recollection()
        if self._new or subject != self._world.subject:
            await self.tick(subject, save=False)
        async with self._busy:
            world, context = self._world, self._context()
        return await self._worker.run(lambda: recall.recollect(request, world, context))

    async def forget(self, subject: str) -> None:
        async with self._busy:
            world = self._world
            self._new = [each for each in self._new if _subject_of(each) != subject]
            for name, moments in self._waiting.items():
                kept = (each for each in moments if subject not in _subjects_of(each))
                self._waiting[name] = deque(kept, MAX_WAITING)
            self._unsaved.discard(subject)
            world = replace(world, people={k: v for k, v in world.people.items() if k != subject})
            if world.subject == subject:
                world = replace(world, subject=None, visit=Visit())
            self._world, self._snapshot = world, tick.snapshot(world, self._context())

    async def reset_personality(self) -> None:
        async with self._busy:
            await self._load(self._world.subject, False)
            self._world = self._world.with_own(replace(self._world.own, drift=Drift()))
            self._unsaved.add(None)
            await self.keep()

    async def keep(self) -> None:
        if None in self._unsaved and self._keeps:
            await self._keeper.keep_own(self._world.own)
            self._unsaved.discard(None)
            self._own_due_at = self._clock.monotonic() + KEEP_EVERY_S

    def mention(self, lines: Sequence[str]) -> bool:
        social = self._settings.social
        goals = social.goals.model_copy(update={"mention": [*lines, *social.goals.mention]})
        self._social = social.model_copy(update={"goals": goals})
        return goals.on

    def _text(self, name: str, context: PromptContext) -> str | None:
        snapshot = self._snapshot
        is_anothers = name in tick.PERSONAL and context.subject_id != snapshot.subject
        return None if is_anothers else snapshot.texts[name]

    def _context(self) -> Context:
        return Context(self._clock.local(), self._social, self._settings.persona, self._reader)

    async def _load(self, subject: str | None, recount: bool) -> None:
        """Only those who are there, or have signals waiting, are in memory."""
        if recount or not self._is_loaded:
            stale_days = self._settings.social.profile.stale_days
            neglected = await self._keeper.neglected(self._clock.local(), stale_days)
            own = self._world.own if self._is_loaded else await self._keeper.own()
            self._world, self._is_loaded = replace(self._world, own=own, neglected=neglected), True
        people, is_another = {}, subject != self._world.subject
        waiting = (moment.signal for moments in self._waiting.values() for moment in moments)
        wanted = {subject, *self._unsaved, *map(_subject_of, (*self._new, *waiting))}
        for each in filter(None, wanted):
            people[each] = self._world.people.get(each) or await self._keeper.person(each)
        self._world = replace(self._world, people=people, subject=subject)
        if is_another and not self._new:  # what was raised with one person is not another's
            self._world = replace(self._world, visit=Visit())

    def _hand_out(self) -> None:
        """Each capability gets its own copy, so that one which fails loses none."""
        now = self._world.visit
        loaded = {None, *self._world.people}
        while self._new and _subject_of(self._new[0]) in loaded:
            signal = self._new.pop(0)
            if not isinstance(signal, Occasion):  # which bears only on the visit
                for moments in self._waiting.values():
                    moments.append(Moment(signal, now))
            now = visit.after(now, signal)
        self._world = replace(self._world, visit=now)

    def _mark_unsaved(self, name: str, moments: list[Moment]) -> None:
        for moment in moments:
            if isinstance(moment.signal, Exchanged) or moment.before.spoke_at:
                self._unsaved.add(None)
            if name in tick.PERSONAL and (
                isinstance(moment.signal, Exchanged) or moment.before.turns
            ):
                self._unsaved.add(_subject_of(moment.signal))

    async def _save(self) -> None:
        for subject in filter(None, list(self._unsaved)):
            person = self._world.people[subject]
            await self._keeper.keep_person(subject, person, self._clock.local())
            self._unsaved.discard(subject)
        if self._clock.monotonic() >= self._own_due_at:
            await self.keep()


def _subject_of(signal: Signal | Occasion | None) -> str | None:
    return signal.subject if isinstance(signal, Exchanged | Left) else None


def _subjects_of(moment: Moment) -> tuple[str | None, ...]:
    return _subject_of(moment.signal), _subject_of(moment.before.last)
