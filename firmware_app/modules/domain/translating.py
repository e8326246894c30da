"""Which of the venue's words are to be translated, and whether a translation may be used."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.knowledge import Embedder, KnowledgeReader
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.translations import Translation, Translator
from firmware_app.language import language, phrasebooks

ALIKE_FROM = 0.75  # the cosine of a sentence with what comes of translating it there and back
COMMON_SHARE = 0.15  # of a document's words, from which it may be in that language
SAMPLE = 60  # passages
_FIGURES = re.compile(r"\d+(?:[.,:h]\d\d?(?!\d))?")
_SIGNS = re.compile("[£€$]")
# Names that mean nothing in any of the languages, which a model therefore copies.
STAND_INS = ("Zorvan", "Kelmar", "Tavrik", "Brunlow", "Melkin", "Dravik")
_ANY_STAND_IN = re.compile(rf"\b(?:{'|'.join(STAND_INS)})\b")


def written_in(passages: Sequence[Passage], codes: Collection[str]) -> str:
    """Which of those languages a document is in, or "" for Usher's own."""
    text = " ".join(f"{each.question} {each.text}" for each in passages[:SAMPLE])
    best = max(codes, key=lambda code: phrasebooks[code].share_of(text), default="")
    words, everyday = language.text.words(text), language.text.everyday_words()
    is_own = sum(word in everyday for word in words) > len(words) / 2
    return best if best and not is_own and phrasebooks[best].share_of(text) >= COMMON_SHARE else ""


def wanted(reader: KnowledgeReader, settings: Settings, today: date) -> list[str]:
    """All that may be said or shown. Notices, the newest words and short documents come first."""
    documents = [each for each in reader.documents() if not each.validity.is_over(today)]
    documents.sort(key=lambda each: (not each.is_notice, not each.typed, len(each.ids)))
    contents = (list(reader.passages_in(each).values()) for each in documents)
    passages = [p for each in contents if not written_in(each, phrasebooks) for p in each]
    persona = settings.persona
    own = [
        *(settings.control.fallback_message, *language.character.own_facts(persona)),
        *(line for kind in persona.lines for line in language.character.lines(persona, kind)),
        *(line.said or "" for line in settings.lines.values()),
    ]
    texts = [
        *(sentence for each in passages for sentence in _said_of(each)),
        *(sentence for each in own for sentence in language.text.split_sentences(each)),
        *settings.touch.suggestions,
        *(label for each in passages for label in _shown_of(each)),
    ]
    return [text for text in dict.fromkeys(texts) if any(map(str.isalpha, text))]


def _said_of(passage: Passage) -> Iterator[str]:
    if language.translating.stated_in(passage):
        yield from (passage.subject, passage.where)
        return
    yield from language.text.split_sentences(passage.text)
    if passage.question:
        reworded = language.answers.answer_to_another(passage.question, passage.text)
        yield from language.text.split_sentences(reworded)
    if passage.kind is Kind.HOURS:
        yield passage.subject


def _shown_of(passage: Passage) -> Iterator[str]:
    yield from language.venue.labels_for([passage])
    kind, question = language.venue.question_for(passage)
    yield question if kind is not Kind.TEXT else ""
    if passage.place:
        yield language.line("screen.place", name=passage.subject)


@dataclass(frozen=True)
class _Given:
    """A text as the model gets it. It would translate a password, so it is never shown one."""

    text: str
    kept: Mapping[str, str]  # by what stands in for it

    @classmethod
    def of(cls, original: str) -> Self:
        longest_first = sorted(language.translating.to_keep(original), key=len, reverse=True)
        unused = (each for each in STAND_INS if each not in original)
        kept = {}
        for words in longest_first:
            pattern = rf"(?<!\w){re.escape(words)}(?!\w)"
            if re.search(pattern, original):
                if not (stand_in := next(unused, "")):
                    return cls("", {})
                original, kept[stand_in] = re.sub(pattern, stand_in, original), words
        return cls(language.translating.on_the_24_hour_clock(original), kept)

    @property
    def is_only_names(self) -> bool:
        return bool(self.kept) and not any(map(str.isalpha, _ANY_STAND_IN.sub("", self.text)))

    def restored(self, text: str) -> str:
        return _ANY_STAND_IN.sub(lambda found: self.kept.get(found[0], found[0]), text)


def translated(
    texts: Sequence[str],
    code: str,
    translator: Translator,
    embedder: Embedder,
    cancelled: Callable[[], bool],
) -> list[Translation]:
    """Each with its fault, if it has one. There are none if it was cancelled."""

    def through(given: Mapping[str, str], source: str, target: str) -> dict[str, str] | None:
        made = translator.translate(list(given.values()), source, target, cancelled)
        return None if made is None else dict(zip(given, made, strict=True))

    given = {text: _Given.of(text) for text in texts}
    asked = {
        text: each.text for text, each in given.items() if each.text and not each.is_only_names
    }
    if (theirs := through(asked, language.code, code)) is None:
        return []
    theirs = {text: theirs.get(text, each.text) for text, each in given.items()}
    faults = {text: _fault_in(theirs[text], each, code) for text, each in given.items()}
    sound = {text: theirs[text] for text in asked if not faults[text]}
    if (back := through(sound, code, language.code)) is None:
        return []
    for text, returned in back.items():
        if not _is_the_same(returned, given[text].text, embedder):
            faults[text] = f"Translated back, it reads “{given[text].restored(returned)}”"
    return [Translation(code, e, given[e].restored(theirs[e]), faults[e]) for e in texts]


def _fault_in(theirs: str, given: _Given, code: str) -> str:
    ours = given.text
    if not theirs:
        return "It is too long, or could not be translated."
    if _figures(theirs) != _figures(ours):
        return "Its numbers differ."
    if _SIGNS.findall(theirs) != _SIGNS.findall(ours):
        return "Its currency differs."
    if lost := [given.kept[e] for e in given.kept if not re.search(rf"\b{e}\b", theirs)]:
        return f"It lacks “{lost[0]}”."
    if phrasebooks[code].negates(theirs) != language.translating.negates(ours):
        return "One has a “no” or “not” that the other lacks."
    return ""


def _is_the_same(returned: str, ours: str, embedder: Embedder) -> bool:
    own = language.translating
    returned = own.on_the_24_hour_clock(returned)
    signs = (own.counts_in, own.dates_in, own.negates)
    first, second = embedder.embed([ours, returned])
    return first @ second >= ALIKE_FROM and all(sign(returned) == sign(ours) for sign in signs)


def _figures(text: str) -> list[str]:
    """In order, and whichever way the language groups thousands and marks fractions and hours."""
    ungrouped = re.sub(r"(?<=\d)[.,\s](?=\d{3}(?!\d))", "", text)
    marked = (re.sub(r"\D", ".", each) for each in _FIGURES.findall(ungrouped))
    return [each.removesuffix(".00").lstrip("0") for each in marked]
