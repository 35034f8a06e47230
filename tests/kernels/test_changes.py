import pickle

import pytest

from bot.core.errors import Mistake
from bot.features.compare.changes import change_lines
from bot.kernels import Extent, what_changed
from tests.kernels.samples import cuda, helion, triton


def between(old, new):
    changes = what_changed(old.encode(), new.encode())
    assert pickle.loads(pickle.dumps(changes)) == changes
    return changes


@pytest.mark.parametrize(
    ("old", "new", "extent"),
    [
        (cuda(), cuda(), Extent.NONE),
        (cuda(), cuda().replace("\n", "\r\n"), Extent.LINE_ENDINGS),
        (cuda("a = b+c;"), cuda("a =\n  b + c;"), Extent.LAYOUT),
        (cuda("a = 1;  // slow"), cuda("/* fast */ a = 1;"), Extent.COMMENTS),
        (triton(), triton("'''Scales.'''\npass  # nothing"), Extent.COMMENTS),
        (triton("if x:\n    a()\n    b()"), triton("if x:\n    a()\nb()"), Extent.CODE),
        (cuda("#pragma unroll 2"), cuda("#pragma unroll 4"), Extent.CODE),
        (cuda('f("//a");'), cuda('f("//b");'), Extent.CODE),
        (triton("y = x // 2"), triton("y = x // 4"), Extent.CODE),
    ],
    ids=range(9),
)
def test_says_how_deep_a_change_goes(old, new, extent):
    changes = between(old, new)
    assert changes.extent == extent
    assert bool(changes.hunks) == (extent not in (Extent.NONE, Extent.LINE_ENDINGS))


@pytest.mark.parametrize(
    ("template", "name"),
    [
        (triton(before="BLOCK_K = @@", options="BLOCK_K"), "BLOCK_K"),
        (triton("BLOCK_K: tl.constexpr = @@"), "BLOCK_K"),
        (triton(options="BLOCK=4, num_warps=@@"), "num_warps"),
        (triton(before="C = {'A': 1, 'BLOCK_K': @@}", options="**C"), "BLOCK_K"),
        (cuda(before="#define BLOCK_K @@"), "BLOCK_K"),
        (cuda("constexpr int BLOCK_K = @@;  // tuned"), "BLOCK_K"),
        (cuda(host="int threads = @@;"), "threads"),
    ],
    ids=range(7),
)
def test_a_tuned_constant_is_that_and_no_rewrite(template, name):
    changes = between(template.replace("@@", "128"), template.replace("@@", "256"))
    assert list(map(str, changes.constants)) == [f"{name}: 128 → 256"]
    assert changes.kernels_rewritten == changes.host_functions == ()


def test_names_techniques_and_kernels():
    old = cuda("atomicAdd(out, 1);", before="__global__ void clear() {}", host="clear<<<1, 1>>>();")
    new = cuda("__shared__ int s[8];", before="__global__ void finish() {}", host="finish<<<1, 1>>>();")
    changes = between(old, new)
    assert (changes.techniques_added, changes.techniques_dropped) == (("shared-memory",), ("atomics",))
    assert (changes.kernels_added, changes.kernels_removed) == (("finish",), ("clear",))
    assert (changes.kernels_rewritten, changes.host_functions) == (("scale",), ("run",))
    assert between(old, triton()).toolchains_added == ("triton",)


def test_a_kernel_is_rewritten_when_its_helper_is():
    old = cuda("out[0] = twice(x[0]);", before="__device__ float twice(float v) { return v * 2; }")
    changes = between(old, old.replace("v * 2", "v + v"))
    assert (changes.kernels_rewritten, changes.hunks[0].function) == (("scale",), "twice")


def test_the_wording_tells_an_edit_from_a_rewrite_and_names_a_helper():
    body = "\n".join(f"out[{n}] = twice(x[{n}]);" for n in range(9))
    old = cuda(body, before="__device__ float twice(float v) { return v * 2; }")
    for new, line in [
        (old.replace("v * 2", "v + v"), "- Helpers changed: `twice`"),
        (old.replace("const float* x", "const float* __restrict__ x"), "- Edited: 1 line of `scale`"),
        (old.replace("] = twice", "] += twice"), "- Rewritten: `scale`"),
    ]:
        assert change_lines(between(old, new), 400) == [line]


def test_a_long_constant_is_cut_around_its_difference():
    old = cuda(python='FLAGS = ["-O3", "--ftz=true", "--prec-div=false", "-arch=sm_100", "-w"]')
    lines = change_lines(between(old, old.replace("sm_100", "sm_100a")), 400)
    assert lines == ['- Constants: `FLAGS: …rch=sm_100", "-w"] → …rch=sm_100a", "-w"]`']


def test_the_excerpt_leads_with_the_kernel_and_passes_over_comments():
    old = cuda("int i = 0;\nout[i] = x[i];", before="// old\n" * 40 + "void log() { a(); }", host="log();")
    new = old.replace("// old", "// new").replace("a();", "b();").replace("= x[i]", "= 2 * x[i]")
    assert between(old, new).excerpt(20).split("\n") == [
        "@@ scale, line 47 @@",
        " int i = 0;",
        "-out[i] = x[i];",
        "+out[i] = 2 * x[i];",
        "@@ log, line 44 @@",
        "-void log() { a(); }",
        "+void log() { b(); }",
    ]


def test_a_change_past_column_100_is_in_view():
    options = "".join(f"option_{n}=0, " for n in range(20))
    excerpt = between(
        helion(options + "num_warps=4, " + options.upper()), helion(options + "num_warps=8, " + options.upper())
    ).excerpt(20)
    removed, added = excerpt.split("\n")[-2:]
    assert removed.startswith("-…")
    assert "num_warps=4" in removed
    assert "num_warps=8" in added


def test_a_long_rewrite_shows_both_sides_and_the_new_technique():
    old = cuda("\n".join(f"a({n});" for n in range(60)))
    new = cuda("\n".join(f"b({n});" for n in range(60)) + "\natomicAdd(out, 1);")
    lines = between(old, new).excerpt(20).split("\n")
    assert {"-a(0);", "+atomicAdd(out, 1);"} <= set(lines)


@pytest.mark.parametrize("room", [4, 5, 8, 20])
def test_however_little_room_there_is_both_sides_show(room):
    old, new = (cuda("\n".join(f"{name}({n});" for n in range(60))) for name in "ab")
    lines = between(old, new).excerpt(room).split("\n")
    assert len(lines) <= room
    assert {"-  a(0);", "+  b(0);"} <= set(lines)


def test_an_unreadable_file_is_compared_by_lines_and_drops_no_technique():
    changes = between(cuda("atomicAdd(out, 1);"), cuda("atomicAdd(out, 1);") + "def (\n")
    assert (changes.techniques_dropped, changes.kernels_removed) == ((), ())
    assert changes.remark == "The second file is unreadable, so only lines were compared."
    assert changes.excerpt(20).endswith("+def (")


def test_refuses_what_is_too_large_to_diff():
    with pytest.raises(Mistake, match="100,000 lines"):
        what_changed(b"", b"\n" * 999_000)


def with_preamble(preamble, statement):
    return (
        f'SOURCE = """\n{preamble}\n__global__ void scale(float* a, int n) {{ {statement} }}\n'
        'void launch(float* a) { scale<<<1, 1>>>(a, 1); }\n"""\n'
        'module = load_inline("m", cpp_sources="", cuda_sources=SOURCE, functions=["launch"])\n'
        "def custom_kernel(data):\n    return module.launch(data)\n"
    )


@pytest.mark.parametrize(
    ("preamble", "old", "new"),
    [("#define SIZE %s", "(4 * 32)", "(8 * 32)"), ("constexpr int SIZE = %s;", "1 << 7", "1 << 8")],
)
def test_a_constant_may_be_a_sum(preamble, old, new):
    changes = between(*(with_preamble(preamble % value, "a[0] = SIZE;") for value in (old, new)))
    assert [(each.name, each.old, each.new) for each in changes.constants] == [("SIZE", old, new)]
    assert changes.kernels_rewritten == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("#define LOAD(p) (*(p))", "a[0] = LOAD(a);"), ("#define LOAD(p) (*(p) * 2)", "a[0] = LOAD(a);")),
        (("using sum_t = double;", "sum_t s = 0;"), ("using sum_t = float;", "sum_t s = 0;")),
        (("#define F(n) (n)", "a[0] = F(1);"), ("#define F (n) (n)", "a[0] = F(1);")),
        (("", "a[0] = n - --n;"), ("", "a[0] = n-- - n;")),
    ],
)
def test_a_macro_a_type_or_a_space_can_rewrite_a_kernel(old, new):
    assert between(with_preamble(*old), with_preamble(*new)).kernels_rewritten == ("scale",)
