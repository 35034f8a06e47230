"""/code"""

from datetime import datetime

from bot.core.model import Code, Submission
from bot.core.requests import ShowSubmission
from bot.core.snapshot import Snapshot
from bot.core.text import counted, plain
from bot.render.blocks import language_of, safe_file_name, snippet
from bot.render.numbers import stamp
from bot.render.reply import Button, File, Reply, room_after, small
from bot.render.submission import byline, outcome

_MOST_SUBMISSIONS, _MOST_GPUS, _SNIPPET_LINES = 2, 4, 15
_MOST_CONSIDERED = 500


def code_file(code: Code, content: bytes, snapshot: Snapshot, now: datetime) -> Reply:
    submissions = sorted(
        filter(None, map(snapshot.submission, code.submission_ids[:_MOST_CONSIDERED])), key=_best_first
    )
    shown = submissions[:_MOST_SUBMISSIONS]
    blocks = [f"### Code id {code.id} · {plain(code.file_name)}"]
    for submission in shown:
        results = snapshot.results[submission.problem.id]
        attempts = sorted(submission.attempts, key=lambda attempt: not attempt.counts)[:_MOST_GPUS]
        blocks += [f"{byline(submission)} · submission {submission.id}"]
        blocks += [outcome(attempt, results, now) for attempt in attempts]

    more = len(code.submission_ids) - len(shown)
    remarks = small(
        f"Also sent in {counted(more, 'other submission')}" if more and shown else "",
        "" if code.is_open else "This code is not open: only you, its author, can see it",
        _as_submission_id(code.id, snapshot) if code.id not in code.submission_ids else "",
    )
    buttons = [Button(f"Submission {each.id}", ShowSubmission(each.id), opens=True) for each in shown]
    if not content:
        return Reply([*blocks, "The file is empty, or this data leaves it out.", remarks], [buttons])
    file = File(safe_file_name(f"code-{code.id}", code.file_name), content)
    preview = snippet(content, language_of(file.name), _SNIPPET_LINES, room_after([*blocks, remarks]))
    return Reply([*blocks, preview, remarks], [buttons], [file])


def no_such_code(code_id: int, snapshot: Snapshot) -> str:
    advice = _as_submission_id(code_id, snapshot) or "Find a submission in `/top`, open it and press Code"
    return f"No code has the code id {code_id}. {advice}."


def why_withheld(code: Code) -> str:
    if code.opens_at:
        reason = f"opens after its competition ends, {stamp(code.opens_at)} ({stamp(code.opens_at, 'R')})"
    else:
        reason = "is withheld, with no date set for it to open"
    advice = (
        "It is yours, so you can see it with `private:True`."
        if code.is_own
        else "Only the Discord account that sent it can see it."
    )
    return f"Code id {code.id} {reason}. {advice}"


def withheld_code(code: Code, snapshot: Snapshot) -> str:
    hint = _as_submission_id(code.id, snapshot)
    return "\n".join(filter(None, (why_withheld(code), small(hint))))


def _as_submission_id(number: int, snapshot: Snapshot) -> str:
    submission = snapshot.submission(number)
    if submission is None or submission.code_id == number:
        return ""
    return f"If you meant submission id {number}, use `/submission {number}` or `/code {submission.code_id}`"


def _best_first(submission: Submission) -> tuple[bool, float, int]:
    scores = [attempt.score for attempt in submission.attempts if attempt.counts]
    return (not scores, min(scores, default=0), submission.id)
