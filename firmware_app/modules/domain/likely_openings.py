"""The sentences that answers are likely to open with, for the voice to have ready."""

from datetime import timedelta

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.knowledge import KnowledgeReader
from firmware_app.language import language
from firmware_app.modules.domain.search.catalogue import Catalogue

MAX_SAYINGS = 400
_MOST_ASKED = (Kind.PLACE, Kind.HOURS, Kind.PRICE, Kind.FAQ)


def foremost(catalogue: Catalogue, reader: KnowledgeReader) -> list[Passage]:
    """A short document is taken to be more for visitors than a long one."""
    passages: list[Passage] = []
    for shelf in sorted(catalogue.shelves, key=lambda shelf: len(shelf.document.ids)):
        passages += catalogue.passages(
            reader, shelf.document.ids[: MAX_SAYINGS - len(passages)]
        ).values()
    return passages


def likely(catalogue: Catalogue, reader: KnowledgeReader) -> tuple[str, ...]:
    """The likeliest first."""
    passages = foremost(catalogue, reader)
    passages.sort(key=lambda passage: passage.kind not in _MOST_ASKED)
    today = catalogue.day
    texts = [
        language.line("answers.not_sure"),
        language.line("answers.ask_the_staff"),
    ]
    texts += [language.answers.day_named(today + timedelta(ahead), today) for ahead in (0, 1)]
    texts += [language.answers.open_now("", is_open) for is_open in (True, False)]
    for passage in passages:
        texts.append(passage.text)
        if passage.question:
            texts.append(language.answers.answer_to_another(passage.question, passage.text))
    return tuple(dict.fromkeys(texts))
