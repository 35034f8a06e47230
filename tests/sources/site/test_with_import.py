"""The site decides ranks and history. An import adds code and per-shape times."""

from functools import partial

import pytest

from bot.cli.import_ import import_sources
from bot.config import Settings
from bot.services.findings import CodeQuery, HitOrder
from tests.helpers import cli, names, until
from tests.sources.dataset.files import flat, per_run, write
from tests.sources.site.helpers import SOON, with_code
from tests.world import IDS


@pytest.fixture
def load(state, tmp_path):
    async def load(*rows):
        path = write(tmp_path / f"{rows[0]['leaderboard_id']}.parquet", rows)
        assert await import_sources(Settings(tmp_path), [str(path)], state.url)

    return load


async def test_ranks_are_the_sites_and_code_is_the_imports(world, chat, agreement, load):
    await world.problem(gpus=("NVIDIA",))
    first = await world.submit("ada", 10, gpu="NVIDIA", code="# only in KernelBot's database")
    second = await world.submit("bob", 20, gpu="NVIDIA")
    await agreement()
    await load(flat(first, "ada", 30), flat(999, "cy", 1))

    reply = await with_code(chat, first)
    code = await chat.press(reply, "Code")
    assert f"code id {first + 1000}" in code.text
    assert list(code.files.values()) == [f"# code {first}\n".encode()]
    assert "Any code is from [GPU Mode and the KernelBot dataset]" in code.text
    assert "Code" not in (await chat.slash("submission", id=second)).labels
    top = await chat.slash("top", problem="595")
    assert (names(top), "unofficial" in top.text) == (["ada", "bob"], False)


async def test_imported_code_is_shut_where_the_site_says_running_or_closed(world, chat, agreement, load):
    await world.problem(gpus=("NVIDIA",))
    await world.problem(597, "nvfp4_gemm", SOON, ("NVIDIA",))
    own, shared, running = [await world.submit("bob", 10, problem, "NVIDIA") for problem in (595, 595, 597)]
    bob = {"user_id": IDS["bob"]}
    await load(flat(own, **bob), flat(shared, **bob))
    # The site has no result for the second of these, and yet it keeps that code shut.
    await load(flat(running, leaderboard_id=597, **bob), flat(998, leaderboard_id=597, code_id=shared + 1000,
               code=f"# code {shared}\n", **bob))  # fmt: skip
    await agreement()
    for submission_id in (own, shared, running):
        await with_code(chat, submission_id)

    async def is_shown(submission_id, **options):
        return bool((await chat.slash("code", id=submission_id + 1000, **options)).files)

    assert [await is_shown(each) for each in (own, shared, running)] == [True, False, False]
    assert await is_shown(running, by=IDS["bob"], private=True)
    await world.move_deadline(595, SOON)
    await world.set_visibility(597, "closed")
    await agreement()
    assert not await is_shown(own)
    assert not await is_shown(running, by=IDS["bob"], private=True)


async def test_per_shape_times_are_those_of_the_run_with_the_sites_score(world, chat, agreement, load):
    await world.problem(399, "amd-fp8-mm", gpus=("MI300",))
    submission = await world.submit("ada", 12, 399, "MI300")
    await load(per_run(submission, 1, micros=11), per_run(submission, 2, micros=12), per_run(submission, 3, micros=13))
    await agreement()
    text = (await with_code(chat, submission)).text
    assert [each in text for each in ("11.000", "13.000", "8135", "7168")] == [False, False, False, True]
    assert text.count("12.000") == 2


async def test_the_private_import_is_joined_too(world, site, tmp_path):
    await world.problem(gpus=("NVIDIA",))
    submission = await world.submit("ada", 10, gpu="NVIDIA")
    assert (await cli(tmp_path, "import", write(tmp_path / "a.parquet", [flat(submission)]))).status == 0
    live = {"KERNELRANK_SITE_URL": site.url, "KERNELRANK_SITE_SECONDS": "0.3", "KERNELRANK_POLL_SECONDS": "0.1"}
    await cli(tmp_path, "ask", "/top 595", **live)
    outcome = await cli(tmp_path, "ask", f"/code {submission + 1000}", **live)
    assert f"# code {submission}" in outcome.out, outcome


async def test_each_new_import_is_searched(world, chat, agreement, load):
    chat.settings["index_code"] = True
    await world.problem(gpus=("NVIDIA",))
    submission = await world.submit("ada", 10, gpu="NVIDIA")
    await agreement()
    feed, index = chat.client.services.feed, chat.client.services.index

    async def finds(text):
        boards = list(feed.current.boards())
        found = await index.search(feed.current, boards, CodeQuery(text=text), 0, HitOrder.FASTEST, 1)
        return found.completeness.files == 1 and found.count == bool(text)

    for text in ("", "first draft", "second draft"):
        await load(flat(submission, code=text and f"# {text}\n"))
        await until(partial(finds, text))


async def test_an_import_in_the_bots_own_database_is_found_with_no_other_setting(chat, load):
    await load(flat(1), flat(2, "bob", 5))
    chat.settings["site_url"] = None
    reply = await chat.slash("top", problem="595")
    assert names(reply) == ["bob", "ada"]
    assert "unofficial. Up to <t:1762041600:D>." in reply.text
