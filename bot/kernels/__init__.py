"""A submission's bytes in, an understanding of it out. Nothing here runs the code, or knows a database or Discord."""

from bot.kernels.analysis import VERSION, analyse
from bot.kernels.catalogue import STRATEGIES, TECHNIQUES, TOOLCHAINS, Technique, Toolchain, runs_on
from bot.kernels.changes import what_changed
from bot.kernels.lines import clip_around, source_lines, source_text
from bot.kernels.model import (
    Analysis,
    Changes,
    ConstantChange,
    Evidence,
    Extent,
    FunctionChange,
    Hunk,
    Kernel,
    Notes,
    Reading,
    Step,
    Work,
)

__all__ = [
    "STRATEGIES",
    "TECHNIQUES",
    "TOOLCHAINS",
    "VERSION",
    "Analysis",
    "Changes",
    "ConstantChange",
    "Evidence",
    "Extent",
    "FunctionChange",
    "Hunk",
    "Kernel",
    "Notes",
    "Reading",
    "Step",
    "Technique",
    "Toolchain",
    "Work",
    "analyse",
    "clip_around",
    "runs_on",
    "source_lines",
    "source_text",
    "what_changed",
]
