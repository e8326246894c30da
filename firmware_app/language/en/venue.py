"""Reads the operator's names, passages and goals, and makes labels and questions from them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import time

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.language.venue import BUTTON_CHARACTERS, Aim, Ticket
from firmware_app.language.en.asking.forms import PRONOUN
from firmware_app.language.en.asking.parties import ages_of, group_of
from firmware_app.language.en.claims import claims_in as claims_in
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import CALENDAR, DETERMINERS, STARTERS, UNITS
from firmware_app.language.en.text import (
    everyday_words,
    plain,
    split_sentences,
    topic_words,
    words,
)
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.bans import banned_place
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    a,
    be,
    capital,
    head_noun,
    singular,
    singulars,
    the,
    unstopped,
)
from firmware_app.language.en.written.places import is_place
from firmware_app.language.en.written.prices import fixed_price
from firmware_app.language.en.written.subjects import main_clause
from firmware_app.language.en.written.verbs import COMMANDS

_WORD = r"[A-ZÀ-Þ][a-zß-ÿ][^\W\d_]*"
_NAME = re.compile(rf"\b{_WORD}(?: (?:(?:of|on|the|de|van|von) ){{0,2}}{_WORD})*")
_SMALL_NUMBERS = {word: str(number) for number, word in enumerate(UNITS[:12], start=1)}
# For matching a place to its direction, hours or card. No model is ever shown these in its stead.
_USUAL = {
    **dict.fromkeys(("restroom", "bathroom", "washroom", "lavatory", "loo", "wc"), "toilet"),
    **dict.fromkeys(("cafeteria", "canteen", "tearoom"), "cafe"),
    **{"elevator": "lift", "store": "shop", "chemist": "pharmacy"},
}

_ASPECTS = {Kind.HOURS: "opening hours", Kind.ROUTE: "step-free route", Kind.PRICE: "price"}
_OF_A_DOCUMENT = word_set("""visitor visitors guest guide information directory faq faqs welcome to
    about visiting handbook""")
# A title that has one of these speaks to the reader.
_OF_A_PAGE = word_set("us we our you your me my here how what where when why who")

TELLING_WORDS = 6

_PLAIN_NAME = re.compile(r"[^\W\d_][\w'’-]*(?: [^\W\d_][\w'’-]*){0,3}")
_WHERE = (
    r"(?P<where>(?:in|on|at|by|near|beside|behind|opposite|next to|inside|outside|just)\b.+"
    r"|(?:up|down)stairs.*)"
)
_PLACED = r"(?:located |situated |found |available |provided )?"
_LOCATES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"there(?: is| are|['’]s) (?:also )?(?P<place>.+?) {_PLACED}{_WHERE}",
        rf"(?:you(?: will|['’]ll| can) find|we (?:also )?have) (?P<place>.+?) {_PLACED}{_WHERE}",
        rf"(?P<place>.+?) (?:is|are|can be) {_PLACED}{_WHERE}",
    )
]
_ARTICLE = re.compile(r"^(?:the|our|an?|some) ", re.I)
_NEXT_CLAUSE = re.compile(r",? (?:and|but) (?!the\b)|, (?:which|where|with|so)\b|[;(]| [-–—] ")

_PEOPLE = r"(?:the )?(?:visitors|people|everyone|everybody|them|guests|customers)"
_ORDER = re.compile(
    r"(?:please )?(?:mention|promote|recommend|advertise|suggest|announce|plug|say"
    rf"|(?:tell|remind) {_PEOPLE}(?: about| of)?|invite {_PEOPLE} to)"
    rf"(?P<clause> that)? (?P<rest>.+?)(?: to {_PEOPLE})?[.!]*",
    re.I,
)
_HAS_VERB = re.compile(r"\b(?:is|are|will|has|have|can|\w+s (?:at|on|in|from|early|late))\b", re.I)
_TIME = re.compile(
    r"\b(?:at )?(?P<hour>[01]?\d|2[0-3])(?=[:.]\d| ?[ap]\.?m\b| o'clock)"
    r"(?:[:.](?P<minute>[0-5]\d))?(?: ?(?P<half>[ap])\.?m\b\.?| o'clock)?",
    re.I,
)


def names_in(text: str) -> list[str]:
    """Proper names, found by their capitals."""
    names = []
    for match in _NAME.finditer(text):
        parts = match[0].split()
        opens_sentence = text[: match.start()].rstrip()[-1:] in ("", ".", "!", "?", ":")
        if opens_sentence and len(parts) == 1:
            continue
        while parts and (parts[0] in STARTERS | CALENDAR or parts[0].islower()):
            parts.pop(0)
        while parts and (parts[-1].removesuffix("s") in CALENDAR or parts[-1].islower()):
            parts.pop()
        if parts:
            names.append(" ".join(parts))
    return names


def is_common(word: str) -> bool:
    return singular(word) in nouns.COMMON or not topic_words(word)


def name_key(text: str) -> frozenset[str]:
    """The words that tell one thing from another, in a form that survives rewording."""
    # A recogniser or a keyboard gives "cafe" for the document's "Café".
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    said = " ".join(_SMALL_NUMBERS.get(word, word) for word in plain(bare).split())
    # Only plurals are undone. A stemmer would take "parking" for "the Park", and answer as if sure.
    return frozenset(_USUAL.get(word, word) for word in map(singular, topic_words(said)))


def is_the_venue(key: frozenset[str], titles: Iterable[str]) -> bool:
    """Whether these words, if they name no part of it, mean the venue as a whole."""
    return key <= (nouns.VENUES | nouns.WHOLE_VENUE).union(*map(name_key, titles))


def labels_for(passages: Sequence[Passage]) -> list[str]:
    """Short names to offer them by. Each gets its best name that none of the others has."""
    names = [_names(passage) for passage in passages]
    labels: list[str] = []
    for number, own in enumerate(names):
        others = {plain(each[0]) for each in (*names[:number], *names[number + 1 :])}
        others |= set(map(plain, labels))
        labels.append(next((name for name in own if plain(name) not in others), own[-1]))
    return labels


def _names(passage: Passage) -> list[str]:
    aspect, clause = _ASPECTS.get(passage.kind, ""), main_clause(passage.text)
    subject = clause.subject if clause and not PRONOUN.search(clause.subject) else ""
    names = [
        passage.question,
        passage.subject or (aspect if passage.kind is Kind.HOURS else ""),
        f"{passage.subject} {aspect}" if passage.subject else "",
        subject if topic_words(subject) and not passage.question else "",
        passage.heading.rpartition(" > ")[2] if not passage.question else "",
    ]
    fitting = (_tidy(name) for name in names if 0 < len(_tidy(name)) <= BUTTON_CHARACTERS)
    return [*fitting, _opening(passage.question or passage.text), _opening(passage.text)]


def _tidy(name: str) -> str:
    kept = "".join(each for each in name if each.isalnum() or each.isascii() or each in "’£€–")
    return capital(" ".join(kept.split()).strip(".:!"))


def _opening(text: str) -> str:
    if len(text := _tidy(text) or text) <= BUTTON_CHARACTERS:
        return text
    return text[: BUTTON_CHARACTERS - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def venue_name(titles: Iterable[str], mentioned: Mapping[str, int]) -> str:
    """`mentioned` gives the number of documents that use each name.

    Most titles name a page. One names the venue if it welcomes to it, ends as a venue's name does,
    or has an unusual word and is either a guide's title or a name that no other is used more than.
    """
    most = max((count for name, count in mentioned.items() if " " in name), default=0)
    found = []
    for title in (part for each in titles for part in each.partition(":")[0].split(" | ")):
        whole = _tidy(title).split()
        parts = list(whole)
        while parts and plain(parts[-1]) in _OF_A_DOCUMENT:
            parts.pop()
        while parts and plain(parts[0]) in _OF_A_DOCUMENT | {"the"}:
            parts.pop(0)
        is_of_a_guide = len(parts) < len(whole)
        if parts and plain(parts[0]) in COMMANDS and " ".join(parts[1:]) in mentioned:
            parts.pop(0)  # "Join", "Explore"
        said = words(name := " ".join(parts))
        if len(said) < 2 or _OF_A_PAGE.intersection(said) or _is_about_doing(said):
            continue
        is_unusual = not all(is_common(w) or singular(w) in everyday_words() for w in said)
        if (parts[0][0].isupper() and parts[-1][0].isupper()) and (
            plain(title).startswith("welcome to ")
            or head_noun(name) in nouns.VENUES
            or (is_unusual and (is_of_a_guide or mentioned.get(name) == most))
        ):
            found.append(name)
    return max(found, key=lambda name: mentioned.get(name, 0), default="")


def _is_about_doing(title: Sequence[str]) -> bool:
    """As "Using the Library" is, and "Reading Museum" is not."""
    is_verb = title[0] in COMMANDS or title[0].endswith("ing")
    return is_verb and title[1] in DETERMINERS | PREPOSITIONS


def question_for(passage: Passage) -> tuple[Kind, str]:
    """A question that it answers, and of what kind. It is "" where it might not be good English."""
    if passage.question:  # an FAQ's "How long does it last?" leans on the question above it
        return Kind.FAQ, "" if PRONOUN.search(passage.question) else passage.question
    match passage.kind:
        case Kind.PLACE if passage.subject:
            return Kind.PLACE, where_is(passage.subject)
        case Kind.HOURS:
            return Kind.HOURS, when_open(passage.subject)
        case Kind.PRICE:
            return Kind.PRICE, how_much(passage.subject)
    if places := places_in(passage.text):
        return Kind.PLACE, where_is(places[0].name)
    return Kind.TEXT, tell_me_about(passage.heading.rpartition(" > ")[2], passage.text)


def where_is(place: str) -> str:
    return f"Where {be(place)} {the(place)}?"


def places_in(text: str) -> list[Place]:
    """Those that prose says the whereabouts of."""
    places = []
    for sentence in split_sentences(text):
        if found := next(filter(None, (each.match(sentence) for each in _LOCATES)), None):
            name = _ARTICLE.sub("", found["place"])
            where = unstopped(_NEXT_CLAUSE.split(found["where"])[0].strip())
            is_denied = "no" in words(name)
            if (
                _is_one_of(name, nouns.FACILITIES | nouns.PARTS)
                and is_place(where)
                and not is_denied
            ):
                places.append(Place(capital(name), object_class=head_noun(name), where=where))
    return places


def when_open(subject: str) -> str:
    if not subject:
        return "When are you open?"
    return f"When {be(subject)} {the(subject)} open?" if _is_one_of(subject, nouns.PLACES) else ""


def how_much(item: str) -> str:
    """A table may say "Adult (16+)" for the ticket, and nobody asks what an adult costs."""
    item = item.partition(" (")[0]
    if _is_one_of(item, nouns.PEOPLE):
        return f"How much is it for {a(item)}?"
    return f"How much {be(item)} {a(item)}?" if _is_one_of(item, nouns.PURCHASES) else ""


def tell_me_about(heading: str, sentence: str) -> str:
    is_telling = len(sentence.split()) >= TELLING_WORDS and sentence.endswith(".")
    is_about = _PLAIN_NAME.fullmatch(heading) and singulars(heading) <= singulars(sentence)
    return f"Tell me about {the(heading)}." if is_telling and is_about else ""


def _is_one_of(name: str, kinds: frozenset[str]) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and head_noun(name) in kinds


def has_main_clause(text: str) -> bool:
    return bool(main_clause(text))


def banned_key(rule: str) -> frozenset[str]:
    """Of the place that a house rule keeps every visitor out of, if it does."""
    return name_key(banned_place(rule))


def tickets_in(prices: Sequence[Passage]) -> list[Ticket]:
    """Those for people. There are none if any is priced twice, as for two seasons, or loosely."""
    for_people = [each for each in prices if group_of(each.subject) or ages_of(each.subject)]
    tickets = [
        Ticket(each, group_of(each.subject), ages_of(each.subject), *price)
        for each in for_people
        if (price := fixed_price(each.text))
    ]
    return tickets if len({each.passage.subject for each in tickets}) == len(for_people) else []


def aim_in(text: str) -> Aim:
    """Reads a goal as an operator types it."""
    if not (order := _ORDER.fullmatch(text)):
        return Aim(text)
    rest = order["rest"].strip('"“”')
    if order["clause"] or rest != order["rest"] or _HAS_VERB.search(rest):
        return Aim(f"{capital(rest).rstrip('.')}.")
    if not (at := _TIME.search(rest)):
        return Aim(subject=rest)
    hour, half = int(at["hour"]), (at["half"] or "").lower()
    hours = {hour % 12 + 12 * (half == "p")} if half else {hour, hour % 12 + 12}
    times = tuple(time(each, int(at["minute"] or 0)) for each in sorted(hours))
    return Aim(subject=" ".join(_TIME.sub("", rest).split()), times=times)
