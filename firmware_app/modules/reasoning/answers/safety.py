"""Safe conduct in public: what gets a settled response, and what may never be said."""

from functools import cached_property

from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.knowledge import Embedder, Vectors
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import Move, Scripted
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.settings import Conduct
from firmware_app.language import language
from firmware_app.modules.reasoning.written_lines import WrittenLines

# From this cosine on, the words are about a banned topic. In a trial of 11 topics it caught 16 of
# 30 indirect remarks, with 4 false alarms in about 15,000 pairs of a topic and an innocent line.
TOPIC_LIKENESS = 0.4
_REFUSED = (Concern.ABUSE, Concern.HARMFUL, Concern.INSTRUCTION)


class SafetyAnswers:
    def __init__(self, settings: Conduct, embedder: Embedder, worker: Worker) -> None:
        self._settings = settings
        self._embedder = embedder
        self._worker = worker
        if settings.banned_topics:  # embedded now, so that the first visitor does not wait for them
            worker.start(lambda: self._topics)

    def emergency_reply(self, kind: Concern | None, in_their_language: str) -> Scripted:
        kindness = language.lines("talk.self_harm") if kind is Concern.SELF_HARM else ()
        first = [in_their_language] if in_their_language else kindness
        return Scripted(" ".join([*first, self._settings.emergency_message]), Move.ALERT)

    async def respond(self, percept: Percept, lines: WrittenLines) -> Scripted | None:
        """The settled response that these words need, if they need one."""
        if (concern := percept.concern) and concern in _REFUSED:
            return Scripted(lines.next(concern), Move.REFUSE, to_abuse=percept.abusive)
        if self._names_banned_topic(percept.text) or await self._means_banned_topic(percept.text):
            return Scripted(lines.next("banned_topic"), Move.REFUSE)
        return Scripted(lines.next(concern), Move.CHAT) if concern is Concern.ASKS_IF_AI else None

    def forbids(self, text: str) -> bool:
        """Whether Usher itself must not say this. Any thread may ask."""
        return language.safety.is_forbidden(text) or self._names_banned_topic(text)

    def _names_banned_topic(self, text: str) -> bool:
        return any(language.safety.mentions(text, topic) for topic in self._settings.banned_topics)

    async def _means_banned_topic(self, text: str) -> bool:
        def likeness() -> float:
            [vector] = self._embedder.embed([language.text.plain(text)])
            return float((self._topics @ vector).max())

        has_topics = bool(self._settings.banned_topics)
        return has_topics and await self._worker.run(likeness) >= TOPIC_LIKENESS

    @cached_property
    def _topics(self) -> Vectors:
        topics = self._settings.banned_topics
        return self._embedder.embed([language.line("models.banned_topic", topic=t) for t in topics])
