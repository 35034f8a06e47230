"""The benchmark. It starts its own PostgreSQL, and exits 1 if a target is missed. See docs/performance.md."""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

from bench import commands, importing
from bench.measure import Report
from tests.postgres import Server

PARTS = ("commands", "scale", "import")


async def measure(folder, parts):
    report = Report()
    with Server(folder / "postgres") as server:
        if "commands" in parts or "scale" in parts:
            await commands.run(server, folder, report, with_scale="scale" in parts)
        if "import" in parts:
            await importing.run(server, folder, report)
    print(f"\n{report}")
    return report.passed


def main():
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="`scale` includes `commands`")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the generated databases here, for next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="kernelrank-bench-") as temporary:
        return int(not asyncio.run(measure((arguments.keep or Path(temporary)).absolute(), arguments.only)))


sys.exit(main())
