"""What control waits for, and the queue that it waits on."""

import asyncio
import contextlib
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from firmware_app.contracts.percepts import Heard, Overheard, SpeechPaused
from firmware_app.contracts.response import Reply

MOST_TALK = 20  # stretches of it that wait to be recognised


@dataclass(frozen=True)
class Typed:
    text: str
    reply: Future[Reply] = field(default_factory=Future)
    on_screen: bool = False  # then, like speech, it never waits for the model's thread
    by_agent: bool = False  # which may not join a person's visit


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
class Wake:
    """Control has something new to consider: a reply has ended, an opener, or a sighting."""


Cue: TypeAlias = Heard | Typed | Touched | Repeat | CallStaff | Identified | EndVisit | Wake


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
