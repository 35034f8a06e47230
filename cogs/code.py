"""/submission, /explain and /code."""

from discord import app_commands
from discord.ext import commands

from bot.core.model import LARGEST_ID
from bot.core.requests import Explain, FindCode, ShowSubmission
from bot.features.code.words import read_submission
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.visit import Visit
from cogs.support.client import KernelRank
from cogs.support.options import PRIVATE
from cogs.support.respond import respond
from cogs.support.submission_options import SUBMISSION, SubmissionOption
from cogs.support.visit import Interaction


class CodeCommands(commands.Cog):
    """The three views of one submission."""

    @app_commands.command(description="A kernel's source, once its competition has ended")
    @app_commands.rename(code_id="id")
    @app_commands.describe(code_id="A code id, or else a submission id", private=PRIVATE)
    async def code(
        self, interaction: Interaction, code_id: app_commands.Range[int, 0, LARGEST_ID], private: bool = False
    ) -> None:
        await respond(interaction, lambda visit: answer(FindCode(code_id), visit), private=private)

    @app_commands.command(description="One submission: its times, shape by shape, and whether it counts")
    @app_commands.rename(submission="id")
    @app_commands.describe(submission=SUBMISSION, private=PRIVATE)
    async def submission(self, interaction: Interaction, submission: SubmissionOption, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            pick = await read_submission(visit, submission)
            return await answer(ShowSubmission(pick.submission.id, pick.gpu_key), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="How a submission works: what it launches, and its rarest ideas")
    @app_commands.rename(submission="id")
    @app_commands.describe(submission=SUBMISSION, private=PRIVATE)
    async def explain(self, interaction: Interaction, submission: SubmissionOption, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            pick = await read_submission(visit, submission)
            return await answer(Explain(pick.submission.id, pick.gpu_key), visit)

        await respond(interaction, work, private=private)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(CodeCommands())
