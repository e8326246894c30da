"""The operator's notices. Each is kept as a document of one passage, valid on its own days."""

from dataclasses import dataclass
from datetime import date

from firmware_app.admin.knowledge import KnowledgeEditor, ReadFile, one_line
from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import NOTICE, Document, Validity
from firmware_app.language import language
from firmware_app.modules.domain.editing import Missing

MAX_WORDS, MAX_CHARACTERS, MAX_NOTICES = 40, 400, 50


@dataclass(frozen=True)
class Posted:
    number: int
    text: str
    first_day: date
    last_day: date


def listed(library: KnowledgeEditor) -> list[Posted]:
    """Those that have not ended, the oldest first."""
    return [
        _posted(document, passage)
        for document, passage in library.notices()
        if not document.validity.is_over(library.today)
    ]


def add(
    library: KnowledgeEditor, text: str, first_day: date | None, last_day: date | None
) -> Posted:
    """It begins today unless it is told otherwise, and ends on the day that it begins."""
    text = one_line(text)
    if len(text) > MAX_CHARACTERS or not 0 < len(language.text.words(text)) <= MAX_WORDS:
        raise UsherError(f"A notice needs from 1 to {MAX_WORDS} words. Reword it.")
    text = text if language.text.ends_sentence(text) else f"{text}."
    first_day = first_day or library.today
    last_day = last_day or first_day
    if last_day < library.today:
        raise UsherError(f"That notice would have ended on {last_day}. Give a later day.")
    if last_day < first_day:
        raise UsherError("That notice would end before it begins. Swap its two days.")
    with library.editing():
        held = [document for document, _ in library.notices()]
        over = [each for each in held if each.validity.is_over(library.today)]
        if len(held) - len(over) >= MAX_NOTICES:
            raise UsherError(f"There are {MAX_NOTICES} notices already. Remove one first.")
        number = 1 + max(map(_number, held), default=0)
        name = f"{NOTICE}{number}"
        passages = [Passage(name, "", text, Kind.NOTICE)]
        library.exchange(over, ReadFile(name, passages, Validity(first_day, last_day)))
    return Posted(number, text, first_day, last_day)


def remove(library: KnowledgeEditor, number: int) -> Posted:
    with library.editing():
        for document, passage in library.notices():
            if _number(document) == number:
                library.exchange([document], None)
                return _posted(document, passage)
    raise Missing(f"There is no notice {number}. It may have been removed already.")


def _posted(document: Document, passage: Passage) -> Posted:
    return Posted(_number(document), passage.text, **vars(document.validity))


def _number(document: Document) -> int:
    return int(document.name.removeprefix(NOTICE))
