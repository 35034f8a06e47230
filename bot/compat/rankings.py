"""The first release's /top, /progress, /records and /profile, with its arguments."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.core.board import Board
from bot.core.model import Person, Place
from bot.core.requests import Profile, Progress, Records, Top
from bot.core.results import Results
from bot.core.shown import RankedEntry
from bot.core.snapshot import Snapshot
from bot.features.profile.page import profile_page
from bot.features.profile.reply import profile_reply
from bot.features.progress.page import progress_page
from bot.features.progress.reply import progress_reply
from bot.features.records.page import records_page
from bot.features.records.reply import records_reply
from bot.features.top.page import top_page
from bot.features.top.reply import top_reply
from bot.render import ranking_table as tables
from bot.render.reply import Reply
from bot.services.answers import load_features
from cogs.profile import ProfileCommand
from cogs.progress import ProgressCommand
from cogs.records import RecordsCommand
from cogs.support.client import KernelRank
from cogs.top import TopCommand


class Rankings(TopCommand, ProgressCommand, RecordsCommand, ProfileCommand):
    """The four commands in one cog."""


async def setup(bot: KernelRank) -> None:
    """Adds the four commands to a bot that does not have them."""
    load_features()
    await bot.add_cog(Rankings())


def top(
    request: Top, board: Board, boards: Sequence[Board], now: datetime, me: Person | None, around: Person | None
) -> Reply:
    """/top's reply."""
    return top_reply(top_page(request, board, boards, now, me, around))


def ranking_table(board: Board, places: Sequence[Place], best: float, marked: Person | None = None) -> str:
    """The table of these places."""
    return tables.ranking_table([RankedEntry.at(place, board.problem) for place in places], best, marked)


def progress(request: Progress, board: Board, boards: Sequence[Board], people: Sequence[Person]) -> Reply:
    """/progress's reply."""
    return progress_reply(progress_page(request, board, boards, people))


def records(request: Records, board: Board, results: Results, now: datetime) -> Reply:
    """/records's reply."""
    return records_reply(records_page(request, board, results, now))


def profile(request: Profile, snapshot: Snapshot, person: Person) -> Reply:
    """/profile's reply."""
    return profile_reply(profile_page(request, snapshot, person, datetime.now(UTC)))
