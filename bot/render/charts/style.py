"""The look that all charts share: an opaque dark card, which reads the same in either Discord theme,
with type large enough for a phone."""

import io
import unicodedata
from functools import cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bot.core.text import clip, one_line
from bot.render.charts.specs import Chart

BACKGROUND, TEXT, MUTED, GRID = "#1b1d23", "#f2f3f5", "#a9afba", "#343842"
# Okabe and Ito's palette, safe for colour-blind readers. Markers differ too, so colour never stands alone.
SKY, ORANGE, GREEN, YELLOW, PURPLE, VERMILION = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#d55e00")
COLOURS = (SKY, ORANGE, GREEN, YELLOW, PURPLE, MUTED)
MARKERS = ("o", "s", "D", "v", "P", "h")
# A 390 px phone shows the card about 330 px wide, which makes 15-point type 11 px high.
WIDTH, DPI = 6.4, 150
MARGIN = 0.25  # inches

_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "PingFang SC", "WenQuanYi Micro Hei")
_INSTALLED = {font.name for font in font_manager.fontManager.ttflist}
_FONTS = ["DejaVu Sans", *[name for name in _FALLBACK_FONTS if name in _INSTALLED][:1]]

mpl.rcdefaults()
mpl.rcParams.update(
    {
        "font.family": _FONTS,
        "font.size": 15,
        "text.color": TEXT,
        "text.parse_math": False,  # or a name with two dollar signs is a formula
        "axes.facecolor": "none",
        "axes.axisbelow": True,
        "axes.spines.left": False,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.spines.bottom": False,
        "grid.color": GRID,
        "xtick.labelcolor": MUTED,
        "ytick.labelcolor": MUTED,
        "xtick.bottom": False,
        "ytick.left": False,
    }
)


@cache
def _drawable_characters() -> frozenset[int]:
    fonts = (font_manager.get_font(font_manager.findfont(name)) for name in _FONTS)
    return frozenset(code for font in fonts for code in font.get_charmap())


def drawable(text: str, limit: int, fallback: str = "?") -> str:
    """`text` without the characters that would show as empty boxes."""
    known = _drawable_characters()
    kept = "".join(char for char in one_line(text) if ord(char) in known and unicodedata.category(char) != "Mn")
    return clip(one_line(kept), limit) or fallback


def drawable_name(name: str, limit: int, fallback: str) -> str:
    """A person's name for a legend. It may lose an emoji, but without a letter it could pass for another's."""
    known = _drawable_characters()
    has_every_letter = all(ord(char) in known for char in name if char.isalnum())
    return drawable(name, limit, fallback) if has_every_letter else fallback


def card(chart: Chart, height: float) -> Figure:
    """An empty card, `height` inches high, with the chart's title and credit."""
    figure = Figure((WIDTH, height), dpi=DPI, facecolor=BACKGROUND)
    title = drawable(chart.title, 56)
    size = min(18, 650 / max(len(title), 1))
    figure.text(MARGIN / WIDTH, 1 - 0.45 / height, title, size=size, weight="bold")
    if chart.credit:
        figure.text(1 - MARGIN / WIDTH, 0.12 / height, chart.credit, size=12, color=MUTED, ha="right")
    return figure


def png(figure: Figure) -> bytes:
    """The card as a small PNG file."""
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    output = io.BytesIO()
    # A chart has few colours, and with a palette the file is quicker to make and under half the size.
    picture = Image.frombuffer("RGBA", size, pixels).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    picture.save(output, "PNG", compress_level=1)
    return output.getvalue()
