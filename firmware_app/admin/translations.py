"""The operator's side of translations: making them now, reading them and correcting them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from firmware_app.app import translating
from firmware_app.app.data_folder import open_for_operator
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.translations import Translation
from firmware_app.engines.loading import engine_threads, load_multilingual, open_translator
from firmware_app.engines.preparation.locate import locate
from firmware_app.engines.preparation.progress import bar
from firmware_app.modules.domain.translating import wanted
from firmware_app.modules.storage.access import Access
from firmware_app.modules.storage.knowledge import KnowledgeTables
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import profile_name

WAITING = "It has not been translated yet."


def translate_now(data: Path, settings: Settings, clock: Clock) -> None:
    """Each batch is stored as it is done, so a run that is stopped loses little."""
    with _store(data, clock) as store:
        if not (due := translating.batches_due(store, settings, clock.local().date())):
            return
        paths = locate(models_folder(), profile_name(), settings.models, check_talk=False)
        threads = engine_threads(settings)
        translator, embedder = open_translator(threads, paths.gpu), load_multilingual(paths, 1)
        total = sum(len(batch.texts) for batch in due)
        try:
            with bar(total=total, desc="Translating", unit=" lines") as progress:
                for batch in due:
                    translating.translate(batch, store, translator, embedder)
                    progress.update(len(batch.texts))
        finally:
            translator.unload()


def listed(data: Path, settings: Settings, clock: Clock, code: str) -> list[Translation]:
    """One for each of the venue's lines, whether or not it has been translated."""

    def job(tables: KnowledgeTables) -> list[Translation]:
        made, texts = (
            tables.translations.all_in(code),
            wanted(tables, settings, clock.local().date()),
        )
        return [made.get(text) or Translation(code, text, "", WAITING) for text in texts]

    with _store(data, clock) as store:
        return asyncio.run(store.read_knowledge(job))


def correct(data: Path, settings: Settings, clock: Clock, wording: Translation) -> None:
    """With no text, the original is said from now on."""
    if wording.original not in (
        e.original for e in listed(data, settings, clock, wording.language)
    ):
        raise UsherError("That line is no longer in the documents. Load the page again.")
    fault = "" if wording.text else "You chose to have it said in English."
    kept = Translation(wording.language, wording.original, wording.text, fault, corrected=True)
    with _store(data, clock) as store:
        asyncio.run(store.edit_knowledge(lambda tables, by: tables.translations.put([kept], by)))


@contextmanager
def _store(data: Path, clock: Clock) -> Iterator[Access]:
    with open_for_operator(data, clock) as storage:
        yield storage.seen_by(Module.CONTROL)
