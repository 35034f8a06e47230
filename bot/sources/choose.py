"""The one place that decides where results come from."""

from bot.config import Settings
from bot.core.errors import Busy, SetupError, Unavailable
from bot.db.cluster import find_programs
from bot.db.own import OwnDatabases
from bot.sources.local import LocalSource, find_import
from bot.sources.results_source import ResultsSource


async def choose_source(settings: Settings, own: OwnDatabases) -> ResultsSource:
    """KernelBot's database or the site, if a setting names it; or else imported data; or else the demo."""
    if settings.database_url:
        return ResultsSource(settings, settings.database_url)
    if settings.site_url:
        from bot.sources.site.source import SiteSource  # which is slow to import

        return await SiteSource.of(settings, settings.site_url, own)
    if own.url and await _holds_the_import(own):
        return ResultsSource(settings, own.url)
    return LocalSource(settings, await own.private_server())


async def _holds_the_import(own: OwnDatabases) -> bool:
    """Whether to read the host's own database. With no server programs, as under Compose, there is no other."""
    try:
        has_import = await find_import(own) == own.url
    except (Unavailable, Busy):
        return not _has_server_programs()
    if not has_import and not _has_server_programs():
        raise SetupError(
            "There are no results to show. Set KERNELRANK_SITE_URL or DATABASE_URL, "
            'or run `kernelrank import nvfp4 --into "$KERNELRANK_STATE_URL"`.'
        )
    return has_import


def _has_server_programs() -> bool:
    try:
        return bool(find_programs())
    except SetupError:
        return False
