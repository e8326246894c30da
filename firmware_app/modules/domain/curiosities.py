"""The venue's curiosities: facts that are told for pleasure, as against those that are needed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.extras import QUIZ_LENGTH, QuizQuestion
from firmware_app.contracts.knowledge import KnowledgeReader, TextModels, Vectors
from firmware_app.contracts.language.answers import MAX_WORDS
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.social import StatementKind
from firmware_app.contracts.state import Feeling
from firmware_app.contracts.storage import Store
from firmware_app.language import language
from firmware_app.modules.domain.examples import Examples, nearness
from firmware_app.modules.domain.search.catalogue import Catalogue

MAX_WEIGHED, MAX_KEPT = 5000, 200  # passages; both bound the time taken for a large library
# These cosines were set on scripts/bench/venues. A passage must be this near to the curious
# examples, and nearer to them by this much than to each other sort.
NEAR_FROM, LEAD_FROM = 0.25, 0.05
# A highlight has neither a quiz's number nor a visitor's interest to vouch for it.
HIGHLIGHT_FROM = 0.25  # its lead over the practical examples

LIKED_FROM = 0.2  # the sorter's score
JUDGED = 2  # of the curiosities that name what was liked
SURE = 0.0  # the judge's log odds


@dataclass(frozen=True)
class Found:
    passages: tuple[Passage, ...] = ()  # the most curious first
    highlights: tuple[Passage, ...] = ()
    questions: tuple[QuizQuestion, ...] = ()


class Curiosities:
    def __init__(self, store: Store, models: TextModels, worker: Worker) -> None:
        self._store = store
        self._models = models
        self._worker = worker
        sorts = (f"extras.examples.{sort}" for sort in ("curious", "practical", "grim"))
        self._examples = Examples(models.retriever, worker, *sorts)
        self._catalogue: Catalogue | None = None
        self._found = Found()

    async def found(self, catalogue: Catalogue) -> Found:
        """By the vectors that the search already has, so no passage goes through a model."""
        if catalogue is not self._catalogue:
            examples = await self._examples.embedded() if catalogue.shelves else []
            self._found = await self._store.read_knowledge(partial(_find, catalogue, examples))
            self._catalogue = catalogue
        return self._found

    async def about_liking(self, words: str, told: str, catalogue: Catalogue) -> Passage | None:
        """One that they have not been told, if the words say that they liked what it is about."""
        passages = (await self.found(catalogue)).passages
        if not passages or not await self._worker.run(lambda: self._likes(words)):
            return None
        # In "The keep was great", the praise does not name the Great Hall.
        naming = (word for word in language.text.topic_words(words) if not _is_praise(word))
        keys = {word: language.venue.name_key(word) for word in naming}
        named = [(thing, each) for each in passages if (thing := _named(keys, each))]
        # Once the steam engine has been told of, another engine is not what they liked.
        most = max((len(thing) for thing, _ in named), default=0)
        untold = [each for each in named if len(each[0]) == most and not is_told(each[1], told)]
        for thing, passage in untold[:JUDGED]:
            question = language.line("extras.about", thing=" ".join(thing))
            note = language.model_text.note(passage, None, None)
            if await self._worker.run(partial(self._models.judge.score, question, note)) >= SURE:
                return passage
        return None

    def _likes(self, words: str) -> bool:
        scores = self._models.sorter.scores(words)
        rivals = scores[StatementKind.DISLIKE], scores[StatementKind.DESIRE]
        return scores[StatementKind.LIKE] >= max(LIKED_FROM, *rivals)


def is_told(passage: Passage, told: str) -> bool:
    """Any sentence of it."""
    sentences = language.text.split_sentences(passage.text)
    return any(sentence in told for sentence in sentences)


def _is_praise(word: str) -> bool:
    return language.hearing.read_feeling(word).feeling is not Feeling.NEUTRAL


def _named(keys: Mapping[str, frozenset[str]], passage: Passage) -> list[str]:
    """Those of the visitor's words that name what it is about, which its opening says."""
    heading = passage.heading.rpartition(" > ")[2]
    key = language.venue.name_key(f"{heading} {language.text.split_sentences(passage.text)[0]}")
    return [word for word, own in keys.items() if own & key]


def _find(catalogue: Catalogue, examples: list[Vectors], reader: KnowledgeReader) -> Found:
    leads = _leads(catalogue, examples)
    numbers = sorted(leads, key=lambda number: -leads[number])[:MAX_KEPT]
    read = catalogue.passages(reader, {n + step for n in numbers for step in (-1, 0, 1)})
    suitable = {
        read[n].text: n
        for n in numbers
        if n in read and _can_be_told(read[n], read.get(n - 1), read.get(n + 1))
    }.values()
    passages = tuple(read[n] for n in suitable)
    highlights = tuple(read[n] for n in suitable if leads[n] >= HIGHLIGHT_FROM)
    made = (language.memory.quiz_question(each, catalogue.day.year) for each in passages)
    questions = tuple(filter(None, made))
    return Found(passages, highlights, questions if len(questions) >= QUIZ_LENGTH else ())


def _leads(catalogue: Catalogue, examples: list[Vectors]) -> dict[int, float]:
    """By number, how much more curious than practical each is. A short document comes first."""
    leads: dict[int, float] = {}
    room = MAX_WEIGHED
    for shelf in sorted(catalogue.shelves, key=lambda shelf: len(shelf.document.ids)):
        if shelf.vectors is None or not room:
            continue
        vectors = shelf.vectors[:room]
        room -= len(vectors)
        curious, practical, grim = nearness(vectors, examples)
        is_curious = curious >= np.maximum(NEAR_FROM, np.maximum(practical, grim) + LEAD_FROM)
        lead = curious - practical
        leads |= {shelf.document.ids[row]: float(lead[row]) for row in np.flatnonzero(is_curious)}
    return leads


def _can_be_told(passage: Passage, before: Passage | None, after: Passage | None) -> bool:
    """Whole and by itself. One that is qualified would need more than its own words."""

    def is_beside(other: Passage) -> bool:
        return (other.document, other.paragraph) == (passage.document, passage.paragraph)

    if passage.kind is not Kind.TEXT or passage.subject or len(passage.text.split()) > MAX_WORDS:
        return False
    sentences = language.text.split_sentences(passage.text)
    sentences += [after.text] if after and is_beside(after) else []
    if any(map(language.text.qualifies, sentences)):
        return False
    return language.memory.stands_apart(passage.text, not (before and is_beside(before)))
