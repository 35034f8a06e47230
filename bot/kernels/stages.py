"""The kinds of work that a kernel does, counting what it calls."""

import re
from collections.abc import Mapping

from bot.kernels.catalogue import STAGES
from bot.kernels.definitions import Definition
from bot.kernels.joined import JoinedCode
from bot.kernels.reuse import reused

Stages = Mapping[Definition, Mapping[str, int]]  # `stages_of` each reached kernel

# `total += a * b`, `total = fma(a, b, total)` or a tile's `sum(a * b)`, but no sum of squares.
_FACTOR = r"(?:[^=;\n*,\[\]]|\[[^\]\n]{0,80}\]){1,60}"
_MULTIPLY_ADD = re.compile(rf"(?:\+=|-=|sum\() ?(?P<left>{_FACTOR}?) ?\* ?(?P<right>{_FACTOR})|fmaf?\(")
_INDEX_WORK = re.compile(r"(?i)stride|blockDim|gridDim|block_|_size|sizeof|\A[\d. f]+\Z")
_MOVES_ON = re.compile(r"(?i)(?:ptrs?|off\w*|idx|addr|base|\b[ijk]) ?\Z")
_LOOP = re.compile(r"for[ (]|while[ (]")


def stages_of(code: JoinedCode) -> dict[str, int]:
    """The stages that catalogue.toml names, each with an offset in the file that shows it."""
    return {stage: code.in_file(offset) for stage, offset in _stages_in(code.text).items()}


@reused
def _stages_in(text: str) -> Mapping[str, int]:
    code = JoinedCode.of_text(text)
    found = {}
    for stage, patterns in STAGES.items():
        for pattern in patterns:
            offset = code.shows(pattern)
            if offset is not None:
                found[stage] = offset
                break
    if not multiplies(found) and "norm" not in found and _LOOP.search(code.text):
        offset = _multiply_add(code)
        if offset is not None:
            found["product"] = offset
    return found


def multiplies(stages: Mapping[str, int]) -> bool:
    """Whether a kernel makes a matrix product, on matrix units or without."""
    return "matrix" in stages or "product" in stages


def _multiply_add(code: JoinedCode) -> int | None:
    for found in _MULTIPLY_ADD.finditer(code.text):
        if not found["left"]:
            return code.in_file(found.start())
        if _MOVES_ON.search(code.text, max(0, found.start() - 20), found.start()):
            continue
        left, right = found["left"].strip("( "), found["right"].strip(") ")
        if left != right and not _INDEX_WORK.search(left) and not _INDEX_WORK.search(right):
            return code.in_file(found.start())
    return None
