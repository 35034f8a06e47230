"""When entries closed decides who won and what is late. The board's own deadline still decides about code."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.core.closing import with_closing_times
from bot.core.competitions import competitions
from bot.core.history import is_decided
from bot.core.model import Origin, Problem
from bot.features.watch import announcements
from bot.features.watch.news import Phase, ProblemAtMoment, phase_of
from tests.builders import Sent, person, results_of
from tests.helpers import REAL_DATA, cli, names, needs_real_data
from tests.world import FUTURE, IDS, day

CLOSES = day(10)


def own_cup(chat, tmp_path, boards, closes=CLOSES):
    path = chat.settings["competitions_file"] = tmp_path / "own.toml"
    rule = f'rule = "podium_points"\ncloses = {closes.isoformat()}\nboards = {boards}'
    path.write_text(f'[[competition]]\nname = "cup"\n[competition.standings]\n{rule}')


@pytest.mark.parametrize(
    ("name", "closes"),
    [
        ("trimul", datetime(2025, 9, 30, tzinfo=UTC)),
        ("amd-fp8-mm", datetime(2025, 6, 8, 23, 59, 59, tzinfo=UTC)),
        ("homework", CLOSES),
    ],
)
async def test_entries_close_before_the_board_does(world, chat, tmp_path, name, closes):
    own_cup(chat, tmp_path, '[{ problem = "Homework" }]')
    await world.problem(7, name, FUTURE)
    winning = await world.submit("bob", 20, 7, at=closes, code="WINNING_CODE = 1\n")
    await world.submit("ada", 10, 7, at=closes + timedelta(seconds=1))

    top = await chat.slash("top", problem="7")
    assert names(top) == ["ada", "bob"]
    assert names(await chat.press(top, "At the deadline")) == ["bob"]
    assert names(await chat.slash("top", problem="7", at="deadline")) == ["bob"]
    for command in ("top", "records", "progress", "shapes", "submissions"):
        assert "🏆 **bob** won" in (await chat.slash(command, problem="7")).text, command
    assert "🥇" in (await chat.slash("profile", user="bob")).text
    assert "🥇" not in (await chat.slash("profile")).text

    others = await chat.slash("code", id=str(await world.code_id(winning)))
    own = await chat.slash("code", id=str(await world.code_id(winning)), by=IDS["bob"], private=True)
    assert ("WINNING_CODE" in others.text, bool(others.files), bool(own.files)) == (False, False, True)


def test_the_final_announcement_is_of_the_close():
    problem = Problem(7, "homework", FUTURE, ("B200",), closes=CLOSES)
    results = results_of([Sent(person("bob"), 2, CLOSES), Sent(person("ada"), 1, day(11))], problem)
    phases = [phase_of(results, moment) for moment in (day(8), day(9.5), day(12))]
    assert phases == [Phase.OPEN, Phase.LAST_DAY, Phase.FINAL]
    (final,) = announcements.final_standings(ProblemAtMoment(results, day(12)), 5)
    assert ("bob" in final.text, "ada" in final.text) == (True, False)
    assert problem.keeps_code_shut(day(12))


def test_the_site_is_given_time_to_show_what_was_running_at_the_close():
    results = results_of([], Problem(7, "homework", FUTURE, origin=Origin.SITE, closes=CLOSES))
    assert [is_decided(results, CLOSES + timedelta(minutes=minutes)) for minutes in (5, 90)] == [False, True]


def test_a_close_never_extends_a_deadline_and_the_demo_has_its_own_history():
    early, demo = Problem(1, "trimul", day(-100)), Problem(1, "trimul", day(1), is_generated=True)
    for problem in (early, demo):
        assert with_closing_times([problem], competitions()) == [problem]


async def test_late_entries_on_another_gpu_do_not_change_the_board(world, chat, tmp_path):
    own_cup(chat, tmp_path, "[{ problem = 595 }]")
    await world.problem(gpus=("B200", "H100"))
    await world.submit("bob", 20, gpu="H100", at=day(1))
    for who in ("ada", "cy"):
        await world.submit(who, 10, gpu="B200", at=day(11))
    text = (await chat.slash("standings", competition="cup")).text
    assert ("bob" in text, "cy" in text) == (True, False)


@needs_real_data
async def test_who_won_trimul(tmp_path):
    assert (await cli(tmp_path, "import", REAL_DATA / "kernelbot-data-sample/flat_submissions.parquet")).status == 0
    assert "davidberard won, with 1.0885 ms" in (await cli(tmp_path, "ask", "/top trimul B200")).out
    overall = (await cli(tmp_path, "ask", "/standings trimul")).out
    first = next(line.split() for line in overall.splitlines() if line.split()[:1] == ["1"])
    assert first == ["1", "1.75", "Arseni", "Ivanov"]
