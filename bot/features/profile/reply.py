"""/profile's reply."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.core.model import Person
from bot.core.requests import Profile, Progress, Submissions
from bot.core.text import counted, display_name, plain
from bot.features.profile.value import ProfileActivity, ProfilePage, ProfileRow
from bot.render.coverage import NO_DISQUALIFICATIONS
from bot.render.numbers import stamp, time_text
from bot.render.phrases import board_caption, board_name
from bot.render.reply import Button, Menu, Option, Reply, room_after
from bot.render.winners import winner_names

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def profile_reply(profile: ProfilePage) -> Reply:
    """Someone's medals, a line for each of their boards, and their activity."""
    person = profile.person
    heading = f"### {plain(display_name(person))}"
    activity = profile.activity
    if activity is None:
        return Reply([heading, "No submissions yet, except to test boards."])

    blocks = [heading, _summary(profile)]
    for stage, rows in groupby(profile.rows, key=lambda row: row.stage):
        blocks += [f"**{stage.capitalize()}**", *map(_board_line, rows)]
    blocks += [*_cautions(profile.rows), _activity_line(activity)]

    pages = profile.page.buttons(lambda number: Profile(person.key, number))
    latest = Button("Latest submissions", Submissions(person.key), opens=True)
    options = [_option(row, person) for row in profile.rows]
    menu = Menu("See the climb on a board…", options, opens=True)
    return Reply(blocks, [pages, [latest], menu], boxed=room_after(blocks) < 0)


def _summary(profile: ProfilePage) -> str:
    if not profile.rows:
        return "No ranked attempts yet, only tests and benchmarks."
    medals = [f"{medal}×{count}" for medal, count in zip(_MEDALS.values(), profile.medals, strict=True) if count]
    line = f"Ranked on {counted(profile.ranked_count, 'board')}"
    return f"{line} · {' '.join(medals)}" if medals else line


def _board_line(row: ProfileRow) -> str:
    """A list and no table, so that a long name wraps and keeps its GPU."""
    board = board_name(row.board)
    if row.entry is None:
        return f"- Not ranked · {board}"
    if row.has_moved and row.medal_rank is None:
        return f"- **#{row.rank}** of {row.board.ranked:,}, late · {board}"
    medal = f" {_MEDALS[row.medal_rank]}" if row.medal_rank in _MEDALS else ""
    if row.has_moved:
        return f"- **#{row.medal_rank}**{medal} · {board} (#{row.rank} of {row.board.ranked:,} with late entries)"
    return f"- **#{row.rank}** of {row.board.ranked:,}{medal} · {board}"


def _cautions(rows: Sequence[ProfileRow]) -> Iterator[str]:
    """Where a first place may not be the win that it looks like."""
    for row in rows:
        winners = winner_names(row.winners_instead)
        if winners:
            yield f"\nFirst on {board_name(row.board)} with a late entry: {winners} won at the deadline."
    for row in rows:
        if row.rank == 1 and row.board.unusual_lead:
            yield f"\nFirst place on {board_name(row.board)} is far ahead of the field. {NO_DISQUALIFICATIONS}"


def _activity_line(activity: ProfileActivity) -> str:
    noun = "passing submission" if activity.counts_only_passing else "submission"
    sent = f"{counted(activity.submission_count, noun)} to {counted(activity.problem_count, 'problem')}"
    return f"\n{sent}, from {stamp(activity.first_sent_at, 'D')} to {stamp(activity.last_sent_at, 'D')}"


def _option(row: ProfileRow, person: Person) -> Option:
    request = Progress(row.board.problem.id, row.board.key, person.key)
    place = f"#{row.entry.rank} with {time_text(row.entry.seconds)}" if row.entry else "Not ranked"
    return Option(board_caption(row.board), request, place)
