"""Rounds a model's matrices to 8 bits, so that each start reads a quarter as much."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from firmware_app.engines.preparation.manifest import sha256_of
from firmware_app.engines.preparation.tensors import adapted, list_tensors

SCALES = ".scales"
# Seven bits: x86 processors without VNNI add pairs of products in 16 bits, and would overflow.
MATRIX_STEPS = 63
TABLE_STEPS = 127
ADAPTER = "adapter"  # the entry that tells one fitting from another
_BESIDE = ("config.json", "tokenizer.json", "spiece.model", "sentencepiece.bpe.model")
_TABLES = ("word_embeddings.weight", "shared.weight")
_UNUSED = ("decoder.", "lm_head.", "encoder.embed_tokens.", "classifier.", "bert.pooler.")


def write_int8(sources: Path, target: Path, adapter: Path | None = None) -> None:
    """An .npz in which each rounded matrix has a scale for each of its rows.

    An adapter has two thin matrices for each one that it changes, and arrays of its own."""
    fitted = dict(np.load(adapter)) if adapter else {}
    with zipfile.ZipFile(target, "w") as archive:

        def keep(key: str, values: NDArray[Any]) -> None:
            with archive.open(f"{key}.npy", "w") as member:
                np.save(member, values)

        for name, tensor in list_tensors(sources, floats_only=True).items():
            if name.startswith(_UNUSED):
                continue
            for key, stored in _stored(name, adapted(name, tensor, fitted)):
                keep(key, stored)
        for key, values in fitted.items():
            keep(key, values)
        if adapter:
            keep(ADAPTER, np.array(sha256_of(adapter)[:12]))
    for path in sources.iterdir():
        if path.name in _BESIDE:
            shutil.copyfile(path, target.with_name(path.name))


def _stored(name: str, values: NDArray[np.float32]) -> Iterator[tuple[str, NDArray[Any]]]:
    is_table = name.endswith(_TABLES)
    if values.shape[2:] == (1,):  # a convolution of width one is a matrix
        values = values[..., 0]
    is_in_layer = ".layer." in name or ".layers." in name
    if not (is_table or (is_in_layer and values.ndim == 2 and values.size > 10_000)):
        yield name, values
        return
    steps = TABLE_STEPS if is_table else MATRIX_STEPS
    scales = np.maximum(np.abs(values).max(axis=1), 1e-9) / steps
    rounded = np.rint(values / scales[:, None]).astype(np.int8)
    # A layer's matrix is used transposed.
    yield name, rounded if is_table else np.asfortranarray(rounded)
    yield name + SCALES, scales
