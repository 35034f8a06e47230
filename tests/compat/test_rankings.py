from pkgutil import resolve_name as released

import discord
from discord.ext import commands

from bot.core.requests import Profile, Progress, Records, Top
from tests.builders import Sent, person, snapshot_of
from tests.world import day

ADA, BOB = person("ada"), person("bob")


def test_the_replies_take_their_released_arguments():
    snapshot = snapshot_of([Sent(BOB, 2, day(1)), Sent(ADA, 1, day(2))])
    results = snapshot.results[595]
    (board,) = results.boards

    top = released("bot.render.top:top")(Top(595, board.key), board, [board], day(3), BOB, None)
    assert "You are **#2** with 2.0000 s" in top.text
    assert released("bot.render.top:ranking_table")(board, board.ranking().places(), 1, BOB) in top.text
    progress = released("bot.render.progress:progress")(Progress(595, board.key, ADA.key), board, [board], [ADA])
    assert "**#1** of 2" in progress.text
    records = released("bot.render.records:records")(Records(595, board.key), board, results, day(3))
    assert "2 records by 2 people" in records.text
    assert "🥈×1" in released("bot.render.profile:profile")(Profile(BOB.key), snapshot, BOB).text


def test_each_module_keeps_its_own_page_size():
    modules = ("top", "progress", "records", "profile")
    assert [released(f"bot.render.{module}:PAGE_SIZE") for module in modules] == [20, 10, 15, 20]


async def test_the_released_extension_adds_all_four_commands():
    bot = commands.Bot("!", intents=discord.Intents.none())
    await bot.load_extension("cogs.rankings")
    assert {command.name for command in bot.tree.get_commands()} == {"top", "progress", "records", "profile"}
    assert isinstance(bot.get_cog("Rankings"), released("cogs.rankings:Rankings"))
