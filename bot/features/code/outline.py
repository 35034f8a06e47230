"""What does a file's work and what it launches, in the same words in /code and /explain."""

from collections.abc import Sequence

from bot.kernels import Analysis, Kernel, Reading, Step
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
    return "kernel" if kernel.is_reached else "unused kernel"


def what_does_the_work(analysis: Analysis) -> str:
    """A sentence that names the main kernel or library call, and one on whatever could not be read."""
    kernel, call = analysis.main_kernel, analysis.main_call
    if kernel:
        sentence = f"The {kernel.language} kernel {code_span(kernel.label)} does the main work."
    elif call:
        sentence = f"{call.library} does the main work, through {code_span(call.name)}."
    elif analysis.remark:
        sentence = ""
    elif analysis.reading is Reading.READ:
        sentence = "What does the work could not be told from this file."
    else:
        sentence = f"This file is {analysis.reading}."
    return f"{sentence} {analysis.remark}".strip()


def step_lines(steps: Sequence[Step]) -> list[str]:
    """Launches and calls as a numbered list. That they are conditional is said once, if all of them are."""
    are_all_conditional = all(step.is_conditional for step in steps)
    lines = ["-# Each runs on some paths only"] if steps and are_all_conditional else []
    for number, step in enumerate(steps, 1):
        maker = step.kernel.language if step.kernel else f"{step.library} call"
        line = f"{number}. {code_span(step.name, 28)} · {maker}"
        lines.append(f"{line}, on some paths" if step.is_conditional and not are_all_conditional else line)
    return lines
