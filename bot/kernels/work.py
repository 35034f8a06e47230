"""Chooses what does a file's work: one of its kernels, or a call into a library."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.kernels.branches import Path
from bot.kernels.calls import Calls
from bot.kernels.definitions import Definition
from bot.kernels.launches import Launch
from bot.kernels.library_calls import Effort
from bot.kernels.reuse import reused
from bot.kernels.stages import Stages, multiplies

_BY_PATH = {Path.ALWAYS: 1.0, Path.SOMETIMES: 1.0, Path.OTHERWISE: 0.6, Path.ON_ERROR: 0.05}
_BY_STAGE = {"matrix": 6.0, "product": 2.0}
_HELPS = re.compile(
    r"(?i)(?:^|_)(?:init|zero|fill|copy|clear|reset|transpose|convert|cast|pack|prep\w*|setup|barrier|final\w*)(?:_|$)"
)
_GATHERS = re.compile(r"(?i)(?:^|_)(?:reduce|reduction|combine)(?!_scatter)(?:_|$)")
_TAKES_PARTS = r"\([^,)]{0,80}?\b(?i:partial|te?mp_|workspace|scratch|block_?sums)"
_FOR_SMALL = re.compile(r"(?i)(?:^|_)(?:small|tiny|single_block)(?:_|$)")
_BLOCK_NUMBERS = ("blockIdx", "program_id", "ctaid", "BlockIdx", "this_grid", "workgroup_id", "cutlass::")
_CLOSE = 0.8  # of the main kernel's weight
_FEW_WORDS = 200
_LOOP = re.compile(r"\b(?:for|while)\b")


@dataclass(frozen=True)
class Choice:
    """What is likeliest to take most of the time."""

    main: Launch | None  # None if nothing is seen to run
    rival: Launch | None = None  # one that may well take longer


@dataclass(frozen=True)
class _Traits:
    """Of a kernel's code, with what it calls."""

    words: int
    has_loop: bool
    has_block_number: bool


@reused
def _traits(code: str) -> _Traits:
    has_loop = ("for" in code or "while" in code) and bool(_LOOP.search(code))  # the pattern alone is slow
    return _Traits(len(code.split()), has_loop, any(word in code for word in _BLOCK_NUMBERS))


def choose(launches: Sequence[Launch], calls: Calls, stages: Stages) -> Choice:
    """The launch or call that does the work, and the runner-up if that is close."""
    weights = _weights(launches, calls, stages)
    call = _main_call(launches)
    if not weights:
        return Choice(call)
    kernel, *others = sorted(weights, key=lambda each: -weights[each])
    if call and _only_helps(kernel, call, calls, stages):
        return Choice(call)
    if call and (_is_outdone(launches, calls, stages) or _follows_sort(kernel, call, calls, stages)):
        return Choice(call, kernel)
    if call and _may_outlast(call, kernel, stages):
        return Choice(kernel, call)
    close = (each for each in others if weights[each] >= weights[kernel] * _CLOSE)
    return Choice(kernel, next((each for each in close if each.kernel is not kernel.kernel), None))


def _weights(launches: Sequence[Launch], calls: Calls, stages: Stages) -> dict[Launch, float]:
    weights = {}
    worker = None  # the first kernel that is no helper
    for each in launches:
        if each.kernel and each.kernel in stages:
            weights[each] = _weight(each, calls, stages)
            if worker and worker is not each.kernel and _gathers(each.kernel):
                weights[each] /= 2
            if not worker and not _HELPS.search(each.kernel.name):
                worker = each.kernel
    return weights


def _gathers(kernel: Definition) -> bool:
    """Whether its name or first parameter says that it sums up what an earlier kernel left."""
    return bool(_GATHERS.search(kernel.name) or re.search(rf"{re.escape(kernel.name)}{_TAKES_PARTS}", kernel.code))


def _weight(launch: Launch, calls: Calls, stages: Stages) -> float:
    assert launch.kernel
    traits = _traits(calls.body_code[launch.kernel].text)
    weight = math.sqrt(traits.words) * _BY_PATH[launch.path]
    weight *= max((_BY_STAGE.get(stage, 1.0) for stage in stages[launch.kernel]), default=1.0)
    if traits.has_loop:
        weight *= 1.5
    if _HELPS.search(launch.kernel.name):
        weight /= 2
    if launch.is_for_small or _FOR_SMALL.search(launch.kernel.name):
        weight *= 0.55
    if launch.kernel.toolchain in ("cuda", "hip", "triton") and not traits.has_block_number:
        weight *= 0.55  # it runs as one block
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
    return sum(_traits(code).words for code in multiplying) < _FEW_WORDS


def _may_outlast(call: Launch, launch: Launch, stages: Stages) -> bool:
    """Whether a library's product is as sure to run. Beside matrix instructions, one in a branch is a fallback."""
    assert launch.kernel
    assert call.call
    least_sure = Path.ALWAYS if "matrix" in stages[launch.kernel] else min(launch.path, Path.SOMETIMES)
    return call.call.effort == Effort.HEAVY and call.path <= least_sure


def _follows_sort(launch: Launch, call: Launch, calls: Calls, stages: Stages) -> bool:
    """Whether a library always sorts, beside a short kernel that multiplies nothing: a sort makes many passes."""
    assert launch.kernel
    assert call.call
    if call.path != Path.ALWAYS or not call.call.name.endswith("sort") or call.call.effort != Effort.MEDIUM:
        return False
    return not multiplies(stages[launch.kernel]) and _traits(calls.body_code[launch.kernel].text).words < _FEW_WORDS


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
    is_small = not _traits(calls.body_code[launch.kernel].text).has_loop or bool(_HELPS.search(launch.kernel.name))
    return not is_fallback and is_small and (call.call.library != "PyTorch" or call.path == Path.ALWAYS)
