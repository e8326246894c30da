"""Translates the venue's words ahead of need, a few at a time."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from firmware_app.contracts.knowledge import Embedder
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.translations import Translator
from firmware_app.modules.domain import translating
from firmware_app.modules.storage.access import Access
from firmware_app.modules.storage.knowledge import KnowledgeTables

AT_A_TIME = 8
SORTED_BY_LENGTH = 48  # a batch lasts as long as its longest, so neighbours are like-sized
NO_TRANSLATOR = (
    "Other languages are turned on, but the model that translates is missing, so only English is "
    "spoken. Run `usher models`, and restart Usher."
)


@dataclass(frozen=True)
class Batch:
    code: str
    texts: list[str]


def batches_due(store: Access, settings: Settings, today: date) -> list[Batch]:
    """The most needed first, in every language. What the model made of old words is dropped."""

    def survey(tables: KnowledgeTables) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        wanted = translating.wanted(tables, settings, today)
        made = {code: tables.translations.all_in(code) for code in settings.languages.also}
        current = set(wanted)
        return (
            {code: [text for text in wanted if text not in each] for code, each in made.items()},
            {
                code: [text for text in each if text not in current and not each[text].corrected]
                for code, each in made.items()
            },
        )

    missing, stale = asyncio.run(store.read_knowledge(survey))
    for code, texts in stale.items():
        if texts:
            _drop(store, code, texts)
    batches = []
    for first in range(0, max(map(len, missing.values()), default=0), SORTED_BY_LENGTH):
        for code, texts in missing.items():
            part = sorted(texts[first : first + SORTED_BY_LENGTH], key=len)
            batches += [
                Batch(code, part[n : n + AT_A_TIME]) for n in range(0, len(part), AT_A_TIME)
            ]
    return batches


def translate(
    batch: Batch,
    store: Access,
    translator: Translator,
    embedder: Embedder,
    cancelled: Callable[[], bool] = lambda: False,
) -> bool:
    """Whether it was done. Not for use inside an event loop."""
    made = translating.translated(batch.texts, batch.code, translator, embedder, cancelled)
    if made:
        asyncio.run(store.edit_knowledge(lambda tables, by: tables.translations.put(made, by)))
    return bool(made)


def _drop(store: Access, code: str, texts: list[str]) -> None:
    asyncio.run(store.edit_knowledge(lambda tables, _: tables.translations.drop(code, texts)))
