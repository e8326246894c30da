"""The text models, as the social mind uses them."""

import math
from collections.abc import Sequence

import numpy as np

from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.language.memory import Permanence
from firmware_app.contracts.social import StatementKind
from firmware_app.language import language
from firmware_app.social.state import Reader

# The score of "passing" from which a clause is not kept. Forgetting beats remembering nonsense.
PASSING_FROM = {
    Permanence.LASTING: 0.68,
    Permanence.OPEN: 0.42,
    Permanence.FRAGMENT: 0.28,
    Permanence.PASSING: -math.inf,
}


def reader(models: TextModels) -> Reader:
    def sort_of(clause: str) -> StatementKind:
        scores = dict(models.sorter.scores(clause))
        if not all(map(math.isfinite, scores.values())):
            raise ValueError("the sorter's scores are not numbers")
        permanence = language.memory.statement(clause).permanence
        if scores.pop(StatementKind.PASSING) >= PASSING_FROM[permanence]:
            return StatementKind.PASSING
        sort = StatementKind(max(scores, key=scores.__getitem__))
        is_a_plan = sort is StatementKind.FACT and language.memory.plan_in(clause)
        return StatementKind.DESIRE if is_a_plan else sort

    def likeness(text: str, others: Sequence[str]) -> Sequence[float]:
        vectors = np.asarray_chkfinite(models.embedder.embed([text, *others]))
        cosines: list[float] = np.einsum("od,d->o", vectors[1:], vectors[0]).tolist()
        return cosines

    return Reader(sort_of, likeness)
