"""Writes rows with their code in the dataset's flat layout. The file appears whole or not at all."""

import csv
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from bot.core.errors import SetupError
from bot.core.export import ExportRow, spreadsheet_cell

Record: TypeAlias = dict[str, Any]


class Write(Protocol):
    def __call__(self, row: ExportRow, code: bytes | None, /, **details: Any) -> None: ...


_TYPES = {
    **dict.fromkeys(("submission_id", "leaderboard_id", "code_id"), pa.int64()),
    "submission_time": pa.timestamp("us", "UTC"),
    "score": pa.float64(),
    "passed": pa.bool_(),
}
SCHEMA = pa.schema([(name, _TYPES.get(name, pa.large_string())) for name in (*ExportRow._fields, "code")])
DETAILED_SCHEMA = pa.schema(
    [
        *SCHEMA,
        ("deadline", _TYPES["submission_time"]),
        ("outcome", pa.large_string()),
        ("is_late", pa.bool_()),
        ("is_personal_best", pa.bool_()),
        ("shape_times", pa.large_string()),
        ("tags", pa.large_string()),
    ]
)
_ROW_GROUP_BYTES = 16 << 20


def check_destination(path: Path) -> None:
    """Refuses a path that cannot be exported to, before any work is done."""
    if path.suffix.lower() not in _WRITERS:
        raise SetupError(f"Cannot tell the format of {path.name}. End its name with .parquet, .jsonl or .csv.")
    if not path.parent.is_dir():
        raise SetupError(f"There is no folder {path.parent}. Create it first.")


@contextmanager
def flat_writer(path: Path, metadata: dict[str, str], schema: Any = SCHEMA) -> Iterator[Write]:
    """Gives a function that writes one row with its code. Only Parquet has room for `metadata`."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")

    def write_row(row: ExportRow, code: bytes | None, /, **details: Any) -> None:
        write({**row._asdict(), "code": _as_text(code), **details})

    try:
        with _WRITERS[path.suffix.lower()](unfinished, schema.with_metadata(metadata)) as write:
            yield write_row
        unfinished.replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def _as_text(code: bytes | None) -> str | None:
    """Code that is not text takes the dataset's own hex form, which an import turns back."""
    if code is None:
        return None
    if not code.startswith(b"\\x"):
        with suppress(UnicodeDecodeError):
            return code.decode()
    return "\\x" + code.hex()


@contextmanager
def _parquet(path: Path, schema: Any) -> Iterator[Callable[[Record], None]]:
    rows: list[Record] = []
    size = 0

    def write(row: Record) -> None:
        nonlocal size
        rows.append(row)
        size += 1000 + len(row["code"] or "")
        if size >= _ROW_GROUP_BYTES:
            writer.write_table(pa.Table.from_pylist(rows, schema))
            rows.clear()
            size = 0

    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        yield write
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, schema))


@contextmanager
def _json_lines(path: Path, _schema: Any) -> Iterator[Callable[[Record], None]]:
    with path.open("w", encoding="utf-8") as file:
        yield lambda row: print(json.dumps(row, default=lambda time: time.isoformat()), file=file)


@contextmanager
def _csv(path: Path, schema: Any) -> Iterator[Callable[[Record], None]]:
    # Without a byte-order mark, Excel reads the file in the computer's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(schema.names)
        yield lambda row: writer.writerow(spreadsheet_cell(row[name]) for name in schema.names)


_WRITERS = {".parquet": _parquet, ".csv": _csv, ".jsonl": _json_lines, ".ndjson": _json_lines}
