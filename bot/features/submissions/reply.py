"""/submissions"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from bot.core.model import Attempt, Person, Verdict
from bot.core.requests import ShowSubmission, Submissions
from bot.core.results import Results
from bot.core.text import counted, display_name, plain
from bot.features.submissions.latest import Outcome
from bot.render.numbers import stamp, time_text
from bot.render.phrases import LATE_KEY, problem_name
from bot.render.reply import MOST_OPTIONS, Menu, Option, Page, Reply

PAGE_SIZE = 10
_MOST_GPUS = 4
_STAGES = {"test": "the test", "benchmark": "the benchmark", "leaderboard": "the ranked run", "profile": "the profile"}


def submissions(
    request: Submissions,
    person: Person,
    outcomes: Sequence[Outcome],
    page: Page,
    counts: Sequence[tuple[Results, int]],
    *,
    is_own: bool,
) -> Reply:
    """`counts` are of every problem that they entered. `is_own` means that only the author will see this."""
    listed = [(results, count) for results, count in counts if request.problem_id in (0, results.problem.id)]
    blocks = [
        f"### Submissions of {plain(display_name(person))}",
        f"{counted(sum(count for _, count in listed), 'submission')}, the latest first",
    ]
    for problem, of_problem in groupby(outcomes, key=lambda outcome: outcome.submission.problem):
        blocks.append(f"**{problem_name(problem)}**")
        blocks += [_line(outcome, is_own=is_own) for outcome in of_problem]

    is_late = any(each.submission.problem.is_late(each.submission.time) for each in outcomes)
    partial = [plain(results.problem.name, 24) for results, _ in listed if not results.records_failures]
    where = ", ".join(partial[:2]) + f" and {len(partial) - 2} more" * (len(partial) > 2)
    labels = (LATE_KEY * is_late, f"This data records no failures for {where}" * bool(partial))

    choices = [("All problems", 0, sum(count for _, count in counts))]
    latest_first = sorted(counts, key=lambda pair: (pair[0].problem.id != request.problem_id, -pair[0].problem.id))
    shown = sorted(latest_first[: MOST_OPTIONS - 1], key=lambda pair: -pair[0].problem.id)
    choices += [(results.problem.name, results.problem.id, count) for results, count in shown]
    problems = [
        Option(name, Submissions(request.person, id_), counted(count, "submission"), id_ == request.problem_id)
        for name, id_, count in choices
    ]
    rows = [
        Option(
            f"{each.submission.id} · {next(iter(_results(each, is_own=is_own).values())).replace('*', '')}",
            ShowSubmission(each.submission.id),
            each.submission.problem.name,
        )
        for each in outcomes
    ]
    return Reply(
        blocks,
        [
            page.buttons(lambda number: replace(request, page=number)),
            Menu("Problem", problems if counts[1:] else []),
            Menu("Open a submission and its code…", rows, opens=True),
        ],
        boxed=True,
        labels=[" · ".join(filter(None, labels))] if any(labels) else [],
    )


def _line(outcome: Outcome, *, is_own: bool) -> str:
    submission, by_gpu = outcome.submission, _results(outcome, is_own=is_own)
    has_choice = len({*submission.problem.gpus, *filter(None, by_gpu)}) > 1
    results = [f"{plain(gpu, 14)}: {text}" if gpu and has_choice else text for gpu, text in by_gpu.items()]
    results[_MOST_GPUS:] = [counted(len(results) - _MOST_GPUS, "more GPU")] * (len(results) > _MOST_GPUS)
    late = "\\*" * submission.problem.is_late(submission.time)
    sent = f"{stamp(submission.time, 'd')} {stamp(submission.time, 't')}{late}"
    return " · ".join((f"`{submission.id}` {sent}", *results))


def _results(outcome: Outcome, *, is_own: bool) -> dict[str, str]:
    """By GPU, or under no name if nothing ran."""
    # The filter also flags practice tries, which harm nobody. To others, those read as if it had not.
    if outcome.submission.disqualified and (outcome.is_ranked or is_own):
        return {"": "flagged"}
    return {each.gpu: _result(outcome, each) for each in outcome.submission.attempts} or {"": _no_runs(outcome)}


def _result(outcome: Outcome, attempt: Attempt) -> str:
    if attempt.counts:
        rank = outcome.ranks.get(attempt.gpu)
        return f"**{time_text(attempt.score)}**, ranks **#{rank}**" if rank else time_text(attempt.score)
    if attempt.verdict is Verdict.IMPOSSIBLE:
        return "impossible time"
    if attempt.verdict is Verdict.SECRET_FAILED:
        return "failed the secret check"
    if mode := outcome.failed_modes.get(attempt.gpu):
        return f"{'practice, ' * (not outcome.is_ranked)}failed {_STAGES.get(mode, 'a run')}"
    if unfinished := _unfinished(outcome):
        return unfinished
    if attempt.verdict is Verdict.SECRET_MISSING:
        return "no pass of the secret check"
    return "got no ranked time" if outcome.is_ranked else "practice, not ranked"


def _no_runs(outcome: Outcome) -> str:
    if not outcome.submission.problem.coverage.has_every_run:
        return "no ranked run in this data"
    return _unfinished(outcome) or "stopped before any run"


def _unfinished(outcome: Outcome) -> str:
    if outcome.timed_out:
        return "timed out"
    return "" if outcome.submission.done else "still running" if outcome.is_running else "never finished"
