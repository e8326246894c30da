"""The text models: they place texts in a space, read an intent, rank and judge."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from firmware_app.contracts.intents import LEANS_BACK, Intent, Reading
from firmware_app.contracts.knowledge import Vectors
from firmware_app.contracts.talk import TalkKind
from firmware_app.engines.text.encoder import Encoder
from firmware_app.engines.text.judge import Judge
from firmware_app.engines.weights import load_8_bit
from firmware_app.language import language

M = TypeVar("M")


class TextEmbedder:
    def __init__(self, weights: Path, threads: int) -> None:
        self._encoder = load_encoder(weights, threads)
        self.name = " ".join([weights.parent.name, *self._encoder.adapter])

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.array([self._encoder.run(text) for text in texts], np.float32)
        vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
        return vectors


class IntentReader:
    """Its outputs are the intents, whether the words lean back, and the kinds of small talk."""

    def __init__(self, weights: Path, threads: int) -> None:
        self._encoder = load_encoder(weights, threads)
        labels = self._encoder.labels
        self._count = labels.index(LEANS_BACK)
        self._intents = [Intent(label) for label in labels[: self._count]]
        self._kinds = [TalkKind(label) for label in labels[self._count + 1 :]]

    def read(self, words: str) -> Reading:
        scores = self._encoder.run(language.model_text.for_intents(words))
        return Reading(
            _chances(self._intents, scores[: self._count]),
            leans_back=float(1 + np.tanh(scores[self._count] / 2)) / 2,
            talk_chances=_chances(self._kinds, scores[self._count + 1 :]),
        )

    def read_own(self, statement: str) -> dict[TalkKind, float]:
        scores = self._encoder.run(language.model_text.own_statement(statement))
        return _chances(self._kinds, scores[self._count + 1 :])


def _chances(labels: Sequence[M], scores: Vectors) -> dict[M, float]:
    odds = np.exp(scores - scores.max())
    return dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))


class EndingReader:
    def __init__(self, weights: Path, threads: int) -> None:
        self._encoder = load_encoder(weights, threads)

    def log_odds(self, text: str) -> float:
        return float(self._encoder.run(language.model_text.for_endings(text))[0])


class PairScorer:
    """Each thread takes a text of its own, since threads that share one mostly wait."""

    def __init__(self, weights: Path, threads: int) -> None:
        self._encoder, self._pool = load_encoder(weights, 1), ThreadPoolExecutor(threads, "ranker")

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        each = self._pool.map(partial(self._encoder.run, question), texts)
        return [float(scores[0]) for scores in each]


def load_encoder(weights: Path, threads: int) -> Encoder:
    return load_8_bit(Encoder, weights, threads)


def load_judge(weights: Path, threads: int) -> Judge:
    return load_8_bit(Judge, weights, threads)
