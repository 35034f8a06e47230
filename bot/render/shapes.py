"""Short names for benchmark shapes, whose full specs are wider than a phone."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.shapes import Spec
from bot.core.text import plain

MOST_ROWS = 18
_LONGEST_HEADING = 20


@dataclass(frozen=True)
class ShapeNames:
    heading: str
    cells: Sequence[str]
    key: str  # markdown: what the heading had no room for

    @classmethod
    def of(cls, specs: Sequence[Spec]) -> "ShapeNames":
        """Each cell has the values that differ between shapes; the key has those they share."""
        shapes = [dict(spec) for spec in specs]
        parameters = sorted({parameter for shape in shapes for parameter in shape})
        varying = [p for p in parameters if len({shape.get(p) for shape in shapes}) > 1] or parameters
        cells = [
            "×".join(shape.get(parameter) or "–" for parameter in varying) if shape else f"shape {number}"
            for number, shape in enumerate(shapes, 1)
        ]
        heading = "×".join(varying)
        shared = ", ".join(f"{p}={shapes[0][p]}" for p in parameters if p not in varying)
        key = [f"shape is {plain(heading, 110)}"] if len(heading) > _LONGEST_HEADING else []
        key += [f"all with {plain(shared, 110)}"] if shared else []
        return cls(heading if 0 < len(heading) <= _LONGEST_HEADING else "Shape", cells, " · ".join(key))
