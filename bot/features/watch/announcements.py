"""The wording of what /watch posts."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta

from bot.core.board import Board
from bot.core.model import Origin, Place
from bot.core.results import Results
from bot.core.shown import RankedEntry
from bot.core.text import bold_name, counted, length, plain, some_of
from bot.features.watch.changes import NotedPlace, PlaceChanges, TopPlaces
from bot.features.watch.news import REMINDER, BoardNews, ProblemAtMoment
from bot.features.watch.overtakes import Overtaken
from bot.features.watch.subscription import MOST_FOLLOWED
from bot.render.numbers import gain, needed_speed_up, stamp, time_text
from bot.render.phrases import board_name, hint, problem_name
from bot.render.ranking_table import ranking_table
from bot.render.reply import Reply, room_after, small

_MOST_BOARDS = 8
_MOST_NAMES = 3


def board_news(news: BoardNews, results: Results, top: int, *, of_group: bool = False) -> Reply:
    """What has just changed on a board, and how it stands."""
    if news.changes.records:
        title = "🏆 New record" if len(news.changes.records) == 1 else "🏆 New records"
    elif news.changes.removals:
        title = "Result removed"
    else:
        title = "Places changed"
    if of_group:
        title += " in the group"
    heading = f"### {title} · {board_name(news.board)}"
    return with_changes([heading], news.changes, results, places_table(news.board, news.after, top), of_group=of_group)


def last_day(moment: ProblemAtMoment, *, of_group: bool = False) -> Reply:
    """A reminder of the deadline, with each board's leader."""
    deadline = moment.problem.closes_at or moment.now
    # The bot may have been down when the day began.
    is_on_time = deadline - moment.now > REMINDER - timedelta(hours=1)
    title = "24 hours to go" if is_on_time else "Under 24 hours to go"
    blocks = [
        f"### ⏳ {title} · {problem_name(moment.problem)}",
        f"The deadline is {stamp(deadline)} ({stamp(deadline, 'R')}).",
    ]
    leads = "leads the group" if of_group else "leads"
    for board in moment.results.boards[:_MOST_BOARDS]:
        places = moment.top_places(board).places
        if places:
            first = places[0]
            blocks.append(f"{plain(board.gpu, 24)}: {bold_name(first.person)} {leads} with {time_text(first.score)}.")
    unnamed = len(moment.results.boards) - _MOST_BOARDS
    if unnamed > 0:
        blocks.append(f"{hint('top', moment.problem)} has {counted(unnamed, 'more GPU')}.")
    return Reply(blocks)


def final_standings(moment: ProblemAtMoment, top: int, *, of_group: bool = False) -> list[Reply]:
    """One message for each board that had entries at the deadline."""
    deadline = moment.problem.closes_at
    in_group = " in the group" if of_group else ""
    replies = []
    for board in moment.results.boards:
        final = moment.top_places(board, deadline)
        if not final.places:
            continue
        first = final.places[0]
        ranked = len(final.places) if of_group else len(board.ranking(deadline))
        blocks = [
            f"### 🏁 Standings at the deadline · {board_name(board)}",
            f"{bold_name(first.person)} is first of {ranked:,}{in_group} with **{time_text(first.score)}**.",
            *places_table(board, final, top, at=deadline),
        ]
        replies.append(Reply(blocks))
    if replies:
        return replies
    ended = f"### 🏁 {problem_name(moment.problem)} has reached its deadline"
    return [Reply([ended, f"Nobody{in_group} is ranked."])]


def overtaken(news: Overtaken) -> Reply:
    """The DM that says who passed someone, and what would win a place back."""
    rivals = some_of([bold_name(person) for person in news.by], _MOST_NAMES, before_last=", ")
    own_score = news.place.attempt.score
    blocks = [
        f"### You were overtaken · {board_name(news.board)}",
        f"{rivals} passed you.",
        f"You went from #{news.old_rank} to **#{news.place.rank}**, with {time_text(own_score)}.",
    ]
    ahead = news.board.ranking().next_up(news.place)
    if ahead:
        speed_up = needed_speed_up(own_score, ahead.attempt.score)
        blocks.append(f"A **{speed_up}** speed-up reaches #{ahead.rank}.")
    own_page = hint("top", news.board.problem, news.board.gpu, "me")
    return Reply([*blocks, small(f"{own_page} shows your place", "`/watch me` turns these messages off")])


def with_changes(
    head: Sequence[str], changes: PlaceChanges, results: Results, foot: Sequence[str], *, of_group: bool
) -> Reply:
    """A sentence for each change that there is room for, and a count of the rest.

    Records read in the order that they were set, and the latest are the last to be left out.
    """
    records = [_record_line(record, beaten, of_group=of_group) for record, beaten in changes.records]
    wanted = [*reversed(records), *_place_lines(changes, results)]
    room = room_after([*head, *foot])
    kept = []
    for line in wanted:
        room -= length(line) + 1
        if room < 0:
            break
        kept.append(line)
    lines = [*reversed(kept[: len(records)]), *kept[len(records) :]]
    left_out = len(wanted) - len(kept)
    if left_out:
        lines.append(f"…and {counted(left_out, 'more change')}.")
    return Reply([*head, *lines, *foot])


def places_table(
    board: Board,
    look: TopPlaces,
    top: int,
    move_of: Callable[[NotedPlace], str] | None = None,
    at: datetime | None = None,
) -> list[str]:
    """The followed places and their small print. A digest's rows have a move, and a group's an official rank."""
    ranking = board.ranking(at)
    of_group = look.is_whole
    rows = []
    moves = []
    for noted in look.followed(top)[:MOST_FOLLOWED]:
        official = ranking.place_of(noted.person)
        if official:
            rows.append(RankedEntry.at(Place(noted.rank, official.attempt), board.problem))
            moves.append(move_of(noted) if move_of else "")
    if not rows:
        return ["Nobody is ranked now."]

    table = ranking_table(
        rows,
        look.places[0].score,
        moves=moves if move_of else None,
        official_ranks=[ranking.rank_of(row.seconds) for row in rows] if of_group else None,
    )
    options = ["at:deadline"] if at else []
    if of_group:
        options.append("group:True")
    whole = hint("top", board.problem, board.gpu, " ".join(options))
    return [table, small(f"{whole} has the whole ranking")]


def _place_lines(changes: PlaceChanges, results: Results) -> Iterator[str]:
    """The most important come first, since a long burst is cut short."""
    for place in changes.removals:
        yield f"{bold_name(place.person)}'s {time_text(place.score)} (#{place.rank}) {_fate(place, results)}."
    for place, was in changes.climbs:
        yield _climb_line(place, was)
    for place in changes.promotions:
        yield f"{bold_name(place.person)} moves up to **#{place.rank}**."


def _record_line(record: NotedPlace, beaten: NotedPlace | None, *, of_group: bool) -> str:
    kind = "group record" if of_group else "record"
    opening = f"{bold_name(record.person)} set a {kind} of **{time_text(record.score)}**"
    if beaten is None:
        return f"{opening}, the first result."
    whose = "their own" if beaten.user_id == record.user_id else f"{bold_name(beaten.person)}'s"
    return f"{opening}, beating {whose} {time_text(beaten.score)} by {gain(beaten.score, record.score)}."


def _climb_line(place: NotedPlace, was: NotedPlace | None) -> str:
    name = bold_name(place.person)
    result = f"**#{place.rank}** with {time_text(place.score)}"
    if was is None:
        return f"{name} takes {result}."
    if place.rank < was.rank:
        return f"{name} takes {result}, up from #{was.rank}."
    improved = f"{name} improves from {time_text(was.score)} to {time_text(place.score)}"
    if place.rank == was.rank:
        return f"{improved} and stays **#{place.rank}**."
    return f"{improved}, but falls from #{was.rank} to **#{place.rank}**."


def _fate(place: NotedPlace, results: Results) -> str:
    submission = results.submission(place.submission_id)
    if submission is None:
        # The site leaves out a flagged submission just as it does a deleted one.
        return "no longer counts" if results.problem.origin is Origin.SITE else "was deleted"
    return "was flagged" if submission.disqualified else "no longer counts"
