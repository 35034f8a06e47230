import re

from bot.core.errors import Busy
from bot.features.recap import pictures
from bot.services.index import index
from bot.services.limits import Cooldown
from tests.helpers import cli, rows
from tests.recap_page import page_of, text_of
from tests.sample_kernels import cuda, invented
from tests.world import FUTURE, IDS, PAST, day

PLAIN = "import torch\ndef custom_kernel(data):\n    return torch.matmul(*data)\n"


async def nvfp4(world, deadline=PAST):
    """Ada wins 595 in two steps, and is beaten late by her own entry and by Cy's. Bob leads 597."""
    await world.problem(595, "nvfp4_gemv", gpus=("NVIDIA",))
    await world.problem(597, "nvfp4_gemm", deadline, gpus=("NVIDIA",))
    await world.submit("ada", 80, 595, "NVIDIA", at=day(1), code=PLAIN)
    await world.submit("bob", 40, 595, "NVIDIA", at=day(2), code=PLAIN + "# bob\n")
    await world.submit("ada", 20, 595, "NVIDIA", at=day(3), code=cuda(name="first_kernel"))
    await world.submit("bob", 19, 595, "NVIDIA", at=day(4), code=PLAIN + "# tuned\n")
    await world.submit("ada", 18, 595, "NVIDIA", at=day(5), code=cuda(name="second_kernel"))
    await world.submit("ada", 17, 595, "NVIDIA", at=day(40), code=cuda(name="late_kernel"))
    await world.submit("cy", 16, 595, "NVIDIA", at=day(41), code=cuda(name="cy_kernel"))
    await world.submit("bob", 10, 597, "NVIDIA", at=day(6), code=cuda(name="bob_kernel"))


async def test_a_finished_competition_agrees_with_the_commands(world, chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is
    await nvfp4(world)
    for number in range(8):
        await world.submit(f"slow{number}", 100 + number, 595, "NVIDIA", at=day(7), code=f"{PLAIN}# {number}\n")
    await world.submit(await world.person("77", "<b>fast</b>"), 18.5, 595, "NVIDIA", at=day(8), code=cuda())
    standings = await chat.slash("standings", competition="nvfp4")
    assert "**ada** won, with 18.000 µs" in (await chat.slash("records", problem="595")).text
    techniques = await chat.slash("techniques", problem="595")
    spent, spend = [], Cooldown.spend
    monkeypatch.setattr(Cooldown, "spend", lambda self, user: (spent.append(self), spend(self, user)))

    reply = await chat.slash("recap", competition="nvfp4")

    assert len(spent) == 1
    assert "nvfp4\\_gemv · NVIDIA: **ada** won with 18.000 µs" in reply.text
    assert "11 people sent 15 entries" in reply.text
    text = text_of(reply)
    for rank, score, name in rows(standings)[:2]:
        assert f"{rank} {name} {score} " in text
    assert "From 2 of its 4 boards" in text
    assert "Not counted: 2 late entries. This data has 17 submissions in all." in text
    assert "cy has since reached 16.000 µs, with a late entry" in text
    assert "5 records by 2 people took it from 80.000 µs" in text
    assert "The lead changed hands 4 times" in text
    assert "From 80.000 µs to 18.000 µs in 2 steps: 4.44× faster." in text
    assert "first_kernel" in text
    assert "late_kernel" not in text
    assert "3 of the top 3, and 0 of the other 9." in techniques.text
    assert "CUDA: 3 of the top 3, and 0 of the other 9." in text
    assert re.search(r"ada had it first, on Nov \d+, and 2 others followed, 1 within a week", text)
    assert re.search(r"bob's submission \d+ of Nov \d+ takes 19.000 µs. It is 4 lines of PyTorch", text)
    assert "2 <b>fast</b> 18.500 µs" in text
    page = page_of(reply)
    assert "default-src 'none'" in page
    assert len(re.findall(r'<img alt="[^"]+" src="data:image/png;base64,iVBOR', page)) == page.count(" src=") == 2

    monkeypatch.setattr(pictures, "_ROOM_FOR_TEXT", 1 << 40)
    without_charts = await chat.slash("recap", competition="595")
    assert "<img" not in page_of(without_charts)
    assert "to stay within the upload limit" in without_charts.text
    assert "Overall" not in text_of(without_charts)
    await chat.slash("recap", competition="597")
    assert "limit of 3 recaps" in (await chat.slash("recap", competition="597")).text


async def test_a_running_competition_a_group_and_no_index(world, chat):
    await nvfp4(world, FUTURE)

    running = await chat.slash("recap", competition="nvfp4", by=IDS["bob"], private=True)
    assert "the story so far" in running.text
    assert "**bob** leads with 10.000 µs" in running.text
    assert "Nothing from code is shown until the end." in text_of(running)
    assert "_kernel" not in text_of(running)

    unindexed = text_of(await chat.slash("recap", competition="595"))
    assert "first_kernel" in unindexed
    assert "Ideas, families and the shortest kernel are left out. This needs the index" in unindexed

    assert "group is empty" in (await chat.slash("recap", competition="595", group=True)).text
    await chat.slash("group join", by=IDS["bob"])
    own = await chat.slash("recap", competition="595", group=True)
    assert "**bob** led the group with 19.000 µs" in own.text
    assert "**bob** improved most: 2.11× faster" in own.text
    assert "1 person sent 2 entries" in own.text
    assert not re.search(r"\b(ada|cy|won)\b", text_of(own))
    assert {"nvfp4", "595"} <= {
        each["value"] for each in await chat.autocomplete("recap", "competition", competition="")
    }


async def test_the_command_line_writes_a_page_and_markdown_with_its_charts(world, tmp_path):
    await nvfp4(world)
    out = tmp_path / "out"

    outcome = await cli(tmp_path, "recap", "nvfp4", "--out", out, DATABASE_URL=world.reader_url)

    assert outcome.status == 0, outcome
    markdown = (out / "recap.md").read_text()
    assert "**ada** won with **18.000 µs**" in markdown
    assert "KernelBot's own database" in markdown
    (chart,) = re.findall(r"\]\((.+\.png)\)", markdown)
    assert {path.name for path in out.iterdir()} == {"recap.html", "recap.md", chart}


async def test_a_winning_file_that_is_shut_is_not_called_unreadable(world, chat):
    await world.problem()
    await world.problem(901, "running", FUTURE)
    await world.submit("ada", 10, code=cuda(name="sent_again"))
    await world.submit("ada", 10, 901, code=cuda(name="sent_again"))

    text = text_of(await chat.slash("recap", competition="595"))

    assert "The first place's code is left out, as it is not open or no kernel could be read in it." in text
    assert "CUDA" not in text


async def test_a_busy_worker_is_not_blamed_on_the_winning_file(world, chat, monkeypatch):
    await world.problem()
    await world.submit("ada", 10, code=cuda())
    await chat.start()

    async def busy(*_, **__):
        raise Busy

    with monkeypatch.context() as patch:
        patch.setattr(chat.client.services.worker, "call", busy)
        text = text_of(await chat.slash("recap", competition="595"))

    assert "The first place's code is left out. Too many are being made. Try again in a moment." in text
    assert "not open" not in text
    assert "lines of CUDA" in text_of(await chat.slash("recap", competition="595"))


async def test_a_first_entry_is_not_called_unbeaten_once_a_late_one_has_beaten_it(world, chat):
    for id_, deadline in [(1, PAST), (2, PAST), (3, FUTURE)]:
        await world.problem(id_, f"problem{id_}", deadline)
        await world.submit("ada", 10, id_, at=day(2))
    await world.submit("bob", 5, 2, at=day(40))

    unbeaten, beaten, running = [text_of(await chat.slash("recap", competition=id_)) for id_ in "123"]

    assert "Nothing beat the first entry, of Nov 2." in unbeaten
    assert "Nothing beat the first entry, of Nov 2, before entries closed." in beaten
    assert "Nothing has beaten the first entry, of Nov 2." in running


async def test_trimul_goes_by_that_name_however_it_is_asked_for(world, chat):
    await world.problem(496, "trimul")
    await world.submit("ada", 10, 496, at=day(-60))
    for typed in ("trimul", "BioML"):
        reply = await chat.slash("recap", competition=typed)
        assert reply.text.startswith("### TriMul · recap")
        assert "<title>TriMul: recap</title>" in page_of(reply)


async def test_each_part_that_includes_late_entries_says_so(world, chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is
    await world.problem()
    await world.submit("ada", 10, at=day(2), code=invented(1, 2))
    await world.submit("bob", 9, at=day(40), code=invented(1, 2, 3))

    reply = await chat.slash("recap", competition="595")

    parts = {part.partition("<")[0]: part for part in re.split("<h[23]>", page_of(reply))}
    saying_so = [heading for heading, part in parts.items() if "Late entries are included." in part]
    assert saying_so == ["What set the top apart", "Families of shared code", "The shortest fast kernel"]
    assert "From each person's best entry. Late entries are included." in text_of(reply)
    assert "bob and ada. The fastest takes 9.0000 µs (late)." in text_of(reply)
