"""The kinds of problem in the demo, each with the code that it puts into a template's blanks."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """What one kind of problem computes."""

    unpack: str  # the line that names the inputs
    torch: str  # the whole computation, in PyTorch
    parameters: str  # of the starter Triton kernel
    body: str  # of the same, with blanks that ideas fill
    launch: str  # its grid and arguments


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
