"""Makes /profile's value from every board."""

from collections.abc import Mapping
from datetime import datetime
from math import inf

from bot.core.board import Board
from bot.core.history import is_decided
from bot.core.model import Person
from bot.core.requests import Profile
from bot.core.results import Activity, Results
from bot.core.shown import BoardInfo, RankedEntry
from bot.core.snapshot import Snapshot
from bot.core.winners import first_at_deadline, late_leaders
from bot.features.profile.value import BoardStage, ProfileActivity, ProfilePage, ProfileRow
from bot.render.coverage import has_only_counting
from bot.render.reply import Page

PAGE_SIZE = 20


def profile_page(request: Profile, snapshot: Snapshot, person: Person, now: datetime) -> ProfilePage:
    """This person's place on each board that they entered, apart from test boards."""
    index = snapshot.people.index_of(person)
    activities = {}
    for results in snapshot.results.values():
        activity = results.activity(index)
        if activity and not results.problem.is_test_board:
            activities[results] = activity

    rows = [
        _row(board, results, person, now)
        for results in activities
        for board in results.boards
        if board.has_entered(person)
    ]
    # Of two equal ranks, the one on the busier board comes first.
    rows.sort(key=lambda row: (list(BoardStage).index(row.stage), row.medal_rank or row.rank or inf, -row.board.ranked))
    page = Page.of(request.page, len(rows), PAGE_SIZE)
    medal_ranks = [row.medal_rank for row in rows]
    return ProfilePage(
        person=person,
        activity=_total(activities) if activities else None,
        ranked_count=sum(row.entry is not None for row in rows),
        medals=tuple(medal_ranks.count(rank) for rank in (1, 2, 3)),
        page=page,
        rows=tuple(rows[page.start : page.stop]),
    )


def _row(board: Board, results: Results, person: Person, now: datetime) -> ProfileRow:
    problem = board.problem
    place = board.ranking().place_of(person)
    stage = _stage(results, now)
    medal_place = board.ranking_at_deadline.place_of(person) if stage is BoardStage.ENDED else None
    medal_rank = medal_place.rank if medal_place else None

    leads_without_winning = stage is BoardStage.ENDED and medal_rank != 1 and person in late_leaders(board)
    return ProfileRow(
        board=BoardInfo.of(board),
        entry=RankedEntry.at(place, problem) if place else None,
        medal_rank=medal_rank,
        stage=stage,
        winners_instead=first_at_deadline(board) if leads_without_winning else None,
    )


def _stage(results: Results, now: datetime) -> BoardStage:
    problem = results.problem
    if is_decided(results, now):
        return BoardStage.ENDED
    if problem.closes_at is None or problem.never_ends:
        return BoardStage.ENDLESS
    return BoardStage.RUNNING if problem.takes_entries(now) else BoardStage.NOT_FINAL


def _total(activities: Mapping[Results, Activity]) -> ProfileActivity:
    return ProfileActivity(
        submission_count=sum(each.submissions for each in activities.values()),
        counts_only_passing=all(has_only_counting(results.problem) for results in activities),
        problem_count=len(activities),
        first_sent_at=min(each.first for each in activities.values()),
        last_sent_at=max(each.last for each in activities.values()),
    )
