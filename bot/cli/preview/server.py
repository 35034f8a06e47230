"""Serves the page on loopback, to this user's browser and to no other site."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from bot.cli.preview.commands import LARGEST_UPLOAD, TOO_LARGE
from bot.core.errors import SetupError

_STATIC = Path(__file__).with_name("static")
_ROOM_FOR_FIELDS = 2**16
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address is a secret
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@asynccontextmanager
async def serving(routes: Sequence[web.RouteDef], port: int) -> AsyncIterator[str]:
    """Gives the page's address. Its path is random, which keeps out the machine's other accounts."""
    page = web.Application(middlewares=[_explaining])
    page.add_routes([web.get("/", _index), web.static("/static", _STATIC), *routes])
    path = f"/{secrets.token_urlsafe(12)}/"
    site = web.Application(middlewares=[_only_from_the_page], client_max_size=LARGEST_UPLOAD + _ROOM_FOR_FIELDS)
    site.on_response_prepare.append(_add_headers)
    site.add_subapp(path, page)
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except (OSError, OverflowError) as error:
            raise SetupError(f"Cannot serve the preview ({error}). Try another --port.") from None
        yield f"http://127.0.0.1:{runner.addresses[0][1]}{path}"
    finally:
        await runner.cleanup()


async def _index(_request: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / "index.html")


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


@web.middleware
async def _only_from_the_page(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Host stops a name that was pointed at loopback, and Origin a request from another site."""
    own_origin = f"http://{request.host}"
    origin = request.headers.get("Origin", own_origin if request.method == "GET" else None)
    if request.host.partition(":")[0] not in ("127.0.0.1", "localhost") or origin != own_origin:
        raise web.HTTPForbidden(text="Open the address that `kernelrank preview` printed.")
    return await handler(request)


@web.middleware
async def _explaining(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except SetupError as error:
        return web.json_response({"mistake": str(error)})
    except web.HTTPRequestEntityTooLarge:
        return web.json_response({"mistake": TOO_LARGE}, status=413)
    except ValidationError:
        return web.json_response({"mistake": "The page sent something unreadable. Reload it."}, status=400)
