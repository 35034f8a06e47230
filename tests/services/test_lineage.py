"""Which entries share code, as the gate tells it."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import Mistake
from bot.services import code_gate
from bot.services.code_gate import CodeGate
from bot.services.index import index, sharing
from tests.helpers import until
from tests.sample_kernels import LIBRARY, cuda, invented, triton
from tests.world import FUTURE, IDS

STORED = """
SELECT ARRAY[(SELECT count(*) FROM kernelrank_index.fingerprint), (SELECT count(*) FROM kernelrank_index.file),
             (SELECT count(*) FROM kernelrank_index.chunk), (SELECT count(*) FROM kernelrank_index.code)]
"""


@pytest.fixture(autouse=True)
def with_index(chat, monkeypatch):
    chat.settings |= {"index_code": True, "poll_seconds": 60}  # neither the mirror nor the index hears of a change
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


async def gate_of(chat, reader="9999"):
    if chat.client is None:
        await chat.start()
    services = chat.client.services
    return CodeGate(services, await services.feed.snapshot(), int(reader), private=True)


async def lineage(gate, submission_id):
    submission = gate.snapshot.submission(submission_id)
    return await gate.lineage(submission, (await gate.of_submissions([submission]))[submission_id].content)


async def families(gate):
    found = await gate.families(next(iter(gate.snapshot.boards())))
    return [[member.entry.person.name for member in family] for family in found.families]


def ids(found):
    return found.earlier and found.earlier.entry.submission_id, [each.entry.submission_id for each in found.later]


async def test_an_entry_knows_what_came_before_and_after_it(world, chat):
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    origin = await world.submit("ada", 10, code=invented(1, 2))
    alone = await world.submit("di", 40, code=invented(7, 8))
    copy = await world.submit("bob", 20, code=invented(1, 2).replace("total", "sum").replace("\n", "\r\n"))
    heir = await world.submit("cy", 5, 597, code=invented(2, 3))
    own_next = await world.submit("ada", 9, code=invented(1, 2, 4))
    tiny = await world.submit("ed", 50, code=LIBRARY)
    gate = await gate_of(chat)

    found = {each: await lineage(gate, each) for each in (origin, alone, copy, heir, own_next, tiny)}
    assert {each: ids(found[each]) for each in found} == {
        origin: (None, [copy, heir]),
        alone: (None, []),
        copy: (origin, []),  # what later entries share with it is older than it
        heir: (origin, []),
        own_next: (None, []),  # its author had that code before those who share it
        tiny: (None, []),
    }
    assert [each for each in found if not found[each].is_comparable] == [tiny]
    assert (found[copy].earlier.share, found[copy].earlier.is_same) == (1, True)
    built_on = found[heir].earlier
    assert (built_on.board.problem.id, built_on.entry.person.name, built_on.is_same) == (595, "ada", False)
    assert built_on.share == found[origin].later[1].share == pytest.approx(0.55, abs=0.1)
    assert await families(gate) == [["ada", "bob"]]


@pytest.mark.parametrize("given_as", ["template", "reference", "nothing"])
async def test_starter_code_is_nobodys(world, chat, given_as):
    await world.problem(files={"reference.py": invented(0, 9) if given_as == "reference" else None})
    if given_as == "template":
        await world.sql("INSERT INTO templates (leaderboard_id, lang, code) VALUES (595, 'CUDA', $1)", invented(0, 9))
    people = 6 if given_as == "nothing" else 2
    sent = [await world.submit(f"p{n}", n, code=invented(0, 9, n)) for n in range(1, people + 1)]
    copy = await world.submit("ada", 20, code=invented(0, 9, 1))
    untouched = await world.submit("bob", 30, code=invented(0, 9))
    gate = await gate_of(chat)
    assert [ids(await lineage(gate, each)) for each in (sent[1], copy)] == [(None, []), (sent[0], [])]
    assert not (await lineage(gate, untouched)).is_comparable
    assert await families(gate) == [["p1", "ada"]]


async def test_shut_code_is_not_matched_though_the_index_still_holds_it(world, chat, monkeypatch):
    await world.problem()
    origin, copy, third = [await world.submit(f"p{n}", n, code=f"# {n}\n{invented(1)}") for n in (1, 2, 3)]
    gates = [await gate_of(chat) for _ in range(3)]
    (board,) = gates[0].snapshot.boards()
    assert ids(await lineage(gates[0], copy)) == (origin, [])
    assert await families(gates[1]) == [["p1", "p2", "p3"]]
    assert len((await gates[2].final_bests([board])).bests) == 3

    await world.problem(901, "running", FUTURE)
    await world.submit("ed", 5, 901, code_id=await world.code_id(origin))
    monkeypatch.setattr(code_gate, "_RULING_SECONDS", -1)
    for gate in gates:
        with pytest.raises(Mistake, match="was shut while"):
            await gate.require_still_open()

    gate = await gate_of(chat)
    assert ids(await lineage(gate, copy)) == (None, [third])
    assert await families(gate) == [["p2", "p3"]]
    assert (await gate.families(board)).compared == len((await gate.final_bests([board])).bests) == 2
    await gate.require_still_open()


async def test_shut_code_does_not_count_towards_what_is_common(world, chat):
    await world.problem()
    sent = [await world.submit(f"p{n}", n, code=f"# {n}\n{invented(1)}") for n in range(1, 6)]
    assert await families(await gate_of(chat)) == []
    await world.problem(901, "running", FUTURE)
    await world.submit("ed", 5, 901, code_id=await world.code_id(sent[0]))
    assert await families(await gate_of(chat)) == [["p2", "p3", "p4", "p5"]]


async def test_an_authors_shut_file_is_looked_up_and_never_stored(world, state, chat):
    await world.problem()
    await world.problem(901, "running", FUTURE)
    origin = await world.submit("cy", 10, code=invented(1))
    await world.submit("bob", 10, 901, code=invented(1, 2))
    mine = await world.submit("ada", 10, 901, code=invented(1, 2))
    await world.submit("di", 10, 901, code=invented(1, 2, 3))
    gate = await gate_of(chat, IDS["ada"])
    assert ids(await lineage(gate, origin)) == (None, [])
    await until(lambda: state.sql("SELECT contents FROM kernelrank_index.scope"))
    before = await state.sql(STORED)

    found = await lineage(gate, mine)
    assert (ids(found), list(found.code_ids)) == ((origin, []), [await world.code_id(origin)])
    assert await state.sql(STORED) == before
    assert before[:2] == [1, 1]


async def test_the_open_final_bests_of_boards(world, chat):
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    await world.problem(901, "running", FUTURE)
    await world.submit("ada", 30, code=LIBRARY)
    await world.submit("ada", 20, code=cuda(shuffle=True))
    await world.submit("bob", 10, code="exec(:")
    await world.submit("cy", 10, 597, code=triton())
    await world.submit("di", 10, 901, code=cuda())
    gate = await gate_of(chat)
    found = await gate.final_bests([gate.snapshot.results[each].boards[0] for each in (597, 595, 901)])
    assert [
        (each.board.problem.id, each.entry.rank, each.toolchains, "warp-shuffle" in each.tags, each.is_read)
        for each in found.bests
    ] == [(597, 1, ("triton",), False, True), (595, 1, (), False, False), (595, 2, ("cuda",), True, True)]
    assert found.bests[0].line_count == triton().count("\n")


@given(st.lists(st.integers(0, 5), max_size=12))
def test_families_are_those_that_comparing_all_pairs_would_give(kinds):
    files = [
        np.r_[kind * 100 : kind * 100 + 40, 1000 + n * 10 : 1010 + n * 10].astype(np.int32)
        for n, kind in enumerate(kinds)
    ]
    found = sharing.groups((one, other) for one, other, _ in sharing.links(files))
    alike = {(one, other) for one, other in combinations(range(len(kinds)), 2) if kinds[one] == kinds[other]}
    assert {pair for group in found for pair in combinations(group, 2)} == alike
