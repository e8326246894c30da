"""Reads safetensors files a few rows at a time.

The safetensors library's numpy side has no bfloat16, which is what chat models are published in.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from firmware_app.engines.preparation.formats import UnusableError, weight_files

STORAGE: dict[str, np.dtype[Any]] = {
    "F32": np.dtype("<f4"),
    "F16": np.dtype("<f2"),
    "BF16": np.dtype("<u2"),
}
MAX_HEADER_BYTES = 100_000_000  # the format's own limit
SLAB_VALUES = 4_000_000


@dataclass(frozen=True)
class Tensor:
    path: Path
    offset_bytes: int
    dtype: str
    shape: tuple[int, ...]

    @property
    def size_bytes(self) -> int:
        return math.prod(self.shape) * STORAGE[self.dtype].itemsize

    def stored(self) -> NDArray[Any]:
        """The whole tensor as it is in the file, with bfloat16 as its bit patterns."""
        return self._rows(0, self.shape[0])

    def slabs(self) -> Iterator[NDArray[np.float32]]:
        """The values, in runs of whole rows."""
        step = max(1, SLAB_VALUES // math.prod(self.shape[1:]))
        for first in range(0, self.shape[0], step):
            rows = self._rows(first, min(step, self.shape[0] - first))
            if self.dtype == "BF16":  # the upper half of a float32
                rows = (rows.astype(np.uint32) << 16).view(np.float32)
            yield rows.astype(np.float32, copy=False)

    def _rows(self, first: int, count: int) -> NDArray[Any]:
        storage, row_values = STORAGE[self.dtype], math.prod(self.shape[1:])
        offset = self.offset_bytes + first * row_values * storage.itemsize
        values = np.fromfile(self.path, storage, count * row_values, offset=offset)
        return values.reshape(count, *self.shape[1:])


def adapted(name: str, tensor: Tensor, adapter: dict[str, NDArray[Any]]) -> NDArray[np.float32]:
    """Its values, plus the product of any two thin matrices for it, which leave the adapter."""
    values = np.concatenate(list(tensor.slabs()))
    if f"{name}.up" in adapter:
        up, steps, down = (adapter.pop(f"{name}.{part}") for part in ("up", "steps", "down"))
        values += (up * steps) @ down.astype(np.float32)
    return values


def list_tensors(folder: Path, floats_only: bool = False) -> dict[str, Tensor]:
    """`floats_only` passes over the tables of positions that some encoders save as integers."""
    tensors: dict[str, Tensor] = {}
    for path in weight_files(folder):
        try:
            tensors.update(_index(path, floats_only))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UnusableError(f"{path} is cut short or damaged. Get the file again.") from error
    return tensors


def _index(path: Path, floats_only: bool) -> Iterator[tuple[str, Tensor]]:
    with path.open("rb") as file:
        header_bytes = int.from_bytes(file.read(8), "little")
        if header_bytes > MAX_HEADER_BYTES:
            raise ValueError("not a safetensors header")
        header = json.loads(file.read(header_bytes))
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] not in STORAGE:
            if floats_only:
                continue
            raise UnusableError(
                f"{path} holds {entry['dtype']} weights. Use the unquantised model."
            )
        start, end = (8 + header_bytes + offset for offset in entry["data_offsets"])
        tensor = Tensor(path, start, entry["dtype"], tuple(entry["shape"]))
        if end - start != tensor.size_bytes or end > path.stat().st_size:
            raise ValueError(f"{name} does not fit")
        yield name, tensor
