"""Nothing that is derived from shut code gets through the gate."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.services import code_gate
from bot.services.charts import Charts
from bot.services.index import index
from tests.helpers import help_pages, hits, rows
from tests.loopback_discord import controls
from tests.sample_field import FAST, story_of, submit_field
from tests.sample_kernels import cuda, triton
from tests.world import FUTURE, IDS, PAST, shapes


@pytest.fixture(autouse=True)
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.fixture
async def field(world):
    await submit_field(world)


async def everything_derived(chat, **options):
    """Each reply that tells of problem 595's code, as text."""
    asked = [("explain", {"id": 4}), ("submission", {"id": 4}), ("code", {"id": 4})]
    asked += [("compare", {"first": 3, "second": 4}), ("techniques", {"problem": "595"})]
    asked += [("search", given) for given in ({}, {"query": "warp-shuffle"}, {"query": "sum_rows", "problem": "595"})]
    replies = {f"{name} {given}": await chat.slash(name, **given, **options) for name, given in asked}
    replies["story"] = await story_of(chat, "ada", by=options["by"])
    return {key: json.dumps(reply.body) + repr(list(reply.files)) for key, reply in replies.items()}


def reveals(text):
    return bool(
        re.search(r"shared-memory|Shared memory|ShowCode:|__shfl|`sum_rows|\d lines|\d entr|CUDA|chart\.png", text)
    )


@pytest.mark.parametrize("shut_by", ["deadline", "host", "closing", "reuse"])
async def test_everything_shuts_at_once_though_the_index_still_holds_it(field, world, state, chat, shut_by):
    chat.settings["poll_seconds"] = 60  # neither the mirror nor the index hears of it
    before = await everything_derived(chat, by="9999", private=True)
    assert [key for key, text in before.items() if not reveals(text)] == []
    old_search = await chat.slash("search", query="warp-shuffle")
    suggestions = await chat.suggest("search", "query", query="s")

    await state.sql("SELECT pg_advisory_lock(hashtext('kernelrank.index'))")  # nor can it, after a restart

    if shut_by == "deadline":
        await world.move_deadline(595, datetime.now(UTC) + timedelta(minutes=5))
    elif shut_by == "closing":
        await world.set_visibility(595, "closed")
    elif shut_by == "reuse":
        await world.problem(901, "running", FUTURE)
        for code_id in range(1, 8):
            await world.submit("ed", 5, 901, code_id=code_id)
    else:
        chat.settings["withhold_code"] = (595,)
        await chat.restart()

    after = await everything_derived(chat, by="9998", private=True)
    assert [key for key, text in after.items() if reveals(text)] == []
    assert not reveals((await chat.press(old_search, "Open the code", 1, by="9998")).text)
    assert not reveals((await chat.press(old_search, "Shortest", by="9998")).text)
    # Text that is in the code reads like text that is not.
    found, absent = [await chat.slash("search", query=query, by="9998") for query in ("parts", "ports")]
    assert found.text.replace("parts", "ports") == absent.text
    assert list(controls(found.body)) == []
    assert await chat.suggest("search", "query", query="s") == suggestions
    assert await state.sql("SELECT count(*) FROM kernelrank_index.file") == 7


async def test_one_shut_file_gives_way_to_an_earlier_best_and_leaves_the_counts(field, world, chat):
    chat.settings["poll_seconds"] = 60
    assert hits(await chat.slash("search", query="shared-memory")) == [("#1", "ada")]
    await world.problem(901, "running", FUTURE)
    await world.submit("ada", 5, 901, code=FAST)

    assert hits(await chat.slash("search", query="warp-shuffle")) == [("#2", "bob"), ("", "ada"), ("", "cy")]
    table = {row[0]: row[1:] for row in rows(await chat.slash("techniques", problem="595"))}
    assert "shared-memory" not in table
    assert table["warp-shuffle"] == ["1", "of", "3", "#2"]
    assert "Warp shuffles · only this entry, of those read" in (await chat.slash("explain", id=5)).text


async def test_an_author_sees_their_running_code_explained_privately_and_it_is_not_indexed(field, world, state, chat):
    await world.move_deadline(595, FUTURE)
    await world.problem(597, "nvfp4_gemm")
    await world.submit("di", 5, 597, code=triton(note="open"))

    own = await everything_derived(chat, by=IDS["ada"], private=True)
    public = await everything_derived(chat, by=IDS["ada"])

    secret = re.compile("shared-memory|Shared memory|__shared__|ShowCode:")  # the last carries a code id
    telling = {key.split()[0] for key, text in own.items() if secret.search(text)}
    assert telling == {"explain", "submission", "code", "compare", "story"}
    assert [key for key, text in public.items() if secret.search(text)] == ["story"]  # which opens privately
    assert (await story_of(chat, "ada")).ephemeral
    assert await state.sql("SELECT array_agg(tags::text) FROM kernelrank_index.file") == ["{triton,tile-dot}"]

    await world.move_deadline(595, PAST)
    await chat.caught_up()
    assert hits(await chat.slash("search", query="shared-memory", by="9999")) == [("#1", "ada")]


async def test_who_sent_the_same_file_is_secret_while_a_problem_runs(world, chat):
    await world.problem(deadline=FUTURE)
    await world.sql("SELECT setval('code_files_id_seq', 424240)")
    bobs, adas = [await world.submit(who, 10, code=cuda(shuffle=True)) for who in ("bob", "ada")]
    seen = await chat.slash("submission", id=bobs, private=True)
    replies = [
        seen,
        await chat.press(seen, "Code"),
        await chat.slash("compare", first=adas, second=bobs, private=True),
        await chat.slash("explain", id=bobs, private=True),
        await chat.slash("code", id=bobs),
        await chat.slash("export", problem="595"),
    ]
    everything = str([(reply.body, reply.files) for reply in replies])
    assert [word for word in ("424241", "identical", "sum_rows", "It is yours") if word in everything] == []
    own = await chat.press(await chat.slash("submission", id=adas), "Code")
    assert own.files
    assert "code id 424241" in own.text


async def test_a_problem_that_the_host_withholds_gives_no_code_id_away(world, chat):
    chat.settings["withhold_code"] = (595,)
    await world.problem()
    await world.sql("SELECT setval('code_files_id_seq', 424240)")
    await world.submit("ada", 10, code=cuda())
    (exported,) = (await chat.slash("export", problem="595")).files.values()
    assert b"ada" in exported
    assert b"424241" not in exported
    assert "424241" not in str([page.body for page in await help_pages(chat)])


@pytest.mark.parametrize("is_shut_meanwhile", [False, True])
async def test_per_shape_times_that_are_shut_while_a_reply_waits_are_not_sent(
    world, chat, monkeypatch, is_shut_meanwhile
):
    await world.problem(benchmarks=[{"k": 1}])
    await world.submit("ada", 10, result=shapes(("k: 1", 10, 0)))

    async def wait_instead_of_drawing(_charts, reply, _user_id):
        if is_shut_meanwhile:
            await world.move_deadline(595, FUTURE)
        return replace(reply, chart=None)

    monkeypatch.setattr(code_gate, "_RULING_SECONDS", 0)
    monkeypatch.setattr(Charts, "attach", wait_instead_of_drawing)
    reply = await chat.slash("shapes", problem="595", by="9999")
    assert reply.text.startswith("Those per-shape times were shut") == reply.ephemeral == is_shut_meanwhile
