"""Has the operator's notices govern every answer about what they name."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import Fact, Facts, Validity
from firmware_app.contracts.language.answers import within_limit
from firmware_app.contracts.language.opening import NoticeReading
from firmware_app.language import language
from firmware_app.modules.domain import places
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query

MOST_TOLD = 2  # in one answer, the newest first
ANSWERS_FROM = 0.5  # the judge's log odds at which a notice is the whole answer

# Given a notice, the log odds that it answers the question.
Judge = Callable[[Passage], Awaitable[float]]


@dataclass(frozen=True)
class Notice:
    passage: Passage
    validity: Validity
    reading: NoticeReading
    keys: tuple[frozenset[str], ...]  # of each name of each thing that it is about
    named_days: tuple[date, ...]  # "closed tomorrow" is about tomorrow, whenever it is in force

    def bears_on(self, days: Iterable[date], today: date) -> bool:
        named = self.named_days if self.validity.covers(today) else ()
        return any(self.validity.covers(day) or day in named for day in days)

    def is_about(self, text: str, subject: str = "") -> bool:
        """The subject is what the text is known to be about. It may be a part of a name."""
        said, own = language.venue.name_key(text), language.venue.name_key(subject)
        return any(key <= said | own or frozenset() < own <= key for key in self.keys)


def current(catalogue: Catalogue, now: datetime) -> list[Notice]:
    """Those that have not ended, the newest first."""

    def read(passage: Passage, validity: Validity) -> Notice:
        text, region = passage.text, catalogue.diary.region
        reading = language.opening.read_notice(passage, now.date(), region)
        names = list(reading.subjects)
        for name in (each for subject in names[:] for each in places.named(subject, catalogue)):
            names += [name, *(place.aliases if (place := catalogue.place(name)) else ())]
        keys = tuple(filter(None, map(language.venue.name_key, names)))
        period = language.questions.sought(text, text, now, region).period
        return Notice(passage, validity, reading, keys, period.days if period else ())

    return [read(*each) for each in reversed(catalogue.notices)]


def touches(notices: Iterable[Notice], passage: Passage, today: date) -> bool:
    """Whether Usher had better not bring this up by itself."""
    text = f"{passage.heading} {passage.question} {passage.text}"
    return any(
        each.is_about(text, passage.subject)
        or (each.reading.is_of_the_venue and each.reading.closes and passage.kind is Kind.EVENT)
        for each in notices
        if each.validity.covers(today)
    )


async def governed(
    facts: Facts, query: Query, notices: Sequence[Notice], today: date, judge: Judge
) -> Facts:
    """A notice comes before a fact about its subject, or in its place if the two may disagree."""
    days = query.sought.period.days if query.sought.period else (today,)
    other_days = [each.passage for each in notices if not each.bears_on(days, today)]
    notices = [each for each in notices if each.bears_on(days, today)]
    kept = [fact for fact in facts.best_first if not set(fact.sources) & set(other_days)]
    asked_about = [each for each in notices if each.is_about(query.whole)]
    if not (kept and kept[0].is_likely):
        of_the_venue = [each for each in notices if each.reading.is_of_the_venue]
        if meant := asked_about or of_the_venue * (query.intent is Intent.HOURS):
            return Facts((_told(meant[:MOST_TOLD]),))
    judge = _asking_once(judge)
    told: list[Fact] = []
    for fact in kept:
        also = asked_about if not (told or facts.choices) else []
        bearing = [each for each in notices if each in also or _bears_on(each, fact)]
        told.append(await _amended(fact, bearing[:MOST_TOLD], today, judge))
    if told and told[0].kind is Kind.NOTICE and told[0].is_likely and not facts.choices:
        told[0] = replace(told[0], confidence=1.0)
    return replace(facts, best_first=tuple(told))


def _asking_once(judge: Judge) -> Judge:
    """One notice may bear on several facts, and the judge is slow."""
    odds: dict[Passage, float] = {}

    async def remembering(notice: Passage) -> float:
        if notice not in odds:
            odds[notice] = await judge(notice)
        return odds[notice]

    return remembering


async def _amended(fact: Fact, bearing: Sequence[Notice], today: date, judge: Judge) -> Fact:
    if not bearing:
        return fact
    is_outdone = any(_outdates(each, fact, today) for each in bearing)
    if is_outdone or any([await judge(each.passage) >= ANSWERS_FROM for each in bearing]):
        return replace(_told(bearing), confidence=fact.confidence, label=fact.label)
    first = _told([each for each in bearing if each.passage not in fact.sources])
    opening, *rest = language.text.split_sentences(fact.text)
    text = within_limit([f"{first.text} {opening}".strip(), *rest])
    return replace(fact, text=text, sources=fact.sources + first.sources)


def _bears_on(notice: Notice, fact: Fact) -> bool:
    if notice.reading.is_of_the_venue and fact.kind in (Kind.HOURS, Kind.EVENT, Kind.AFFORDANCE):
        return True
    around = " ".join(f"{source.heading} {source.question}" for source in fact.sources)
    return notice.is_about(f"{around} {fact.text}", fact.subject)


def _outdates(notice: Notice, fact: Fact, today: date) -> bool:
    reading = notice.reading
    if fact.kind is Kind.EVENT:  # a list of several stands, unless all of them are off
        is_alone = len(fact.sources) == 1 and notice.is_about(fact.sources[0].subject)
        return reading.closes and (reading.is_of_the_venue or is_alone)
    if fact.kind is Kind.PRICE:
        return reading.has_figures and notice.is_about("", fact.subject)
    tells_when = fact.kind is Kind.AFFORDANCE or any(
        # A typed answer or an FAQ may give hours that were never read as such.
        source.when or language.opening.read_notice(source, today, "").changes_hours
        for source in fact.sources
    )
    is_its_own = notice.is_about(fact.text, fact.subject) or not fact.subject
    return tells_when and (reading.closes or (reading.changes_hours and is_its_own))


def _told(notices: Sequence[Notice]) -> Fact:
    sources = tuple(each.passage for each in notices)
    return Fact(" ".join(each.text for each in sources), sources, 1.0, Kind.NOTICE)
