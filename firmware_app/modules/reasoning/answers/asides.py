"""Finds the words for what Usher raises unasked, and keeps it from repeating itself."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from firmware_app.contracts.control import GoalFailed
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.extras import Extra, Quiz
from firmware_app.contracts.knowledge import Fact, Facts
from firmware_app.contracts.prompt import Question
from firmware_app.contracts.response import Aside, FinalResponse, Motive, Origin, Scripted
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.social import Occasion, Weight
from firmware_app.contracts.storage import Noted
from firmware_app.language import language
from firmware_app.modules.reasoning.answers.quiz import QuizAnswers
from firmware_app.modules.reasoning.answers.variety import varied
from firmware_app.modules.reasoning.last_replies import LastReplies
from firmware_app.modules.reasoning.plain import say
from firmware_app.modules.reasoning.request import Request


@dataclass(frozen=True)
class Worded:
    aside: Aside  # as it is to be said, with the one extra that it is, if any
    sources: tuple[Passage, ...] = ()
    quiz: Quiz | None = None

    @property
    def is_private(self) -> bool:
        """Its words, or its source, would tell the log what the visitor likes."""
        return Extra.LIKED in self.aside.extras

    def origin(self, identified: bool) -> Origin:
        if self.is_private:
            return Origin.PERSONAL
        if self.aside.extras or self.aside.motive in (Motive.OPERATOR, Motive.OFFER):
            return Origin.PUBLIC
        return Origin.PERSONAL if identified else Origin.FREE

    def ending(self, reply: Scripted) -> Scripted:
        """The reply as the next turn is to see it, so that "Yes" or "Tell me more" can follow."""
        if not self.sources:
            return replace(reply, quiz=self.quiz)
        return replace(reply, sources=self.sources, asked=Question(self.sources[0].text))


class Asides:
    def __init__(
        self,
        domain: Partner,
        user_state: Partner,
        quiz: QuizAnswers,
        replies: LastReplies,
        forbids: Callable[[str], bool],
    ) -> None:
        self._domain = domain
        self._user_state = user_state
        self._quiz = quiz
        self._replies = replies
        self._forbids = forbids
        self._highlights = itertools.count()

    async def first_of(
        self, asides: Iterable[Aside], dialogue: str = "", words: str = "", reply: str = ""
    ) -> Worded | None:
        """The first that has something new to say after the visitor's words and this reply."""
        said = f"{self._replies.all_said} {reply}"
        for aside in asides:
            for extra in aside.extras:
                with contextlib.suppress(GoalFailed):  # a reply matters more than what follows it
                    if found := await self._extra(extra, aside.motive, dialogue, words, said):
                        return found
            is_allowed = aside.motive is Motive.OPERATOR or not self._forbids(aside.text)
            if aside.text and is_allowed and not _is_covered(aside, said, words):
                return Worded(Aside(aside.text, aside.motive))
        return None

    def add(
        self, found: Worded, reply: Scripted, response: FinalResponse, identified: bool
    ) -> bool:
        """Whether it was added. The model's words are known only now, and may leave it no room."""
        said = response.text
        if (
            said.endswith("?")
            or language.hearing.sympathises(said)
            or _is_covered(found.aside, said)
        ):
            return False
        if found.aside.extras:
            self._replies.note(response, found.ending(reply))
        say(found.aside.text, response, found.origin(identified))
        return True

    async def note(self, occasion: Occasion, due: Sequence[Aside], request: Request) -> Occasion:
        """Tells the social mind of a turn that is certain, and of what it need no longer raise.

        Hardship is looked for only now, so that the reply does not wait for it."""
        dialogue, words = request.dialogue_id, request.words
        if occasion.weight is Weight.LIGHT and not occasion.given:
            with contextlib.suppress(GoalFailed):
                read = await self._domain.ask(
                    "hardship", Occasion, dialogue_id=dialogue, words=words
                )
                leaves_room = occasion.leaves_room and read.leaves_room
                occasion = replace(occasion, weight=read.weight, leaves_room=leaves_room)
        said = f"{self._replies.all_said} {request.response.text}"
        covered = tuple(each.text for each in due if _is_covered(each, said, words))
        await self._note(dialogue, replace(occasion, covered=covered))
        return occasion

    async def note_opener(self, found: Worded, response: FinalResponse) -> None:
        for extra in found.aside.extras:
            await response.committed.wait()
            await self._note("", Occasion(given=extra))

    async def _note(self, dialogue: str, occasion: Occasion) -> None:
        with contextlib.suppress(GoalFailed):
            await self._user_state.ask(
                "note_occasion", Noted, dialogue_id=dialogue, occasion=occasion
            )

    async def _extra(
        self, extra: Extra, motive: Motive, dialogue: str, words: str, said: str
    ) -> Worded | None:
        if extra is Extra.QUIZ:
            if not (questions := await self._quiz.questions(dialogue)):
                return None
            offer = Aside(varied("extras.quiz.offers", said), motive, (extra,))
            return Worded(offer, quiz=Quiz(questions, is_offer=True))
        for fact in await self._facts(extra, dialogue, words, said):
            point = " ".join(source.text for source in fact.sources)
            if not (self._forbids(fact.text) or language.memory.repeats(point, said)):
                text = f"{varied(f'extras.lead_ins.{extra}', said)} {fact.text}"
                return Worded(Aside(text, motive, (extra,)), fact.sources)
        return None

    async def _facts(self, extra: Extra, dialogue: str, words: str, said: str) -> Sequence[Fact]:
        ask = self._domain.ask
        if extra is Extra.LIKED:
            found = await ask("liked", Facts, dialogue_id=dialogue, words=words, told=said)
            return found.best_first
        if extra is Extra.EVENT:
            return (await ask("starting_soon", Facts, dialogue_id=dialogue)).best_first
        facts = (await ask("highlights", Facts, dialogue_id=dialogue, told=said)).best_first
        first = next(self._highlights) % len(facts) if facts else 0
        return facts[first:] + facts[:first]


def _is_covered(aside: Aside, said: str, words: str = "") -> bool:
    """A visitor's question covers nothing, since the aside may be its only answer."""
    if not aside.text or aside.motive is Motive.GREETING:
        return False
    sentences = language.text.split_sentences(words)
    stated = " ".join(each for each in sentences if not language.questions.is_question(each))
    return language.memory.repeats(aside.text, f"{said}\n\n{stated}")
