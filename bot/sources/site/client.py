"""A typed client of the site's API. It decides nothing about what to ask, or when."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import TypeAlias, TypeVar

import aiohttp
from pydantic import ValidationError

from bot.core.errors import Unavailable
from bot.sources.site.replies import (
    Envelope,
    Leaderboard,
    ProblemSummaries,
    ProblemSummary,
    SiteResult,
    SiteUser,
    SiteUsers,
    Trend,
)

T = TypeVar("T")
# Held around each request, which is about this problem or about none.
Turn: TypeAlias = Callable[[int | None], AbstractAsyncContextManager[object]]

LARGEST_BODY = 32 << 20
MOST_USERS = 100  # in one answer; there is no second page
MOST_IDS = 120  # in one request: at 21 digits and a comma each, the URL stays well under the site's 4,000 bytes
_LONGEST_RETRY_AFTER = 86_400


class SiteFailure(Unavailable):
    """A request got no usable answer. `retry_after` is the wait that the site asked for, in seconds."""

    def __init__(self, route: str, reason: str, retry_after: float = 0) -> None:
        super().__init__(f"/api/{route} {reason}.")
        self.retry_after = retry_after


class SiteClient:
    """Has a method for each route, which waits for its turn and may raise SiteFailure."""

    def __init__(self, url: str, turn: Turn, timeout: float) -> None:
        self._url = url
        self._turn = turn
        self._timeout = timeout
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": f"kernelrank/{version('kernelrank')}", "Accept": "application/json"},
            timeout=aiohttp.ClientTimeout(timeout),
            cookie_jar=aiohttp.DummyCookieJar(),
            connector=aiohttp.TCPConnector(force_close=True),  # an idle connection would hold one of two workers
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def public_problems(self) -> list[ProblemSummary]:
        """Lists the public problems.

        The site serves closed problems to anyone, and only this route tells them apart.
        """
        summaries = await self._get(Envelope[ProblemSummaries], None, "leaderboard-summaries")
        return [each for each in summaries.leaderboards if each.visibility == "public"]

    async def leaderboard(self, problem_id: int) -> Leaderboard:
        """A problem's details, and its ranking on each GPU."""
        return await self._get(Envelope[Leaderboard], problem_id, f"leaderboard/{problem_id}")

    async def users(self, problem_id: int, containing: str) -> list[SiteUser]:
        """The first of a problem's people whose names contain a text."""
        query = {"limit": str(MOST_USERS)} | ({"q": containing} if containing else {})
        return (await self._get(Envelope[SiteUsers], problem_id, f"leaderboard/{problem_id}/users", **query)).users

    async def histories(self, problem_id: int, user_ids: Sequence[str]) -> list[SiteResult]:
        """Every result of these people on a problem."""
        return await self._points(problem_id, "user_trend", user_id=",".join(user_ids))

    async def records(self, problem_id: int) -> list[SiteResult]:
        """The results that were a problem's fastest in their time."""
        return await self._points(problem_id, "fastest_trend")

    async def _points(self, problem_id: int, route: str, **query: str) -> list[SiteResult]:
        trend = await self._get(Envelope[Trend], problem_id, f"leaderboard/{problem_id}/{route}", **query)
        return [point for on_gpu in trend.time_series.values() for series in on_gpu.values() for point in series]

    async def _get(self, shape: type[Envelope[T]], problem_id: int | None, route: str, **query: str) -> T:
        async with self._turn(problem_id):
            try:
                body = await self._download(route, query)
                return (await asyncio.to_thread(shape.model_validate_json, body)).data
            except TimeoutError:
                raise SiteFailure(route, f"gave no answer in {self._timeout:g} s") from None
            except (aiohttp.ClientError, OSError) as error:
                raise SiteFailure(route, f"cannot be reached ({type(error).__name__})") from None
            except ValidationError as error:
                # Not the error's own text, which quotes the reply, and so perhaps a seed or a closed problem.
                first = error.errors()[0]
                where = ".".join(map(str, first["loc"]))[:100] or "the body"
                raise SiteFailure(route, f"has changed its shape ({where}: {first['msg']})") from None

    async def _download(self, route: str, query: dict[str, str]) -> bytearray:
        # A crash is a redirect to an error page, and an unknown path is a page with status 200.
        async with self._session.get(f"{self._url}/api/{route}", params=query, allow_redirects=False) as response:
            if response.status != 200:
                kind = "a redirect" if 300 <= response.status < 400 else "an error"
                wait = _retry_after(response.headers)
                raise SiteFailure(route, f"answered with {kind}, status {response.status}", wait)
            if response.content_type != "application/json":
                raise SiteFailure(route, f"answered with {response.content_type}, not JSON")
            body = bytearray()
            async for part in response.content.iter_any():
                body += part
                if len(body) > LARGEST_BODY:
                    raise SiteFailure(route, f"sent more than the limit of {LARGEST_BODY >> 20} MiB")
            return body


def _retry_after(headers: Mapping[str, str]) -> float:
    """The header holds seconds or a date, which is by the site's clock and not ours."""
    retry_after = headers.get("Retry-After", "")
    with suppress(ValueError, TypeError):
        if retry_after.isdecimal():
            return min(int(retry_after), _LONGEST_RETRY_AFTER)
        now = parsedate_to_datetime(headers["Date"]) if "Date" in headers else datetime.now(UTC)
        return min((parsedate_to_datetime(retry_after) - now).total_seconds(), _LONGEST_RETRY_AFTER)
    return 0
