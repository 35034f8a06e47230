"""The reply of /submissions."""

from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from bot.core.requests import ShowSubmission, Submissions
from bot.core.text import counted, display_name, length, plain, some_of
from bot.features.submissions.value import PAGE_SIZE, GpuOutcome, ListedSubmission, Outcome, SubmissionsPage
from bot.render.numbers import stamp, time_text
from bot.render.phrases import board_name, problem_name
from bot.render.reply import MOST_OPTIONS, Menu, Option, Page, Reply, room_after
from bot.render.winners import winner_line

_MOST_GPUS = 4
_RECENT = timedelta(days=1)  # up to here, a submission is "3 hours ago" and not a date
_STAGES = {"test": "the test", "benchmark": "the benchmark", "leaderboard": "the ranked run", "profile": "the profile"}
_WORDING = {
    Outcome.FLAGGED: "flagged",
    Outcome.IMPOSSIBLE_TIME: "impossible time",
    Outcome.SECRET_FAILED: "failed the secret check",
    Outcome.SECRET_MISSING: "no pass of the secret check",
    Outcome.NO_RANKED_TIME: "got no ranked time",
    Outcome.PRACTICE: "practice, not ranked",
    Outcome.RUNNING: "still running",
    Outcome.TIMED_OUT: "timed out",
    Outcome.NEVER_FINISHED: "never finished",
    Outcome.STOPPED_BEFORE_RUNS: "stopped before any run",
    Outcome.NO_RUN_IN_DATA: "no ranked run in this data",
}


def submissions_reply(listing: SubmissionsPage) -> Reply:
    """A line for each submission, under the name of its problem."""
    blocks = [
        f"### Submissions of {plain(display_name(listing.person))}",
        f"{counted(listing.total, 'submission')}, the latest first",
    ]
    for problem, submissions in groupby(listing.submissions, key=lambda each: each.problem):
        blocks.append(f"**{problem_name(problem)}**")
        blocks += [_line(listing, submission) for submission in submissions]
    blocks += [f"{board_name(lead.board)}: {winner_line(lead.winners)}" for lead in listing.late_leads]

    page = Page.of(listing.page, listing.total, PAGE_SIZE)
    page_buttons = page.buttons(lambda number: replace(listing.request, page=number))
    small_print = _small_print(listing)
    return Reply(
        blocks,
        [page_buttons, _problem_menu(listing), _submission_menu(listing)],
        boxed=room_after(blocks) < length(small_print),  # a box holds more, but puts the small print first
        labels=[small_print] if small_print else [],
    )


def _line(listing: SubmissionsPage, submission: ListedSubmission) -> str:
    gpus = {*submission.problem.gpus, *(each.gpu for each in submission.outcomes if each.gpu)}
    parts = []
    for each in submission.outcomes[:_MOST_GPUS]:
        text = _outcome_text(submission, each)
        if (submission.submission_id, each.gpu) in listing.wins:
            text = f"🏆 won with {text}"
        parts.append(f"{plain(each.gpu, 14)}: {text}" if each.gpu and len(gpus) > 1 else text)
    if len(submission.outcomes) > _MOST_GPUS:
        parts.append(counted(len(submission.outcomes) - _MOST_GPUS, "more GPU"))
    sent = stamp(submission.sent_at, "R" if listing.asked_at - submission.sent_at < _RECENT else "d")
    parts.append(f"late, {sent}" if submission.is_late else sent)
    return f"`{submission.submission_id}` {' · '.join(parts)}"


def _outcome_text(submission: ListedSubmission, on_gpu: GpuOutcome) -> str:
    if on_gpu.seconds is not None:
        time = time_text(on_gpu.seconds)
        return f"**{time}**, ranks **#{on_gpu.rank}**" if on_gpu.rank else time
    if on_gpu.failed_mode:
        failure = f"failed {_STAGES.get(on_gpu.failed_mode, 'a run')}"
        return f"practice, {failure}" if submission.is_practice else failure
    return _WORDING[on_gpu.outcome]


def _small_print(listing: SubmissionsPage) -> str:
    listed = [each for each in listing.problems if listing.request.problem_id in (0, each.problem.id)]
    partial = [plain(each.problem.name, 24) for each in listed if not each.records_failures]
    if not partial:
        return ""
    if len(partial) == len(listed):
        return "This data records no failures."
    return f"This data records no failures for {some_of(partial, 2, before_last=', ')}."


def _problem_menu(listing: SubmissionsPage) -> Menu:
    """Offers the newest problems, and always the chosen one. It is left out where there is no choice."""
    if len(listing.problems) < 2:
        return Menu("Problem", [])
    chosen_id = listing.request.problem_id

    def option(name: str, problem_id: int, count: int) -> Option:
        request = Submissions(listing.request.person, problem_id)
        return Option(name, request, counted(count, "submission"), selected=problem_id == chosen_id)

    chosen_first = sorted(listing.problems, key=lambda each: (each.problem.id != chosen_id, -each.problem.id))
    offered = sorted(chosen_first[: MOST_OPTIONS - 1], key=lambda each: -each.problem.id)
    options = [option("All problems", 0, sum(each.submissions for each in listing.problems))]
    options += [option(each.problem.name, each.problem.id, each.submissions) for each in offered]
    return Menu("Problem", options)


def _submission_menu(listing: SubmissionsPage) -> Menu:
    options = []
    for submission in listing.submissions:
        id_ = submission.submission_id
        outcome = _outcome_text(submission, submission.outcomes[0]).replace("*", "")  # a menu reads no markdown
        options.append(Option(f"{id_} · {outcome}", ShowSubmission(id_), submission.problem.name))
    return Menu("Open a submission and its code…", options, opens=True)
