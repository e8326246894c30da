"""The models, as the modules see them. Each belongs to one worker thread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from firmware_app.contracts.prompt import Message
from firmware_app.contracts.speech import Samples, Speech

VAD_WINDOW = 512  # samples at HEARING_RATE: 32 ms
ECHO_FRAME = 160  # 10 ms


class EchoCanceller(Protocol):
    def process(self, near: Samples, far: Samples) -> tuple[Samples, Samples]:
        """A frame from the microphone, less the echo of what the loudspeaker was given.

        It comes twice: with the least echo, to tell whether anyone speaks, and with the least
        harm to their voice, to tell what they say."""


class VoiceDetector(Protocol):
    def is_speech(self, window: Samples) -> bool: ...


@dataclass(frozen=True)
class Transcript:
    text: str
    confidence: float  # the mean of its tokens' probabilities
    weakest: float = 1.0  # and the least of them
    ending: float = 1.0  # the least of the last two, which hold the last word and any full stop
    rivals: tuple["Transcript", ...] = ()  # other readings that sound nearly as likely
    behind: float = 0.0  # for a rival, by how much in log odds
    # If a second model has heard it: that one's mean, and the share of the words that it disputed.
    second_confidence: float | None = None
    disputed: float = 0.0
    language: str = ""  # its code, if it is not the one that Usher thinks in


@dataclass(frozen=True)
class Expected:
    """What the venue's documents lead one to expect."""

    names: tuple[str, ...] = ()
    words: frozenset[str] = frozenset()


class Recogniser(Protocol):
    def transcribe(
        self, samples: Samples, names: Sequence[str], cancelled: Callable[[], bool]
    ) -> Transcript:
        """The names are ones that the speaker is likely to use."""


class SecondHearing(Protocol):
    text: str  # in lower case, with numbers in words and no punctuation
    confidence: float  # the mean of its tokens' probabilities

    def fits(self, texts: Sequence[str]) -> list[float]:
        """For each text, written in the same way, the log of the chance that it was said."""


class SecondRecogniser(Protocol):
    def hear(self, samples: Samples, cancelled: Callable[[], bool]) -> SecondHearing | None:
        """None if it was cancelled."""


class OtherRecogniser(Protocol):
    def language_of(self, samples: Samples) -> str:
        """Its code."""

    def transcribe_in(
        self, code: str, samples: Samples, cancelled: Callable[[], bool]
    ) -> Transcript: ...


class RoomFilter(Protocol):
    def dried(self, samples: Samples) -> Samples:
        """With less of the room's ringing."""


class SentenceModel(Protocol):
    def log_odds(self, text: str) -> float:
        """That these words are all that a visitor means to say, and not only its beginning."""


@dataclass(frozen=True)
class Hearers:
    """They share one worker thread."""

    recogniser: Recogniser
    sentences: SentenceModel
    second: SecondRecogniser | None = None
    room: RoomFilter | None = None
    others: OtherRecogniser | None = None


class Talker(Protocol):
    tokens_read: int  # of prompts, in all

    def count_tokens(self, messages: Sequence[Message]) -> int:
        """The length of the prompt. Safe on any thread: it reads only the vocabulary."""

    def count_text(self, text: str) -> int:
        """In tokens. Safe on any thread too."""

    def read_ahead(self, messages: Sequence[Message], cancelled: Callable[[], bool]) -> None:
        """Forget all but these messages, and read them up to where the visitor's words will go.

        If the last is the visitor's, their words go on from it."""

    def keep_only(self, messages: Sequence[Message]) -> None:
        """Forget all but how these messages begin. With none, also wipe the memory that held it."""

    def reply(
        self,
        messages: Sequence[Message],
        begun: str,
        temperature: float,
        cancelled: Callable[[], bool],
    ) -> Iterator[str]:
        """Yield the text that follows `begun` in the reply, one piece a token."""


class Voice(Protocol):
    fingerprint: str  # it differs for any voice that sounds different

    def stream(self, text: str, pace: float) -> Iterator[Speech]:
        """The same speech again and again, each time with more of its sound, until it is whole."""


class OtherVoices(Protocol):
    def speak(self, text: str, code: str, pace: float) -> Speech: ...
