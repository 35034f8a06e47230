"""A reply gets through when connections drop, permissions are missing, or everyone asks at once."""

import asyncio
import random
import re

import pytest
from aiohttp import web
from tenacity import wait_none

from bot.core.errors import Busy
from bot.core.text import length
from bot.render.plain import unboxed
from bot.render.reply import MESSAGE_LIMIT, Reply
from bot.services import admission
from cogs.support import delivery as message
from cogs.support import respond
from cogs.support.visit import DiscordVisit
from tests.helpers import rows, until
from tests.loopback_discord import POST_WITH_FILES, place

EMBED_LINKS, ATTACH_FILES = 1 << 14, 1 << 15


@pytest.fixture(autouse=True)
async def results(world):
    await world.problem()
    await world.submit("ada", 20)
    await world.submit("ada", 10)


def drop(chat, is_dropped, *, times, after_effect=False):
    """Closes the connection in place of answering. Returns the list of those requests."""
    serve, dropped = chat._serve, []

    async def serve_or_drop(request):
        if len(dropped) == times or not is_dropped(request):
            return await serve(request)
        dropped.append(request)
        if after_effect:
            await serve(request)
        request.transport.close()
        return web.Response()

    chat._serve = serve_or_drop
    return dropped


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(message._try_again.retry, "wait", wait_none())


@pytest.mark.parametrize(("method", "quick_upload"), [("POST", 0), ("PATCH", 0), ("POST", message.QUICK_UPLOAD)])
async def test_a_dropped_connection_does_not_leave_a_reply_thinking(chat, monkeypatch, method, quick_upload):
    monkeypatch.setattr(message, "QUICK_UPLOAD", quick_upload)
    monkeypatch.setattr(respond, "_GRACE_SECONDS", 2)
    await chat.slash("code", id=1)
    dropped = drop(chat, lambda request: request.method == method, times=3)
    reply = await chat.slash("code", id=1)
    assert (len(dropped), list(reply.files.values())) == (3, [b"# kernel 0\n"])


@pytest.mark.parametrize(("size", "methods"), [(0, ["POST"]), (1, ["POST", "PATCH"])], ids=["small", "large"])
async def test_only_a_small_file_goes_with_the_first_response(world, chat, monkeypatch, size, methods):
    monkeypatch.setattr(respond, "_GRACE_SECONDS", 2)
    code = b"#" * (message.QUICK_UPLOAD + size)
    code_id = await world.sql("SELECT code_id FROM submission WHERE id = $1", await world.submit("bob", 5, code=code))
    await chat.slash("code", id=code_id)
    sent = []
    drop(chat, lambda request: sent.append(request.method), times=1)
    assert list((await chat.slash("code", id=code_id)).files.values()) == [code]
    assert sent == methods


async def test_a_connection_dropped_after_discord_took_the_acknowledgement(chat):
    await chat.start()
    drop(chat, lambda request: request.method == "POST", times=1, after_effect=True)
    assert (await chat.slash("code", id=1)).files
    assert chat.violations.pop() == "acknowledged twice"


async def test_if_no_upload_gets_through_the_text_does(chat):
    await chat.start()
    drop(chat, lambda request: request.content_type == "multipart/form-data", times=99)
    reply = await chat.slash("progress", user="ada", problem="595")
    assert (len(rows(reply)), reply.files) == (2, {})
    assert "could not be uploaded" in reply.text


async def test_without_attach_files_replies_carry_their_text(chat):
    where = place(app_permissions=POST_WITH_FILES & ~ATTACH_FILES)
    for name, options in (("progress", {"user": "ada", "problem": "595"}), ("code", {"id": 1})):
        whole, bare = await chat.slash(name, **options), await chat.slash(name, where=where, **options)
        assert (bool(whole.files), bare.files) == (True, {})
        assert bare.text.startswith(whole.text)
        assert "needs the Attach Files permission" in bare.text
    assert "Attach Files" not in (await chat.slash("top", problem="595", where=where)).text


@pytest.mark.parametrize("private", [True, False])
async def test_without_embed_links_replies_carry_their_text(chat, private, monkeypatch):
    long = Reply([f"Line {number} of a long reply." for number in range(130)], boxed=True)
    monkeypatch.setattr("bot.features.problems.stats_reply.stats_reply", lambda *_, **__: long)
    whole, serve, bodies = await chat.slash("stats", problem="595"), chat._serve, []

    async def record(request):
        body = await request.json()
        bodies.append(body.get("data", body))
        return await serve(request)

    chat._serve = record
    await chat.slash("stats", problem="595", private=private, where=place(app_permissions=0))
    await until(lambda: not chat.client._in_flight)
    sent = [body for body in bodies if body.get("content")]
    assert len(sent) > 1
    assert "\n".join(body["content"] for body in sent).split() == whole.text.split()
    assert not any(body.get("embeds") for body in bodies)
    assert bool(bodies[0].get("flags")) == bool(bodies[-1].get("flags")) == private


@pytest.mark.parametrize("seed", range(20))
def test_any_embed_fits_in_messages_with_nothing_lost_and_no_code_block_left_open(seed):
    rng = random.Random(seed)
    lines = [rng.choice("a🚀") * rng.choice((0, 30, 200, 1000)) for _ in range(12)]
    reply = Reply([rng.choice((line, f"```\n{line}\n{line}\n```")) for line in lines], boxed=True, labels=["x" * 300])
    pages = unboxed(reply)
    assert all(length(page.text) <= MESSAGE_LIMIT and page.text.count("```") % 2 == 0 for page in pages)
    assert re.sub(r"[`\sx#-]", "", "".join(page.text for page in pages)) == re.sub(r"[`\s]", "", reply.embed)


@pytest.fixture
def built(monkeypatch):
    """The commands whose replies were built, in order."""
    names = []

    def visit(interaction, *others):
        names.append(interaction.command.name)
        return DiscordVisit(interaction, *others)

    monkeypatch.setattr("cogs.support.respond.DiscordVisit", visit)
    return names


@pytest.fixture
def all_costly(monkeypatch):
    monkeypatch.setattr(admission, "CHEAP_SECONDS", 0)


async def held_up(chat, *asking):
    """Sends commands while it is nobody's turn, and returns once they have all been acknowledged."""
    await chat.slash("problems")
    turns = chat.client.services.admission._turns
    await turns.take("a slow reply")
    tasks = [asyncio.create_task(each) for each in asking]
    await until(lambda: sum(r.placeholder for r in chat._replies.values()) + sum(t.done() for t in tasks) == len(tasks))
    turns.release()
    return await asyncio.gather(*tasks)


async def test_a_burst_is_acknowledged_first_and_other_commands_pass_it(chat, built, all_costly):
    await held_up(chat, *(chat.slash("records", problem="595") for _ in range(30)), chat.slash("profile"))
    assert sorted(built) == ["problems", "profile", *["records"] * 30]
    assert built.index("profile") <= 2


async def test_excess_is_turned_away_with_a_plain_message(chat, monkeypatch, all_costly):
    monkeypatch.setattr(admission, "MOST_OF_A_KIND", 3)
    replies = await held_up(chat, *(chat.slash("stats", problem="595") for _ in range(5)), chat.slash("problems"))
    assert ["Too many requests" in reply.text for reply in replies] == [False, False, False, True, True, False]


async def test_a_kind_skips_the_line_for_as_long_as_it_is_cheap(monkeypatch):
    gate, clock = admission.Admission(), [0.0]
    monkeypatch.setattr(admission, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(admission, "MOST_OF_A_KIND", 1)

    async def build(seconds):
        async with gate.building("/top"):
            clock[0] += seconds

    async def refused_of_ten(seconds):
        outcomes = await asyncio.gather(*(build(seconds) for _ in range(10)), return_exceptions=True)
        return sum(isinstance(outcome, Busy) for outcome in outcomes)

    assert await refused_of_ten(0.0002) == 0
    await build(0.5)  # one pause changes nothing
    assert await refused_of_ten(0.0002) == 0
    assert await refused_of_ten(0.002) == await refused_of_ten(0.002) == 0  # not cheap, but ten fit in a round
    assert await refused_of_ten(0.5) == 6  # two find out, one takes the turn, one waits


async def test_expired_work_is_not_done(chat, built, all_costly, caplog):
    caplog.set_level("INFO")
    await chat.slash("problems")
    turns = chat.client.services.admission._turns
    await turns.take("a slow reply")
    chat.fail("POST interactions", 404, code=10062)
    await chat.slash("records", problem="595")
    await until(lambda: "ms expired" in caplog.text)
    turns.release()
    assert rows(await chat.slash("top", problem="595"))
    await until(lambda: not chat.client._in_flight)
    assert (built, chat.client.services.admission.unacknowledged) == (["problems", "top"], {})


async def test_past_what_can_be_acknowledged_in_time_the_rest_are_told_to_try_again(chat, monkeypatch, caplog):
    caplog.set_level("INFO")
    await chat.slash("problems")
    await until(lambda: not chat.client._in_flight)
    monkeypatch.setattr(admission, "MOST_UNACKNOWLEDGED", 1)
    slow = chat.fail("POST interactions", None)
    first = asyncio.create_task(chat.slash("top", problem="595"))
    await until(lambda: slow.hits)
    second = await chat.slash("top", problem="595")
    assert ("Try again in a moment" in second.text, second.ephemeral) == (True, True)
    await until(lambda: "ms swamped" in caplog.text)
    slow.released.set()
    assert rows(await first)
    await until(lambda: not chat.client._in_flight)
    assert rows(await chat.slash("top", problem="595"))
