"""Finds the files that a SOURCE stands for: a file, a folder, or a competition on the Hugging Face hub."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.core.competitions import as_alias, competitions
from bot.core.errors import SetupError
from bot.sources.dataset import hub
from bot.sources.dataset.parquet import DatasetFile, Layout
from bot.sources.dataset.parts import SUFFIXES, ParquetPart

REPOSITORY = hub.REPOSITORY
PROBLEMS_FILE = "leaderboards.parquet"
AMD_FILE = "submissions.parquet"
AMD_SUBSET = "successful_submissions.parquet"
COMPETITIONS = {alias: each.file for each in competitions() if each.file for alias in each.aliases}


@dataclass(frozen=True)
class FileToImport:
    """What lands as one file, under the last part of `path`."""

    path: Path
    parts: Sequence[ParquetPart]


def find_imports(sources: Sequence[str], say: Callable[[str], None], *, with_code: bool = True) -> list[FileToImport]:
    """The files that `sources` stand for, in the order to import them.

    Nothing is downloaded until every source has been understood.
    """
    parts: list[ParquetPart] = []
    downloads: list[str] = []
    for source in sources:
        path = Path(source).expanduser()
        if path.is_dir():
            found = _parts_in(path)
            if not found:
                raise SetupError(f"{source} holds no .parquet file. Name a clone of {REPOSITORY}, or a file.")
            parts += found
        elif path.exists():
            parts.append(ParquetPart(path))
        elif name := hub_file(source):
            downloads += [PROBLEMS_FILE, name]
        else:
            raise SetupError(
                f"{source} is no file, folder or competition. The competitions are {', '.join(COMPETITIONS)}."
            )
    parts += hub.fetch(list(dict.fromkeys(downloads)), say, whole=with_code)
    return _join_exports(_worth_importing(_join_partitions(parts), say))


def hub_file(typed: str) -> str | None:
    """The name on the hub of a competition's file, or None if that is no such competition."""
    return next((each.file for each in competitions() if as_alias(typed) in each.spellings), None)


def _parts_in(folder: Path) -> list[ParquetPart]:
    """Its own files and partitioned ones, or with none of those, whatever lies deeper."""
    parts = [
        ParquetPart(path)
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES
        and not path.is_dir()
        and not any(name.startswith(".") or name == "_temporary" for name in path.relative_to(folder).parts)
    ]
    return [part for part in parts if folder.absolute() in (part.whole, part.whole.absolute().parent)] or parts


def _join_partitions(parts: Sequence[ParquetPart]) -> list[FileToImport]:
    wholes: dict[Path, list[ParquetPart]] = {}
    for part in {(part.path.resolve(), part.path.name): part for part in parts}.values():
        wholes.setdefault(part.whole, []).append(part)
    joined = []
    for whole, members in wholes.items():
        # One partition by itself must not replace the others.
        taken = Path(os.path.commonpath([part.path.absolute().parent for part in members]))
        within = taken.relative_to(whole).parts if taken.is_relative_to(whole) else ()
        name = whole.resolve().name if whole.is_dir() else whole.name
        joined.append(FileToImport(whole.with_name(",".join([name, *within])), members))
    return joined


def _worth_importing(files: Sequence[FileToImport], say: Callable[[str], None]) -> list[FileToImport]:
    kept: dict[str, FileToImport] = {}
    for file in files:
        name = file.path.name
        if name.startswith("deduplicated_"):
            say(f"{name}: skipped, as an old fuzzy subset with other user ids.")
        elif name == AMD_SUBSET and any(other.path.name == AMD_FILE for other in files):
            say(f"{name}: skipped, as {AMD_FILE} holds all of it.")
        elif kept.setdefault(name, file) is not file:
            raise SetupError(f"Two sources are called {name}, so one would replace the other. Rename one.")
    return sorted(kept.values(), key=lambda file: file.path.name != PROBLEMS_FILE)


def _join_exports(files: Sequence[FileToImport]) -> list[FileToImport]:
    """Per-run files of one folder that share no run are parts of one export, so their user ids mean the same."""
    folders: dict[Path, list[DatasetFile]] = {}
    for found in files:
        with suppress(SetupError):  # its import will say so
            file = DatasetFile(found.path, found.parts)
            if file.layout is Layout.PER_RUN:
                folders.setdefault(found.path.absolute().parent, []).append(file)
    for folder, members in folders.items():
        with suppress(SetupError):
            runs = [file.run_ids() for file in members] if len(members) > 1 else []
            if runs and sum(map(len, runs)) == len(set().union(*runs)):
                parts = [part for file in members for part in file.parts]
                joined_paths = {file.path for file in members}
                others = [each for each in files if each.path not in joined_paths]
                files = [*others, FileToImport(folder / f"{folder.resolve().name}-parts", parts)]
    return list(files)
