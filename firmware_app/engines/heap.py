"""Keeps glibc's heap from holding memory that the engines have given back."""

import ctypes

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # mallopt's parameters
LARGE_BYTES = 4_000_000
HEAPS = 4  # by default nearly every thread gets one, and none can use what another has freed


def limit_slack() -> None:
    """Left to adapt, these rise until each thread's heap may keep 64 MB that it is not using."""
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_MMAP_THRESHOLD, LARGE_BYTES)
    mallopt(_TRIM_THRESHOLD, 2 * LARGE_BYTES)
    mallopt(_ARENA_MAX, HEAPS)


def trim() -> None:
    """Loading leaves it holding some 200 MB for nothing."""
    ctypes.CDLL(None).malloc_trim(0)
