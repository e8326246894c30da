"""Turns the weighed passages into whole answers, and finds those that fit a question equally."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.knowledge import Fact, Facts
from firmware_app.contracts.language.answers import MAX_WORDS, within_limit
from firmware_app.contracts.language.model_text import LINE_WORDS, runs_on
from firmware_app.contracts.language.questions import Form
from firmware_app.language import language
from firmware_app.modules.domain import events, places, schedule
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query
from firmware_app.modules.domain.search.ranking import Candidate

MAX_CHOICES = 3
ALSO_FROM = 0.7  # the chance at which a second passage is said too
BESIDE_FROM = 0.55  # the same, for the sentence before or after
_MUST_CHOOSE = (Kind.PLACE, Kind.ROUTE, Kind.HOURS, Kind.EVENT)


def facts_from(
    query: Query, ranked: Sequence[Candidate], catalogue: Catalogue, now: datetime
) -> Facts:
    equals, best = _rivals(query, ranked, catalogue), ranked[0]
    if equals and best.passage.kind is Kind.EVENT and query.sought.wants_the_next:
        soonest = min(equals, key=lambda c: schedule.next_start(c.passage, now) or datetime.max)
        ranked = [replace(soonest, odds=best.odds)]
    elif equals and best.passage.kind in _MUST_CHOOSE and query.sought.form is not Form.YES_NO:
        each = (fact_of(one.passage, query, best.chance, catalogue, now) for one in equals)
        return as_choices(list(each))
    facts: list[Fact] = []
    for candidate in ranked:
        told = any(candidate.passage.text in each.text for fact in facts for each in fact.sources)
        if len(facts) < MAX_CHOICES and not told:
            passages = _whole(candidate, ranked, with_others=not facts)
            parts = [fact_of(each, query, candidate.chance, catalogue, now) for each in passages]
            facts.append(_joined(parts, passages.index(candidate.passage)))
    named = language.venue.labels_for([fact.sources[0] for fact in facts])
    return Facts(tuple(replace(f, label=label) for f, label in zip(facts, named, strict=True)))


def as_choices(facts: Sequence[Fact]) -> Facts:
    """Each by its subject. The venue's own hours have none."""
    labelled = tuple(
        replace(fact, label=fact.subject or "".join(language.venue.labels_for(fact.sources[:1])))
        for fact in facts[:MAX_CHOICES]
    )
    return Facts(labelled, tuple(fact.label for fact in labelled) if labelled[1:] else ())


def _rivals(query: Query, ranked: Sequence[Candidate], catalogue: Catalogue) -> list[Candidate]:
    """The passages of the best one's type about each thing that the question names equally."""
    best = ranked[0].passage
    alike = {c.passage.subject: c for c in reversed(ranked) if c.passage.kind is best.kind}
    named = places.best_named(query.sought.key_without_hours, sorted(alike), catalogue)
    return [alike[name] for name in named] if best.subject in named and named[1:] else []


def _whole(best: Candidate, ranked: Sequence[Candidate], with_others: bool) -> list[Passage]:
    """The passage with those that it needs: what it is an exception to, and its own exceptions.

    Where there is room, the rest of its answer or list, and any other passage that answers too."""
    chances = {each.passage: each.chance for each in ranked}
    whole = [best.passage]
    if best.is_typed:
        return whole

    def fits(passage: Passage) -> bool:
        is_new = not any(passage.text in each.text or each.text in passage.text for each in whole)
        count = sum(len(each.text.split()) for each in (*whole, passage))
        return is_new and count <= MAX_WORDS

    def belongs(passage: Passage) -> bool:
        is_line = max(len(each.text.split()) for each in (passage, best.passage)) <= LINE_WORDS
        is_line &= (
            passage.paragraph != best.passage.paragraph
            and not language.venue.has_main_clause(passage.text)
        )
        return is_line or bool(passage.question) or chances.get(passage, 0) >= BESIDE_FROM

    following = []
    for last, passage in zip((best.passage, *best.after), best.after, strict=False):
        if not runs_on(last, passage):
            break
        following.append(passage)
    if following and language.text.qualifies(following[0].text):
        whole.append(following.pop(0))
    before = best.before if best.before and runs_on(best.before, best.passage) else None
    if before and language.text.qualifies(best.passage.text) and fits(before):
        whole.insert(0, before)
    others = [each.passage for each in ranked if with_others and each.chance >= ALSO_FROM]
    room = MAX_WORDS - sum(
        len(each.text.split()) for each in others[1:2] if fits(each) and each not in following
    )
    for passage in following:
        count = sum(len(each.text.split()) for each in (*whole, passage))
        if not (belongs(passage) and fits(passage) and count <= room):
            break
        whole.append(passage)
    if before and chances.get(before, 0) >= BESIDE_FROM and fits(before):
        whole.insert(0, before)
    whole += [each for each in others if fits(each) and _adds_to(best.passage, each)][:1]
    return whole


def _adds_to(best: Passage, other: Passage) -> bool:
    """A place or a row of prices is a whole answer. A second FAQ says the same, or disagrees."""
    if best.subject and best.kind in (Kind.PLACE, Kind.PRICE):
        return False
    return not (best.question and other.question and best.question != other.question)


def _joined(parts: Sequence[Fact], chief: int) -> Fact:
    text = " ".join(dict.fromkeys(part.text for part in parts))
    sources = (source for part in (parts[chief], *parts) for source in part.sources)
    stated = tuple(each for part in parts for each in part.stated)
    return replace(parts[chief], text=text, sources=tuple(dict.fromkeys(sources)), stated=stated)


def fact_of(
    passage: Passage, query: Query, confidence: float, catalogue: Catalogue, now: datetime
) -> Fact:
    text, sources = passage.text, (passage,)
    event = catalogue.event_of(passage)
    if passage.question and not language.questions.is_same_question(query.words, passage.question):
        text = language.answers.answer_to_another(passage.question, text)
    fact = Fact(_shortened(text, query), sources, confidence, passage.kind, passage.subject)
    if event and (event is passage or schedule.is_over(event, now)):
        return events.with_its_time(fact, event, now, counts_down=query.sought.how_soon)
    is_action = passage.kind is Kind.AFFORDANCE
    is_shut = is_action and catalogue.diary.can_do(passage.subject, passage.when, now) is False
    if is_shut and not query.sought.names_another_day:
        return replace(fact, text=f"{fact.text} {language.line('answers.not_now')}")
    return fact


def _shortened(text: str, query: Query) -> str:
    """The opening sentence, which the others may lean on, and then those most to the point."""
    if len(text.split()) <= MAX_WORDS:
        return text
    first, *rest = language.text.split_sentences(text)
    key = query.sought.key - language.venue.name_key(first)

    def worth(sentence: str) -> int:
        return len(key & language.venue.name_key(sentence)) + language.text.qualifies(sentence)

    kept = within_limit([first, *sorted(rest, key=worth, reverse=True)])
    return " ".join(sentence for sentence in (first, *rest) if sentence in kept)
