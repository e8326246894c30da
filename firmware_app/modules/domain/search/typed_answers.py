"""Decides whether an answer that the operator typed takes the place of what the documents say."""

from datetime import datetime, time
from functools import partial

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import Fact, TextModels
from firmware_app.contracts.runtime import Worker
from firmware_app.language import language
from firmware_app.modules.domain import places
from firmware_app.modules.domain.opening import WEEK_DAYS
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query

NEAREST = 4  # wordings, by meaning, that the ranker reads
NEAR_FROM = 0.3  # the least likeness of their vectors
SETTLED = (
    0.85  # the chance from which a typed answer that the search has found is not weighed again
)

# All of these are log odds.
WORTH_JUDGING = -4.0  # by the ranker, which keeps the slow judge out of most turns
ANSWERS_BOTH = -1.0  # by the ranker: the documents' fact would also answer the operator's question
# By the judge: where the documents give nothing, that fact, or some other fact.
WINS, WINS_OVER_ITS_OWN, WINS_OVER_ANOTHER = 0.0, -2.5, 1.0


def with_the_same_gist(words: str, catalogue: Catalogue) -> Passage | None:
    """It needs no model."""
    return catalogue.typed_by_gist.get(language.questions.gist(words))


def fits(query: Query, typed: Passage) -> bool:
    """What was taught for a three-year-old or for Mondays is not for other ages or days."""
    questions, taught = language.questions, typed.question
    is_opposite = questions.are_opposites(taught, query.whole)
    return not is_opposite and questions.particulars(taught) <= questions.particulars(query.whole)


async def overruling(
    query: Query, found: Fact | None, catalogue: Catalogue, models: TextModels, worker: Worker
) -> Passage | None:
    """`found` is what the documents would have said.

    A correction is often as terse as "No, sorry", which the models take for no answer. So less is
    asked of it where it was typed against the very fact that the documents would give."""
    asked = query.for_models

    def likeliest() -> tuple[Passage, float] | None:
        near = catalogue.nearest_typed(models.retriever.embed([asked])[0], NEAR_FROM)
        near = [each for each in near if _is_of_the_same_hours(each, query, found, catalogue)]
        near = [each for each in near if fits(query, each) and each.text not in query.told]
        if not (near := near[:NEAREST]):
            return None
        odds = models.ranker.scores(asked, [_note(each, catalogue) for each in near])
        typed = near[odds.index(max(odds))]
        notes = [_note(each, catalogue) for each in found.sources[:2]] if found else []
        if notes and max(models.ranker.scores(typed.question, notes)) >= ANSWERS_BOTH:
            return typed, WINS_OVER_ITS_OWN
        return (typed, WINS_OVER_ANOTHER if found else WINS) if max(odds) >= WORTH_JUDGING else None

    if not (catalogue.typed and (best := await worker.run(likeliest))):
        return None
    typed, needed = best
    odds = await worker.run(partial(models.judge.score, asked, _note(typed, catalogue)))
    return typed if odds >= needed else None


def _is_of_the_same_hours(
    typed: Passage, query: Query, found: Fact | None, catalogue: Catalogue
) -> bool:
    """The models take the shop's hours, or Sunday's, for the venue's usual ones. Names and days
    tell them apart."""
    if not (found and (found.kind is Kind.HOURS or query.intent is Intent.HOURS)):
        return True
    midnight, asked = datetime.combine(catalogue.day, time.min), typed.question
    taught = language.questions.sought(asked, asked, midnight, catalogue.diary.region)
    if query.sought.names_another_day and not taught.names_another_day:
        named, covered = map(language.questions.particulars, (query.whole, typed.text))
        if _depends_on_the_day(found) and not frozenset() < named <= covered:
            return False
    if found.kind is Kind.HOURS:
        return places.is_name_of(taught.hours.key, found.subject, catalogue)

    # Prose has no subject, so its words must show whose hours it gives.
    def names_a_part(key: frozenset[str], text: str) -> bool:
        return key <= language.venue.name_key(text) and not places.is_name_of(key, "", catalogue)

    told = " ".join([found.text, *(f"{each.heading} {each.question}" for each in found.sources)])
    wanted = query.sought.hours.key
    return (
        not names_a_part(wanted, told)
        or names_a_part(taught.hours.key, told)
        or names_a_part(wanted, f"{typed.question} {typed.text}")
    )


def _depends_on_the_day(found: Fact) -> bool:
    """Hours that are the same every day are corrected for every day."""
    if found.kind is not Kind.HOURS:
        return any(each.isalpha() for each in language.questions.particulars(found.text))
    return any(
        0 < len(when.weekdays) < WEEK_DAYS or when.first_day or when.last_day or when.holiday
        for source in found.sources
        for when in source.when
    )


def _note(passage: Passage, catalogue: Catalogue) -> str:
    return language.model_text.note(passage, catalogue.place(passage.subject), None)
