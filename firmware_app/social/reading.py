"""The text models, as the social mind uses them."""

import math
from collections.abc import Sequence

import numpy as np

from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.social import StatementKind
from firmware_app.language.en.memory.forms import Form, form_of
from firmware_app.language.en.memory.retelling import plan_in
from firmware_app.social.state import Reader

# The score of "passing" from which a clause is not kept. Forgetting beats remembering nonsense.
PASSING_FROM = {Form.LASTING: 0.68, Form.OPEN: 0.42, Form.FRAGMENT: 0.28, Form.PASSING: -math.inf}


def reader(models: TextModels) -> Reader:
    def sort_of(clause: str) -> StatementKind:
        scores = dict(models.sorter.scores(clause))
        if not all(map(math.isfinite, scores.values())):
            raise ValueError("the sorter's scores are not numbers")
        if scores.pop(StatementKind.PASSING) >= PASSING_FROM[form_of(clause)]:
            return StatementKind.PASSING
        sort = StatementKind(max(scores, key=scores.__getitem__))
        return StatementKind.DESIRE if sort is StatementKind.FACT and plan_in(clause) else sort

    def likeness(text: str, others: Sequence[str]) -> Sequence[float]:
        vectors = np.asarray_chkfinite(models.embedder.embed([text, *others]))
        cosines: list[float] = np.einsum("od,d->o", vectors[1:], vectors[0]).tolist()
        return cosines

    return Reader(sort_of, likeness)
