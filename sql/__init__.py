"""Every query and schema, grouped as the code is. Parameters are `$1`, `$2`…, as for psql's `\\bind`."""

from functools import cache
from pathlib import Path

import aiosql
from aiosql.queries import Queries

_ROOT = Path(__file__).parent


@cache
def query(name: str) -> str:
    """The statement under `-- name: runs` in any file of a folder, asked for as `sources/kernelbot/runs`.

    A name ends in `!` in the file if its statement writes.
    """
    folder, _, query_name = name.rpartition("/")
    text: str = getattr(_queries_in(folder), query_name).sql
    return text


@cache
def load(name: str) -> str:
    """A file that is one whole script, such as `schema/kernelbot` or a migration."""
    return (_ROOT / f"{name}.sql").read_text(encoding="utf-8")


def names_in(folder: str) -> list[str]:
    """The scripts of a folder, in order, as `load` takes them."""
    return sorted(f"{folder}/{path.stem}" for path in (_ROOT / folder).glob("*.sql"))


@cache
def _queries_in(folder: str) -> Queries:
    queries: Queries = aiosql.from_path(_ROOT / folder, "asyncpg", mandatory_parameters=False, encoding="utf-8")
    return queries
