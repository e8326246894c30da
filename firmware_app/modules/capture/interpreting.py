"""Puts a visitor's words into the language that Usher thinks in."""

import asyncio
import logging
import threading
from dataclasses import dataclass

from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.translations import Translator
from firmware_app.language import language, phrasebooks

log = logging.getLogger(__name__)

LONGEST_WAIT_S = 12.0
MOST_WORDS = 50  # from the end, where the question usually is


@dataclass(frozen=True)
class Interpreting:
    spoken: tuple[str, ...]  # the languages that are turned on
    translator: Translator
    worker: Worker

    async def meaning(self, words: str, code: str) -> str:
        """It is "" if they could not be translated."""
        if set_phrase := phrasebooks[code].meaning_of(words):
            return set_phrase
        said, dropped = " ".join(words.split()[-MOST_WORDS:]), threading.Event()
        try:
            async with asyncio.timeout(LONGEST_WAIT_S):
                meant = await self.worker.run(
                    lambda: self.translator.translate([said], code, language.code, dropped.is_set)
                )
        except Exception:
            log.exception("A visitor's words could not be translated")
            return ""
        finally:
            dropped.set()
        return meant[0] if meant else ""
