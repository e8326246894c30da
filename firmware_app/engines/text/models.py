"""The text models: they place texts in a space, read an intent, rank and judge."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.intents import LEANS_BACK, Intent, Reading
from firmware_app.contracts.knowledge import Vectors
from firmware_app.contracts.talk import TalkKind
from firmware_app.engines.text.encoder import Encoder
from firmware_app.engines.text.judge import Judge
from firmware_app.engines.text.weights import Weights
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


class PairScorer:
    def __init__(self, weights: Path, threads: int) -> None:
        self._encoder = load_encoder(weights, threads)

    def score(self, question: str, text: str) -> float:
        return float(self._encoder.run(question, text)[0])


def load_encoder(weights: Path, threads: int) -> Encoder:
    return _load(Encoder, weights, threads)


def load_judge(weights: Path, threads: int) -> Judge:
    return _load(Judge, weights, threads)


def _load(kind: Callable[[Path, Weights, int], M], weights: Path, threads: int) -> M:
    try:
        with closing(Weights(weights)) as stored:
            return kind(weights, stored, threads)
    except Exception as error:  # numpy, tokenizers and onnxruntime share no narrower base
        raise UsherError(f"{weights} is not a model that loads. Run `usher models`.") from error
