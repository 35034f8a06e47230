"""Code that a file runs but that cannot be read from it. The sentences quote nothing of the file."""

import re
import sys

from bot.kernels.catalogue import LIBRARIES
from bot.kernels.definitions import ENTRY_POINT
from bot.kernels.program import Program

_UNPACKS = re.compile(r"(?:[ab](?:16|32|64|85)decode|decompress|fromhex|unhexlify|marshal\.loads)\(")
_SHORTEST_PACKED = 200
_PYTHON_KERNEL = re.compile(r"@(?:triton|gluon|cute|helion|tilelang|ct)\.")
_BUILDERS = {"load_inline", "_compile_kernel", "CDLL", "RawKernel", "RawModule", "nvrtcCreateProgram"}
_READS_FILE = re.compile(r"""read_text\(|\.read\(\)|sources ?= ?\[[^\]]{0,200}\.(?:cu|hip)["']""")
_KNOWN_PACKAGES = {
    *sys.stdlib_module_names,
    *(package for signs in LIBRARIES.values() for package in signs.packages),
    *("task", "utils", "numpy", "triton", "cutlass", "cuda", "helion", "tilelang", "flydsl", "einops"),
}
_ELSEWHERE = "Its code is in another file, which is not read."


def hidden_code(program: Program) -> str:
    """A sentence on code that the file holds but that cannot be read, or nothing."""
    live = set(program.live)
    long_literals = (each for each in program.literals if len(each.body) > 50)
    literals = [each for each in long_literals if program.python_at(each.start) in live]
    packed_size = sum(each.packed_size for each in literals)
    if packed_size >= _SHORTEST_PACKED and any(_UNPACKS.search(each.code) for each in live):
        return "It holds packed code, which is not unpacked."
    if any(each.is_python and _PYTHON_KERNEL.search(each.body) for each in literals):
        return "It keeps Python kernels in strings, which are not read."
    return ""


def missing_kernel(program: Program) -> str:
    """For a file in which no kernel is reached: a sentence on one that may run all the same, or nothing."""
    called = [each for each in program.live if each in program.reach.called]
    if any(each.is_cpp and ("<<<" in each.code or "__global__" in each.code) for each in called):
        return "It launches a C++ kernel whose definition could not be read."
    words = {word for each in called for word in each.mentions}
    origins = {origin for name, origin in program.imports.items() if name in words}
    builds = words & _BUILDERS or "torch.utils.cpp_extension.load" in origins
    if builds and any(_READS_FILE.search(each.code) for each in called):
        return _ELSEWHERE
    return ""


def why_unknown(program: Program) -> str:
    """For a file in which neither a kernel nor a library is seen to do anything."""
    words = {word for each in program.reach.called for word in each.mentions} | {ENTRY_POINT}
    packages = {origin.partition(".")[0] for name, origin in program.imports.items() if name in words}
    if packages - _KNOWN_PACKAGES:
        return _ELSEWHERE
    return f"No kernel or library call was found that {ENTRY_POINT} reaches."
