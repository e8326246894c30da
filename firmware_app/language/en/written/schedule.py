"""Finds the days, dates and times in a text, and works out which times go with which days."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from itertools import pairwise

from firmware_app.contracts.documents import PUBLIC_HOLIDAY, When
from firmware_app.language.en.spoken.rule import any_of, words
from firmware_app.language.en.spoken.vocabulary import LABELS
from firmware_app.language.en.written.dates import DATES, MONTH, MONTHLESS, Calendar, Dates
from firmware_app.language.en.written.grammar import listed
from firmware_app.language.en.written.holidays import HOLIDAY, name_of
from firmware_app.language.en.written.times import SPAN, TO, Span, span_of
from firmware_app.language.en.written.weekdays import DAYS, EVERY_DAY, NAMES, Days, days_of

CLOSED = "closed"
YEARS_AHEAD = 5  # for how long a season or a feast is repeated

_DATES, _DAYS, _SPAN = (re.compile(pattern, re.I) for pattern in (DATES, DAYS, SPAN))
_MONTHLESS = re.compile(MONTHLESS, re.I)
_WORD = re.compile(r"[£$€]?[^\W_]+(?:['’][^\W_]+)?")
# The figure in "Day 1 - 11 May" or "Room 2, 4 May" is part of a name.
_NUMBERED = re.compile(
    rf"{any_of(LABELS | words('day week part session'))} \d+\b"
    rf"(?![-–:./]\d| ?[ap]\.?m\b| to \d| ?(?:{MONTH}|hours)| [-–] \d+(?::|[ap]m|$))",
    re.I,
)
_MEASURED = re.compile(
    r" ?(?:hours?|hrs?|min\w*|days?|weeks?|months?|years?|yrs|people|players|%)(?!\w)", re.I
)
# In "Good Friday Walk" the holiday is part of a name.
_HOLIDAY = re.compile(
    rf"{HOLIDAY}(?! (?!(?:and|or|from|to|until|at|on"
    r"|we|the|is|are|only|open|closed|between)\b)[a-z])",
    re.I,
)
_SPELL = re.compile(r"(?:closed|closes|shut)(?: daily)?(?P<why> for [a-z]+)?:? ", re.I)
_YEARS = re.compile(rf"[12]\d{{3}}{TO}[12]\d{{3}}")
_EXCEPT = re.compile(r"(?:except|excluding|apart from)\b", re.I)
_PARTS = words("late later early morning mornings afternoon afternoons evening evenings")
_FILLERS = _PARTS | words("""open opens and on at from every each the is are also then but only
    again stay stays weekly all year round day we it inclusive""")


@dataclass(frozen=True)
class Shut:
    exception: bool = False


Piece = Dates | Days | Span | Shut


@dataclass(frozen=True)
class Token:
    value: Piece | str
    start: int
    end: int

    @property
    def is_other(self) -> bool:
        """A word that says something besides when."""
        return isinstance(self.value, str) and self.value not in _FILLERS


@dataclass
class Slot:
    """Some days, and the times that go with them."""

    pieces: list[Piece] = field(default_factory=list)

    @property
    def dates(self) -> list[Dates]:
        return [piece for piece in self.pieces if isinstance(piece, Dates)]

    @property
    def spans(self) -> list[Span]:
        return [piece for piece in self.pieces if isinstance(piece, Span)]

    @property
    def days(self) -> Days | None:
        found = [piece for piece in self.pieces if isinstance(piece, Days)]
        if len(found) > 1:
            return Days(frozenset(day for days in found for day in days.numbers))
        return found[0] if found else None

    @property
    def closed(self) -> bool:
        is_spell = bool(self.spans) and all(span.closed for span in self.spans)
        return is_spell or any(isinstance(piece, Shut) for piece in self.pieces)

    @property
    def has_day(self) -> bool:
        return bool(self.days or self.dates)

    @property
    def has_time(self) -> bool:
        return bool(self.spans) or self.closed

    @property
    def has_ends(self) -> bool:
        """Whether its times read as opening hours, and not as the start of an event."""
        return self.closed or all(span.end for span in self.spans)

    @property
    def is_dated(self) -> bool:
        """Whether it has dates with both a first and a last day."""
        return any(dates.first and dates.last for dates in self.dates)

    def say_days(self, form: str = "on {}s") -> str:
        dates = re.sub(r"(,| and) on ", r"\1 ", listed([dates.said for dates in self.dates]))
        if not self.days or (self.dates and all(d.first == d.last for d in self.dates)):
            return dates
        return f"{_say_weekdays(self.days, form)} {dates}".strip()

    def say_times(self) -> str:
        said = [span.said.removeprefix("closed " * self.closed) for span in self.spans]
        return listed(said)

    def whens(self, is_hours: bool = True) -> list[When]:
        """Hours come round again each year, and events do not."""
        numbers = self.days.numbers if self.days else EVERY_DAY
        # "Daily in August" speaks of Mondays in a way that "in August" does not.
        is_named = numbers != EVERY_DAY or (is_hours and self.days and self.is_dated)
        weekly = When(tuple(sorted(numbers)) if is_named else ())
        days = [each for dates in self.dates for each in self._years(weekly, dates, is_hours)]
        return [
            replace(when, start=span.start, end=span.end, closed=self.closed or span.closed)
            for when in days or [weekly]
            for span in self.spans or [Span(None, None, "")]
        ]

    def _years(self, weekly: When, dates: Dates, is_hours: bool) -> list[When]:
        """ "Closed on 3 May" may or may not be meant for every year, so later years are unsure."""
        holiday = When((0,) if "monday" in dates.said else (), holiday=dates.holiday)
        if dates.holiday and not (dates.first or dates.last):
            return [holiday]
        if dates.holiday and is_hours and dates.is_guessed:
            first_year = When((), dates.first, dates.last, unsure=dates.is_in_doubt)
            return [first_year, replace(holiday, unsure=True)]
        first, last = dates.first, dates.last
        days = () if first and first == last else weekly.weekdays
        is_break = (
            first
            and last
            and (
                first.day == (last + timedelta(1)).day == 1 or (first.month, first.day) >= (12, 20)
            )
        )
        repeats = dates.yearly and (is_break or first == last or not self.closed)
        return [
            When(
                days,
                _later(first, n),
                _later(last, n),
                unsure=not repeats and (n > 0 or dates.is_in_doubt),
            )
            for n in range(YEARS_AHEAD if is_hours and dates.is_guessed else 1)
        ]


def _say_weekdays(days: Days, form: str) -> str:
    """`form` is how single days are put: "on {}s", "every {}" or "on {}"."""
    if days.numbers == EVERY_DAY:
        return "every day"
    if days.group:
        return f"on {days.group}"
    starts = [day for day in sorted(days.numbers) if (day - 1) % 7 not in days.numbers]
    if len(starts) == 1 and len(days.numbers) > 2:
        return f"{NAMES[starts[0]]} to {NAMES[(starts[0] + len(days.numbers) - 1) % 7]}"
    word, name = form.split()
    return f"{word} {listed([name.format(NAMES[day]) for day in sorted(days.numbers)])}"


def _later(day: date | None, years: int) -> date | None:
    if not day or not years:
        return day
    if day.month == 2 and day.day >= 28:
        return date.fromordinal(date(day.year + years, 3, 1).toordinal() - 1)
    return day.replace(year=day.year + years)


def scan(text: str, calendar: Calendar) -> list[Token]:
    text = re.sub(r"(?<=\d{4}-\d\d-\d\d)T(?=\d)", " ", text)
    found: list[Token] = []
    position = 0
    while word := _WORD.search(text, position):
        start, position, plain = word.start(), word.end(), word[0].lower()
        values: list[Piece | str] = [Shut() if plain in ("closed", "shut") else plain]
        if match := _HOLIDAY.match(text, start):
            values, position = [_holiday(match[0])], match.end()
        elif (match := _SPELL.match(text, start)) and (spell := _spell(match)):
            values, position = [spell[0]], spell[1]
        elif match := _DATES.match(text, start):
            values, position = [*calendar.dates_of(match)], match.end()
        elif match := _MONTHLESS.match(text, start):
            values, position = [calendar.monthless(match)], match.end()
        elif match := _NUMBERED.match(text, start):
            values, position = [match[0].lower()], match.end()
        elif match := _DAYS.match(text, start):
            values, position = [days_of(match)], match.end()
        elif (match := _SPAN.match(text, start)) and (span := span_of(match)):
            # "From 4 May" is not from four o'clock.
            first = max(match.start("at"), match.start("start"))
            is_date = first >= 0 and _DATES.match(text, first)
            is_amount = _MEASURED.match(text, match.end()) and not re.search(r"\d{3}|:", match[0])
            # In "Paris 1900-1930" the figures are part of a name.
            is_named = found and found[-1].is_other and text[found[-1].end : start] == " "
            if not (is_date or is_amount or (is_named and _YEARS.fullmatch(match[0]))):
                values, position = [span], match.end()
        elif match := _EXCEPT.match(text, start):
            values, position = [Shut(exception=True)], match.end()
        found += [Token(value, start, position) for value in values]
    if any(isinstance(token.value, Shut) for token in found):
        # These are no longer idle words: "closed on Wednesday afternoons" is not all day.
        found = [replace(t, value=f"{t.value} only") if t.value in _PARTS else t for t in found]
    return _related(found, text)


def _holiday(written: str) -> Dates:
    name = name_of(written)
    return Dates(
        None, None, f"on {written.lower() if name == PUBLIC_HOLIDAY else written}", holiday=name
    )


def _spell(lead: re.Match[str]) -> tuple[Span, int] | None:
    """The times in "closed for lunch from 1 to 2", and where they end."""
    found = _SPAN.match(lead.string, lead.end())
    span = found and span_of(found)
    if not (found and span and span.start and span.end):
        return None
    dates = _DATES.search(lead.string, lead.end(), found.end() + 20)
    if dates and dates.start() < found.end():  # "closed from 1 to 2 May"
        return None
    return replace(span, said=f"closed{lead['why'] or ''} {span.said}", closed=True), found.end()


def _related(found: list[Token], text: str) -> list[Token]:
    """Joins "Good Friday" to "(26 March)", and parts "Mondays" from "and 24 to 26 December"."""
    timed = [n for n, token in enumerate(found) if not isinstance(token.value, str)]
    joined = set()
    for left, right in pairwise(timed):
        one, other = found[left].value, found[right].value
        gap = text[found[left].end : found[right].start]
        if isinstance(one, Dates) and isinstance(other, Dates):
            if bool(one.holiday) != bool(other.holiday) and gap.strip() in ("", "(", "-", "–", ":"):
                dated, named = (other, one) if one.holiday else (one, other)
                said = f"{dated.said} ({named.said.removeprefix('on ')})"
                both = replace(dated, said=said, holiday=named.holiday)
                found[right] = Token(both, found[left].start, found[right].end)
                joined.add(left)
        elif {type(one), type(other)} == {Days, Dates} and re.search(r"\b(?:and|also)\b|&", gap):
            for n, days in ((left, one), (right, other)):
                if isinstance(days, Days):
                    found[n] = replace(found[n], value=replace(days, apart=True))
    return [token for n, token in enumerate(found) if n not in joined]


def read_pieces(text: str, calendar: Calendar) -> list[Piece]:
    """The pieces of a text that says when and nothing else; otherwise none."""
    found = scan(text, calendar)
    return [] if any(token.is_other for token in found) else pieces_of(found)


def pieces_of(found: list[Token]) -> list[Piece]:
    return [token.value for token in found if not isinstance(token.value, str)]


def slots_of(pieces: list[Piece]) -> list[Slot]:
    """Pairs days with times, whichever comes first. None at all if any is left in doubt."""
    spells = [piece for piece in pieces if isinstance(piece, Span) and piece.closed]
    slots = _paired([piece for piece in pieces if piece not in spells])
    if spells and not slots and spells == pieces:
        slots = [Slot()]
    if spells:
        # Where there are several sets of days, it is not clear which of them a spell is for.
        if len(slots) != 1 or slots[0].closed or (slots[0].spans and pieces[-1] not in spells):
            return []
        slots[0].pieces += spells
    parted = [_parted(slot) for slot in slots]
    return [part for parts in parted for part in parts] if all(parted) else []


def _parted(slot: Slot) -> list[Slot]:
    """ "Sundays and bank holidays" are two sets of days, but "Sundays in May" is one."""
    days, single = slot.days, [d for d in slot.dates if d.first == d.last]
    if not (days and slot.dates):
        return [slot]
    is_apart = any(isinstance(piece, Days) and piece.apart for piece in slot.pieces)
    is_their_day = {d.first and d.first.weekday() for d in single} == days.numbers
    if not (is_apart or (single and not is_their_day and days.numbers != EVERY_DAY)):
        return [slot]
    if not is_apart and any(d.first and d.last and (d.last - d.first).days > 6 for d in slot.dates):
        return []  # "Mondays, May to July and Good Friday" may be two sets or three
    return [Slot([p for p in slot.pieces if not isinstance(p, kind)]) for kind in (Dates, Days)]


def _paired(pieces: list[Piece]) -> list[Slot]:
    slots: list[Slot] = []
    for piece in _with_pm_shared(_simplified(pieces)):
        last = slots[-1] if slots else None
        taken = last and (
            (last.closed or (last.has_time and isinstance(piece, Shut)))
            if isinstance(piece, Span | Shut) and not (last.spans and isinstance(piece, Span))
            else type(piece) in map(type, last.pieces) and type(last.pieces[-1]) is not type(piece)
        )
        if last and not taken:
            last.pieces.append(piece)
        else:
            slots.append(Slot([piece]))
    if len(slots) < 2:
        return slots
    for earlier, later in reversed(list(pairwise(slots))):
        if not (later.has_day and later.has_time) and len(earlier.pieces) > 1:
            later.pieces.insert(0, earlier.pieces.pop())
    opening, *others = slots
    if not (opening.has_time and (opening.has_day or opening.spans)):
        return []
    if not all(slot.has_day and slot.has_time for slot in others):
        return []
    if opening.closed and any(Shut(exception=True) in slot.pieces for slot in others):
        return []
    return slots if all(_share(a, b) for a, b in pairwise(slots)) else []


def _share(earlier: Slot, later: Slot) -> bool:
    """A leading season holds for all that follows; so do the days, when only the season changes."""
    if len(earlier.spans) == len(later.spans) == 1 and not later.spans[0].start:
        late = later.spans[0]  # "from 9 to 5 on weekdays, and until 8 on Saturdays"
        later.pieces[later.pieces.index(late)] = replace(late, start=earlier.spans[0].start)
    seasons = [[d for d in slot.dates if d.first != d.last] for slot in (earlier, later)]
    if seasons[0] and not later.dates:
        later.pieces[:0] = seasons[0]
        return isinstance(earlier.pieces[0], Dates)
    if all(seasons) and earlier.days and not later.days and not later.closed:
        later.pieces.append(earlier.days)
    return not (seasons[1] and later.days and not earlier.dates)


def _with_pm_shared(pieces: list[Piece]) -> list[Piece]:
    """In "6.15 and 8.30 pm" both are in the evening, but not in "11.15 and 2.30 pm"."""
    result = list(pieces)
    later: time | None = None
    for index, piece in reversed(list(enumerate(pieces))):
        if not (isinstance(piece, Span) and piece.start and not piece.end):
            later = None
        elif later and re.fullmatch(r"at (?:[1-9]|1[01])(?::\d\d)?", piece.said):
            start = piece.start.replace(hour=piece.start.hour % 12 + 12)
            later = start if start < later else None
            result[index] = replace(piece, start=later or piece.start)
        else:
            later = piece.start if piece.said.endswith("pm") else None
    return result


def _simplified(pieces: list[Piece]) -> list[Piece]:
    """Joins "opens at 9" to "closes at 5", and takes "except Monday" out of the days before."""
    result: list[Piece] = []
    excepting = False
    for piece, following in pairwise([*pieces, None]):
        last = result[-1] if result else None
        if isinstance(last, Days) and piece == Shut(True) and isinstance(following, Days):
            excepting = True
        elif excepting and isinstance(last, Days) and isinstance(piece, Days):
            result[-1] = Days(last.numbers - piece.numbers)
            if not last.numbers - piece.numbers:
                return []
        elif isinstance(last, Span) and isinstance(piece, Span) and not (last.end or piece.start):
            said = f"from {last.said.partition(' ')[2]} to {piece.said.partition(' ')[2]}"
            result[-1] = replace(last, end=piece.end, said=said)
        elif piece and not (isinstance(piece, Shut) and piece == last):
            result.append(piece)
            excepting = False
    return result
