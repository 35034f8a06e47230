"""What was typed after /watch add and /watch remove."""

from datetime import datetime

from bot.core.errors import Mistake
from bot.core.model import Problem
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind
from bot.features.watch.subscription import MOST_FOLLOWED, Digest, DigestTime
from bot.features.watch.zones import UTC_ZONE, read_zone
from bot.services.visit import Visit

PROBLEM_OR_ALL = Wants((Kind.PROBLEM, Kind.ALL))
DEFAULT_TOP = 3
DEFAULT_TOP_OF_DIGEST_OR_GROUP = 10
DEFAULT_HOUR = 9  # where only a zone is given


def places_to_follow(top: int | None, *, is_digest_or_group: bool) -> int:
    """The `top` option, or its default."""
    if top is None:
        return DEFAULT_TOP_OF_DIGEST_OR_GROUP if is_digest_or_group else DEFAULT_TOP
    if not 1 <= top <= MOST_FOLLOWED:
        raise Mistake(f"`top` must be from 1 to {MOST_FOLLOWED}.")
    return top


def digest_time(
    digest: Digest | None, hour: int | None, zone: str | None, before: DigestTime | None, now: datetime
) -> DigestTime | None:
    """The `hour` and `zone` options. What is left out stays as it was `before`."""
    if hour is None and zone is None:
        return before if digest else None
    if digest is None:
        raise Mistake("`hour` and `zone` say when a digest comes. Add `digest:daily` or `digest:weekly`.")
    if hour is None:
        hour = before.hour if before else DEFAULT_HOUR
    if not 0 <= hour <= 23:
        raise Mistake("`hour` must be from 0 to 23.")
    usual_zone = before.zone if before else UTC_ZONE
    zone = usual_zone if zone is None else read_zone(zone)
    if before and (hour, zone) == (before.hour, before.zone):
        return before
    return DigestTime(hour, zone, now)


def problem_to_follow(visit: Visit, line: str | None) -> Problem | None:
    """The problem that is named. None stands for `all`, and for no text."""
    if not line:
        return None
    words = visit.read(line, PROBLEM_OR_ALL)
    if words.says_all:
        return None
    return visit.find_results(words.needed_problem()).problem


async def problem_id_to_remove(visit: Visit, line: str | None) -> int | None:
    """The same as an id, for a command that waits for the results only if it must look up a name."""
    if line and line.isdecimal():
        # Not looked up, so that a subscription can outlive its problem and still be removed.
        return int(line)
    if not line or visit.vocabulary.knows(Kind.ALL, line):
        return None
    await visit.wait_for_results()
    problem = problem_to_follow(visit, line)
    return problem.id if problem else None
