"""What control waits for, the queue that it waits on, and the announcements that wait."""

import asyncio
import contextlib
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.escalation import Announcement, News
from firmware_app.contracts.percepts import Heard, Overheard, SpeechPaused
from firmware_app.contracts.response import Reply

MOST_TALK = 20  # stretches of it that wait to be recognised

MOST_WAITING = 20
_CUTS_IN = (News.WORDS, News.REPLY)
_PROGRESS = (News.UNSEEN, News.SEEN)


@dataclass(frozen=True)
class Typed:
    text: str
    reply: Future[Reply] = field(default_factory=Future)
    on_screen: bool = False  # then, like speech, it never waits for the model's thread
    by_agent: bool = False  # which may not join a person's visit
    meaning: str = ""  # of a button in another language


@dataclass(frozen=True)
class EndVisit:
    done: Future[None] = field(default_factory=Future)
    by_agent: bool = False  # which can end only its own


@dataclass(frozen=True)
class Identified:
    """Someone else is there now: this visitor, or a stranger."""

    subject: str | None
    done: Future[None] = field(default_factory=Future)


@dataclass(frozen=True)
class Touched:
    """Someone is at the screen."""

    on_control: bool = False


@dataclass(frozen=True)
class Repeat:
    """The button."""


@dataclass(frozen=True)
class CallStaff:
    """The button."""


@dataclass(frozen=True)
class ChoseLanguage:
    code: str


@dataclass(frozen=True)
class Wake:
    """Control has something new to consider: a reply has ended, an opener, or a sighting."""


_Pressed: TypeAlias = Repeat | CallStaff | ChoseLanguage
Cue: TypeAlias = Heard | Typed | Touched | _Pressed | Identified | EndVisit | Wake


class Cues:
    """Made and read on the dialogue loop; any thread may post."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[Cue] = []
        self._arrived = asyncio.Event()

    @property
    def are_waiting(self) -> bool:
        return any(not isinstance(cue, Wake | Touched | Overheard) for cue in self._waiting)

    def post(self, cue: Cue) -> None:
        self._loop.call_soon_threadsafe(self.add, cue)

    def add(self, cue: Cue) -> None:
        if isinstance(cue, Overheard) and not len(cue.samples):
            return
        self._waiting.append(cue)
        self._waiting.sort(key=lambda each: isinstance(each, Overheard))  # all else comes first
        if len(talk := [each for each in self._waiting if isinstance(each, Overheard)]) > MOST_TALK:
            self._waiting.remove(talk[0])
        self._arrived.set()

    def cut_off_hearing(self, now: float) -> None:
        """What is being heard gets no reply, unless it is an emergency. Any thread may call it."""
        self.post(SpeechPaused(np.zeros(0, np.float32), now, final=True))

    async def until_waiting(self) -> None:
        while not self.are_waiting:
            self._arrived.clear()
            await self._arrived.wait()

    async def take(self, timeout_s: float, kind: type | tuple[type, ...] = object) -> Cue | None:
        """The oldest cue of that kind, or None after the timeout. Other cues keep their place."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(None if timeout_s == float("inf") else timeout_s):
                while True:
                    for index, cue in enumerate(self._waiting):
                        if isinstance(cue, kind):
                            return self._waiting.pop(index)
                    self._arrived.clear()
                    await self._arrived.wait()
        return None


class Outbox:
    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self.waiting: list[Announcement] = []

    @property
    def is_urgent(self) -> bool:
        return any(each.news in _CUTS_IN for each in self.waiting)

    def add(self, new: Announcement) -> None:
        """Older news of the same escalation would no longer be true."""
        current = (e for e in self.waiting if e.news not in _PROGRESS or e.number != new.number)
        self.waiting = sorted([*current, new], key=lambda each: each.news not in _CUTS_IN)
        self._cues.add(Wake())

    def take(self, only_calls: bool) -> Announcement | None:
        """The next one. News of a call for staff is given even while Usher is paused."""
        due = next((each for each in self.waiting if each.number or not only_calls), None)
        if due:
            self.waiting.remove(due)
        return due

    def drop_the_visitors(self) -> None:
        self.waiting = [each for each in self.waiting if each.news is News.WORDS]

    def drop_the_urgent(self) -> None:
        self.waiting = [each for each in self.waiting if each.news not in _CUTS_IN]


@dataclass(frozen=True)
class Answer:
    text: str
    declined: bool
    sources: tuple[Passage, ...]


@dataclass(frozen=True)
class Left:
    left: bool = True


class AgentVisitor:
    """The MCP tools by which another agent is a visitor."""

    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self.tools = (self.talk, self.leave)

    async def talk(self, words: Annotated[str, Field(pattern=r"\S", max_length=1000)]) -> Answer:
        """Say this to Usher as a visitor. Refused while a person's visit is open."""
        self._cues.add(typed := Typed(words, on_screen=True, by_agent=True))
        # Shielded, because control gives its answer whether or not the client still waits.
        reply = await asyncio.shield(asyncio.wrap_future(typed.reply))
        return Answer(reply.text, reply.decision.declined, reply.decision.sources)

    async def leave(self) -> Left:
        """End the visit that `talk` opened."""
        self._cues.add(end := EndVisit(by_agent=True))
        await asyncio.shield(asyncio.wrap_future(end.done))
        return Left()
