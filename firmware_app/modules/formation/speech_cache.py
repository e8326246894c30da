"""Synthesises the openings of likely replies ahead of need, into a bounded cache.

Only the operator's sentences and Usher's fixed phrases are kept, never what a model or a visitor
said. The rest of a reply is synthesised while its opening plays.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.speech import Speech
from firmware_app.language import language

log = logging.getLogger(__name__)

MAX_BYTES = 40_000_000  # about a quarter of an hour
OPENING_WORDS = 5  # they last long enough for the next clause to be synthesised
PACE_TOLERANCE = 0.05  # a smaller change of pace is not heard


@dataclass(frozen=True, eq=False)
class _Kept:
    speech: Speech  # without its samples, which take half the memory at 16 bits
    samples: NDArray[np.float16]


class SpeechCache:
    def __init__(self, synthesise: Callable[[str, float], Awaitable[Speech]]) -> None:
        self._synthesise = synthesise
        self._kept: dict[str, _Kept] = {}
        self._texts: Sequence[str] = ()
        self._pace = 1.0
        self._filling: asyncio.Task[None] | None = None
        self.free = asyncio.Event()  # set while nobody waits for the cores
        self.free.set()

    def get(self, clause: str, pace: float) -> Speech | None:
        kept = self._kept.get(clause)
        if not kept or abs(pace - self._pace) > PACE_TOLERANCE:
            return None
        return replace(kept.speech, samples=kept.samples.astype(np.float32))

    def fill(self, texts: Sequence[str], pace: float) -> None:
        """The likeliest texts come first, and they replace those given before."""
        if texts != self._texts:
            self._stop()
            self._texts = texts
            if not self._kept:  # all share one pace, whatever the mood when new texts come
                self._pace = pace
            self._filling = asyncio.create_task(self._fill())

    def close(self) -> None:
        self._stop()
        self._kept.clear()  # a module that has been replaced is never collected if it was frozen

    def _stop(self) -> None:
        if self._filling:
            self._filling.cancel()

    async def _fill(self) -> None:
        unclaimed = dict.fromkeys(self._kept)  # left from other texts, and the first to go
        size = sum(kept.samples.nbytes for kept in self._kept.values())
        for clause in (clause for text in self._texts for clause in _opening(text)):
            unclaimed.pop(clause, None)
            await asyncio.sleep(0)
            if clause in self._kept:
                continue
            await self.free.wait()
            try:
                speech = await self._synthesise(clause, self._pace)
            except Exception:
                log.exception("The voice failed while the cache was being filled")
                return
            kept = _Kept(replace(speech, samples=np.zeros(0, "f")), speech.samples.astype("f2"))
            size += kept.samples.nbytes
            while size > MAX_BYTES and unclaimed:
                size -= self._kept.pop(unclaimed.popitem()[0]).samples.nbytes
            if size > MAX_BYTES:
                return
            self._kept[clause] = kept


def _opening(text: str) -> Iterator[str]:
    words = 0
    for clause in language.text.split_clauses(text):
        if words < OPENING_WORDS:
            yield clause
        words += language.text.count_words(clause)
