"""Makes the C library give large arrays back to the system."""

import ctypes
from contextlib import suppress

_M_MMAP_THRESHOLD = -3


def release_large_blocks() -> None:
    """glibc learns to keep freed blocks of up to 32 MB, once for each thread, which is what the mirror frees
    at every change. Naming a threshold stops that. Other C libraries have no such call, and no such habit."""
    with suppress(AttributeError, OSError):
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 17)
