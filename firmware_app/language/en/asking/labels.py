"""Short names for passages, to offer them by, and the venue's own name."""

from collections.abc import Iterable, Sequence

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.language.en.asking.follow_ups import has_pronoun
from firmware_app.language.en.asking.suggested import MAX_CHARACTERS
from firmware_app.language.en.asking.topics import topic_words
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.words import plain, words
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.grammar import capital, head_noun
from firmware_app.language.en.written.subjects import main_clause

_ASPECTS = {Kind.HOURS: "opening hours", Kind.ROUTE: "step-free route", Kind.PRICE: "price"}
_OF_A_DOCUMENT = word_set("""visitor visitors guest guide information directory faq faqs welcome to
    about visiting handbook""")


def labels_for(passages: Sequence[Passage]) -> list[str]:
    """Each gets its best name that none of the others has."""
    names = [_names(passage) for passage in passages]
    labels: list[str] = []
    for number, own in enumerate(names):
        others = {plain(each[0]) for each in (*names[:number], *names[number + 1 :])}
        others |= set(map(plain, labels))
        labels.append(next((name for name in own if plain(name) not in others), own[-1]))
    return labels


def _names(passage: Passage) -> list[str]:
    aspect, clause = _ASPECTS.get(passage.kind, ""), main_clause(passage.text)
    subject = clause.subject if clause and not has_pronoun(clause.subject) else ""
    names = [
        passage.question,
        passage.subject or (aspect if passage.kind is Kind.HOURS else ""),
        f"{passage.subject} {aspect}" if passage.subject else "",
        subject if topic_words(subject) and not passage.question else "",
        passage.heading.rpartition(" > ")[2] if not passage.question else "",
    ]
    fitting = (_tidy(name) for name in names if 0 < len(_tidy(name)) <= MAX_CHARACTERS)
    return [*fitting, _opening(passage.question or passage.text), _opening(passage.text)]


def _tidy(name: str) -> str:
    kept = "".join(each for each in name if each.isalnum() or each.isascii() or each in "’£€")
    return capital(" ".join(kept.split()).strip(".:!"))


def _opening(text: str) -> str:
    if len(text := _tidy(text) or text) <= MAX_CHARACTERS:
        return text
    return text[: MAX_CHARACTERS - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def venue_name(titles: Iterable[str], mentioned: Iterable[str]) -> str:
    """From a title that is a name: one that ends as a venue's does, or that the text uses too."""
    known = set(mentioned)
    for title in titles:
        parts = _tidy(title.partition(":")[0]).split()
        whole = len(parts)
        while parts and plain(parts[-1]) in _OF_A_DOCUMENT:
            parts.pop()
        while parts and plain(parts[0]) in _OF_A_DOCUMENT | {"the"}:
            parts.pop(0)
        name = " ".join(parts)
        is_name = len(words(name)) > 1 and parts[0][0].isupper() and parts[-1][0].isupper()
        if is_name and (len(parts) < whole or head_noun(name) in nouns.VENUES or name in known):
            return name
    return ""
