"""What changed between two versions of a submission."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import Prefix

from bot.core.diff import check_diff_size
from bot.core.text import ELLIPSIS, clip
from bot.kernels.analysis import TOKEN, Examined, examine
from bot.kernels.definitions import Role
from bot.kernels.hunks import ComparedLine, Edit, best_hunks, code_lines, edits, whole_lines
from bot.kernels.lines import source_text
from bot.kernels.model import Changes, ConstantChange, Extent, FunctionChange, Reading
from bot.kernels.program import Program

_MOST_LISTED = 40
_SCALAR = r"""-?\d[\w.]{0,20}|[Tt]rue|[Ff]alse|None|"[^"\n]{0,30}"|'[^'\n]{0,30}'"""
_SUM = r"\d{1,10}(?:\ ?(?:[-+*]|//?|<<|\*\*)\ ?\d{1,10}){1,4}"
_CONSTANT = re.compile(
    rf"""(?: \#define\ (?P<macro>\w+)\ | ["'](?P<key>\w+)["'](?::|\]\ ?=) | (?P<shape>\(\d[\d,\ ]{{0,40}}\)):
           | \b(?P<name>[^\W\d]\w*) (?::\ ?[\w.]+)? \ ?= )\ ?
         (?P<value> {_SCALAR} | \({_SUM}\) | {_SUM}
                    | [(\[{{] (?:{_SCALAR}) (?:(?:,\ ?|\ )(?:{_SCALAR})){{0,11}} ,?\ ? [)\]}}] )
         (?=\ ?(?:[,;)}}]|$))""",
    re.VERBOSE | re.MULTILINE,
)
# Where a space changes the meaning: `n - --n` is not `n-- - n`, and `#define F(x)` is not `#define F (x)`.
_EXACT_TOKEN = re.compile(rf"#define \w+\(|\+\+|--|&&|{TOKEN.pattern}")
_LOOP = re.compile(r"\s*for ?\(")


def what_changed(old: bytes, new: bytes) -> Changes:
    """Describes the step from one version of a file to another.

    Raises a Mistake for files that `check_diff_size` refuses.
    """
    check_diff_size(old, new)
    if old == new:
        return Changes(Extent.NONE)
    if source_text(old) == source_text(new) and "\ufffd" not in source_text(new):
        return Changes(Extent.LINE_ENDINGS)

    before, after = examine(old), examine(new)
    extent = Extent.CODE
    if before.program and after.program:
        extent = _extent(before.program, after.program)
        if extent == Extent.CODE:
            new_lines = code_lines(new, after)
            return _code_changes(list(edits(code_lines(old, before), new_lines)), new_lines, before, after)
    found = list(edits(whole_lines(old, before), whole_lines(new, after)))
    hunks = best_hunks(found, before, after, telling=())
    return Changes(extent, hunks=hunks, remark=_remark(before, after))


def around_difference(old: str, new: str, columns: int) -> tuple[str, str]:
    """Two values in at most `columns` each, cut so that the place where they first differ is in view."""
    start = Prefix.similarity(old, new) - columns // 2
    if start > 1 and max(len(old), len(new)) > columns:
        old, new = ELLIPSIS + old[start:], ELLIPSIS + new[start:]
    return clip(old, columns), clip(new, columns)


def _code_changes(
    found: Sequence[Edit], new_lines: Sequence[ComparedLine], before: Examined, after: Examined
) -> Changes:
    """What the edits amount to, where both files could be parsed."""
    assert before.program
    assert after.program
    constants = tuple(dict.fromkeys(_constants(found)))[:_MOST_LISTED]
    tuned = {each.name for each in constants}
    old_functions = _functions(before.program, tuned)
    new_functions = _functions(after.program, tuned)
    changed = [name for name, code in new_functions.items() if old_functions.get(name, code) != code]
    host = {each.name for each in after.program.live if each.role == Role.HOST}

    old_kernels = [each.name for each in before.analysis.kernels if each.is_reached]
    new_kernels = [each.name for each in after.analysis.kernels if each.is_reached]
    kernels_added = _only_in(new_kernels, old_kernels)

    # What packed code uses is unknown, which is not the same as unused.
    is_comparable = before.analysis.reading == after.analysis.reading == Reading.READ
    now = after.analysis
    was = before.analysis if is_comparable else now
    telling = {each.line for each in now.evidence if each.technique not in was.techniques}
    return Changes(
        Extent.CODE,
        toolchains_added=_only_in(now.toolchains, was.toolchains),
        toolchains_dropped=_only_in(was.toolchains, now.toolchains),
        techniques_added=_only_in(now.techniques, was.techniques),
        techniques_dropped=_only_in(was.techniques, now.techniques),
        kernels_added=kernels_added if is_comparable else (),
        kernels_removed=_only_in(old_kernels, new_kernels) if is_comparable else (),
        kernels_rewritten=_only_in(_kernels_using(after.program, changed), kernels_added),
        constants=constants,
        host_functions=tuple(name[:100] for name in changed if name in host)[:_MOST_LISTED],
        hunks=best_hunks(found, before, after, telling),
        remark=_remark(before, after),
        gpu_functions=_gpu_functions(after.program, _only_in(changed, kernels_added), found, new_lines),
    )


def _gpu_functions(
    program: Program, changed: Iterable[str], found: Sequence[Edit], new_lines: Sequence[ComparedLine]
) -> tuple[FunctionChange, ...]:
    """Those of the changed names that are kernels or that a kernel uses, with how much of each changed."""
    kernels = {each.name for each in program.live if each.role == Role.KERNEL}
    sizes = Counter(line.owner.name for line in new_lines if line.owner)
    lines_changed: Counter[str] = Counter()
    for edit in found:
        if edit.owner:
            lines_changed[edit.owner.name] += max(len(edit.removed), len(edit.added))
    return tuple(
        FunctionChange(name[:100], name in kernels, lines_changed[name], sizes[name])
        for name in changed
        if _kernels_using(program, [name])
    )


def _extent(old: Program, new: Program) -> Extent:
    if old.nesting != new.nesting:
        return Extent.CODE
    if _EXACT_TOKEN.findall(old.code) != _EXACT_TOKEN.findall(new.code):
        return Extent.CODE
    if TOKEN.findall(old.text) != TOKEN.findall(new.text):
        return Extent.COMMENTS
    return Extent.LAYOUT


def _remark(before: Examined, after: Examined) -> str:
    for which, side in (("first", before), ("second", after)):
        if side.analysis.reading != Reading.READ:
            return f"The {which} file is {side.analysis.reading}, so only lines were compared."
    return ""


def _only_in(names: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    excluded = set(others)
    return tuple(name for name in dict.fromkeys(names) if name not in excluded)[:_MOST_LISTED]


def _constants(found: Sequence[Edit]) -> Iterator[ConstantChange]:
    """Names given one plain value in the removed lines, and another in the added."""
    for edit in found:
        yield from _constants_between(edit.removed, edit.added)
    all_removed = [line for edit in found for line in edit.removed]
    all_added = [line for edit in found for line in edit.added]
    yield from _constants_between(all_removed, all_added)


def _constants_between(
    removed: Sequence[ComparedLine],
    added: Sequence[ComparedLine],
) -> Iterator[ConstantChange]:
    old = _assignments(removed)
    for name, new_values in _assignments(added).items():
        old_values = old.get(name)
        if not old_values or sorted(old_values) == sorted(new_values):
            continue
        has_one_value_each = len(set(old_values)) == len(set(new_values)) == 1
        if len(old_values) != len(new_values) and not has_one_value_each:
            continue  # there is no telling which became which
        for was, now in zip(old_values, new_values, strict=False):
            if not _is_same(was, now):
                yield ConstantChange(name, *around_difference(was, now, 40))


def _is_same(first: str, second: str) -> bool:
    return TOKEN.findall(first.replace("'", '"')) == TOKEN.findall(second.replace("'", '"'))


def _assignments(lines: Sequence[ComparedLine]) -> dict[str, list[str]]:
    values = defaultdict(list)
    for line in lines:
        if _LOOP.match(line.code):
            continue
        for found in _CONSTANT.finditer(line.code):
            name = _constant_name(found)
            # A short word among other arguments, such as `dim=0`, is seldom a setting.
            is_argument = name.isalpha() and name.islower() and " = " not in found[0]
            if not is_argument:
                values[name].append(found["value"])
    return values


def _constant_name(found: re.Match[str]) -> str:
    return (found["macro"] or found["key"] or found["shape"] or found["name"])[:60]


def _functions(program: Program, tuned: set[str]) -> dict[str, list[str]]:
    """The live code of each function, macro and type as tokens. A tuned constant is no rewrite."""
    tokens: dict[str, list[str]] = defaultdict(list)
    for each in program.live:
        if each.name and (each.is_cpp or each.role != Role.DATA):
            code = re.sub(r"[ \t]+", " ", each.code)
            if not tuned.isdisjoint(each.mentions):
                code = _CONSTANT.sub(lambda found: "" if _constant_name(found) in tuned else found[0], code)
            tokens[each.name] += _EXACT_TOKEN.findall(code)
    return tokens


def _kernels_using(program: Program, changed: Iterable[str]) -> list[str]:
    """Those that changed, or that use a device function, macro or type that did."""
    on_gpu = [each for each in program.live if each.is_on_gpu or (each.is_cpp and each.role == Role.DATA)]
    callers = defaultdict(list)
    for each in on_gpu:
        for name in each.mentions:
            callers[name].append(each.name)
    queue = list({each.name for each in on_gpu}.intersection(changed))
    affected = set()
    while queue:
        name = queue.pop()
        affected.add(name)
        queue += callers.pop(name, ())
    return [each.name[:100] for each in on_gpu if each.role == Role.KERNEL and each.name in affected]
