"""A code file as the index keeps it. These are made in the worker process."""

import gc
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import blake2b
from typing import NamedTuple

from bot.core.text import one_line
from bot.kernels import VERSION, Analysis, Reading, analyse, fingerprints, source_lines
from bot.kernels.fingerprints import NO_FINGERPRINTS, Fingerprints, fingerprint_all
from bot.kernels.reuse import LINES_KEPT, map_reusing

_LINES_PER_CHUNK = 16  # on average
_LARGEST_CHUNK = 1500  # characters: PostgreSQL would compress a row of 2 kB


def digest(data: bytes) -> int:
    """A hash that fits a bigint."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def file_id(content: bytes) -> int:
    """The same for the same bytes, until the analyser or the fingerprints change."""
    return digest(f"{VERSION} {fingerprints.VERSION}\n".encode() + content)


class Chunk(NamedTuple):
    """A run of whole lines, stored once however many files have it."""

    id: int  # the hash of its text
    text: str
    first_line: int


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
        analyses = map_reusing(analyse, files)
        return list(map(IndexedFile, map(file_id, files), analyses, chunk_all(files), fingerprint_all(files)))
    finally:
        gc.enable()


def text_only_file(content: bytes) -> IndexedFile:
    """For a file that the analyser cannot get through."""
    analysis = Analysis(Reading.UNREADABLE, len(source_lines(content)))
    return IndexedFile(file_id(content), analysis, chunk_all([content])[0], NO_FINGERPRINTS, is_given_up=True)


def chunk_all(files: Sequence[bytes]) -> list[list[Chunk]]:
    """Each file as runs of whole lines, in the form that a query is given.

    A line's own text decides whether a chunk ends there, so an edit leaves the other chunks as they were. The
    versions of a climb then share nearly all of theirs, and a search reads each only once.
    """
    read_line = lru_cache(LINES_KEPT)(_read_line)
    # Files then share one copy of a text, which is also pickled only once.
    identify = cache(lambda text: (digest(text.encode()), text))
    chunked = []
    for content in files:
        runs = _runs(map(read_line, source_lines(content)))
        chunked.append([Chunk(*identify(text), first_line) for first_line, text in runs])
    return chunked


def _read_line(line: str) -> tuple[str, bool]:
    """The line as it is stored, and whether it ends a chunk. Lines such as `}` are too common for that."""
    line = one_line(line.expandtabs(1))
    return line, len(line) > 8 and zlib.crc32(line.encode()) % _LINES_PER_CHUNK == 0


def _runs(lines: Iterable[tuple[str, bool]]) -> Iterator[tuple[int, str]]:
    """Each chunk's first line number and text."""
    run: list[str] = []
    first_line, size = 1, 0
    for line, is_boundary in lines:
        run.append(line)
        size += len(line) + 1
        if is_boundary or size >= _LARGEST_CHUNK:
            yield first_line, "\n".join(run)
            first_line += len(run)
            run, size = [], 0
    if run:
        yield first_line, "\n".join(run)
