"""Tunes the process for the engines: the cores that their threads get, and glibc's heap."""

import ctypes
import os

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # mallopt's parameters
LARGE_BYTES = 4_000_000


def spread_team(threads: int) -> None:
    """Start this thread's OpenMP helpers on all cores but one, and keep that one for itself.

    Left to itself, Linux often wakes a helper on the core of the thread that woke it. For a job of
    a tenth of a second the two then take turns there, and each spins while it waits for the other.
    """
    first, *others = sorted(os.sched_getaffinity(0))
    if not 1 < threads <= len(others) + 1:
        return
    openmp = ctypes.CDLL("libgomp.so.1")
    os.sched_setaffinity(0, others)  # for this thread alone, and those that it starts
    openmp.GOMP_parallel(openmp.omp_get_thread_num, None, threads, 0)
    os.sched_setaffinity(0, [first])


def limit_heap_slack() -> None:
    """Left to adapt, these rise until each thread's heap may keep 64 MB that it is not using."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_MMAP_THRESHOLD, LARGE_BYTES)
    mallopt(_TRIM_THRESHOLD, 2 * LARGE_BYTES)


def trim_heap() -> None:
    """Loading leaves it holding some 200 MB for nothing."""
    ctypes.CDLL(None).malloc_trim(0)
