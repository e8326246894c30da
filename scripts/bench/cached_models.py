"""Text models that work out each answer once, for the study of a year and for the tests."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from firmware_app.contracts.knowledge import Embedder, TextModels


def with_memory(models: TextModels) -> TextModels:
    """The same lines come again and again, and the models would give the same for them."""

    def remembering(model: Embedder) -> SimpleNamespace:
        vector_of = cache(lambda text: model.embed([text])[0])
        return SimpleNamespace(
            name=model.name, embed=lambda texts: np.array([*map(vector_of, texts)], np.float32)
        )

    ranked = cache(models.ranker.scores)
    quick: list[Any] = [
        remembering(models.embedder),
        SimpleNamespace(read=cache(models.intents.read), read_own=cache(models.intents.read_own)),
        remembering(models.retriever),
        SimpleNamespace(scores=lambda question, texts: ranked(question, tuple(texts))),
        SimpleNamespace(score=cache(models.judge.score)),
        SimpleNamespace(read=cache(models.concerns.read)),
        SimpleNamespace(scores=cache(models.sorter.scores)),
    ]
    return replace(TextModels(*quick), languages=models.languages)
