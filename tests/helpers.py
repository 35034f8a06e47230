import asyncio
import inspect
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from bot.core.requests import Request

ROOT = Path(__file__).parent.parent
KERNELRANK = Path(sys.executable).with_name("kernelrank")
# Other people's rows, which are not part of the project.
REAL_DATA = Path(os.environ.get("REAL_DATA", ROOT.parent / "shared" / "data"))
needs_real_data = pytest.mark.skipif(not REAL_DATA.is_dir(), reason="REAL_DATA names no folder of real samples")


async def until(condition, seconds=40):
    """The first true value of `condition`. The limit only ends a test that has failed."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.02)


async def help_pages(chat):
    """Every page of /help, as its menu opens them. The first page comes first."""
    first = await chat.slash("help")
    count = len(first.control("More help")["options"])
    return [await chat.press(first, "More help", number) for number in range(count)]


async def all_help(chat):
    return "\n".join(page.text for page in await help_pages(chat))


def tables(reply):
    return [block.split("\n") for block in re.findall(r"^```\n(.*?)\n```$", reply.text, re.DOTALL | re.MULTILINE)]


def rows(reply, table=0):
    """The cells of a table, less its heading and the mark on the caller's row."""
    return [line.removeprefix("›").split() for line in tables(reply)[table][1:]]


def names(reply):
    return [row[-1] for row in rows(reply)] if tables(reply) else []


@dataclass
class Outcome:
    status: int
    out: str
    err: str


def clean_environment(home, **settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("KERNELRANK_", "DATABASE_URL", "DISCORD_"))}
    # Whatever a test gets wrong, the hub's client stays on this machine.
    return inherited | {"KERNELRANK_HOME": str(home), "HF_ENDPOINT": "http://127.0.0.1:9"} | settings


async def start_cli(folder, *arguments, program=KERNELRANK, **settings):
    environment = clean_environment(folder / "home", **settings)
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    return await asyncio.create_subprocess_exec(program, *map(str, arguments), cwd=folder, env=environment, **pipes)


async def finish(process):
    out, err = await asyncio.wait_for(process.communicate(), 120)
    return Outcome(process.returncode, out.decode(), err.decode())


async def cli(folder, *arguments, **settings):
    """Runs the installed command in `folder`, with its home there too."""
    return await finish(await start_cli(folder, *arguments, **settings))


def has_ended(process):
    """An orphan stays a zombie until something reaps it."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def load_real_sample(world):
    """Fills a KernelBot database with GPU MODE's sample of production rows."""
    connection = await world.connection()
    for table in ("leaderboard", "gpu_type", "user_info", "code_files", "submission", "runs"):
        path = REAL_DATA / "kernelboard-sample" / f"{table}.csv"
        columns = path.read_text().partition("\n")[0].split(",")
        await connection.copy_to_table(table, source=path, columns=columns, format="csv", header=True)


def hits(reply):
    """The rank and name of each row of a search. An earlier best has no rank."""
    return re.findall(r"^(#\d+|) ?\*\*(.+?)\*\* · ", reply.text.replace("\\", ""), re.MULTILINE)


async def top_is(host, expected):
    async def shown():
        return names(await host.slash("top", problem="595")) == expected

    return await until(shown)


def request_kinds():
    """Every class of request that the product has."""
    return {kind for kind in Request.__subclasses__() if kind.__module__.startswith("bot.")}
