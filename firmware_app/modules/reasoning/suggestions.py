"""Things to ask. Usher has asked itself each, and answered from the passage it came from."""

import itertools
from collections.abc import Awaitable, Callable, Mapping, Sequence

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.goals import Offers
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import Askable, Askables, Facts
from firmware_app.contracts.prompt import Question
from firmware_app.contracts.response import Aside, Move, Scripted
from firmware_app.contracts.runtime import Partner
from firmware_app.language import language

MAX_SUGGESTIONS = 9
SPOKEN_FROM_FIRST = 3  # those on the screen when a visit begins


class Suggestions:
    def __init__(
        self,
        domain: Partner,
        answer: Callable[[str], Awaitable[Scripted | None]],
        own: Sequence[str],
        translate: Callable[[Sequence[str]], Awaitable[Mapping[str, Mapping[str, str]]]],
    ) -> None:
        """The operator's `own` are offered as they are, in place of any others."""
        self._domain = domain
        self._answer, self._translate = answer, translate
        self._own = self._questions = tuple(own)
        self._edition = ""
        self._is_answered: dict[Askable, bool] = {}
        self._offers = itertools.count()
        self._events: tuple[Passage, ...] = ()
        self._events_for: tuple[str, Askable] | None = None

    async def find(self) -> Offers:
        """Tries at most one new question, so that a visitor's never waits for long behind it."""
        found = await self._domain.ask("questions", Askables, dialogue_id="")
        events = await self._on_today(found)
        if self._own:
            return Offers(self._own, False, events, await self._translate(self._own))
        if found.edition != self._edition:
            self._edition, self._is_answered = found.edition, {}
        tried = self._is_answered
        in_play = [each for each in found.best_first if tried.get(each, True)][:MAX_SUGGESTIONS]
        untried = next((each for each in in_play if each not in tried), None)
        if untried:
            tried[untried] = await self._try(untried)
        self._questions = tuple(each.question for each in in_play if tried.get(each))
        return Offers(
            self._questions, bool(untried), events, await self._translate(self._questions)
        )

    def with_example(self, opener: Aside) -> str:
        """Someone who stands silent may not know what there is to ask."""
        first = self._questions[:SPOKEN_FROM_FIRST]
        if opener.text != language.line("memory.common.offer") or not first:
            return opener.text
        question = first[next(self._offers) % len(first)]
        return f"{opener.text} {language.line('answers.for_example', question=question)}"

    async def _on_today(self, found: Askables) -> tuple[Passage, ...]:
        """Domain is asked again only when its answer has changed, as asking may run a search."""
        words = language.line("answers.on_today")
        askable = next((each for each in found.best_first if each.question == words), None)
        if not askable:
            return ()
        if self._events_for != (found.edition, askable):
            question = Question(words, intent=Intent.WHATS_ON)
            facts = await self._domain.ask("look_up", Facts, dialogue_id="", question=question)
            sources = (source for fact in facts.best_first[:1] for source in fact.sources)
            self._events = tuple(
                each for each in sources if each.kind is Kind.EVENT and each.text in askable.answers
            )
            self._events_for = found.edition, askable
        return self._events

    async def _try(self, askable: Askable) -> bool:
        if language.memory.asked_in(askable.question):
            return False
        answer = await self._answer(askable.question)
        if not answer or answer.move is not Move.INFORM:
            return False
        return any(source.text in askable.answers for source in answer.sources)
