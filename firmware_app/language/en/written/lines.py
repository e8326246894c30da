"""Facts from lines that are not sentences: "Adult £8", "Mon-Fri: 9-5", "4 May - Quiz, 7pm"."""

import re
from dataclasses import replace

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.language.en.spoken.vocabulary import DANGLING
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.columns import Role, role_of
from firmware_app.language.en.written.context import CAVEATS, LIMITING, Context, bare, fact
from firmware_app.language.en.written.dates import Dates
from firmware_app.language.en.written.events import (
    event_name,
    is_history,
    tell_event,
    without_contacts,
)
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    head_noun,
    inline,
    is_plural,
    last_word,
    sentence,
    singulars,
    tokens,
    unstopped,
)
from firmware_app.language.en.written.hours import quote_hours, tell_hours
from firmware_app.language.en.written.labels import split_pair, tell_note
from firmware_app.language.en.written.places import is_address, is_place, tell_place
from firmware_app.language.en.written.prices import (
    AMOUNT,
    FREE,
    costs,
    is_bare_price,
    read_price,
    tell_price,
)
from firmware_app.language.en.written.schedule import (
    Piece,
    Shut,
    Slot,
    pieces_of,
    read_pieces,
    scan,
)
from firmware_app.language.en.written.subjects import is_command, is_sentence
from firmware_app.language.en.written.verbs import PLAIN, THIRD_PERSON
from firmware_app.language.en.written.weekdays import DAY, Days, skips_weeks

_ENDS_IN_PRICE = re.compile(
    rf"(?P<item>[^\t]{{1,60}}?)[ ,]+(?P<price>(?:(?:from )?(?:{AMOUNT})|{FREE})"
    r"(?: (?:per|an?|each)\b[\w ]*|/\w+| \(.*\))?)\.?",
    re.I,
)
_BREAK = re.compile(r"\t|[,;|·•()]| [-–—] |:(?!\d)|(?<=[a-z]{2})\. ")
_ENTANGLED = re.compile(
    r"\b(?:first|second|third|fourth|last|1st|2nd|3rd|4th|next|no|not|other|alternate|for|by|before|after)\W*$",
    re.I,
)
_ENTRY = re.compile(
    rf"[£$€\t@]|\d[:.]\d\d|\d ?[ap]m|\d{{3}}[ -]?\d{{3}}|: \S|^no "
    rf"|{DAY}\W+(?:closed|\d+ ?[-–] ?\d+$)"
    rf"|^(?:closed|open) (?:on )?(?:{DAY}|daily)|\w (?:{FREE}|market price)$",
    re.I,
)
_HEDGES = ("about", "only", "approx", "around", "extra", "additional", "plus", "minus", "cost")
_LONGEST, _NAME_WORDS = 30, 8


def read_line(line: str, context: Context) -> list[Passage]:
    """Nothing, if the line is not a price, opening hours, an event or a place."""
    if len(line.split()) > _LONGEST:
        return []
    label, value = split_pair(line) or ("", "")
    if is_sentence(value or line) and not (label and read_pieces(label, context.calendar)):
        return []
    return (
        _price(line, label, value, context)
        or _closure(line, context)
        or _hours(line, label, value, context)
        or _event(line, label, context)
        or _place(label, value, context)
    )


def _price(line: str, item: str, value: str, context: Context) -> list[Passage]:
    if is_bare_price(unstopped(line)):
        name = context.heading if context.topic and not context.is_astray else ""
        price = read_price(line)
        return [fact(f"{name}: {price}", Kind.PRICE, context.topic)] if name else []
    parts = re.split(r"[,;] | / ", line)
    if not item and parts[1:] and all(map(_ENDS_IN_PRICE.fullmatch, parts)):
        each = [_price(part, "", "", context) for part in parts]
        return [told[0] for told in each if told] if all(each) else []
    if not item and (found := _ENDS_IN_PRICE.fullmatch(line)):
        item, value = found["item"], found["price"]
        is_named = _is_name(item) and not is_command(item) and last_word(item) not in _HEDGES
        if not is_named or (
            value[0].isalpha() and (not context.is_prices or last_word(item) in PLAIN)
        ):
            return []
    price = read_price(value)
    if not price or Slot(pieces_of(scan(item, context.calendar))).spans:
        return []
    if role_of(item) is Role.PRICE and context.topic:
        return [fact(f"{context.heading}, {inline(item)}: {price}", Kind.PRICE, context.topic)]
    return [tell_price(item, price, context)]


def _is_name(text: str) -> bool:
    """Whether it could be what something is called, and is not the remains of a sentence."""
    found = tokens(text)
    if not 0 < len(found) <= _NAME_WORDS or is_sentence(text) or re.search(AMOUNT, text):
        return False
    if found[-1] in PLAIN and any(map(is_plural, found[:-1])):  # "Children under 5 pay"
        return False
    is_broken = found[-1] in DANGLING | PREPOSITIONS | THIRD_PERSON and text[-1].islower()
    return not is_broken and found[0] not in PREPOSITIONS - {"under", "over", "up"} | {"s", "only"}


def _hours(line: str, label: str, value: str, context: Context) -> list[Passage]:
    pieces, note = _pieces_and_note(line, context)
    if not pieces and label:
        return _unless_open(_labelled_hours(label, value, context), line, context)
    slot = Slot(pieces)
    says_hours = context.is_hours or "open" in singulars(line)
    if not slot.has_time or not (slot.has_day or says_hours):
        return []
    is_place = head_noun(context.owner) in nouns.PLACES
    is_venue = not (context.owner or context.is_events) and slot.has_ends
    if says_hours or slot.closed or is_place or is_venue:
        return _unless_open(tell_hours("", pieces, context, note), line, context)
    told = tell_event(context.topic, pieces, "", context, note) if context.topic else []
    is_event = head_noun(context.topic) in nouns.EVENTS
    return told if is_event else _as_written(told, f"{context.heading}: {line}")


def _unless_open(told: list[Passage], line: str, context: Context) -> list[Passage]:
    """Only a place is said to be open, unless the operator says so: quiet hours are not."""
    name = told[0].subject if told else ""
    is_said = singulars(f"{line} {context.heading}") & {"open", "opening", "closed", "visiting"}
    if not name or is_said or head_noun(name) in nouns.PLACES | nouns.UNCOUNTED:
        return told
    return _as_written(told, line if name in line else f"{context.heading}: {line}")


def _as_written(told: list[Passage], text: str) -> list[Passage]:
    """The operator's own line, with the days and times that were read from it."""
    when = tuple(when for passage in told for when in passage.when)
    return [replace(told[0], text=sentence(text), when=when)] if when else []


def _pieces_and_note(text: str, context: Context) -> tuple[list[Piece], str]:
    """A closing bracket that says more than when is a note: "9-5 (last entry 4:30)"."""
    if pieces := read_pieces(text, context.calendar):
        return pieces, ""
    rest, note = re.findall(r"(.*?)(?: \(([^()]*)\))?\.?$", text)[0]
    return read_pieces(rest, context.calendar), note


def _labelled_hours(label: str, value: str, context: Context) -> list[Passage]:
    pieces, note = _pieces_and_note(value, context)
    slot, name = Slot(pieces), context.without_when(label)
    own = pieces_of(scan(label, context.calendar))
    if not slot.has_time:
        if context.is_visiting and name and role_of(label) is Role.OTHER:
            return [quote_hours(name, "", value, context)]
        is_day = read_pieces(label, context.calendar) or role_of(label) is Role.HOURS
        if is_day and (context.is_hours or not own):
            return [quote_hours("", label if own else "", value, context)]
        return []
    if singulars(label) & LIMITING and not Slot(own).dates and not (name and context.is_events):
        return [
            quote_hours(
                name, "" if name else label, f"{value} ({label})" if name else value, context
            )
        ]
    is_part = head_noun(name) in nouns.PLACES - nouns.EVENTS or "hour" in singulars(label)
    if not slot.has_ends or (name and not (is_part or context.is_hours or not slot.has_day)):
        return []
    if name and not is_part and (context.is_events or context.when) and not context.is_hours:
        return []
    return tell_hours(name, [*own, *pieces], context, note)


def _event(line: str, label: str, context: Context) -> list[Passage]:
    pieces, texts = _parts(line, context)
    slot = Slot(pieces)
    if (
        not pieces
        or not texts
        or is_history(pieces, context)
        or role_of(texts[0]) is not Role.OTHER
    ):
        return []
    title, *others = texts
    if singulars(title) & {
        "updated",
        "revised",
        "printed",
        "exported",
        "issued",
        "valid",
        "created",
    }:
        return []
    if others and not (slot.has_day or context.when or context.is_events):
        return []
    if not (
        context.is_events
        or (slot.spans and (label or slot.has_day or context.when))
        or (slot.is_dated and label)
    ):
        return []
    placed = re.fullmatch(r"(.+) (?:in|at) (.+)", title)
    if placed and is_place(placed[2]) and not (any(map(is_place, others)) or is_sentence(title)):
        title, others = placed[1], [placed[2], *others]
    is_venue = head_noun(title) in nouns.PLACES and not context.is_events
    is_cut = title[0].islower() and re.search(rf"{DAY} {re.escape(title)}", line, re.I)
    if is_venue or is_cut or not _is_name(title) or title not in line or f"({title})" in line:
        return []
    if _is_between_times(title, line, context):
        return []
    where = next((text for text in others if is_place(text)), "")
    rest = [text for text in others if text != where]
    prices = [text for text in rest if read_price(text)]
    notes = ", ".join(text for text in rest if text not in prices)
    caveat = notes if singulars(notes) & CAVEATS or skips_weeks(notes) else ""
    told = tell_event(title, pieces, re.sub(r"^(?:in|at) (?:the )?", "", where), context, caveat)
    is_timetable = context.is_events or "\t" in line  # a grid gives its cell and edges so
    if not (is_timetable or head_noun(title) in nouns.EVENTS):
        return _as_written(told, f"{context.heading}: {line}" if context.when else line)
    if told:
        name, title = event_name(title), without_contacts(title)
        told += [fact(costs(name, read_price(text)), Kind.PRICE, title) for text in prices]
        if notes and not caveat:
            told.append(fact(tell_note(name, notes), subject=title))
    return told


def _is_between_times(title: str, line: str, context: Context) -> bool:
    """With a whole range on each side of it, one of them may be another event's."""
    before, _, after = line.partition(title)
    sides = (Slot(pieces_of(scan(side, context.calendar))) for side in (before, after))
    return all(any(span.start and span.end for span in side.spans) for side in sides)


def _parts(line: str, context: Context) -> tuple[list[Piece], list[str]]:
    """When it is, and the other phrases of the line. Nothing, if they are entangled."""
    pieces: list[Piece] = []
    masked = line
    found = [token for token in scan(line, context.calendar) if not isinstance(token.value, str)]
    for token, piece in zip(found, pieces_of(found), strict=True):
        before, after = masked[: token.start], line[token.end :]
        is_inside = re.search(r"\b(?:the|an?|of|our|this) $", before, re.I) or after[:1] in (
            "'",
            "’",
        )
        if is_inside or _ENTANGLED.search(before):
            return [], []
        # In "Sunday Stories, 14 March" the weekday is part of the name.
        has_date = any(isinstance(t.value, Dates | Days) for t in found if t.start > token.end + 1)
        is_name = isinstance(piece, Days) and re.match(r" [A-Z][a-z]", after) and has_date
        is_aged = re.search(r"\bage[sd]?\W*$", before, re.I) or (
            before.endswith("(") and re.match(r"\d+\W*(?:to )?\d+\)", line[token.start :])
        )
        if not (is_name or is_aged):
            pieces.append(piece)
            masked = before + "\t" * (token.end - token.start) + masked[token.end :]
    masked = re.sub(r"\b(?:on|every|each|from|at|and|&)(?: every)? (?=\t)", "", masked, flags=re.I)
    texts = [unstopped(part.strip(" -–—")) for part in _BREAK.split(masked)]
    return pieces, [text for text in texts if tokens(text)]


def _place(label: str, value: str, context: Context) -> list[Passage]:
    if role_of(label) is Role.WHERE and label.isalpha() and is_place(value):
        label = context.topic
    elif not is_address(value) or role_of(label) is not Role.OTHER or is_address(label):
        return []
    return [tell_place(Place(label, where=unstopped(value)))] if label else []


def read_heading(heading: str) -> list[Passage]:
    """A heading such as "Fossils (Room 2, first floor)" says where something is."""
    found = re.fullmatch(r"(.+?) ?(?:\((.+)\)|(?: [-–—]|[:,]) (.+))", heading)
    if not found or "?" in heading:
        return []
    name, where = bare(found[1]), found[2] or found[3]
    if is_address(name) and not is_address(where):
        name, where = where, name
    if not is_address(where) or not _is_name(name) or re.search(r"\d:\d", heading):
        return []
    return [tell_place(Place(name, where=where))]


def _closure(line: str, context: Context) -> list[Passage]:
    """Under a heading such as "Closures", a day needs no other word."""
    if not context.is_closures:
        return []
    pieces, texts = _parts(line, context)
    slot, note = Slot(pieces), ", ".join(texts)
    if not slot.has_day or slot.spans or singulars(note) & (nouns.PLACES | {"open", "reopen"}):
        return []
    return tell_hours("", [Shut(), *pieces] if not slot.closed else pieces, context, note)


def is_entry(line: str) -> bool:
    """Whether it gives a price, a time or the like, and so is no heading, however it looks."""
    return bool(_ENTRY.search(line))
