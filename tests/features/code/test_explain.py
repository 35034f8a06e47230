"""/explain, and what the analyser adds to /code and /compare."""

import re

import pytest

from bot.services.index import index
from tests.sample_field import FAST, submit_field
from tests.sample_kernels import LIBRARY, cuda, invented, line_of, triton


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
    assert "The CUDA kernel `sum_rows` does the main work." in reply.text
    assert f"```cpp\n►{first} __global__ void sum_rows(" in reply.text
    assert f"{source.count(chr(10))} lines" in reply.text
    other = await chat.press(reply, "Kernels", "spare")
    assert "Unused kernel `spare`" in other.text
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
    assert re.search(r"int LAST>\n►\d+ __global__ void sum_rows\(", (await chat.slash("code", id=2)).text)


async def test_code_with_no_kernel_shows_its_library_call_or_its_start(world, chat):
    await world.problem()
    await world.submit("bob", 10, code=LIBRARY)
    await world.submit("cy", 10, code=b"def broken(:\n\xff\x00")
    library, broken = [(await chat.slash("code", id=id_)).text for id_ in (1, 2)]
    assert "PyTorch does the main work, through `torch." in library
    assert re.search(r"^►.*torch\.", library, re.MULTILINE)
    assert "def broken(:" in broken
    assert "does the main work" not in broken


async def test_explain_leads_with_how_it_works_and_a_menu_has_the_rest(field, chat):
    reply = await chat.slash("explain", id=4)

    assert reply.text.split("\n")[2] == "The CUDA kernel `sum_rows` does the main work."
    assert "**Its rarest ideas**\n- Shared memory · only this entry\n" in reply.text
    shuffle = line_of("__shfl", FAST)
    assert f"- Warp shuffles · 1 of 3 others\n-# Line {shuffle}: `total += __shfl_down_sync(" in reply.text
    assert "can be wrong" in reply.text
    assert "Threads of a warp swap registers" not in reply.text
    assert "Threads of a warp swap registers" in (await chat.press(reply, "More", "Every idea")).text
    assert "`spare` · unused kernel" in (await chat.press(reply, "More", "Every kernel")).text
    at_line = await chat.press(reply, "Open the code", f"Line {shuffle}")
    assert f"**Warp shuffles** · Line {shuffle}, in main kernel `sum_rows`" in at_line.text


async def test_explain_names_what_most_of_the_top_use_and_it_does_not(world, chat):
    await world.problem()
    for micros, who in enumerate(("ada", "bob", "cy"), 10):
        await world.submit(who, micros, code=cuda(shuffle=who != "cy", note=who))
    lacks = await chat.press(await chat.slash("explain", id=3), "More", "What the fastest")
    assert "most others in the top 3 use.\n\n**Warp shuffles** · 2 of 2" in lacks.text


async def test_not_writing_a_kernel_is_no_idea_to_lack(world, chat):
    await world.problem()
    for micros, who in enumerate(("ada", "bob", "cy"), 10):
        await world.submit(who, micros, code=cuda() if who == "cy" else f"{LIBRARY}# {who}")
    assert "lacks" not in str((await chat.slash("explain", id=3)).body)


async def test_a_long_launch_order_keeps_the_kernel_that_does_the_work(world, chat):
    await world.problem()
    calls = ("sigmoid", "softmax", "cumsum", "sort", "relu", "exp", "tanh", "sum")
    before = "".join(f"    data = torch.{call}(data)\n" for call in calls)
    source = "import torch\n" + triton().replace("def custom_kernel(data):\n", f"def custom_kernel(data):\n{before}")
    await world.submit("bob", 10, code=source)
    text = (await chat.slash("explain", id=1)).text
    assert "**In launch order**\n1. `torch.sigmoid` · PyTorch call\n" in text
    assert re.search(r"6. `multiply` · Triton\n-# \d other steps? not shown", text)


async def test_the_paragraphs_of_the_notes_do_not_run_together(world, chat):
    await world.problem()
    await world.submit("bob", 10, code=f'"""Version 3\n\nA warp takes a row,\nand adds it up."""\n{triton(note="")}')
    assert "> Version 3\n> A warp takes a row, and adds it up.\n" in (await chat.slash("explain", id=1)).text


async def test_the_authors_notes_are_quoted_as_text(world, chat):
    await world.problem()
    notes = "We split the rows between two warps, see [this](https://evil.example) and tell @everyone or <@1> about it."
    await world.submit("bob", 10, code=f'"""\n{notes}\n# The **second** line says more about it.\n"""\n{cuda()}')
    first_page = await chat.slash("explain", id=1)
    whole = await chat.press(first_page, "More", "The author")
    for reply in (first_page, whole):
        assert "> We split the rows between two warps, see \\[this\\](https\\:\\/\\/evil.example)" in reply.text
        assert not re.search(r"@everyone|<@1>", reply.text)
    assert "\\*\\*second\\*\\*" in whole.text


async def test_compare_leads_with_what_changed(field, chat):
    text = (await chat.slash("compare", first=3, second=4)).text
    assert text.startswith("**2.00× faster**")
    assert re.search(
        r"- Added: Shared memory\n- Edited: \d lines? of `sum_rows`\n- Constants: `BLOCK: 128 → 256`", text
    )
    assert "```diff\n@@ sum_rows, line" in text
    assert "- Dropped: Shared memory" in (await chat.slash("compare", first=4, second=3)).text
    assert "Changed: **comments only**" in (await chat.slash("compare", first=1, second=3)).text


async def test_shared_code_is_named_both_ways_and_nothing_sets_a_copy_apart(world, chat):
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    source = invented(1, 2).replace("float total = 0;", "float total = __shfl_down_sync(~0, n, 1);")
    await world.submit("ada", 10, code=source)
    await world.submit("bob", 20, code=source.replace("total", "sum"))
    await world.submit("cy", 5, 597, code=invented(2, 3))
    await world.submit("di", 30, code=triton())

    origin, copy, heir = [await chat.slash("explain", id=id_) for id_ in (1, 2, 3)]

    assert "**Shared code**\n2 later entries share its code." in origin.text
    assert "it is the same as an earlier entry by **ada**." in copy.text
    assert re.search(r"\n[456]\d% of it is also in an earlier entry by \*\*ada\*\* on nvfp4\\_gemv\.", heir.text)
    assert " of 2 others" in (await chat.press(origin, "More", "Every idea")).text
    assert not re.search("others|only this entry", copy.text + (await chat.press(copy, "More", "Every idea")).text)
    listed = await chat.press(origin, "More", "Shared code")
    assert re.search(r"- \*\*bob\*\*: the same code\n- \*\*cy\*\* on nvfp4\\_gemm: \d\d% of theirs", listed.text)
    assert "cannot know who took what from whom" in listed.text
    assert "**2.00× slower**" in (await chat.press(listed, "Compare with", 0)).text


async def test_shared_code_denies_no_more_than_was_looked_for(world, chat):
    """Bob's copy is earlier than Ada's second entry and shares all of it, but she had that code first."""
    await world.problem()
    await world.submit("ada", 20, code=invented(1, 2))
    await world.submit("bob", 15, code=invented(1, 2) + "# bob\n")
    second = await world.submit("ada", 10, code=invented(1, 2) + "# tuned\n")

    listed = await chat.press(await chat.slash("explain", id=second), "More", "Shared code")

    assert "No earlier open entry by anyone else shares much" not in listed.text
    assert "Apart from what its author had sent before, no earlier personal best by anyone else" in listed.text
