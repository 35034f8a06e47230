"""Invents the demo's competitions: who submits what, when, and how it goes. Seeded, so always the same."""

import json
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from statistics import geometric_mean

from bot.core.competitions import facts_of
from bot.core.known import KNOWN
from bot.core.shapes import parse_spec
from bot.sources.demo.families import GEMV, MATMUL, SOFTMAX, Family
from bot.sources.demo.habits import COPIES, with_checks
from bot.sources.demo.kernels import retuned, versions

# The preview's own user, so that `me` and the author's view of running code can be tried.
VIEWER_ID, VIEWER_NAME = "1000000000000000001", "demo_user"
# The one real handle, which the examples use. Its results here are generated like the rest.
STAR = "gau.nernst"
RUNNING_ID = 901
_FIRST_WORDS = ("warp", "tensor", "tile", "async", "shared", "fused", "sparse", "atomic", "vector")
_SECOND_WORDS = ("wizard", "otter", "monk", "pilot", "goblin")
_ODD_NAMES = ("核函数", "🚀 fast_math", "007", "_underscore_")
NAMES = (STAR, VIEWER_NAME, *(f"{a}_{b}" for b in _SECOND_WORDS for a in _FIRST_WORDS), *_ODD_NAMES)

_OUTCOMES = {"counts": 74, "test": 5, "benchmark": 5, "fails": 11, "fails in secret": 4, "hacked": 1}
_FAILURES = {"fails": 6, "fails benchmark": 2, "fails leaderboard": 1, "times out": 1}
# How the two featured people's latest submissions go, so that every outcome can be looked at.
_LATEST = (
    *("counts", "fails", "test", "fails benchmark", "counts", "times out", "fails leaderboard"),
    *("hacked", "counts", "fails in secret", "benchmark", "counts"),
)
_BYTES_A_SECOND = {"H100": 3.35e12, "B200": 8e12}
_CLOSEST_TO_LIGHT = 1.7  # far enough that no shape's time passes its own limit


@dataclass(frozen=True)
class DemoProblem:
    """A problem of the demo, and what its results are made from."""

    id: int
    name: str
    deadline: datetime
    last_entry: datetime
    description: str
    family: Family
    shapes: Sequence[Mapping[str, int | list[int]]]
    limits: Mapping[str, float]  # by GPU, the time that the best approach, in seconds
    people: int
    speed_of_light: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by GPU and shape, in seconds


@dataclass(frozen=True)
class DemoSubmission:
    """One generated submission."""

    name: str
    time: datetime
    gpu: str
    code: str
    outcome: str
    means: Sequence[float]  # by shape, in seconds

    @property
    def score(self) -> float:
        return geometric_mean(self.means)


@dataclass(frozen=True)
class DemoBest:
    """A person's fastest submission on a board so far."""

    name: str
    score: float
    code: str


def user_id(name: str) -> str:
    """The made-up Discord id of one of `NAMES`."""
    return VIEWER_ID if name == VIEWER_NAME else str(9_000_000_000 + NAMES.index(name))


def problems(now: datetime) -> list[DemoProblem]:
    """The demo's problems, of which the last is still running at `now`."""
    rows = [{"rows": 4096, "k": k} for k in (1024, 4096, 16384, 65536)]
    # Each 2-byte value is read once and written once.
    light = {gpu: [4 * math.prod(each.values()) / speed for each in rows] for gpu, speed in _BYTES_A_SECOND.items()}
    return [
        _finished(595, "Multiply a 4-bit matrix by a vector, in batches.", GEMV, {"NVIDIA": 18.4e-6}, 46),
        _finished(597, "Multiply two block-scaled 4-bit matrices.", MATMUL, {"NVIDIA": 10.6e-6}, 34),
        _finished(697, "Two products that share an operand, with a gate between them.", MATMUL, {"B200": 12.4e-6}, 30),
        _finished(730, "Run a group of small products.", MATMUL, {"B200": 13e-6, "NVIDIA": 15e-6}, 26),
        _finished(496, "The triangle update.", MATMUL, {"H100": 1.1e-3, "A100": 2.2e-3, "B200": 0.6e-3}, 14),
        DemoProblem(
            RUNNING_ID,
            "fused_softmax",
            now + timedelta(days=9),
            now - timedelta(minutes=30),
            "Softmax over each row, in one kernel." + "".join(_table(gpu, rows, light[gpu]) for gpu in light),
            SOFTMAX,
            rows,
            {"H100": 96e-6, "B200": 51e-6},
            24,
            light,
        ),
    ]


def _finished(id_: int, summary: str, family: Family, limits: Mapping[str, float], people: int) -> DemoProblem:
    """A real, finished problem, with its published shapes and speed of light if it has any."""
    known = KNOWN[id_]
    facts = facts_of(known.name)
    published = [(each.spec, each.limit_us / 1e6) for each in (facts.shapes if facts else ()) if each.limit_us]
    shapes = [{key: json.loads(value) for key, value in parse_spec(spec)} for spec, _ in published]
    light = [seconds for _, seconds in published]
    return DemoProblem(
        id_,
        known.name,
        known.deadline,
        known.deadline + timedelta(hours=20),
        summary + (_table("B200", shapes, light) if published else ""),
        family,
        shapes or [{"m": 128, "n": n, "k": k} for n, k in ((7168, 16384), (4096, 7168), (7168, 2048), (2048, 2048))],
        limits,
        people,
        dict.fromkeys(limits, light) if published else {},
    )


def _table(gpu: str, shapes: Sequence[Mapping[str, object]], light: Sequence[float]) -> str:
    rows = (
        " ".join(map(str, (*shape.values(), f"{seconds * 1e6:.3f}")))
        for shape, seconds in zip(shapes, light, strict=True)
    )
    header = " ".join((*shapes[0], "time[us]"))
    return "\n".join(("\n```", f"The speed of light analysis for {gpu}:", header, *rows, "```"))


def entries(problem: DemoProblem) -> list[DemoSubmission]:
    """All of a problem's submissions, oldest first."""
    rng = random.Random(problem.id)
    found: list[DemoSubmission] = []
    for gpu_number, gpu in enumerate(problem.limits):
        others = rng.sample(NAMES[2:], problem.people // (gpu_number + 1))
        for name in (STAR, VIEWER_NAME, *others):
            found += _climb(rng, problem, gpu, name)
    lasts = {entry.name: position for position, entry in enumerate(found)}
    for name, position in lasts.items():
        if (problem.id, name) in COPIES:
            unsigned = found[lasts[COPIES[problem.id, name]]].code.partition("\n")[2]
            byline = found[position].code.partition("\n")[0]
            found[position] = replace(found[position], code=f"{byline}\n{unsigned}".replace("\n", "\r\n"))
    return sorted(found, key=lambda entry: entry.time)


def next_entry(
    rng: random.Random, problem: DemoProblem, gpu: str, bests: Sequence[DemoBest], now: datetime
) -> DemoSubmission:
    """One more submission: someone overtakes the viewer, sets a record, or gains a little.

    `bests` are fastest first.
    """
    rivals = [each for each in bests if each.name != VIEWER_NAME]
    viewer = min((each.score for each in bests if each.name == VIEWER_NAME), default=math.inf)
    behind = [each for each in rivals if each.score > viewer]
    kind = rng.random()
    if kind < 0.4 and behind:
        author = behind[0]
        to_beat = viewer
    elif kind < 0.8:
        author = rng.choice(rivals[:5])
        to_beat = bests[0].score
    else:
        author = rng.choice(rivals)
        to_beat = author.score
    floor = _CLOSEST_TO_LIGHT * geometric_mean(problem.speed_of_light[gpu])
    score = to_beat - (to_beat - floor) * rng.uniform(0.01, 0.04)
    unsigned = author.code.partition("\n")[2]
    code = _signed(retuned(rng, unsigned), f"{author.name}, {problem.name} on {gpu}, {now:%F %T.%f}")
    return DemoSubmission(author.name, now, gpu, code, "counts", _means(rng, problem, gpu, author.name, score))


def _climb(rng: random.Random, problem: DemoProblem, gpu: str, name: str) -> Iterator[DemoSubmission]:
    """One person's submissions: from a slow first try towards a limit set by talent, with setbacks."""
    is_star = name == STAR and problem.id == 595
    limit = problem.limits[gpu] * (1 if is_star else 1.035 + rng.expovariate(1.3) ** 1.5)
    count = 34 if is_star else max(round(rng.uniform(6, 26) * problem.limits[gpu] / limit), 2)
    slowdown = rng.uniform(2.5, 4.5)
    start = rng.uniform(0, 0.08 if is_star else 0.6)
    end = 0.93 if is_star else rng.uniform(start + 0.15, 1)
    script: Sequence[str] = ()
    if problem.id == RUNNING_ID and name in (STAR, VIEWER_NAME):
        script = _LATEST if gpu == "H100" else ("counts",) * 5
        limit = problem.limits[gpu] * (1.09 if name == STAR else 1.16)
        count = len(script)
        start, end = (0.6, 1) if gpu == "H100" else (0.1, 0.55)
    moments = sorted(rng.uniform(start, end) for _ in range(count))

    # Its own generator, so that a change of the code moves no submission's id.
    writing = random.Random(f"{problem.id} {gpu} {name}")
    written = versions(writing, problem.family, gpu, problem.limits[gpu] / limit, count)
    reached = 0.0
    for number, (moment, version) in enumerate(zip(moments, written, strict=True)):
        is_last = number == count - 1
        outcome = "counts" if number == 0 or is_last else rng.choices(list(_OUTCOMES), list(_OUTCOMES.values()))[0]
        if outcome == "fails":
            outcome = writing.choices(list(_FAILURES), list(_FAILURES.values()))[0]
        if script:
            outcome = script[number]
        # Ideas make most of the gain, and tuning the rest.
        progress = 0.85 * version.progress + 0.15 * number / (count - 1)
        luck = 0 if is_last else rng.expovariate(14)
        setback = 1 + (luck if version.progress == reached else luck / 8)
        reached = version.progress
        score = limit * slowdown ** ((1 - progress) ** 1.7) * setback
        code = with_checks(version.code, version.template, problem.id, name)
        yield DemoSubmission(
            name,
            problem.last_entry - timedelta(days=19) * (1 - moment),
            gpu,
            _signed(code, f"{name}, {problem.name} on {gpu}, version {number + 1}"),
            outcome,
            _means(rng, problem, gpu, name, problem.limits[gpu] * 0.85 if outcome == "hacked" else score),
        )


def _means(rng: random.Random, problem: DemoProblem, gpu: str, name: str, score: float) -> list[float]:
    """Times by shape that make up `score`. Each person is lastingly better at some shapes than at others."""
    sizes = problem.speed_of_light.get(gpu) or [
        math.prod(each for each in shape.values() if isinstance(each, int)) ** 0.65 for shape in problem.shapes
    ]
    knack = random.Random(f"{problem.id} {name}")
    weights = [size**0.92 * knack.uniform(0.87, 1.13) * rng.uniform(0.975, 1.025) for size in sizes]
    return [score * weight / geometric_mean(weights) for weight in weights]


def _signed(code: str, byline: str) -> str:
    return f"# Generated demo code, never run: {byline}\n{code}"
