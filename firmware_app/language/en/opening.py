"""Finds the sentences about opening that were not read as hours, and the days they may cover.

Nothing here is ever the ground for a claim. It only keeps Usher from making one, so it errs on the
side of covering too much.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain

from firmware_app.contracts.documents import Kind, Passage, When
from firmware_app.contracts.language.opening import NoticeReading
from firmware_app.language.en.asking.days import without_days
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.text import split_sentences, topic_words
from firmware_app.language.en.written.context import Context
from firmware_app.language.en.written.dates import MONTH, Calendar, Dates, WrongDate
from firmware_app.language.en.written.events import CALLED_OFF, is_called_off
from firmware_app.language.en.written.grammar import singulars
from firmware_app.language.en.written.holidays import holiday_days as holiday_days
from firmware_app.language.en.written.holidays import holidays_in
from firmware_app.language.en.written.schedule import Slot, pieces_of, scan
from firmware_app.language.en.written.subjects import main_clause
from firmware_app.language.en.written.weekdays import EVERY_DAY

TELLING_WORDS = tuple(
    words(
        "closed closure shut open reopen hours cancelled canceled postponed rescheduled called no"
    )
)

_CLOSING = (
    r"(?:not|n['’]t)(?: be)? open\b|\b(?:closed|shuts?|closes|closures?|closing(?! time\W*$))\b"
    r"|(?:(?<=\bwe )|(?<=will )|(?<=may )|(?<=ll ))close\b"
    r"|\bclose(?= (?:at|on|for|early|from|over|during|between)\b)"
)
_STATES = re.compile(
    rf"(?P<closing>{_CLOSING})|\b(?:opens|re-?open(?:s|ing)?|hours|opening times)\b"
    # Not "open tours" or "open-air".
    r"|\bopen(?:ing)?\b(?!-| (?!(?:on|at|in|from|to|for|by|until|till|between|during|over|through"
    r"|as|and|but|all|only|again|every|each|most|some|late|later|longer|half|\w+ly|\w+days?"
    r"|weekends?|year|seven|six|five)\b)(?-i:[a-z]))",
    re.I,
)
# "When we are closed, use the drop box" and "closed shoes" do not say when anything is closed.
_BESIDE_THE_POINT = re.compile(
    r"\b(?:when|while|if|once|after|before|until)(?: (?:we|it|they|the(?: \w+){1,2}?))?"
    r"(?: is| are|['’]re)? (?:clos(?:e[sd]?|ing)|shuts?|open(?:s|ing)?)\b"
    r"|\b(?:kept|keep(?: \w+){1,3}|must be|was|were|had) (?:closed|shut|open)\b"
    r"|\bnever (?:close[sd]?|shuts?)\b|\bclosed[- ](?:toe|shoe|caption|circuit|container|loop)"
    r"|\b(?:closed|shut)\b[^,;]* in (?:1\d|20[01])\d\d\b"
    r"|\b(?:during|outside|within|of)(?: \w+){0,3} hours\b|(?<!open )\b\d+ hours\b",
    re.I,
)
_BEFORE_THE_VERB = re.compile(
    r"(?:\W|\b(?:is|are|re|ll|s|will|wo|may|might|can|be|been|has|have|do|does|remains?|stays?|also"
    r"|now|late|annual|sometimes|often|\w+ly|to)\b)*$",
    re.I,
)
_CLAUSE = re.compile(
    r"[,;:(–—]| - |\b(?:and|but|that|so|as|because|today|sorry|\w+ately)\b|\b(?=(?:the|our|we)\b)",
    re.I,
)
_THERE_IS_NO = re.compile(r"(?:.*\bthere (?:is|are|will be) )?no ", re.I)
_SEASONS = words("summer winter spring autumn fall term term-time semester season seasonal ramadan")
_VAGUE = _SEASONS | words("holiday vacation")
_FEASTS = words("christmas xmas festive easter")
_VARYING = words("late later early earlier appointment dusk sunset dawn vary reduced extended")
_SPREADING = words("""after before following preceding week weekend fortnight eve between over
    around period through to until till""")
_LEEWAY = timedelta(days=14)
_LONGEST_SUBJECT = 120  # characters


def doubts(
    passage: Passage, understood: Sequence[Passage], today: date, region: str
) -> list[Passage]:
    headings = tuple(filter(None, passage.heading.split(" > ")))
    context = Context(Calendar(today), headings, "".join(headings[:1]), passage.document)
    sentences = split_sentences(passage.text)
    if passage.question:
        context = context.asked_about(passage.question)
        if _STATES.search(passage.question) and not _STATES.search(passage.text):
            sentences = [f"{passage.question} {passage.text}"]  # "Open on Sundays? No."
    found = []
    told_of = passage.subject or context.owner  # what "it" is, or a verb with no subject is about
    for sentence in sentences:
        clause = main_clause(sentence.rpartition(": ")[2])
        if clause and not singulars(clause.subject) & {"it", "they", "there", "you"}:
            told_of = "".join(_names(clause.subject, context)[-1:])
        text = _BESIDE_THE_POINT.sub("", sentence)
        verbs = list(_STATES.finditer(text))
        if verbs and any(each.text.endswith(text[verbs[0].start() :]) for each in understood):
            continue
        if sentence.endswith("?") or not (when := _unsure(text, verbs, context, region)):
            continue
        first, *others = [_names(text[: verb.start()], context) for verb in verbs] or [[]]
        names = chain(first or [told_of], *others)
        found += [
            replace(passage, text=sentence, kind=Kind.HOURS, subject=name, question="", when=when)
            for name in dict.fromkeys(names)
        ]
    return found


def called_off(passage: Passage, today: date, region: str) -> list[Passage]:
    found, calendar = [], Calendar(today)
    for sentence in split_sentences(passage.text):
        mark = CALLED_OFF.search(sentence) if is_called_off(sentence) else None
        missing = _THERE_IS_NO.match(sentence)
        if not (mark or (missing and (_slot(sentence, calendar).dates or "today" in sentence))):
            continue
        # "Postponed to 8 pm" does not give the time at which it was to be.
        spans = _slot(sentence[: mark.start()] if mark else sentence, calendar).spans
        start = spans[0].start if len(spans) == 1 else None
        days = _covered(sentence, calendar, region)
        when = tuple(replace(each, start=start, closed=True) for each in days)
        about = sentence[: mark.start()] if mark else sentence[missing.end() if missing else 0 :]
        about = without_days(_BEFORE_THE_VERB.sub("", about[-_LONGEST_SUBJECT:]))
        names = [passage.subject] if passage.subject else _event_names(about or sentence)
        found += [replace(passage, text=sentence, subject=name, when=when) for name in names]
    return found


def read_notice(passage: Passage, today: date, region: str) -> NoticeReading:
    hours, off = doubts(passage, (), today, region), called_off(passage, today, region)
    subjects = [each.subject for each in hours]
    context = Context(Calendar(today), (), "", passage.document)
    for sentence in split_sentences(passage.text):
        if not any(each.text == sentence for each in hours):
            clause, missing = main_clause(sentence), _THERE_IS_NO.match(sentence)
            if clause and not missing and "we" not in singulars(clause.subject):
                subjects += filter(None, _names(clause.subject, context))
            else:  # "No parking today", "Lift out of order", "We have run out of ice cream"
                subjects += topic_words(without_days(sentence))
    return NoticeReading(
        subjects=tuple(dict.fromkeys(filter(None, subjects))),
        is_of_the_venue="" in subjects or any(not each.subject for each in off),
        changes_hours=bool(hours),
        closes=bool(off) or any(all(when.closed for when in each.when) for each in hours),
        has_figures=bool(re.search(r"\d|\b(?:free|half)\b", passage.text)),
    )


def _event_names(text: str) -> list[str]:
    """Any of its phrases may be the event: "due to illness | the quiz | in the hall"."""
    if singulars(text) & {"everything"} or re.search(r"\ball (?:\w+ )?(?:events|activities)", text):
        return [""]
    phrases = re.split(r"\b(?:in|at|on|from) (?:the )?\w+|\b(?:and|the|our|that)\b", text)
    return [phrase.strip() for phrase in phrases if topic_words(phrase)]


def _names(before: str, context: Context) -> list[str]:
    """Whatever stands before a verb as its subject: both of "the shop and the café"."""
    before = _BEFORE_THE_VERB.sub("", before[-_LONGEST_SUBJECT:])
    if before.endswith((" and", " but")):  # "the shop is by the door and closes at four"
        return []
    names = []
    for part in reversed(re.split(r",? (?:and|&|including|like) ", before)[-3:]):
        clause = _CLAUSE.split(part)[-1].strip()
        name = re.sub(
            r"^(?:the|our)\b ?(?:whole |entire )?", "", context.without_when(clause), flags=re.I
        )
        if singulars(clause) & {"we", "you", "everything"} or clause.lower() == "our":
            names.append(context.owner)
        elif name and not singulars(clause) & {"it", "they", "which"}:
            names.append("" if context.is_venue(name) else name)
        if clause != part.strip():
            break
    return names


def _unsure(
    text: str, verbs: list[re.Match[str]], context: Context, region: str
) -> tuple[When, ...]:
    """The days on which a sentence may change the hours, or none if it says nothing of them."""
    said, calendar = singulars(text), context.calendar
    slot = _slot(text, calendar)
    is_dated = bool(slot.dates or said & (_VAGUE | _FEASTS) or _months(text))
    closes = any(verb["closing"] for verb in verbs)
    if not verbs:  # a line under a heading such as "Opening hours"
        is_hours = is_dated or (slot.days and (said & _VARYING or any(s.end for s in slot.spans)))
        if not (context.is_hours and is_hours) or "last" in said:
            return ()
    elif not (closes or slot.spans or said & (_VARYING | {"reopen"})):
        if slot.days and not is_dated:  # "open Tuesday to Sunday" leaves Monday in doubt
            others = tuple(sorted(EVERY_DAY - slot.days.numbers))
            return (When(others, unsure=True),) if others else ()
        if not is_dated:
            return ()
        first, last = (slot.dates[0].first, slot.dates[0].last) if slot.dates else (None, None)
        if first and last and last - first > _LEEWAY and not (slot.days or slot.dates[1:]):
            # "Open from April to October" leaves the other months in doubt.
            gaps = [(None, first - timedelta(1)), (last + timedelta(1), None)]
            return tuple(When((), *gap, unsure=True) for gap in gaps)
    only_closes = all(verb["closing"] for verb in verbs) and closes
    only_closes &= not (said & {"except", "unless", "apart", "late", "later"} or slot.spans)
    days = _covered(text, calendar, region)
    if days == [When()] and context.when:  # the heading gives the day
        days = _covered(context.heading, calendar, region)
    return tuple(replace(each, closed=only_closes, unsure=True) for each in days)


def _slot(text: str, calendar: Calendar) -> Slot:
    try:
        return Slot(pieces_of(scan(text, replace(calendar, is_lenient=True))))
    except WrongDate:
        return Slot([Dates(None, None, "")])


def _months(text: str) -> list[str]:
    """Those that stand without a day: "in early May"."""
    return [each for each in re.findall(rf"\b{MONTH}", text, re.I) if each[0].isupper()]


def _covered(text: str, calendar: Calendar, region: str) -> list[When]:
    """The days that a sentence names, with leeway where it is vague. If none, every day."""
    slot, today = _slot(text, calendar), calendar.today
    if any(not (dates.first or dates.last or dates.holiday) for dates in slot.dates):
        return [When()]
    rest = text
    for token in reversed(scan(text, replace(calendar, is_lenient=True))):
        if not isinstance(token.value, str):
            rest = f"{rest[: token.start]} # {rest[token.end :]}"
    rest = re.sub(r"(?<!# )\bto\b(?! +#)", "", re.sub(" +", " ", rest), flags=re.I)
    said = singulars(rest)
    ranges = [
        (when.first_day, when.last_day)
        for when in Slot([*(d for d in slot.dates if not d.holiday)]).whens(is_hours=True)
        if when.first_day or when.last_day
    ]
    if said & {"today", "today's", "tonight", "tonight's"}:
        ranges.append((today, today))
    for year in range(today.year - 1, today.year + 2):
        names = holidays_in(text, year, region) + ["easter sunday"] * ("easter" in said)
        for name in names:
            if (days := holiday_days(name, year, region)) is None:
                return [When()]
            ranges += [(day, day) for day in days]
        if said & _FEASTS - {"easter"} or {"new", "year"} <= said:
            ranges.append((date(year, 12, 25), date(year, 12, 31)))
    weekdays = tuple(sorted(slot.days.numbers)) if slot.days else ()
    is_loose = said & (_VAGUE | {"reopen", "notice", "tomorrow"}) | {*_months(rest)}
    if is_loose or (said & {"until", "till", "from"} and not slot.spans):
        is_weekly = weekdays and not (ranges or said & (_SPREADING | {"holiday", "reopen"}))
        if said & {"reopen"} and ranges and not is_loose - {"reopen"}:
            return [When(last_day=ranges[0][1])]
        return [When(weekdays if is_weekly else ())]
    if said & (_SPREADING | _FEASTS) or "year" in said or re.search(r"# ?[-–] ?#|\d", rest):
        # A figure that is left over may be another day of the month: "December 5, 24 and 31".
        leeway = timedelta(days=31) if re.search(r"\d", rest) else _LEEWAY
        ranges = [(a and a - leeway, b and b + leeway) for a, b in ranges]
    return [When((), *each) for each in ranges] + [When(weekdays)] * bool(weekdays or not ranges)
