"""/progress's chart: every attempt of a few people, and the steps of their bests."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from bot.core.board import Board
from bot.core.model import FAILURES, Attempt, Person, Verdict, to_micros
from bot.core.rows import Mask, Rows
from bot.core.speed_of_light import overall_limit
from bot.core.text import distinct_names
from bot.render.charts.specs import Series, Timeline, coarse, fallback_name, packed_moments, packed_points
from bot.render.numbers import time_text
from bot.render.phrases import board_caption, chart_credit

_SHORTEST_ZOOM = timedelta(hours=1)
_IS_FAILURE = np.isin(range(256), FAILURES)  # by verdict


def has_failed(attempts: Rows) -> Mask:
    """For each attempt, whether it failed its public run or the secret check."""
    return _IS_FAILURE.take(attempts["verdict"])


def climb_chart(
    board: Board, people: Sequence[Person], leads: Sequence[Attempt], since: datetime | None, now: datetime | None
) -> Timeline | None:
    """A series for each person. None if there is neither a result nor a failure to draw."""
    series = []
    climbs = []  # in words, for the picture's description
    first_moments = []
    has_failures = False
    for person, name in distinct_names(people).items():
        attempts = board.attempt_rows(person)
        counting = attempts.compress(attempts["verdict"] == Verdict.COUNTS)
        failures = attempts[has_failed(attempts)]
        bests = board.best_rows(person)
        series.append(
            Series(name, fallback_name(person), packed_points(counting), packed_points(bests), packed_moments(failures))
        )
        first_moments += attempts["time"][:1].tolist()
        if len(failures):
            has_failures = True
        if len(bests):
            scores = bests["score"]
            climbs.append(f"{name[:40]} went from {time_text(scores[0])} to {time_text(scores[-1])}")
    if not climbs and not has_failures:
        return None

    if since and now:
        since = min(since, now - _SHORTEST_ZOOM)
    return Timeline(
        title=board_caption(board),
        alt=f"Chart of ranked attempts over time on {board_caption(board)}: {'; '.join(climbs) or 'none counts'}.",
        credit=chart_credit(board.problem),
        series=tuple(series),
        record=packed_points(board.record_rows),
        leads=tuple((lead.time.timestamp(), people.index(lead.person)) for lead in leads),
        deadline=board.problem.closes_at,
        since=coarse(since) if since and to_micros(since) > min(first_moments) else None,
        now=coarse(now) if now else None,
        speed_of_light=overall_limit(board.problem, board.gpu),
    )
