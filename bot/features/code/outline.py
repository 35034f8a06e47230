"""A file's kernels in words, the same in /code and /explain."""

from bot.kernels import Analysis, Kernel, Reading
from bot.render.tags import code_span


def by_weight(analysis: Analysis) -> list[Kernel]:
    """The main kernel, then those that are reached, then the rest; the longer first."""

    def weight(kernel: Kernel) -> tuple[bool, bool, int]:
        return (kernel != analysis.main_kernel, not kernel.is_reached, -kernel.line_count)

    return sorted(analysis.kernels, key=weight)


def line_range(kernel: Kernel) -> str:
    """`lines 10–42`, or `line 10`."""
    if kernel.line_count > 1:
        return f"lines {kernel.first_line}–{kernel.last_line}"
    return f"line {kernel.first_line}"


def role(kernel: Kernel, analysis: Analysis) -> str:
    """What part a kernel has in its file."""
    if kernel == analysis.main_kernel:
        return "main kernel"
    return "kernel" if kernel.is_reached else "unreached kernel"


def without_kernel(analysis: Analysis) -> str:
    """Why there is no main kernel."""
    if analysis.reading is not Reading.READ:
        return analysis.remark or f"This file is {analysis.reading}."
    if analysis.libraries:
        return f"It calls a library: {code_span(analysis.libraries[0])}. {analysis.remark}".rstrip()
    return analysis.remark or "No kernel was found that `custom_kernel` reaches."
