"""Times the search and the judging among thousands of generated passages."""

import asyncio
import random
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from firmware_app.admin.knowledge import open_library
from firmware_app.app.data_folder import open_storage
from firmware_app.bench.answers import read_questions
from firmware_app.bench.example import VENUE, venue_time
from firmware_app.contracts.control import Module
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.knowledge import Draft, Embedder, TextModels
from firmware_app.contracts.prompt import Question
from firmware_app.engines.loading import TEXT_THREADS, load_text_models
from firmware_app.engines.preparation.locate import locate
from firmware_app.modules.control import rights
from firmware_app.modules.domain.domain import Domain
from firmware_app.modules.domain.ingest.read import SUFFIXES, read_document
from firmware_app.modules.domain.search import indexing
from firmware_app.modules.domain.search.ranking import is_sure
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.folders import models_folder
from firmware_app.runtime.troubles import TroubleList
from firmware_app.runtime.worker import ThreadWorker
from firmware_app.settings.loading import load_settings, profile_name

SIZES = (5_000, 50_000)
PER_DOCUMENT = 2_500
QUESTIONS = 60


def measure_search(sizes: Sequence[int] = SIZES) -> dict[str, Any]:
    """By number of passages: the search when it is sure and when not, and what the judge adds."""
    now = venue_time(VENUE)
    asked = [each["ask"] for each in read_questions(VENUE) if "before" not in each][:QUESTIONS]
    results = {}
    with tempfile.TemporaryDirectory(prefix="usher-") as name:
        data = Path(name)
        settings = load_settings(data)
        paths = locate(models_folder(), profile_name(), settings.models)
        models = load_text_models(paths, TEXT_THREADS)
        drafts = _drafts(models.retriever, now, sorted(sizes))
        for size, more in zip(sorted(sizes), drafts, strict=True):
            with open_library(data, embedder=models.retriever) as library:
                library.put(more)
            with domain_on(data, models, now) as domain:
                results[str(size)] = asyncio.run(_timed(domain, asked))
    return results


@contextmanager
def domain_on(data: Path, models: TextModels, now: datetime) -> Iterator[Domain]:
    """Domain Access by itself, with the rights that it has in a visit."""
    clock = SystemClock(now)
    with (
        open_storage(data, clock, TroubleList()) as storage,
        closing(ThreadWorker("text")) as worker,
    ):
        storage.open_session(rights.FOR_A_VISIT)
        yield Domain(storage.seen_by(Module.DOMAIN), clock, models, worker, {})


async def _timed(domain: Domain, asked: Sequence[str]) -> dict[str, dict[str, float]]:
    clock = SystemClock()
    await domain.vocabulary("")  # reads the vectors, as the appliance does when it starts
    times: dict[str, list[float]] = {"sure_ms": [], "unsure_ms": [], "second_opinion_ms": []}
    for question in asked:
        began = clock.monotonic()
        query, catalogue, _ = await domain.understand(Question(question))
        candidates = await domain.search(query, catalogue)
        found = clock.monotonic()
        times["sure_ms" if is_sure(candidates) else "unsure_ms"].append(1000 * (found - began))
        if await domain.judge(query, candidates) != candidates:
            times["second_opinion_ms"].append(1000 * (clock.monotonic() - found))
    return {
        name: {"count": len(ms), "median": round(np.median(ms)), "worst": round(max(ms))}
        for name, ms in times.items()
        if ms
    }


def _drafts(embedder: Embedder, now: datetime, sizes: Sequence[int]) -> Iterator[list[Draft]]:
    """The documents to add to reach each size: the example venue's, then splices of its sentences.

    A splice's vector is the mean of its two sources', since embedding so many would take minutes.
    The time that a search takes does not depend on the values.
    """
    files = sorted(path for path in VENUE.iterdir() if path.suffix in SUFFIXES - {".txt"})
    real = [passage for file in files for passage in read_document(file, now.date())]
    texts, model = indexing.search_texts(real), indexing.vector_name(embedder)
    vectors = embedder.embed(texts)
    rng, count = random.Random(0), len(real)
    drafts = [Draft("venue", real, texts, vectors, model)]
    for size in sizes:
        while count < size:
            pairs = [
                rng.sample(range(len(real)), 2) for _ in range(min(PER_DOCUMENT, size - count))
            ]
            spliced = [_splice(real[first].text, real[second].text) for first, second in pairs]
            means = vectors[pairs].sum(axis=1)
            means /= np.linalg.norm(means, axis=1, keepdims=True)
            name = f"generated {count}"
            drafts.append(
                Draft(name, [Passage(name, "", t) for t in spliced], spliced, means, model)
            )
            count += len(pairs)
        yield drafts
        drafts = []


def _splice(first: str, second: str) -> str:
    start, end = first.split(), second.split()
    return " ".join(start[: len(start) * 2 // 3] + end[len(end) // 3 :])
