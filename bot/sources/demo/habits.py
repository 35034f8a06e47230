"""The code that is each demo person's own, and who takes it from whom.

Kernels come from a few templates, so this is all that tells two people's files apart.
"""

import random

# By problem and person: whose code they start from, and in which template that person wrote it.
_STARTS_FROM = {
    (597, "warp_wizard"): ("gau.nernst", "cuda_gemv"),
    (697, "async_wizard"): ("vector_otter", "cuda_blackwell"),
    (697, "fused_monk"): ("vector_otter", "cuda_blackwell"),
    (697, "shared_wizard"): ("vector_otter", "cuda_blackwell"),
    (730, "atomic_pilot"): ("vector_otter", "cuda_blackwell"),
}
# By problem and person: whose last file they send as their own last.
COPIES = {(595, "fused_monk"): "fused_pilot"}

_CHECKS, _CHECKS_ADDED = 14, 3
_ENTRY_POINT = "def custom_kernel(data):\n"
_CONDITIONS = (
    "{one}.is_contiguous()",
    "{one}.size(-1) % {size} == 0",
    "{one}.data_ptr() % {size} == 0",
    "{one}.stride(0) >= {size}",
    "{one}.numel() > {size} * {other}.dim()",
    "len({one}) * {size} < 2**31",
    "{one}.shape[-1] >= {size}",
    "{one}.device == {other}.device",
    "not {one}.storage_offset() % {size}",
    "{one} is not {other}",
    "max({one}.shape) // {size} <= 65535",
)


def with_checks(code: str, template: str, problem_id: int, name: str) -> str:
    """The code with its author's checks of the inputs. Those who only call PyTorch write none."""
    if template == "pytorch":
        return code
    lender = _STARTS_FROM.get((problem_id, name))
    checks = _checks(name, template)
    if lender:
        checks = _checks(*lender) + checks[:_CHECKS_ADDED]
    helper = "\n    ".join(["def check(first, second, out):", *checks])
    return code.replace(_ENTRY_POINT, f"{helper}\n\n\n{_ENTRY_POINT}    check(data[0], data[1], data[-1])\n")


def _checks(name: str, template: str) -> list[str]:
    rng = random.Random(f"{name} {template}")

    def condition(pattern: str) -> str:
        one, other = rng.sample(("first", "second", "out"), 2)
        return pattern.format(one=one, other=other, size=rng.choice((2, 4, 8, 16, 32, 64)))

    return [f"assert {' and '.join(map(condition, rng.sample(_CONDITIONS, 2)))}" for _ in range(_CHECKS)]
