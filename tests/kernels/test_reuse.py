"""A file that is read in sections, or after others, comes out as if it were read whole and alone."""

import random
import re

import pytest

from bot.kernels import Reading, analyse, cpp, syntax
from bot.kernels.analysis import MOST_TOKENS
from bot.kernels.reuse import map_reusing, reused
from bot.services.index.files import index_files
from tests.kernels.samples import cuda, cute, helion, read, tilelang, triton

IN_CPP = """
#define KERNEL __global__
__device__ float gate(float x) {
    return __expf(x);
}
struct Tile {
    float items[4];
};
KERNEL void flip(float* to, float* from) {
    to[j * m + i] = from[i * n + j];
}
template <int N>
__global__ void other(float* out) {
    for (int i = 0; i < N; i++) out[0] += out[i] * gate(out[1]);
}
"""
IN_PYTHON = """
USE_DOT = False

@triton.jit
def helper(a):
    return tl.sigmoid(a)

class Runner:
    def __call__(self, a):
        return torch.matmul(a, a)
"""
STARTS = [
    cuda("out[0] = gate(x[0]);", before=IN_CPP, host="flip<<<1, 1>>>(a, b);\nother<4><<<1, 1>>>(a);"),
    triton("y = helper(x)\n    y += tl.dot(x, x)", before=IN_PYTHON, host="if USE_DOT: Runner()(data)"),
    cute(),
    helion(),
    tilelang(),
]
# Lines that move what follows them, or change its meaning from afar.
ADDED = ["", "# é", "}", "namespace n {", "#if 0", "#endif", "'''", "@wrap", "raise Error", "USE_DOT = True", "\\"]


def climb(rng):
    """Versions of one file, some of them broken."""
    lines = rng.choice(STARTS).split("\n")
    for _ in range(8):
        edited = list(lines)
        at = rng.randrange(len(lines))
        edited[at : at + rng.randrange(2)] = rng.choice([[], [rng.choice(ADDED)], [rng.choice(lines)]])
        yield "\n".join(edited).encode()
        if rng.random() < 0.3:
            lines = edited


def stored(file):
    return file.id, file.analysis, file.chunks, file.fingerprints.prints.tolist(), file.fingerprints.whole


@pytest.mark.parametrize("seed", range(10))
def test_a_file_indexed_after_others_equals_the_same_file_alone(seed):
    rng = random.Random(seed)
    files = [content for _ in range(6) for content in climb(rng)]
    files += rng.sample(files, 10)
    assert list(map(stored, index_files(files))) == [stored(index_files([content])[0]) for content in files]


@pytest.mark.parametrize("seed", range(10))
def test_a_file_read_in_sections_equals_the_same_file_read_whole(seed, monkeypatch):
    rng = random.Random(seed)
    files = [content for _ in range(6) for content in climb(rng)]
    in_sections = list(map(analyse, files))
    monkeypatch.setattr(syntax, "_DEFINITION", re.compile("(?!)"))
    monkeypatch.setattr(cpp, "_by_sections", lambda *_: None)
    assert in_sections == list(map(analyse, files))


def test_a_definition_in_a_string_does_not_cut_the_file():
    analysis = read(triton(before='NOTE = """\ndef old():\n    pass\n"""'))
    assert analysis.main_kernel.name == "scale"


def test_a_result_is_kept_for_the_next_file_and_no_longer():
    worked_out = []
    work_out = reused(worked_out.append)

    def read_words(content):
        for word in content.decode().split():
            work_out(word)

    map_reusing(read_words, [b"a b a", b"a c", b"a b"])
    assert worked_out == ["a", "b", "c", "b"]

    worked_out.clear()
    with pytest.raises(UnicodeDecodeError):
        map_reusing(read_words, [b"a", b"\xff"])
    read_words(b"a a")
    assert worked_out == ["a", "a", "a"]


@pytest.mark.parametrize("word", ["w_1", "é"])
def test_the_limit_on_tokens_is_exact(word):
    at_limit = f"#{word} {word}+" * (MOST_TOKENS // 4)
    assert analyse(at_limit.encode()).reading is Reading.READ
    assert analyse(f"{at_limit}+".encode()).reading is Reading.TOO_LARGE
