"""What changed between two files, in words. They claim no cause for a change of speed."""

from bot.core.text import clip, counted, length
from bot.kernels import Changes, ConstantChange, Extent, FunctionChange
from bot.kernels.changes import around_difference
from bot.render.tags import as_many_as_fit, code_span, tag_title

_VALUE_COLUMNS = 20


def change_lines(changes: Changes, room: int) -> list[str]:
    """A line for each kind of change, the most telling first, in at most `room` characters."""
    if changes.extent is Extent.NONE:
        return ["The code is identical."]
    if changes.extent is not Extent.CODE:
        return [f"Changed: **{changes.extent}**."]

    kinds = _by_kind(changes)
    lines = []
    for number, (kind, items) in enumerate(kinds.items(), 1):
        # Each may take up to half of what is left, and the last all of it.
        share = room if number == len(kinds) else max(room // 2, min(room, 60))
        line = f"- {kind}: {as_many_as_fit(items, share - len(kind) - 5)}"
        if length(line) < room:
            lines.append(line)
            room -= length(line) + 1
    if changes.remark and length(changes.remark) < room:
        lines.append(changes.remark)
    if not lines and not kinds:
        return ["Changed: **other code**, outside the kernels and functions."]
    return lines


def names_techniques(changes: Changes | None) -> bool:
    """Whether those lines rest on detected tags, which a reply must then say."""
    return bool(changes and (changes.techniques_added or changes.techniques_dropped))


def _by_kind(changes: Changes) -> dict[str, list[str]]:
    kernels = [each for each in changes.gpu_functions if each.is_kernel]
    kinds = {
        "Added": list(map(tag_title, (*changes.toolchains_added, *changes.techniques_added))),
        "Dropped": list(map(tag_title, (*changes.toolchains_dropped, *changes.techniques_dropped))),
        "New kernels": list(map(code_span, changes.kernels_added)),
        "Removed": list(map(code_span, changes.kernels_removed)),
        "Rewritten": [code_span(each.name) for each in kernels if each.is_rewritten],
        "Edited": [_edited(each) for each in kernels if not each.is_rewritten],
        "Helpers changed": [code_span(each.name) for each in changes.gpu_functions if not each.is_kernel],
        "Constants": list(map(_constant, changes.constants)),
        "Host code": list(map(code_span, changes.host_functions)),
    }
    return {kind: items for kind, items in kinds.items() if items}


def _edited(change: FunctionChange) -> str:
    name = code_span(change.name)
    return f"{counted(change.lines_changed, 'line')} of {name}" if change.lines_changed else name


def _constant(change: ConstantChange) -> str:
    old, new = around_difference(change.old, change.new, _VALUE_COLUMNS)
    return code_span(f"{clip(change.name, 28)}: {old} → {new}", 80)
