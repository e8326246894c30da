"""Whether a visitor tells of illness or other trouble of their own, as against an emergency."""

from firmware_app.contracts.knowledge import Embedder
from firmware_app.contracts.runtime import Worker
from firmware_app.modules.domain.examples import Examples, nearness

# Cosines. They lean towards a false alarm, which only puts a mention off for a few turns.
NEAR_FROM, LEAD_FROM = 0.35, 0.02


class Hardship:
    def __init__(self, embedder: Embedder, worker: Worker) -> None:
        self._embedder = embedder
        self._worker = worker
        self.examples = Examples(embedder, worker, "hardship.heavy", "hardship.light")

    async def is_in(self, words: str) -> bool:
        sorts = await self.examples.embedded()
        vector = await self._worker.run(lambda: self._embedder.embed([words]))
        heavy, light = (float(each[0]) for each in nearness(vector, sorts))
        return heavy >= max(NEAR_FROM, light + LEAD_FROM)
