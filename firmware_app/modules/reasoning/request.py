"""What every handler is given, and what it gives back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from firmware_app.contracts.identity import SpeakerCheck
from firmware_app.contracts.intents import Intent, Reading
from firmware_app.contracts.language.questions import Phrasing
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import FinalResponse, Scripted
from firmware_app.language import language

# Below this chance, an intent that acts at once gives way to the search and to small talk.
LEAST_CHANCE = 0.5
SURE_CHANCE = 0.9  # from which it also outranks a concern that the same words raise


@dataclass(frozen=True)
class Request:
    percept: Percept
    words: str  # all that was said, or one of several questions in it
    reading: Reading
    guarded: Scripted | None  # the settled response that the words need, if any
    response: FinalResponse
    dialogue_id: str = ""  # none when no partner but domain is to be asked
    speaker_check: SpeakerCheck = SpeakerCheck()  # noqa: RUF009 (frozen)
    awaits_staff: bool = False

    @cached_property
    def phrasing(self) -> Phrasing:
        return language.questions.phrasing(self.words)

    def wants(self, intent: Intent) -> bool:
        return self.reading.chances.get(intent, 0.0) >= LEAST_CHANCE

    def surely_wants(self, intent: Intent) -> bool:
        return self.reading.chances.get(intent, 0.0) >= SURE_CHANCE


# None passes the request on to the next one.
Handler: TypeAlias = Callable[[Request], Awaitable[Scripted | None]]
ReadIntent: TypeAlias = Callable[[str], Awaitable[Reading]]
