"""Writes the demo's kernels, from the files in templates/. None has ever run on a GPU.

A template's line that ends `@@a,!b` is there only with idea `a` and without idea `b`. A blank such
as `{unpack}` is filled by the problem's family, or else by an idea.
"""

import random
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from textwrap import dedent, indent
from typing import NamedTuple

from bot.sources.demo.families import GEMV, MATMUL, SOFTMAX, Family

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
# For a family with no Triton template of its own, with what each step is for.
STARTER_ROUTE = {
    "/starter_pytorch": "plain PyTorch",
    "/starter_triton": "a first Triton kernel",
    "wide": "wider tiles",
    "warps": "more warps to hide latency",
    "unmasked": "K divides evenly, so drop the masks",
    "stages": "overlap loads with compute",
    "aligned": "promise alignment, for vector loads",
    "stream": "keep streamed data out of the cache",
    "retune": "retune for the largest shape",
    "deep": "a deeper pipeline",
}
# By blank: the idea that decides it, its text with that idea, and its text without.
_PHRASES = {
    "mask": ("unmasked", "", ", mask=cols < K"),
    "hint": ("aligned", "tl.multiple_of(", ""),
    "end_hint": ("aligned", ", 16)", ""),
    "evict": ("stream", ', eviction_policy="evict_first"', ""),
}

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
class KernelVersion:
    """The code of one submission."""

    code: str
    progress: float  # how far along its route, from 0 to 1
    template: str


class _TemplateLine(NamedTuple):
    text: str
    needs: set[str]  # ideas, all of which it takes to bring this line
    barred_by: set[str]  # ideas, any of which removes it


def versions(rng: random.Random, family: Family, gpu: str, talent: float, count: int) -> Iterator[KernelVersion]:
    """One person's successive kernels.

    `talent` is the best time on the board over theirs, and 1 only for the featured climb.
    """
    # Everyone starts in PyTorch.
    route = ["/pytorch", *_route(rng, family, gpu, talent)]
    stages = list(_stages(family, route))
    last = len(stages) - 1
    tuning: dict[str, str] = {}
    seen = set()
    for number in range(count):
        evenly = number * last // (count - 1)
        # Only the first version is at the first stage, where there is nothing to tune.
        stage = last if number == count - 1 else min(max(evenly, 1), number, last)
        code = _KNOB.sub(lambda knob: knob[1] + knob[2] + tuning.get(knob[1], knob[3]), stages[stage])
        for _ in range(20):
            if code not in seen:
                break
            code = retuned(rng, code)
            tuning.update((knob[1], knob[3]) for knob in _KNOB.finditer(code))
        seen.add(code)
        template = [step[1:] for step in route[: stage + 1] if step.startswith("/")][-1]
        yield KernelVersion(code, stage / max(last, 1), template)


def starter(family: Family, step: int, byline: str) -> str:
    """The kernel at one step of the starter route. A problem hands out steps 0 and 1."""
    stages = list(_stages(family, list(STARTER_ROUTE)))
    idea = list(STARTER_ROUTE.values())[step]
    return f"# Generated demo code: {byline}\n# Idea: {idea}\n{stages[step]}"


def reference(family: Family) -> str:
    """The reference, and after it each route's first and last kernel, which makes those nobody's own code."""
    routes = [_CUDA[family], _TRITON.get(family, ""), _BLACKWELL if family is MATMUL else "", f"/pytorch {_PYTORCH}"]
    parts = [starter(family, 0, "the reference"), "# The demo's entries are put together from the examples below.\n"]
    for route in filter(None, routes):
        first, *_, last = _stages(family, route.replace("?", "").split())
        parts += [first, last]
    return "\n\n".join(parts)


def retuned(rng: random.Random, code: str) -> str:
    """The code with another value for one of its constants, if it has any."""
    knobs = list(_KNOB.finditer(code))
    if not knobs:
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
    elif family in _TRITON:
        route = _TRITON[family]
    else:
        triton_steps = list(STARTER_ROUTE)[1:]
        route = " ".join(triton_steps[: round(len(triton_steps) * talent)])
    if family is MATMUL and gpu in ("B200", "NVIDIA") and rng.random() < talent**4:
        route = f"{' '.join(route.split()[:2])} {_BLACKWELL}"
    if gpu == "A100":
        route = route.replace(" tma? specialise?", "")
    chance = 0.15 + 0.6 * talent**2
    return [step.rstrip("?") for step in route.split() if "?" not in step or rng.random() < chance]


def _stages(family: Family, route: Sequence[str]) -> Iterator[str]:
    """The code after each step of a route, which starts with a template."""
    template = ""
    ideas = set()
    for step in route:
        if step.startswith("/"):
            template = step[1:]
        else:
            ideas.add(step)
        yield _fill(template, family, ideas)


def _fill(template: str, family: Family, ideas: Set[str]) -> str:
    kept = [line.text for line in _read(template) if line.needs <= ideas and not line.barred_by & ideas]
    code = "\n".join(kept)

    blanks = asdict(family)
    blanks["body"] = indent(dedent(family.body).strip(), "    ")
    for blank, (idea, with_it, without_it) in _PHRASES.items():
        blanks[blank] = with_it if idea in ideas else without_it
    for blank, text in blanks.items():
        code = code.replace("{" + blank + "}", text)

    # Lines that were left out can leave one blank line too many.
    return re.sub(r"\n{4,}|(?<=\})\n{3}(?=void)", lambda gap: gap[0][:-1], code) + "\n"


@cache
def _read(template: str) -> list[_TemplateLine]:
    path = files("bot.sources.demo").joinpath(f"templates/{template}.txt")
    lines = []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, _, condition = line.partition("  @@")
        needs = set(re.findall(r"(?:^|,)(\w+)", condition))
        barred_by = set(re.findall(r"!(\w+)", condition))
        lines.append(_TemplateLine(text, needs, barred_by))
    return lines
