"""Groups the unanswered questions by meaning."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from firmware_app.contracts.knowledge import Vectors
from firmware_app.contracts.language.questions import Form, Gist
from firmware_app.language import language
from firmware_app.runtime.worker import ThreadWorker

Asked: TypeAlias = tuple[str, int]  # a question, and how often
ALIKE = 0.7
OTHER_KIND = 0.2  # taken off: the model finds "When was the fire?" like "Who started the fire?"
GROUP_SIZE = 50  # as many wordings as one typed answer takes
WAIT_S = 0.12


class Grouper:
    """A first grouping of a full list takes the model some seconds, so a page does not wait."""

    def __init__(self, worker: ThreadWorker, embed: Callable[[Sequence[str]], Vectors]) -> None:
        self._worker, self._embed = worker, embed
        self._known: dict[str, tuple[Vectors, Gist]] = {}
        self._leaders: dict[str, str] = {}
        self._working: asyncio.Task[None] | None = None
        self.is_closed = False

    async def groups(self, asked: Sequence[Asked]) -> tuple[list[list[Asked]], bool]:
        """Most asked first, as `asked` is; and whether some have yet to be placed."""
        questions = [question for question, _ in asked]
        if not self._working and self._leaders.keys() != set(questions):
            self._working = asyncio.create_task(self._worker.run(lambda: self._sort(questions)))
        if (working := self._working) and (await asyncio.wait([working], timeout=WAIT_S))[0]:
            self._working = None
            working.result()
        groups: dict[str, list[Asked]] = {}
        for each in asked:
            groups.setdefault(self._leaders.get(each[0], each[0]), []).append(each)
        ranked = sorted(groups.values(), key=lambda group: -sum(times for _, times in group))
        return ranked, not self._leaders.keys() >= set(questions)

    def _sort(self, questions: Sequence[str]) -> None:
        for question in questions:
            if self.is_closed:
                return
            if question not in self._known:  # singly, so that a visitor waits for one at most
                gist = language.questions.gist(question)
                self._known[question] = self._embed([question])[0], gist
        self._known = {question: self._known[question] for question in questions}
        self._leaders = leaders_of(self._known)


def leaders_of(known: dict[str, tuple[Vectors, Gist]]) -> dict[str, str]:
    """Each joins the group that it is most like on average. One like member would make chains."""
    if not known:
        return {}
    rows = np.zeros((len(known), len(next(iter(known.values()))[0])), np.float32)
    kinds = np.zeros(len(known), np.int8)
    groups: list[list[str]] = []
    by_gist: dict[Gist, int] = {}
    for question, (vector, essence) in known.items():
        likeness = rows[: len(groups) + 1] @ vector
        kind = list(Form).index(essence.form)
        likeness -= OTHER_KIND * (kinds[: len(likeness)] != kind)
        nearest = int(likeness.argmax())
        index = by_gist.get(essence, nearest if likeness[nearest] >= ALIKE else len(groups))
        if index == len(groups) or len(groups[index]) >= GROUP_SIZE:
            index = len(groups)
            kinds[index] = kind
            groups.append([])
        groups[index].append(question)
        rows[index] += (vector - rows[index]) / len(groups[index])
        by_gist[essence] = index
    return {question: group[0] for group in groups for question in group}
