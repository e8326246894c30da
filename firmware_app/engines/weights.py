"""Reads a model's 8-bit weights, one matrix at a time."""

import os
import weakref
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.errors import UsherError
from firmware_app.engines import heap
from firmware_app.engines.preparation.int8 import SCALES

M = TypeVar("M")


class Table:
    """A vector for each token. It stays in its file, since a text needs only a few of its rows."""

    def __init__(self, path: Path, start: int, width: int, scales: NDArray[np.float32]) -> None:
        self._file = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)
        self._start, self._width, self._scales = start, width, scales

    def rows(self, ids: Sequence[int]) -> NDArray[np.float32]:
        read = (os.pread(self._file, self._width, self._start + n * self._width) for n in ids)
        values = np.frombuffer(b"".join(read), np.int8).reshape(len(ids), self._width)
        return np.asarray(values * self._scales[ids, None], np.float32)


class Weights:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._arrays = np.load(path)
        self.names = frozenset(self._arrays.files)

    def whole(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._arrays[name], np.float32)

    def quantised(self, name: str) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """Each row as whole numbers, and its scale."""
        return self._arrays[name], self._arrays[name + SCALES]

    def table(self, name: str) -> Table:
        archive, scales = self._arrays.zip, self._arrays[name + SCALES]
        with archive.open(f"{name}.npy") as member:
            np.lib.format.read_magic(member)
            (count, width), _, _ = np.lib.format.read_array_header_1_0(member)
        # A member is stored uncompressed, and ends where the next begins.
        end = archive.getinfo(f"{name}{SCALES}.npy").header_offset
        return Table(self._path, end - count * width, width, scales)

    def words(self, name: str) -> list[str]:
        return list(map(str, np.atleast_1d(self._arrays[name]))) if name in self.names else []

    def close(self) -> None:
        self._arrays.close()


def load_8_bit(kind: Callable[[Path, Weights, int], M], weights: Path, threads: int) -> M:
    try:
        with heap.loading(), closing(Weights(weights)) as stored:
            return kind(weights, stored, threads)
    except Exception as error:  # numpy, tokenizers and onnxruntime share no narrower base
        raise UsherError(f"{weights} is not a model that loads. Run `usher models`.") from error
