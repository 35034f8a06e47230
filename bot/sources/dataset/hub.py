"""Fetches the dataset's files from the Hugging Face hub: whole, into its cache, or only the bytes that are read."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, ClassVar

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.file_download import HfFileMetadata
from huggingface_hub.utils import build_hf_headers, get_session, hf_raise_for_status  # type: ignore[attr-defined]
from tenacity import retry, stop_after_attempt, wait_random_exponential

from bot.core.errors import SetupError
from bot.sources.dataset.parts import Part

REPOSITORY = "GPUMODE/kernelbot-data"
_ANSWER_SECONDS = 30


@dataclass(frozen=True)
class _RemotePart(Part):
    url: str
    size: int
    etag: str
    is_remote: ClassVar[bool] = True

    def open(self) -> IO[bytes]:
        return io.BufferedReader(_Ranges(self.url, self.size))

    def sha256(self) -> str:
        return self.etag


def fetch(names: Sequence[str], say: Callable[[str], None], *, whole: bool = True) -> list[Part]:
    """Says what will be fetched before any of it is."""
    found: dict[str, Part] = {}
    for name in names:
        facts = _look_up(name)
        newest = facts.commit_hash if facts else None
        cached = try_to_load_from_cache(REPOSITORY, name, revision=newest, repo_type="dataset")
        size = _size(facts.size if facts else None)
        if isinstance(cached, str):
            say(f"{name}: in the Hugging Face cache{'' if facts else ', and the hub cannot be asked for a newer one'}.")
            found[name] = Part(Path(cached))
        # The hub's tag of a large file is its SHA-256, by which a later import of all of it knows the file.
        elif not whole and facts and facts.size and facts.etag and re.fullmatch(r"[0-9a-f]{64}", facts.etag):
            say(f"To read from {REPOSITORY}: all but the code of {name}, which is {size} whole.")
            url = hf_hub_url(REPOSITORY, name, repo_type="dataset", revision=newest)
            found[name] = _RemotePart(Path(name), url, facts.size, facts.etag)
        else:
            say(f"To fetch from {REPOSITORY}: {name}, {size}.")
    with _explained():
        return [found.get(name) or Part(Path(hf_hub_download(REPOSITORY, name, repo_type="dataset"))) for name in names]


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


class _Ranges(io.RawIOBase):
    """A file on the hub, read by range requests."""

    def __init__(self, url: str, size: int) -> None:
        self._url, self._size, self._position = url, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if (count := min(len(buffer), self._size - self._position)) <= 0:
            return 0
        with _explained():
            buffer[:count] = self._get(f"bytes={self._position}-{self._position + count - 1}")
        self._position += count
        return count

    @retry(stop=stop_after_attempt(5), wait=wait_random_exponential(max=8), reraise=True)
    def _get(self, span: str) -> bytes:
        headers = build_hf_headers() | {"Range": span, "Accept-Encoding": "identity"}
        with get_session().stream("GET", self._url, headers=headers, timeout=_ANSWER_SECONDS) as response:
            hf_raise_for_status(response)
            if response.status_code != 206:
                raise OSError("the server does not send part of a file, which --no-code needs")
            return response.read()


def _size(size: int | None) -> str:
    if size is None:
        return "size unknown"
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB" if size >= 1e5 else f"{size / 1e3:.1f} kB"
