"""Wording that several replies share."""

from collections.abc import Set
from datetime import datetime

from bot.core.board import Board
from bot.core.model import Origin, Problem
from bot.core.shown import BoardInfo, Entry
from bot.core.text import clip, display_name, one_line, plain
from bot.render.numbers import stamp, time_text

CREDIT = "GPU Mode and the KernelBot dataset"
DATASET_URL = "https://huggingface.co/datasets/GPUMODE/kernelbot-data"
DATASET_LINK = f"[{CREDIT}](<{DATASET_URL}>)"
SITE_NAME = "gpumode.com"

ORIGIN_LABELS = {
    Origin.DEMO: "Generated demo data, not real results.",
    Origin.IMPORTED: f"{DATASET_LINK}, unofficial.",
    Origin.SITE: f"Results from {SITE_NAME}.",
}
_CHART_CREDITS = {Origin.IMPORTED: f"{CREDIT}, unofficial", Origin.SITE: f"Results from {SITE_NAME}"}


def chart_credit(problem: Problem) -> str:
    """Where a chart's data came from, or nothing for KernelBot's own database."""
    if problem.is_generated:
        return "Generated demo data"
    return _CHART_CREDITS.get(problem.origin, "")


def origin_labels(origins: Set[Origin]) -> list[str]:
    """The small print that data from these origins needs."""
    return [text for origin, text in ORIGIN_LABELS.items() if origin in origins]


def stale_label(as_of: datetime) -> str:
    """The warning on a reply that was made while the database was not answering."""
    return f"⚠ The database is not answering. These results are from {stamp(as_of, 'R')}."


def board_name(board: Board | BoardInfo) -> str:
    """A board's problem and GPU, as markdown."""
    return problem_on_gpu(board.problem, board.gpu)


def problem_on_gpu(problem: Problem, gpu: str) -> str:
    """The same for a run, whose GPU may have no board."""
    return f"{plain(problem.name)} · {plain(gpu, 24)}"


def board_caption(board: Board | BoardInfo) -> str:
    """A board's problem and GPU for a chart, where there is no markdown."""
    return f"{clip(one_line(board.problem.name), 30)} · {clip(one_line(board.gpu), 14)}"


def hint(command: str, problem: Problem, gpu: str | None = None, rest: str = "") -> str:
    """A line that works as typed for this board, as markdown: `/top 901 B200 me`.

    The GPU is left out where the problem has no other. `rest` must be safe already, as `Visit.word_for` is.
    """
    words = [f"/{command}", str(problem.id)]
    if gpu and problem.gpus != (gpu,):
        words.append(clip(one_line(gpu), 40).replace("`", "'"))
    if rest:
        words.append(rest)
    return f"`{' '.join(words)}`"


def submissions_hint(word: str) -> str:
    """What to try for someone with no ranked result. `word` is from `Visit.word_for`."""
    return f"`/submissions {word}` shows what they have sent."


def problem_name(problem: Problem) -> str:
    """A problem's name and id, as markdown."""
    return f"{plain(problem.name)} ({problem.id})"


def deadline_text(problem: Problem, now: datetime) -> str:
    """When a problem ends or ended."""
    if problem.closes_at is None:
        return "No deadline in this data"
    if problem.never_ends:
        return "No deadline"
    if problem.is_contested(now):
        return f"Deadline {stamp(problem.closes_at)} ({stamp(problem.closes_at, 'R')})"
    return f"Ended {stamp(problem.closes_at)}"


def entry_caption(entry: Entry) -> str:
    """An entry's time and author, for a menu or a suggestion."""
    return f"{time_text(entry.seconds)} · {clip(display_name(entry.person), 32)}"
