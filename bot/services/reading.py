"""Thin calls to the gate for code, `visit.code`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.core.model import Attempt, Code, Submission, short_key
from bot.kernels import Analysis
from bot.render.missing import ShapeTimes
from bot.services.code_gate import as_mistake as as_mistake
from bot.services.code_gate import contents as contents
from bot.services.visit import Visit

T = TypeVar("T")


async def in_worker(visit: Visit, job: Callable[[], T]) -> T:
    return await visit.code.in_worker(job)


async def read_code(visit: Visit, code_ids: Sequence[int]) -> dict[int, Code]:
    return await visit.code.read(code_ids)


async def code_of(visit: Visit, submissions: Sequence[Submission]) -> dict[int, Code]:
    return await visit.code.of_submissions(submissions)


async def analysis_of(visit: Visit, content: bytes) -> Analysis:
    return await visit.code.analysis_of(content)


async def shape_times(visit: Visit, attempts: Sequence[Attempt]) -> list[ShapeTimes]:
    return await visit.code.shape_times(attempts)


def attempt_on(submission: Submission, gpu_key: str) -> Attempt | None:
    """The one on that GPU, or else one that counts."""
    return min(submission.attempts, key=lambda each: (short_key(each.gpu) != gpu_key, not each.counts), default=None)
