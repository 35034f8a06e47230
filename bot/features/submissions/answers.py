"""Looks up a page of someone's submissions: all from memory, so no log can reach it."""

from collections.abc import Iterator, Sequence

from bot.core.errors import Mistake
from bot.core.history import is_decided
from bot.core.model import Person
from bot.core.requests import Submissions
from bot.core.shown import BoardInfo
from bot.core.text import bold_name
from bot.core.winners import late_leaders, winners_of, winning_ids
from bot.features.submissions.latest import latest_submissions
from bot.features.submissions.reply import submissions_reply
from bot.features.submissions.value import PAGE_SIZE, EnteredProblem, LateLead, ListedSubmission, SubmissionsPage
from bot.render.phrases import problem_name
from bot.render.reply import Page
from bot.services.answers import answers
from bot.services.visit import Visit


@answers(Submissions, submissions_reply)
async def look_up(request: Submissions, visit: Visit) -> SubmissionsPage:
    """One page of what a person sent to one problem, or to all."""
    person = visit.person(request.person)
    person_index = visit.snapshot.people.index_of(person)
    chosen = visit.results(request.problem_id).problem if request.problem_id else None
    entered = _entered_problems(visit, person_index, request.problem_id)
    listed = [each for each in entered if request.problem_id in (0, each.problem.id)]
    if chosen and not listed:
        raise Mistake(
            f"{bold_name(person)} has no submissions to {problem_name(chosen)}. Leave `problem` out to see all."
        )

    total = sum(each.submissions for each in listed)
    page = Page.of(request.page, total, PAGE_SIZE)
    submissions = latest_submissions(
        [visit.results(each.problem.id) for each in listed],
        person_index,
        slice(page.start, page.stop),
        visit.now,
        to_author=visit.private and person.id == str(visit.user_id),
    )
    return SubmissionsPage(
        request=request,
        person=person,
        total=total,
        page=page.number,
        submissions=tuple(submissions),
        problems=tuple(entered),
        late_leads=tuple(_late_leads(visit, person, submissions)),
        wins=tuple(_wins(visit, submissions)),
        asked_at=visit.now,
    )


def _entered_problems(visit: Visit, person_index: int, chosen_id: int) -> list[EnteredProblem]:
    """Leaves out the organisers' test boards, unless one was chosen or there is nothing else."""
    entered = []
    for results in visit.snapshot.results.values():
        if activity := results.activity(person_index):
            entered.append(EnteredProblem(results.problem, activity.submissions, results.records_failures))
    return [each for each in entered if each.problem.id == chosen_id or not each.problem.is_test_board] or entered


def _wins(visit: Visit, submissions: Sequence[ListedSubmission]) -> Iterator[tuple[int, str]]:
    for submission in submissions:
        results = visit.results(submission.problem.id)
        for outcome in submission.outcomes:
            board = results.board_on(outcome.gpu)
            if board and submission.submission_id in winning_ids(board) and is_decided(results, visit.now):
                yield submission.submission_id, outcome.gpu


def _late_leads(visit: Visit, person: Person, submissions: Sequence[ListedSubmission]) -> Iterator[LateLead]:
    for submission in submissions:
        results = visit.results(submission.problem.id)
        first_on = {each.gpu for each in submission.outcomes if each.rank == 1}
        for board in results.boards:
            if board.gpu in first_on and person in late_leaders(board):
                winners = winners_of(board, results, visit.now)
                if winners:
                    yield LateLead(BoardInfo.of(board), winners)
