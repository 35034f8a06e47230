"""`kernelrank check`: tries everything that `run` needs, and changes no data."""

import asyncio
from argparse import Namespace
from collections.abc import AsyncIterator

import aiohttp
import discord

from bot.cli.run import BAD_TOKEN
from bot.cli.subcommand import run_with_settings
from bot.config import Settings
from bot.core.counted_boards import board_faults
from bot.core.errors import EXPLAINED, SetupError
from bot.core.model import Problem
from bot.core.text import counted
from bot.db.cluster import find_programs
from bot.db.leader import check_sessions
from bot.db.local import check_owner
from bot.db.pool import CONNECT_SECONDS, connect
from bot.db.state import MIGRATIONS, SETTING, check_state
from bot.runtime.logs import redact
from bot.sources.kernelbot.database import SourceDatabase
from bot.sources.kernelbot.schema import check_schema
from bot.sources.local import has_import
from bot.sources.site.source import check_site
from cogs.support.client import TO_POST

OK, WARNING, FAILED = "ok", "warning", "FAILED"
PERMISSIONS = TO_POST.value
_AUTHORIZE = "https://discord.com/oauth2/authorize?client_id="


def main(_arguments: Namespace) -> int:
    return run_with_settings(check)


async def check(settings: Settings) -> bool:
    """Prints a line for each finding, and returns whether nothing failed."""

    def say(level: str, text: str) -> None:
        print(f"{level:8}{redact(text, settings.secrets)}")

    say(OK, "The settings are valid.")
    passed = True
    for findings in (_privacy, _database, _state, _discord):
        try:
            async for level, text in findings(settings):
                say(level, text)
        except EXPLAINED as error:
            say(FAILED, str(error))
            passed = False
    return passed


async def _privacy(settings: Settings) -> AsyncIterator[tuple[str, str]]:
    if settings.privacy_url:
        yield OK, f"The privacy policy is given as {settings.privacy_url}"
    else:
        yield WARNING, "Discord requires a privacy policy. Publish docs/privacy.md, and set KERNELRANK_PRIVACY_URL."
    if settings.contact:
        yield OK, f"The contact is given as {settings.contact}"
    else:
        yield WARNING, "Discord requires a way to report problems. Set KERNELRANK_CONTACT, such as to an email address."


async def _database(settings: Settings) -> AsyncIterator[tuple[str, str]]:
    if settings.site_url or settings.database_url is None:
        for fault in board_faults(settings.competitions):
            yield WARNING, fault
    if settings.site_url:
        problem_count = await check_site(settings, settings.site_url)
        yield OK, f"{settings.site_url} lists {counted(problem_count, 'public problem')}."
        return
    if settings.database_url is None:
        yield OK, await _local_data(settings)
        return
    source = SourceDatabase(settings.database_url)
    try:
        warnings = await check_schema(source)
        rows = await source.fetch("problems")
        problems = {row["id"]: Problem(row["id"], row["name"], None, tuple(row["gpus"])) for row in rows}
    finally:
        await source.close()
    yield (OK, f"The database has every column needed, and the role may read them. Public problems: {len(problems)}.")
    unknown = sorted(set(settings.withhold_code) - set(problems))
    if unknown:
        warnings.append(
            f"KERNELRANK_WITHHOLD_CODE lists {', '.join(map(str, unknown))}, which no public problem has as its id."
        )
    warnings += board_faults(settings.competitions, list(problems.values()))
    for warning in warnings:
        yield WARNING, warning


async def _local_data(settings: Settings) -> str:
    if settings.state_url and await has_import(settings.state_url, SETTING):
        return f"No DATABASE_URL: the bot will use imported data, of which {SETTING} has some."
    return f"No DATABASE_URL: the bot will use imported or demo data, with PostgreSQL from {find_programs()}."


async def _state(settings: Settings) -> AsyncIterator[tuple[str, str]]:
    if settings.state_url:
        async with connect(settings.state_url, SETTING) as connection, asyncio.timeout(CONNECT_SECONDS):
            version = await check_state(connection)
        await check_sessions(settings.state_url, SETTING)
        yield (
            OK,
            f"The state database is at version {version} of {len(MIGRATIONS)}; `run` applies any that are missing.",
        )
        return
    try:
        find_programs()
    except SetupError:
        yield WARNING, f"/watch and /link will be off. Set {SETTING}, or install PostgreSQL."
    else:
        check_owner(settings.home)
        yield OK, f"Subscriptions and links will be kept under {settings.home}."


async def _discord(settings: Settings) -> AsyncIterator[tuple[str, str]]:
    try:
        async with discord.Client(intents=discord.Intents(guilds=True)) as client, asyncio.timeout(30):
            await client.login(settings.require_token())
            application = client.application
    except discord.LoginFailure:
        raise SetupError(BAD_TOKEN) from None
    except (OSError, aiohttp.ClientError, discord.HTTPException) as error:
        raise SetupError(f"Cannot reach Discord ({type(error).__name__}). Check the network, and try again.") from None
    assert application is not None
    yield OK, f"The token is that of {application.name}."
    if application.interactions_endpoint_url:
        raise SetupError("The application has an Interactions Endpoint URL, so no command reaches the bot. Clear it.")
    yield (
        OK,
        f"Add it to a server: {_AUTHORIZE}{application.id}&scope=bot+applications.commands&permissions={PERMISSIONS}",
    )
    if application.user_integration_config is None:
        yield WARNING, "User Install is off. Turn it on, on the application's Installation page."
    else:
        yield (OK, f"Add it to an account: {_AUTHORIZE}{application.id}&scope=applications.commands&integration_type=1")
