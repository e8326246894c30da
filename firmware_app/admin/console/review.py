"""Asks Usher the operator's taught questions and the visitors' unanswered ones again.

It works in the background, one question at a time and between visits, as each may take a second.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeAlias

from pydantic import TypeAdapter, ValidationError

from firmware_app.admin.console.files import write_whole
from firmware_app.admin.console.grouping import Groups
from firmware_app.contracts.documents import Kind
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.goals import Rehearsed
from firmware_app.runtime.waiting import until_set

log = logging.getLogger(__name__)

Asked: TypeAlias = tuple[str, int]  # a question, and how often
LOOK_EVERY_S, VISIT_POLL_S = 5.0, 0.5
WATCHED_S = 60.0  # for which the unanswered list is worked on, after a page has asked for it
_BASELINES = TypeAdapter(dict[str, list[str]])


class Reviewed(Protocol):
    """The kiosk."""

    async def edition(self) -> object:
        """Changes whenever an answer may have."""

    async def taught(self) -> dict[str, str]:
        """Each typed question's answer."""

    async def rehearse(self, question: str) -> Rehearsed: ...

    @property
    def is_in_visit(self) -> bool: ...


@dataclass(frozen=True)
class Check:
    question: str
    answer: str  # the operator's
    said: str  # what a visitor would hear
    holds: bool
    in_documents: list[str]  # what the documents alone would answer from
    documents_changed: bool  # since it was taught, or since the operator last looked


class Review:
    def __init__(
        self,
        kiosk: Reviewed,
        groups: Groups,
        in_background: Callable[[Callable[[], None]], Awaitable[None]],
        now: Callable[[], float],
        file: Path,
    ) -> None:
        """`file` keeps what the documents said of each taught question."""
        self._kiosk, self._groups, self._in_background = kiosk, groups, in_background
        self._now, self._file = now, file
        self._edition: object = None
        self._taught: dict[str, str] = {}
        self._replies: dict[str, Rehearsed] = {}
        self._unanswered: list[str] = []
        self._watched_until = 0.0
        self._wanted = asyncio.Event()
        self._baselines: dict[str, list[str]] = {}
        with suppress(OSError, ValidationError):
            self._baselines = _BASELINES.validate_json(file.read_bytes())

    async def run(self) -> None:
        while True:
            self._wanted.clear()
            try:
                while await self._step():
                    pass
            except (UsherError, OSError) as error:  # the next round tries again
                log.debug("The review waits: %s", error)
            await until_set(self._wanted, LOOK_EVERY_S)

    async def checks(self) -> tuple[list[Check], int]:
        """Those that have been run on the present documents, and how many are still to be."""
        await self._catch_up()
        self._wanted.set()
        done = [self._check(question) for question in self._taught if question in self._replies]
        return done, len(self._taught) - len(done)

    async def accept(self, question: str) -> None:
        """The operator has seen what the documents now say, and keeps their own answer."""
        if reply := self._replies.get(question):
            await self._keep(self._baselines | {question: list(reply.in_documents)})

    async def sorted_out(
        self, asked: Sequence[Asked]
    ) -> tuple[list[list[Asked]], dict[str, str], bool]:
        """The groups that are still unanswered, most asked first; what is now said to the others;
        and whether some have yet to be looked at."""
        await self._catch_up()
        self._unanswered = [question for question, _ in asked]
        self._watched_until = self._now() + WATCHED_S
        self._wanted.set()
        answered = {q: self._replies[q].text for q in self._unanswered if self._is_answered(q)}
        groups: dict[str, list[Asked]] = {}
        for each in asked:
            if each[0] not in answered:
                groups.setdefault(self._groups.leaders.get(each[0], each[0]), []).append(each)
        ranked = sorted(groups.values(), key=lambda group: -sum(times for _, times in group))
        return ranked, answered, any(map(self._is_due, self._unanswered))

    async def _catch_up(self) -> None:
        if (edition := await self._kiosk.edition()) != self._edition:
            self._taught = await self._kiosk.taught()
            self._edition, self._replies = edition, {}

    async def _step(self) -> bool:
        """Whether there was anything to do."""
        await self._catch_up()
        watched = self._unanswered if self._now() < self._watched_until else []
        untried = (each for each in self._taught if each not in self._replies)
        question = next(untried, None) or next(filter(self._is_due, watched), None)
        if not question:
            return False
        if self._kiosk.is_in_visit:
            await asyncio.sleep(VISIT_POLL_S)
        elif question in self._replies:
            self._groups.keep_only(set(watched))
            await self._in_background(lambda: self._groups.place(question))
        else:
            replies, is_taught = self._replies, question in self._taught
            replies[question] = reply = await self._kiosk.rehearse(question)
            if is_taught and question not in self._baselines:
                current = {q: said for q, said in self._baselines.items() if q in self._taught}
                await self._keep(current | {question: list(reply.in_documents)})
        return True

    def _is_due(self, question: str) -> bool:
        is_placed = self._is_answered(question) or question in self._groups.leaders
        return not (question in self._replies and is_placed)

    def _is_answered(self, question: str) -> bool:
        """A notice will end, and the question will then want an answer again."""
        reply = self._replies.get(question)
        return bool(reply and any(each.kind is not Kind.NOTICE for each in reply.sources))

    def _check(self, question: str) -> Check:
        reply, answer = self._replies[question], self._taught[question]
        found = list(reply.in_documents)
        holds = any(each.text == answer for each in reply.sources)
        has_changed = bool(found) and found != self._baselines.get(question, found)
        return Check(question, answer, reply.text, holds, found, has_changed)

    async def _keep(self, baselines: dict[str, list[str]]) -> None:
        self._baselines = baselines
        await asyncio.to_thread(write_whole, self._file, _BASELINES.dump_json(baselines))
