"""Opening hours: read from sentences, and made into sentences from rows and lines."""

import re
from dataclasses import replace

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.context import CAVEATS, LIMITING, Context, fact
from firmware_app.language.en.written.dates import Dates, WrongDate
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    be,
    first_word,
    head_noun,
    inline,
    singulars,
    the,
    tokens,
    unstopped,
)
from firmware_app.language.en.written.schedule import (
    Piece,
    Shut,
    Slot,
    pieces_of,
    read_pieces,
    scan,
    slots_of,
)
from firmware_app.language.en.written.verbs import AUXILIARIES
from firmware_app.language.en.written.weekdays import DAY, EVERY_DAY, Days, skips_weeks

_VERB = re.compile(
    r"(?:(?: is| are|['’]re| will be| stays?| remains?)(?: also| now| only)?"
    r" (?=(?:open|closed|shut)\b)"
    r"|(?: also| only)? (?=(?:opens?|closes?)\b)"
    r"|(?P<hours>(?:^| )(?:(?:opening|normal|regular|usual) )*(?:hours|(?<=opening )times) are )"
    r"|(?P<offered> (?:is|are) (?:served|available|staffed) ))",
    re.I,
)
_NOT_A_NAME = AUXILIARIES | words("""not never no usually sometimes often normally if when unless
    some most many other it they this that these those which who but and there last please you
    booking bookings registration application applications ticket tickets sales entries""")
_NOT_OPENED = nouns.UNCOUNTED - nouns.FACILITIES | words("visiting hour meal")
_LONGEST_NAME = 6
# These leave the hours as they are, and the sentence is still spoken with them.
_ASIDES = re.compile(
    r"^please (?:note|be aware)(?: that|[,:])? "
    r"|[,;]? \(?(?:with |and )?(?:the )?last (?:entry|admission|orders?)s?(?: is| are|:)?(?: at)? "
    r"(?:\d[\d:.]* ?(?:[ap]\.?m)?|[\w ]{1,20} before clos\w+(?: time)?)\)?(?=\.?$)"
    r"| (?:for|due to) (?:an? )?(?:essential |annual |staff |private )?(?:refurbishment|refit"
    r"|renovation|maintenance|repair|cleaning|training|stocktak\w+|event|function)s?\b"
    r"| to (?:the public|visitors)\b",
    re.I,
)


def read_hours(sentence: str, context: Context) -> Passage | None:
    """The sentence with its hours, if every word of it is understood."""
    plain = re.sub(r"(?:(?<= is)|(?<=re)) not open\b", " closed", _ASIDES.sub("", sentence))
    verb = _VERB.search(plain)
    if not verb or sentence.endswith("?") or context.limit or skips_weeks(sentence):
        return None
    rest = re.sub(r"\bcloses?(?! at)\b", "closed", plain[verb.end() :], flags=re.I)
    rest = re.sub(r"\bclosed (?:early )?at\b(?= \d| noon| mid)", "until", rest, flags=re.I)
    try:
        before = scan(plain[: verb.start()], context.calendar)
        after = scan(rest, context.calendar)
    except WrongDate:
        return None
    lead = max((i + 1 for i, t in enumerate(before) if not isinstance(t.value, str)), default=0)
    name = plain[before[lead].start : verb.start()] if before[lead:] else ""
    if any(token.is_other for token in (*before[:lead], *after)) or not _is_name(name):
        return None
    pieces = pieces_of([*before, *after])
    if re.fullmatch(r"closed [^,;]*", rest) and "open" not in tokens(rest):
        pieces = _as_spell(pieces)
    slots = slots_of(_in_season(pieces, context))
    when = [each for slot in _without_shut_days(slots) for each in slot.whens()]
    if not _is_clear(slots) or (verb["offered"] and not all(w.start and w.end for w in when)):
        return None
    name = re.sub(r"^(?:the|our)\b ?|['’]s?$", "", name, flags=re.I)
    if singulars(name) <= {"we", "door", "everything"}:
        subject = context.owner
    else:
        subject = "" if context.is_venue(name) and not verb["offered"] else name
    return fact(sentence, Kind.HOURS, subject, when)


def _as_spell(pieces: list[Piece]) -> list[Piece]:
    """The times in "closed on Mondays from 12 to 1" are those at which it is closed."""
    spans = Slot(pieces).spans
    if len(spans) != 1 or not (spans[0].start and spans[0].end) or Shut(True) in pieces:
        return pieces
    return [*(p for p in pieces if isinstance(p, Dates | Days)), replace(spans[0], closed=True)]


def _is_name(name: str) -> bool:
    found = set(tokens(name))
    doubtful = found & (_NOT_A_NAME | PREPOSITIONS - {"of"}) or "," in name
    return len(found) <= _LONGEST_NAME and not doubtful


def in_its_year(pieces: list[Piece], context: Context) -> list[Piece]:
    """Under "Programme 2030", a date that was guessed to be in another year is in doubt."""
    named = re.findall(r"\b(20\d\d)(?:[-–/](\d\d)\b)?", " ".join(context.headings))
    years = {int(each) % 100 for pair in named for each in pair if each}
    return [
        replace(piece, is_in_doubt=piece.first.year % 100 not in years, yearly=False)
        if years and isinstance(piece, Dates) and piece.is_guessed and piece.first
        else piece
        for piece in pieces
    ]


def _in_season(pieces: list[Piece], context: Context) -> list[Piece]:
    if any(isinstance(piece, Dates) for piece in pieces):
        return in_its_year(pieces, context)
    has_day = Slot(pieces).has_day
    return [*(p for p in context.when if isinstance(p, Dates) or not has_day), *pieces]


def _is_clear(slots: list[Slot]) -> bool:
    for slot in slots:
        # "Closed until 3 May" may or may not take in the 3rd.
        if slot.closed and any(dates.last and not dates.first for dates in slot.dates):
            return False
        if slot.closed and not (slot.has_day or slot.spans):
            return False
        if not slot.has_time or any(s.start == s.end and "24" not in s.said for s in slot.spans):
            return False
    return bool(slots)


def _without_shut_days(slots: list[Slot]) -> list[Slot]:
    """In "daily from 9 to 5, closed on Mondays", the first part does not hold on Mondays."""
    whole_days = [s.days for s in slots if s.closed and s.days and not (s.dates or s.spans)]
    shut = {day for days in whole_days for day in days.numbers}
    result = []
    for slot in slots:
        days = slot.days.numbers if slot.days else EVERY_DAY
        if not slot.closed and days & shut and days - shut and (slot.days or not slot.dates):
            others = [piece for piece in slot.pieces if not isinstance(piece, Days)]
            slot = Slot([*others, Days(days - shut)])
        result.append(slot)
    return result


def tell_hours(name: str, pieces: list[Piece], context: Context, note: str = "") -> list[Passage]:
    """One sentence for each set of days. `name` is empty for whatever the headings name."""
    slots = slots_of(_in_season(pieces, context))
    if not _is_clear(slots):
        return []
    subject = _subject(name, context)
    limit = "" if Slot(pieces).dates else context.limit
    remarks = "; ".join(unstopped(inline(remark)) for remark in (limit, note) if remark)
    told = []
    for slot in _without_shut_days(slots):
        times, days = slot.say_times(), slot.say_days()
        if any(dates.is_guessed for dates in slot.dates):  # it may be quoted in another year
            days = re.sub(rf"{DAY} (?=\d)", "", days, flags=re.I)
        opening = _opening(subject, "closed" if slot.closed else "open", context)
        if times.startswith("at "):
            opening = re.sub(" is open$", " opens", opening).replace(" are open", " open")
        pause = "," if times and days[:1].isupper() else ""
        text = " ".join(filter(None, (opening, times + pause, days, remarks and f"({remarks})")))
        certain = not (
            limit
            or skips_weeks(f"{name} {note}")
            or singulars(note) & (CAVEATS - LIMITING if slot.is_dated else CAVEATS)
        )
        told.append(fact(text, Kind.HOURS, subject, slot.whens()) if certain else fact(text))
    return told


def with_breaks_dated(groups: list[list[Passage]]) -> list[list[Passage]]:
    """A break that names no day, between the hours of two sets of days, is that of the first."""
    weekly = [p for group in groups for p in group if any(when.weekdays for when in p.when)]
    seen = 0
    for group in groups:
        for index, told in enumerate(group):
            is_break = told.when and all(
                w.closed and w.start and not (w.weekdays or w.first_day or w.holiday)
                for w in told.when
            )
            if seen < len(weekly) and told is weekly[seen]:
                seen += 1
            elif is_break and 0 < seen < len(weekly):
                days = frozenset(day for when in weekly[seen - 1].when for day in when.weekdays)
                text = f"{unstopped(told.text)}, {Slot([Days(days)]).say_days()}."
                when = tuple(replace(w, weekdays=tuple(sorted(days))) for w in told.when)
                group[index] = replace(told, text=text, when=when)
    return groups


def quote_hours(name: str, days: str, times: str, context: Context) -> Passage:
    """For days or times that only a person can follow: "Bank holidays", "dawn to dusk"."""
    subject = _subject(name, context)
    said = Slot(read_pieces(days, context.calendar)).say_days()
    days, times = said or inline(days), unstopped(inline(times))
    if not said and tokens(days) and tokens(days)[0] not in PREPOSITIONS | {"every", "daily"}:
        is_season = singulars(days) & words("summer winter spring autumn fall season term")
        days = f"{'in' if is_season else 'on'} {days}"
    limit = f" ({inline(context.limit)})" if context.limit else ""
    if times.lower() in ("closed", "shut"):
        return fact(f"{_opening(subject, 'closed', context)} {days}{limit}")
    times = re.sub(r"^open |(?<=[\dm]) ?([-–]) ?(?=\d)", lambda m: " to " if m[1] else "", times)
    if re.match(r"(?:\d[\d:. apm]*|dawn|sunrise|noon) (?:to|until|till) ", times, re.I):
        times = f"from {times}"
    if first_word(times) in PREPOSITIONS:
        return fact(f"{_opening(subject, 'open', context)} {times} {days}".strip() + limit)
    if context.is_visiting:
        return fact(f"{_opening(subject, 'open', context)}: {times} {days}".strip())
    whose = f"the hours for {the(subject)}" if subject else "our hours"
    return fact(f"{whose} {days}".strip() + f"{limit} are: {times}")


def _subject(name: str, context: Context) -> str:
    subject = re.sub(r"^(?:the|our) ", "", name or context.owner, flags=re.I)
    return "" if subject and context.is_venue(subject) else subject


def _opening(subject: str, state: str, context: Context) -> str:
    if context.is_visiting:
        whose = "" if "visiting" in singulars(subject) else f" for {the(subject)}"
        return f"visiting hours{whose} are" if state == "open" else f"there is no visiting{whose}"
    if not subject:
        return f"we are {state}"
    said = the(subject)
    if state == "open" and head_noun(subject) in _NOT_OPENED:
        return f"{said} {be(said)}"
    return f"{said} {be(said)} {state}"
