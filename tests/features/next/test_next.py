"""/next, through the bot."""

import logging

import pytest

from bot.services.index import index
from tests.sample_field import FAST, submit_field
from tests.sample_kernels import cuda
from tests.world import FUTURE, IDS

MARK = "my_private_kernel"
MINE = cuda(name=MARK)
STRANGER = "9999"


@pytest.fixture(autouse=True)
async def field(world, chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is
    await submit_field(world)


async def test_advice_for_ones_own_best_on_a_finished_and_on_a_running_problem(world, chat):
    await world.problem(901, "running_gemv", FUTURE)
    await world.submit("bob", 50, 901, code=MINE)
    await world.submit("ada", 5, 901, code=FAST.replace("sum_rows", "rival_secret"))

    reply = await chat.slash("next", problem="595", by=IDS["bob"])
    assert reply.ephemeral
    assert "Your best (#2, 15.000 µs) lacks 1 idea found in faster entries." in reply.text
    assert "**1. Shared memory.** In 1 of 1 faster entry, and 0 of 2 slower." in reply.text
    assert "**Read first:** **ada** (#1, 10.000 µs), 1.50× as fast." in reply.text
    assert "__shared__" in (await chat.press(reply, "Example 1", by=IDS["bob"])).text
    assert "not beaten" in (await chat.slash("next", problem="595", by=IDS["ada"])).text

    reply = await chat.slash("next", problem="901", by=IDS["bob"])
    assert "**nvfp4\\_gemv · B200**, the closest finished problem" in reply.text
    assert "**1. Warp shuffles.** In 2 of 3 top entries, and 0 of 1 others." in reply.text
    difference = await chat.press(reply, "Difference from mine", by=IDS["bob"])
    assert difference.ephemeral
    [patch] = [data for name, data in difference.files.items() if not name.endswith(".png")]
    assert MARK.encode() in patch
    assert b"rival_secret" not in patch

    await chat.slash("link", user="bob", by=STRANGER)
    path = await chat.slash("next", problem="901", by=STRANGER)
    assert "from simplest to fastest" in path.text
    assert "Your Discord account has no entry here" in path.text
    assert path.labels[0] == "1. di"
    assert path.labels[-1].endswith(". ada")


async def test_an_attached_file_is_answered_with_its_difference_and_kept_nowhere(chat, state, caplog):
    caplog.set_level(logging.INFO)
    reply = await chat.slash("next", problem="595", file=("mine.py", MINE.encode()))
    assert reply.ephemeral
    assert "Your file lacks 2 ideas" in reply.text
    assert f"-__global__ void {MARK}".encode() in reply.files["difference.diff"]
    assert "Difference from mine" not in reply.labels

    windows = await chat.slash("next", problem="595", file=("mine.py", MINE.replace("\n", "\r\n").encode("utf-16")))
    assert (windows.text, windows.files) == (reply.text, reply.files)
    assert chat.fetches == 2

    large = await chat.slash("next", problem="595", file=("large.py", b"#" * 1_000_001))
    assert "1,000,001 bytes, and the limit is 1 MB" in large.text
    assert chat.fetches == 2
    cpp = await chat.slash("next", problem="595", file=("k.cu", f"__global__ void {MARK}() {{}}".encode()))
    assert "It is not valid Python" in cpp.text
    assert "did not hand over" in (await chat.slash("next", problem="595", file=("gone.py", None))).text

    assert not chat.client.services.analyses
    assert MARK not in caplog.text
    assert await state.sql("SELECT count(*) FROM kernelrank_index.file") == 7


async def test_an_example_opens_on_its_own_authors_card_whoever_else_sent_the_file(world, chat):
    await world.problem(597, "nvfp4_gemm")
    await world.submit("di", 1, 597, code=FAST)

    advice = await chat.slash("next", problem="595", by=IDS["bob"])
    example = await chat.press(advice, "Example 1", by=IDS["bob"])
    opened = await chat.press(example, "Open the file here", by=IDS["bob"])

    assert "From **ada**'s 10.000 µs" in example.text
    assert opened.text.startswith("### ada · 10.000 µs")


async def test_counts_say_how_many_entries_they_leave_out(world, chat):
    await world.problem(597, "nvfp4_gemm")
    await world.submit("ada", 10, 597, code=FAST)
    await world.submit("cy", 11, 597, code=b"\x00\xff packed")
    await world.submit("bob", 15, 597, code=MINE)

    partly_read = await chat.slash("next", problem="597", by=IDS["bob"])

    assert "Your best (#3, 15.000 µs)" in partly_read.text
    assert "In 1 of 1 faster entry." in partly_read.text
    assert "1 entry left out: no code that could be read" in partly_read.text
    assert "left out" not in (await chat.slash("next", problem="595", by=IDS["bob"])).text
