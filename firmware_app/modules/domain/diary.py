"""Gathers what the calendar decides by: hours, holidays, doubts and cancellations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time

from firmware_app.contracts.documents import Passage, When
from firmware_app.contracts.knowledge import Validity
from firmware_app.language import language
from firmware_app.modules.domain import opening, schedule
from firmware_app.modules.domain.opening import SEASON_DAYS, Entry, Layers, State

MAX_REMARKS = 5000  # passages that are looked through for doubts and cancellations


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
        # These two are kept under each word that they have, to be found without a scan.
        self._loose: defaultdict[str, dict[str, frozenset[str]]] = defaultdict(dict)
        self._called_off: defaultdict[str, dict[Passage, frozenset[str]]] = defaultdict(dict)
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
                key = name_key(notice.subject)
                for word in key if notice.subject else [""]:
                    self._called_off[word][notice] = key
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
                key = name_key(subject)
                for word in key:
                    self._loose[word][subject] = key
                if language.venue.is_the_venue(key, titles):
                    venue += _unsure(entries)

    def layers(self, subject: str) -> Layers:
        """The subject "" is the venue."""
        venue, subject = self._hours[""], subject.lower()
        if not subject:
            return [venue]
        key = language.venue.name_key(subject)
        alike = {
            name: self._hours[name]
            for word in sorted(key)
            for name, own in self._loose.get(word, {}).items()
            if name != subject and (own <= key or key <= own)
        }
        loose = (each for entries in alike.values() for each in _unsure(entries))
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
        key = language.venue.name_key(event.subject) if self._called_off else frozenset[str]()
        midnight = datetime.combine(self._today, time.min)
        notices = {
            n: k for word in ("", *sorted(key)) for n, k in self._called_off.get(word, {}).items()
        }
        starts = {None, *(each.start for each in event.when)}
        for notice, name in notices.items():
            is_meant = (name <= key or key <= name) and (
                notice.when[0].start in starts or len(starts) == 1
            )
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
