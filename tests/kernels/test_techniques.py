import pytest

from bot.kernels import TECHNIQUES, Evidence
from tests.kernels.samples import cuda, cute, gluon, helion, read, tilelang, triton

CUTLASS = "using Arch = arch::{}; using ClusterShape = Shape<{}>; CollectiveBuilder<Arch, StageCount<{}>, {}> loop;"
USES = [
    (cuda('asm volatile("tcgen05.mma.cta_group::2.kind::f16 [%0];");'), "tcgen05 two-cta inline-asm"),
    (cuda('asm("wgmma.mma_async.sync.aligned;");'), "wgmma inline-asm"),
    (cuda("wmma::mma_sync(c, a, b, c);"), "mma-sync"),
    (cuda("c = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c);"), "mfma"),
    (cuda('asm("cp.async.bulk.tensor.2d.shared::cluster.global;");'), "tma inline-asm"),
    (cuda('asm("cp.async.cg.shared.global; cp.async.wait_group 1;");'), "cp-async pipelining inline-asm"),
    (cuda("auto v = __ldcs(reinterpret_cast<const float4*>(x));"), "vector-loads cache-hints"),
    (cuda("__shared__ int s[8];", host="encode(CU_TENSOR_MAP_SWIZZLE_128B);"), "shared-memory smem-swizzle"),
    (cuda(host="cudaIpcOpenMemHandle(&p, h, 0);"), "peer-memory"),
    (cuda("if (warp == 0) { mbarrier_wait(); }\nelse if (warp == 1) { multiply(); }"), "warp-specialisation"),
    (cuda("use(i % STAGES);", before="constexpr int STAGES = 3;"), "pipelining"),
    (cuda("use(SPLIT_K);", before="#define SPLIT_K 4"), "split-k"),
    (cuda("use(SPLIT_K);", before="template <int SPLIT_K>"), "split-k"),
    (cuda(before="__cluster_dims__(2, 1, 1) __launch_bounds__(128)"), "clusters register-cap"),
    (cuda("for (;; i += gridDim.x) {}", host="int blocks = 148;"), "persistent"),
    (cuda("for (int t = blockIdx.x; t < n; t += UNITS) {}", before="const int UNITS = 304;"), "persistent"),
    (
        cuda('asm("tcgen05.mma.cta_group::%0;" :: "n"(CTA_GROUP));', before="constexpr int CTA_GROUP = 2;"),
        "tcgen05 two-cta inline-asm",
    ),
    (
        cuda(
            host=CUTLASS.format("Sm100", "_2, _1, _1", 4, "KernelTmaWarpSpecialized2SmSm100, gemm::PersistentScheduler")
        ),
        "tcgen05 two-cta tma warp-specialisation pipelining clusters persistent",
    ),
    (cuda(host=CUTLASS.format("Sm90", "_1, _1, _1", 1, "KernelMultistage")), "wgmma"),
    (
        cuda("atomicAdd(out, __shfl_xor_sync(~0, __hfma2(a, b, c), 1));"),
        "warp-shuffle atomics packed-math lower-precision",
    ),
    (triton("tl.dot(x, x)", options="GROUP_M=8, num_stages=3"), "tile-dot tile-order pipelining"),
    (triton(before="CONFIG = {'NUM_KSPLIT': 4, 'waves_per_eu': 1}", options="**CONFIG"), "split-k register-cap"),
    (triton(before="DEPTH = 4", options="num_stages=DEPTH"), "pipelining"),
    (triton("for t in tl.range(pid, n, NUM_SMS, warp_specialize=True): pass"), "warp-specialisation persistent"),
    (triton("tl.load(x, eviction_policy='evict_first')"), "cache-hints"),
    (triton(before="@triton.autotune([triton.Config(a), triton.Config(b)], key=[])"), "autotune"),
    (triton(host="graph = torch.cuda.CUDAGraph()\ngraph.replay()"), "cuda-graphs"),
    (triton(host="torch.compile(f, mode='reduce-overhead')"), "cuda-graphs torch-compile"),
    (cute("tcgen05.MmaF16BF16Op(tcgen05.CtaGroup.TWO)", launch="cluster=(2, 1, 1)"), "tcgen05 two-cta clusters"),
    (cute("utils.SmemAllocator().allocate_tensor(swizzle=layout.inner)"), "shared-memory smem-swizzle"),
    (helion("indexing='tensor_descriptor', l2_groupings=[4]", "hl.dot(x, x)"), "tile-dot tma tile-order"),
    (gluon("tma.async_copy_global_to_shared(d)\ngl.warp_specialize([])"), "tma warp-specialisation"),
    (gluon("warpgroup_mma(gl.allocate_shared_memory(x))"), "wgmma shared-memory"),
    (tilelang("for k in T.Pipelined(8, num_stages=3):\n    T.gemm(a, b, c)"), "tile-dot pipelining"),
    (tilelang("T.use_swizzle(10)\ntile = T.alloc_shared((8, 8))"), "shared-memory tile-order"),
    (triton("tl.sigmoid(tl.dot(x, x))"), "fusion tile-dot"),
    (triton(host="data = torch.mm(data.half(), data.half())"), "lower-precision"),
    (triton(host="torch.backends.cuda.matmul.allow_tf32 = True\ndata = data @ data"), "tf32"),
    (triton(host="data = data.permute(0, 2, 1).contiguous()"), "changed-layout"),
    (cuda(host="if (k == 2048) { n = 4; }\nelse if (k == 7168) { n = 8; }"), "shape-paths"),
    (triton("y = x * tl.rsqrt(tl.sum(x * x) / BLOCK + eps)"), "own-norm"),
    (cuda("out[0] = __nv_cvt_fp4x2_to_halfraw2(x[0], __NV_E2M1);"), "fp4-convert"),
    (cuda("out[0] = __expf(x[0]);"), "fast-math"),
    (triton(before="KEPT = {}", host="if 1 not in KEPT:\n    KEPT[1] = torch.empty(8)"), "kept-buffers"),
    (triton(options="launch_pdl=True"), "dependent-launch"),
    ("def custom_kernel(data):\n    return data + 1", "library-only"),
]


@pytest.mark.parametrize(("source", "names"), USES, ids=[names for _, names in USES])
def test_detects_exactly(source, names):
    assert set(read(source).techniques) == set(names.split())


def test_every_technique_is_tried_above():
    assert {name for _, names in USES for name in names.split()} == set(TECHNIQUES)


TRAPS = {
    "C comments": cuda("// __shared__ float s[8];\n/* atomicAdd(out, 1);\n tcgen05.mma */"),
    "Python comments": triton("# tl.dot(x, x)\n'''tl.atomic_add(x, 1)'''", host="print('torch.compile')"),
    "names": cuda("float softmax_tma = my_atomicAdd(persistent_split_k_2cta);"),
    "an unused helper": cuda(before="__device__ float sum(float v) { return __shfl_xor_sync(~0, v, 1); }"),
    "an unused constant": triton(before="OLD = dict(num_stages=4)"),
    "an import": triton(before="from triton.tools.tensor_descriptor import TensorDescriptor"),
    "a compiler barrier": cuda('asm volatile("" ::: "memory");'),
    "one stage": triton(before="DEPTH = 1", options="num_stages=DEPTH, waves_per_eu=0"),
    "one split": triton("NUM_KSPLIT = NUM_KSPLIT // 2", before="C = {'NUM_KSPLIT': 1}", options="**C"),
    "one split, passed on": triton(before="C = {'NUM_KSPLIT': 1}", options="NUM_KSPLIT=C['NUM_KSPLIT']"),
    "one split in C": cuda("use(SPLIT_K);", before="constexpr int SPLIT_K = 1;"),
    "a group of one CTA": cuda('use("cta_group::%0", CTA_GROUP);', before="constexpr int CTA_GROUP = 1;"),
    "a cluster of one": cute("get(swizzle=None)", before="SHAPE = (1, 1, 1)", launch="cluster=SHAPE"),
    "a cluster of one in C": cuda(before="__cluster_dims__(1, 1, 1)"),
    "Helion's defaults": helion("range_warp_specializes=[None, False], l2_groupings=[1], load_eviction_policies=['']"),
    "a graph never replayed": triton(host="graph = torch.cuda.CUDAGraph()"),
    "a switch that is off": triton(before="USE = False", host="if USE:\n    torch.compile(f)"),
}


@pytest.mark.parametrize("source", TRAPS.values(), ids=TRAPS)
def test_is_no_evidence(source):
    analysis = read(source)
    assert analysis.main_kernel
    assert analysis.techniques == ()


def test_evidence_is_the_line_as_written_and_in_view():
    assert read(cuda("int i;\n__shared__ int s[8];  // staging")).evidence == (
        Evidence("shared-memory", 7, "__shared__ int s[8];  // staging"),
    )
    (evidence,) = read(triton(options="".join(f"a{n}=0, " for n in range(40)) + "num_stages=3")).evidence
    assert evidence.text.startswith("…")
    assert evidence.text.endswith("num_stages=3)")


def test_warp_specialisation_is_shown_by_a_role_and_not_by_the_set_up():
    set_up = "if (warp == 0) { mbarrier_init(); }\nelse if (warp == 1) { allocate(); }\n"
    roles = "if (warp == 4) { for (;;) { load(); } }\nelse if (leads && warp == 5) { for (;;) { multiply(); } }"
    (evidence,) = read(cuda(set_up + roles)).evidence
    assert evidence.text.startswith("else if (leads && warp == 5)")


def test_a_library_is_not_read_from_a_helpers_name():
    assert read(cuda(host="cublasLt_my_gemm(); hipblaslt_gemm();")).libraries == ()
    assert read(cuda(host="cublasGemmEx(h); hipblasSgemm(h);")).libraries == ("cuBLAS", "rocBLAS")


def test_a_kernel_called_main_goes_by_its_factory():
    analysis = read(tilelang().replace("scale", "main"))
    assert [(kernel.name, kernel.is_reached) for kernel in analysis.kernels] == [("make", True)]
    assert analysis.main_kernel.name == "make"
