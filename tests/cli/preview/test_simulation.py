"""The preview and `ask`: their own state, their viewers, and typed commands."""

import asyncio
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import pytest

from bot.cli.preview.simulation import showing, simulated_server, simulation
from bot.config import Settings
from bot.core.errors import SetupError
from tests.helpers import until
from tests.world import FUTURE


@asynccontextmanager
async def previewing(home, **settings):
    async with (
        simulated_server(Settings(home, poll_seconds=0.1, **settings)) as (_, viewers, channel),
        showing(viewers, channel),
    ):
        yield viewers, channel


async def test_the_demo_moves_once_it_is_watched_and_only_the_watcher_gets_dms(tmp_path):
    async with previewing(tmp_path) as ((viewer, rival, _), channel):
        (reply,) = await viewer.run(channel, "/watch add")
        assert abs(reply.created_at - datetime.now(UTC)) < timedelta(minutes=5)
        await viewer.run(channel, "/watch me")
        await until(lambda: any("record" in each.content for each in rival.sees(channel) if each.id > reply.id))
        await until(lambda: viewer.sees(None))
        assert rival.sees(None) == []


async def test_a_reply_waits_for_no_idle_timer(tmp_path):
    async with simulation(Settings(tmp_path)) as (_, viewer, channel):
        fired = asyncio.Event()

        async def on_interaction(_):
            asyncio.get_running_loop().call_later(45, fired.set)

        viewer.bot.add_listener(on_interaction)
        assert await viewer.run(channel, "/problems")
        assert await viewer.suggestions(channel, ("top", {}), "problem", "")
        assert not fired.is_set()


async def test_on_a_hosts_databases_it_keeps_its_own_state_and_is_nobody(world, state, tmp_path):
    await world.problem(700, "only_here", FUTURE)
    await world.submit("🚀 fast math", 10, 700)
    await world.submit("bob", 20, 700)
    settings = {"database_url": world.reader_url, "state_url": state.url}
    async with previewing(tmp_path, **settings) as (viewers, channel):
        viewer = viewers[0]
        assert [each.persona.competitor_id for each in viewers] == [None] * 3
        welcome = channel.last_message.content
        assert ("700" in welcome, "595" in welcome, "moves" in welcome) == (True, False, False)

        async def text(line):
            (reply,) = await viewer.run(channel, line)
            return "".join((reply.content, *(embed.description for embed in reply.embeds)))

        assert "no submissions" in await text("/profile me")
        for line in ("/profile 🚀 fast math", "/progress 🚀 fast math 700", "/progress 700 🚀 fast math"):
            assert (await text(line)).startswith("### 🚀 fast math")
        assert 'No competitor is called "no such one"' in await text("/profile no such one")
        assert "weekly digest of the top 10" in await text("/watch add Weekly")
        assert "now means **bob**" in await text("/link bob")
        with pytest.raises(SetupError, match="Write it as"):
            await text("/problems now")

    async with previewing(tmp_path, **settings) as ((viewer, *_), channel):
        assert f"<#{channel.id}>" in await text("/watch list")
    assert await state.sql("SELECT to_regnamespace('kernelrank')") is None
    assert await world.sql("SELECT count(*) FROM submission") == 2


async def test_ask_takes_values_in_order_and_whatever_a_client_sends_and_the_page_only_that(tmp_path):
    async with simulation(Settings(tmp_path)) as (_, viewer, channel):

        async def text(line):
            (reply,) = await viewer.run(channel, line)
            assert not reply.flags.ephemeral, (line, reply.content)
            return reply.content

        for line, named in [
            ("/top trimul H100 yes", "/top problem:trimul gpu:H100 all_submissions:True"),
            ("/standings nvfp4 deadline me", "/standings competition:nvfp4 at:deadline around:me"),
            ("/submissions", "/submissions user:me"),
            ("/submissions problem:595", "/submissions user:me problem:595"),
            ("/top 595 me", "/top problem:595 around:me"),
            ("/standings nvfp4 gau.nernst", "/standings competition:nvfp4 around:gau.nernst"),
            ("/progress 595 gau.nernst vs me", "/progress user:gau.nernst problem:595 vs:me"),
        ]:
            assert await text(line) == await text(named), line

        assert (await viewer.send(channel, "/top 595 me")).content == await text("/top 595 around:me")
        assert '"yes"' in (await viewer.send(channel, "/top trimul H100 yes")).content
        assert "Write it as" in (await viewer.send(channel, "/watch remove")).content
