"""The reply to /submission."""

from bot.core.requests import Compare, Explain, ShowCode, ShowCodeOf, ShowSubmission
from bot.core.submission_info import GpuResult
from bot.core.text import plain
from bot.features.code.value import SubmissionDetails
from bot.render.missing import NO_SHAPES, source_lacks
from bot.render.reply import Button, Menu, Option, Reply, room_after, small
from bot.render.speed_of_light import limit_phrase
from bot.render.submission_info import byline, reason_text, result_line, timing_table
from bot.render.tags import DETECTED, tag_line

MOST_GPUS = 4


def submission_reply(details: SubmissionDetails) -> Reply:
    """How it ranks on each GPU, and its per-shape times on one of them."""
    submission = details.submission
    shown = submission.result_on(details.gpu)
    shown_first = sorted(submission.results, key=lambda result: result != shown)

    title = f"### Submission {submission.id}"
    if details.code_id is not None:
        title += f" · code id {details.code_id}"
    blocks = [title, byline(submission), *map(result_line, shown_first[:MOST_GPUS])]
    if submission.why_no_results:
        blocks.append(f"Does not count: {reason_text(submission.why_no_results)}.")
    if shown and shown.counts and details.speed_of_light is not None:
        blocks.append(_against_the_limit(details, shown))
    if details.analysis:
        blocks.append(tag_line(details.analysis))

    remarks = _remarks(details)
    if shown and details.shapes.timings:
        gpu = shown.gpu if len(submission.results) > 1 else ""
        blocks += timing_table(details.shapes.timings, gpu, room_after([*blocks, remarks]))
    return Reply([*blocks, remarks], [_buttons(details, shown), _gpu_menu(details)])


def _against_the_limit(details: SubmissionDetails, shown: GpuResult) -> str:
    phrase = limit_phrase(details.submission.problem, shown.gpu, shown.seconds)
    if len(details.submission.results) > 1:
        return f"{phrase} on {plain(shown.gpu, 24)}"
    return phrase


def _remarks(details: SubmissionDetails) -> str:
    submission = details.submission
    # One remark covers both, where a source gives neither code nor per-shape times.
    lacks_both = details.shapes.why_missing == NO_SHAPES and not submission.has_code
    return small(
        "" if lacks_both else details.shapes.why_missing,
        "" if submission.has_code else source_lacks(submission.problem, shapes=lacks_both),
        DETECTED if details.analysis and details.analysis.techniques else "",
    )


def _buttons(details: SubmissionDetails, shown: GpuResult | None) -> list[Button]:
    own_id = details.submission.id
    gpu_key = shown.gpu_key if shown else ""
    buttons = []
    if details.submission.has_code:
        show_code = ShowCodeOf(own_id) if details.code_id is None else ShowCode(details.code_id)
        buttons.append(Button("Code", show_code, opens=True))
        buttons.append(Button("Explain", Explain(own_id, gpu_key), opens=True))
    if details.previous_best_id is not None:
        request = Compare(details.previous_best_id, own_id, gpu_key, climb=True)
        buttons.append(Button("Compare with previous best", request, opens=True))
    if details.leader_id is not None:
        buttons.append(Button("Compare with leader", Compare(own_id, details.leader_id, gpu_key), opens=True))
    return buttons


def _gpu_menu(details: SubmissionDetails) -> Menu:
    submission = details.submission
    options = [
        Option(result.gpu, ShowSubmission(submission.id, result.gpu_key), selected=result.gpu == details.gpu)
        for result in submission.results
    ]
    return Menu("GPU", options if len(options) > 1 else [])
