"""The ideas that no single pattern shows. Each rule gives the offset in the file of its evidence, or None."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from bot.kernels.definitions import WORD, Definition, Role
from bot.kernels.joined import JoinedCode
from bot.kernels.reuse import reused
from bot.kernels.stages import Stages, multiplies

_MOST_TRIED = 100  # places, for one rule


@dataclass(frozen=True)
class Facts:
    """What the rules go by. The main kernel's code comes first in each."""

    called: Sequence[Definition]
    stages: Stages
    has_product: bool  # in a kernel or a library
    cpp: JoinedCode
    dsl: JoinedCode
    python: JoinedCode
    host: JoinedCode  # in both languages


def _some(code: JoinedCode, pattern: str) -> Iterator[re.Match[str]]:
    return islice(code.find(pattern), _MOST_TRIED)


def _fusion(facts: Facts) -> int | None:
    for stages in facts.stages.values():
        others = [stages[name] for name in ("activation", "norm", "quantising") if name in stages]
        if len(others) + multiplies(stages) >= 2:
            return others[0]
    # CuTe's examples hand the activation to the kernel as a function.
    if "epilogue_op(" in facts.dsl.text:
        return facts.python.shows(r"lambda \w+: [^\n]{0,80}(?:exp|tanh)")
    return None


def _own_norm(facts: Facts) -> int | None:
    return next((stages["norm"] for stages in facts.stages.values() if "norm" in stages), None)


_NARROW = r"(?:dtype ?= ?)?[\w.]*(?i:float16|half|fp16|bf16|float8_?e[45]|fp8(?!_e8m0))\w*"
_HOST_CASTS = (
    rf"\.to\((?:[\w.=\"']+, )?{_NARROW}[,)]",
    r"\.half\(\)",
    r"\.bfloat16\(\)",
    r"\.to\(\w+::k(?:B?Float16|Half)",
)
# Lines that cast the output, a table of angles, or narrow data that is being widened.
_RESULT_OR_WIDENED = re.compile(
    r"(?i)^\s*(?:return\b(?!.*(?:fp8|float8))|(?:c|o|y|out|output|res|result|final|acc|_)(?:_ref|_out)?(?:\[.*\])? ?=)"
    r"|^\s*\)|cos\b|sin\b|theta|arange|/ half"
    r"|store|copy_|dequant|(?<![a-z])lut|table|fp4|\bsf|(?:mm|matmul|einsum|linear)\(.*\)\.(?:to|half|bfloat16)\([\w.]*\)$"
)
_IN_PRODUCT = re.compile(r"(?:mm|matmul|einsum|linear|dot)\(.*\.(?:to\([\w.]*16|half\(|bfloat16\()\)[,)]")


def _lower_precision(facts: Facts) -> int | None:
    if not facts.has_product:
        return None
    is_fp4 = any("fp4" in code.text or "e2m1" in code.text or "E2M1" in code.text for code in (facts.host, facts.dsl))
    for code in (facts.host, facts.dsl):
        for pattern in _HOST_CASTS:
            for cast in _some(code, pattern):
                is_widened = is_fp4 and "8" not in cast[0]
                line = code.line_at(cast.start())
                if is_widened or (_RESULT_OR_WIDENED.search(line) and not _IN_PRODUCT.search(line)):
                    continue
                if code is facts.host or "8" in cast[0] or _feeds_product(code, cast.start()):
                    return code.in_file(cast.start())
    if all(map(multiplies, facts.stages.values())):
        return None
    # A kernel that multiplies nothing is there to fill such a buffer.
    return facts.host.shows(r"torch\.empty\w*\([^\n]{0,120}dtype ?= ?[\w.]*(?i:fp8|float8)(?!_e8m0)")


def _feeds_product(code: JoinedCode, at: int) -> bool:
    line = code.line_at(at)
    target = WORD.search(line)
    if ".dot(" in line or not target:
        return True
    return bool(re.search(rf"\.dot\([^\n]{{0,80}}\b{target[0]}\b", code.text[at : at + 2000]))


_SIZE_TESTS = (
    r"==(?<=[\w)\] ]==) ?(\d{2,}|\([\d, ]{0,60}\d{2}[\d, ]{0,60}\))",
    r"case (\d{2,}|\([\d, ]{4,60}\)) ?:",
    r"\((?<![\w\]]\()(\d+,[\d, ]{0,80}\d\d[\w, ]{0,40}|\d{2,},[\d, ]{1,80})\) ?:(?! *\n)",
    r"key\((\d+,[\d, ]{1,80})\) ?:",
    r"\n(?: {4}|\t){1,3}(\d{3,}): ?[({\[a-zA-Z_]",
    r'"((?:[A-Z]=)?\d+[-x_,](?:[A-Z]=)?\d{3,}[-x_,\d]*)":',
)
# Comparisons of hardware, of tiles and of error codes.
_NO_SIZE = re.compile(r"(?i)capab|major|\bsm|arch|warp|lane|thread|tid\b|block|tile|cta|bits|width|err|status|[%#]")


def _shape_paths(facts: Facts) -> int | None:
    code = facts.host
    sizes: dict[str, int] = {}
    for pattern in _SIZE_TESTS:
        for found in _some(code, pattern):
            line = code.line_at(found.start(1))
            is_test = pattern.startswith("==")
            if not is_test or (re.search(r"\b(?:if|elif)\b|\?", line) and not _NO_SIZE.search(line.partition("==")[0])):
                sizes.setdefault(" ".join(re.findall(r"\d+", line)), found.start(1))
    if len(sizes) >= 2:
        return code.in_file(next(iter(sizes.values())))
    for in_kernels in (facts.cpp, facts.dsl):
        tests = list(_some(in_kernels, r"const_?expr ?\(\w+ == (\d{4,})"))
        if len({each[1] for each in tests}) >= 2:
            return in_kernels.in_file(tests[0].start())
    return _macro_for_each_size(code)


def _macro_for_each_size(code: JoinedCode) -> int | None:
    """The first use of a macro that tests its first argument, and is used with several numbers."""
    for macro in _some(code, r"#define (\w+)\((\w+)[^\n]{0,200}\n?[^\n]{0,100}if ?\([^\n]{0,80}== ?\(?\2\b"):
        uses = list(_some(code, rf"{macro[1]}\( *\d{{2,}}"))
        if len(uses) >= 2:
            return code.in_file(uses[0].start())
    return None


_ALLOCATES = re.compile(r"torch\.(?:empty|zeros)\w*\(|\.new_(?:empty|zeros)\(")
_ASSIGNS = re.compile(r"^[ \t]*([\w.]+)(\[[^\n=]{1,120}\])? ?= ?", re.MULTILINE)


def _allocates(code: str) -> bool:
    return ("empty" in code or "zeros" in code) and bool(_ALLOCATES.search(code))  # the pattern alone is slow


def _kept_buffers(facts: Facts) -> int | None:
    in_python = [each for each in facts.called if not each.is_cpp and not each.toolchain]
    allocating = [each for each in in_python if _allocates(each.code)]
    lasting = {name for each in in_python if each.role == Role.DATA for name in each.other_names}
    makers = {each.name for each in allocating if each.role == Role.HOST and not each.is_entry_point}
    for each in in_python if allocating else ():
        code = JoinedCode([each])
        allocation = _ALLOCATES.search(code.text)
        is_cached = each.role == Role.DATA or re.match(r"@[\w.]*cache\b", code.text)
        if allocation and is_cached and "cpu" not in code.line_at(allocation.start()):
            return code.in_file(allocation.start())
        kept = _kept_allocation(code, each.writes & lasting, makers - {each.name})
        if kept is not None:
            return code.in_file(kept)
    return None


def _kept_allocation(code: JoinedCode, lasting: set[str], makers: set[str]) -> int | None:
    """Where a new tensor, or a variable that holds one, is put in a global."""
    holders = set(makers)
    for assignment in islice(_ASSIGNS.finditer(code.text), 500 if lasting else 0):
        value = code.text[assignment.end() : assignment.end() + 200].partition("\n")[0]
        if value.endswith(("(", "{", "[")):
            value = code.text[assignment.end() : code.closing(assignment.end() + len(value) - 1)]
        is_passed_on = not re.match(r"[\w.]+\(", value) or value.partition("(")[0] in {*makers, "dict"}
        if _ALLOCATES.search(value) or (is_passed_on and holders.intersection(WORD.findall(value))):
            if assignment[1] in lasting:
                return assignment.start(1)
            holders.add(assignment[1])
    return None


_SHARED = r"__shared__[^;=\n]{0,120}?(\w+) ?(\[[^;]{0,200})?;"
_BOOKKEEPING = re.compile(
    r"(?i)mbar|bars?(?:_|$)|barrier|tmem|partial|reduc|(?:^|_)s?red(?:_|$)|warp_?(?:sum|max|tot|res)"
)


def _shared_memory(facts: Facts) -> int | None:
    for declared in _some(facts.cpp, _SHARED):
        name = declared[1]
        is_scalar = not declared[2] and re.search(r"\b(?:u?int\w*|unsigned|float|double|bool)\b", declared[0])
        if not is_scalar and not _BOOKKEEPING.search(name) and not _only_reduces(facts.cpp, name, declared.end()):
            return facts.cpp.in_file(declared.start())
    return None


def _only_reduces(code: JoinedCode, name: str, start: int) -> bool:
    """Whether an array's items are added up or compared, and neither multiplied nor handed on."""
    rest = code.text[start : start + 20_000].partition("__global__")[0].partition("\n}")[0]
    uses = "\n".join(line for line in rest.split("\n") if name in line)[:4000]
    item = rf"\b{name}(?:\[[^\]\n]*\])+"
    if re.search(rf"& ?{name}\b|\b{name}\b(?!\[)|{item} ?\*|\* ?{item}", uses):
        return bool(re.search(rf"(?i:reduce|sum|scan)\w*(?:<[^>\n]*>)?\([^\n]*\b{name}\b", uses))
    return bool(
        re.search(rf"(?:\+=?|\?|max\w*\(.*|min\w*\(.*) ?{item}|= ?{name}(?:\[lane|.*\+ ?(?:stride|s|offset)\])", uses)
    )


def _autotune(facts: Facts) -> int | None:
    code = facts.python
    by_name = {each.name: each.code for each in facts.called if not each.is_cpp and not each.is_on_gpu}
    for call in (*_some(code, r"\.autotune\("), *_some(code, r"@autotune\(")):
        arguments = code.text[call.end() : code.closing(call.end() - 1)]
        configs = "\n".join([arguments, *(by_name.get(word, "") for word in set(WORD.findall(arguments)))])
        if configs.count("Config(") != 1 or re.search(r"\bfor\b", configs):
            return code.in_file(call.start())
    return None


_REARRANGES = re.compile(
    r"(?i)transpos|(?:^|_)(?:(?:un|pre)?shuffle|permute|repack|relayout|reformat)d?(?:_|$)"
    r"|(?:row|col)(?:_?major)?_?(?:to|2)_?(?:row|col)|to_?(?:(?:row|col)_?major|nhwc|nchw|channels_last)"
)
# `to[j * m + i] = from[i * n + j]`
_SWAPS_INDICES = (
    r"\[(?:[^\]\n]{0,60}[ )])?(\w+) ?\* ?\w+ ?\+ ?(\w+)\] ?= ?\w+\[(?:[^\]\n]{0,60}[ )])?\2 ?\* ?\w+ ?\+ ?\1\]"
)


def _rearranging_kernel(facts: Facts) -> int | None:
    """A kernel with no product, whose name says so or that copies with two indices swapped."""
    for kernel, stages in facts.stages.items():
        if multiplies(stages):
            continue
        if _REARRANGES.search(kernel.name):
            return kernel.signature_at
        swap = _swap_in(kernel.code) if kernel.is_cpp else None
        if swap is not None:
            return JoinedCode([kernel]).in_file(swap)
    return None


@reused
def _swap_in(code: str) -> int | None:
    return JoinedCode.of_text(code).shows(_SWAPS_INDICES)


def _split_k(facts: Facts) -> int | None:
    """A kernel that multiplies takes a buffer of partial results, which another kernel takes first."""
    with_parts = [each for each in facts.stages if "partial" in each.code]
    takes = {each: re.search(rf"{re.escape(each.name)}\(([^)]{{0,600}}?)\bpartial", each.code) for each in with_parts}
    if not any(found and "," not in found[1] for found in takes.values()):
        return None
    writers = (each for each, found in takes.items() if found and "," in found[1])
    return next((each.signature_at for each in writers if multiplies(facts.stages[each])), None)


RULES: Mapping[str, Callable[[Facts], int | None]] = {
    "fusion": _fusion,
    "own-norm": _own_norm,
    "lower-precision": _lower_precision,
    "changed-layout": _rearranging_kernel,
    "shape-paths": _shape_paths,
    "kept-buffers": _kept_buffers,
    "shared-memory": _shared_memory,
    "autotune": _autotune,
    "split-k": _split_k,
}
