"""Opens a Parquet file of the dataset, tells its layout, and reads it in small pieces."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bot.core.errors import SetupError
from bot.core.export import ExportRow


class Layout(StrEnum):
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
    Layout.FLAT: ExportRow._fields,
    Layout.PER_RUN: (*_REQUIRED[Layout.PER_RUN], "file_name", "run_start_time", "run_end_time"),
    Layout.PROBLEMS: (*_REQUIRED[Layout.PROBLEMS], "description", "gpu_types", "lang", "reference"),
}
# Of a run's result, only timings are read. The rest, like the other structs, is logs.
_TIMING = re.compile(r"run_result\.benchmark(-count|\.\d+\.(spec|mean|err|std|best|worst|runs))")
GENERATED = "kernelrank.generated"  # in the metadata of an export of the demo
_BATCH_BYTES, _MOST_CODE_ROWS = 2 << 20, 128


class DatasetFile:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name
        try:
            # With pyarrow's defaults, a whole row group is read at once, and the dataset has one of 2 GB.
            self._file = pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError):
            raise SetupError(_diagnose(path)) from None
        self._columns = set(self._file.schema_arrow.names)
        self.layout = self._find_layout()
        self.is_generated = (self._file.schema_arrow.metadata or {}).get(GENERATED.encode()) == b"true"
        self.row_count: int = self._file.metadata.num_rows

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def rows(self) -> Iterator[list[dict[str, Any]]]:
        """Everything but code and logs."""
        columns = [name for name in _READ[self.layout] if name in self._columns]
        if self.layout is Layout.PER_RUN:
            columns += [column.path for column in self._file.schema if _TIMING.fullmatch(column.path)]
        for batch in self._batches(columns, 1024):
            yield batch.cast(pa.schema(map(_in_microseconds, batch.schema)), safe=False).to_pylist()

    def code(self) -> Iterator[list[tuple[Any, bytes | None]]]:
        """Each row's code id and code."""
        if "code" not in self._columns or not self.row_count:
            return
        metadata = self._file.metadata
        size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        rows = min(max(_BATCH_BYTES * self.row_count // max(size, 1), 1), _MOST_CODE_ROWS)
        for batch in self._batches(["code_id", "code"], rows):
            # As bytes, so that text which is not UTF-8 survives.
            code = batch["code"].cast(pa.large_binary())
            yield list(zip(batch["code_id"].to_pylist(), code.to_pylist(), strict=True))

    def _batches(self, columns: Sequence[str], rows: int) -> Iterator[Any]:
        # One row group at a time, or pyarrow holds on to those it has read.
        for group in range(self._file.metadata.num_row_groups):
            yield from self._file.iter_batches(rows, [group], columns, use_threads=False)

    def _find_layout(self) -> Layout:
        missing = {layout: [name for name in names if name not in self._columns] for layout, names in _REQUIRED.items()}
        nearest = min(missing, key=lambda layout: len(missing[layout]) / len(_REQUIRED[layout]))
        if missing[nearest]:
            raise SetupError(
                f"{self.name} has an unknown layout. The nearest is the dataset's {nearest} layout, "
                f"but it lacks {', '.join(missing[nearest])}."
            )
        return nearest


def _in_microseconds(field: Any) -> Any:
    """Also marks times as UTC, which the dataset's naive ones are."""
    return field.with_type(pa.timestamp("us", "UTC")) if pa.types.is_timestamp(field.type) else field


def _diagnose(path: Path) -> str:
    try:
        with path.open("rb") as file:
            start = file.read(512)
    except OSError as error:
        return f"Cannot read {path.name}: {error.strerror}."
    if not start:
        return f"{path.name} is empty. Download it again."
    if start.startswith(b"PAR1"):
        return f"{path.name} is truncated or damaged: it starts as Parquet but does not end so. Download it again."
    if b"git-lfs" in start[:100]:
        return f"{path.name} is a Git LFS pointer, not the data. Run `git lfs pull` in the clone."
    if start.lstrip().startswith((b"{", b"[")):
        return f"{path.name} is JSON, not Parquet. Import a .parquet file."
    if path.suffix.lower() in (".csv", ".tsv") or re.match(rb"[^\0\n<]*\w[,;\t][\"\w]", start):
        return f"{path.name} is CSV, not Parquet. Import a .parquet file."
    return f"{path.name} is not a Parquet file. Import a .parquet file of the dataset."
