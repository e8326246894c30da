"""Indexes again the passages that another model indexed. Keywords find them meanwhile."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from firmware_app.app.data_folder import open_for_operator
from firmware_app.contracts.control import Module
from firmware_app.contracts.knowledge import Document, Embedder
from firmware_app.contracts.runtime import Clock
from firmware_app.engines.loading import open_worker
from firmware_app.modules.domain.search import indexing
from firmware_app.modules.storage.access import Access
from firmware_app.modules.storage.knowledge import KnowledgeTables

NICENESS = 7


class Reindexer:
    """Does it in the background of a running appliance, until `stack` closes."""

    def __init__(self, data: Path, clock: Clock, retriever: Embedder, stack: ExitStack) -> None:
        self._data, self._clock, self._retriever = data, clock, retriever
        self._worker = open_worker("indexing", NICENESS, stack)
        self._stop = threading.Event()
        stack.callback(self._stop.set)

    def start(self) -> None:
        self._worker.start(self._reindex)

    def wait(self, timeout_s: float) -> None:
        wait([self._worker.submit(lambda: None)], timeout_s)

    def _reindex(self) -> None:
        with open_for_operator(self._data, self._clock) as storage:
            reindex(storage.seen_by(Module.CONTROL), self._retriever, self._stop.is_set)


def reindex(
    store: Access, retriever: Embedder, cancelled: Callable[[], bool] = lambda: False
) -> None:
    """The shortest document comes first. Not for use inside an event loop."""
    name = indexing.vector_name(retriever)

    def refresh(document: Document) -> None:
        passages = asyncio.run(store.read_knowledge(lambda tables: tables.passages_in(document)))
        texts = indexing.search_texts(list(passages.values()))
        # Singly, so that a visitor who shares the model waits for one at most.
        rows = [retriever.embed([text])[0] for text in texts if not cancelled()]
        if rows and not cancelled():
            vectors, edit = np.stack(rows), store.edit_knowledge
            asyncio.run(edit(lambda tables, _: tables.replace_vectors(document, vectors, name)))

    documents = asyncio.run(store.read_knowledge(KnowledgeTables.documents))
    for document in sorted(documents, key=lambda each: len(each.ids)):
        if document.embedder != name:
            refresh(document)
