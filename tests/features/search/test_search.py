"""/search."""

import asyncio

import pytest

from bot.services.index import index, store
from tests.sample_kernels import cuda
from tests.world import FUTURE


@pytest.fixture(autouse=True)
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.mark.parametrize("is_shut_meanwhile", [False, True])
async def test_a_line_that_is_shut_during_a_slow_search_is_not_posted(world, chat, monkeypatch, is_shut_meanwhile):
    await world.problem()
    await world.submit("ada", 10, code=cuda(shuffle=True))
    excerpts = store.Reader.excerpts

    async def slow_excerpts(*arguments):
        found = await excerpts(*arguments)
        if is_shut_meanwhile:
            await world.move_deadline(595, FUTURE)
        await asyncio.sleep(0.6)  # longer than the rule's answer is taken to hold
        return found

    monkeypatch.setattr(store.Reader, "excerpts", slow_excerpts)
    reply = await chat.slash("search", query="__shfl")

    assert ("__shfl_down_sync" in reply.text) != is_shut_meanwhile
    assert reply.text.startswith("That code was shut") == reply.ephemeral == is_shut_meanwhile
