"""Turns a row of each of the dataset's layouts into a row of the import's own tables."""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias, TypeVar

from bot.core.model import NO_CODE
from bot.sources.dataset import cells
from bot.sources.dataset.parquet import TIMING

DatasetRow: TypeAlias = Mapping[str, Any]
T = TypeVar("T")


class Unusable(Exception):
    """A row with no score lacks something, and is skipped. The message is what."""


class Damaged(Exception):
    """A ranking without this row could be wrong, so its file is refused. The message names the column."""


class ImportedRow(NamedTuple):
    """A submission and at most one of its runs, as the import stores them."""

    submission_id: int
    leaderboard_id: int
    problem_name: str | None
    user_id: str
    user_name: str
    code_id: int
    file_name: str
    submission_time: datetime
    status: str = "active"
    mode: str | None = None
    runner: str | None = None
    score: float | None = None
    passed: bool | None = None
    run_id: int | None = None
    start_time: datetime | None = None
    end_time: datetime | None = None
    result: str | None = None


class ImportedProblem(NamedTuple):
    """A problem, as the dataset's list of leaderboards gives it."""

    id: int
    name: str | None
    deadline: datetime | None
    description: str | None
    gpus: list[str] | None
    lang: str | None
    reference: str | None


def from_flat(row: DatasetRow) -> ImportedRow:
    """Reads a row of the flat layout, which has a submission and its score on one GPU."""
    entry = _submission(row, "score")
    entry = entry._replace(status=cells.text(row.get("status")) or "active")
    runner = cells.text(row["runner"])
    # pandas writes a missing score as NaN. With a GPU, it is a score that cannot be.
    is_nan = row["score"] != row["score"] and runner is not None
    score = row["score"] if is_nan else _optional(row, "score", cells.seconds)
    if score is None:
        return entry
    mode = cells.text(row.get("mode")) or "leaderboard"
    return entry._replace(mode=mode, runner=runner, score=score, passed=bool(_optional(row, "passed", cells.truth)))


def from_per_run(row: DatasetRow, export: str) -> ImportedRow:
    """Reads a row of the per-run layout.

    User ids are drawn afresh at each `export`, so they are kept apart from those of every other
    file.
    """
    entry = _submission(row, "run_score")
    entry = entry._replace(user_id=f"amd-{export}-{entry.user_id}", user_name=f"anonymous {entry.user_id}")
    if cells.is_missing(row["run_mode"]):
        return entry
    mode = cells.text(row["run_mode"])
    score = _optional(row, "run_score", cells.seconds)
    # pandas' json_normalize makes a column of each key.
    result = _optional(row, "run_result", cells.mapping) or {key.removeprefix("run_result."): row[key] for key in row}
    texts = ((key, cells.text(value)) for key, value in result.items())
    timings = {key: text for key, text in texts if text and TIMING.fullmatch(key)}
    return entry._replace(
        mode=mode,
        score=score if mode == "leaderboard" else None,
        passed=bool(_optional(row, "run_passed", cells.truth)),
        run_id=_optional(row, "run_id", cells.number),
        start_time=_optional(row, "run_start_time", cells.moment),
        end_time=_optional(row, "run_end_time", cells.moment),
        result=json.dumps(timings) if timings else None,
    )


def from_leaderboards(row: DatasetRow) -> ImportedProblem:
    """Reads a row of the list of leaderboards."""
    problem_id = _optional(row, "id", cells.number)
    if problem_id is None:
        raise Unusable("no id")
    return ImportedProblem(
        problem_id,
        cells.text(row["name"]),
        _optional(row, "deadline", cells.moment),
        cells.text(row.get("description")),
        _optional(row, "gpu_types", cells.names) or None,
        cells.text(row.get("lang")),
        cells.text(row.get("reference")),
    )


def stated_problem(row: DatasetRow) -> ImportedProblem | None:
    """The problem of a flat row that gives its deadline, as those of `export --all` do."""
    deadline = _optional(row, "deadline", cells.moment)
    if deadline is None:
        return None
    return ImportedProblem(cells.number(row["leaderboard_id"]), None, deadline, None, None, None, None)


def to_id(value: Any) -> int | None:
    """The id in a cell, or None if it is empty or unreadable."""
    try:
        return None if cells.is_missing(value) else cells.number(value)
    except cells.UnreadableCell:
        return None


def _submission(row: DatasetRow, score_column: str) -> ImportedRow:
    def required(column: str, read: Callable[[Any], T]) -> T:
        value = _optional(row, column, read)
        if value is not None:
            return value
        if cells.is_missing(row[score_column]):
            raise Unusable(f"no score and no {column}")
        raise Damaged(f"has a score but no {column}")

    code_id = _optional(row, "code_id", cells.number)
    return ImportedRow(
        required("submission_id", cells.number),
        required("leaderboard_id", cells.number),
        cells.text(row.get("problem_name")),
        required("user_id", cells.identifier),
        cells.text(row.get("user_name")) or "",
        NO_CODE if code_id is None else code_id,
        cells.text(row.get("file_name")) or "",
        required("submission_time", cells.moment),
    )


def _optional(row: DatasetRow, column: str, read: Callable[[Any], T]) -> T | None:
    value = row.get(column)
    if cells.is_missing(value):
        return None
    try:
        return read(value)
    except cells.UnreadableCell as fault:
        raise Damaged(f"has the {column} {str(value)[:40]!r}, which {fault}") from None
