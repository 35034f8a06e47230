"""Small kernels for the demo data. They are written to be read and compared, and have never run on a GPU."""

from dataclasses import dataclass
from textwrap import dedent, indent


@dataclass(frozen=True)
class Family:
    unpack: str
    torch: str
    parameters: str
    body: str
    launch: str


GEMV = Family(
    "a, x, out = data",
    "out.copy_(a.float() @ x.float())",
    "a, x, out, K",
    """
    row = tl.program_id(0)
    acc = tl.zeros([BLOCK], tl.float32)
    for k in range(0, K, BLOCK):
        cols = {hint}k + tl.arange(0, BLOCK){end_hint}
        weights = tl.load(a + row * K + cols{mask}{evict})
        acc += weights * tl.load(x + cols{mask})
    tl.store(out + row, tl.sum(acc))
    """,
    "[(a.shape[0],)](a, x, out, a.shape[1]",
)
MATMUL = Family(
    "a, b, out = data",
    "out.copy_(a.float() @ b.float().T)",
    "a, b, out, N, K",
    """
    rows = tl.program_id(0) * 64 + tl.arange(0, 64)[:, None]
    outs = tl.program_id(1) * 64 + tl.arange(0, 64)[None, :]
    acc = tl.zeros([64, 64], tl.float32)
    for k in range(0, K, BLOCK):
        cols = {hint}k + tl.arange(0, BLOCK){end_hint}
        left = tl.load(a + rows * K + cols[None, :]{evict})
        acc += tl.dot(left, tl.load(b + outs * K + cols[:, None]))
    tl.store(out + rows * N + outs, acc)
    """,
    "[(len(a) // 64, len(b) // 64)](a, b, out, *b.shape",
)
SOFTMAX = Family(
    "x, out = data",
    "out.copy_(torch.softmax(x, dim=-1))",
    "x, out, K",
    """
    start = tl.program_id(0) * K
    total = tl.zeros([BLOCK], tl.float32)
    for k in range(0, K, BLOCK):
        cols = {hint}k + tl.arange(0, BLOCK){end_hint}
        total += tl.exp(tl.load(x + start + cols{mask}))
    for k in range(0, K, BLOCK):
        cols = k + tl.arange(0, BLOCK)
        row = tl.exp(tl.load(x + start + cols{mask}{evict}))
        tl.store(out + start + cols, row / tl.sum(total){mask})
    """,
    "[(x.shape[0],)](x, out, x.shape[1]",
)

# What each version changes, on top of those before it.
_STEPS: tuple[tuple[str, dict[str, object]], ...] = (
    ("plain PyTorch", {}),
    ("a first Triton kernel", {"block": 32, "warps": 2, "stages": 1, "mask": ", mask=cols < K"}),
    ("wider tiles", {"block": 128}),
    ("more warps to hide latency", {"warps": 4}),
    ("K divides evenly, so drop the masks", {"mask": ""}),
    ("overlap loads with compute", {"stages": 3}),
    ("promise alignment, for vector loads", {"hint": "tl.multiple_of(", "end_hint": ", 16)"}),
    ("keep streamed data out of the cache", {"evict": ', eviction_policy="evict_first"'}),
    ("retune for the largest shape", {"block": 256, "warps": 8}),
    ("a deeper pipeline", {"stages": 5}),
)
LAST_STEP = len(_STEPS) - 1


def kernel(family: Family, step: int, byline: str) -> str:
    header = f"# Generated demo code: {byline}\n# Idea: {_STEPS[step][0]}\n"
    entry = f"def custom_kernel(data):\n    {family.unpack}\n"
    if step == 0:
        return f"{header}import torch\n\n\n{entry}    {family.torch}\n    return out\n"
    tuning: dict[str, object] = {"hint": "", "end_hint": "", "evict": ""}
    for _, change in _STEPS[: step + 1]:
        tuning |= change
    body = indent(dedent(family.body).strip().format(**tuning), "    ")
    return (
        f"{header}import triton\nimport triton.language as tl\n\n"
        f"TUNING = dict(BLOCK={tuning['block']}, num_warps={tuning['warps']}, num_stages={tuning['stages']})\n\n\n"
        f"@triton.jit\ndef kernel({family.parameters}, BLOCK: tl.constexpr):\n{body}\n\n\n"
        f"{entry}    kernel{family.launch}, **TUNING)\n    return out\n"
    )
