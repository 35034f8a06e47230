"""Invents the demo's competitions: who submits what, when, and how it goes. Seeded, so always the same."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.core.known import KNOWN
from bot.dataset.demo_kernels import GEMV, LAST_STEP, MATMUL, SOFTMAX, Family, kernel

# The preview's own user, so that `me` and the author's view of running code can be tried.
VIEWER_ID, VIEWER_NAME = "1000000000000000001", "demo_user"
# The one real handle, which the examples use. Its results here are generated like the rest.
STAR = "gau.nernst"
_FIRST_WORDS = ("warp", "tensor", "tile", "async", "shared", "fused", "sparse", "atomic", "vector")
_SECOND_WORDS = ("wizard", "otter", "monk", "pilot", "goblin")
_ODD_NAMES = ("核函数", "🚀 fast_math", "007", "_underscore_")
NAMES = (STAR, VIEWER_NAME, *(f"{a}_{b}" for b in _SECOND_WORDS for a in _FIRST_WORDS), *_ODD_NAMES)

_OUTCOMES = {"counts": 74, "test": 5, "benchmark": 5, "fails": 11, "fails in secret": 4, "hacked": 1}


@dataclass(frozen=True)
class DemoProblem:
    id: int
    name: str
    deadline: datetime
    last_entry: datetime
    description: str
    family: Family
    shapes: Sequence[Mapping[str, int]]
    limits: Mapping[str, float]  # by GPU, the time that the best approach, in seconds
    people: int


@dataclass(frozen=True)
class Entry:
    name: str
    time: datetime
    gpu: str
    code: str
    outcome: str
    means: Sequence[float]  # by shape, in seconds

    @property
    def score(self) -> float:
        return math.exp(sum(map(math.log, self.means)) / len(self.means))


def user_id(name: str) -> str:
    return VIEWER_ID if name == VIEWER_NAME else str(9_000_000_000 + NAMES.index(name))


def problems(now: datetime) -> list[DemoProblem]:
    gemv = [{"m": m, "k": k, "l": batch} for m, k, batch in ((7168, 16384, 1), (4096, 7168, 8), (7168, 2048, 4))]
    gemm = [{"m": 128, "n": n, "k": k} for n, k in ((7168, 16384), (4096, 7168), (7168, 2048), (2048, 2048))]
    rows = [{"rows": 4096, "k": k} for k in (1024, 4096, 16384, 65536)]
    finished = (
        (595, "Multiply a 4-bit matrix by a vector, in batches.", GEMV, gemv, {"NVIDIA": 18.4e-6}, 46),
        (597, "Multiply two block-scaled 4-bit matrices.", MATMUL, gemm, {"NVIDIA": 10.6e-6}, 28),
        (730, "Run a group of small products.", MATMUL, gemm, {"B200": 13e-6, "NVIDIA": 15e-6}, 18),
        (496, "The triangle update.", MATMUL, gemm, {"H100": 1.1e-3, "A100": 2.2e-3, "B200": 0.6e-3}, 14),
    )
    running = ("Softmax over each row, in one kernel.", SOFTMAX, rows, {"H100": 96e-6, "B200": 51e-6}, 24)
    late = timedelta(hours=20)
    return [
        *(
            DemoProblem(
                id_,
                KNOWN[id_].name,
                KNOWN[id_].deadline,
                KNOWN[id_].deadline + late,
                text,
                family,
                shapes,
                limits,
                people,
            )
            for id_, text, family, shapes, limits, people in finished
        ),
        DemoProblem(901, "fused_softmax", now + timedelta(days=9), now - timedelta(minutes=30), *running),
    ]


def entries(problem: DemoProblem) -> list[Entry]:
    rng = random.Random(problem.id)
    found: list[Entry] = []
    for gpu_number, gpu in enumerate(problem.limits):
        others = rng.sample(NAMES[2:], problem.people // (gpu_number + 1))
        for name in (STAR, VIEWER_NAME, *others):
            found += _climb(rng, problem, gpu, name)
    return sorted(found, key=lambda entry: entry.time)


def _climb(rng: random.Random, problem: DemoProblem, gpu: str, name: str) -> Iterator[Entry]:
    """From a slow first try towards a limit that depends on talent, with setbacks."""
    is_star = name == STAR and problem.id == 595
    limit = problem.limits[gpu] * (1 if is_star else 1.035 + rng.expovariate(1.3) ** 1.5)
    count = 34 if is_star else max(round(rng.uniform(6, 26) * problem.limits[gpu] / limit), 2)
    slowdown = rng.uniform(2.5, 4.5)
    start = rng.uniform(0, 0.08 if is_star else 0.6)
    end = 0.93 if is_star else rng.uniform(start + 0.15, 1)
    moments = sorted(rng.uniform(start, end) for _ in range(count))
    sizes = [math.prod(shape.values()) ** 0.6 for shape in problem.shapes]
    typical = math.exp(sum(map(math.log, sizes)) / len(sizes))

    for number, moment in enumerate(moments):
        progress = number / (count - 1)
        is_last = number == count - 1
        outcome = "counts" if number == 0 or is_last else rng.choices(list(_OUTCOMES), list(_OUTCOMES.values()))[0]
        setback = 1 if is_last else 1 + rng.expovariate(14)
        score = limit * slowdown ** ((1 - progress) ** 2.4) * setback * (0.4 if outcome == "hacked" else 1)
        step = math.ceil(progress * LAST_STEP * (problem.limits[gpu] / limit) ** 0.5)
        yield Entry(
            name,
            problem.last_entry - timedelta(days=19) * (1 - moment),
            gpu,
            kernel(problem.family, step, f"{name}, {problem.name} on {gpu}, version {number + 1}"),
            outcome,
            [score * size / typical * rng.uniform(0.975, 1.025) for size in sizes],
        )
