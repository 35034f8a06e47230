from dataclasses import replace
from datetime import timedelta

import pytest

from bot.core.history import is_decided
from bot.core.requests import Profile, Records
from bot.core.winners import first_at_deadline
from bot.features.problems.about_reply import about_reply
from bot.features.problems.answers import overview_of
from bot.features.profile.page import profile_page
from bot.features.profile.reply import profile_reply
from bot.features.records.page import records_page
from bot.features.records.reply import records_reply
from bot.render.winners import winner_line
from tests.builders import PROBLEM, Sent, person, results_of, snapshot_of
from tests.helpers import REAL_DATA, cli, names, needs_real_data
from tests.world import FUTURE, PAST, day

LATE = PAST + timedelta(days=1)


async def test_the_winner_is_named_wherever_a_late_leader_appears(world, chat):
    await world.problem()
    await world.submit("ada", 30, at=day(1))
    await world.submit("bob", 20, at=PAST)
    await world.submit("ada", 10, at=LATE)
    won = "🏆 **bob** won, with 20.000 µs at the deadline."

    official = await chat.slash("top", problem="595")
    assert (names(official), won in official.text) == (["ada", "bob"], True)
    assert "You are **#1** with 10.000 µs (#2 at the deadline)." in official.text
    final = await chat.press(official, "At the deadline")
    assert (names(final), final.in_place) == (["bob", "ada"], True)
    assert (await chat.press(final, "With late entries")).text == official.text

    for command in ("records", "progress", "shapes", "submissions"):
        assert won in (await chat.slash(command, problem="595")).text
    assert "**#1** with 10.000 µs (#2 at the deadline)" in (await chat.slash("shapes", problem="595")).text
    problem = (await chat.slash("problem", problem="595")).text
    assert "- B200: 🏆 **bob**, 20.000 µs (2 ranked)" in problem
    assert "With late entries: **ada**, 10.000 µs" in problem
    late, winner = await chat.slash("profile"), await chat.slash("profile", user="bob")
    assert ("🥈×1" in late.text, "🥇" in late.text, "**bob** won at the deadline" in late.text) == (True, False, True)
    assert "- **#2** 🥈 · nvfp4\\_gemv · B200 (#1 of 2 with late entries)" in late.text
    assert ("🥇×1" in winner.text, "**#1** 🥇 · nvfp4\\_gemv · B200" in winner.text) == (True, True)

    await world.move_deadline(595, FUTURE)
    await chat.caught_up()
    for command in ("top", "records", "progress", "problem", "shapes", "submissions"):
        assert "🏆" not in (await chat.slash(command, problem="595")).text


async def test_a_late_entry_that_ties_the_winner_is_a_late_leader_everywhere(world, chat):
    await world.problem()
    await world.submit("bob", 20, at=day(1))
    behind = await world.submit("cy", 30, at=LATE)
    tie = await world.submit("ada", 20, at=LATE)
    won = "🏆 **bob** won, with 20.000 µs at the deadline."

    top = await chat.slash("top", problem="595")
    assert (names(top), won in top.text) == (["bob", "ada", "cy"], True)
    assert "You are **#1** with 20.000 µs (not ranked at the deadline)." in top.text
    assert won in (await chat.slash("submission", id=str(tie))).text
    for command in ("submissions", "shapes", "progress", "records"):
        assert won in (await chat.slash(command, problem="595")).text, command
    profile = (await chat.slash("profile")).text
    assert ("with a late entry: **bob** won at the deadline" in profile, "🥇" in profile) == (True, False)

    # Late alone is not enough.
    assert "🏆" not in (await chat.slash("submission", id=str(behind))).text
    for command in ("submissions", "progress"):
        assert "🏆" not in (await chat.slash(command, user="cy", problem="595")).text, command
    assert "late entry" not in (await chat.slash("profile", user="cy")).text


@pytest.mark.parametrize("flag", ["is_loading", "is_settling"])
def test_nobody_wins_while_results_are_missing(flag):
    snapshot = snapshot_of([Sent(person("ada"), 1e-5, day(1))], replace(PROBLEM, **{flag: True}))
    results = snapshot.results[595]
    texts = (
        about_reply(overview_of(results, LATE)).embed,
        records_reply(records_page(Records(595, ""), results.boards[0], results, LATE)).text,
        profile_reply(profile_page(Profile(""), snapshot, person("ada"), LATE)).text,
    )
    assert [text for text in texts if "🏆" in text or "🥇" in text or "ada" not in text] == []


def test_nobody_wins_while_an_entry_that_was_in_time_is_running():
    sent = [Sent(person("ada"), 1e-5, day(1)), Sent(person("bob"), 1, PAST, done=False)]
    assert not is_decided(results_of(sent), PAST + timedelta(minutes=1))
    assert is_decided(results_of(sent[:1]), PAST + timedelta(minutes=1))


@pytest.mark.parametrize(
    ("in_time", "line"),
    [
        ("", "Nobody was ranked by the deadline."),
        ("ab", "🏆 **a** and **b** won, with 2.0000 s at the deadline."),
        ("abcd", "🏆 **a**, **b** and 2 more won, with 2.0000 s at the deadline."),
    ],
)
def test_ties_share_a_win_and_a_late_entry_alone_is_none(in_time, line):
    sent = [*(Sent(person(name), 2, PAST) for name in in_time), Sent(person("z"), 1, LATE)]
    assert winner_line(first_at_deadline(results_of(sent).boards[0])) == line


@needs_real_data
async def test_who_won_595(tmp_path):
    assert (await cli(tmp_path, "import", REAL_DATA / "kernelbot-data-sample/flat_submissions.parquet")).status == 0
    assert "s.am._ won, with 18.550 µs at the deadline." in (await cli(tmp_path, "ask", "/top 595")).out
    assert "with a late entry: s.am._ won" in (await cli(tmp_path, "ask", "/profile gau.nernst")).out
