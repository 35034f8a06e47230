"""What /watch posts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import TypeAlias

from bot.core.board import Board, Ranking
from bot.core.changes import MOST_FOLLOWED, Changes, Seat, Standings
from bot.core.following import REMINDER, BoardNews, Overtaken
from bot.core.model import Place
from bot.core.results import Results
from bot.core.shown import RankedEntry
from bot.core.text import bold_name, counted, length, plain
from bot.render.numbers import gain, needed_speed_up, stamp, time_text
from bot.render.phrases import LATE_KEY, board_name, late_mark, problem_name
from bot.render.ranking_table import ranking_table
from bot.render.reply import Reply, room_after, small

# A group's standings on a board, now or at a moment.
GroupStandings: TypeAlias = Callable[[Board, datetime | None], Standings]

_MOST_BOARDS, _MOST_NAMES = 8, 3


def board_news(news: BoardNews, results: Results, top: int, *, of_group: bool = False) -> Reply:
    board, changes = news.board, news.changes
    title = "🏆 New record" if changes.records else "Result removed" if changes.removals else "Places changed"
    standings = seat_table(board, news.after, top) if of_group else _standings(board, board.ranking(), top)
    heading = f"### {title}{' in the group' * of_group} · {board_name(board)}"
    return fitted([heading], change_lines(changes, results, of_group=of_group), standings)


def fitted(head: Sequence[str], lines: Iterable[str], foot: Sequence[str]) -> Reply:
    """As many of the lines as there is room for, and a count of the rest."""
    wanted, kept, room = list(lines), [], room_after([*head, *foot])
    for line in wanted:
        if (room := room - length(line) - 1) < 0:
            break
        kept.append(line)
    more = f"…and {counted(len(wanted) - len(kept), 'more change')}." if wanted[len(kept) :] else ""
    return Reply([*head, *kept, more, *foot])


def last_day(results: Results, now: datetime, group: GroupStandings | None = None) -> Reply:
    deadline = results.problem.deadline or now
    # The bot may have been down when the day began.
    title = "24 hours to go" if deadline - now > REMINDER - timedelta(hours=1) else "Under 24 hours to go"
    leaders = [
        f"{plain(board.gpu, 24)}: {bold_name(seat.person)} leads{' the group' * bool(group)} "
        f"with {time_text(seat.score)}."
        for board in results.boards[:_MOST_BOARDS]
        for seat in (group(board, None) if group else Standings.of(board.ranking())).seats[:1]
    ]
    closes = f"The deadline is {stamp(deadline)} ({stamp(deadline, 'R')})."
    return Reply([f"### ⏳ {title} · {problem_name(results.problem)}", closes, *leaders])


def final_standings(results: Results, top: int, group: GroupStandings | None = None) -> list[Reply]:
    deadline, in_group, replies = results.problem.deadline, " in the group" * bool(group), []
    for board in results.boards:
        ranking = board.ranking(deadline)
        standings = group(board, deadline) if group else Standings.of(ranking)
        if standings.seats:
            first, size = standings.seats[0], len(standings.seats if group else ranking)
            blocks = [
                f"### 🏁 Standings at the deadline · {board_name(board)}",
                f"{bold_name(first.person)} is first of {size:,}{in_group} with **{time_text(first.score)}**.",
                *(seat_table(board, standings, top, at=deadline) if group else _standings(board, ranking, top)),
            ]
            replies.append(Reply(blocks))
    ended = f"### 🏁 {problem_name(results.problem)} has reached its deadline"
    return replies or [Reply([ended, f"Nobody{in_group} is ranked."])]


def overtaken(news: Overtaken) -> Reply:
    names = ", ".join(bold_name(person) for person in news.by[:_MOST_NAMES])
    others = f" and {len(news.by) - _MOST_NAMES} more" if news.by[_MOST_NAMES:] else ""
    mine, ahead = news.place.attempt.score, news.board.ranking().next_up(news.place)
    return Reply(
        [
            f"### You were overtaken · {board_name(news.board)}",
            f"{names}{others} passed you.",
            f"You went from #{news.old_rank} to **#{news.place.rank}**, with {time_text(mine)}.",
            f"A **{needed_speed_up(mine, ahead.attempt.score)}** speed-up reaches #{ahead.rank}." if ahead else "",
            small("`/watch me` turns these messages off"),
        ]
    )


def _standings(board: Board, ranking: Ranking, top: int) -> Sequence[str]:
    places = [place for place in ranking.places(0, MOST_FOLLOWED) if place.rank <= top]
    if not places:
        return ["Nobody is ranked now."]
    late = any(late_mark(board.problem, place.attempt) for place in places)
    table = ranking_table([RankedEntry.at(place, board.problem) for place in places], places[0].attempt.score)
    return [table, small(LATE_KEY if late else "", f"`/top {board.problem.id}` has the rest")]


def seat_table(
    board: Board, standings: Standings, top: int, moves: Callable[[Seat], str] | None = None, at: datetime | None = None
) -> Sequence[str]:
    """A digest's table, with each row's move, or a group's, with its official rank."""
    seats, ranking, of_group = standings.followed(top)[:MOST_FOLLOWED], board.ranking(at), standings.is_whole
    shown = [(seat, place.attempt) for seat in seats if (place := ranking.place_of(seat.person))]
    if not shown:
        return ["Nobody is ranked now."]
    table = ranking_table(
        [RankedEntry.at(Place(seat.rank, attempt), board.problem) for seat, attempt in shown],
        seats[0].score,
        moves=[moves(seat) for seat, _ in shown] if moves else None,
        official_ranks=[ranking.rank_of(attempt.score) for _, attempt in shown] if of_group else None,
    )
    late = any(late_mark(board.problem, attempt) for _, attempt in shown)
    more = f"`/top {board.problem.id}{' group:True' * of_group}` has the rest"
    return [table, small("All: the official rank" * of_group, LATE_KEY * late, more)]


def change_lines(changes: Changes, results: Results, *, of_group: bool = False) -> Iterator[str]:
    """Most important first, since a long burst is cut short."""
    for seat, beaten in reversed(changes.records):
        record = f"{bold_name(seat.person)} set a {'group ' * of_group}record of **{time_text(seat.score)}**"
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
    return "was flagged" if submission.disqualified else "no longer counts"
