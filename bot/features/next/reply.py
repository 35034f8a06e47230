"""The replies of /next. They say what faster entries have, and never that it is why they are faster."""

from bot.core.requests import Compare, Explain, IdeaExample, Next, ShowLine
from bot.core.shown import BoardInfo
from bot.core.text import bold_name, clip, counted, display_name, some_of
from bot.features.next.choose import is_much_longer
from bot.features.next.value import Advice, Example, Idea, Mine
from bot.kernels import TECHNIQUES
from bot.render.numbers import time_text, times
from bot.render.phrases import board_name
from bot.render.reply import Button, File, Menu, Reply, board_menu, small
from bot.render.tags import DETECTED, languages, tag_list, unread_remark
from bot.services.findings import OpenBest

_ROOM_FOR_TAGS = 70


def advice_reply(advice: Advice) -> Reply:
    """Ideas and one entry to read, or else a reading path."""
    title = f"### What to try next · {board_name(advice.board)}"
    labels = [advice.completeness.remark] if advice.completeness.missing_finals else []
    if not advice.sources:
        nothing = "No finished problem has open code to learn from yet."
        text = "The code to learn from is still to be read." if labels else nothing
        return Reply([title, text], [_gpus(advice)], labels=labels)
    if advice.mine is None:
        return Reply([title, *_path(advice)], [_path_buttons(advice), _gpus(advice)], labels=labels)

    ideas = [_idea(number, idea, advice, advice.mine) for number, idea in enumerate(advice.ideas, 1)]
    remarks = ["These go with fast times, but may not cause them"] if ideas else []
    if advice.unread_count:
        remarks.append(unread_remark(advice.unread_count))
    if advice.is_for_upload:
        remarks.append("Your file was not run or kept")
    examples = [
        Button(
            f"Example {number}",
            IdeaExample(idea.example.entry.submission_id, idea.example.board.key, idea.tag),
            opens=True,
        )
        for number, idea in enumerate(advice.ideas, 1)
    ]
    return Reply(
        [title, _lead(advice, advice.mine), *ideas, _read_first(advice, advice.mine), small(*remarks, DETECTED)],
        [examples, _reading_buttons(advice, advice.mine), _gpus(advice)],
        files=[File("difference.diff", advice.difference.patch)]
        if advice.difference and advice.difference.patch
        else [],
        labels=labels,
    )


def example_reply(example: Example) -> Reply:
    """An idea's meaning, and the lines that show it."""
    technique = TECHNIQUES[example.tag]
    entry = example.entry
    buttons = [
        Button("Open the file here", ShowLine(example.code_id, example.line, entry.submission_id, example.board.key)),
        Button("How it works", Explain(entry.submission_id, example.board.key)),
    ]
    return Reply(
        [
            f"### Example: {technique.title}",
            technique.meaning,
            f"From {bold_name(entry.person)}'s {time_text(entry.seconds)} on {board_name(example.board)}:",
            example.excerpt,
        ],
        [buttons],
    )


def _lead(advice: Advice, mine: Mine) -> str:
    subject = f"Your best (#{mine.best.rank}, {time_text(mine.best.seconds)})" if mine.best else "Your file"
    if not advice.faster_count and mine.best:
        found = "is not beaten by any entry." if mine.best.rank == 1 else "is beaten by no entry that could be read."
        return f"{subject} {found}"
    others = "faster entries" if _is_timed(advice) else "the top entries"
    if advice.is_borrowed:
        others += f" of {_sources(advice)}"
    if not advice.ideas:
        return f"{subject} lacks no idea that stands out in {others} and suits its GPU and toolchain."
    return f"{subject} lacks {counted(len(advice.ideas), 'idea')} found in {others}."


def _is_timed(advice: Advice) -> bool:
    return not advice.is_borrowed and not advice.is_for_upload


def _sources(advice: Advice) -> str:
    names = [f"**{board_name(each)}**" for each in advice.sources]
    problems = "problem" if len(names) == 1 else "problems"
    return f"{some_of(names, len(names))}, the closest finished {problems}"


def _idea(number: int, idea: Idea, advice: Advice, mine: Mine) -> str:
    technique = TECHNIQUES[idea.tag]
    faster, slower = ("faster", "slower") if _is_timed(advice) else ("top", "others")
    among = counted(advice.faster_count, f"{faster} entry", f"{faster} entries")
    evidence = f"In {idea.faster_users:,} of {among}"
    if advice.slower_count:
        evidence += f", and {idea.slower_users:,} of {advice.slower_count:,} {slower}"
    evidence += "."
    if mine.toolchain and not idea.is_seen_in_toolchain:
        evidence += f" No {faster} entry has it in {languages([mine.toolchain])}."
    return f"**{number}. {technique.title}.** {evidence}\n> {technique.meaning}"


def _read_first(advice: Advice, mine: Mine) -> str:
    best = advice.read_first
    if best is None:
        return ""
    text = f"**Read first:** {_entry(best)}"
    if advice.is_borrowed:
        text += f" on {board_name(best.board)}"
    elif mine.best:
        text += f", {times(mine.best.seconds / best.entry.seconds)} as fast"
    text += f". {_size(best)}; yours has {mine.line_count:,}."
    if is_much_longer(best, mine):
        text += " None is near your length."
    if advice.difference:
        text += " The difference is attached." if advice.difference.patch else " It is the same as your file."
    return f"\n{text} {advice.why_no_difference}".rstrip()


def _reading_buttons(advice: Advice, mine: Mine) -> list[Button]:
    best = advice.read_first
    if best is None:
        return []
    buttons = [Button("Read it", Explain(best.entry.submission_id, best.board.key), opens=True)]
    if mine.best:
        request = Compare(mine.best.submission_id, best.entry.submission_id, advice.board.key)
        buttons.append(Button("Difference from mine", request, opens=True))
    return buttons


def _path(advice: Advice) -> list[str]:
    attach = f"{advice.why_no_file} Attach a `file` to see what it lacks."
    if not advice.path:
        return [f"No entry of {_sources(advice)}, suits this GPU.", attach]
    lead = (
        "Read these in order, from simplest to fastest." if advice.path[1:] else "Read this, the simplest and fastest."
    )
    if advice.is_borrowed:
        lead += f" From {_sources(advice)}."
    lines = [lead]
    seen: set[str] = set()
    for number, stop in enumerate(advice.path, 1):
        new = [tag for tag, each in TECHNIQUES.items() if tag in stop.tags - seen and each.is_advisable]
        seen |= stop.tags
        line = f"**{number}.** {_entry(stop)}. {_size(stop)}."
        if new:
            line += f"\n> {'Uses' if number == 1 else 'Adds'} {tag_list(new, _ROOM_FOR_TAGS)}"
        lines.append(line)
    return [*lines, attach, small(DETECTED)]


def _path_buttons(advice: Advice) -> list[Button]:
    return [
        Button(
            f"{number}. {clip(display_name(stop.entry.person), 16)}",
            Explain(stop.entry.submission_id, stop.board.key),
            opens=True,
        )
        for number, stop in enumerate(advice.path, 1)
    ]


def _entry(best: OpenBest) -> str:
    late = ", late" if best.entry.is_late else ""
    return f"{bold_name(best.entry.person)} (#{best.entry.rank}, {time_text(best.entry.seconds)}{late})"


def _size(best: OpenBest) -> str:
    lines = counted(best.line_count, "line")
    return f"{lines} of {languages(best.toolchains[:1])}" if best.toolchains else lines


def _gpus(advice: Advice) -> Menu:
    """An attached file is not kept, so its advice cannot move to another GPU."""
    boards: tuple[BoardInfo, ...] = () if advice.is_for_upload else advice.boards
    return board_menu(boards, advice.board, lambda other: Next(other.problem.id, other.key))
