"""What /watch posts."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from bot.core.board import Board, Ranking
from bot.core.changes import MOST_FOLLOWED, Changes, Seat
from bot.core.following import REMINDER, BoardNews, Overtaken
from bot.core.results import Results
from bot.core.text import bold_name, counted, length, plain
from bot.render.numbers import gain, stamp, time_text, times
from bot.render.phrases import LATE_KEY, board_name, late_mark, problem_name
from bot.render.reply import Reply, room_after, small
from bot.render.top import ranking_table

_MOST_BOARDS, _MOST_NAMES = 8, 3


def board_news(news: BoardNews, results: Results, top: int) -> Reply:
    board, changes = news.board, news.changes
    title = "🏆 New record" if changes.records else "Result removed" if changes.removals else "Places changed"
    heading, standings = f"### {title} · {board_name(board)}", _standings(board, board.ranking(), top)
    lines, room = [], room_after([heading, *standings])
    wanted = list(_lines(changes, results))
    for line in wanted:
        if (room := room - length(line) - 1) < 0:
            break
        lines.append(line)
    more = f"…and {counted(len(wanted) - len(lines), 'more change')}." if wanted[len(lines) :] else ""
    return Reply([heading, *lines, more, *standings])


def last_day(results: Results, now: datetime) -> Reply:
    deadline = results.problem.deadline or now
    # The bot may have been down when the day began.
    title = "24 hours to go" if deadline - now > REMINDER - timedelta(hours=1) else "Under 24 hours to go"
    leaders = [
        f"{plain(board.gpu, 24)}: {bold_name(leader.person)} leads with {time_text(leader.score)}."
        for board in results.boards[:_MOST_BOARDS]
        if (leader := board.ranking().leader)
    ]
    closes = f"The deadline is {stamp(deadline)} ({stamp(deadline, 'R')})."
    return Reply([f"### ⏳ {title} · {problem_name(results.problem)}", closes, *leaders])


def final_standings(results: Results, top: int) -> list[Reply]:
    deadline = results.problem.deadline
    replies = [
        Reply(
            [
                f"### 🏁 Standings at the deadline · {board_name(board)}",
                f"{bold_name(leader.person)} is first of {len(ranking):,} with **{time_text(leader.score)}**.",
                *_standings(board, ranking, top),
            ]
        )
        for board in results.boards
        if (leader := (ranking := board.ranking(deadline)).leader)
    ]
    return replies or [Reply([f"### 🏁 {problem_name(results.problem)} has reached its deadline", "Nobody is ranked."])]


def overtaken(news: Overtaken) -> Reply:
    names = ", ".join(bold_name(person) for person in news.by[:_MOST_NAMES])
    others = f" and {len(news.by) - _MOST_NAMES} more" if news.by[_MOST_NAMES:] else ""
    mine, ahead = news.place.attempt.score, news.board.ranking().next_up(news.place)
    return Reply(
        [
            f"### You were overtaken · {board_name(news.board)}",
            f"{names}{others} passed you.",
            f"You went from #{news.old_rank} to **#{news.place.rank}**, with {time_text(mine)}.",
            f"A **{times(mine / ahead.attempt.score)}** speed-up reaches #{ahead.rank}." if ahead else "",
            small("`/watch me` turns these messages off"),
        ]
    )


def _standings(board: Board, ranking: Ranking, top: int) -> Sequence[str]:
    places = [place for place in ranking.places(0, MOST_FOLLOWED) if place.rank <= top]
    if not places:
        return ["Nobody is ranked now."]
    late = any(late_mark(board.problem, place.attempt) for place in places)
    table = ranking_table(board, places, places[0].attempt.score)
    return [table, small(LATE_KEY if late else "", f"`/top {board.problem.id}` has the rest")]


def _lines(changes: Changes, results: Results) -> Iterator[str]:
    """Most important first, since a long burst is cut short."""
    for seat, beaten in reversed(changes.records):
        record = f"{bold_name(seat.person)} set a record of **{time_text(seat.score)}**"
        if beaten is None:
            yield f"{record}, the first result."
        else:
            whose = "their own" if beaten.user_id == seat.user_id else f"{bold_name(beaten.person)}'s"
            margin = gain(beaten.score, seat.score)
            yield f"{record}, {margin} off {whose} {time_text(beaten.score)}."
    for seat in changes.removals:
        yield f"{bold_name(seat.person)}'s {time_text(seat.score)} (#{seat.rank}) {_fate(seat, results)}."
    for seat, was in changes.climbs:
        verb = "takes" if was is None or seat.rank < was.rank else "is"
        before = f", up from #{was.rank}" if was and seat.rank < was.rank else ""
        yield f"{bold_name(seat.person)} {verb} **#{seat.rank}** with {time_text(seat.score)}{before}."
    for seat in changes.promotions:
        yield f"{bold_name(seat.person)} moves up to **#{seat.rank}**."


def _fate(seat: Seat, results: Results) -> str:
    submission = results.submission(seat.submission_id)
    if submission is None:
        return "was deleted"
    return "was disqualified" if submission.disqualified else "no longer counts"
