"""What a passage is searched by, which is more than what is spoken."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.knowledge import Draft, Embedder, Validity, Vectors
from firmware_app.language import language

# Part of the name that vectors are stored under. Raise it when `ModelText.indexed` changes.
VERSION = 3


def vector_name(embedder: Embedder) -> str:
    return f"{embedder.name} {VERSION}"


def search_texts(passages: Sequence[Passage]) -> list[str]:
    places = {passage.subject: passage.place for passage in passages if passage.place}
    return [
        language.model_text.indexed(passage, places.get(passage.subject)) for passage in passages
    ]


def draft(
    name: str,
    passages: Sequence[Passage],
    embedder: Embedder,
    validity: Validity,
    typed: bool,
    known: Mapping[str, Vectors] | None = None,
    on_each: Callable[[], None] = lambda: None,
) -> Draft:
    """`known` has the vectors of search texts that need not go through the model again."""
    texts, rows = search_texts(passages), []
    for text in texts:
        rows.append(known[text] if known and text in known else embedder.embed([text])[0])
        on_each()
    vectors = np.stack(rows) if rows else np.zeros((0, 0), np.float32)
    return Draft(name, passages, texts, vectors, vector_name(embedder), validity, typed)
