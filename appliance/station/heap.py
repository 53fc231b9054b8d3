"""Keeping a process with many threads small."""

import ctypes
import sys

_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Call it before any thread starts. glibc otherwise gives each its own heap, of up to 10 MB here."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
