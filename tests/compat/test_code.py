"""The first release's /code, /submission and /compare can be called as they were."""

from dataclasses import replace
from pkgutil import resolve_name

import discord
import pytest
from discord.ext import commands

from bot.core.diff import unified_diff
from bot.core.model import Code, Person, Problem, Verdict
from bot.core.requests import Compare
from bot.core.shapes import Timing, parse_spec
from tests.builders import Sent, snapshot_of
from tests.world import PAST, day

NOW = day(900)
TIMINGS = [Timing(parse_spec("k: 64"), 2e-6, 1e-9)]


@pytest.fixture
def snapshot():
    ada = Person("1", "ada")
    sent = [Sent(ada, 2e-6, day(1), "B200"), Sent(ada, 1e-6, day(2), "B200")]
    return snapshot_of(sent, Problem(595, "gemv", PAST, ("B200",)), 10)


def old(name):
    return resolve_name(f"bot.render.{name}")


def test_a_submission(snapshot):
    submission, results = snapshot.submission(10), snapshot.results[595]
    (attempt,) = submission.attempts
    details = old("submission:submission_details")
    assert "2.0000" in details(submission, results, attempt, TIMINGS, NOW).text.partition("```")[2]
    assert " · No times" in details(submission, results, attempt, "No times", NOW).text
    assert old("submission:byline")(submission).startswith("**ada** · gemv (595)")
    assert old("submission:outcome")(attempt, results, NOW).endswith("would rank **#1** of 1; their best is #1")
    assert old("submission:why_not")(replace(attempt, verdict=Verdict.UNFINISHED), NOW) == "it never finished"


def test_a_file(snapshot):
    code = Code(7, b"x = 1\n", True, False, None, "a.py", (10, 11))
    assert [file.data for file in old("code:code_file")(code, code.content, snapshot, NOW).files] == [b"x = 1\n"]
    assert "Code id 7 is withheld" in old("code:withheld_code")(code, snapshot)
    assert "Code id 7 is withheld" in old("code:why_withheld")(code)
    assert "No code has the code id 7" in old("code:no_such_code")(7, snapshot)


def test_a_comparison(snapshot):
    first, second = snapshot.submission(10), snapshot.submission(11)
    (attempts,) = old("compare:shared_gpus")(first, second)
    sides = list(map(old("compare:Side"), (first, second), attempts, (TIMINGS, TIMINGS)))
    request, (board,) = Compare(10, 11, climb=True), snapshot.results[595].boards
    reply = old("compare:comparison")(request, *sides, unified_diff(b"a\n", b"b\n", "a", "b"), board, NOW)
    assert "**2.00× faster**" in reply.text
    assert "\n-a\n+b\n" in reply.text
    assert reply.controls[0][1].label == "Step 1/1"
    assert isinstance(reply.chart, old("charts.specs:SpeedUps"))
    assert "No diff. Shut." in old("compare:comparison")(request, *sides, "Shut.", board, NOW).text


async def test_the_cog_adds_its_commands():
    bot = commands.Bot("!", intents=discord.Intents.none())
    await resolve_name("cogs.kernels:setup")(bot)
    assert isinstance(bot.get_cog("Kernels"), resolve_name("cogs.kernels:Kernels"))
    assert {command.name for command in bot.tree.get_commands()} >= {"code", "submission", "compare"}
