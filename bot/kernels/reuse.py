"""Lets a file reuse what was worked out for the one before it, as the versions of a climb have much in common.

Nothing is kept outside `map_reusing`, or past its end: how quickly a file is done must tell nothing of anyone else's.
"""

from collections.abc import Callable, Hashable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

LINES_KEPT = 20_000  # by a cache that lasts for one batch: more than nearly any file has


@dataclass
class _Results:
    """By function and arguments. Two files' worth bounds the memory."""

    of_this_file: dict[Hashable, Any] = field(default_factory=dict)
    of_last_file: dict[Hashable, Any] = field(default_factory=dict)


_RESULTS: ContextVar[_Results | None] = ContextVar("results", default=None)


def map_reusing(function: Callable[[bytes], T], files: Iterable[bytes]) -> list[T]:
    """Calls `function` on each file, with `reused` functions remembering the file before."""
    results = _Results()
    token = _RESULTS.set(results)
    try:
        done = []
        for content in files:
            done.append(function(content))
            results.of_last_file, results.of_this_file = results.of_this_file, {}
        return done
    finally:
        _RESULTS.reset(token)


def reused(function: Callable[P, T]) -> Callable[P, T]:
    """For a function whose result depends on its positional arguments alone. No caller may change that result."""

    @wraps(function)
    def reusing(*args: P.args, **kwargs: P.kwargs) -> T:
        results = _RESULTS.get()
        if results is None:
            return function(*args, **kwargs)
        key = function, args
        if key not in results.of_this_file:
            is_known = key in results.of_last_file
            results.of_this_file[key] = results.of_last_file[key] if is_known else function(*args, **kwargs)
        return cast(T, results.of_this_file[key])

    return reusing
