"""Fetches the dataset's files from the Hugging Face hub: whole, into its cache, or only the bytes that are read."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, ClassVar, cast

from huggingface_hub import (
    HfFileSystem,
    HfFileSystemFile,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    scan_cache_dir,
)
from huggingface_hub.errors import CacheNotFound
from huggingface_hub.file_download import HfFileMetadata

from bot.core.errors import SetupError
from bot.sources.dataset.parts import ParquetPart

REPOSITORY = "GPUMODE/kernelbot-data"


@dataclass(frozen=True)
class _RemotePart(ParquetPart):
    """A file that stays on the hub, and is read a range at a time."""

    revision: str | None
    size: int
    etag: str
    is_remote: ClassVar[bool] = True

    def open(self) -> IO[bytes]:
        path = f"datasets/{REPOSITORY}/{self.path.name}"
        with _explained():
            # With no read-ahead, which would fetch the code that lies between the wanted columns.
            file = _HubFile(HfFileSystem(), path, self.revision, size=self.size, cache_type="none")
        return cast(IO[bytes], file)

    def sha256(self) -> str:
        return self.etag


def fetch(names: Sequence[str], say: Callable[[str], None], *, whole: bool = True) -> list[ParquetPart]:
    """Gets the named files, saying what will be fetched before any of it is.

    Unless they are wanted `whole`, large ones are left on the hub and read from there.
    """
    found: dict[str, ParquetPart] = {}
    for name in names:
        facts = _look_up(name)
        newest = facts.commit_hash if facts else None
        cached = _cached(name, facts.etag if facts else None)
        size = _size(facts.size if facts else None)
        if cached:
            say(f"{name}: in the Hugging Face cache{'' if facts else ', and the hub cannot be asked for a newer one'}.")
            found[name] = ParquetPart(cached)
        # The hub's tag of a large file is its SHA-256, by which a later import of all of it knows the file.
        elif not whole and facts and facts.size and facts.etag and re.fullmatch(r"[0-9a-f]{64}", facts.etag):
            say(f"To read from {REPOSITORY}: all but the code of {name}, which is {size} whole.")
            found[name] = _RemotePart(Path(name), newest, facts.size, facts.etag)
        else:
            say(f"To fetch from {REPOSITORY}: {name}, {size}.")
    with _explained():
        return [
            found.get(name) or ParquetPart(Path(hf_hub_download(REPOSITORY, name, repo_type="dataset")))
            for name in names
        ]


def _cached(name: str, etag: str | None) -> Path | None:
    """The cache's copy with this tag or, with none, its latest.

    It may lie under any commit, since a commit to the dataset leaves most of its files as they were.
    """
    try:
        repositories = scan_cache_dir().repos
    except CacheNotFound:
        return None
    copies = [
        file
        for repository in repositories
        if (repository.repo_type, repository.repo_id) == ("dataset", REPOSITORY)
        for revision in repository.revisions
        for file in revision.files
        if file.file_name == name and etag in (None, file.blob_path.name)
    ]
    return max(copies, key=lambda file: file.blob_last_modified).file_path if copies else None


def _look_up(name: str) -> HfFileMetadata | None:
    try:
        return get_hf_file_metadata(hf_hub_url(REPOSITORY, name, repo_type="dataset"), timeout=10)
    except Exception:
        return None  # the download, if one is needed, tries harder and says what is wrong


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        reason = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise SetupError(
            f"Cannot download from {REPOSITORY} ({reason}). Check the connection and the free disk space, "
            "or download the files yourself and give their path."
        ) from None


class _HubFile(HfFileSystemFile):
    """Says that a read failed on the way, where pyarrow's error would say that the file is damaged."""

    def _fetch_range(self, start: int, end: int) -> bytes:
        end = min(end, self.size)
        with _explained():
            data = super()._fetch_range(start, end)
            if len(data) != end - start:
                raise OSError("the server does not send part of a file, which --no-code needs")
        return data


def _size(size: int | None) -> str:
    if size is None:
        return "size unknown"
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB"
    if size >= 1e5:
        return f"{size / 1e6:.1f} MB"
    return f"{size / 1e3:.1f} kB"
