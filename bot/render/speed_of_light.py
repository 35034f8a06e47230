"""The speed of light in words, the same in every reply."""

from bot.core.model import Problem
from bot.core.speed_of_light import overall_limit
from bot.render.numbers import Unit, times


def limit_number(seconds: float, unit: Unit, digits: int = 5) -> str:
    """A limit without its unit. It is not padded with zeros, so that it reads as it was published."""
    number = unit.number(seconds, digits)
    if "." in number and "e" not in number:
        return number.rstrip("0").rstrip(".")
    return number


def limit_text(seconds: float) -> str:
    """A limit with its unit, to four digits: an overall limit is made of estimates that have no more."""
    unit = Unit.fitting(seconds)
    return f"{limit_number(seconds, unit, 4)} {unit.name}"


def limit_phrase(problem: Problem, gpu: str, score: float | None = None) -> str:
    """`2.15× slower than the speed of light (8.631 µs)`, or the limit alone with no score. Empty if unknown."""
    limit = overall_limit(problem, gpu)
    if limit is None:
        return ""
    if score is None or score == float("inf"):
        return f"Speed of light: {limit_text(limit)}"
    return f"{against_limit(score / limit)} ({limit_text(limit)})"


def against_limit(ratio: float) -> str:
    """A time divided by its limit, in words. A limit is an estimate, so a time can be under it."""
    if ratio < 0.995:
        return f"{times(1 / ratio)} faster than the estimated speed of light"
    if ratio < 1.005:
        return "at the speed of light"
    return f"{times(ratio)} slower than the speed of light"
