"""A climb as a story: its few biggest gains, and what changed at each."""

from bot.core.requests import Compare
from bot.core.text import bold_name, counted
from bot.features.compare.changes import change_lines, names_techniques
from bot.features.compare.value import ClimbStory, Gain
from bot.render.numbers import stamp, time_text, times
from bot.render.phrases import board_name
from bot.render.reply import Menu, Option, Reply, room_after, small
from bot.render.tags import DETECTED


def story_reply(story: ClimbStory) -> Reply:
    """The whole climb in a line, then its biggest gains, which share the room that is left."""
    blocks = [f"### The climb of {bold_name(story.first.person)} · {board_name(story.board)}", _summary(story)]
    headings = [f"**{_title(gain)}** · {_times(gain)} · {stamp(gain.after.sent_at, 'd')}" for gain in story.gains]
    remarks = _remarks(story)
    for position, gain in enumerate(story.gains):
        to_come = headings[position:]
        room = room_after([*blocks, *to_come, remarks]) // len(to_come)
        blocks.append(headings[position])
        if gain.changes:
            blocks += change_lines(gain.changes, room)
    options = [_option(gain, story.board.key) for gain in story.gains]
    return Reply([*blocks, remarks], [Menu("Open a step", options, opens=True)])


def _summary(story: ClimbStory) -> str:
    first, best = story.first.seconds, story.best.seconds
    steps = counted(story.steps, "step")
    summary = f"{time_text(first)} → **{time_text(best)}**: {times(first / best)} faster in {steps}."
    if len(story.gains) < story.steps:
        summary += f" The {len(story.gains)} biggest:"
    return summary


def _remarks(story: ClimbStory) -> str:
    has_changes = any(gain.changes for gain in story.gains)
    missing = "What changed is missing for some steps" if has_changes else "What changed is missing"
    return small(
        "What changed at a step need not be why it was faster" if has_changes else "",
        DETECTED if any(names_techniques(gain.changes) for gain in story.gains) else "",
        f"{missing}. {story.why_changes_missing}" if story.why_changes_missing else "",
    )


def _option(gain: Gain, gpu_key: str) -> Option:
    request = Compare(gain.before.submission_id, gain.after.submission_id, gpu_key, climb=True)
    return Option(_title(gain), request, _times(gain))


def _title(gain: Gain) -> str:
    return f"Step {gain.step}: {times(gain.speed_up)} faster"


def _times(gain: Gain) -> str:
    return f"{time_text(gain.before.seconds)} → {time_text(gain.after.seconds)}"
