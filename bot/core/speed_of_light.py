"""The organisers' estimate of the fastest possible time: from a problem's description, or else the packaged facts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import fmean, geometric_mean

from bot.core.competitions import competition_of, facts_of
from bot.core.model import Problem
from bot.core.shapes import Spec, parse_spec

_LONGEST_DESCRIPTION = 100_000
_LONGEST_LINE = 1000
_TITLE = re.compile(r"\W*(the )?(speed[- ]of[- ]light|roofline)\b")
# Some descriptions give a library's times in a table of the same form.
_BASELINE = re.compile(r"baseline|reference|aiter|cublas|pytorch")
_TIME_COLUMN = re.compile(r"(?:\b(?:roofline|sol|speed of light) )?\btime ?[\[(](ns|[uµμ]s|ms|s)[\])][ |]*$")
_CELL = re.compile(r"\[[^\]]*\]|\([^)]*\)|[^\s|]+")
_NUMBER = re.compile(r"\d{1,9}(\.\d{1,9})?")
_SECONDS = {"ns": 1e-9, "ms": 1e-3, "s": 1.0}
_GPU = re.compile(r"(?<![a-z0-9])(g?[abh]\d00|mi\d{3}|l40?|t4)(?!\d)")
_FLEETS = {"nvidia": "b200"}
_COLUMN_NAMES = {"bs": "batchsize"}


@dataclass(frozen=True)
class _Table:
    hardware: frozenset[str]  # empty where it does not say
    rows: Sequence[tuple[Mapping[str, str], float]]  # a shape's parameters, and seconds


@lru_cache(maxsize=512)
def overall_limit(problem: Problem, gpu: str) -> float | None:
    """The score, in seconds, of a kernel at the limit on every shape.

    None unless every shape has a limit.
    """
    limits = shape_limits(problem, gpu, benchmarked_shapes(problem))
    known = [limit for limit in limits if limit]
    return combine(problem, known) if len(known) == len(limits) else None


def shape_limits(problem: Problem, gpu: str, specs: Sequence[Spec]) -> list[float | None]:
    """Seconds for each of these shapes that has a published limit on this GPU."""
    return [_shape_limit(problem, gpu, spec) for spec in specs]


def benchmarked_shapes(problem: Problem) -> list[Spec]:
    """The shapes that are timed: the problem's own list, or else the published one."""
    if problem.shapes:
        return [parse_spec(text) for text in problem.shapes]
    facts = facts_of(problem.name)
    return [parse_spec(shape.spec) for shape in facts.shapes] if facts else []


def ranking_by(problem: Problem) -> str | None:
    """How the times of its shapes make a score: `geom`, `mean` or `last`.

    Only KernelBot's own database states it, so other data relies on what is published.
    """
    if problem.ranking_by:
        return problem.ranking_by
    competition = competition_of(problem.name)
    if competition and competition.ranking_by:
        return competition.ranking_by
    if re.search(r"ranking criteri\w+ is the geometric mean", problem.description):
        return "geom"
    return None


def combine(problem: Problem, times: Sequence[float]) -> float | None:
    """The score that these times, one for each shape in order, would get.

    None if the method is unknown.
    """
    if not times:
        return None
    if len(times) == 1:
        return times[0]
    match ranking_by(problem):
        case "geom":
            return geometric_mean(times)
        case "mean":
            return fmean(times)
        case "last":
            return times[-1]
    return None


@lru_cache(maxsize=2048)
def _shape_limit(problem: Problem, gpu: str, spec: Spec) -> float | None:
    rows = _rows_for(problem, gpu)
    matches = [(row, seconds) for row, seconds in rows if _describes(row, spec)]
    if len({seconds for _, seconds in matches}) != 1:
        return None
    # The shape must give all that tells rows apart, and the row all that tells shapes apart.
    row, seconds = matches[0]
    varying = {column for column in row if any(other.get(column) != row[column] for other, _ in rows)}
    shapes = sum(_describes(row, other) for other in {*benchmarked_shapes(problem)})
    return seconds if varying <= _parameters(spec).keys() and shapes <= 1 else None


@lru_cache(maxsize=256)
def _rows_for(problem: Problem, gpu: str) -> list[tuple[Mapping[str, str], float]]:
    facts = facts_of(problem.name)
    # A table that names no GPU is for the problem's only kind.
    implied = {_hardware(each) for each in (facts.gpus if facts else problem.gpus)}
    tables = list(_tables(problem.description))
    if facts and not tables:
        rows = [(_parameters(parse_spec(shape.spec)), shape.limit_us / 1e6) for shape in facts.shapes if shape.limit_us]
        tables = [_Table(frozenset(), rows)]
    for_this_gpu = (table for table in tables if (table.hardware or implied) == {_hardware(gpu)})
    return [row for table in for_this_gpu for row in table.rows]


def _describes(row: Mapping[str, str], spec: Spec) -> bool:
    """Tables leave out parameters that never vary, and add some that shapes do not list."""
    agreement = Counter(row[key] == value for key, value in _parameters(spec).items() if key in row)
    return bool(agreement[True]) and not agreement[False]


def _parameters(spec: Spec) -> dict[str, str]:
    """In a spelling that tables, tasks and runs share."""
    names = (key.lower().removesuffix("_values").replace("_", "") for key, _ in spec)
    values = (re.sub(r"[\s\[\]()]", "", value.lower()) for _, value in spec)
    return {_COLUMN_NAMES.get(name, name): value for name, value in zip(names, values, strict=True)}


def _hardware(gpu: str) -> str:
    found = _GPU.search(gpu.lower())
    return found[1] if found else _FLEETS.get(gpu.lower(), gpu.lower())


def _tables(description: str) -> Iterator[_Table]:
    """A description's tables of limits, in plain columns or in Markdown.

    Each is a title, a header that ends with the time's unit, and rows.
    """
    text = description[:_LONGEST_DESCRIPTION].lower()
    lines = [" ".join(line[:_LONGEST_LINE].split()) for line in text.splitlines() if line.strip("`|-: \t")]
    lines = [line for line in lines if not line.startswith("```")]
    for number, (title, header) in enumerate(pairwise(lines)):
        time = _TIME_COLUMN.search(header)
        if time and _TITLE.match(title) and not _BASELINE.search(title + header):
            columns = _CELL.findall(header[: time.start()])
            unit = _SECONDS.get(time[1], 1e-6)
            rows = list(_rows(lines[number + 2 :], columns, unit))
            if rows:
                yield _Table(frozenset(_GPU.findall(title)), rows)


def _rows(lines: Sequence[str], columns: Sequence[str], unit: float) -> Iterator[tuple[Mapping[str, str], float]]:
    for line in lines:
        cells = _CELL.findall(line)
        if len(cells) != len(columns) + 1 or not _NUMBER.fullmatch(cells[-1]):
            return
        seconds = float(cells[-1]) * unit
        if seconds:
            yield _parameters(tuple(zip(columns, cells, strict=False))), seconds
