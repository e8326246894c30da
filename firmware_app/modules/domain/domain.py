"""Domain's goal and MCP tools: facts, places, what can be done where, house rules and names."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Goal
from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.engines import Expected
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.extras import QuizQuestions
from firmware_app.contracts.intents import Intent, Reading
from firmware_app.contracts.knowledge import (
    Askables,
    Fact,
    Facts,
    KnowledgeReader,
    Leaning,
    PlaceLocation,
    Possibilities,
    Taught,
    TextModels,
    Vocabulary,
)
from firmware_app.contracts.prompt import Question
from firmware_app.contracts.runtime import Clock, Events, Worker
from firmware_app.contracts.social import Occasion, Weight
from firmware_app.contracts.storage import Noted, Store
from firmware_app.contracts.translations import Translated
from firmware_app.language import language
from firmware_app.modules.domain import (
    direct_answers,
    events,
    likely_openings,
    notices,
    overview,
    places,
    questions,
    schedule,
    tickets,
)
from firmware_app.modules.domain.curiosities import Curiosities, is_told
from firmware_app.modules.domain.hardship import Hardship
from firmware_app.modules.domain.hours import ONLY_OFFERED
from firmware_app.modules.domain.own_words import OwnWords
from firmware_app.modules.domain.search import choosing, indexing, typed_answers
from firmware_app.modules.domain.search.catalogue import Catalogue, refreshed
from firmware_app.modules.domain.search.query import Query, understand
from firmware_app.modules.domain.search.ranking import Candidate, Search

log = logging.getLogger(__name__)

MAX_LOGGED_CHARACTERS = 200
SOON = timedelta(hours=2)  # for an event to be worth bringing up
MAX_HIGHLIGHTS = 8


class Domain:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        models: TextModels,
        worker: Worker,
        directions: Mapping[str, float],
        links: Mapping[str, str] | None = None,
        region: Callable[[], str] = str,
        events: Events | None = None,
        also: Sequence[str] = (),
    ) -> None:
        self._also = also
        self._own_words = OwnWords(models, worker)
        self._store = store
        self._clock = clock
        self._models = models
        self._worker = worker
        self._directions = directions
        self._links = links or {}
        self._region = region
        self._events = events
        self._search = Search(store, models, worker)
        self._curiosities = Curiosities(store, models, worker)
        self._hardship = Hardship(models.embedder, worker)
        self._catalogue: Catalogue | None = None
        self._read_notices: tuple[Catalogue | None, list[notices.Notice]] = None, []
        self.tools = (
            *(self.look_up, self.more, self.place, self.affordances, self.rules),
            *(self.vocabulary, self.leaning, self.unanswered, self.questions),
            *(self.taught, self.in_documents, self.translated),
            *(self.liked, self.highlights, self.starting_soon, self.quiz, self.hardship),
        )

    async def pursue(self, goal: Goal[Any]) -> object:
        if not isinstance(goal, goals.ListLikelyOpenings):
            raise TypeError(goal)
        catalogue = await self.catalogue()
        await self._curiosities.found(catalogue)  # while nobody is waiting for them
        await self._hardship.examples.embedded()
        self._own_words.keep_only([p for each in catalogue.in_their_words.values() for p in each])
        for passages in list(catalogue.in_their_words.values()):
            await self._own_words.prepare(passages)
        return await self._store.read_knowledge(
            lambda reader: likely_openings.likely(catalogue, reader)
        )

    async def look_up(self, dialogue_id: str, question: Question) -> Facts:
        """Give the facts that may answer a question, with their sources and confidence."""
        catalogue = await self.catalogue()
        query, facts = await self._found(question, catalogue)
        if query.intent is Intent.OVERVIEW and not query.told:
            facts = overview.with_the_name(facts, catalogue)
        facts = await self._corrected(query, facts, catalogue)
        if posted := self._notices(catalogue):
            judge = partial(self._judge_notice, query)
            facts = await notices.governed(facts, query, posted, catalogue.day, judge)
        known = self._directions, self._links
        placed = (places.placed(fact, query, catalogue, *known) for fact in facts.best_first)
        facts = replace(facts, best_first=tuple(placed))
        if any(each.is_about(query.whole) for each in posted):
            return facts
        theirs = catalogue.in_their_words.get(question.language, [])
        return await self._own_words.preferred(facts, query, theirs)

    async def translated(self, dialogue_id: str, language: str, texts: list[str]) -> Translated:
        """Give those of the venue's sentences and names that have a checked translation."""
        job = self._store.read_knowledge(lambda reader: reader.translated(language, texts))
        return Translated(await job)

    async def in_documents(self, dialogue_id: str, question: Question) -> Facts:
        """Give the fact that would answer if the operator had typed no answer and no notice."""
        _, facts = await self._found(question, (await self.catalogue()).without_typed)
        return Facts(tuple(each for each in facts.best_first[:1] if each.is_likely))

    async def taught(self, dialogue_id: str, words: str) -> Taught:
        """Say whether the operator has typed an answer to a question with these key words."""
        return Taught(bool(typed_answers.with_the_same_gist(words, await self.catalogue())))

    async def more(self, dialogue_id: str, question: Question) -> Facts:
        """Give what follows the last passage that was told, or else another answer."""
        catalogue = await self.catalogue()
        following = await self._store.read_knowledge(
            lambda reader: overview.what_follows(question.told, catalogue, reader)
        )
        return Facts((following,)) if following else await self.look_up(dialogue_id, question)

    async def place(self, dialogue_id: str, name: str) -> PlaceLocation:
        """Give a place's class, relations, step-free route, picture, link and direction."""
        return places.whereabouts(name, await self.catalogue(), self._directions, self._links)

    async def affordances(self, dialogue_id: str, place: str) -> Possibilities:
        """Give what one can do at a place, or with "" anywhere, and whether one can now."""
        return places.possibilities(place, await self.catalogue(), self._clock.local())

    async def rules(self, dialogue_id: str) -> Facts:
        """Give the house rules."""
        rules = (await self.catalogue()).of_kind(Kind.RULE)
        return Facts(tuple(Fact(rule.text, (rule,), 1.0, Kind.RULE) for rule in rules))

    async def vocabulary(self, dialogue_id: str) -> Vocabulary:
        """Give the venue's distinctive names."""
        return Vocabulary((await self.catalogue()).names.best_first)

    async def expected(self) -> Expected:
        """Capture asks this single-shot, not over MCP."""
        return (await self.catalogue()).names.expected

    async def questions(self, dialogue_id: str) -> Askables:
        """Give questions that the documents look able to answer."""
        catalogue, now = await self.catalogue(), self._clock.local()
        posted = self._notices(catalogue)
        return await self._store.read_knowledge(
            lambda reader: questions.askable(catalogue, reader, now, posted)
        )

    async def liked(self, dialogue_id: str, words: str, told: str = "") -> Facts:
        """Give an untold curiosity about something that the words say was enjoyed."""
        found = await self._curiosities.about_liking(words, told, await self.catalogue())
        return await self._unprompted([found] if found else [])

    async def highlights(self, dialogue_id: str, told: str = "") -> Facts:
        """Give the best of the venue's curiosities that have not been told."""
        passages = (await self._curiosities.found(await self.catalogue())).highlights
        untold = [each for each in passages if not is_told(each, told)]
        return await self._unprompted(untold[:MAX_HIGHLIGHTS])

    async def starting_soon(self, dialogue_id: str) -> Facts:
        """Give the next event, if it starts within two hours."""
        listed, now = (await self.catalogue()).of_kind(Kind.EVENT), self._clock.local()
        posted = self._notices(await self.catalogue())
        listed = [each for each in listed if not notices.touches(posted, each, now.date())]
        starts = ((schedule.next_start(each, now), each) for each in listed)
        soon = [each for start, each in starts if start and now < start <= now + SOON]
        return Facts((fact,) if (fact := events.next_up(soon, now)) else ())

    async def quiz(self, dialogue_id: str) -> QuizQuestions:
        """Give the quiz questions that the documents make, or none if they make too few."""
        return QuizQuestions((await self._curiosities.found(await self.catalogue())).questions)

    async def leaning(self, dialogue_id: str, words: str) -> Leaning:
        """Say whether words are more like a request to a venue or like small talk."""
        return Leaning(2 * (await self._read(words)).to_documents - 1)

    async def hardship(self, dialogue_id: str, words: str) -> Occasion:
        """Say whether words tell of the visitor's illness or other trouble."""
        is_heavy = await self._hardship.is_in(language.model_text.question(words))
        return Occasion(Weight.UNEASY, leaves_room=False) if is_heavy else Occasion()

    async def unanswered(self, dialogue_id: str, question: str) -> Noted:
        """Keep a question for the operator, without what could say who asked it."""
        question = language.safety.anonymised(question, (await self.expected()).words)
        try:
            await self._store.log_unanswered(question[:MAX_LOGGED_CHARACTERS])
        except UsherError as error:  # a full disk must not stop the conversation
            log.warning("%s", error)
            return Noted(kept=False)
        return Noted(kept=True)

    async def understand(
        self, question: Question, catalogue: Catalogue
    ) -> tuple[Query, Facts | None]:
        """The facts are given if the question needs no search."""
        now = self._clock.local()
        intent = question.intent or (await self._read(question.text)).intent

        def job(reader: KnowledgeReader) -> tuple[Query, Facts | None]:
            query = understand(
                question, intent, reader, catalogue.names, now, catalogue.diary.region
            )
            return query, direct_answers.facts(query, catalogue, now)

        return await self._store.read_knowledge(job)

    async def search(self, query: Query, catalogue: Catalogue) -> list[Candidate]:
        return await self._search.ranked(query, catalogue, self._clock.local())

    async def judge(self, query: Query, ranked: Sequence[Candidate]) -> list[Candidate]:
        judged = await self._search.judged(query, ranked)
        if self._events and (passages := sum(each.is_judged for each in judged)):
            self._events("judged", self._clock.monotonic(), passages=passages)
        return judged

    async def _found(self, question: Question, catalogue: Catalogue) -> tuple[Query, Facts]:
        query, facts = await self.understand(question, catalogue)
        if not facts:
            ranked = await self.judge(query, await self.search(query, catalogue))
            facts = await self._facts(query, ranked, catalogue) if ranked else Facts()
        return query, facts

    async def _corrected(self, query: Query, facts: Facts, catalogue: Catalogue) -> Facts:
        found = next((each for each in facts.best_first[:1] if each.is_likely), None)
        if found and found.sources and all(each.is_typed for each in found.sources):
            if found.confidence >= typed_answers.SETTLED:
                return facts
            found = None
        typed = await typed_answers.overruling(query, found, catalogue, self._models, self._worker)
        now = self._clock.local()
        return Facts((choosing.fact_of(typed, query, 1.0, catalogue, now),)) if typed else facts

    def _notices(self, catalogue: Catalogue) -> list[notices.Notice]:
        if self._read_notices[0] is not catalogue:
            self._read_notices = catalogue, notices.current(catalogue, self._clock.local())
        return self._read_notices[1]

    async def _judge_notice(self, query: Query, notice: Passage) -> float:
        note = language.model_text.note(notice, None, None)
        return await self._worker.run(partial(self._models.judge.score, query.for_models, note))

    async def _unprompted(self, passages: Sequence[Passage]) -> Facts:
        """For Usher to bring up by itself, and so without what a notice may have outdated."""
        posted, today = self._notices(await self.catalogue()), self._clock.local().date()
        safe = (each for each in passages if not notices.touches(posted, each, today))
        return Facts(tuple(Fact(each.text, (each,), 1.0) for each in safe))

    async def _facts(
        self, query: Query, ranked: Sequence[Candidate], catalogue: Catalogue
    ) -> Facts:
        """The models find the hours or the prices that are meant. The sums are done by rule."""
        best, now = ranked[0], self._clock.local()
        if query.intent is Intent.HOURS and best.passage.kind is Kind.HOURS and not query.told:
            subjects, asked = [best.passage.subject], query.sought.subject_key
            # The whole venue's hours may not be those of a part of it that the note does not name.
            is_a_part = not best.passage.subject and not asked <= language.venue.name_key(best.note)
            chance = min(best.chance, ONLY_OFFERED) if is_a_part else best.chance
            return direct_answers.opening_hours(subjects, query, catalogue, now, chance)
        if not query.told and (price := tickets.worked_out(query, ranked, catalogue)):
            return Facts((price,))
        return choosing.facts_from(query, ranked, catalogue, now)

    async def _read(self, words: str) -> Reading:
        return await self._worker.run(lambda: self._models.intents.read(words))

    async def catalogue(self) -> Catalogue:
        """Looks for changes every time, so that they reach a running appliance."""
        day, model = self._clock.local().date(), indexing.vector_name(self._models.retriever)
        region = self._region()
        catalogue = self._catalogue = await self._store.read_knowledge(
            lambda reader: refreshed(self._catalogue, reader, day, model, region, self._also)
        )
        return catalogue
