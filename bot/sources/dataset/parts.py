"""A Parquet file as it lies on a disk. A file of the dataset is one of these, or has been split into several."""

import hashlib
import io
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import IO, Any, ClassVar
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from bot.core.errors import SetupError

SUFFIXES = (".parquet", ".parq", ".pq")
_PARTITION = re.compile(r"(\w+)=(.*)")
_PUBLISHED_NAMES = ("submissions.parquet", "leaderboards.parquet")
_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")


@dataclass(frozen=True)
class ParquetPart:
    """One Parquet file on a disk."""

    path: Path
    is_remote: ClassVar[bool] = False

    def open(self) -> IO[bytes]:
        return self.path.open("rb")

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def partitions(self) -> dict[str, str | None]:
        """The columns that folders such as `problem_name=trimul` stand for."""
        matches = takewhile(bool, (_PARTITION.fullmatch(folder.name) for folder in self.path.absolute().parents))
        return {each[1].lower(): None if each[2] in _NULL_PARTITIONS else unquote(each[2]) for each in matches if each}

    @property
    def whole(self) -> Path:
        """The folder that holds all of a partitioned file, or else this file."""
        folder = self.path.absolute().parents[len(self.partitions)]
        is_split = self.partitions or folder.suffix.lower() in SUFFIXES
        return folder if is_split and not self.path.name.endswith(_PUBLISHED_NAMES) else self.path

    @cached_property
    def metadata(self) -> Any:
        """The file's footer. Raises SetupError, with the likely cause, if it cannot be read."""
        try:
            with self.open() as file:
                try:
                    return pq.read_metadata(file)
                except pa.ArrowNotImplementedError:
                    return _without_arrow_types(file)
        except (pa.ArrowException, OSError) as error:
            raise SetupError(self._diagnose(error)) from None

    def _diagnose(self, error: Exception) -> str:
        name = self.path.name
        try:
            with self.open() as file:
                start = file.read(512)
                file.seek(-min(len(start), 4), io.SEEK_END)
                end = file.read()
        except OSError as cause:
            return f"Cannot read {name}: {cause.strerror}."
        if not start:
            return f"{name} is empty. Download it again."
        if start.startswith(b"PARE"):
            return f"{name} is encrypted. Write it again without encryption."
        if start.startswith(b"PAR1"):
            if end == b"PAR1":
                return explain_unreadable(name, error)
            return f"{name} is truncated or damaged: it starts as Parquet but does not end so. Download it again."
        if b"git-lfs" in start[:100]:
            return f"{name} is a Git LFS pointer, not the data. Run `git lfs pull` in the clone."
        if start.lstrip().startswith((b"{", b"[")):
            return f"{name} is JSON, not Parquet. Import a .parquet file."
        if self.path.suffix.lower() in (".csv", ".tsv") or re.match(rb"[^\0\n<]*\w[,;\t][\"\w]", start):
            return f"{name} is CSV, not Parquet. Import a .parquet file."
        return f"{name} is not a Parquet file. Import a .parquet file of the dataset."


def explain_unreadable(name: str, error: Exception) -> str:
    """Words an error of pyarrow's about a file that is Parquet."""
    reason = str(error).partition("\n")[0]
    if isinstance(error, pa.ArrowNotImplementedError):
        return f"{name} uses something that pyarrow cannot read ({reason}). Write it again with plainer types."
    return f"{name} is damaged ({reason}). Download it again."


def _without_arrow_types(file: IO[bytes]) -> Any:
    """pyarrow refuses a whole file whose note of Arrow types has one that it lacks. Parquet's own types will do."""
    file.seek(-8, io.SEEK_END)
    file.seek(-8 - int.from_bytes(file.read(4), "little"), io.SEEK_END)
    return pq.read_metadata(pa.BufferReader(b"PAR1" + file.read().replace(b"ARROW:schema", b"ARROW:unread")))
