"""Files as pandas, polars and DuckDB leave them: each ranks as the original does, or is refused by its column."""

import json
from base64 import b64encode
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bot.core.errors import SetupError
from bot.sources.dataset import layouts
from bot.sources.dataset.exporter import SCHEMA
from bot.sources.dataset.finding import find_imports
from bot.sources.dataset.parquet import DatasetFile
from tests.sources.dataset.files import UNRANKED, flat, per_run, write

GOOGLE = "123456789012345678901"
ROWS = [
    flat(1, user_id="93994842"),
    flat(2, "bob", 20.125, user_id="4000000000", passed=False, leaderboard_id=597, problem_name="a/b c"),
    flat(3, "None", user_id="7", **UNRANKED),
]
TABLE = pa.Table.from_pylist(ROWS, SCHEMA)


def entries(path):
    (found,) = find_imports([str(path)], print)
    file = DatasetFile(found.path, found.parts)
    return sorted(layouts.from_flat(row) for batch in file.rows() for row in batch)


def rewritten(tmp_path, **columns):
    pq.write_table(pa.table({name: TABLE[name] for name in SCHEMA.names} | columns), tmp_path / "b.parquet")
    return tmp_path / "b.parquet"


@pytest.mark.parametrize(
    "columns",
    [
        {"user_id": TABLE["user_id"].cast(pa.float64()), "code_id": TABLE["code_id"].cast(pa.float64())},
        {"user_id": [Decimal(f"{row['user_id']}.00") for row in ROWS]},
        {"user_id": [f"{row['user_id']}.0" for row in ROWS]},
        {"user_id": TABLE["user_id"].dictionary_encode()},
        {"passed": [1.0, 0.0, float("nan")], "score": [row["score"] or float("nan") for row in ROWS]},
        {"submission_time": TABLE["submission_time"].cast(pa.timestamp("ns", "Asia/Tokyo"))},
        {"submission_time": TABLE["submission_time"].cast(pa.int64())},
        {"submission_time": [row["submission_time"].timestamp() for row in ROWS]},
        {name: [str(row[name]) for row in ROWS] for name in SCHEMA.names},
        {name: TABLE[name].cast(pa.string()) for name in SCHEMA.names},
    ],
)
def test_other_types_read_the_same(tmp_path, columns):
    assert entries(rewritten(tmp_path, **columns)) == entries(write(tmp_path / "a.parquet", ROWS))


def test_names_in_capitals(tmp_path):
    pq.write_table(TABLE.rename_columns([name.upper() for name in SCHEMA.names]), tmp_path / "b.parquet")
    assert entries(tmp_path / "b.parquet") == entries(write(tmp_path / "a.parquet", ROWS))


@pytest.mark.parametrize("order", ["little", "big"])
def test_integers_of_128_bits(tmp_path, order):
    ids = pa.array([int(each).to_bytes(16, order) for each in (GOOGLE, 256, 0)], pa.binary(16))
    assert [entry.user_id for entry in entries(rewritten(tmp_path, user_id=ids))] == [GOOGLE, "256", "0"]


def test_a_type_that_pyarrow_lacks_does_not_shut_the_file(tmp_path):
    """As polars does, the file's note of Arrow types calls a column an integer of 128 bits."""
    note = pa.schema([("user_id", pa.int16())]).serialize().to_pybytes()
    head, width, tail = note.rpartition((16).to_bytes(4, "little"))
    assert width
    with pq.ParquetWriter(tmp_path / "b.parquet", SCHEMA, store_schema=False) as writer:
        writer.write_table(TABLE)
        writer.add_key_value_metadata({"ARROW:schema": b64encode(head + (128).to_bytes(4, "little") + tail)})
    with pytest.raises(pa.ArrowNotImplementedError):
        pq.read_metadata(tmp_path / "b.parquet")
    assert entries(tmp_path / "b.parquet") == entries(write(tmp_path / "a.parquet", ROWS))


@pytest.mark.parametrize("columns", [["problem_name"], ["leaderboard_id", "runner"], ["code_id"]])
def test_a_partitioned_folder_is_one_file(tmp_path, columns):
    pq.write_to_dataset(TABLE, tmp_path / "split", columns)
    assert entries(tmp_path / "split") == entries(tmp_path) == entries(write(tmp_path / "a.parquet", ROWS))


def test_one_partition_has_a_name_of_its_own(tmp_path):
    pq.write_to_dataset(TABLE, tmp_path / "split", ["leaderboard_id"])
    (found,) = find_imports([str(tmp_path / "split/leaderboard_id=597")], print)
    assert found.path.name == "split,leaderboard_id=597"


@pytest.mark.parametrize(
    ("column", "values", "cause"),
    [
        ("user_id", [7.0, float(GOOGLE), 8.0], "lost its last digits"),
        ("user_id", ["7", "1.23457E+17", "8"], "lost its last digits"),
        ("user_id", ["7", None, "8"], "has a score but no user_id"),
        ("submission_id", [1, 2**31, 3], "not a whole number from 0"),
        ("submission_time", ["0001-01-01T00:00:00+14:00"] * 3, "not a date and time"),
        ("submission_time", ["03/04/2025 18:30"] * 3, "not a date and time"),
        ("submission_time", [date(2025, 11, 20)] * 3, "not a date and time"),
        ("submission_time", pa.array([2**62] * 3, pa.timestamp("us")), "cannot be read"),
        ("score", ["1,5e-05"] * 3, "not a number"),
        ("score", TABLE["score"].cast(pa.float32()), "lost digits"),
        ("score", pa.array([Decimal("0.000")] * 3), "lost digits"),
        ("passed", ["WAHR"] * 3, "neither true nor false"),
    ],
)
def test_damage_is_refused_by_its_column(tmp_path, column, values, cause):
    with pytest.raises((SetupError, layouts.Damaged), match=cause) as raised:
        entries(rewritten(tmp_path, **{column: values}))
    assert column in str(raised.value)


async def test_a_refused_file_keeps_no_later_one_out(load, world, tmp_path):
    rewritten(tmp_path, submission_time=["0001-01-01T00:00:00+14:00"] * 3)
    write(tmp_path / "c.parquet", [flat(9)])
    complaint = "\nkernelrank: b.parquet was not imported. Row 1 has the submission_time '0001"
    assert complaint in await load(tmp_path, succeeds=False)
    assert await world.sql("SELECT array_agg(id) FROM submission") == [9]


@pytest.mark.parametrize(
    "change",
    [
        lambda result: {"run_result": json.dumps(result)},
        lambda result: {f"run_result.{key}": value for key, value in result.items()},
    ],
)
def test_timings_as_json_or_as_columns(tmp_path, change):
    row = per_run(1, 1)
    row |= change(row.pop("run_result"))
    ((read,),) = DatasetFile(write(tmp_path / "a.parquet", [row])).rows()
    assert set(json.loads(layouts.from_per_run(read, "").result)) == {
        "benchmark-count",
        "benchmark.0.spec",
        "benchmark.0.mean",
    }


def test_a_printed_list_of_gpus():
    row = {"id": 1, "name": "p", "deadline": None, "gpu_types": "['B200' 'MI300x8']"}
    assert layouts.from_leaderboards(row).gpus == ["B200", "MI300x8"]


async def test_parts_of_a_per_run_file_keep_a_person_whole(load, world, tmp_path):
    first = write(tmp_path / "part-0.parquet", [per_run(1, 1), per_run(2, 2)])
    second = write(tmp_path / "part-1.parquet", [per_run(2, 3), per_run(3, 4)])
    await load(first)
    assert "one person could become two" in await load(second, succeeds=False)
    assert "from 2 parts\n  replaced what part-0.parquet gave" in await load(tmp_path)
    assert await world.sql("SELECT ARRAY[count(*), count(DISTINCT user_id)] FROM submission") == [3, 1]


BLANKS = {
    "null": pa.nulls(1),
    "double": pa.nulls(1, pa.float64()),
    "float": pa.nulls(1, pa.float32()),
    "integer": pa.nulls(1, pa.int64()),
    "timestamp": pa.nulls(1, pa.timestamp("ns")),
    "category": pa.nulls(1, pa.float64()).dictionary_encode(),
    "nan": pa.array([float("nan")]),
    "list": pa.array([[]]),
}
MAY_BE_EMPTY = [
    (flat(1), layouts.from_flat, "problem_name user_name code_id file_name status mode code"),
    (flat(1, **UNRANKED), layouts.from_flat, "score passed runner"),
    (per_run(1, 1), lambda row: layouts.from_per_run(row, ""), "code run_score run_result run_end_time"),
    ({"id": 1, "name": "a"}, layouts.from_leaderboards, "deadline description gpu_types lang reference"),
]


@pytest.mark.parametrize("blank", BLANKS)
def test_a_wholly_empty_column_may_have_any_type(tmp_path, blank):
    def read(table, convert):
        pq.write_table(table, tmp_path / "a.parquet")
        file = DatasetFile(tmp_path / "a.parquet")
        return [convert(row) for batch in file.rows() for row in batch], list(file.code())

    for row, convert, names in MAY_BE_EMPTY:
        columns = {name: [value] for name, value in (dict.fromkeys(names.split()) | row).items()}
        for name in names.split():
            expected = read(pa.table(columns | {name: pa.nulls(1, pa.string())}), convert)
            assert read(pa.table(columns | {name: BLANKS[blank]}), convert) == expected, name
