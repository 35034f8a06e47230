"""The health endpoint: 200 while commands can arrive and the data is fresh, and 503 otherwise."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.config import Settings
from bot.core.errors import SetupError
from cogs.support.client import KernelRank


@asynccontextmanager
async def health_endpoint(bot: KernelRank, settings: Settings) -> AsyncIterator[None]:
    """Serves the endpoint while the block lasts, if a port is set."""
    if settings.health_port is None:
        yield
        return

    async def report(_request: web.Request) -> web.Response:
        feed = bot.services.feed
        if feed.is_loading:
            data = "loading"
        elif feed.is_stale:
            data = "stale"
        else:
            data = "fresh"
        is_healthy = bot.is_connected and not bot.commands_refused and data == "fresh"
        age = None if data == "loading" else feed.age
        body = {
            "healthy": is_healthy,
            "gateway": "connected" if bot.is_connected else "disconnected",
            "commands": "refused" if bot.commands_refused else "ok",
            "data": data,
            "data_age_seconds": None if age is None else round(age, 1),
            "problems_behind": sorted(feed.problems_behind),
        }
        return web.json_response(body, status=200 if is_healthy else 503)

    app = web.Application()
    app.add_routes(web.get(path, report) for path in ("/", "/health", "/healthz"))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.health_host, settings.health_port).start()
        except OSError as error:
            raise SetupError(
                f"Cannot listen for health checks ({error.strerror}). Change KERNELRANK_HEALTH_PORT."
            ) from None
        yield
    finally:
        await runner.cleanup()
