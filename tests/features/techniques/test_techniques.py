"""/techniques."""

import pytest

from bot.services.index import index
from tests.helpers import hits, rows
from tests.sample_field import submit_field
from tests.sample_kernels import cuda


@pytest.fixture(autouse=True)
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.fixture
async def field(world):
    await submit_field(world)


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
