"""/search, /watch, /link and /group, as a client sends them."""

import pytest

from bot.services.index import index
from tests.loopback_discord import MANAGE_GUILD, place
from tests.world import FUTURE

MANAGER = place(permissions=MANAGE_GUILD)
BOTH_REMOVED = "This channel no longer follows **every running problem** and **{}**.\nNothing is announced here now."


@pytest.fixture(autouse=True)
async def field(world):
    await world.problem(gpus=("B200", "H100"))
    await world.problem(597, "nvfp4_gemm")
    await world.problem(901, "softmax", FUTURE)
    await world.submit("ada", 10, code='name="gemv"  # needle, no tma here\n')
    await world.submit("bob", 10, 597, code="# needle gemv\n")
    await world.submit(await world.person("8008", "Jo March"), 20, 595, "H100", code="# needle\n")


@pytest.fixture
def with_index(chat, monkeypatch):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)


async def followed(state):
    return await state.sql("SELECT array_agg(problem_id ORDER BY problem_id) FROM kernelrank.subscription")


async def test_search_reads_its_words_and_says_how(with_index, chat):
    everyone, took, could = ["ada", "bob", "Jo March"], "for the problem nvfp4_gemv", "`/search all 595`"
    for words, found, remark in [
        ("all", everyone, None),
        ('"all"', [], None),
        ("needle", everyone, None),
        ("tma", [], None),
        ('"tma"', ["ada"], None),
        ('name="gemv"', ["ada"], None),
        ("no tma here", ["ada"], None),
        ("gemv", ["ada", "bob"], could),
        ("needle gemv", ["ada", "Jo March"], took),
        ('"needle gemv"', ["bob"], None),
        ("needle gemv problem:597", ["bob"], None),
        ("595 all", ["ada", "Jo March"], took),
        ("needle 595 h100", ["Jo March"], '"h100" for a GPU'),
    ]:
        reply = await chat.typed(f"/search {words}")
        text = reply.text.replace("\\", "")
        assert (reply.ephemeral, [name for name in everyone if f"**{name}**" in text]) == (False, found), words
        assert remark in text if remark else "Took" not in text, words
    by_title, by_name = await chat.typed("/search shared memory"), await chat.typed("/search shared-memory")
    assert by_title.text.partition("\n")[2] == by_name.text.partition("\n")[2]
    assert (await chat.slash("search")).text == (await chat.typed("/search all")).text


async def test_the_first_suggestion_for_a_search_is_what_was_typed(with_index, chat):
    assert (await chat.suggest("search", "query", query=""))[0][1] == "all"
    for typed in ("tcgen", "tcgen05", "shared memory", '"tma"', "tma 595", "tl", "all", 'name="gemv"'):
        label, value = (await chat.suggest("search", "query", query=typed))[0]
        assert value == typed
        assert (await chat.slash("search", query=label)).text == (await chat.slash("search", query=value)).text
    assert await chat.suggest("search", "query", query="tma " * 30) == []


async def test_only_the_word_all_adds_or_removes_everything(chat, state):
    for words in ("595", "softmax", "all"):
        await chat.typed(f"/watch add {words}", where=MANAGER)
    assert await followed(state) == [595, 901, None]
    for words in ("595 597", "595 all", "al", "595 please", ",", "\u200b", "me"):
        for verb in ("add", "remove"):
            assert (await chat.typed(f"/watch {verb} {words}", where=MANAGER)).ephemeral, words
    with pytest.raises(ValueError, match="asks for"):
        await chat.typed("/watch remove")
    assert await followed(state) == [595, 901, None]

    await chat.typed("/watch remove 595", where=MANAGER)
    assert await followed(state) == [901, None]
    assert (await chat.typed("/watch remove ALL", where=MANAGER)).text == BOTH_REMOVED.format("softmax (901)")


async def test_an_older_client_may_still_leave_the_problem_out(chat, state):
    await chat.slash("watch add", where=MANAGER)
    await chat.typed("/watch add 595", where=MANAGER)
    assert await followed(state) == [595, None]
    assert (await chat.slash("watch remove", where=MANAGER)).text == BOTH_REMOVED.format("nvfp4\\_gemv (595)")


async def test_enter_alone_removes_nothing_unasked(chat):
    assert (await chat.suggest("watch add", "problem", problem=""))[0][1] == "all"
    assert "all" not in dict(await chat.suggest("watch remove", "problem", problem="")).values()
    assert (await chat.suggest("watch remove", "problem", problem="all"))[0][1] == "all"
    await chat.typed("/group add Jo March", where=MANAGER)
    assert [value for _, value in await chat.suggest("group remove", "user", user="Jo Marsh")] == ["Jo Marsh", "8008"]


async def test_a_name_may_have_spaces_and_a_second_is_not_ignored(chat):
    for command in ("link", "group add", "group remove"):
        assert '"bob" is one too many' in (await chat.typed(f"/{command} Jo March bob", where=MANAGER)).text
        assert "**Jo March**" in (await chat.typed(f"/{command} Jo March", where=MANAGER)).text
    assert "**Jo March** is overtaken" in (await chat.typed("/watch me")).text
