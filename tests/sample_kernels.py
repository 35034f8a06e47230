"""Small submissions, written for the tests."""

import random


def cuda(*, shuffle=False, shared=False, block=128, note="row sums", name="sum_rows", padding=0):
    body = ["float total = 0;", "for (int k = threadIdx.x; k < n; k += BLOCK) total += a[blockIdx.x * n + k];"]
    body += ["__shared__ float parts[BLOCK];", "parts[threadIdx.x] = total;"] * shared
    body += ["total += __shfl_down_sync(0xffffffff, total, 16);"] * shuffle
    statements = "\n".join(f"    {line}" for line in body)
    filler = "".join(f"UNUSED_{n} = {n}\n" for n in range(padding))
    return f'''# {note}
from torch.utils.cpp_extension import load_inline
{filler}
SOURCE = """
#define BLOCK {block}

__global__ void spare(float* out) {{
    out[0] = 0;
}}

__global__ void {name}(const float* a, float* out, int n) {{
{statements}
    out[blockIdx.x] = total;
}}

void launch(torch::Tensor a, torch::Tensor out) {{
    {name}<<<a.size(0), BLOCK>>>(a.data_ptr<float>(), out.data_ptr<float>(), a.size(1));
}}
"""
module = load_inline("sums", "void launch(torch::Tensor a, torch::Tensor out);", SOURCE, functions=["launch"])


def custom_kernel(data):
    a, out = data
    module.launch(a, out)
    return out
'''


def triton(*, note="one tile", parameters=0):
    extra = "".join(f"    unused_{n},\n" for n in range(parameters))
    return f"""# {note}
import triton
import triton.language as tl


@triton.jit
def multiply(
    a, b, out,
{extra}):
    tile = tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]
    tl.store(out + tile, tl.dot(tl.load(a + tile), tl.load(b + tile)))


def custom_kernel(data):
    multiply[(1,)](*data)
    return data[2]
"""


def invented(*seeds):
    """A CUDA file with forty lines for each seed, which no other seed gives."""
    lines = []
    for rng in map(random.Random, seeds):
        for _ in range(40):
            terms = [f"{rng.choice('+-*/&|^')} a[{rng.randrange(999)}]" for _ in range(3)]
            lines.append(f"total += n {' '.join(terms)} + 1;")
    return cuda().replace("float total = 0;", "\n    ".join(["float total = 0;", *lines]))


LIBRARY = "import torch\n\n\ndef custom_kernel(data):\n    return torch.matmul(data[0], data[1])\n"


def line_of(text, source):
    return next(number for number, line in enumerate(source.split("\n"), 1) if text in line)
