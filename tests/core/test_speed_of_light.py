from dataclasses import replace

import pytest

from bot.core.competitions import competitions
from bot.core.model import Problem
from bot.core.speed_of_light import benchmarked_shapes, overall_limit, shape_limits
from bot.render.speed_of_light import limit_phrase

NEW = Problem(1, "new", None, ("B200",), ranking_by="geom", shapes=("m: 1; k: 64", "m: 2; k: 64"))
TABLE = "M K time[us]\n1 64 2\n2 64 8.0\n"
TITLE = "The speed of light analysis:"


def limit(description, gpu="B200", **changes):
    seconds = overall_limit(replace(NEW, description=description, **changes), gpu)
    return seconds and round(seconds * 1e6, 6)


@pytest.mark.parametrize(
    "description",
    [
        f"Go fast.\n```\n{TITLE}\n{TABLE}```\nInput: 3 4 5",
        f"{TITLE}\n\n```text\n{TABLE}```".replace("\n", "\r\n"),
        f"{TITLE}\n| m | dtype | roofline time(us) |\n|---|---|---|\n| 1 | f8 | 2 |\n| 2 | f8 | 8 |\n| 3 | f8 | 9 |",
        "## Roofline of a B200\n\tk\tm\ttime [ms]\n\t64\t2\t0.008\n\t64\t1\t0.002",
        f"The library's times are:\nM K time[us]\n1 64 20\n2 64 80\n{TITLE}\n{TABLE}",
    ],
)
def test_tables_as_organisers_write_them(description):
    assert limit(description) == 4


@pytest.mark.parametrize(
    "description",
    [
        f"```\nOur library's performance is:\n{TABLE}```",
        f"Get near the speed of light.\n```\n{TABLE}```",
        f"Speed of light is hard, so here is a baseline:\n{TABLE}",
        f"{TITLE}\n| m | baseline time[us] |\n| 1 | 2 |\n| 2 | 8 |",
        f"{TITLE}\nM K time[us]\n1 64 2\n",
        f"{TITLE}\nM K time[us]\n1 64 2\n2 64 0\n",
        f"{TITLE}\nM K time[us]\n1 64 2\n2 64 nan\n",
        f"{TITLE}\nK time[us]\n64 2\n",
        f"{TITLE}\n{TABLE}2 64 9\n",
        f"{TITLE}\nM K N time[us]\n1 64 1 2\n2 64 2 8\n",
    ],
)
def test_no_limit_from_a_baseline_or_some_of_the_shapes(description):
    assert limit(description) is None


def test_lists_and_flags():
    shapes = ("g: 2; m: [1, 2]; has_bias: true", "g: 2; m: [1, 3]; has_bias: false")
    assert limit(f"{TITLE}\nG M_values has_bias L time[us]\n2 [1, 2] True 1 2\n2 [1, 3] False 1 8", shapes=shapes) == 4


def test_a_limit_is_for_its_own_gpu():
    gpus = ("B200_Nebius", "NVIDIA", "H100", "GB200")
    named = f"The speed of light on B200:\n{TABLE}The speed of light on H100:\nM time[us]\n1 4\n2 16"
    assert [limit(named, gpu, gpus=gpus) for gpu in gpus] == [4, 4, 8, None]
    assert [limit(f"{TITLE}\n{TABLE}", gpu, gpus=gpus) for gpu in gpus] == [None] * 4


def test_shapes_combine_as_scores_do():
    table = f"{TITLE}\n{TABLE}"
    assert [limit(table, ranking_by=how) for how in ("geom", "mean", "last", None)] == [4, 5, 8, None]
    assert limit(f"Our ranking criterion is the geometric mean.\n{table}", ranking_by=None) == 4


def test_packaged_figures_serve_data_that_has_only_a_name():
    problems = [Problem(each.id, each.name, None, each.gpus) for c in competitions() for each in c.problems]
    by_id = {problem.id: problem for problem in problems}
    assert [p.id for p in problems if overall_limit(p, p.gpus[-1])] == [463, 563, 564, 565, 595, 597, 598, 697, 730]
    assert sum(map(bool, shape_limits(by_id[399], "MI300", benchmarked_shapes(by_id[399])))) == 6
    assert limit_phrase(by_id[595], "NVIDIA", 18.55e-6) == "2.15× slower than the speed of light (8.631 µs)"
    assert limit_phrase(by_id[595], "H100") == ""


def test_the_problem_itself_outranks_the_packaged_figures():
    assert limit(f"{TITLE}\n{TABLE}", name="nvfp4_gemv") == 4
    assert limit("", name="nvfp4_gemv") is None
