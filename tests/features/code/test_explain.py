"""/explain, and what the analyser adds to /code, /compare and the story of a climb."""

import re

import pytest

from bot.services.index import index
from tests.sample_field import FAST, story_of, submit_field
from tests.sample_kernels import LIBRARY, cuda, line_of, triton


@pytest.fixture(autouse=True)
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.fixture
async def field(world):
    await submit_field(world)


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
