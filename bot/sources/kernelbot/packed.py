"""Unpacks the bytes that the queries `submissions` and `runs` send, with no Python object made for a row."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import asyncpg
import numpy as np

from bot.core.model import to_micros
from bot.core.rows import RUN, SUBMISSION, Rows

_SENT_SUBMISSION = np.dtype(
    [("id", ">i4"), ("problem_id", ">i4"), ("code_id", ">i4"), ("time", ">i8"), ("checksum", ">i4"), ("flags", ">i4")]
)
_SENT_RUN = np.dtype([("id", ">i4"), ("submission_id", ">i4"), ("score", ">f8")])
_FLAGS = ("done", "ranked", "hacked")  # the lowest bits; the rest are the job
_POSTGRES_EPOCH = to_micros(datetime(2000, 1, 1, tzinfo=UTC))
_LATEST_TIME = to_micros(datetime(9000, 1, 1, tzinfo=UTC)) - _POSTGRES_EPOCH


class Numbering(dict[str, int]):
    """Gives each new name the next index."""

    def __init__(self, first: Iterable[str] = ()) -> None:
        super().__init__((name, index) for index, name in enumerate(first))

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))


def unpack_submissions(groups: Sequence[asyncpg.Record], people: Numbering) -> Rows:
    """The submissions that were sent, by id. New people are added to `people`."""
    sent, rows = _unpack(groups, _SENT_SUBMISSION, SUBMISSION, person=[people[row["user_id"]] for row in groups])
    rows["time"] = np.clip(sent["time"], -_POSTGRES_EPOCH, _LATEST_TIME) + _POSTGRES_EPOCH
    for bit, flag in enumerate(_FLAGS):
        rows[flag] = sent["flags"] >> bit & 1
    rows["job"] = sent["flags"] >> len(_FLAGS)
    return rows.take(rows["id"].argsort())


def unpack_runs(groups: Sequence[asyncpg.Record], gpus: Numbering, modes: Numbering) -> Rows:
    """The runs that were sent, by id. New names are added to `gpus` and `modes`."""
    _, rows = _unpack(
        groups,
        _SENT_RUN,
        RUN,
        gpu=[gpus[row["runner"]] for row in groups],
        # profile.0, profile.1… are the parts of one profile.
        mode=[modes[re.sub(r"^profile\.\d+$", "profile", row["mode"])] for row in groups],
        **{flag: [row[flag] for row in groups] for flag in ("secret", "passed", "scored")},
    )
    return rows.take(rows["id"].argsort(kind="stable"))


def _unpack(
    groups: Sequence[asyncpg.Record], sent_as: np.dtype[np.void], layout: np.dtype[np.void], **shared: list[int]
) -> tuple[Rows, Rows]:
    """The rows as sent, and as kept: with the columns both have, and those `shared` by each group."""
    sent = np.frombuffer(b"".join(group["packed"] for group in groups), sent_as)
    sizes = np.array([len(group["packed"]) // sent_as.itemsize for group in groups], np.intp)
    rows = np.zeros(len(sent), layout)
    for column in set(sent_as.names or ()) & set(layout.names or ()):
        rows[column] = sent[column]
    for column, values in shared.items():
        rows[column] = np.repeat(values, sizes)
    return sent, rows
