"""The card's view of times, which /submission opens."""

from bot.core.requests import Compare, ShowSubmission
from bot.core.submission_info import GpuResult
from bot.features.code.card import View, header, view_buttons
from bot.features.code.value import SubmissionDetails
from bot.render.missing import NO_SHAPES, source_lacks
from bot.render.numbers import stamp
from bot.render.reply import Button, Menu, Option, Reply, room_after, small
from bot.render.speed_of_light import limit_phrase
from bot.render.submission_info import result_line, timing_table
from bot.render.winners import winner_line

_MOST_OTHER_GPUS = 3


def submission_reply(details: SubmissionDetails) -> Reply:
    """Its per-shape times on one GPU, and how it ranks on the others."""
    submission = details.submission
    shown = submission.result_on(details.gpu)
    blocks = [header(submission, details.gpu), _standing(shown) if shown else ""]
    if shown and shown.counts and details.speed_of_light is not None:
        blocks.append(limit_phrase(submission.problem, shown.gpu, shown.seconds))

    others = [result_line(result) for result in submission.results if result != shown][:_MOST_OTHER_GPUS]
    remarks = _remarks(details)
    if shown and details.shapes.timings:
        blocks += timing_table(details.shapes.timings, room_after([*blocks, *others, remarks]))
    views = view_buttons(submission, details.gpu, View.TIMES, details.code_id, has_read_code=details.has_read_code)
    return Reply([*blocks, *others, remarks], [views, _comparisons(details, shown), _gpu_menu(details)])


def _standing(result: GpuResult) -> str:
    """What the header leaves unsaid of its place, if anything."""
    place = result.place
    if place is None:
        return ""
    if result.has_won:
        is_still_first = place.is_authors_best and place.rank == 1
        today = f"With late entries, its author is #{place.authors_rank} of {place.ranked:,}."
        return "" if is_still_first else f"It led when entries closed. {today}"
    if not place.is_authors_best:
        return f"Its author's best is #{place.authors_rank}. This would be #{place.rank} of {place.ranked:,}."
    return winner_line(result.winners)


def _remarks(details: SubmissionDetails) -> str:
    submission = details.submission
    # One remark covers both, where a source gives neither code nor per-shape times.
    lacks_both = details.shapes.why_missing == NO_SHAPES and not submission.has_code
    return small(
        f"Sent {stamp(submission.sent_at)}",
        "" if lacks_both else details.shapes.why_missing,
        "" if submission.has_code else source_lacks(submission.problem, shapes=lacks_both),
    )


def _comparisons(details: SubmissionDetails, shown: GpuResult | None) -> list[Button]:
    own_id = details.submission.id
    gpu_key = shown.gpu_key if shown else ""
    buttons = []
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
