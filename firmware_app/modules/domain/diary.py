"""Gathers what the calendar decides by: hours, holidays, doubts and cancellations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from typing import Generic, TypeVar

from firmware_app.contracts.documents import Passage, When
from firmware_app.contracts.knowledge import Validity
from firmware_app.language import language
from firmware_app.modules.domain import opening, schedule
from firmware_app.modules.domain.opening import SEASON_DAYS, Entry, Layers, State

MAX_REMARKS = 5000  # passages that are looked through for doubts and cancellations
T = TypeVar("T")


class _ByName(Generic[T]):
    """Finds the things whose name is a part of a given one, or has it as a part, without a scan."""

    def __init__(self) -> None:
        self._with_word: defaultdict[str, list[tuple[frozenset[str], T]]] = defaultdict(list)
        self._by_rarest: defaultdict[str, list[tuple[frozenset[str], T]]] = defaultdict(list)

    def add(self, name: frozenset[str], thing: T) -> None:
        self._by_rarest[self._rarest(name)].append((name, thing))
        for word in name:
            self._with_word[word].append((name, thing))

    def alike(self, key: frozenset[str]) -> list[T]:
        filed = (each for word in ("", *sorted(key)) for each in self._by_rarest.get(word, ()))
        longer = self._with_word.get(self._rarest(key), ())
        return [
            *(thing for name, thing in filed if name <= key),
            *(thing for name, thing in longer if key < name),
        ]

    def _rarest(self, name: frozenset[str]) -> str:
        return min(sorted(name), key=lambda word: len(self._with_word.get(word, ())), default="")


class Diary:
    """Made afresh each day, so that holidays fall on the days that they have that year."""

    def __init__(
        self,
        *,
        hours: Iterable[Passage],
        understood: Iterable[Passage],
        remarks: Iterable[Passage],
        validity: Mapping[str, Validity],
        titles: Sequence[str],
        today: date,
        region: str,
    ) -> None:
        """`remarks` are the passages with no hours that have a word such as "closed".

        `understood` are all the hours that were read, even those that are overruled."""
        self._validity, self._today, self.region = validity, today, region
        self._hours: defaultdict[str, list[Entry]] = defaultdict(list)
        self._loose, self._called_off = _ByName[str](), _ByName[Passage]()
        name_key = language.venue.name_key
        paragraphs = defaultdict(list)
        for passage in understood:
            paragraphs[passage.document, passage.paragraph].append(passage)
        for passage in hours:
            self._hours[passage.subject.lower()] += self._entries(passage)
        for passage in remarks:
            beside = paragraphs[passage.document, passage.paragraph]
            for doubt in language.opening.doubts(passage, beside, today, region):
                self._hours[doubt.subject.lower()] += self._entries(doubt)
            for notice in language.opening.called_off(passage, today, region):
                if (key := name_key(notice.subject)) or not notice.subject:
                    self._called_off.add(key, notice)
        venue = self._hours[""]
        self._closures = tuple(
            when
            for _, when in venue
            if when.closed and when.first_day and not (when.unsure or when.end or when.weekdays)
        )
        # A name that has no usual hours of its own may be another name for something that has:
        # "the mill" for the venue, or "the café" for the Granary Café.
        for subject, entries in self._hours.items():
            if subject and all(
                w.closed or w.unsure or opening.days_in(w) < SEASON_DAYS for _, w in entries
            ):
                if key := name_key(subject):
                    self._loose.add(key, subject)
                if language.venue.is_the_venue(key, titles):
                    venue += _unsure(entries)

    def layers(self, subject: str) -> Layers:
        """The subject "" is the venue."""
        venue, subject = self._hours[""], subject.lower()
        if not subject:
            return [venue]
        alike = self._loose.alike(language.venue.name_key(subject))
        loose = (each for name in alike if name != subject for each in _unsure(self._hours[name]))
        return [[*self._hours.get(subject, ()), *loose], venue]

    def can_do(self, place: str, when: Sequence[When], now: datetime) -> bool | None:
        """Whether a thing that has these hours, or none, can be done at a place. None is unsure."""
        layers = self.layers(place)
        usual = {each for passage, _ in layers[0] for each in passage.when}
        if not usual.issuperset(when):
            layers = [list(self._entries(Passage("", "", "", when=tuple(when)))), *layers]
        state = opening.state_at(layers, now).state
        if state is State.UNSURE:
            return None
        return state is State.OPEN or (state is State.UNLISTED and not when)

    def amended(self, event: Passage) -> Passage:
        """Without the sittings that are called off, or that a closure of the venue rules out."""
        if any(each.weekdays for each in event.when):
            event = replace(event, when=event.when + self._closures)
        midnight = datetime.combine(self._today, time.min)
        starts = {None, *(each.start for each in event.when)}
        for notice in self._called_off.alike(language.venue.name_key(event.subject)):
            is_meant = notice.when[0].start in starts or starts == {None}
            if is_meant and (coming := schedule.next_start(event, midnight)):
                event = replace(event, when=event.when + notice.when)
                if not (left := schedule.next_start(event, midnight)):
                    return replace(event, text=notice.text, when=())
                if left != coming:
                    event = replace(event, text=f"{event.text} {notice.text}")
        return event

    def _entries(self, passage: Passage) -> Iterator[Entry]:
        """A notice for a few days is an exception for those days, though it names none."""
        valid = self._validity.get(passage.document, Validity())
        for written in passage.when:
            for when in self._dated(written):
                if not (when.first_day or when.last_day or when.weekdays or when.unsure):
                    dated = replace(when, first_day=valid.first_day, last_day=valid.last_day)
                    when = dated if opening.days_in(dated) < SEASON_DAYS else when
                yield Entry(passage, when)

    def _dated(self, when: When) -> Iterator[When]:
        if not when.holiday:
            yield when
            return
        for year in range(self._today.year - 1, self._today.year + 2):
            days = language.opening.holiday_days(when.holiday, year, self.region)
            if days is None:
                yield replace(when, unsure=True)
                return
            for day, is_certain in days.items():
                if not when.weekdays or day.weekday() in when.weekdays:
                    unsure = when.unsure or not is_certain
                    yield replace(when, weekdays=(), first_day=day, last_day=day, unsure=unsure)


def _unsure(entries: Iterable[Entry]) -> list[Entry]:
    return [Entry(passage, replace(when, unsure=True)) for passage, when in entries]
