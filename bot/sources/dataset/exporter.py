"""Writes rows with their code in the dataset's flat layout. The file appears whole or not at all."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from bot.core.errors import SetupError
from bot.core.export import ExportRow

Write: TypeAlias = Callable[[ExportRow, bytes | None], None]

_TYPES = {
    **dict.fromkeys(("submission_id", "leaderboard_id", "code_id"), pa.int64()),
    "submission_time": pa.timestamp("us", "UTC"),
    "score": pa.float64(),
    "passed": pa.bool_(),
}
SCHEMA = pa.schema([(name, _TYPES.get(name, pa.large_string())) for name in (*ExportRow._fields, "code")])
_ROW_GROUP_BYTES = 16 << 20


def check_destination(path: Path) -> None:
    """Refuses a path that cannot be exported to, before any work is done."""
    if path.suffix.lower() not in _WRITERS:
        raise SetupError(f"Cannot tell the format of {path.name}. End its name with .parquet or .jsonl.")
    if not path.parent.is_dir():
        raise SetupError(f"There is no folder {path.parent}. Create it first.")


@contextmanager
def flat_writer(path: Path, metadata: dict[str, str]) -> Iterator[Write]:
    """Gives a function that writes one row with its code. Only Parquet has room for `metadata`."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with _WRITERS[path.suffix.lower()](unfinished, metadata) as write:
            yield lambda row, code: write(row._asdict() | {"code": None if code is None else _as_text(code)})
        unfinished.replace(path)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def _as_text(code: bytes) -> str:
    """Code that is not text takes the dataset's own hex form, which an import turns back."""
    if not code.startswith(b"\\x"):
        with suppress(UnicodeDecodeError):
            return code.decode()
    return "\\x" + code.hex()


@contextmanager
def _parquet(path: Path, metadata: dict[str, str]) -> Iterator[Callable[[dict[str, Any]], None]]:
    rows: list[dict[str, Any]] = []
    size = 0

    def write(row: dict[str, Any]) -> None:
        nonlocal size
        rows.append(row)
        size += 1000 + len(row["code"] or "")
        if size >= _ROW_GROUP_BYTES:
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))
            rows.clear()
            size = 0

    with pq.ParquetWriter(path, SCHEMA.with_metadata(metadata), compression="zstd") as writer:
        yield write
        if rows:
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))


@contextmanager
def _json_lines(path: Path, _metadata: dict[str, str]) -> Iterator[Callable[[dict[str, Any]], None]]:
    with path.open("w", encoding="utf-8") as file:
        yield lambda row: print(json.dumps(row, default=lambda time: time.isoformat()), file=file)


_WRITERS = {".parquet": _parquet, ".jsonl": _json_lines, ".ndjson": _json_lines}
