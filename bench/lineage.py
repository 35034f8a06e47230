"""Measures how shared code is found in real files: python -m bench.lineage FOLDER

FOLDER holds PROBLEM/AUTHOR/CHAIN/N.py, where a chain is the versions of one file in the order of their names, and
PROBLEM/starter/*.py, the templates and the reference. The files are other people's, and are read but never run.
"""

import keyword
import re
import statistics
import sys
import time
from itertools import combinations, pairwise
from pathlib import Path

from bot.kernels import source_text
from bot.kernels.fingerprints import fingerprint
from bot.services.index.sharing import FEWEST_SHARED, LEAST_SHARE, pooled, share_of, without

# Functions, and names that are given a value, in Python or in C++.
DEFINED = re.compile(r"(?:\b(?:def|void) +([A-Za-z]\w*)\(|(?<![\w.])([A-Za-z]\w*) += )")


class CorpusFile:
    def __init__(self, path, starter):
        self.path, self.starter = path, starter
        self.problem, self.author = path.parts[-4:-2]
        self.source = path.read_bytes()
        self.fingerprints = fingerprint(self.source)
        self.own = without(self.fingerprints.prints, starter)

    def __str__(self):
        return "/".join(self.path.parts[-4:])


def disguised(source):
    """With other names for what it defines, wider spacing, a comment and Windows line endings."""
    text = source_text(source)
    names = sorted({first or second for first, second in DEFINED.findall(text)} - {*keyword.kwlist, "int", "float"})
    new = {name: f"renamed_{number}" for number, name in enumerate(names)}
    text = re.sub(r"(?<![\w.])(?![rfb][\"'])\w+", lambda word: new.get(word[0], word[0]), text)
    return f"# It's all my own work.\n{text}".replace(", ", " ,  ").replace("\n", "\r\n").encode()


def report(title, shares):
    linked = sum(share >= LEAST_SHARE for share in shares)
    spread = f"least {min(shares):.0%}, median {statistics.median(shares):.0%}, most {max(shares):.0%}"
    print(f"{title:44} {linked:,} of {len(shares):,} linked; {spread}")


def measure(folder):
    starters = {
        problem: pooled(fingerprint(path.read_bytes()).prints for path in problem.glob("starter/*.py"))
        for problem in folder.iterdir()
    }
    chains = [
        [CorpusFile(path, starters[chain.parents[1]]) for path in sorted(chain.glob("*.py"))]
        for chain in sorted(folder.glob("*/*/*/"))
    ]
    files = [file for chain in chains for file in chain]
    started = time.process_time()
    for file in files:
        fingerprint(file.source)
    speed = sum(len(file.source) for file in files) / (time.process_time() - started) / 1e6
    chains = [[file for file in chain if len(file.own) >= FEWEST_SHARED] for chain in chains]
    print(f"{len(files)} files, at {speed:.1f} MB/s; {sum(map(len, chains))} have enough code of their own")

    report("The next version of a file", [share_of(b.own, a.own) for chain in chains for a, b in pairwise(chain)])

    finals = [chain[-1] for chain in chains if chain]
    copies = [(file, fingerprint(disguised(file.source))) for file in finals]
    report("A disguised copy", [share_of(without(copy.prints, file.starter), file.own) for file, copy in copies])
    print(f"  the same code: {sum(copy.whole == file.fingerprints.whole for file, copy in copies)}")

    pairs = [sorted(pair, key=lambda file: len(file.own)) for pair in combinations(finals, 2)]
    pairs = [(a, b) for a, b in pairs if a.author != b.author]
    verbatim = [(a, b) for a, b in pairs if a.source.split() == b.source.split()]
    if verbatim:
        report("A copy under another author", [share_of(a.own, b.own) for a, b in verbatim])
        print(f"  the same code: {sum(a.fingerprints.whole == b.fingerprints.whole for a, b in verbatim)}")
    others = [pair for pair in pairs if pair not in verbatim]
    rivals = [(a, b) for a, b in others if a.problem == b.problem]
    report("Two authors, one problem", [share_of(a.own, b.own) for a, b in rivals])
    report(
        "  with the starter code left in", [share_of(a.fingerprints.prints, b.fingerprints.prints) for a, b in rivals]
    )
    report("Two authors, two problems", [share_of(a.own, b.own) for a, b in others if a.problem != b.problem])

    print("\nLinked across authors, to be judged by reading:")
    for a, b in others:
        if share_of(a.own, b.own) >= LEAST_SHARE:
            print(f"{share_of(a.own, b.own):4.0%} of {len(a.own):4}  {a}  {b}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    measure(Path(sys.argv[1]))
