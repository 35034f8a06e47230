"""/profile's reply."""

from collections.abc import Iterator, Sequence

from bot.core.model import Person
from bot.core.requests import Profile, Progress, Submissions
from bot.core.shown import BoardInfo
from bot.core.text import clip, counted, display_name, one_line, plain
from bot.features.profile.value import ProfilePage, ProfileRow
from bot.render.blocks import table
from bot.render.numbers import stamp, time_text
from bot.render.phrases import board_caption, board_name
from bot.render.reply import Button, Menu, Option, Reply, room_after, small
from bot.render.winners import winner_names

_MEDALS = "🥇🥈🥉"


def profile_reply(profile: ProfilePage) -> Reply:
    """Someone's medals and activity, then a table of their boards."""
    person = profile.person
    heading = f"### {plain(display_name(person))}"
    activity = profile.activity
    if activity is None:
        return Reply([heading, "No submissions yet, except to test boards."])

    noun = "passing submission" if activity.counts_only_passing else "submission"
    blocks = [
        heading,
        _podiums_line(profile),
        f"{counted(activity.submission_count, noun)} to {counted(activity.problem_count, 'problem')}",
        f"First {stamp(activity.first_sent_at, 'D')} · last {stamp(activity.last_sent_at, 'D')}",
        _table(profile.rows) if profile.rows else "No ranked attempts yet, only tests and benchmarks.",
        small("End: the place at the deadline, which decides medals") if _any_moved(profile.rows) else "",
    ]
    for line in _first_place_lines(profile.rows):
        if room_after([*blocks, line]) > 0:
            blocks.append(line)

    pages = profile.page.buttons(lambda number: Profile(person.key, number))
    latest = Button("Latest submissions", Submissions(person.key), opens=True)
    options = [_option(row, person) for row in profile.rows]
    return Reply(blocks, [pages, [latest], Menu("See the climb on a board…", options, opens=True)])


def _option(row: ProfileRow, person: Person) -> Option:
    request = Progress(row.board.problem.id, row.board.key, person.key)
    place = f"#{row.entry.rank} with {time_text(row.entry.seconds)}" if row.entry else "Not ranked"
    return Option(board_caption(row.board), request, place)


def _podiums_line(profile: ProfilePage) -> str:
    medals = [f"{medal}×{count}" for medal, count in zip(_MEDALS, profile.medals, strict=True) if count]
    podiums = " ".join([counted(sum(profile.medals), "podium"), *medals])
    return f"{podiums} · ranked on {counted(profile.ranked_count, 'board')}"


def _first_place_lines(rows: Sequence[ProfileRow]) -> Iterator[str]:
    """Where the table's first place is not the win that it looks like, and then the wins."""
    for row in rows:
        winners = winner_names(row.winners_instead)
        if winners:
            yield f"First on {board_name(row.board)} with a late entry: {winners} won at the deadline."
    for row in rows:
        if row.has_won:
            yield f"🏆 Won {board_name(row.board)}"


def _any_moved(rows: Sequence[ProfileRow]) -> bool:
    return any(row.has_moved for row in rows)


def _table(rows: Sequence[ProfileRow]) -> str:
    shows_end = _any_moved(rows)
    lines = [
        (
            _rank_cell(row.rank),
            str(row.board.ranked),
            _rank_cell(row.medal_rank) if shows_end and row.is_decided else "",
            _board_cell(row.board, room=25 if shows_end else 29),
        )
        for row in rows
    ]
    return table(("#", "of", "End" if shows_end else "", "Board"), lines)


def _rank_cell(rank: int | None) -> str:
    return "–" if rank is None else str(rank)


def _board_cell(board: BoardInfo, room: int) -> str:
    """The problem and its GPU. The GPU tells one row of a problem from the next, so the name gives way."""
    gpu = clip(one_line(board.gpu), 11)
    return f"{clip(one_line(board.problem.name), room - len(gpu))} {gpu}"
