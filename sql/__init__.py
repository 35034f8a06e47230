"""Every query and schema, one file each. Parameters are `$1`, `$2`…, as for psql's `\\bind`."""

from functools import cache
from importlib.resources import files


@cache
def load(name: str) -> str:
    """The text of a file, named as in `source/runs`."""
    return files(__name__).joinpath(f"{name}.sql").read_text(encoding="utf-8")


def names_in(folder: str) -> list[str]:
    found = (entry.name for entry in files(__name__).joinpath(folder).iterdir())
    return sorted(f"{folder}/{name.removesuffix('.sql')}" for name in found if name.endswith(".sql"))
