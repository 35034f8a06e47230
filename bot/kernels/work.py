"""Chooses what does a file's work: one of its kernels, or a call into a library."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from bot.kernels.branches import Path
from bot.kernels.calls import Calls
from bot.kernels.launches import Launch
from bot.kernels.library_calls import Effort
from bot.kernels.stages import Stages, multiplies

_BY_PATH = {Path.ALWAYS: 1.0, Path.SOMETIMES: 1.0, Path.OTHERWISE: 0.6, Path.ON_ERROR: 0.05}
_BY_STAGE = {"matrix": 6.0, "product": 2.0}
_HELPS = re.compile(
    r"(?i)(?:^|_)(?:init|zero|fill|copy|clear|reset|transpose|convert|cast|pack|prep\w*|setup|barrier|final\w*)(?:_|$)"
)
_FEW_WORDS = 200
_LOOP = re.compile(r"\b(?:for|while)\b")


def main_launch(launches: Sequence[Launch], calls: Calls, stages: Stages) -> Launch | None:
    """The launch or call that is likeliest to take most of the time. None if nothing is seen to run."""
    of_kernels = [each for each in launches if each.kernel in stages]
    kernel = max(of_kernels, key=lambda each: _weight(each, calls, stages), default=None)
    call = _main_call(launches)
    if not kernel or not call:
        return kernel or call
    return call if _only_helps(kernel, call, calls, stages) or _is_outdone(launches, calls, stages) else kernel


def _weight(launch: Launch, calls: Calls, stages: Stages) -> float:
    assert launch.kernel
    code = calls.body_code[launch.kernel].text
    weight = math.sqrt(len(code.split())) * _BY_PATH[launch.path]
    weight *= max((_BY_STAGE.get(stage, 1.0) for stage in stages[launch.kernel]), default=1.0)
    if _LOOP.search(code):
        weight *= 1.5
    if _HELPS.search(launch.kernel.name):
        weight /= 2
    return weight


def _main_call(launches: Sequence[Launch]) -> Launch | None:
    """Among equals: a specialised library before PyTorch, then the product made most often, or else the last call."""
    made = [(each, each.call) for each in launches if each.call]
    times = Counter(call.name for _, call in made)

    def rank(place: int) -> tuple[int, ...]:
        launch, call = made[place]
        is_real = launch.path != Path.ON_ERROR and call.effort >= Effort.MEDIUM
        order = times[call.name] if call.effort == Effort.HEAVY else place
        is_special = call.library != "PyTorch"
        return is_real, call.effort, is_special, not call.is_only_named, launch.path < Path.OTHERWISE, order

    return made[max(range(len(made)), key=rank)][0] if made else None


def _is_outdone(launches: Sequence[Launch], calls: Calls, stages: Stages) -> bool:
    """Whether a library always makes several products, beside kernels that at most add up a few."""
    products = [each for each in launches if each.call and each.call.effort == Effort.HEAVY]
    if sum(each.path == Path.ALWAYS for each in products) < 3 or any("matrix" in each for each in stages.values()):
        return False
    multiplying = [calls.body_code[kernel].text for kernel, own in stages.items() if "product" in own]
    return sum(len(code.split()) for code in multiplying) < _FEW_WORDS


def _only_helps(launch: Launch, call: Launch, calls: Calls, stages: Stages) -> bool:
    """Whether the weightiest kernel only prepares or finishes what the library call does."""
    assert launch.kernel
    assert call.call
    if call.call.effort < Effort.MEDIUM or call.path == Path.ON_ERROR:
        return False
    if launch.path == Path.ON_ERROR:
        return True
    own = stages[launch.kernel]
    if multiplies(own):
        return False
    is_fallback = call.path == Path.OTHERWISE and launch.path < Path.OTHERWISE
    if call.call.effort == Effort.HEAVY:
        return not is_fallback or "quantising" in own
    is_small = not _LOOP.search(calls.body_code[launch.kernel].text) or bool(_HELPS.search(launch.kernel.name))
    return not is_fallback and is_small and (call.call.library != "PyTorch" or call.path == Path.ALWAYS)
