"""Short names for benchmark shapes, whose full specs are wider than a phone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

from bot.core.shapes import Spec
from bot.core.text import ELLIPSIS, clip, length, one_line, plain, width
from bot.render.blocks import room_for_names, table

MOST_ROWS = 18
_USUAL_ROOM = 19  # beside three columns of times
_MOST_PARAMETERS = 6  # every choice among them is tried
_KEY_ROOM = 110
# How many of a list's items and of a word's letters are kept, from the fullest spelling to the shortest.
_BREVITIES = ((8, 24), (2, 12), (1, 8), (1, 5), (1, 1))

_Spelling: TypeAlias = tuple[list[str], list[str]]  # the parameters that are shown, and a cell for each shape


@dataclass(frozen=True)
class ShapeNames:
    """A column that names shapes."""

    heading: str
    cells: Sequence[str]
    key: str  # markdown: what the heading and the cells had no room for

    @classmethod
    def of(cls, specs: Sequence[Spec], room: int = _USUAL_ROOM) -> "ShapeNames":
        """Cells of at most `room` columns, which differ wherever the shapes do. No number is ever cut."""
        return _names(tuple(specs), room)


def shape_table(heading: Sequence[str], rows: Sequence[Sequence[str]], specs: Sequence[Spec]) -> tuple[str, ShapeNames]:
    """A table of numbers with the shapes' names in the room that is left. `specs` may go on past the last row."""
    names = ShapeNames.of(specs, room_for_names(zip(heading, *rows, strict=True)))
    named = ((*row, name) for row, name in zip(rows, names.cells, strict=False))
    return table((*heading, names.heading), named), names


@lru_cache(maxsize=256)
def _names(specs: tuple[Spec, ...], room: int) -> ShapeNames:
    shapes = [dict(spec) for spec in specs]
    parameters = sorted({name for shape in shapes for name in shape})
    varying = [name for name in parameters if len({shape.get(name) for shape in shapes if shape}) > 1] or parameters
    shown, cells = _first_that_fits(specs, _spellings(shapes, varying), room)

    key = []
    heading = "×".join(shown)
    if not 0 < width(heading) <= room:
        heading = "Shape"
        key.append(_listed("shape is ", shown, "×"))
    if parameters and not shown:
        key.append("shapes are numbered in the order they run")
    if any(_is_repeated(_items(shape.get(name, ""))) for shape in shapes for name in shown):
        key.append("a list that repeats one value is given as that value")
    if shown:
        key.append(_listed("not shown: ", [name for name in varying if name not in shown], ", "))
    any_shape = next(filter(None, shapes), {})
    constants = [f"{name}={any_shape[name]}" for name in parameters if name not in varying]
    key.append(_listed("all with ", constants, ", "))
    return ShapeNames(heading, tuple(cells), " · ".join(filter(None, key)))


def _first_that_fits(specs: Sequence[Spec], spellings: Iterator[_Spelling], room: int) -> _Spelling:
    """The first spelling that is narrow enough and tells the shapes apart. Failing that, they are numbered."""
    distinct = len({spec or number for number, spec in enumerate(specs)})
    for shown, cells in spellings:
        if max(map(width, cells)) <= room and len(set(cells)) == distinct:
            return shown, cells
    return [], [f"#{number}" for number in range(1, len(specs) + 1)]


def _spellings(shapes: Sequence[dict[str, str]], varying: Sequence[str]) -> Iterator[_Spelling]:
    """Ways to name the shapes, the fullest first. Values are shortened before any parameter is left out."""
    most_values_first = sorted(varying, key=lambda name: -len({shape.get(name) for shape in shapes}))
    telling = most_values_first[:_MOST_PARAMETERS]
    versions = [[_shortened_shape(shape, telling, brevity) for shape in shapes] for brevity in _BREVITIES]
    for count in range(len(telling), 0, -1):
        for version in versions:
            for shown in map(sorted, combinations(telling, count)):
                yield shown, [_cell(shape, shown, number) for number, shape in enumerate(version, 1)]


def _cell(shape: dict[str, str], shown: Sequence[str], number: int) -> str:
    return "×".join(shape[name] for name in shown) if shape else f"shape {number}"


def _shortened_shape(shape: dict[str, str], parameters: Sequence[str], brevity: tuple[int, int]) -> dict[str, str]:
    if not shape:
        return {}
    return {name: _shortened(shape.get(name, ""), *brevity) for name in parameters}


def _shortened(value: str, most_items: int, most_letters: int) -> str:
    """A parameter's value with fewer items or letters, but with every digit of what is kept."""
    value = one_line(value)
    items = _items(value)
    if _is_repeated(items):
        return items[0]
    if len(items) > most_items:
        items = [*items[:most_items], ELLIPSIS]
    if items:
        return f"[{','.join(items)}]"
    if value.lower() in ("true", "false"):
        return value if most_letters > 5 else value[0].upper()
    if re.search(r"\d", value):
        return value
    return clip(value, max(most_letters, 4)) or "–"


def _items(value: str) -> list[str]:
    """The items of a list or a tuple, and none of any other value."""
    if value[:1] + value[-1:] not in ("[]", "()"):
        return []
    return [item.strip() for item in value[1:-1].split(",")]


def _is_repeated(items: Sequence[str]) -> bool:
    return len(items) > 1 and len(set(items)) == 1


def _listed(opening: str, parts: Sequence[str], separator: str) -> str:
    """A remark for the key, with as many whole parts as there is room for. Empty if there are none."""
    kept: list[str] = []
    for part in parts:
        text = plain(part, _KEY_ROOM * 2)
        if length(separator.join((*kept, text))) > _KEY_ROOM:
            kept.append(ELLIPSIS)
            break
        kept.append(text)
    return opening + separator.join(kept) if kept else ""
