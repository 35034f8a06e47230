"""Lines and text on a card, placed in inches.

matplotlib's own axes, legend and text take most of a chart's time, so this does without the first two and keeps the
outlines of labels, most of which recur.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from bot.render.charts import style
from bot.render.charts.scales import ScoreScale
from bot.render.charts.specs import Floats

Look: TypeAlias = dict[str, Any]  # keywords for a Line2D

LEFT, CENTRE, RIGHT = 0, 0.5, 1
_LEGEND_SIZE = 14
_LEGEND_ROW, _SAMPLE, _AFTER_SAMPLE, _AFTER_ENTRY = 0.3, 0.28, 0.1, 0.24


@dataclass(frozen=True)
class Plot:
    """Where times and scores fall on the card."""

    box: Bbox
    start: float
    end: float
    scale: ScoreScale

    def x(self, times: ArrayLike) -> Floats:
        """Inches from the left. Anything later than the plot sits on its edge."""
        return np.asarray(np.interp(np.asarray(times, float), (self.start, self.end), self.box.intervalx))

    def y(self, scores: ArrayLike) -> Floats:
        """Inches from the bottom."""
        spread = np.log if self.scale.is_log else np.asarray
        low, high = spread((self.scale.low, self.scale.high))
        # Far enough outside to be clipped, and near enough for the renderer.
        share = np.clip((spread(scores) - low) / (high - low), -1, 2)
        return np.asarray(self.box.y0 + self.box.height * share)


class Sheet:
    """A card to draw on."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._inches = figure.dpi_scale_trans
        self._lettering: dict[str, list[Path]] = defaultdict(list)  # by colour

    def line(self, x: ArrayLike, y: ArrayLike, within: Bbox | None = None, **look: Any) -> None:
        """Draws a line, or markers. Either coordinate may be one number for all points, and a NaN lifts the pen."""
        if np.size(x) and np.size(y):
            line = Line2D(*np.broadcast_arrays(np.atleast_1d(x), y), transform=self._inches, **look)
            line.set_clip_box(within and within.transformed(self._inches))
            self._figure.add_artist(line)

    def text(
        self, x: float, y: float, text: str, *, size: int = 15, align: float = LEFT, colour: str = style.MUTED
    ) -> None:
        """Writes one line of text, with its baseline at `y`."""
        outline = _outline(text, size)
        left = x - align * _width(outline)
        self._lettering[colour].append(Path(np.add(outline.vertices, (left, y)), outline.codes))

    def legend(self, entries: Sequence[tuple[Look, str]], top: float) -> float:
        """Draws a legend that flows like words, from `top` down. Returns the height at which it ends."""
        x, y = style.MARGIN, top - _LEGEND_ROW / 2
        for look, name in entries:
            width = _SAMPLE + _AFTER_SAMPLE + _width(_outline(name, _LEGEND_SIZE))
            if x + width > style.WIDTH - style.MARGIN:
                x, y = style.MARGIN, y - _LEGEND_ROW
            self.line(np.linspace(x, x + _SAMPLE, 3), y, markevery=[1], solid_capstyle="butt", **look)
            self.text(x + _SAMPLE + _AFTER_SAMPLE, y - 0.07, name, size=_LEGEND_SIZE, colour=style.TEXT)
            x += width + _AFTER_ENTRY
        return y - _LEGEND_ROW / 2

    def png(self) -> bytes:
        """The finished picture."""
        for colour, outlines in self._lettering.items():
            letters = Path.make_compound_path(*outlines)
            self._figure.add_artist(PathPatch(letters, transform=self._inches, color=colour, lw=0, snap=False))
        return style.png(self._figure)


@lru_cache(maxsize=256)
def _outline(text: str, points: int) -> Path:
    letters = TextPath((0, 0), text, size=points)
    return Path(np.divide(letters.vertices, 72), letters.codes)


def _width(outline: Path) -> float:
    return float(np.asarray(outline.vertices)[:, 0].max(initial=0))
