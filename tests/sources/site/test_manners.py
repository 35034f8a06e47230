"""Being a good guest, and what happens when the site is not well."""

import asyncio
import itertools
import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import aiohttp
import pytest
from aiohttp import web

from bot.sources.site import client, histories
from bot.sources.site.replies import Envelope, Leaderboard, ProblemSummaries, SiteUsers, Trend
from tests.helpers import REAL_DATA, cli, load_real_sample, names, needs_real_data, until
from tests.loopback_site import failure, success
from tests.postgres import free_port
from tests.sources.site.conftest import SITE_SECONDS, rounds
from tests.world import FUTURE, day

SOON = datetime.now(UTC) + timedelta(days=9)


@pytest.fixture
async def problems(world):
    await world.problem(deadline=SOON)
    await world.problem(597, "nvfp4_gemm", day(1))
    await world.problem(540, "matmul_v2", FUTURE)
    for problem_id, (who, micros) in itertools.product((595, 597, 540), (("ada", 10), ("bob", 20))):
        await world.submit(who, micros, problem_id)


async def test_only_what_may_have_changed_is_asked_for(world, problems, site, chat, agreement):
    chat.settings["site_seconds"] = 1
    await agreement()
    start = len(site.visits)
    await chat.restart()
    for problem in ("597", "540", "597"):
        await chat.slash("progress", user="ada", problem=problem)
    await rounds(site, 1)
    assert set(site.routes(start)) == {"leaderboard-summaries", "leaderboard/595"}

    await world.submit("bob", 5)
    await agreement()
    asked = [visit.query for visit in site.visits[start:] if visit.route.count("/") == 2]
    assert asked == [{"user_id": "5005"}]
    assert {visit.agent.split("/")[0] for visit in site.visits} == {"kernelrank"}


async def test_several_processes_send_one_request_at_a_time_with_pauses(world, problems, site, host):
    async def slow(_route):
        await asyncio.sleep(0.05)

    site.interfere = slow
    settings = {"DATABASE_URL": None, "KERNELRANK_SITE_URL": site.url, "KERNELRANK_SITE_SECONDS": "0.9"}
    await host.start(**settings)
    await until(lambda: site.visits)
    leader = host.bot
    await host.start(**settings)
    await rounds(site, 1)
    assert host.log.count("This process reads the site") == 1

    async def refuse_once(_route):
        site.interfere = slow
        return failure(429, **{"Retry-After": "3"})

    # Stop it between requests: the site learns late of the end of one that is abandoned.
    site.interfere = refuse_once
    await until(lambda: "status 429" in host.log)
    leader.terminate()
    await until(lambda: host.log.count("This process reads the site") == 2)
    await world.submit("cy", 1)

    async def shown():
        return names(await host.slash("top", problem="595")) == ["cy", "ada", "bob"]

    await until(shown)
    assert min(after.start - before.end for before, after in itertools.pairwise(site.visits)) >= 0.025


async def hang(_route):
    await asyncio.sleep(60)


def always(make):
    async def interfere(_route):
        return make()

    return interfere


@pytest.mark.parametrize(
    ("interfere", "reason"),
    [
        (always(lambda: web.Response(status=302, headers={"Location": "/500"})), "a redirect"),
        (always(lambda: web.Response(text="<html>", content_type="text/html")), "text/html, not JSON"),
        (always(lambda: success({"boards": []})), "changed its shape"),
        (always(lambda: web.json_response({"code": 10500, "data": None})), "changed its shape"),
        (always(lambda: success({"padding": "x" * (2 << 20)})), "more than the limit of 1 MiB"),
        (always(lambda: success({"leaderboards": []})), "either public or closed"),
        (always(lambda: failure(503)), "status 503"),
        (hang, "no answer in 5 s"),
    ],
)
async def test_a_bad_answer_never_replaces_good_data(
    world, problems, site, chat, agreement, caplog, monkeypatch, interfere, reason
):
    monkeypatch.setattr(client, "LARGEST_BODY", 1 << 20)
    await agreement()
    site.interfere = interfere

    async def warned():
        reply = await chat.slash("top", problem="595")
        return "gpumode.com cannot be read just now. These results are from <t:" in reply.text and reply

    assert names(await until(warned)) == ["ada", "bob"]
    await until(lambda: reason in caplog.text)
    assert "/500" not in site.routes()
    site.interfere = None
    await world.submit("cy", 1)
    await agreement()


async def test_one_broken_problem_holds_up_no_other_and_an_empty_history_wipes_none(
    world, problems, site, chat, agreement
):
    await world.problem(901, "softmax", SOON)
    await agreement()

    async def interfere(route):
        return success({"time_series": {}}) if route == "leaderboard/595/user_trend" else None

    site.interfere = interfere
    await world.submit("ada", 5)
    await until(lambda: "cannot be read" in "".join(chat.client.services.feed.labels({595})))
    await world.submit("cy", 5, 901)

    async def shown():
        return names(await chat.slash("top", problem="901")) == ["cy"]

    await until(shown)
    assert names(await chat.slash("top", problem="595")) == ["ada", "bob"]
    site.interfere = None
    await agreement()


@pytest.mark.parametrize("as_date", [False, True])
async def test_retry_after_is_honoured_across_a_restart(problems, state, site, chat, agreement, as_date):
    await agreement()
    header = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True) if as_date else "3600"
    site.interfere = always(lambda: failure(429, **{"Retry-After": header}))
    await until(lambda: state.sql("SELECT not_before > now() + interval '59 minutes' FROM kernelrank_site.site"))
    asked = len(site.visits)
    await chat.restart()
    await asyncio.sleep(SITE_SECONDS * 4)
    assert names(await chat.slash("top", problem="595")) == ["ada", "bob"]
    assert len(site.visits) == asked


async def test_failures_are_spaced_ever_wider(site, chat):
    site.interfere = always(lambda: failure(500))
    await chat.start()
    await until(lambda: len(site.visits) > 5)
    gaps = [after.start - before.end for before, after in itertools.pairwise(site.visits[:6])]
    assert all(gap >= SITE_SECONDS / 4 * 2**number for number, gap in enumerate(gaps))
    assert "cannot be read just now. Nothing is in yet." in (await chat.slash("problems")).text


async def test_ask_and_check_read_the_site_and_a_restart_needs_none(problems, site, tmp_path):
    live = {"KERNELRANK_SITE_URL": site.url, "KERNELRANK_SITE_SECONDS": "0.3", "KERNELRANK_POLL_SECONDS": "0.1"}
    down = live | {"KERNELRANK_SITE_URL": f"http://127.0.0.1:{free_port()}"}
    assert "lists 3 public problems" in (await cli(tmp_path, "check", **live)).out
    for settings in (live, down):
        outcome = await cli(tmp_path, "ask", "/progress ada 597", **settings)
        assert "with 10.000 µs" in outcome.out, outcome
        assert "History is still loading" not in outcome.out
    assert "FAILED  The site's /api/leaderboard-summaries" in (await cli(tmp_path, "check", **down)).out
    assert "lists 3 public problems" in (await cli(tmp_path, "check", **live)).out


async def test_a_newer_format_is_refused_untouched(problems, state, site, chat, agreement, tmp_path):
    await agreement()
    await chat.stop()
    await state.sql("UPDATE kernelrank_site.site SET version = 3")
    settings = {"KERNELRANK_SITE_URL": site.url, "KERNELRANK_STATE_URL": state.url}
    assert "is in format 3" in (await cli(tmp_path, "ask", "/problems", **settings)).err


def outline(value, path=""):
    """Where each type stands in a reply. Names of GPUs and people do not count as structure."""
    if isinstance(value, list):
        return {each for item in value for each in outline(item, f"{path}[]")}
    if not isinstance(value, dict):
        return set() if value is None else {(path, type(value))}
    is_map = path.endswith(("rankings", "time_series", "time_series.*", "benchmarks[]"))
    keyed = ((item, f"{path}.{'*' if is_map else key}") for key, item in value.items() if key != "top_users")
    return {each for item, where in keyed for each in outline(item, where)}


@needs_real_data
@pytest.mark.parametrize(
    ("name", "route", "shape"),
    [
        ("summaries", "leaderboard-summaries", ProblemSummaries),
        ("leaderboard-340", "leaderboard/340", Leaderboard),
        ("users-340", "leaderboard/340/users", SiteUsers),
        ("users-unknown-problem", "leaderboard/999999/users", SiteUsers),
        ("user_trend-339", "leaderboard/339/user_trend?user_id=234567890123456", Trend),
        ("user_trend-339-unknown-user", "leaderboard/339/user_trend?user_id=1", Trend),
        ("fastest_trend-340", "leaderboard/340/fastest_trend", Trend),
        ("error-404", "leaderboard/999999", None),
        ("error-400", "leaderboard/340/user_trend", None),
    ],
)
async def test_the_stand_in_and_the_client_agree_with_recorded_replies(world, site, name, route, shape):
    await load_real_sample(world)
    recorded = (REAL_DATA / "site-responses" / f"{name}.json").read_text()
    async with aiohttp.ClientSession() as session, session.get(f"{site.url}/api/{route}") as response:
        ours = await response.json()
    assert (ours["code"], outline(ours)) == (json.loads(recorded)["code"], outline(json.loads(recorded)))
    if shape:
        assert Envelope[shape].model_validate_json(recorded).code == 0


async def test_health_follows_the_site(problems, site, chat, agreement):
    chat.settings["health_port"] = port = free_port()
    await agreement()

    async def says(status, data):
        async with aiohttp.ClientSession() as session, session.get(f"http://127.0.0.1:{port}/health") as response:
            return (response.status, (await response.json())["data"]) == (status, data)

    assert await until(lambda: says(200, "fresh"))

    async def rankings_change_shape(route):
        return success({}) if route.startswith("leaderboard/") else None

    site.interfere = rankings_change_shape
    assert await until(lambda: says(503, "stale"))


@pytest.mark.parametrize("has_user_ids", [False, True])
async def test_heavy_histories_are_asked_for_a_few_at_a_time(world, site, agreement, monkeypatch, has_user_ids):
    monkeypatch.setattr(histories, "_POINTS_PER_REQUEST", 6)
    site.has_user_ids = has_user_ids
    await world.problem()
    for who, micros in itertools.product(("ada", "bob", "cy", "di"), (30, 20, 10)):
        await world.submit(who, micros)
    await agreement()
    assert [visit.query["user_id"].count(",") + 1 for visit in site.visits if "user_id" in visit.query] == [2, 2]
