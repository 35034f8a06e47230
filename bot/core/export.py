"""The rows of an export, shared by `/export` and `kernelrank export`."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

import numpy as np

from bot.core.flags import public_flags
from bot.core.model import NO_CODE, Verdict, from_micros
from bot.core.results import Results

_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


class ExportRow(NamedTuple):
    """The public dataset's flat layout, less the code."""

    submission_id: int
    leaderboard_id: int
    problem_name: str
    user_id: str
    user_name: str
    code_id: int | None
    file_name: str
    submission_time: datetime
    status: str
    score: float | None
    passed: bool | None
    mode: str | None
    runner: str | None


def export_rows(results: Results, file_names: Mapping[int, str]) -> Iterator[ExportRow]:
    """One row per person, code and GPU: the fastest that counts, then the earliest.

    Code that counts nowhere for a person follows, once, with no score and no GPU, as in the dataset.
    A submission that `file_names` lacks has been deleted, and is left out.
    Where the source gives no code id, each submission is taken for code of its own.
    A flagged practice try is "active". It has no score, so an import ranks the same.
    """
    problem, names, submissions = results.problem, results.names, results.submissions
    hacked = public_flags(results)
    counting = results.attempts.compress(results.attempts["verdict"] == Verdict.COUNTS)
    counting = counting.take(np.lexsort((counting["time"], counting["score"])))
    positions = submissions["id"].searchsorted(counting["submission_id"])
    ranked = zip(positions.tolist(), counting["score"].tolist(), counting["gpu"].tolist(), strict=True)
    unranked = ((position, None, None) for position in submissions["time"].argsort(kind="stable").tolist())

    columns = submissions[["id", "person", "code_id", "time"]]
    seen: set[tuple[int, int, int | None]] = set()
    for candidates in (ranked, unranked):
        for position, score, gpu in candidates:
            submission_id, person, code_id, time = columns[position].item()
            work = NO_CODE - submission_id if code_id == NO_CODE else code_id
            if (person, work, gpu) in seen or submission_id not in file_names:
                continue
            seen.update(((person, work, gpu), (person, work, None)))
            yield ExportRow(
                submission_id,
                problem.id,
                problem.name,
                names.people[person].id,
                names.people[person].name,
                None if code_id == NO_CODE else code_id,
                file_names[submission_id],
                from_micros(time),
                "hacked" if hacked[position] else "active",
                score,
                passed=None if gpu is None else True,
                mode=None if gpu is None else "leaderboard",
                runner=None if gpu is None else names.gpus[gpu],
            )


def spreadsheet_cell(value: object) -> object:
    """Keeps text from being read as a formula: a leading apostrophe tells a spreadsheet so."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n")):
        return f"'{value}"
    return value
