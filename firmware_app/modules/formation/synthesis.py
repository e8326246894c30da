"""Has the voice make a clause's sound, a stretch at a time, with the pause that follows it."""

import logging
from collections.abc import AsyncIterator
from dataclasses import replace

import numpy as np

from firmware_app.contracts.engines import Voice
from firmware_app.contracts.language.speech import Pronouncer
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.speech import HEARING_RATE, Speech

log = logging.getLogger(__name__)

SENTENCE_PAUSE_S = 0.18
CLAUSE_PAUSE_S = 0.05
READING_S_PER_LETTER = 0.06  # how long a caption stays when the voice has failed


class Synthesis:
    def __init__(self, voice: Voice, worker: Worker, pronouncer: Pronouncer) -> None:
        self._voice = voice
        self._worker = worker
        self._pronouncer = pronouncer
        self.failures = 0

    async def growing(self, text: str, pace: float) -> AsyncIterator[Speech]:
        """Ever more of the sound, until it is whole. What the voice fails to make is silence."""
        speech = Speech(np.zeros(0, "f"), HEARING_RATE, (), len(text) * READING_S_PER_LETTER)
        try:
            async for speech in self._made(text, pace):
                yield speech
        except Exception:
            log.exception("The voice failed, so a clause is only captioned")
            self.failures += 1
            yield _ended(speech, speech.to_come_s)

    async def whole(self, text: str, pace: float) -> Speech:
        return [speech async for speech in self._made(text, pace) if not speech.to_come_s][0]  # noqa: RUF015

    async def _made(self, text: str, pace: float) -> AsyncIterator[Speech]:
        pause_s = CLAUSE_PAUSE_S if text.endswith(",") else SENTENCE_PAUSE_S
        stream = self._voice.stream(self._pronouncer.spoken(text), pace)
        while (speech := await self._worker.run(lambda: next(stream))).to_come_s:
            yield replace(speech, to_come_s=speech.to_come_s + pause_s)
        yield _ended(speech, pause_s)


def _ended(speech: Speech, silence_s: float) -> Speech:
    samples = np.pad(speech.samples, (0, int(silence_s * speech.rate)))
    return replace(speech, samples=samples, to_come_s=0.0)
