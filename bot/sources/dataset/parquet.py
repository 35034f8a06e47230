"""Opens a file of the dataset, tells its layout, and reads it in small pieces."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bot.core.errors import SetupError
from bot.core.export import ExportRow
from bot.sources.dataset.parts import ParquetPart, explain_unreadable


class Layout(StrEnum):
    """The sets of columns that the dataset's files have."""

    FLAT = "flat"
    PER_RUN = "per-run"
    PROBLEMS = "leaderboards"


_SUBMISSION = ("submission_id", "leaderboard_id", "user_id", "code_id", "submission_time")
_REQUIRED = {
    Layout.FLAT: (*_SUBMISSION, "score", "passed", "runner"),
    Layout.PER_RUN: (*_SUBMISSION, "run_id", "run_mode", "run_score", "run_passed"),
    Layout.PROBLEMS: ("id", "name", "deadline"),
}
_READ = {
    Layout.FLAT: (*ExportRow._fields, "deadline"),
    Layout.PER_RUN: (*_REQUIRED[Layout.PER_RUN], "file_name", "run_start_time", "run_end_time", "run_result"),
    Layout.PROBLEMS: (*_REQUIRED[Layout.PROBLEMS], "description", "gpu_types", "lang", "reference"),
}
# Of a run's result, only timings are read. The rest, like the other structs, is logs.
TIMING = re.compile(r"benchmark(-count|\.\d+\.(spec|mean|err|std|best|worst|runs))")
GENERATED = "kernelrank.generated"  # in the metadata of an export of the demo
_BATCH_BYTES = 2 << 20
_MOST_CODE_ROWS = 128
_FEWEST_DECIMALS = 12  # scores are seconds, and are told apart by less than a nanosecond


class DatasetFile:
    """One file of the dataset, which may lie in several parts."""

    def __init__(self, path: Path, parts: Sequence[ParquetPart] = ()) -> None:
        """With `parts`, `path` only names them."""
        self.path = path
        self.name = path.name
        self.parts = parts or [ParquetPart(path)]
        layouts = set(map(_layout_of, self.parts))
        if len(layouts) > 1:
            raise SetupError(
                f"{self.name} mixes the {' and '.join(sorted(layouts))} layouts. Give each its own folder."
            )
        (self.layout,) = layouts
        self.is_generated = any(
            (part.metadata.metadata or {}).get(GENERATED.encode()) == b"true" for part in self.parts
        )
        self.row_count: int = sum(part.metadata.num_rows for part in self.parts)

    @cached_property
    def part_hashes(self) -> list[str]:
        return [part.sha256() for part in self.parts]

    def sha256(self) -> str:
        """Tells this revision of the file from any other."""
        if len(self.parts) == 1 and not self.parts[0].partitions:
            return self.part_hashes[0]
        each = sorted(f"{part.partitions}{hash_}" for part, hash_ in zip(self.parts, self.part_hashes, strict=True))
        return hashlib.sha256("".join(each).encode()).hexdigest()

    def rows(self) -> Iterator[list[dict[str, Any]]]:
        """Batches of rows, with everything but code and logs."""
        for part in self.parts:
            yield from _read(part, _READ[self.layout], 1024)

    def run_ids(self) -> set[Any]:
        """The runs that a per-run file holds."""
        rows = (row for part in self.parts for batch in _read(part, ["run_id"], 65536) for row in batch)
        return {row["run_id"] for row in rows} - {None}

    def code(self) -> Iterator[list[tuple[Any, bytes | None]]]:
        """Batches of each row's code id and code."""
        for part in self.parts:
            if "code" in _fields(part):
                metadata = part.metadata
                size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
                rows = min(max(_BATCH_BYTES * metadata.num_rows // max(size, 1), 1), _MOST_CODE_ROWS)
                for batch in _read(part, ["code_id", "code"], rows):
                    yield [(row["code_id"], row["code"]) for row in batch]


def _plain_name(column: str) -> str:
    return column.strip(" \ufeff").lower()


def _fields(part: ParquetPart) -> dict[str, Any]:
    return {_plain_name(field.name): field for field in part.metadata.schema.to_arrow_schema()}


def _layout_of(part: ParquetPart) -> Layout:
    fields = _fields(part)
    present = {*fields, *part.partitions}
    missing = {layout: [name for name in names if name not in present] for layout, names in _REQUIRED.items()}
    nearest = min(missing, key=lambda layout: len(missing[layout]) / len(_REQUIRED[layout]))
    if missing[nearest]:
        raise SetupError(
            f"{part.path.name} has an unknown layout. The nearest is the dataset's {nearest} layout, "
            f"but it lacks {', '.join(missing[nearest])}."
        )
    return nearest


def _read(part: ParquetPart, names: Sequence[str], rows: int) -> Iterator[list[dict[str, Any]]]:
    fields = _fields(part)
    columns = [fields[name].name for name in names if name in fields]
    if "run_result" in names:
        if "run_result" in fields and pa.types.is_struct(fields["run_result"].type):
            columns.remove(fields["run_result"].name)
        paths = (column.path.partition(".") for column in part.metadata.schema)
        columns += [f"{top}.{key}" for top, _, key in paths if top.lower() == "run_result" and TIMING.fullmatch(key)]
    try:
        with part.open() as opened:
            # With pyarrow's defaults, a whole row group is read at once, and the dataset has one of 2 GB.
            source = opened if part.is_remote else part.path
            file = pq.ParquetFile(source, metadata=part.metadata, buffer_size=1 << 20, pre_buffer=part.is_remote)
            # One row group at a time, or pyarrow holds on to those it has read.
            for group in range(part.metadata.num_row_groups):
                for batch in file.iter_batches(rows, [group], columns, use_threads=False):
                    found = list(map(_plain_name, batch.schema.names))
                    values = zip(*map(_values, found, batch.columns), strict=True)
                    yield [part.partitions | dict(zip(found, row, strict=True)) for row in values]
    except (pa.ArrowException, OSError) as error:
        raise SetupError(explain_unreadable(part.path.name, error)) from None


def _values(name: str, column: Any) -> list[Any]:
    if _is_blank(name, column):
        return [None] * len(column)
    if _has_lost_digits(name, column.type):
        raise SetupError(
            f"Its {name} is of type {column.type}, which has lost digits. Write it again from the original."
        )
    try:
        if name == "code":  # as bytes, so that text which is not UTF-8 survives
            column = column.cast(pa.large_binary())
        elif pa.types.is_timestamp(column.type):
            # The dataset's times with no zone are in UTC.
            column = column.cast(pa.timestamp("us", "UTC"), safe=False)
        return list(column.to_pylist())
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise SetupError(f"Its {name}, of type {column.type}, cannot be read ({error}).") from None


def _is_blank(name: str, column: Any) -> bool:
    """Whether a column holds nothing. A writer then has no value to tell its type by, and guesses any."""
    if column.null_count == len(column):
        return True
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        return not len(column.flatten())
    # Beside a GPU, a score of NaN is a time that cannot be, which is more than nothing.
    if pa.types.is_floating(column.type) and not name.endswith("score"):
        return all(column.is_null(nan_is_null=True).to_pylist())
    return False


def _has_lost_digits(name: str, kind: Any) -> bool:
    if name.endswith("score") and pa.types.is_decimal(kind):
        return bool(kind.scale < _FEWEST_DECIMALS)
    return kind in (pa.float16(), pa.float32()) and name.endswith(("score", "user_id", "submission_time"))
