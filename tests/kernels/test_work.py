"""What does a file's work, and in what order it is launched."""

import pytest

from bot.kernels import Analysis, Work
from tests.kernels.samples import cuda, cute, read, triton

LONG = "  x[0] = x[1] + x[2] - x[3];\n" * 12
MULTIPLIES = "c = __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, c);"


def order(analysis):
    return [step.name + "?" * step.is_conditional for step in analysis.steps]


def host_only(body, before=""):
    return read(f"import torch\n{before}\ndef custom_kernel(data):\n    {body}\n")


def test_a_longer_fallback_is_not_the_main_kernel():
    analysis = read(cuda(MULTIPLIES, before=f"__global__ void odd() {{\n{LONG}}}", host="if (n % 16) odd<<<1, 1>>>();"))
    assert (analysis.main_kernel.name, order(analysis)) == ("scale", ["odd?", "scale"])


def test_a_stub_counts_what_it_calls():
    before = f"__device__ void all() {{\n{LONG * 3}}}\n__global__ void finish() {{\n{LONG}}}"
    assert read(cuda("all();", before=before, host="finish<<<1, 1>>>();")).main_kernel.name == "scale"


@pytest.mark.parametrize(
    ("call", "library"),
    [("cublasSgemm", "cuBLAS"), ("magma_sgeqrf_batched", "MAGMA"), ("at::matmul", "PyTorch")],
)
def test_a_library_does_the_work_after_a_helper(call, library):
    analysis = read(cuda(host=f"{call}(x);"))
    assert (analysis.work, analysis.main_kernel, analysis.techniques) == (Work.LIBRARY, None, ())
    assert (analysis.main_call.library, analysis.main_call.line) == (library, 9)
    assert order(analysis) == [call, "scale"]
    assert Analysis.from_json(analysis.to_json()) == analysis


@pytest.mark.parametrize(
    "fallback",
    [
        "try:\n        return module.run(data)\n    except Exception:\n        return torch.mm(data, data)",
        "if data.is_contiguous():\n        return module.run(data)\n    return torch.mm(data, data)",
    ],
)
def test_a_library_that_is_a_fallback_does_not(fallback):
    analysis = read(cuda(python="import torch").replace("return module.run(data)", fallback))
    assert (analysis.main_kernel.name, order(analysis)[-1]) == ("scale", "torch.mm?")


@pytest.mark.parametrize(
    ("before", "body", "library", "name"),
    [
        ("import nvmath", "return nvmath.linalg.advanced.matmul(*data)", "nvmath", "nvmath.linalg.advanced.matmul"),
        ("product = torch._scaled_mm", "return product(*data)", "PyTorch", "product"),
        ("", "return torch.relu(data[0] @ data[1])", "PyTorch", "matmul (@)"),
        ("", "data[2][...] = data[0] + data[1]", "PyTorch", "tensor arithmetic"),
        ("from aiter import gemm_a4w4, quant", "return gemm_a4w4(quant(data))", "AITER", "gemm_a4w4"),
    ],
)
def test_names_the_call_that_does_the_work(before, body, library, name):
    call = host_only(body, before).main_call
    assert (call.library, call.name, call.line, call.text) == (library, name, 4, body)


@pytest.mark.parametrize(
    ("before", "body", "cause"),
    [
        ("", "return data", "No kernel or library call"),
        ("", "return torch.empty_like(data)", "No kernel or library call"),
        ("from mine import fast", "return fast(data)", "another file"),
        ("ext = load_inline('m', '', Path('m.cu').read_text())", "return ext.go(data.float())", "another file"),
        ("SRC = 'void go() { k<<<1, 1>>>(); };'\next = load_inline('m', SRC)", "return ext.go(data)", "not be read"),
    ],
)
def test_without_a_call_it_says_what_could_not_be_read(before, body, cause):
    analysis = host_only(body, before)
    assert (analysis.work, analysis.libraries, analysis.techniques) == (Work.UNKNOWN, (), ())
    assert cause in analysis.remark


def test_steps_are_in_launch_order_and_not_the_files():
    before = "@triton.jit\ndef last(x):\n    tl.store(x, 0)\ndef prepare(x):\n    return torch.softmax(x, 0)"
    source = triton("tl.dot(x, x)", before=before, host="data = torch.bmm(prepare(data), data)")
    analysis = read(source + "    last[(1,)](data)\n")
    assert order(analysis) == ["torch.softmax", "torch.bmm", "scale", "last"]
    assert all(step.name in step.text for step in analysis.steps)


def test_steps_are_bounded_and_keep_the_main_one():
    kernels = "\n".join(f"__global__ void k{n}() {{}}" for n in range(60))
    analysis = read(cuda(before=kernels, host=" ".join(f"k{n}<<<1, 1>>>();" for n in range(60))))
    assert (len(analysis.steps), analysis.steps[-1].kernel) == (40, analysis.main_kernel)


def test_kernels_of_one_name_are_told_apart():
    classes = cute() + cute().replace("Gemm", "Small")
    assert [kernel.label for kernel in read(classes).kernels] == ["Gemm.kernel", "Small.kernel"]
    overloads = read(cuda(before="__global__ void scale(int* x) {}"))
    assert [kernel.label for kernel in overloads.kernels] == ["scale@4", "scale@5"]


def test_reads_cutile():
    analysis = read("""
        import cuda.tile as ct
        @ct.kernel
        def tiles(a, b):
            ct.store(b, (0,), ct.mma(a, a, b))
        def custom_kernel(data):
            ct.launch(0, (1,), tiles, data)
    """)
    assert (analysis.main_kernel.name, analysis.toolchains, analysis.techniques) == (
        "tiles",
        ("cutile",),
        ("tile-dot",),
    )


@pytest.mark.parametrize(
    ("macro", "signature", "techniques"),
    [
        ("#define LIMIT(n) __launch_bounds__(n, 2)", "__global__ void LIMIT(64)", ("register-cap",)),
        ("#define LIMIT __launch_bounds__(64)", "__global__ void LIMIT", ("register-cap",)),
        ("#define KERNEL __global__ void", "KERNEL", ()),
        ('#define KERNEL extern "C" __global__', "KERNEL void", ()),
    ],
)
def test_reads_a_signature_with_a_macro(macro, signature, techniques):
    analysis = read(cuda().replace("__global__ void", f"{macro}\n{signature}"))
    assert (analysis.main_kernel.name, analysis.techniques) == ("scale", techniques)


def test_reads_a_kernel_that_a_macro_defines():
    macro = "#define DEFINE(N) \\\n__global__ void add_##N(float* x) { \\\n  atomicAdd(x, N); \\\n}\nDEFINE(64)\n"
    analysis = read(cuda(before=macro).replace("scale<<<", "add_64<<<"))
    assert (analysis.main_kernel.name, analysis.techniques) == ("add_", ("atomics",))


def test_a_cpp_entry_point_reaches_only_what_it_calls():
    analysis = read("""
        #include "task.h"
        __global__ void old(float* x) { atomicAdd(x, 1); atomicAdd(x, 2); }
        __global__ void copy(float* x) { x[0] = 1; }
        output_t custom_kernel(input_t data) { copy<<<1, 1>>>(data); return data; }
    """)
    assert (order(analysis), analysis.techniques, analysis.remark) == (["copy"], (), "")


def pair(host, first="first(float* x)", second="second(float* x)", second_body="x[blockIdx.x] = 0;"):
    """Two kernels, on lines 2 and 3. The second is about twice as long."""
    return read(
        f"#include <cuda.h>\n__global__ void {first} {{ x[blockIdx.x] = 0; {'x[0] += 1; ' * 10}}}\n"
        f"__global__ void {second} {{ {second_body} {'x[0] += 1; ' * 22}}}\n"
        f"void custom_kernel(float* x, int n) {{\n{host}\n}}"
    )


BOTH = "  first<<<n, 1>>>(x);\n  second<<<n, 1>>>(x);"


@pytest.mark.parametrize(
    ("test", "main"), [("n < 1024", "first"), ("n <= CUTOFF", "first"), ("blocks == 1", "first"), ("n > 64", "second")]
)
def test_the_kernel_for_small_inputs_is_not_the_main_one(test, main):
    host = f"  if ({test}) {{\n    second<<<n, 1>>>(x);\n  }}\n  if (rest) {{\n    first<<<n, 1>>>(x);\n  }}"
    assert pair(host).main_kernel.name == main


def test_nor_is_one_that_runs_as_one_block():
    assert pair(BOTH).main_kernel.name == "second"
    assert pair(BOTH, second_body="").main_kernel.name == "first"


def test_nor_is_one_that_sums_up_an_earlier_kernels_results():
    assert pair(BOTH, second="second(float* partials)").main_kernel.name == "first"
    assert pair(BOTH.replace("second", "reduce"), second="reduce(float* x)").main_kernel.name == "first"
    assert pair("  reduce<<<n, 1>>>(x);\n  first<<<n, 1>>>(x);", second="reduce(float* x)").main_kernel.name == "reduce"


def test_a_sort_outweighs_a_short_kernel_and_it_is_called_close():
    analysis = read(triton("for i in range(4):\n    x += 1", host="data = torch.sort(data)"))
    assert analysis.main_call.name == "torch.sort"
    assert "close call: the kernel on line 6" in analysis.remark


def test_a_close_call_is_said_and_a_clear_one_is_not():
    twins = read(cuda(before="__global__ void twin(float* x, float* y) { y[0] = x[0]; }", host="twin<<<1, 1>>>(x);"))
    assert "close call: the kernel on line" in twins.remark
    assert pair(BOTH).remark == ""
    beside_library = read(triton("tl.dot(x, x)", host="data = torch.bmm(data, data)"))
    assert "close call: the library call on line 11" in beside_library.remark
