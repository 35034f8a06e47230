"""What changed between two versions of a submission."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bot.core.diff import check_diff_size
from bot.core.text import clip
from bot.kernels.analysis import TOKEN, Examined, examine
from bot.kernels.definitions import Role
from bot.kernels.hunks import Edit, Line, best_hunks, code_lines, edits, whole_lines
from bot.kernels.lines import source_text
from bot.kernels.model import Changes, ConstantChange, Extent, Reading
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
    """Raises a Mistake for files that `check_diff_size` refuses."""
    check_diff_size(old, new)
    if old == new:
        return Changes(Extent.NONE)
    if source_text(old) == source_text(new) and "\ufffd" not in source_text(new):
        return Changes(Extent.LINE_ENDINGS)
    before, after = examine(old), examine(new)
    extent = _extent(before.program, after.program) if before.program and after.program else Extent.CODE
    if extent != Extent.CODE or not (before.program and after.program):
        found = list(edits(whole_lines(old, before), whole_lines(new, after)))
        return Changes(extent, hunks=best_hunks(found, before, after, ()), remark=_remark(before, after))

    old_lines, new_lines = code_lines(old, before), code_lines(new, after)
    found = list(edits(old_lines, new_lines))
    constants = tuple(dict.fromkeys(_constants(found)))[:_MOST_LISTED]
    tuned = {each.name for each in constants}
    old_functions, new_functions = _functions(before.program, tuned), _functions(after.program, tuned)
    changed = [name for name, tokens in new_functions.items() if old_functions.get(name, tokens) != tokens]
    old_kernels, new_kernels = ([k.name for k in side.analysis.kernels if k.is_reached] for side in (before, after))
    host = {each.name for each in after.program.live if each.role == Role.HOST}

    # What packed code uses is unknown, which is not the same as unused.
    is_comparable = before.analysis.reading == after.analysis.reading == Reading.READ
    was, now = (before.analysis, after.analysis) if is_comparable else (after.analysis, after.analysis)
    telling = {each.line for each in now.evidence if each.technique not in was.techniques}
    return Changes(
        Extent.CODE,
        toolchains_added=_only_in(now.toolchains, was.toolchains),
        toolchains_dropped=_only_in(was.toolchains, now.toolchains),
        techniques_added=_only_in(now.techniques, was.techniques),
        techniques_dropped=_only_in(was.techniques, now.techniques),
        kernels_added=_only_in(new_kernels, old_kernels) if is_comparable else (),
        kernels_removed=_only_in(old_kernels, new_kernels) if is_comparable else (),
        kernels_rewritten=_only_in(_kernels_using(after.program, changed), _only_in(new_kernels, old_kernels)),
        constants=constants,
        host_functions=tuple(name[:100] for name in changed if name in host)[:_MOST_LISTED],
        hunks=best_hunks(found, before, after, telling),
        remark=_remark(before, after),
    )


def _extent(old: Program, new: Program) -> Extent:
    if old.nesting != new.nesting or _EXACT_TOKEN.findall(old.code) != _EXACT_TOKEN.findall(new.code):
        return Extent.CODE
    return Extent.LAYOUT if TOKEN.findall(old.text) == TOKEN.findall(new.text) else Extent.COMMENTS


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
    everywhere = [line for edit in found for line in edit.removed], [line for edit in found for line in edit.added]
    for removed, added in (*((edit.removed, edit.added) for edit in found), everywhere):
        old, new = _assignments(removed), _assignments(added)
        for name in (name for name in new if name in old and sorted(old[name]) != sorted(new[name])):
            if len(old[name]) == len(new[name]) or len({*old[name]}) == len({*new[name]}) == 1:
                pairs = zip(old[name], new[name], strict=False)
                yield from (ConstantChange(name, clip(a, 40), clip(b, 40)) for a, b in pairs if not _is_same(a, b))


def _is_same(first: str, second: str) -> bool:
    return TOKEN.findall(first.replace("'", '"')) == TOKEN.findall(second.replace("'", '"'))


def _assignments(lines: Sequence[Line]) -> dict[str, list[str]]:
    values = defaultdict(list)
    for line in lines:
        for found in () if _LOOP.match(line.code) else _CONSTANT.finditer(line.code):
            # A short word among other arguments, such as `dim=0`, is seldom a setting.
            if not (name := _constant_name(found)).isalpha() or not name.islower() or " = " in found[0]:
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
        affected.add(name := queue.pop())
        queue += callers.pop(name, ())
    return [each.name[:100] for each in on_gpu if each.role == Role.KERNEL and each.name in affected]
