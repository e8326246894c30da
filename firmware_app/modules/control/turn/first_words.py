"""Has the language model read a visitor's first words while they say the rest."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager

from firmware_app.contracts import goals
from firmware_app.contracts.speech import Samples
from firmware_app.language import language
from firmware_app.modules.control.station import Station

LEAST_REST_S = 0.25
RESTS_PER_HEARING = 2  # so a slow or busy board hears less often


class FirstWords:
    """For one utterance. The words are a guess, and go nowhere but to the model's cache."""

    def __init__(self, station: Station, read_on: Callable[[str], Awaitable[None]]) -> None:
        self._station, self._read_on = station, read_on
        self.words = ""

    @contextmanager
    def following(self, earlier: Sequence[Samples]) -> Iterator[None]:
        """For as long as the voice goes on. `earlier` is what it said before its last pause."""
        task = asyncio.create_task(self._follow(tuple(earlier)))
        try:
            yield
        finally:
            task.cancel()

    async def _follow(self, earlier: tuple[Samples, ...]) -> None:
        station, took_s = self._station, 0.0
        while not (station.settings.conduct.operator_text_only or station.visit.language):
            await asyncio.sleep(max(LEAST_REST_S, RESTS_PER_HEARING * took_s))
            if station.floor.taken:
                continue
            began = station.clock.monotonic()
            heard = await station.dispatcher.direct(goals.HearSoFar(earlier))
            took_s = station.clock.monotonic() - began
            if words := language.identity.without_code(heard.result or "")[0]:
                self.words = words
                await self._read_on(words)
