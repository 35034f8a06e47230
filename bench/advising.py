"""Replays real chains of versions against the ideas of /next: python -m bench.advising FOLDER

FOLDER holds PROBLEM/AUTHOR/CHAIN/N.py as for bench.lineage, PROBLEM/gpu.txt with the GPU's name, and
PROBLEM/leaders/RANK.py, entries whose place is known. The files are other people's, and are read but never run.

The leaders are the faster entries. The last version of every other chain stands for the slower ones.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from pathlib import Path

from bot.core.model import Person, Problem
from bot.core.shown import BoardInfo, RankedEntry
from bot.features.next.choose import MOST_IDEAS, Field, can_do, ideas_for
from bot.features.next.upload import is_understood
from bot.features.next.value import Mine
from bot.kernels import TECHNIQUES, analyse, source_text
from bot.services.findings import OpenBest

ADVISABLE = [tag for tag, technique in TECHNIQUES.items() if technique.is_advisable]


@dataclass(frozen=True)
class Version:
    path: Path
    text: str
    mine: Mine


def read(paths):
    """Those that /next would take."""
    for path in sorted(paths):
        source = path.read_bytes()
        analysis = analyse(source)
        if is_understood(analysis):
            yield Version(path, source_text(source), Mine.of(analysis))


def as_best(file, rank):
    entry = RankedEntry(rank, Person(str(rank), ""), rank, datetime.now(UTC), False, rank)
    board = BoardInfo(Problem(0, "", None), "", 0)
    return OpenBest(board, entry, rank, file.mine.tags, (file.mine.toolchain,), file.mine.line_count, True)


def most_common(mine, entries, gpu):
    """The baseline. It too names only what is advisable and runs on the GPU."""
    users = Counter({tag: sum(tag in each.tags for each in entries) for tag in ADVISABLE})
    missing = [tag for tag, count in users.most_common() if count and tag not in mine.tags and can_do(gpu, tag)]
    return missing[:MOST_IDEAS]


def replay(problem, chains, leaders, *, without_author):
    """Counts the steps that add an idea, and those where each method had named one that was added."""
    gpu = (problem / "gpu.txt").read_text().strip()
    counts = Counter()
    for chain in chains:
        author = chain[0].path.parts[-3]
        own = {file.text for file in chain}
        others = [each[-1] for each in chains if not (without_author and each[0].path.parts[-3] == author)]
        faster = [as_best(file, int(file.path.stem)) for file in leaders if file.text not in own]
        own |= {file.text for file in leaders}
        field = Field(faster, [as_best(file, 1000) for file in others if file.text not in own])
        for before, after in pairwise(chain):
            counts["steps"] += 1
            added = (after.mine.tags - before.mine.tags).intersection(ADVISABLE)
            if not added:
                continue
            everyone = [*field.faster, *field.slower]
            named = any(idea.tag in added for idea in ideas_for(before.mine, field, partial(can_do, gpu)))
            common = not added.isdisjoint(most_common(before.mine, everyone, gpu))
            counts["add an idea"] += 1
            counts["that a leader has"] += any(added & each.tags for each in faster)
            counts["/next"] += named
            counts["most common"] += common
            counts["only /next"] += named and not common
            counts["only most common"] += common and not named
    return counts


def measure(folder):
    boards = {}
    for problem in sorted(folder.iterdir()):
        chains = [list(read(chain.glob("*.py"))) for chain in sorted(problem.glob("*/*/"))]
        boards[problem] = (list(filter(None, chains)), list(read(problem.glob("leaders/*.py"))))
    for without_author in (False, True):
        print("Without any of the author's chains" if without_author else "Without the chain's own files")
        total = Counter()
        for problem, (chains, leaders) in boards.items():
            counts = replay(problem, chains, leaders, without_author=without_author)
            print(f"  {problem.name}, {len(chains)} chains, {len(leaders)} leaders: {dict(counts)}")
            total.update(counts)
        print(f"  all: {dict(total)}")


if __name__ == "__main__":
    measure(Path(sys.argv[1]))
