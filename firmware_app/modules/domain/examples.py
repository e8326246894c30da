"""Sorts texts by how near they lie to the language's examples of each sort."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from firmware_app.contracts.knowledge import Embedder, Vectors
from firmware_app.contracts.runtime import Worker
from firmware_app.language import language

NEAREST = 2  # examples of each sort


class Examples:
    def __init__(self, embedder: Embedder, worker: Worker, *keys: str) -> None:
        """Each key is that of a list of lines."""
        self._embedder = embedder
        self._worker = worker
        self._keys = keys
        self._vectors: dict[str, Vectors] = {}

    async def embedded(self) -> list[Vectors]:
        """Each is a job of its own, so that a visitor's question never waits for them all."""
        for key in self._keys:
            if key not in self._vectors:
                jobs = (partial(self._embedder.embed, [line]) for line in language.lines(key))
                self._vectors[key] = np.vstack([await self._worker.run(job) for job in jobs])
        return [self._vectors[key] for key in self._keys]


def nearness(vectors: Vectors, sorts: Sequence[Vectors]) -> list[Vectors]:
    """For each sort, a cosine for each vector."""
    return [np.sort(vectors @ examples.T)[:, -NEAREST:].mean(axis=1) for examples in sorts]
