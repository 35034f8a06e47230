"""Building the index: its order, what it survives, and what it forgets."""

import asyncio
import errno
import itertools
import sys
from contextlib import asynccontextmanager
from dataclasses import replace

import asyncpg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config import Settings
from bot.core.errors import Mistake
from bot.core.text import one_line
from bot.features.search.query import parse_query
from bot.kernels import analyse, source_lines
from bot.runtime.loop import running
from bot.services.feed import ResultsFeed
from bot.services.findings import CodeQuery, HitOrder
from bot.services.index import builder, files, index, problems, store
from bot.services.index.files import chunk_all
from bot.services.index.store import delete_index
from bot.sources.results_source import ResultsSource
from tests.conftest import new_world
from tests.helpers import cli, hits, until
from tests.sample_kernels import cuda, triton
from tests.world import FUTURE, PAST

TEXT = "SELECT coalesce(string_agg(text, ' '), '') FROM kernelrank_index.chunk"


class Jobs:
    """Does the worker's jobs, and keeps the first line of each file."""

    def __init__(self, stop_after=None, fatal=None):
        self.seen, self.stop_after, self.fatal, self.stopped = [], stop_after, fatal, asyncio.Event()

    async def __call__(self, job):
        notes = [content.split(b"\n")[0][2:].decode() for content in job.args[0]]
        if len(self.seen) == self.stop_after:
            self.stopped.set()
            await asyncio.Event().wait()
        if self.fatal in notes:
            return None
        self.seen += notes
        return job()


@asynccontextmanager
async def indexing(world, state, jobs):
    settings = Settings(home=None, poll_seconds=0.05)
    feed = await ResultsFeed.of(settings, ResultsSource(settings, world.reader_url))

    async def locate():
        return state.url

    built = index.Index(settings, feed, locate, jobs)
    built.is_wanted.set()

    async def search(typed):
        snapshot = await feed.snapshot()
        return await built.search(snapshot, list(snapshot.boards()), parse_query(typed), 0, HitOrder.FASTEST, 1)

    try:
        async with running(feed.run()), running(built.run()):
            yield search
    finally:
        await feed.close()


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)  # however busy the machine is


@pytest.fixture
def chat(chat):
    chat.settings["index_code"] = True
    return chat


@pytest.fixture
async def climbs(world, monkeypatch):
    monkeypatch.setattr(builder, "FILES_PER_READ", 2)
    await world.problem()
    for step in (1, 2, 3):
        for rank, who in enumerate(("ada", "bob")):
            await world.submit(who, 100 / step + rank, code=cuda(note=f"{who} {step}"))
    await world.submit("ada", 500, code=cuda(note="no best"))


async def test_final_bests_come_first_and_a_killed_build_goes_on(climbs, world, state, monkeypatch):
    first, second = Jobs(stop_after=2), Jobs()
    async with indexing(world, state, first) as search:
        await first.stopped.wait()
        with monkeypatch.context() as patch:
            patch.setattr(index, "WAIT_SECONDS", 0)
            partial = await search("sum_rows")
    assert first.seen == ["ada 3", "bob 3"]
    assert partial.count == 2
    assert "not complete (2 of 6 files), so some earlier bests are missing" in partial.completeness.remark

    async with indexing(world, state, second) as search:
        whole = await search("bob 1")
    assert sorted(second.seen) == ["ada 1", "ada 2", "bob 1", "bob 2"]
    assert (whole.count, whole.completeness.remark) == (1, "")


async def test_a_read_stops_at_its_size_limit_and_loses_nothing(climbs, world, state, monkeypatch):
    monkeypatch.setattr(builder, "BYTES_PER_READ", 1)
    async with indexing(world, state, jobs := Jobs()) as search:
        await search("cuda")
    assert len(set(jobs.seen)) == len(jobs.seen) == 6


async def test_two_jobs_run_at_once_and_all_are_stored(climbs, world, state, monkeypatch):
    monkeypatch.setattr("bot.services.index.jobs._FILES_PER_JOB", 1)
    both = asyncio.Barrier(2)

    async def in_pairs(job):
        await both.wait()
        return job()

    async with indexing(world, state, in_pairs) as search:
        found = await search("bob 1")
    assert (found.count, found.completeness.remark) == (1, "")


async def test_a_slow_job_does_not_cost_the_builder_its_turn(world, state, monkeypatch):
    monkeypatch.setattr(store, "_BUILDER", replace(store._BUILDER, idle_seconds=2))
    await world.problem()
    await world.submit("ada", 1, code=cuda())

    async def slowly(job):
        await asyncio.sleep(3)
        return job()

    async with indexing(world, state, slowly) as search:
        assert (await search("sum_rows")).count == 1


async def test_several_processes_read_each_file_once(climbs, world, state):
    jobs = Jobs()
    async with indexing(world, state, jobs) as one, indexing(world, state, jobs) as other:
        assert [found.count for found in await asyncio.gather(one("ada 1"), other("bob 1"))] == [1, 1]
    assert len(jobs.seen) == 6


async def test_a_deleted_index_is_built_again(climbs, world, state):
    async with indexing(world, state, Jobs()) as search:
        before = await search("ada 1")
        # Between builds. One that loses its tables reports an outage, during which a search does not wait.
        async with state.server.connect(state.name) as other_process:
            await other_process.execute("SELECT pg_advisory_lock(hashtext('kernelrank.index'))")
            await delete_index(state.url)
        assert await search("ada 1") == before


async def test_a_new_analyser_reads_everything_again(climbs, world, state, monkeypatch):
    jobs = Jobs()
    for version in (-1, -1, -2):
        monkeypatch.setattr(files, "VERSION", version)
        monkeypatch.setattr(problems, "VERSION", version)
        async with indexing(world, state, jobs) as search:
            assert (await search("cuda")).count == 2
    assert len(jobs.seen) == 12


async def test_what_version_5_misread_on_an_early_python_is_put_right(climbs, world, state, monkeypatch):
    with monkeypatch.context() as old:
        old.setattr(files, "VERSION", 5)
        old.setattr(problems, "VERSION", 5)
        old.setattr(files, "analyse", lambda _: analyse(b"import torch\ndef custom_kernel(x): return torch.mm(x, x)"))
        async with indexing(world, state, Jobs()) as search:
            assert [(await search(tag)).count for tag in ("cuda", "library-only")] == [0, 2]
    async with indexing(world, state, Jobs()) as search:
        assert [(await search(tag)).count for tag in ("cuda", "library-only")] == [2, 0]


async def test_a_file_that_kills_the_worker_is_still_found_by_its_text(climbs, world, state):
    async with indexing(world, state, Jobs(fatal="ada 3")) as search:
        assert [hit.attempt.submission_id for hit in (await search("cuda")).hits] == [6, 3]
        assert (await search("ada 3")).count == 1


async def test_a_worker_that_cannot_start_costs_no_file_its_tags(climbs, world, state):
    works = False

    async def jobs(job):
        return job() if works else None

    async with indexing(world, state, jobs) as search:
        remark = (await search("cuda")).completeness.remark
        assert "(0 of 6 files)" in remark
        assert "The bot's host can see why in its log." in remark
        assert await state.sql("SELECT count(*) FROM kernelrank_index.file") == 0
        works = True

        async def has_all():
            found = await search("cuda")
            return found.count == 2 and not found.completeness.remark

        await until(has_all)


@pytest.mark.parametrize("failures", [1, 2, 3, 4])
async def test_a_worker_that_fails_for_a_while_costs_no_file_its_tags(climbs, world, state, failures):
    calls = itertools.count()

    async def jobs(job):
        return job() if next(calls) >= failures else None

    async with indexing(world, state, jobs) as search:

        async def is_complete():
            return not (await search("cuda")).completeness.missing

        await until(is_complete)
    assert await state.sql("SELECT count(*) FROM kernelrank_index.file WHERE is_read") == 6


async def test_a_file_that_killed_the_worker_is_tried_again_after_a_restart(climbs, world, state):
    async with indexing(world, state, Jobs(fatal="ada 3")) as search:
        await search("cuda")
    async with indexing(world, state, jobs := Jobs()) as search:

        async def is_read():
            return [hit.attempt.submission_id for hit in (await search("cuda")).hits] == [5, 6]

        await until(is_read)
    assert jobs.seen == ["ada 3"]


async def test_text_is_found_however_it_was_typed_or_saved(world, state):
    await world.problem()
    notes = ["cafe\u0301 tile", "caf\u00e9 tile", "caf\u200d\u00e9\u00a0\u200btile"]
    for rank, note in enumerate(notes, 1):
        await world.submit(f"p{rank}", rank, code=cuda(note=note))
    async with indexing(world, state, Jobs()) as search:
        for typed in notes:
            assert [(hit.line, hit.text) for hit in (await search(typed)).hits] == [(1, "# caf\u00e9 tile")] * 3


async def test_several_tags_must_all_match(world, state):
    await world.problem()
    await world.submit("ada", 1, code=cuda(shuffle=True))
    await world.submit("bob", 2, code=cuda())
    await world.submit("cy", 3, code=triton())
    async with indexing(world, state, Jobs()) as search:
        for typed in ("cuda warp-shuffle", "Warp Shuffles, CUDA", "cuda+warp_shuffle", "cuda and warp shuffle cuda"):
            (hit,) = (await search(typed)).hits
            assert (hit.attempt.person.name, "__shfl_down_sync" in hit.text) == ("ada", True)
        assert (await search("triton warp-shuffle")).count == 0
    assert parse_query("cuda warp-shuffle").tags == ("cuda", "warp-shuffle")
    for text in ("cuda stream", '"cuda triton"', "cuda and"):
        assert parse_query(text) == CodeQuery(text=text.strip('"'))


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "No space left on device"), asyncpg.DiskFullError("could not extend file")]
)
async def test_a_full_disk_is_named(climbs, world, error):
    class FullDisk:
        @property
        def url(self):
            raise error

    async with indexing(world, FullDisk(), Jobs()) as search:
        with pytest.raises(Mistake, match="disk is full"):
            await search("cuda")


async def test_another_source_gives_the_same_code_ids_their_own_meaning(climbs, world, state, server):
    async with indexing(world, state, Jobs()) as search:
        assert (await search("cuda")).count == 2
    async with new_world(server, "kernelbot") as other:
        await other.problem()
        await other.submit("cy", 9, code=triton())
        await other.submit("di", 9, code=cuda(note="ada 3"))
        async with indexing(other, state, jobs := Jobs()) as search:
            assert [hit.attempt.person.name for hit in (await search("triton")).hits] == ["cy"]
            assert [hit.attempt.person.name for hit in (await search("ada 3")).hits] == ["di"]
    assert jobs.seen == ["one tile"]


async def test_data_that_is_imported_again_is_read_again(world, state):
    await world.problem(kernelrank={"origin": "imported", "revision": "1"})
    await world.submit("ada", 9, code=cuda())
    async with indexing(world, state, Jobs()) as search:
        assert (await search("cuda")).count == 1
        await world.sql("UPDATE code_files SET code = $1", triton().encode())
        await world.sql("""UPDATE leaderboard SET task = jsonb_set(task, '{kernelrank,revision}', '"2"')""")

        async def has_changed():
            return (await search("triton")).count == 1 and "sum_rows" not in await state.sql(TEXT)

        await until(has_changed)


async def test_code_that_is_shut_leaves_the_index_and_returns_when_it_opens(climbs, world, state, monkeypatch):
    monkeypatch.setattr(builder, "POLLS_PER_AUDIT", 2)

    async def holds(*notes):
        text = await state.sql(TEXT)
        return [note for note in ("ada 3", "bob 3") if note in text] == list(notes)

    async with indexing(world, state, Jobs()) as search:
        await search("cuda")
        assert await holds("ada 3", "bob 3")
        await world.problem(901, "running", FUTURE)
        await world.submit("ada", 5, 901, code=cuda(note="ada 3"))
        await until(lambda: holds("bob 3"))
        await world.move_deadline(595, FUTURE)
        await until(holds)
        await world.sql("UPDATE leaderboard SET deadline = $1", PAST)
        await until(lambda: holds("ada 3", "bob 3"))


async def test_text_is_found_where_pg_trgm_may_not_be_installed(climbs, world, state):
    await state.sql(
        "CREATE FUNCTION public.refuse() RETURNS event_trigger LANGUAGE plpgsql "
        "AS 'BEGIN RAISE insufficient_privilege; END'"
    )
    await state.sql(
        "CREATE EVENT TRIGGER refuse ON ddl_command_start WHEN TAG IN ('CREATE EXTENSION') "
        "EXECUTE FUNCTION public.refuse()"
    )
    async with indexing(world, state, Jobs()) as search:
        assert (await search("sum_rows")).count == 2
    assert await state.sql("SELECT to_regclass('kernelrank_index.chunk_text')") is None


async def test_without_its_database_only_what_needs_the_index_is_lost(climbs, chat):
    chat.settings["state_url"] = chat.settings["state_url"] + "_gone"
    assert "The index of code is not answering" in (await chat.slash("search", query="cuda")).text
    explained = (await chat.slash("explain", id=1)).text
    assert "does the main work" in explained
    assert "The index of code is not answering" in explained


async def test_a_host_can_turn_it_off(climbs, state, chat):
    chat.settings["index_code"] = False
    assert "turned off with `KERNELRANK_INDEX`" in (await chat.slash("search")).text
    assert "does the main work" in (await chat.slash("explain", id=1)).text
    assert await state.sql("SELECT to_regnamespace('kernelrank_index')") is None


async def test_a_reply_says_when_the_index_is_not_complete(climbs, server, state, chat, monkeypatch):
    monkeypatch.setattr(index, "WAIT_SECONDS", 0)
    async with server.connect(state.name) as other_process:
        await other_process.execute("SELECT pg_advisory_lock(hashtext('kernelrank.index'))")
        for name, options in [("search", {}), ("techniques", {"problem": "595"}), ("explain", {"id": 1})]:
            text = (await chat.slash(name, **options)).text
            assert "The index is not complete (0 of 6 files)" in text
            assert "No entry on this board" not in text
            assert "No open code matches" not in text

    async def is_complete():
        return await state.sql("SELECT to_regclass('kernelrank_index.scope')") and await state.sql(
            "SELECT contents FROM kernelrank_index.scope"
        )

    await until(is_complete)
    assert hits(await chat.slash("search")) == [("#1", "ada"), ("#2", "bob")]


async def test_the_first_search_of_a_fresh_demo_is_answered(tmp_path):
    # The command line as installed, but with the patience for a busy machine.
    patient = (
        "import sys, bot.cli, bot.services.index.index as index; index.WAIT_SECONDS = 100; sys.exit(bot.cli.main())"
    )
    outcome = await cli(tmp_path, "-c", patient, "ask", "/search triton problem:595", program=sys.executable)
    assert outcome.status == 0, outcome
    assert "Triton `" in outcome.out
    assert "not complete" not in outcome.out


@given(st.lists(st.text("ab \t\0é", max_size=12) | st.text("xy", min_size=400, max_size=800), max_size=60), st.data())
def test_chunks_keep_every_line_under_its_number(lines, data):
    content = data.draw(st.sampled_from(["\n", "\r\n", "\r"])).join(lines).encode()
    kept = [pair for chunk in chunk_all([content])[0] for pair in enumerate(chunk.text.split("\n"), chunk.first_line)]
    assert kept == list(enumerate(map(one_line, source_lines(content)), 1))


def test_an_edit_leaves_most_chunks_as_they_were():
    content = "".join(f"value_{n} = load(pointer + {n})\n" for n in range(2000)).encode()
    before, after = ({chunk.id for chunk in each} for each in chunk_all([content, b"x = 1\n" + content]))
    assert len(after - before) <= 2 < len(before) / 20
