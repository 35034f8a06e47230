"""No command, suggestion or control leads to a secret. A new one is covered without being listed."""

import re
from contextlib import contextmanager

import pytest

from bot.services.answers import answer
from bot.services.charts import Charts
from bot.services.limits import Cooldown
from cogs.support.delivery import Delivery
from tests.crawler import Crawler
from tests.helpers import hits, request_kinds, until
from tests.sample_kernels import cuda
from tests.world import FUTURE, IDS, PAST, SECRET_SCORE, shapes

MARK = "SECRET_KERNEL"
ATTACHED = "ATTACHED_KERNEL"
SEED = 918273645
STRANGER = "9999"
TIMINGS = shapes((f"k: 4096; seed: {SEED}", 12.345, 0.1))
SHAPE_TIME = ("12.345", "1.2345", "1.23449")  # in µs, and as seconds that may be off in the last bit
FLAG = ("hacked", "DISQUALIFIED", "disqualified=True", "was flagged", "· flagged")
NEVER = ("HIDDEN", str(SEED), "424242", "LOGIN-TOKEN", "LOG-TEXT", "777.77", "0.77777", str(SECRET_SCORE))


@pytest.fixture
def delivered(monkeypatch):
    """The `Reply` of each answer. Cooldowns are off, and a chart is read as data instead of being drawn."""
    replies, send = [], Delivery.send

    async def noting(delivery, reply):
        replies.append(reply)
        await send(delivery, reply)

    async def undrawn(*_):
        return b"picture"

    monkeypatch.setattr(Delivery, "send", noting)
    monkeypatch.setattr(Charts, "_draw", undrawn)
    monkeypatch.setattr(Cooldown, "spend", lambda *_: None)
    return replies


@contextmanager
def noting_requests():
    """Gives the classes of request that are answered meanwhile."""
    kinds, originals = set(), dict(answer.registry)

    async def noting(request, visit):
        reply = await originals[type(request)](request, visit)
        kinds.add(type(request))
        return reply

    for kind in originals:
        answer.register(kind, noting)
    try:
        yield kinds
    finally:
        for kind, original in originals.items():
            answer.register(kind, original)


async def compete(world, deadline):
    """Ada's code is all shut, and Cy's is open. Returns what to type, and the ids to try."""
    files = {"eval.py": MARK, "reference.py": "ref"}
    task = {"seed": SEED, "benchmarks": [{"k": 4096, "seed": SEED}], "files": files}
    await world.problem(deadline=deadline, gpus=("NVIDIA", "H100"), **task)
    await world.problem(597, "nvfp4_gemm", gpus=("NVIDIA",))
    await world.problem(900, "HIDDEN", closed=True)
    await world.problem(901, "running", FUTURE)
    closed = await world.submit("ada", 1, 900, code="HIDDEN", id=5000)
    climb = [
        await world.submit("ada", 30 - n, 595, "NVIDIA", code=f"{MARK} = {n}\n{cuda(name=MARK)}", result=TIMINGS)
        for n in range(3)
    ]
    await world.runs(climb[-1], 9, gpu="H100", result=TIMINGS)
    rival = await world.submit("bob", 5, 595, "NVIDIA", result=shapes(("k: 4096", 5, 0)))
    published = await world.submit("cy", 5, 597, "NVIDIA", code=cuda(shuffle=True))
    running = await world.submit("ada", 7, 901, code=f"{MARK} = 901\n", id=5001)
    practice = await world.submit("ada", None, runs=[("test", False, True)], code=f"{MARK} = 'try'\n")
    await world.disqualify(practice)

    ids = [climb[0], climb[1], rival, published, running, practice, closed]
    words = {
        "problem": ["595", "597", "900"],
        "competition": ["nvfp4", "595", "597", "900"],
        "gpu": ["H100"],
        "query": ["kernel"],
        "user": ["ada", "bob"],
        "around": ["ada"],
        "vs": ["bob"],
        "at": ["2025-11-01 00:02"],
        "since": ["2025-11-01 00:02"],
        "id": ids,
        "first": [climb[0], f"{published} {climb[0]}", practice, closed],
        "second": [climb[1], rival, published, practice, closed],
    }
    code_ids = [await world.code_id(id_) for id_ in ids]
    return words, sorted({*ids, *code_ids})


def leaks(seen, secrets):
    return [(secret, each.asked) for each in seen for secret in secrets if secret in each.everything]


@pytest.mark.parametrize("shut_by", ["deadline", "host"])
async def test_no_path_leads_to_shut_code_or_to_anything_secret(world, chat, delivered, shut_by):
    chat.settings["withhold_code"] = (595,) if shut_by == "host" else ()
    chat.settings["index_code"] = True
    chat.settings["poll_seconds"] = 60  # nothing changes, and polling would only slow the crawl
    words, numbers = await compete(world, FUTURE if shut_by == "deadline" else PAST)

    async def is_indexed():
        return hits(await chat.slash("search", query="kernel"))

    await until(is_indexed)
    delivered.clear()
    crawler = Crawler(chat, delivered, words, numbers, [("mine.py", cuda(name=ATTACHED).encode())])

    with noting_requests() as answered_kinds:
        as_author = await crawler.explore(IDS["ada"])
        as_stranger = await crawler.explore(STRANGER)

    for_author = [MARK, *FLAG, *SHAPE_TIME] if shut_by == "deadline" else [MARK, *FLAG]
    assert leaks(as_stranger, for_author) == []
    assert leaks([each for each in as_author if not each.is_private], for_author) == []
    assert leaks(as_stranger + as_author, NEVER) == []
    showing_attached = [each for each in as_author + as_stranger if ATTACHED in each.everything]
    assert [(each.asked.split()[0], each.is_private) for each in showing_attached] == [("/next", True)] * 2

    assert set(crawler.commands) - crawler.answered == set()
    assert crawler.without_value == set()
    assert ", ".join(kind.__name__ for kind in request_kinds() - answered_kinds) == ""
    # The crawl does reach secrets where that is allowed, in messages, files and values.
    assert any(f"+{MARK} = 1" in each.text for each in as_author)
    files = [file for each in as_author for file in each.files.items()]
    assert any(name.startswith("code-") and MARK.encode() in data for name, data in files)
    assert any(MARK in each.value for each in as_author)
    assert any(time in each.value for each in as_author for time in SHAPE_TIME)
    assert len(as_stranger) > 300


async def test_a_closed_problem_looks_like_one_that_does_not_exist(world, chat, delivered):
    await world.problem()
    await world.submit("ada", 10)
    words = {
        "problem": ["900", "595", "hidden", "hiden", "hid"],
        "competition": ["900", "hidden"],
        "gpu": ["X1"],
        "user": ["me", "bob", "bo"],
        "id": [50],
        "first": [1, 50],
        "second": [50],
    }
    await chat.start()

    async def answers():
        seen = await Crawler(chat, delivered, words, [50], [("mine.py", b"")]).explore(IDS["ada"])
        return {each.asked: re.sub(r"<t:\d+", "<t:", each.text) for each in seen}

    before = await answers()
    await world.problem(900, "hidden", gpus=("X1",), closed=True)
    await world.submit("bob", 10, 900, "X1", id=50)
    await world.submit("ada", 10, 900, "X1")
    await chat.caught_up()
    assert await answers() == before

    await world.set_visibility(900, "public")
    await chat.caught_up()
    after = await answers()
    # The crawl does reach the problem, its submission, its GPU and its entrant, once they may be known.
    telling = [
        r"/(top|problem|stats|records|export) \{'problem': '(900|hidden|hiden)', 'private'",
        r"/(problems|profile|submission|code) ",
        r"/compare \{'first': 1, 'second': 50",
        r"suggestions for /top .*('problem': 'hid'|'gpu': '')",
        r"suggestions for /(profile .*'bo'|submission .*50)",
    ]
    for pattern in telling:
        assert {before[asked] != after[asked] for asked in before if re.match(pattern, asked)} == {True}, pattern
