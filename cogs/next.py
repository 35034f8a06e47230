"""/next"""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.core.errors import Mistake
from bot.features.next.answers import answer_upload
from bot.features.next.upload import LIMIT, check_size
from bot.features.next.words import next_request
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.delivery import DROPPED
from cogs.support.lines import BoardLine
from cogs.support.options import GPU, PROBLEM_AND_GPU, GpuOption
from cogs.support.respond import respond
from cogs.support.visit import Interaction

_FETCH_SECONDS = 10


class NextCog(commands.Cog):
    @app_commands.command(name="next", description="What to try next, from faster entries. Only you see it")
    @app_commands.describe(
        problem=PROBLEM_AND_GPU,
        file=f"Your .py file, up to {LIMIT}; it is never run or kept. By default, your best entry",
        gpu=GPU,
    )
    async def what_next(
        self,
        interaction: Interaction,
        problem: BoardLine,
        file: discord.Attachment | None = None,
        gpu: GpuOption | None = None,
    ) -> None:
        async def work(visit: Visit) -> Reply:
            request = next_request(visit, problem, gpu)
            if file is None:
                return await answer(request, visit)
            visit.services.code_reads.spend(visit.user_id)
            return await answer_upload(request, await _fetch(file), visit)

        await respond(interaction, work, private=True)


async def _fetch(file: discord.Attachment) -> bytes:
    """From the address that Discord gave for it. A failure is not logged, since that address opens the file."""
    check_size(file.size)
    try:
        async with asyncio.timeout(_FETCH_SECONDS):
            return await file.read()
    except (discord.HTTPException, *DROPPED):
        raise Mistake("Discord did not hand over that file. Attach it again.") from None


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(NextCog())
