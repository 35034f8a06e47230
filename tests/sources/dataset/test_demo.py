import random
from datetime import UTC, datetime
from itertools import combinations, permutations
from statistics import geometric_mean

import pytest

import sql
from bot.core.model import Verdict
from bot.core.speed_of_light import overall_limit
from bot.kernels import Extent, Reading, analyse, what_changed
from bot.kernels.fingerprints import fingerprint
from bot.services.index.sharing import LEAST_SHARE, share_of, without
from bot.sources.demo import story as demo_story
from bot.sources.demo import writer as demo
from bot.sources.demo.kernels import reference
from bot.sources.demo.story import RUNNING_ID, STAR, VIEWER_NAME, DemoBest, entries, next_entry, problems

NOW = datetime(2026, 9, 1, tzinfo=UTC)
PROBLEMS = problems(NOW)


def test_any_two_versions_of_the_featured_climb_differ_in_something_that_is_named():
    codes = [entry.code.encode() for entry in entries(PROBLEMS[0]) if entry.name == STAR]
    for first, second in combinations(range(len(codes)), 2):
        if second - first <= 4:  # as far apart as two personal bests are
            changes = what_changed(codes[first], codes[second])
            assert changes.extent == Extent.CODE
            assert changes.techniques_added or changes.kernels_added or changes.constants
    assert what_changed(*codes[-2:]).techniques_added == ("cache-hints",)


def test_people_differ_in_toolchain_and_technique():
    finals = {(p.id, entry.name, entry.gpu): entry.code for p in PROBLEMS for entry in entries(p)}
    analyses = [analyse(code.encode()) for code in finals.values()]
    assert {each.reading for each in analyses} == {Reading.READ}
    assert all(kernel.is_reached for each in analyses for kernel in each.kernels)
    assert {name for each in analyses for name in each.toolchains} == {"cuda", "triton", "pytorch"}
    assert len({name for each in analyses for name in each.techniques}) >= 24


def test_only_those_who_are_meant_to_share_code():
    files = {}
    for problem in PROBLEMS[:-1]:
        starter = fingerprint(reference(problem.family).encode()).prints
        for entry in entries(problem):
            files[problem.id, entry.name, entry.gpu] = entry.code, starter
    own = {key: without(fingerprint(code.encode()).prints, starter) for key, (code, starter) in files.items()}
    sharing = {
        frozenset((one[1], other[1]))
        for one, other in permutations(own, 2)
        if one[1] != other[1] and share_of(own[one], own[other]) >= LEAST_SHARE
    }
    heirs = ("vector_otter", "async_wizard", "fused_monk", "shared_wizard", "atomic_pilot")
    meant = [(STAR, "warp_wizard"), ("fused_pilot", "fused_monk"), *combinations(heirs, 2)]
    assert sharing == set(map(frozenset, meant))
    copy, original = (files[595, name, "NVIDIA"][0].encode() for name in ("fused_monk", "fused_pilot"))
    assert fingerprint(copy).whole == fingerprint(original).whole


def test_the_featured_kernel_has_strategies_and_notes():
    analysis = analyse([entry.code for entry in entries(PROBLEMS[0]) if entry.name == STAR][-1].encode())
    assert {"lower-precision", "fp4-convert", "shape-paths"} <= set(analysis.techniques)
    assert "A warp takes a row" in analysis.notes.text


def test_no_time_beats_the_speed_of_light_however_long_the_running_problem_moves():
    rng, running = random.Random(0), PROBLEMS[-1]
    sent = [(problem, entry) for problem in PROBLEMS if problem.speed_of_light for entry in entries(problem)]
    bests = {name: DemoBest(name, 100e-6 + n * 1e-6, "\n") for n, name in enumerate(demo_story.NAMES[:6])}
    for _ in range(1500):
        entry = next_entry(rng, running, "H100", sorted(bests.values(), key=lambda best: best.score), NOW)
        bests[entry.name] = DemoBest(entry.name, entry.score, entry.code)
        sent.append((running, entry))
    for problem, entry in sent:
        assert all(mean > limit for mean, limit in zip(entry.means, problem.speed_of_light[entry.gpu], strict=True))


async def test_the_demo_shows_standings_limits_and_failures_and_then_moves(world, chat):
    connection = await world.connection()
    await demo.ensure_demo(connection)
    await connection.execute(sql.load("reader_role"))
    assert STAR in (await chat.slash("top", problem="595")).text
    snapshot = chat.client.services.feed.current

    featured = snapshot.submission(80563)
    assert (featured.person.name, featured.problem.id, featured.code_id) == (STAR, 595, 79741)
    for problem in PROBLEMS:
        for gpu, light in problem.speed_of_light.items():
            stated = overall_limit(snapshot.results[problem.id].problem, gpu)
            assert stated == pytest.approx(geometric_mean(light), rel=1e-3)
    own = await connection.fetch(
        "SELECT id FROM leaderboard.submission WHERE user_id = $1 ORDER BY submission_time DESC LIMIT 12",
        demo_story.user_id(VIEWER_NAME),
    )
    verdicts = {attempt.verdict for (id_,) in own for attempt in snapshot.submission(id_).attempts}
    assert verdicts == {Verdict.COUNTS, Verdict.FAILED, Verdict.SECRET_FAILED, Verdict.DISQUALIFIED, Verdict.PRACTICE}

    rng = random.Random(1)
    added = [await demo.add_submission(connection, rng) for _ in range(8)]
    await chat.caught_up()
    snapshot = chat.client.services.feed.current
    submissions = [snapshot.submission(id_) for id_ in added]
    assert all(each.problem.id == RUNNING_ID and each.attempts[0].counts for each in submissions)

    await connection.execute("UPDATE leaderboard.leaderboard SET task = '{}'")
    assert await demo.add_submission(connection) is None
