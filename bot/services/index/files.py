"""A code file as the index keeps it. These are made in the worker process."""

import gc
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from bot.core.text import one_line
from bot.kernels import VERSION, Analysis, Reading, analyse, fingerprints, source_lines
from bot.kernels.fingerprints import NO_FINGERPRINTS, Fingerprints, fingerprint_all

_LINES_PER_CHUNK = 16  # on average
_LARGEST_CHUNK = 1500  # characters: PostgreSQL would compress a row of 2 kB


def digest(data: bytes) -> int:
    """A hash that fits a bigint."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def file_id(content: bytes) -> int:
    """The same for the same bytes, until the analyser or the fingerprints change."""
    return digest(f"{VERSION} {fingerprints.VERSION}\n".encode() + content)


@dataclass(frozen=True)
class Chunk:
    """A run of whole lines, stored once however many files have it."""

    id: int  # the hash of its text
    first_line: int
    text: str


@dataclass(frozen=True)
class IndexedFile:
    """All that is stored of one file."""

    id: int
    analysis: Analysis
    chunks: Sequence[Chunk]
    fingerprints: Fingerprints
    is_given_up: bool = False  # the worker failed on it, which need not happen again


def index_files(files: Sequence[bytes]) -> list[IndexedFile]:
    """Analyses and fingerprints these files, and cuts them into chunks."""
    # The collector would walk each syntax tree many times as it grows. The worker collects after every job.
    gc.disable()
    try:
        return [
            IndexedFile(file_id(content), analyse(content), list(chunks(content)), prints)
            for content, prints in zip(files, fingerprint_all(files), strict=True)
        ]
    finally:
        gc.enable()


def text_only_file(content: bytes) -> IndexedFile:
    """For a file that the analyser cannot get through."""
    analysis = Analysis(Reading.UNREADABLE, len(source_lines(content)))
    return IndexedFile(file_id(content), analysis, list(chunks(content)), NO_FINGERPRINTS, is_given_up=True)


def chunks(content: bytes) -> Iterator[Chunk]:
    """Runs of whole lines, each in the form that a query is given.

    A line's own text decides whether a chunk ends there, so an edit leaves the other chunks as they were. The
    versions of a climb then share nearly all of theirs, and a search reads each only once.
    """
    lines = [one_line(line.expandtabs(1)) for line in source_lines(content)]
    start = size = 0
    for end, line in enumerate(lines, 1):
        size += len(line) + 1
        # Lines such as `}` are too common to end a chunk.
        is_boundary = len(line) > 8 and zlib.crc32(line.encode()) % _LINES_PER_CHUNK == 0
        if is_boundary or size >= _LARGEST_CHUNK or end == len(lines):
            text = "\n".join(lines[start:end])
            yield Chunk(digest(text.encode()), start + 1, text)
            start, size = end, 0
