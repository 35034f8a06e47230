"""/code at a kernel, /explain, what changed, /techniques and /search."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from bot.core.model import short_key
from bot.core.requests import Story
from bot.services.index import builder, index
from tests.helpers import hits, rows, until
from tests.loopback_discord import controls
from tests.sample_kernels import LIBRARY, cuda, line_of, triton
from tests.world import FUTURE, IDS, PAST

FAST = cuda(shuffle=True, shared=True, block=256)


@pytest.fixture(autouse=True)
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.fixture
async def field(world):
    """Submission and code ids are both in this order, from 1."""
    await world.problem(gpus=("B200", "H100"))
    await world.submit("cy", 90, code=cuda(shuffle=True, note="first to shuffle"))
    await world.submit("ada", 40, code=cuda())
    await world.submit("ada", 20, code=cuda(shuffle=True))
    await world.submit("ada", 10, code=FAST)
    await world.submit("bob", 15, code=cuda(shuffle=True, padding=30))
    await world.submit("cy", 20, code=triton())
    await world.submit("di", 50, code=LIBRARY)


async def story_of(chat, who, **options):
    request = Story(595, short_key("B200"), short_key(IDS[who]))
    return await chat.send_control(await chat.slash("problems"), f"open00|{request.encode()}", [], **options)


async def test_code_opens_at_the_main_kernel_and_a_menu_opens_the_others(world, chat):
    await world.problem()
    source = cuda(shuffle=True, padding=300)
    await world.submit("bob", 10, code=source.replace("\n", "\r\n"))

    reply = await chat.slash("code", id=1)

    first = line_of("void sum_rows", source)
    assert f"Main kernel `sum_rows` · CUDA · lines {first}–{first + 5}" in reply.text
    assert "```cpp\n__global__ void sum_rows(" in reply.text
    assert f"CUDA · {source.count(chr(10))} lines · `warp-shuffle`" in reply.text
    assert "can be wrong" in reply.text
    other = await chat.press(reply, "Kernels", "spare")
    assert "Unreached kernel `spare`" in other.text
    assert "out[0] = 0;" in other.text
    assert list(reply.files.values()) == list(other.files.values()) == [source.replace("\n", "\r\n").encode()]


async def test_a_long_signature_leaves_room_for_the_body(world, chat):
    await world.problem()
    await world.submit("bob", 10, code=triton(parameters=40))
    text = (await chat.slash("code", id=1)).text
    assert "def multiply(" in text
    assert "tl.dot(" in text
    template = (
        "template <\n" + "".join(f"    int P{n},\n" for n in range(30)) + "    int LAST>\n__global__ void sum_rows("
    )
    await world.submit("cy", 10, code=cuda().replace("__global__ void sum_rows(", template))
    await chat.caught_up()
    assert "    int LAST>\n__global__ void sum_rows(" in (await chat.slash("code", id=2)).text


async def test_code_with_no_kernel_says_why_and_shows_its_start(world, chat):
    await world.problem()
    await world.submit("bob", 10, code=LIBRARY)
    await world.submit("cy", 10, code=b"def broken(:\n\xff\x00")
    library, broken = [(await chat.slash("code", id=id_)).text for id_ in (1, 2)]
    assert "It calls a library: `PyTorch`" in library
    assert "import torch" in library
    assert "def broken(:" in broken
    assert "calls a library" not in broken


async def test_explain_gives_outline_techniques_and_what_sets_it_apart(field, chat):
    submission = await chat.slash("submission", id=4)
    assert "`shared-memory` `warp-shuffle`" in submission.text

    reply = await chat.press(submission, "Explain")

    assert "`spare` · unreached kernel" in reply.text
    assert "`sum_rows` · main kernel · CUDA" in reply.text
    assert "Threads of a warp swap registers" in reply.text
    assert f"↳ {line_of('__shfl', FAST)}: `total += __shfl_down_sync(" in reply.text
    assert "few others do: `shared-memory` (0 of 3)" in reply.text
    assert "can be wrong" in reply.text
    assert reply.text == (await chat.slash("explain", id=4)).text
    at_line = await chat.press(reply, "Open the code", f"Line {line_of('__shfl', FAST)}")
    assert "in main kernel `sum_rows`" in at_line.text


async def test_explain_names_what_most_of_the_top_use_and_it_does_not(world, chat):
    await world.problem()
    for micros, who in enumerate(("ada", "bob", "cy"), 10):
        await world.submit(who, micros, code=cuda(shuffle=who != "cy", note=who))
    assert "most others in the top 3 use: `warp-shuffle` (2 of 2)" in (await chat.slash("explain", id=3)).text


async def test_compare_leads_with_what_changed(field, chat):
    text = (await chat.slash("compare", first=3, second=4)).text
    assert "**2.00× faster**" in text
    assert "- Added: `shared-memory`\n- Rewritten: `sum_rows`\n- Constants: `BLOCK: 128 → 256`" in text
    assert "```diff\n@@ sum_rows, line" in text
    assert "- Dropped: `shared-memory`" in (await chat.slash("compare", first=4, second=3)).text
    assert "Changed: **comments only**" in (await chat.slash("compare", first=1, second=3)).text


async def test_the_story_has_the_biggest_gains_in_order(world, chat):
    await world.problem()
    for step, micros in enumerate((100, 99, 50, 49, 40.1, 10, 9.9, 8)):
        await world.submit("bob", micros, code=cuda(shuffle=step >= 2, block=32 << step))

    reply = await story_of(chat, "bob")

    assert "100.00 µs → **8.0000 µs**: 12.5× faster in 7 steps. The 4 biggest:" in reply.text
    steps = re.findall(r"\*\*Step (\d): ([\d.]+)× faster", reply.text)
    assert steps == [("2", "1.98"), ("4", "1.22"), ("5", "4.01"), ("7", "1.24")]
    assert reply.text.index("Added: `warp-shuffle`") < reply.text.index("Step 4")
    assert "`BLOCK: 512 → 1024`" in reply.text
    assert "Step 5/7" in (await chat.press(reply, "Open a step", "Step 5")).labels


async def test_techniques_counts_final_bests_and_finds_the_first_use_among_all(field, chat):
    reply = await chat.slash("techniques", problem="gemv")

    table = {row[0]: row[1:] for row in rows(reply)}
    assert table["warp-shuffle"] == ["50", "50", "#1", "cy"]
    assert table["shared-memory"] == ["25", "25", "#1", "ada"]
    assert table["tile-dot"] == ["25", "25", "#3", "cy"]
    assert reply.files["chart.png"].startswith(b"\x89PNG")
    assert hits(await chat.press(reply, "Who uses", "tile-dot")) == [("#3", "cy")]
    assert "No entry on this board" in (await chat.press(reply, "GPU", "H100")).text


async def test_techniques_tells_the_top_from_the_field(world, chat):
    await world.problem()
    for rank in range(1, 26):
        await world.submit(f"p{rank}", rank, code=cuda(shuffle=rank <= 5, shared=rank > 22))
    await world.submit("p26", 26, code="def broken(:")
    reply = await chat.slash("techniques", problem="595")
    table = {row[0]: row[1:] for row in rows(reply)}
    assert table["warp-shuffle"] == ["25", "20", "#1", "p1"]
    assert table["shared-memory"] == ["0", "12", "#23", "p23"]
    assert "1 entry left out" in reply.text


async def test_search_gives_one_row_for_each_person_and_board(field, world, chat):
    await world.runs(4, 30, gpu="H100")
    everyone = [("#1", "ada"), ("#1", "ada"), ("#2", "bob"), ("(#4)", "cy")]
    for query in ("warp-shuffle", "Warp Shuffles", "__SHFL_down", "total  += __shfl"):
        reply = await chat.slash("search", query=query)
        assert hits(reply) == everyone
        assert f"↳ {line_of('__shfl', FAST)}: `total += __shfl_down_sync(" in reply.text
        assert "not complete" not in reply.text
    assert "10.000 µs" in reply.text
    assert f"{FAST.count(chr(10))} lines" in reply.text
    opened = await chat.press(reply, "Open the code", 0)
    assert f"Around line {line_of('__shfl', FAST)}" in opened.text
    assert list(opened.files.values()) == [FAST.encode()]

    assert hits(await chat.slash("search", query="triton")) == [("#3", "cy")]
    assert hits(await chat.slash("search", query="cuda", gpu="h100")) == [("#1", "ada")]
    assert hits(await chat.slash("search", query="“warp-shuffle”")) == []
    earliest = await chat.slash("search", query="warp-shuffle", problem="595", gpu="B200", sort="earliest")
    assert hits(earliest) == [("(#4)", "cy"), ("(#2)", "ada"), ("#2", "bob")]


async def test_the_simplest_kernel_within_twice_the_best(field, world, chat):
    await world.submit("ed", 11, code="exec(:")
    reply = await chat.slash("search", problem="595", within=2, sort="shortest")
    assert hits(reply) == [("#4", "cy"), ("(#3)", "ada"), ("#3", "bob"), ("#2", "ed")]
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
    assert "cute::gemm(a|b" in reply.text.split("\n↳ ")[1]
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


# Secrecy


async def everything_derived(chat, **options):
    """Each reply that tells of problem 595's code, as text."""
    asked = [("explain", {"id": 4}), ("submission", {"id": 4}), ("code", {"id": 4})]
    asked += [("compare", {"first": 3, "second": 4}), ("techniques", {"problem": "595"})]
    asked += [("search", given) for given in ({}, {"query": "warp-shuffle"}, {"query": "sum_rows", "problem": "595"})]
    replies = {f"{name} {given}": await chat.slash(name, **given, **options) for name, given in asked}
    replies["story"] = await story_of(chat, "ada", by=options["by"])
    return {key: json.dumps(reply.body) + repr(list(reply.files)) for key, reply in replies.items()}


def reveals(text):
    return bool(re.search(r"shared-memory|__shfl|`sum_rows|\d lines|\d entr|CUDA|chart\.png", text))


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

    assert hits(await chat.slash("search", query="warp-shuffle")) == [("#2", "bob"), ("(#2)", "ada"), ("(#4)", "cy")]
    table = {row[0]: row[1:] for row in rows(await chat.slash("techniques", problem="595"))}
    assert "shared-memory" not in table
    assert table["warp-shuffle"] == ["33", "33", "#2", "cy"]
    assert "`warp-shuffle` (0 of 2)" in (await chat.slash("explain", id=5)).text


async def test_an_author_sees_their_running_code_explained_privately_and_it_is_not_indexed(field, world, state, chat):
    await world.move_deadline(595, FUTURE)
    await world.problem(597, "nvfp4_gemm")
    await world.submit("di", 5, 597, code=triton(note="open"))

    own = await everything_derived(chat, by=IDS["ada"], private=True)
    public = await everything_derived(chat, by=IDS["ada"])

    telling = {key.split()[0] for key, text in own.items() if "shared-memory" in text}
    assert telling == {"explain", "submission", "code", "compare", "story"}
    assert [key for key, text in public.items() if "shared-memory" in text] == ["story"]  # which opens privately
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
    assert (await chat.press(await chat.slash("submission", id=adas), "Code")).files
    assert "code id 424241" in (await chat.slash("submission", id=adas, private=True)).text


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
    assert "needle" in (await chat.press(await chat.slash("search", query="needle · as text"), "Open the code", 0)).text


async def test_a_late_leader_is_not_taken_for_the_winner(world, chat):
    await world.problem()
    await world.submit("ada", 20, code=cuda())
    late = await world.submit("bob", 10, code=triton(), at=PAST + timedelta(days=1))
    assert "**ada** won" in (await chat.slash("submission", id=late)).text
    assert "**bob** · 10.000 µs (late)" in (await chat.slash("search", problem="595")).text
