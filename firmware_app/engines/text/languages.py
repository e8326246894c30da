"""A multilingual MiniLM, which names the language of typed words and reads what they call for."""

from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from firmware_app.contracts.conduct import EMERGENCIES, Concern, Need
from firmware_app.engines.text.encoder import MAX_TOKENS, Layers, embedding_table
from firmware_app.engines.weights import Weights, load_8_bit

PIECES = "sentencepiece.bpe.model"
CALLS_STAFF = "call_staff"
# These were set on the chances that training.fit_languages holds out. A miss costs more than a
# false alarm, but an English visitor must hardly ever be taken for a foreign one.
NOT_ENGLISH_FROM, WORRYING_FROM, EMERGENCY_FROM, STAFF_FROM = 0.7, 0.2, 0.35, 0.6
NEARNESS = 2.0  # how fast the likeness to an example falls away
_START, _END, _UNKNOWN = 0, 2, 3  # XLM-R's numbers, whose other pieces are one above the file's


class MultilingualEncoder:
    """Its own tokenizer.json would take 300 MB, where SentencePiece takes a sixth of that."""

    def __init__(self, path: Path, weights: Weights, threads: int) -> None:
        self._path, self._threads = path, threads
        self._pieces = SentencePieceProcessor(model_file=str(path.with_name(PIECES)))
        self._table = embedding_table(weights)

    def spelling(self, text: str) -> NDArray[np.float32]:
        """The mean of its pieces' vectors, which lie apart by language before the layers."""
        ids = self._ids(text.lower()) or [_UNKNOWN]
        rows = self._table.rows(ids)
        return np.asarray((rows / np.linalg.norm(rows, axis=1, keepdims=True)).mean(0), np.float32)

    def meaning(self, text: str) -> NDArray[np.float32]:
        ids = [_START, *self._ids(text), _END]
        return self._layers.run(ids, [0] * len(ids))

    @cached_property
    def _layers(self) -> Layers:
        return load_8_bit(Layers, self._path, self._threads)

    def _ids(self, text: str) -> list[int]:
        pieces = self._pieces.encode(text)[: MAX_TOKENS - 2]
        return [piece + 1 if piece else _UNKNOWN for piece in pieces]


class LanguageReader:
    """It loads the model when it is first needed, which at many kiosks is never."""

    def __init__(self, weights: Path, threads: int) -> None:
        self._path, self._threads, self.name = weights, threads, weights.parent.name
        with closing(Weights(weights)) as stored:
            self._languages = stored.words("languages"), stored.whole("language_head")
            self._needs = stored.words("needs"), stored.whole("need_head")
            self._anchors = stored.whole("need_anchors")

    def language_of(self, words: str) -> str:
        chances = _chances(*self._languages, self._encoder.spelling(words))
        own = self._languages[0][0]
        is_own = 1 - chances.pop(own) < NOT_ENGLISH_FROM
        return own if is_own else max(chances, key=chances.__getitem__)

    def need_in(self, words: str) -> Need:
        chances = _chances(*self._needs, signs_of_need(self.embed([words]), self._anchors)[0])
        urgency = sum(chances[kind] for kind in EMERGENCIES)
        kind = Concern(max(sorted(EMERGENCIES), key=chances.__getitem__))
        return Need(
            kind if urgency >= WORRYING_FROM else None,
            wants_staff=chances[CALLS_STAFF] >= STAFF_FROM,
            is_sure=urgency >= EMERGENCY_FROM,
        )

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.array([self._encoder.meaning(text) for text in texts], np.float32)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)

    @cached_property
    def _encoder(self) -> MultilingualEncoder:
        return load_8_bit(MultilingualEncoder, self._path, self._threads)


def signs_of_need(
    meanings: NDArray[np.float32], anchors: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Each meaning, and its likeness to some examples. A head on the meaning alone cannot tell a
    mother who is looking for something from a mother who is missing."""
    return np.hstack([meanings, np.exp(NEARNESS * (meanings @ anchors.T - 1))], dtype=np.float32)


def _chances(
    labels: list[str], head: NDArray[np.float32], given: NDArray[np.float32]
) -> dict[str, float]:
    scores = given @ head[:-1] + head[-1]
    odds = np.exp(scores - scores.max())
    return dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))
