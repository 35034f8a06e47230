"""The versions that the demo's people write, from the files in demo_templates/. None has ever run on a GPU.

A template's line that ends `@@a,!b` is there only with idea `a` and without idea `b`.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from bot.sources.demo.kernels import GEMV, LAST_STEP, MATMUL, SOFTMAX, Family, kernel

# A route is a series of steps: a rewrite from another template, or an idea. Not everyone has one marked "?".
_FEATURED = "/cuda_gemv warp vector half2 shared asm split bounds persistent stream"
_CUDA = {
    GEMV: "/cuda_gemv warp vector half2? shared? split? bounds? asm? stream? persistent?",
    MATMUL: "/cuda_matmul vector wmma bounds? async?",
    SOFTMAX: "/cuda_softmax warp vector bounds? stream?",
}
_TRITON = {
    GEMV: "/triton_gemv vector? stages? split? stream? autotune?",
    MATMUL: "/triton_matmul stages order? split? stream? autotune? persistent? tma? specialise?",
}
_BLACKWELL = "/cuda_blackwell swizzle ring roles evict? pair?"
_PYTORCH = "compile? graph?"

_KNOBS = {
    "THREADS": (64, 128, 256, 512),
    "UNROLL": (1, 2, 4, 8),
    "SPLIT_K": (2, 4, 8),
    "TILE": (64, 128),
    "BLOCK": (64, 128, 256, 512),
    "BLOCK_M": (8, 16, 32),
    "BLOCK_K": (32, 64, 128, 256),
    "num_warps": (2, 4, 8),
}
_KNOB = re.compile(rf"\b({'|'.join(_KNOBS)})( ?= ?)(\d+)")


@dataclass(frozen=True)
class Version:
    code: str
    progress: float  # how far along its route, from 0 to 1


def versions(rng: random.Random, family: Family, gpu: str, talent: float, count: int) -> Iterator[Version]:
    """One person's. `talent` is the best time on the board over theirs, and 1 only for the featured climb."""
    stages = list(_stages(family, _route(rng, family, gpu, talent)))
    tuning: dict[str, str] = {}
    seen = set()
    last = len(stages) - 1
    for number in range(count):
        # Only the first version is at the first stage, where there is nothing to tune.
        stage = min(max(number * last // (count - 1), 1), number, last) if number < count - 1 else last
        code = _KNOB.sub(lambda knob: knob[1] + knob[2] + tuning.get(knob[1], knob[3]), stages[stage])
        for _ in range(20):
            if code not in seen:
                break
            code = retuned(rng, code)
            tuning.update((knob[1], knob[3]) for knob in _KNOB.finditer(code))
        seen.add(code)
        yield Version(code, stage / max(len(stages) - 1, 1))


def retuned(rng: random.Random, code: str) -> str:
    """With another value for one of its constants, if it has any."""
    if not (knobs := list(_KNOB.finditer(code))):
        return code
    knob = rng.choice(knobs)
    value = rng.choice([each for each in _KNOBS[knob[1]] if each != int(knob[3])])
    return f"{code[: knob.start(3)]}{value}{code[knob.end(3) :]}"


def _route(rng: random.Random, family: Family, gpu: str, talent: float) -> list[str]:
    if talent == 1:
        return _FEATURED.split()
    if talent < 0.36:
        route = _PYTORCH
    elif rng.random() < talent**2 * 0.85:
        route = _CUDA[family]
    else:
        route = _TRITON.get(family) or " ".join(f"{step}" for step in range(1, round(LAST_STEP * talent) + 1))
    if family is MATMUL and gpu in ("B200", "NVIDIA") and rng.random() < talent**4:
        route = f"{' '.join(route.split()[:2])} {_BLACKWELL}"
    if gpu == "A100":
        route = route.replace(" tma? specialise?", "")
    return [step.rstrip("?") for step in route.split() if "?" not in step or rng.random() < 0.15 + 0.6 * talent**2]


def _stages(family: Family, route: Sequence[str]) -> Iterator[str]:
    """Everyone starts in PyTorch. A number is a step of the starter template's own route."""
    template, ideas = "pytorch", set()
    for step in ("/pytorch", *route):
        if step.isdigit():
            yield kernel(family, int(step), "").split("\n", 2)[2]
            continue
        template = step[1:] if step.startswith("/") else template
        ideas.add(step)
        lines = (text for text, needs, bars in _template(template) if needs <= ideas and not bars & ideas)
        code = "\n".join(lines).replace("{unpack}", family.unpack).replace("{torch}", family.torch)
        yield re.sub(r"\n{4,}|(?<=\})\n{3}(?=void)", lambda gap: gap[0][:-1], code) + "\n"


@cache
def _template(name: str) -> list[tuple[str, set[str], set[str]]]:
    """Each line, with the ideas that it needs and those that bar it."""
    lines = []
    for line in files("bot.sources.demo").joinpath(f"templates/{name}.txt").read_text(encoding="utf-8").splitlines():
        text, _, condition = line.partition("  @@")
        lines.append((text, set(re.findall(r"(?:^|,)(\w+)", condition)), set(re.findall(r"!(\w+)", condition))))
    return lines
