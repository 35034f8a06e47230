"""Turns a row of each of the dataset's layouts into a row of the import's own tables."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

from bot.core.model import LARGEST_ID

Row: TypeAlias = Mapping[str, Any]


class Unusable(Exception):
    """The message is why the row is skipped."""


class Entry(NamedTuple):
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


class ListedProblem(NamedTuple):
    id: int
    name: str | None
    deadline: datetime | None
    description: str | None
    gpus: list[str] | None
    lang: str | None
    reference: str | None


def from_flat(row: Row) -> Entry:
    entry = _submission(row, _user_id(row), _text(row.get("user_name")) or "")
    entry = entry._replace(status=_text(row.get("status")) or "active")
    score, runner = _score(row["score"]), _text(row["runner"])
    # pandas writes a missing score as NaN.
    if score is None or (score != score and runner is None):
        return entry
    return entry._replace(
        mode=_text(row.get("mode")) or "leaderboard", runner=runner, score=score, passed=_passed(row["passed"])
    )


def from_per_run(row: Row, export: str) -> Entry:
    """User ids are drawn afresh at each `export`, so they are kept apart from those of every other file."""
    number = _user_id(row)
    entry = _submission(row, f"amd-{export}-{number}", f"anonymous {number}")
    if (mode := _text(row["run_mode"])) is None:
        return entry
    timings = {key: _text(value) for key, value in (row.get("run_result") or {}).items() if value is not None}
    score = _score(row["run_score"])
    return entry._replace(
        mode=mode,
        score=score if mode == "leaderboard" else None,
        passed=_passed(row["run_passed"]),
        run_id=None if row["run_id"] is None else _id(row, "run_id"),
        start_time=_time(row.get("run_start_time")),
        end_time=_time(row.get("run_end_time")),
        result=json.dumps(timings) if timings else None,
    )


def from_leaderboards(row: Row) -> ListedProblem:
    gpus = row.get("gpu_types")
    return ListedProblem(
        _id(row, "id"),
        _text(row["name"]),
        _time(row["deadline"]),
        _text(row.get("description")),
        list(dict.fromkeys(filter(None, map(_text, gpus)))) or None if isinstance(gpus, list) else None,
        _text(row.get("lang")),
        _text(row.get("reference")),
    )


def to_id(value: Any) -> int | None:
    """pandas turns a column of integers with gaps into floats."""
    with suppress(TypeError, ValueError, OverflowError):
        if float(value).is_integer() and 0 <= int(value) <= LARGEST_ID:
            return int(value)
    return None


def _submission(row: Row, user_id: str, user_name: str) -> Entry:
    if (time := _time(row["submission_time"])) is None:
        raise Unusable("no submission_time")
    return Entry(
        _id(row, "submission_id"),
        _id(row, "leaderboard_id"),
        _text(row.get("problem_name")),
        user_id,
        user_name,
        _id(row, "code_id"),
        _text(row.get("file_name")) or "",
        time,
    )


def _id(row: Row, column: str) -> int:
    if (number := to_id(row[column])) is None:
        raise Unusable(f"no {column}" if row[column] is None else f"a {column} that is not from 0 to {LARGEST_ID}")
    return number


def _user_id(row: Row) -> str:
    value = row["user_id"]
    if user_id := _text(to_id(value) if isinstance(value, float) else value):
        return user_id
    raise Unusable("no user_id")


def _text(value: Any) -> str | None:
    """PostgreSQL's text cannot hold a NUL."""
    text = value.decode(errors="replace") if isinstance(value, bytes) else "" if value is None else str(value)
    return text.replace("\0", "") or None


def _score(value: Any) -> float | None:
    try:
        return None if value is None else float(value)
    except (TypeError, ValueError):
        raise Unusable("a score that is not a number") from None


def _passed(value: Any) -> bool:
    if value not in (True, False, None):
        raise Unusable("a pass that is neither true nor false")
    return bool(value)


def _time(value: Any) -> datetime | None:
    if isinstance(value, str):
        with suppress(ValueError):
            value = datetime.fromisoformat(value)
    if not isinstance(value, datetime):
        return None
    return value if value.tzinfo else value.replace(tzinfo=UTC)
