"""The first release's /problems, /problem, /stats and /export, whose replies were made in one step."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from bot.core.export import ExportRow
from bot.core.model import Problem
from bot.core.requests import Problems
from bot.core.results import Results
from bot.features.export.csv_file import write_csv
from bot.features.export.reply import export_reply
from bot.features.problems.about_reply import about_reply, document_reply
from bot.features.problems.answers import description_of, list_of, overview_of, starter_of, stats_of
from bot.features.problems.list_reply import list_reply
from bot.features.problems.stats_reply import stats_reply
from bot.render.reply import Reply
from cogs.export import ExportCommands
from cogs.help import HelpCommands
from cogs.problems import CatalogCommands


class ProblemCommands(CatalogCommands, ExportCommands, HelpCommands):
    """The five commands that were one cog."""


def problem_list(request: Problems, problems: Sequence[Problem], now: datetime) -> Reply:
    return list_reply(list_of(request, problems, now))


def about(results: Results, now: datetime) -> Reply:
    return about_reply(overview_of(results, now))


def description_file(problem: Problem) -> Reply:
    return document_reply(description_of(problem))


def starter_file(problem: Problem, language: str | None, source: str) -> Reply:
    return document_reply(starter_of(problem, language, source))


def stats(results: Results) -> Reply:
    return stats_reply(stats_of(results))


def csv_export(problem: Problem, rows: Iterable[ExportRow], size_limit: int) -> Reply:
    return export_reply(write_csv(problem, rows, size_limit))
