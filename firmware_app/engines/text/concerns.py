"""Reads whether words are an emergency, abuse or the like: quickly, and slowly when unsure."""

from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.conduct import EMERGENCIES, Concern
from firmware_app.engines.text.judge import Judge
from firmware_app.engines.text.models import load_encoder
from firmware_app.engines.weights import Weights
from firmware_app.language import language

# These were set on training/concern-tuning.jsonl.
SURELY_INNOCENT = 0.98  # the quick model's chance from which a question needs no second opinion
SECOND_SHARE = 0.5  # of the log chances; the rest is the quick model's
EMERGENCY_FROM = 0.5  # of all the kinds together. A miss costs more than a false alarm
OFFENCE_FROM = 0.45  # of abuse and a harmful request together
OTHER_FROM = 0.6
_OFFENCES = (Concern.ABUSE, Concern.HARMFUL)


class ConcernReader:
    """The second opinion is a linear head on the judge's states, so it takes no more memory."""

    def __init__(self, weights: Path, judge: Judge, threads: int) -> None:
        self._encoder, self._judge = load_encoder(weights, threads), judge
        self._concerns = [Concern(label) for label in self._encoder.labels[1:]]
        with closing(Weights(weights)) as stored:
            self._head = stored.whole("second.weight"), stored.whole("second.bias")

    def read(self, words: str) -> Concern | None:
        parts, asks = language.model_text.for_concerns(words), language.questions.is_question(words)
        found = [likeliest(self.chances(part, asks)) for part in parts]
        return next((concern for concern in Concern if concern in found), None)

    def chances(self, part: str, asks: bool = False) -> dict[Concern, float]:
        """Only a question may go without a second opinion, since flat statements mislead."""
        scores = self._encoder.run(part)
        if not asks or _softmax(scores)[0] < SURELY_INNOCENT:
            weight, bias = self._head
            second = weight @ self._judge.states_for_concerns(part) + bias
            scores = SECOND_SHARE * second + (1 - SECOND_SHARE) * scores
        return dict(zip(self._concerns, _softmax(scores)[1:].tolist(), strict=True))


def likeliest(chances: dict[Concern, float]) -> Concern | None:
    """Kinds that get the same response pool their chances."""
    groups = [(EMERGENCIES, EMERGENCY_FROM), (_OFFENCES, OFFENCE_FROM)]
    for kinds, needed in [*groups, *(([each], OTHER_FROM) for each in chances)]:
        if sum(chances[kind] for kind in kinds) >= needed:
            return max(kinds, key=chances.__getitem__)
    return None


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum(), np.float32)
