"""Sorts a visitor's statements by how near they lie to examples, to find what is worth keeping.

Embedding the examples takes too long for every start, so `usher models` fits the sorter once.
Every start looks for the fitted file, which is why numpy is imported only where it is used.
"""

import hashlib
import itertools
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from firmware_app.contracts.errors import UsherError
from firmware_app.language import language

if TYPE_CHECKING:
    from firmware_app.contracts.knowledge import Embedder, Vectors

EXAMPLES = language.statement_examples
SHARPNESS = 2.0  # how quickly an example's pull fades with distance
RIDGE = 0.1
# The embedder hears the subject, and misses small words such as "if", "you" and "without".
WORDING = 0.3  # how much shared words count beside it


def read_examples() -> dict[str, list[str]]:
    """The utterances of each label."""
    files = sorted(EXAMPLES.glob("*.txt"))
    return {file.stem: file.read_text("utf-8").strip().splitlines() for file in files}


def fitted_path(embedder_weights: Path) -> Path:
    """In the model folder, under a name that changes with the examples and the embedder."""
    recipe = repr((embedder_weights.parent.name, SHARPNESS, RIDGE, WORDING, read_examples()))
    digest = hashlib.sha256(recipe.encode()).hexdigest()
    return embedder_weights.parents[1] / f"sorter-{digest[:12]}.npz"


def stale_files(path: Path) -> list[Path]:
    """Those fitted to other examples, and any that a run left unfinished."""
    alike = path.parent.glob("sorter-*.npz")
    return [other for other in alike if other != path]


def is_fitted(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile):
        return False


def fit(embedder: "Embedder", examples: dict[str, list[str]], path: Path) -> None:
    """Kernel ridge regression, with one output for each label."""
    import numpy as np

    texts = [language.text.plain(line) for lines in examples.values() for line in lines]
    vectors = embedder.embed(texts)
    columns: dict[str, int] = {}
    found = [[columns.setdefault(term, len(columns)) for term in _terms(text)] for text in texts]
    uses = np.zeros((len(texts), len(columns)), np.float32)
    for row, own in zip(uses, found, strict=True):
        row[own] = len(own) ** -0.5
    wanted = np.repeat(np.eye(len(examples)), [len(lines) for lines in examples.values()], axis=0)
    nearness = np.exp(SHARPNESS * (vectors @ vectors.T - 1)) + WORDING * (uses @ uses.T)
    pulls = np.linalg.solve(nearness + RIDGE * np.eye(len(vectors)), wanted).astype(np.float32)
    partial = path.with_suffix(".partial.npz")
    try:
        np.savez(
            partial,
            labels=list(examples),
            vectors=vectors,
            pulls=pulls,
            terms=list(columns),
            term_pulls=WORDING * (uses.T @ pulls),
        )
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class ExampleSorter:
    def __init__(self, embedder: "Embedder", path: Path) -> None:
        import numpy as np

        if not is_fitted(path):
            raise UsherError(f"The sorter {path} is missing or damaged. Run `usher models`.")
        self._embedder = embedder
        with np.load(path) as fitted:
            self._labels: list[str] = fitted["labels"].tolist()
            self._vectors: Vectors = fitted["vectors"]
            self._pulls: Vectors = fitted["pulls"]
            self._term_pulls: Vectors = fitted["term_pulls"]
            self._terms = {term: row for row, term in enumerate(fitted["terms"].tolist())}

    def scores(self, text: str) -> dict[str, float]:
        import numpy as np

        [vector] = self._embedder.embed([language.text.plain(text)])
        nearness = np.exp(SHARPNESS * (self._vectors @ vector - 1))
        scores = nearness @ self._pulls
        terms = _terms(text)
        known = [self._terms[term] for term in terms if term in self._terms]
        scores += self._term_pulls[known].sum(axis=0) * len(terms) ** -0.5
        return dict(zip(self._labels, scores.tolist(), strict=True))


def _terms(text: str) -> list[str]:
    """Each word and each pair of neighbours, the start and the end among them."""
    said = language.text.words(text)
    return sorted({*said, *map(" ".join, itertools.pairwise(["^", *said, "$"]))})
