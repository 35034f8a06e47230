import base64
import pickle
import random
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.kernels import Analysis, Kernel, Reading, analyse, cpp, source_lines, what_changed
from tests.kernels.samples import cuda, cute, gluon, helion, read, tilelang, triton

SPARE = "__global__ void spare(float* x) {\n" + "  atomicAdd(x, 1);\n" * 5 + "}"


def reached(analysis):
    return {kernel.name: kernel.is_reached for kernel in analysis.kernels}


@pytest.mark.parametrize(
    ("source", "kernel"),
    [
        (cuda(), Kernel("scale", "cuda", 5, 7, True)),
        (cuda(before="#include <hip/hip_runtime.h>"), Kernel("scale", "hip", 5, 7, True)),
        (triton(), Kernel("scale", "triton", 6, 8, True)),
        (triton(before="from triton import jit").replace("@triton.", "@"), Kernel("scale", "triton", 6, 8, True)),
        (gluon(), Kernel("scale", "gluon", 6, 8, True)),
        (cute(), Kernel("kernel", "cute-dsl", 9, 10, True)),
        (helion(), Kernel("scale", "helion", 7, 9, True)),
        (helion().replace("@helion.kernel(config=CONFIG)", ""), Kernel("scale", "helion", 7, 9, True)),
        (tilelang(), Kernel("scale", "tilelang", 7, 9, True)),
        (cute().replace("cutlass.cute as", "flydsl.compiler as"), Kernel("kernel", "flydsl", 9, 10, True)),
    ],
    ids=lambda value: getattr(value, "toolchain", ""),
)
def test_finds_the_kernel_of_each_toolchain_at_its_lines(source, kernel):
    analysis = read(source)
    assert (analysis.kernels, analysis.main_kernel, analysis.toolchains) == ((kernel,), kernel, (kernel.toolchain,))
    assert analysis.line_count == source.count("\n")
    assert Analysis.from_json(analysis.to_json()) == pickle.loads(pickle.dumps(analysis)) == analysis


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("SOURCE = r", "注 = '南北'; SOURCE = r").encode(),
        lambda text: text.replace("runtime.h>", "runtime.h> // é").encode("cp1252"),
    ],
)
def test_however_a_file_was_saved_it_reads_the_same(save):
    source = cuda("__shared__ float tile[32];")
    assert analyse(save(source)) == read(source)


def test_of_like_kernels_the_main_one_is_the_largest_that_is_reached():
    assert read(cuda(before=SPARE)).main_kernel.name == "scale"
    assert read(cuda(before=SPARE, host="spare<<<1, 1>>>(0);")).main_kernel.name == "spare"


@pytest.mark.parametrize(
    "source",
    [
        cuda(before=SPARE, host="// spare<<<1, 1>>>(0);"),
        cuda(before=SPARE, host="if (false) { spare<<<1, 1>>>(0); }"),
        cuda(before=SPARE, host="\n#if 0\n#ifdef X\n#endif\nspare<<<1, 1>>>(0);\n#endif"),
        cuda(before=SPARE + "\nvoid other() { spare<<<1, 1>>>(0); }").replace('["run"]', '["run", "other"]'),
        cuda(before=SPARE + "\nvoid other() { spare<<<1, 1>>>(0); }", python="module.other()"),
        cuda(before=SPARE + '\nvoid other() { spare<<<1, 1>>>(0); }\nPYBIND11_MODULE(N, m) { m.def("go", &other); }'),
        cuda(python=f'OLD = """{SPARE}"""'),
    ],
    ids=["comment", "if false", "#if 0", "only exported", "self-test", "only bound", "unused string"],
)
def test_a_kernel_that_nothing_reaches_is_listed_and_is_no_evidence(source):
    analysis = read(source)
    assert (reached(analysis), analysis.techniques) == ({"scale": True, "spare": False}, ())


@pytest.mark.parametrize(
    ("binding", "call"),
    [
        ('PYBIND11_MODULE(N, m) { m.def("go", &run); }', "module.go"),
        ('TORCH_LIBRARY(ops, m) { m.def("go(Tensor x) -> ()"); m.impl("go", &run); }', "torch.ops.ops.go"),
        ("", 'getattr(module, f"ru{data}")'),
    ],
)
def test_follows_a_call_into_cpp(binding, call):
    source = cuda(before=binding).replace("module.run", call)
    if "torch.ops" in call:
        source = source.replace("module = ", "")
    assert reached(read(source)) == {"scale": True}


@pytest.mark.parametrize(
    ("before", "host", "is_reached"),
    [
        ("", "if False:\n    spare[(1,)]()", False),
        ("FAST = False", "if FAST and data:\n    spare[(1,)]()", False),
        ("MODE = 'a'", "if MODE == 'a':\n    pass\nelse:\n    spare[(1,)]()", False),
        ("", "if data:\n    return\n    spare[(1,)]()", False),
        ("", "'''spare[(1,)]()'''\nprint('spare')", False),
        ("def custom_kernel(data):\n    spare[(1,)]()", "pass", False),
        ("FAST = False\ndef enable():\n    global FAST\n    FAST = True", "if FAST:\n    spare[(1,)]()", True),
        ("TABLE = {}\nfor n in (1, 2):\n    TABLE[n] = lambda: spare[(n,)]()", "TABLE[1]()", True),
        ("def prepare():\n    global go\n    go = spare[(1,)]\nprepare()", "go()", True),
        ("import aiter\ndef mine():\n    spare[(1,)]()\naiter.gemm = mine", "aiter.moe()", True),
        ("class Net:\n    def forward(self):\n        spare[(1,)]()", "Net()()", True),
    ],
)
def test_follows_python_as_far_as_is_known_before_it_runs(before, host, is_reached):
    source = triton(before="@triton.jit\ndef spare():\n    tl.store(0, 0)\n" + before, host=host)
    assert reached(read(source)) == {"spare": is_reached, "scale": True}


def test_a_triton_helper_is_no_kernel_but_is_evidence():
    analysis = read(triton("product(x)", before="@triton.jit\ndef product(x):\n    return tl.dot(x, x)"))
    assert (reached(analysis), analysis.techniques) == ({"scale": True}, ("tile-dot",))


@pytest.mark.parametrize(
    ("string", "last_line"),
    [
        ('"""\n__global__ void __launch_bounds__(f(2), 1) k() {\n  asm("a;\\\\n");\n}"""', 4),
        ('f"""\n__global__ void k() {{\n  int n = {N};\n}}"""', 4),
        ('(""\n"__global__ void k() {  // opens\\n"\n"  x[0] = 1;\\n"\n"}")', 4),
        ('"""\n__global__ void k() {\n""" + """  x[0] = 1;\n}"""', 4),
        ('"for (;;) {\\n  a();\\n" and """\n__global__ void k() {\n}"""', 3),
        ('"""namespace n { // it\'s here\ntemplate <int N>\n__global__ void k() {\n}}"""', 4),
        ('"""#if A\n__global__\n#else\nstatic __global__\n#endif\nvoid k() {\n}"""', 7),
    ],
    ids=["escapes", "f-string", "a string a line", "joined", "after a fragment", "template", "two signatures"],
)
def test_reads_cpp_however_it_is_quoted(string, last_line):
    analysis = read(f"SOURCE = {string}\ndef custom_kernel(data):\n    compile_it(SOURCE, 'k')(data)\n")
    assert analysis.kernels == (Kernel("k", "cuda", 2, last_line, True),)


def test_a_syntax_error_in_cpp_does_not_hide_the_next_kernel():
    analysis = read(cuda(before="__device__ void unclosed() {\n  if (x) {\n  asm(\n}"))
    assert analysis.main_kernel == Kernel("scale", "cuda", 8, 10, True)


def test_a_bare_cuda_file_is_read_whole():
    analysis = read("#include <cuda.h>\n" + SPARE)
    assert (analysis.main_kernel, analysis.techniques) == (Kernel("spare", "cuda", 2, 8, True), ("atomics",))
    assert "no custom_kernel" in analysis.remark


@pytest.mark.parametrize(
    ("source", "library", "toolchain", "evidence"),
    [
        ("import torch\ndef custom_kernel(x):\n    return torch.matmul(x, x)", "PyTorch", "pytorch", "torch.matmul"),
        ("from aiter import dtypes\ndef custom_kernel(x):\n    return x.to(dtypes.fp8)", "PyTorch", "pytorch", "x.to("),
        ("from aiter.mla import decode\ndef custom_kernel(x):\n    return decode(x)", "AITER", "aiter", "decode(x)"),
        (cuda().replace("scale<<<1, 32>>>", "cublasLtMatmul"), "cuBLASLt", "cuda", "cublasLtMatmul("),
    ],
)
def test_names_the_library_when_no_kernel_runs(source, library, toolchain, evidence):
    analysis = read(source)
    assert (analysis.main_kernel, analysis.libraries, analysis.toolchains) == (None, (library,), (toolchain,))
    assert analysis.techniques == ("library-only",)
    assert evidence in analysis.evidence[0].text


@pytest.mark.parametrize("use", ["exec({})", "CODE = {}\ndef custom_kernel(data):\n    return build(CODE)(data)"])
def test_packed_code_is_called_that_and_not_a_library_call(use):
    blob = base64.b64encode(zlib.compress(cuda().encode()))
    analysis = read(use.format(f"zlib.decompress(base64.b64decode({blob!r}))"))
    assert (analysis.reading, analysis.toolchains, analysis.techniques) == (Reading.PACKED, (), ())


@pytest.mark.parametrize(
    ("source", "reading", "cause"),
    [
        (b"x = 1\ndef broken(:\n", Reading.UNREADABLE, "not valid Python, at line 2"),
        (cuda().encode("utf-16"), Reading.UNREADABLE, "UTF-16"),
        (random.Random(0).randbytes(5000), Reading.UNREADABLE, "binary"),
        (b"x = " + b"-" * 50_000 + b"1", Reading.UNREADABLE, "nested too deeply"),
        (b"x = 1" + b"+1" * 50_000, Reading.UNREADABLE, "nested too deeply"),
        (cuda("a<" * 5000).encode(), Reading.UNREADABLE, "nested too deeply"),
        (b"#" * 1_000_001, Reading.TOO_LARGE, "1 MB"),
        (b"\n" * 50_001, Reading.TOO_LARGE, "50,000 lines"),
        (b"a," * 100_000, Reading.TOO_LARGE, "150,000 words"),
    ],
    ids=range(9),
)
def test_says_why_a_file_cannot_be_read(source, reading, cause):
    analysis = analyse(source)
    assert (analysis.reading, analysis.kernels, analysis.toolchains) == (reading, (), ())
    assert cause in analysis.remark


def test_gives_up_on_cpp_that_takes_too_long(monkeypatch):
    monkeypatch.setattr(cpp, "MOST_SECONDS", 0)
    assert "C++ could not be parsed" in read(cuda()).remark


def test_lists_a_bounded_number_of_kernels_and_keeps_the_main_one():
    analysis = read(cuda(before="\n".join(f"__global__ void k{n}() {{}}" for n in range(300))))
    assert (len(analysis.kernels), analysis.kernels[-1]) == (200, analysis.main_kernel)
    assert "200 of its 301" in analysis.remark


SCRAPS = [
    "",
    "\n",
    "\r",
    '"',
    '"""',
    "{",
    "}",
    "(",
    "#if 0\n",
    "/*",
    "é",
    "\\",
    "\f",
    "@",
    "__global__ ",
    "; x = 1",
    "#",
]


@given(
    st.sampled_from([cuda("atomicAdd(x, 1);", before=SPARE), triton(options="num_stages=2"), cute(), helion()]),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 20), st.sampled_from(SCRAPS)), max_size=3),
)
@settings(max_examples=300, derandomize=True, deadline=None)
def test_a_damaged_file_never_raises_and_every_line_given_is_in_it(whole, damage):
    text = whole
    for start, length, scrap in damage:
        text = text[:start] + scrap + text[start + length :]
    analysis, lines = analyse(text.encode()), source_lines(text.encode())
    assert analysis.line_count == len(lines)
    assert all(1 <= kernel.first_line <= kernel.last_line <= len(lines) for kernel in analysis.kernels)
    assert all(each.text.strip("…") in lines[each.line - 1] for each in analysis.evidence)
    excerpt = what_changed(whole.encode(), text.encode()).excerpt(20).split("\n")
    assert len(excerpt) <= 20
    assert max(map(len, excerpt)) <= 91
