"""Trying again, for as long as it takes."""

from collections.abc import Callable

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential, wait_random


def retrying(
    first: float,
    longest: float,
    *,
    when: Callable[[Exception], bool] = lambda _: True,
    report: Callable[[Exception], object] = lambda _: None,
) -> AsyncRetrying:
    """A caller that tries its work until it succeeds, or fails in a way that `when` rejects.

    Pauses double from `first` to `longest` seconds, with jitter, so that processes do not return in
    step.
    """

    def before_sleep(state: RetryCallState) -> None:
        error = state.outcome.exception() if state.outcome else None
        if isinstance(error, Exception):
            report(error)

    return AsyncRetrying(
        retry=retry_if_exception(lambda error: isinstance(error, Exception) and when(error)),
        wait=wait_exponential(first, longest) + wait_random(0, first),
        before_sleep=before_sleep,
    )
