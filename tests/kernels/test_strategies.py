import pytest

from bot.kernels import TECHNIQUES, TOOLCHAINS, runs_on
from tests.kernels.samples import cuda, cute, read, triton

DOT = "y = tl.dot(x, x)\n"
MACRO = "#define GO(K) if (k == K) pick<K>();"
KEEP = "KEPT = {}\ndef scratch(n):\n    if n not in KEPT:\n        made = torch.empty(n)\n        KEPT[n] = (made, n)"
PARTS = "__global__ void part(float* x, float* partial) { for (;;) t += x[i] * w[i]; }\n"
PARTS += "__global__ void add(float* partial) {}"
SHOWN = [
    ("changed-layout", cuda("out[b + j * m + i] = x[b + i * n + j];"), "j * m + i"),
    ("changed-layout", cuda().replace("scale", "row_to_col_major"), "row_to_col_major"),
    ("tf32", triton(DOT, before='MODE = "tf32"', options="PRECISION=MODE"), "MODE"),
    ("tf32", triton('tl.dot(x, x, input_precision="tf32")'), "input_precision"),
    ("split-k", cuda(before=PARTS, host="part<<<1, 1>>>(); add<<<1, 1>>>();"), "void part"),
    ("pipelining", cuda("constexpr int StageCount = 2;"), "StageCount"),
    ("tile-order", cute("schedule(swizzle_size=4)"), "swizzle_size"),
    ("peer-memory", triton(host="peers = shmem.rocshmem_create_tensor_list_intra_node(4)"), "rocshmem"),
    ("fusion", triton(DOT + "z = y / (1 + tl.exp(-y))"), "tl.exp"),
    ("fusion", cuda("for (;;) total += x[i] * w[i];\nout[0] = tanhf(total);"), "tanhf"),
    ("lower-precision", triton(DOT, host="w = data.to(torch.float16)"), "float16"),
    ("lower-precision", triton(host="out = torch.mm(data.half(), data.half())"), "half"),
    ("changed-layout", triton(host="out = torch.empty(4, 8).permute(1, 0)"), "permute"),
    ("changed-layout", triton("tl.store(x, tl.trans(y))"), "tl.trans"),
    ("shape-paths", triton(before="BY = {(4, 512): 1,\n(8, 7168): 2}", options="BLOCK=BY[data.shape]"), "512"),
    ("shape-paths", cuda(before=MACRO, host="GO(2048)\nGO(7168)"), "GO(2048)"),
    ("kept-buffers", triton(before=KEEP, host="scratch(4)"), "KEPT[n]"),
    ("kept-buffers", cuda(host="static float* kept = nullptr;\nif (!kept) cudaMalloc(&kept, 4);"), "static"),
    ("inline-asm", cuda('asm volatile(\n"{ .reg .b8 a;"\n"cvt.rn.f16x2.e2m1x2 %0, a; }");'), "cvt.rn"),
    ("shared-memory", cuda("__shared__ int n;\n__shared__ float a[8];\na[i] = x[i];\nt += a[j] * 2;"), "a[8]"),
    ("pipelining", cuda("use(i % RING_DEPTH);", before="template <int RING_DEPTH>"), "RING_DEPTH"),
    ("autotune", triton(before="ALL = [triton.Config(n) for n in (1, 2)]\n@triton.autotune(ALL, [])"), "@triton"),
]
NOT_SHOWN = [
    ("changed-layout", cuda("out[i * m + j] = x[i * n + j];")),
    ("tf32", triton('exact = x == "tf32"')),
    ("split-k", cuda(before=PARTS, host="part<<<1, 1>>>();")),
    ("shared-memory", cuda("__shared__ float s[64];\nblockScan(s, total);")),
    ("fusion", triton(DOT + "z = y * tl.exp2(scales - 127)")),
    ("fusion", triton("z = tl.sigmoid(x)", host="torch.mm(data, data)")),
    ("lower-precision", triton(DOT + "tl.store(x, y.to(tl.float16))")),
    ("lower-precision", triton(host="out = torch.mm(data, data).to(torch.float16)")),
    ("tf32", triton(host="torch.backends.cuda.matmul.allow_tf32 = False")),
    ("changed-layout", triton("tl.dot(x, tl.trans(x))", host="view = data.permute(1, 0)")),
    ("shape-paths", cuda(host="if (k == 2048) n = 1;\nelse if (k <= 7168) n = 2;")),
    ("shape-paths", cuda(host="\n#if WIDE == 64\n#elif WIDE == 128\n#endif")),
    ("own-norm", triton(host="torch.nn.functional.layer_norm(data)")),
    ("kept-buffers", triton(before="BUILT = {}", host="out = torch.empty(4)\nBUILT[1] = build(out)")),
    ("shared-memory", cuda("__shared__ float s[64];\ns[i] = total;\nif (i < 32) s[i] += s[i + 32];")),
    ("shared-memory", cuda("__shared__ uint64_t mbar[4];\nwait(mbar);")),
    ("autotune", triton(before="@triton.autotune([triton.Config({})], key=[])")),
    ("autotune", triton(before="ONE = [triton.Config({})]\n@triton.autotune(configs=ONE, key=[])")),
    ("two-cta", cute("use_2cta_instrs = cute.size(mma.thr_id.shape) == 2")),
]


@pytest.mark.parametrize(("tag", "source", "text"), SHOWN, ids=[each[0] for each in SHOWN])
def test_is_shown_by_a_line_that_convinces(tag, source, text):
    assert text in {each.technique: each.text for each in read(source).evidence}[tag]


@pytest.mark.parametrize(("tag", "source"), NOT_SHOWN, ids=[each[0] for each in NOT_SHOWN])
def test_a_look_alike_is_not_taken_for_it(tag, source):
    analysis = read(source)
    assert analysis.steps
    assert tag not in analysis.techniques


GPUS = ("T4", "L4", "A100", "H100", "B200", "NVIDIA", "B200_Nebius", "MI300", "MI300x8", "MI355X")


@pytest.mark.parametrize(
    ("tag", "gpus"),
    [
        ("tcgen05", "B200 NVIDIA B200_Nebius"),
        ("wgmma", "H100"),
        ("tma", "H100 B200 NVIDIA B200_Nebius"),
        ("fp4-convert", "B200 NVIDIA B200_Nebius MI355X"),
        ("hip", "MI300 MI300x8 MI355X"),
        ("peer-memory", "MI300x8"),
        ("fusion", " ".join(GPUS)),
        ("no-such-tag", ""),
    ],
)
def test_which_gpus_can_do_it(tag, gpus):
    assert [gpu for gpu in GPUS if runs_on(tag, gpu)] == gpus.split()


@pytest.mark.parametrize("tag", [*TECHNIQUES, *TOOLCHAINS])
def test_every_tag_runs_somewhere_and_none_on_an_unknown_gpu(tag):
    assert any(runs_on(tag, gpu) for gpu in GPUS)
    assert not any(runs_on(tag, gpu) for gpu in ("", "TPU", "B2000", "R100"))


def test_using_only_a_library_is_no_advice():
    assert (TECHNIQUES["library-only"].is_advisable, TECHNIQUES["fusion"].is_advisable) == (False, True)
