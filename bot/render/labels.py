"""A reply's small print: where its data came from, and what that still lacks."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.core.model import Origin
from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.core.text import counted
from bot.render.numbers import stamp
from bot.render.phrases import DATASET_LINK, ORIGIN_LABELS, SITE_NAME

_NEAR_THE_END = timedelta(days=1)

CATCHING_UP = f"⏳ Still loading from {SITE_NAME}."
SITE_FAILING = f"⚠ {SITE_NAME} cannot be read just now."
DISK_FULL = "⚠ The disk of the bot's database is full."
COPY_FAILING = "⚠ The bot cannot save new results just now."


@dataclass(frozen=True)
class DataStatus:
    """What the small print says of the data, for a script."""

    is_loading: bool  # people, places or history may be missing
    is_old: bool  # the source is failing or behind
    is_unofficial: bool  # from the public dataset
    is_generated: bool  # the demo: none of it is real
    credit: str | None  # name this wherever you publish the data


def lag_label(cause: str, as_of: datetime | None, now: datetime) -> str:
    """The warning that results are behind: one of the causes above, and by how much."""
    if as_of is None:
        return f"{cause} Nothing is in yet."
    if as_of > now:
        return f"{cause} These results may be old."  # the clock has been set back
    return f"{cause} These results are from {stamp(as_of, 'R')}."


def data_labels(
    snapshot: Snapshot, asked: Set[int], *, has_imported_code: bool, shows_results: bool = True
) -> list[str]:
    """The small print about the data of the `asked` problems or, if there are none, of all.

    A reply that shows no results needs no credit. It may still name generated people, or miss someone who is loading.
    """
    named = [snapshot.results[problem_id] for problem_id in asked if problem_id in snapshot.results]
    concerned = named or list(snapshot.results.values())
    labels = [_loading(concerned) or _unidentified(snapshot, named)]
    for origin, label in ORIGIN_LABELS.items():
        if origin not in snapshot.origins or not (shows_results or origin is Origin.DEMO):
            continue
        if origin.coverage.is_frozen and any(map(_stops_early, concerned)):
            last = max(each.last_submission for each in concerned)
            label += f" Up to {stamp(last, 'D')}."
        if origin is Origin.SITE and has_imported_code:
            label += f" Any code is from {DATASET_LINK}."
        labels.append(label)
    return list(filter(None, labels))


def _stops_early(results: Results) -> bool:
    """Whether the contest may have gone on after the data's last submission."""
    deadline = results.problem.deadline
    return deadline is None or deadline - results.last_submission > _NEAR_THE_END


def _loading(concerned: Sequence[Results]) -> str:
    loading = [each for each in concerned if each.problem.is_loading]
    if not loading:
        return ""
    if len(concerned) > 1:
        return f"⏳ Still loading {counted(len(loading), 'problem')}, so people, places or history may be missing."
    if len(loading[0].submissions):
        return "⏳ History is still loading: only each person's best is in, and `me` may not be found."
    return "⏳ This problem is still loading."


def _unidentified(snapshot: Snapshot, named: Sequence[Results]) -> str:
    unidentified = snapshot.people.unidentified
    count = sum(any(each.activity(index) for each in named) for index in unidentified)
    if not count:
        return ""
    people = counted(count, "person", "people")
    return f"History is missing for {people} whom the site does not identify."
