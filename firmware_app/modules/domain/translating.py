"""Which of the venue's words are to be translated, and whether a translation may be used."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.knowledge import Embedder, KnowledgeReader
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.translations import Translation, Translator
from firmware_app.language import language, phrasebooks

ALIKE_FROM = 0.75  # the cosine of a sentence with what comes of translating it there and back
COMMON_SHARE = 0.15  # of a document's words, from which it may be in that language
SAMPLE = 60  # passages
_FIGURES = re.compile(r"\d+(?:[.,:h]\d\d?(?!\d))?")
_VERBATIM = re.compile(r"[\w.+-]+@[\w.-]*\w|(?:https?://|www\.)\S*[\w/]|[£€$%]")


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


def translated(
    texts: Sequence[str],
    code: str,
    translator: Translator,
    embedder: Embedder,
    cancelled: Callable[[], bool],
) -> list[Translation]:
    """Each with its fault, if it has one. There are none if it was cancelled."""
    given = [language.translating.on_the_24_hour_clock(text) for text in texts]
    if (theirs := translator.translate(given, language.code, code, cancelled)) is None:
        return []
    faults = [fault_in(each, ours, code) for each, ours in zip(theirs, given, strict=True)]
    sound = [number for number, fault in enumerate(faults) if not fault]
    back = translator.translate([theirs[n] for n in sound], code, language.code, cancelled)
    if back is None:
        return []
    for number, returned in zip(sound, back, strict=True):
        faults[number] = _fault_on_return(returned, given[number], embedder)
    return [Translation(code, *each) for each in zip(texts, theirs, faults, strict=True)]


def fault_in(theirs: str, ours: str, code: str) -> str:
    if not theirs:
        return "It is too long, or could not be translated."
    if _figures(theirs) != _figures(ours):
        return "Its numbers differ."
    if sorted(_VERBATIM.findall(theirs)) != sorted(_VERBATIM.findall(ours)):
        return "An address or a currency differs."
    if lost := [name for name in language.translating.names_to_keep(ours) if name not in theirs]:
        return f"It lacks the name “{lost[0]}”."
    if phrasebooks[code].negates(theirs) != language.translating.negates(ours):
        return "One has a “no” or “not” that the other lacks."
    return ""


def _fault_on_return(returned: str, ours: str, embedder: Embedder) -> str:
    english = language.translating
    signs = (english.counts_in, english.dates_in, english.negates)
    first, second = embedder.embed([ours, returned or "?"])
    is_alike = first @ second >= ALIKE_FROM and all(sign(returned) == sign(ours) for sign in signs)
    return "" if is_alike else f"Translated back, it reads “{returned}”."


def _figures(text: str) -> list[str]:
    """In order, and whichever way the language groups thousands and marks fractions and hours."""
    ungrouped = re.sub(r"(?<=\d)[.,\s](?=\d{3}(?!\d))", "", text)
    marked = (re.sub(r"\D", ".", each) for each in _FIGURES.findall(ungrouped))
    return [each.removesuffix(".00").lstrip("0") for each in marked]
