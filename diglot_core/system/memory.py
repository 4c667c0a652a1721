"""Keeps a process with many threads from holding memory that it has freed."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before threads start.

    glibc gives each thread its own heap, which stays as large as the thread's largest query.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    """Call it after large arrays have gone. glibc keeps their pages if any object lies above."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
