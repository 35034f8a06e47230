"""What a reply says where its data lacks the attempts that failed, or later disqualifications."""

from bot.core.model import Problem
from bot.core.outliers import FIELD_PLACE
from bot.render.numbers import times

NO_DISQUALIFICATIONS = "This dataset cannot show later disqualifications."


def has_only_counting(problem: Problem) -> bool:
    """Whether every attempt in this data counts: its source has applied the rule, and serves what passed."""
    return problem.coverage.is_official and not problem.coverage.has_every_run


def no_failures_line(problem: Problem) -> str:
    """Says that failures are missing, and where to find them."""
    line = "This data records no failures. Only KernelBot's own database has them all"
    if has_only_counting(problem):
        return f"{line}, and you can see your own among your submissions on gpumode.com."
    return f"{line}."


def unusual_lead_line(lead: float | None) -> str:
    """For a reply that shows a board's leader, from `BoardInfo.unusual_lead`. Empty where there is none."""
    if lead is None:
        return ""
    return f"#1 is {times(lead)} faster than #{FIELD_PLACE}. {NO_DISQUALIFICATIONS}"
