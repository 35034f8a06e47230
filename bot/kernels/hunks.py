"""The places where two files differ, the most telling first."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest

from rapidfuzz.distance import Prefix

from bot.core.diff import grouped_changes
from bot.kernels.analysis import Examined
from bot.kernels.definitions import Definition, Role
from bot.kernels.lines import clip_around, source_lines
from bot.kernels.model import Hunk

MOST_HUNKS = 8
_MOST_REMOVED = 4  # lines shown, where others replace them
_MOST_LINES = 16  # shown of one side of a hunk
_MORE = " …"


@dataclass(frozen=True)
class ComparedLine:
    """A line of one of the two files."""

    number: int
    text: str
    code: str  # the part of it that is compared
    owner: Definition | None = None  # the function that holds it


@dataclass(frozen=True)
class Edit:
    """Neighbouring lines of one function that were replaced."""

    removed: Sequence[ComparedLine]
    added: Sequence[ComparedLine]
    before: ComparedLine | None  # in the new file
    line: int

    @property
    def owner(self) -> Definition | None:
        return (self.added or self.removed)[0].owner


def whole_lines(source: bytes, examined: Examined) -> list[ComparedLine]:
    """A file's lines, to be compared exactly as typed."""
    owners = _owners(examined)
    numbered = enumerate(source_lines(source), 1)
    return [ComparedLine(number, text, text, owners.get(number)) for number, text in numbered]


def code_lines(source: bytes, examined: Examined) -> list[ComparedLine]:
    """A file's lines, to be compared without comments, blank lines and spacing."""
    assert examined.program
    uncommented = examined.program.code.split("\n")
    return [
        ComparedLine(line.number, line.text, _squeezed(code, line), line.owner)
        for line, code in zip(whole_lines(source, examined), uncommented, strict=False)
        if code.strip()
    ]


def edits(old: Sequence[ComparedLine], new: Sequence[ComparedLine]) -> Iterator[Edit]:
    """Every place where the lines differ, split where one function ends and another starts."""
    old_code = [line.code for line in old]
    new_code = [line.code for line in new]
    opcodes = chain.from_iterable(grouped_changes(old_code, new_code, context=0))
    for tag, old_start, old_end, new_start, new_end in opcodes:
        if tag == "equal":
            continue
        removed = _by_function(old[old_start:old_end])
        added = _by_function(new[new_start:new_end])
        before = new[new_start - 1] if new_start else None
        next_number = before.number + 1 if before else 1
        for name in added | removed:
            number = added[name][0].number if name in added else next_number
            context = before if before and _function(before) == name else None
            yield Edit(removed.get(name, ()), added.get(name, ()), context, number)


def best_hunks(found: Sequence[Edit], old: Examined, new: Examined, telling: Collection[int]) -> tuple[Hunk, ...]:
    """The few edits that say most, ready to be shown.

    `telling` are the lines of the new file that show a new technique.
    """
    live = {each for side in (old, new) if side.program for each in side.program.reach.called}
    main = new.analysis.main_kernel

    def rank(edit: Edit) -> tuple[int, ...]:
        owner = edit.owner
        return (
            owner is not None and owner not in live,
            not (owner and owner.is_on_gpu),
            not any(line.number in telling for line in edit.added),
            not (owner and main and owner.name == main.name),
            not edit.added,
            -min(len(edit.added) + len(edit.removed), 6),
            edit.line,
        )

    return tuple(_hunk(edit, telling) for edit in sorted(found, key=rank)[:MOST_HUNKS])


def _hunk(edit: Edit, telling: Collection[int]) -> Hunk:
    removed = edit.removed[: _MOST_REMOVED if edit.added else _MOST_LINES]
    # In a long addition, go straight to the new technique.
    far_in = (at for at, line in enumerate(edit.added) if line.number in telling and at > 3)
    skipped = next(far_in, 1) - 1
    added = edit.added[skipped : skipped + _MOST_LINES]
    context = [edit.before] if edit.before and not skipped else []

    texts = [_shown(line) for line in (*context, *removed, *added)]
    indent = min(len(text) - len(text.lstrip()) for text in texts)
    old_texts = [_shown(line)[indent:] for line in removed]
    new_texts = [_shown(line)[indent:] for line in added]
    pairs = zip_longest(old_texts, new_texts, fillvalue="")
    columns = [Prefix.similarity(old, new) for old, new in pairs]  # where each starts to differ

    lines = [" " + clip_around(_shown(line)[indent:], 0) for line in context]
    lines += ["-" + clip_around(text, at) for text, at in zip(old_texts, columns, strict=False)]
    if skipped or len(removed) < len(edit.removed):
        lines.append(_MORE)
    lines += ["+" + clip_around(text, at) for text, at in zip(new_texts, columns, strict=False)]
    if skipped + len(added) < len(edit.added):
        lines.append(_MORE)

    function = edit.owner.name[:60] if edit.owner else ""
    is_kernel = bool(edit.owner and edit.owner.is_on_gpu)
    return Hunk(function, is_kernel, edit.line + skipped, tuple(lines))


def _shown(line: ComparedLine) -> str:
    return line.text.expandtabs(4).rstrip()


def _squeezed(code: str, line: ComparedLine) -> str:
    indent = "" if line.owner and line.owner.is_cpp else code[: len(code) - len(code.lstrip())]
    return indent + re.sub(r"\s+", " ", code.strip())


def _function(line: ComparedLine) -> str:
    return line.owner.name if line.owner else ""


def _by_function(lines: Sequence[ComparedLine]) -> dict[str, list[ComparedLine]]:
    found: dict[str, list[ComparedLine]] = {}
    for name, run in groupby(lines, _function):
        found.setdefault(name, []).extend(run)
    return found


def _owners(examined: Examined) -> dict[int, Definition]:
    """The innermost function on each line."""
    program = examined.program
    if not program:
        return {}
    owners: dict[int, Definition] = {}
    for each in program.definitions:
        if each.name and each.role != Role.DATA:
            first = program.lines.number_at(each.start)
            last = program.lines.number_at(each.end - 1)
            owners.update(dict.fromkeys(range(first, last + 1), each))
    return owners
