"""Keeps glibc's heap from holding memory that the engines have given back."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # mallopt's parameters
# From these sizes a block has pages of its own, which go back to the system when it is freed.
LARGE_BYTES, LARGE_WHILE_LOADING = 4_000_000, 64_000
HEAPS = 1  # by default nearly every thread gets one, and none can use what another has freed

_libc, _lock, _loads = ctypes.CDLL(None), threading.Lock(), 0


@contextmanager
def loading() -> Iterator[None]:
    """Weights in the heap would lie between the holes that their copies leave, and later work
    would touch all of those. Afterwards, fresh pages for each step would be slow."""
    global _loads
    with _lock:
        _loads += 1
        # Left to adapt, the limits rise until each thread's heap may keep 64 MB that is unused.
        _libc.mallopt(_ARENA_MAX, HEAPS)
        _libc.mallopt(_TRIM_THRESHOLD, 2 * LARGE_BYTES)
        _libc.mallopt(_MMAP_THRESHOLD, LARGE_WHILE_LOADING)
    try:
        yield
    finally:
        with _lock:
            _loads -= 1
            if not _loads:
                _libc.mallopt(_MMAP_THRESHOLD, LARGE_BYTES)
        _libc.malloc_trim(0)
