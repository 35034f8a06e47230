"""/search."""

import asyncio
import re
from datetime import timedelta

import pytest

from bot.services.index import builder, index, store
from tests.helpers import hits, until
from tests.sample_field import FAST, submit_field
from tests.sample_kernels import cuda, line_of, triton
from tests.world import FUTURE, PAST


@pytest.fixture(autouse=True)
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.fixture
async def field(world):
    await submit_field(world)


async def test_search_gives_one_row_for_each_person_and_board(field, world, chat):
    await world.runs(4, 30, gpu="H100")
    everyone = [("#1", "ada"), ("#2", "bob"), ("", "cy"), ("#1", "ada")]
    for query in ("warp-shuffle", "Warp Shuffles", "__SHFL_down", "total  += __shfl"):
        reply = await chat.slash("search", query=query)
        assert hits(reply) == everyone
        assert re.search(r"^#1 \*\*ada\*\* · 10.000 µs\n-# \d+ lines · `.*__shfl_down.*`\n#2", reply.text, re.MULTILINE)
        assert "**cy** · 90.000 µs · earlier best" in reply.text
        assert "not complete" not in reply.text
    assert "10.000 µs" in reply.text
    assert f"{FAST.count(chr(10))} lines" in reply.text
    opened = await chat.press(reply, "Open the code", 0)
    assert f"►{line_of('__shfl', FAST)} " in opened.text
    assert list(opened.files.values()) == [FAST.encode()]

    assert hits(await chat.slash("search", query="triton")) == [("#3", "cy")]
    assert hits(await chat.slash("search", query="cuda", gpu="h100")) == [("#1", "ada")]
    assert hits(await chat.slash("search", query="“warp-shuffle”")) == []
    earliest = await chat.slash("search", query="warp-shuffle", problem="595", gpu="B200", sort="earliest")
    assert hits(earliest) == [("", "cy"), ("", "ada"), ("#2", "bob")]


async def test_several_tags_are_named_and_a_long_list_survives_the_controls(field, chat):
    reply = await chat.slash("search", query="warp-shuffle shared-memory")
    assert reply.text.startswith("### 1 entry with Warp shuffles and Shared memory\n")
    long = await chat.slash("search", query="warp-shuffle, " * 8 + "cuda")
    assert hits(await chat.press(long, "Earliest")) == [("", "cy"), ("", "ada"), ("#2", "bob")]
    assert "try fewer" in (await chat.slash("search", query="warp-shuffle triton")).text


async def test_the_simplest_kernel_within_twice_the_best(field, world, chat):
    await world.submit("ed", 11, code="exec(:")
    reply = await chat.slash("search", problem="595", within=2, sort="shortest")
    assert hits(reply) == [("#4", "cy"), ("", "ada"), ("#3", "bob"), ("#2", "ed")]
    by_text = await chat.slash("search", query="custom_kernel", within=2, sort="shortest")
    assert hits(by_text) == hits(reply)[:3]
    assert hits(await chat.press(reply, "Fastest")) == [("#1", "ada"), ("#2", "ed"), ("#3", "bob"), ("#4", "cy")]


async def test_text_is_literal_and_survives_the_controls_and_a_restart(world, chat):
    await world.problem()
    awkward = "cute::gemm(a|b, 5%) \\ `x_y` @everyone " + "long" * 40
    for rank in range(1, 11):
        await world.submit(f"p{rank}", rank, code=f"# {rank}\0\n{'pass; ' * 30}# {awkward}\n")
    await world.submit("near", 11, code="# cute::gemm(a|b, 5 ) xzy")

    reply = await chat.slash("search", query=awkward)
    await chat.restart()

    assert "10 entries" in reply.text
    assert "cute::gemm(a|b" in reply.text.split("lines · ")[1]
    assert hits(await chat.press(reply, "›")) == [("#9", "p9"), ("#10", "p10")]
    for query in ("5%)", "x_y", ") \\"):
        assert "10 entries" in (await chat.slash("search", query=query)).text


async def test_bad_searches_name_the_cause(field, world, chat):
    await world.problem(901, "running", FUTURE)
    assert "3 characters or more" in (await chat.slash("search", query="tl")).text
    assert "The GPUs are B200, H100" in (await chat.slash("search", gpu="Z9")).text
    assert "Try shorter text" in (await chat.slash("search", query="nowhere at all")).text
    for command in ("search", "techniques"):
        assert f"opens after it ends, <t:{FUTURE.timestamp():.0f}" in (await chat.slash(command, problem="901")).text


async def test_a_test_board_is_searched_only_when_named(world, chat):
    await world.problem(1, "gemv-dev")
    await world.submit("ada", 10, 1, code=triton())
    assert hits(await chat.slash("search", query="triton")) == []
    assert hits(await chat.slash("search", query="triton", problem="gemv-dev")) == [("#1", "ada")]


async def test_suggestions_offer_tags_and_keep_what_was_typed(field, chat):
    async def values(typed):
        return [value for _, value in await chat.suggest("search", "query", query=typed)]

    assert (await values("tma"))[:2] == ["tma", '"tma"']
    assert "tcgen05.mma" in await values("tcgen")
    assert (await values("atomicz"))[0] == "atomicz"
    label, _ = (await chat.suggest("search", "query", query="tile-do"))[1]
    assert hits(await chat.slash("search", query=label)) == [("#3", "cy")]


async def test_a_file_that_a_later_problem_kept_shut_is_found_when_that_ends(world, state, chat, monkeypatch):
    monkeypatch.setattr(builder, "POLLS_PER_AUDIT", 10**6)
    await world.problem()
    await world.problem(901, "later", FUTURE)
    for problem in (595, 901):
        await world.submit("bob", 10, problem, code=cuda(shuffle=True))
    assert hits(await chat.slash("search", query="warp-shuffle")) == []
    await world.move_deadline(901, PAST)
    await chat.caught_up()
    await chat.slash("search", query="warp-shuffle", problem="901")
    # A search of the earlier problem waits for nothing, since its part of the index counts as complete.
    await until(lambda: state.sql("SELECT count(file_id) = 2 FROM kernelrank_index.code"))
    assert hits(await chat.slash("search", query="warp-shuffle", problem="595")) == [("#1", "bob")]


async def test_a_query_is_taken_whole_and_its_match_is_in_view(world, chat):
    await world.problem()
    await world.submit("bob", 1, code=cuda().replace("total = 0;", f"total = 0; {'total += 1; ' * 12}needle();"))
    assert hits(await chat.slash("search", query="needle · nowhere")) == []
    assert "nothing visible" in (await chat.slash("search", query="\u200b")).text
    found = await chat.slash("search", query="needle · as text")
    assert re.search("`.{,20}needle", found.text)
    assert re.search("^►.{,25}needle", (await chat.press(found, "Open the code", 0)).text, re.MULTILINE)


async def test_a_late_leader_is_not_taken_for_the_winner(world, chat):
    await world.problem()
    await world.submit("ada", 20, code=cuda())
    late = await world.submit("bob", 10, code=triton(), at=PAST + timedelta(days=1))
    assert "**ada** won" in (await chat.slash("submission", id=late)).text
    assert "**bob** · 10.000 µs (late)" in (await chat.slash("search", problem="595")).text


@pytest.mark.parametrize("is_shut_meanwhile", [False, True])
async def test_a_line_that_is_shut_during_a_slow_search_is_not_posted(world, chat, monkeypatch, is_shut_meanwhile):
    await world.problem()
    await world.submit("ada", 10, code=cuda(shuffle=True))
    excerpts = store.IndexReader.excerpts

    async def slow_excerpts(*arguments):
        found = await excerpts(*arguments)
        if is_shut_meanwhile:
            await world.move_deadline(595, FUTURE)
        await asyncio.sleep(0.6)  # longer than the rule's answer is taken to hold
        return found

    monkeypatch.setattr(store.IndexReader, "excerpts", slow_excerpts)
    reply = await chat.slash("search", query="__shfl")

    assert ("__shfl_down_sync" in reply.text) != is_shut_meanwhile
    assert reply.text.startswith("That code was shut") == reply.ephemeral == is_shut_meanwhile
