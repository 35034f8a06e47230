"""Steers the garbage collector, and makes the C library give memory back. Only glibc has, or needs, those calls."""

import ctypes
import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_OBJECTS_PER_COLLECTION = 50_000
_LIBRARY = ctypes.CDLL(None)


@contextmanager
def importing() -> Iterator[None]:
    """Modules last as long as the process, so the collector is kept from searching them, now and later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def collect_seldom() -> None:
    """In a rush, thousands of replies are in flight, and by default half of the time goes on searching them."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


def release_large_blocks() -> None:
    """Has large blocks go back to the system as soon as they are freed.

    glibc learns to keep freed blocks of up to 32 MB, once for each thread, which is what the mirror
    frees at every change. Naming a threshold stops that. This one is above the 256 kB that asyncio
    takes for each read.
    """
    with suppress(AttributeError):
        _LIBRARY.mallopt(_M_MMAP_THRESHOLD, 1 << 19)
        _LIBRARY.mallopt(_M_TRIM_THRESHOLD, 1 << 20)


def trim() -> None:
    """Returns the holes that a load, a burst or a large job leaves in the heap."""
    with suppress(AttributeError):
        _LIBRARY.malloc_trim(0)
