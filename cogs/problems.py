"""/problems, /problem, /stats, /export and /help."""

import asyncio

from discord import app_commands
from discord.ext import commands

from bot.core.errors import Busy, Mistake
from bot.core.export import export_rows
from bot.core.model import short_key
from bot.core.requests import DESCRIPTION, REFERENCE, About, ProblemFile, Problems
from bot.features.export.reply import csv_export
from bot.features.help.examples import examples_from
from bot.features.help.reply import help_page
from bot.features.problems.reply import about, description_file, problem_list, starter_file, stats
from bot.render.contact import with_contact
from bot.render.reply import Reply
from bot.services.answers import answer
from bot.services.typed import read_problem
from bot.services.visit import GONE, Visit
from cogs.support.client import KernelRank
from cogs.support.lines import ProblemLine
from cogs.support.options import PRIVATE, PROBLEM
from cogs.support.respond import respond
from cogs.support.visit import Interaction


class ProblemCommands(commands.Cog):
    @app_commands.command(description="Every problem, running ones first")
    @app_commands.describe(private=PRIVATE)
    async def problems(self, interaction: Interaction, private: bool = False) -> None:
        await respond(interaction, lambda visit: answer(Problems(), visit), private=private)

    @app_commands.command(description="A problem's task, shapes, leaders and starter code")
    @app_commands.describe(problem=PROBLEM, private=PRIVATE)
    async def problem(self, interaction: Interaction, problem: ProblemLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            return await answer(About(read_problem(visit, problem).problem.id), visit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="How many submissions, people and runs a problem has")
    @app_commands.describe(problem=PROBLEM, private=PRIVATE)
    async def stats(self, interaction: Interaction, problem: ProblemLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            return stats(read_problem(visit, problem))

        await respond(interaction, work, private=private)

    @app_commands.command(description="A problem's results as CSV, without code")
    @app_commands.describe(problem=PROBLEM, private=PRIVATE)
    async def export(self, interaction: Interaction, problem: ProblemLine, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            results = read_problem(visit, problem)
            if visit.services.export_slots.locked():
                raise Busy
            visit.services.exports.spend(visit.user_id)
            async with visit.services.export_slots:
                if (file_names := await visit.source.file_names(results.problem.id)) is None:
                    raise Mistake(GONE)
                rows = export_rows(results, file_names)
                if results.problem.keeps_code_shut(visit.now):
                    rows = (row._replace(code_id=None) for row in rows)
                return await asyncio.to_thread(csv_export, results.problem, rows, interaction.filesize_limit)

        await respond(interaction, work, private=private)

    @app_commands.command(description="The commands, with examples, and the ranking rule")
    @app_commands.describe(private=PRIVATE)
    async def help(self, interaction: Interaction, private: bool = False) -> None:
        async def work(visit: Visit) -> Reply:
            settings = visit.services.settings
            return with_contact(help_page(examples_from(visit.snapshot, visit.now, settings.withhold_code)), settings)

        await respond(interaction, work, private=private, needs_results=False)


@answer.register
async def _problems(request: Problems, visit: Visit) -> Reply:
    return problem_list(request, visit.snapshot.problems, visit.now)


@answer.register
async def _about(request: About, visit: Visit) -> Reply:
    return about(visit.results(request.problem_id), visit.now)


@answer.register
async def _problem_file(request: ProblemFile, visit: Visit) -> Reply:
    problem = visit.results(request.problem_id).problem
    if request.kind == DESCRIPTION:
        return description_file(problem)
    for language, source in (await visit.source.problem_files(problem.id)).items():
        if source is not None and request.kind == (REFERENCE if language is None else short_key(language)):
            return starter_file(problem, language, source)
    raise Mistake(GONE)


async def setup(bot: KernelRank) -> None:
    await bot.add_cog(ProblemCommands())
