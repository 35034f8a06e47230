"""What people get through the site is what they would get through the database."""

import asyncio
import random
from datetime import UTC, datetime, timedelta

import pytest

from bot.sources.site.schedule import Pace
from tests.helpers import load_real_sample, names, needs_real_data, rows, until
from tests.loopback_discord import MANAGE_GUILD, place
from tests.loopback_site import success
from tests.sources.site.conftest import rounds
from tests.world import FUTURE, IDS, PUBLIC, day

MANAGER = place(permissions=MANAGE_GUILD)
SOON = datetime.now(UTC) + timedelta(days=9)
with_and_without_ids = pytest.mark.parametrize("has_user_ids", [False, True])


@needs_real_data
@with_and_without_ids
async def test_every_board_of_the_real_sample(world, site, agreement, has_user_ids):
    site.has_user_ids = has_user_ids
    await load_real_sample(world)
    boards = await agreement()
    assert (len(boards), sum(map(len, boards.values())) > 500) == (20, True)
    assert any(route.endswith("/users") for route in site.routes()) != has_user_ids


@with_and_without_ids
async def test_namesakes_odd_names_ties_and_impossible_scores(world, site, chat, agreement, has_user_ids):
    site.has_user_ids = has_user_ids
    await world.problem(gpus=("B200", "H100"))
    odd = {
        "01": "sam",
        "02": "sam",
        "03": None,
        "04": None,
        "05": "a_c",
        "06": "100%",
        "07": "",
        "08": "x\\y",
        "9": "9",
    }
    for user_id, name in odd.items():
        await world.person(user_id, name)
        for micros, gpu in ((50, "B200"), (20, "B200"), (20, "B200"), (30 + int(user_id), "H100")):
            await world.submit(user_id, micros, gpu=gpu)
    await world.submit("ada", 10)
    await world.submit("ada", 0.001)
    await world.submit("bob", 5, runs=PUBLIC)
    await agreement()

    reply = await chat.slash("top", problem="595", gpu="B200")
    assert [row[0] for row in rows(reply)] == ["1"] + ["2"] * 9
    assert "1 impossible time left out" in reply.text
    assert reply.text.endswith("-# Results from gpumode.com.")
    assert "unofficial" not in reply.text


async def test_a_board_of_three_hundred_takes_few_searches(world, site, agreement):
    rng, people = random.Random(1), {}
    await world.problem()
    for number in range(420):
        name = "".join(rng.choices("abcdefghijklmnopqrstuvwxyz_.0123", k=rng.randint(3, 12)))
        people[str(10**20 + number)] = {7: "%", 8: "_", 9: "zed", 10: "zed", 11: "南北"}.get(number, name)
    for number, (user_id, name) in enumerate(people.items()):
        await world.person(user_id, name)
        await world.submit(user_id, 10 + number, **({"runs": PUBLIC[:1]} if number >= 300 else {}))
    (board,) = (await agreement()).values()
    assert len(board) == 600
    assert sum(route.endswith("/users") for route in site.routes()) <= 30  # a search for each name would take over 200


async def test_someone_whom_no_search_finds_keeps_their_place_and_the_gap_is_told(world, site, chat):
    await world.problem(deadline=SOON)
    for number in range(101):
        await world.submit(f"p{number}", 20 + number)
    for user_id, micros in (("1", 10), ("2", 15)):
        await world.person(user_id, None)
        await world.submit(user_id, micros)
    await chat.start()
    await until(lambda: "History is missing" in "".join(chat.client.services.feed.labels({595})))

    reply = await chat.slash("top", problem="595")
    assert "103 people ranked" in reply.text
    assert [row[1] for row in rows(reply)[:3]] == ["10.000", "15.000", "20.000"]
    assert set(await rounds(site)) == {"leaderboard-summaries", "leaderboard/595"}
    assert "History is missing for 1 person" in (await chat.slash("profile", user="user 595-01")).text


@with_and_without_ids
async def test_whatever_happens_the_copy_follows(world, site, agreement, has_user_ids):
    site.has_user_ids, rng = has_user_ids, random.Random(has_user_ids)
    await world.problem(deadline=SOON, gpus=("B200", "H100"))
    spellings = ["sam", "sam", "s_m", None, "kim", "Kim", "%"]
    for _ in range(8):
        for _ in range(rng.randint(2, 6)):
            user_id, gpu = str(rng.randrange(7)), rng.choice(("B200", "H100"))
            await world.person(user_id, rng.choice(spellings))
            ranking = await world.oracle(gpu=gpu)
            match rng.choices(("submit", "rename", "flag", "delete"), (6, 2, 1, 1))[0]:
                case "rename":
                    await world.sql("UPDATE user_info SET user_name = $2 WHERE id = $1", user_id, rng.choice(spellings))
                case "flag" if ranking:
                    await world.disqualify(rng.choice(ranking)[3])
                case "delete" if ranking:
                    await world.delete(rng.choice(ranking)[3])
                case _:
                    await world.submit(user_id, rng.randint(10, 1000), gpu=gpu)
        await world.move_deadline(595, SOON + timedelta(hours=rng.randrange(2)))
        boards = await agreement()
    assert all(boards.values())


async def test_the_commands_that_need_history(world, chat, agreement):
    await world.problem(benchmarks=[{"k": 7168, "seed": 8135}], files={"reference.py": "def ref(): ..."})
    for number, (who, micros) in enumerate((("bob", 30), ("ada", 40), ("ada", 20), ("cy", 10)), 1):
        last = await world.submit(who, micros, at=day(number))
    await agreement()

    assert names(await chat.slash("top", problem="595", at="2025-11-03")) == ["ada", "bob"]
    assert "**2.00×** faster than the first result" in (await chat.slash("progress", user="me", problem="595")).text
    assert "3 records by 3 people" in (await chat.slash("records", problem="595")).text
    assert "2 passing submissions" in (await chat.slash("profile")).text
    await chat.slash("link", user="cy", by="77")
    assert "You are **#1**" in (await chat.slash("top", problem="595", by="77")).text
    about = await chat.slash("problem", problem="595")
    assert ("7168" in about.text, "8135" in about.text) == (True, False)
    assert list((await chat.press(about, "Reference")).files.values()) == [b"def ref(): ..."]
    assert "Code" not in (await chat.slash("submission", id=last)).labels
    assert not (await chat.slash("code", id=await world.code_id(last))).files


async def test_what_is_still_loading_says_so_and_rankings_come_first(world, state, site, chat, agreement, monkeypatch):
    monkeypatch.setattr(Pace, "timeout", 120)  # a request is held for as long as a chart takes to draw
    for problem_id, deadline in ((1, day(20)), (2, SOON), (3, day(20)), (4, day(20)), (5, FUTURE)):
        await world.problem(problem_id, f"problem{problem_id}", deadline)
        await world.submit("ada", 20, problem_id)
        await world.submit("ada", 10, problem_id)
    allowed = asyncio.Semaphore(0)

    async def wait(route):
        if route != "leaderboard-summaries":
            await allowed.acquire()

    site.interfere = wait
    chat.settings["site_seconds"] = 6
    await chat.start()
    feed = chat.client.services.feed
    await until(lambda: "leaderboard/2" in site.routes() and feed.current and feed.current.results)
    assert "is next in line" in (await chat.slash("top", problem="1")).text
    await until(lambda: state.sql("SELECT asked_at FROM kernelrank_site.problem WHERE id = 1"))
    for _ in range(2):
        allowed.release()
    await until(lambda: "leaderboard/1/users" in site.routes())

    async def partial():
        reply = await chat.slash("progress", user="ada", problem="2")
        return reply.files and reply

    assert "History is still loading" in (await until(partial)).text
    assert "Still loading" in (await chat.slash("problems")).text
    asked = [route for route in site.routes() if route != "leaderboard-summaries"]
    assert asked == ["leaderboard/2", "leaderboard/1", "leaderboard/1/users"]
    site.interfere = None
    allowed.release()
    await agreement()
    assert "loading" not in (await partial()).text


async def test_the_first_load_announces_nothing_and_then_each_thing_once(world, site, chat, agreement):
    await world.problem(deadline=SOON)
    go = asyncio.Event()

    async def wait(_route):
        await go.wait()

    site.interfere = wait
    await chat.slash("watch add", where=MANAGER)
    for who, micros in (("ada", 10), ("bob", 20)):
        await world.submit(who, micros, at=datetime.now(UTC))
    go.set()
    await agreement()
    await chat.slash("watch me")
    await rounds(site)
    assert chat.posts == []

    async def posts(count):
        await until(lambda: len(chat.posts) >= count)
        await rounds(site)
        found, chat.posts[:] = sorted(post.text for post in chat.posts), []
        assert len(found) == count, found
        return found

    record = await world.submit("cy", 5, at=datetime.now(UTC))
    overtaken, news = await posts(2)
    assert "**cy** passed you" in overtaken
    assert "**cy** set a record of **5.0000 µs**" in news
    assert "Results from gpumode.com" in news
    await chat.restart()
    await world.disqualify(record)
    assert "**ada** moves up to **#1**" in (await posts(1))[0]

    await world.problem(901, "brand_new", SOON)
    await world.submit("di", 7, 901, at=datetime.now(UTC))
    assert "the first result" in (await posts(1))[0]


async def test_final_standings_wait_for_jobs_that_the_site_does_not_show(world, site, chat, agreement):
    await world.problem(deadline=SOON)
    await world.submit("ada", 10)
    await agreement()
    await chat.slash("watch add", problem="595", where=MANAGER)
    # Ten seconds short of the wait, which is sixty polls.
    await world.move_deadline(595, datetime.now(UTC) - timedelta(seconds=8))
    await agreement()
    await world.submit("bob", 5)
    final = await until(lambda: next((post for post in chat.posts if "at the deadline" in post.text), None))
    assert names(final) == ["bob", "ada"]


async def test_a_closed_problem_is_never_asked_for_and_one_that_closes_is_dropped(world, state, site, chat, agreement):
    await world.problem(deadline=SOON, benchmarks=[{"k": 1, "seed": 8135}])
    await world.problem(771, "hush", SOON, closed=True)
    await world.submit("ada", 10)
    await world.submit("bob", 10, 771)

    async def stored():
        tables = ("problem", "person", "entry", "result", "row_summary")
        return str([await state.sql(f"SELECT json_agg(t) FROM kernelrank_site.{table} t") for table in tables])

    await agreement()
    assert [word for word in ("gemv", "hush", "bob", "seed") if word in await stored()] == ["gemv"]
    await world.set_visibility(595, "closed")
    assert await agreement() == {}
    assert set(await rounds(site)) == {"leaderboard-summaries"}
    assert await stored() == str([None] * 5)
    assert "No problem matches" in (await chat.slash("top", problem="595", by=IDS["ada"])).text
    assert not any("771" in route for route in site.routes())


async def test_a_best_that_an_impossible_score_hides_can_still_be_withdrawn(world, agreement):
    await world.problem(deadline=SOON)
    hidden = await world.submit("bob", 1)
    await world.submit("bob", 0.001)
    await world.submit("ada", 10)
    await agreement()
    await world.disqualify(hidden)
    ((leader, _),) = (await agreement()).values()
    assert leader[1].name == "ada"


@pytest.mark.parametrize("slip", ["rename", "empty history"])
async def test_one_bad_moment_in_the_first_load_loses_nobodys_history(world, site, agreement, slip):
    await world.problem()
    await world.submit("ada", 20)
    await world.submit("ada", 10)

    async def once(route):
        if slip == "rename" and route.endswith("/users"):
            site.interfere = None
            await world.sql("UPDATE user_info SET user_name = 'ada'")
        elif slip == "empty history" and route.endswith("/user_trend"):
            site.interfere = None
            return success({"time_series": {}})
        return None

    async def former_name(route):
        if route == "leaderboard/595":
            site.interfere = once
            await world.sql("UPDATE user_info SET user_name = 'augusta' WHERE $1", slip == "rename")

    site.interfere = former_name
    (board,) = (await agreement()).values()
    assert (len(board), site.interfere) == (3, None)


@with_and_without_ids
async def test_a_best_that_comes_and_goes_between_two_rankings_does_not_stay(world, site, agreement, has_user_ids):
    site.has_user_ids = has_user_ids
    await world.problem(deadline=SOON)
    await world.submit("ada", 30)
    await agreement()
    fleeting, is_withdrawn = [], asyncio.Event()

    async def come_and_go(route):
        if route.endswith("user_trend") and not fleeting:
            fleeting.append(await world.submit("ada", 10))
        elif route == "leaderboard/595" and fleeting and not is_withdrawn.is_set():
            await world.delete(fleeting[0])
            is_withdrawn.set()

    site.interfere = come_and_go
    await world.submit("ada", 20)
    await until(is_withdrawn.is_set)
    await rounds(site)
    (board,) = (await agreement()).values()
    assert board[0][-1] == pytest.approx(20e-6)
