from collections import defaultdict
from dataclasses import replace

import pytest

from bot.core.model import Origin
from bot.core.outliers import unusual_lead
from tests.builders import PROBLEM, Sent, person, results_of
from tests.helpers import REAL_DATA, needs_real_data
from tests.world import PAST, PUBLIC, day

CREDIT = "GPU Mode and the KernelBot dataset"


def lead_of(scores, origin=Origin.IMPORTED):
    sent = [Sent(person(f"p{number}"), score, day(1)) for number, score in enumerate(scores)]
    (board,) = results_of(sent, replace(PROBLEM, origin=origin)).boards
    return unusual_lead(board.problem, board.ranking())


async def test_results_are_credited_in_one_line_and_a_typo_or_a_setting_is_not(world, chat):
    await world.problem(kernelrank={"origin": "imported"})
    await world.submit("ada", 10, runs=PUBLIC, at=PAST)
    for line in ("/top 595", "/records 595", "/profile ada", "/problems", "/stats 595"):
        (credit,) = (each for each in (await chat.typed(line)).text.split("\n") if CREDIT in each)
        assert credit.endswith(", unofficial."), line
    for line in ("/top 559", "/profile adda", "/link ada", "/group join", "/unlink"):
        assert CREDIT not in (await chat.typed(line)).text, line


@pytest.mark.parametrize(
    ("scores", "lead"),
    [
        ([1, *[2] * 9], 2),
        ([1, 1, 1, 1, *[3] * 6], 3),
        ([1, *[1.6] * 9], None),
        ([1, *[2] * 8], None),  # too few to be a field
        ([1.5**number for number in range(10)], None),  # spread out all the way down
    ],
)
def test_what_is_far_out_of_line(scores, lead):
    assert lead_of(scores) == lead
    assert lead_of(scores, Origin.LIVE) is None


@needs_real_data
def test_which_real_boards_have_such_a_lead():
    import pyarrow.parquet as pq

    bests = defaultdict(dict)
    for row in pq.read_table(REAL_DATA / "kernelbot-data-sample/flat_submissions.parquet").to_pylist():
        board = bests[row["leaderboard_id"], row["runner"]]
        board[row["user_id"]] = min(row["score"], board.get(row["user_id"], row["score"]))
    unusual = sorted(problem_id for (problem_id, _), board in bests.items() if lead_of(board.values()))
    assert (unusual, len(bests)) == ([542, 730, 763, 765, 769], 50)
