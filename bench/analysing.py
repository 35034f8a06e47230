"""Scores the analyser against labelled files: python -m bench.analysing LABELS.csv FOLDER

The labels name each file by repository, commit, path and SHA-256. The files are other people's and are not kept here:
put them anywhere under FOLDER. They are read, never run. A tag with `?` after it is scored neither way.
"""

import csv
import statistics
import sys
import time
import warnings
from collections import Counter
from hashlib import sha256
from pathlib import Path

from bot.kernels import STRATEGIES, analyse


def score(labels: Path, folder: Path) -> None:
    contents = (path.read_bytes() for path in folder.rglob("*") if path.suffix in (".py", ".cu") and path.is_file())
    files = {sha256(content).hexdigest(): content for content in contents}
    rows = list(csv.DictReader(labels.read_text(encoding="utf-8").splitlines()))
    if missing := [row["path"] for row in rows if row["sha256"] not in files]:
        sys.exit(f"Not under {folder}: {', '.join(missing)}")
    tally: Counter[str] = Counter()
    for row in rows:
        faults = _compare(row, analyse(files[row["sha256"]]), tally)
        if faults:
            print(row["sha256"][:12], row["path"], *faults)

    print(f"\n{'what does the work':22} {tally['work']} of {len(rows)}")
    print(f"{'toolchains':22} {tally['toolchains']} of {len(rows)}")
    for kind in (kind for kind in ("techniques", "strategies") if kind in rows[0]):
        right = tally[f"{kind} right"]
        for name, total in (("precision", tally[f"{kind} found"]), ("recall", tally[f"{kind} labelled"])):
            print(f"{kind + ' ' + name:22} {right / max(total, 1):.2f} ({right} of {total})")
    print(f"{'doubtful, not scored':22} {tally['doubtful']}")
    sources = [files[row["sha256"]] for row in rows]
    times = [_milliseconds(analyse, source) for source in sources]
    print(f"{'analysis':22} median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms")


def _compare(row, analysis, tally):
    """Adds one file to the tally, and gives its disagreements."""
    faults = []
    for kind in (kind for kind in ("techniques", "strategies") if kind in row):
        doubtful = {name.removesuffix("?") for name in _names(row[kind]) if name.endswith("?")}
        labelled = {name for name in _names(row[kind]) if not name.endswith("?")}
        found = {name for name in analysis.techniques if (name in STRATEGIES) == (kind == "strategies")} - doubtful
        tally[f"{kind} right"] += len(found & labelled)
        tally[f"{kind} found"] += len(found)
        tally[f"{kind} labelled"] += len(labelled)
        tally["doubtful"] += len(doubtful)
        faults += [f"+{name}" for name in sorted(found - labelled)] + [f"-{name}" for name in sorted(labelled - found)]
    if _work(analysis) in _accepted_work(row, analysis):
        tally["work"] += 1
    else:
        faults.append(f"work={_work(analysis)}")
    if set(analysis.toolchains) == _names(row["toolchain"]):
        tally["toolchains"] += 1
    else:
        faults.append(f"toolchains={','.join(analysis.toolchains)}")
    return faults


def _work(analysis):
    if analysis.main_kernel:
        return f"kernel:{analysis.main_kernel.name}"
    return f"library:{analysis.main_call.library}" if analysis.main_call else "unknown"


def _accepted_work(row, analysis):
    kernels = {f"kernel:{name}" for name in _names(row["main_kernels"])}
    if "work" in row:
        return kernels | _names(row["work"])
    # Labels with no such column say only that no kernel runs, and not which library does.
    return kernels or {f"library:{name}" for name in analysis.libraries}


def _names(cell):
    return set(filter(None, cell.split(";")))


def _milliseconds(work, source):
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        work(source)
    return (time.process_time() - start) * 1000


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    score(*map(Path, sys.argv[1:]))
