"""What the three views of a submission share: one header, and the buttons that switch between them."""

from enum import StrEnum

from bot.core.requests import Explain, Request, ShowCode, ShowCodeOf, ShowSubmission
from bot.core.submission_info import GpuResult, SubmissionInfo
from bot.core.text import display_name, plain
from bot.render.numbers import time_text
from bot.render.reply import Button, small
from bot.render.submission_info import reason_text


class View(StrEnum):
    """A side of the card, as its button calls it."""

    TIMES = "Times"
    EXPLAIN = "Explain"
    CODE = "Code"


def header(submission: SubmissionInfo, gpu: str | None) -> str:
    """Whose it is, how fast and how it placed, then which it is. One that does not count says so."""
    result = submission.result_on(gpu)
    title = [plain(display_name(submission.person), 24)]
    which = [f"Submission {submission.id}", plain(submission.problem.name, 32)]
    if result:
        title += ["" if result.seconds is None else time_text(result.seconds), _outcome(result, submission)]
        which.append(plain(result.gpu, 16))
    lines = [f"### {' · '.join(filter(None, title))}", small(*which)]
    reason = result.why_not if result else submission.why_no_results
    if reason:
        lines.append(f"It does not count: {reason_text(reason)}.")
    return "\n".join(lines)


def view_buttons(
    submission: SubmissionInfo, gpu: str | None, shown: View, code_id: int | None, *, has_read_code: bool = True
) -> list[Button]:
    """They switch in place only to code that this audience may see. Otherwise they answer in private."""
    if not submission.has_code:
        return []
    result = submission.result_on(gpu)
    key = result.gpu_key if result else ""
    requests: dict[View, Request] = {
        View.TIMES: ShowSubmission(submission.id, key),
        View.EXPLAIN: Explain(submission.id, key),
        View.CODE: ShowCodeOf(submission.id, key) if code_id is None else ShowCode(code_id, submission.id, key),
    }
    return [
        Button(view, request, opens=not has_read_code, disabled=view is shown) for view, request in requests.items()
    ]


def _outcome(result: GpuResult, submission: SubmissionInfo) -> str:
    if result.has_won:
        return "🏆 won"
    if result.place and result.place.is_authors_best:
        return (
            f"#{result.place.rank}, late" if submission.is_late else f"#{result.place.rank} of {result.place.ranked:,}"
        )
    return "late" if submission.is_late else ""
