"""The time zones that a digest can keep to, by their IANA names."""

from functools import cache
from zoneinfo import available_timezones

from bot.core.errors import Mistake
from bot.core.people import matching
from bot.core.text import plain, some_of

UTC_ZONE = "UTC"
_OFFERED_FIRST = (
    UTC_ZONE,
    "America/Los_Angeles",
    "America/Chicago",
    "America/New_York",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Berlin",
    "Asia/Kolkata",
    "Asia/Shanghai",
    "Asia/Tokyo",
    "Australia/Sydney",
)
_MOST_GUESSES = 3


def read_zone(typed: str) -> str:
    """The zone with this name or city, in any case."""
    wanted = _folded(typed)
    found = [name for name in _names() if wanted == _folded(name)]
    found = found or [name for name in _names() if wanted == _city(name)]
    if len(found) == 1:
        return found[0]
    if found:
        raise Mistake(f"More than one time zone has that city. Choose {_either(found)}.")
    guesses = suggest_zones(typed, _MOST_GUESSES)
    advice = f"Did you mean {_either(guesses)}?" if guesses else "Name a large city, as in `zone:Europe/Berlin`."
    raise Mistake(f"“{plain(typed)}” is not the name of a place's time zone. {advice}")


def suggest_zones(typed: str, limit: int) -> list[str]:
    """The zones that `typed` could mean, the best first."""
    wanted = _folded(typed)
    if any(map(str.isdigit, wanted)):
        return []  # an offset, for which UTC would be a bad guess
    if not wanted:
        return list(_OFFERED_FIRST[:limit])
    names = _names()
    cities = [_city(name) for name in names]
    if any(city.startswith(wanted) for city in cities):
        return [names[index] for index in matching(wanted, cities, limit)]
    found = [name for name in names if _folded(name).startswith(wanted)]
    if found or len(wanted) <= len("CEST"):  # an abbreviation only looks like a typo of some city
        return found[:limit]
    return [names[index] for index in matching(_city(typed), cities, limit)]


@cache
def _names() -> list[str]:
    """Only places, since `EST` ignores daylight saving and `Etc/GMT+2` is two hours behind."""
    places = {name for name in available_timezones() if "/" in name and not name.startswith("Etc/")}
    return [*_OFFERED_FIRST, *sorted(places.difference(_OFFERED_FIRST))]


def _folded(name: str) -> str:
    return "_".join(name.casefold().split())


def _city(name: str) -> str:
    return _folded(name.rpartition("/")[2])


def _either(names: list[str]) -> str:
    return some_of([f"`zone:{name}`" for name in names], _MOST_GUESSES, before_last=" or ")
