"""Each clause of who may see code, through every command and control that can lead to code."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.loopback_discord import controls, place
from tests.world import FUTURE, IDS, PAST, SECRET_SCORE, shapes

MARK = "SECRET_KERNEL"
TIMINGS = shapes(("k: 4096; seed: 8135", 12.345, 0.1))


def everything(reply):
    return json.dumps(reply.body, ensure_ascii=False) + repr(reply.files)


async def shows_code(chat, code_id, **options):
    reply = await chat.slash("code", id=code_id, **options)
    assert (MARK in reply.text) == bool(reply.files)
    assert reply.files or reply.ephemeral
    return MARK in reply.text


async def test_open_code_comes_byte_for_byte_under_a_safe_name(world, chat):
    content = f"# {MARK} ```\r\n".encode() + b"\xff\x00\xfe" + b"x = 1\n" * 170_000
    await world.problem()
    await world.submit("cy", 5)
    submission = await world.submit("bob", 10, code=content, file_name="../../SPOILER_a b@everyone.exe")
    code_id = await world.code_id(submission)

    reply = await chat.slash("code", id=code_id)

    assert reply.files == {f"code-{code_id}-SPOILER_a-b-everyone.txt": content}
    assert not reply.ephemeral
    assert f"Code id {code_id}" in reply.text
    assert "**bob** · nvfp4\\_gemv (595)" in reply.text
    assert "B200: **10.000 µs** · ranks **#2** of 2" in reply.text
    assert reply.text.count("```") == 2


@pytest.mark.parametrize("old_code", [MARK, "\\x" + MARK.encode().hex()])
async def test_legacy_code_is_used_only_where_code_is_empty(world, chat, old_code):
    await world.problem()
    empty, full = await world.submit("bob", 10, code=""), await world.submit("bob", 10, code="new")
    await world.sql("UPDATE code_files SET old_code = $1", old_code)
    assert list((await chat.slash("code", id=await world.code_id(empty))).files.values()) == [MARK.encode()]
    assert list((await chat.slash("code", id=await world.code_id(full))).files.values()) == [b"new"]


async def test_running_code_is_for_its_author_alone_and_only_privately(world, chat):
    await world.problem(deadline=FUTURE)
    code_id = await world.code_id(await world.submit("ada", 10, code=MARK))

    assert not await shows_code(chat, code_id, by=IDS["bob"], private=True)
    assert not await shows_code(chat, code_id)
    assert not await shows_code(chat, code_id, where=place(guild=None))
    own = await chat.slash("code", id=code_id, private=True)
    assert own.ephemeral
    assert list(own.files.values()) == [MARK.encode()]
    assert f"<t:{FUTURE.timestamp():.0f}:f>" in (await chat.slash("code", id=code_id, by=IDS["bob"])).text
    assert "private:True" in (await chat.slash("code", id=code_id)).text


async def test_neither_a_link_nor_a_name_makes_an_author(world, chat):
    await world.problem(deadline=FUTURE)
    submission = await world.submit(await world.person("42", "member4004"), 10, code=MARK, result=TIMINGS)
    assert "now means" in (await chat.slash("link", user="42")).text
    assert not await shows_code(chat, await world.code_id(submission), private=True)
    assert "12.345" not in (await chat.slash("submission", id=submission, private=True)).text


async def test_code_sent_to_a_running_problem_too_stays_shut_and_hides_who_else_sent_it(world, chat):
    await world.problem()
    await world.problem(901, "running", FUTURE)
    code_id = await world.code_id(await world.submit("ada", 10, code=MARK))
    await world.submit("bob", 10, 901, code=MARK)
    assert not await shows_code(chat, code_id, by=IDS["cy"], private=True)
    own = await chat.slash("code", id=code_id, private=True)
    assert MARK in own.text
    assert "bob" not in own.text
    assert "other submission" not in own.text


async def test_code_sent_to_a_closed_problem_too_reads_like_code_the_host_withholds(world, chat):
    chat.settings["withhold_code"] = (597,)
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    await world.problem(900, "hidden", closed=True)
    await world.submit("bob", 10, code=MARK, id=100)
    await world.submit("cy", 10, 900, code=MARK, id=101)
    await world.submit("bob", 10, 597, code=MARK + "2", id=102)
    shared, listed = await world.code_id(100), await world.code_id(102)

    first, second = [(await chat.slash("code", id=code_id)).text for code_id in (shared, listed)]

    assert first.startswith(f"Code id {shared} is withheld, with no date set for it to open. Only the")
    assert second == first.replace(str(shared), str(listed))
    assert await shows_code(chat, listed, by=IDS["bob"], private=True)
    assert not await shows_code(chat, shared, by=IDS["cy"], private=True)


async def test_code_with_no_public_submission_does_not_exist(world, chat):
    await world.problem()
    await world.problem(900, "hidden", closed=True)
    closed = await world.code_id(await world.submit("ada", 10, 900, code=MARK))
    orphan = await world.code(MARK + "2")
    for code_id in (closed, orphan, 999, 2**40):
        reply = await chat.slash("code", id=code_id, private=True)
        assert reply.text.replace(str(code_id), "N") == (
            "No code has the code id N. Find a submission in `/top`, open it and press Code."
        )


async def test_the_database_decides_at_the_moment_of_reading(world, chat):
    chat.settings["poll_seconds"] = 60  # the mirror never hears of any of this
    await world.problem()
    submission = await world.submit("bob", 10, code=MARK, result=TIMINGS)
    code_id = await world.code_id(submission)
    assert await shows_code(chat, code_id)

    await world.move_deadline(595, datetime.now(UTC) + timedelta(minutes=5))
    assert not await shows_code(chat, code_id)
    assert "12.345" not in (await chat.slash("submission", id=submission)).text
    await world.move_deadline(595, PAST)
    assert await shows_code(chat, code_id)
    await world.set_visibility(595, "closed")
    assert not await shows_code(chat, code_id)
    await world.set_visibility(595, "public")
    await world.delete(submission)
    assert not await shows_code(chat, code_id)


async def test_a_submission_id_that_is_no_code_id_opens_its_code_under_the_rule(world, chat):
    await world.problem()
    await world.problem(901, "running", FUTURE)
    await world.problem(900, "hidden", closed=True)
    await world.submit("bob", 10, id=5000, code="# open")
    await world.submit("bob", 10, 901, id=5001, code=MARK)
    await world.submit("bob", 10, 900, id=5002, code=MARK + "2")

    reply = await chat.slash("code", id=5000)
    assert list(reply.files.values()) == [b"# open"]
    assert "No code has the code id 5000, so this is the code of submission 5000" in reply.text
    assert (await chat.slash("code", id=5001)).text.startswith("The code of submission 5001 opens after")
    assert not await shows_code(chat, 5001, private=True)
    assert not await shows_code(chat, 5001, by=IDS["bob"])
    assert await shows_code(chat, 5001, by=IDS["bob"], private=True)
    closed, absent = [await chat.slash("code", id=id_, by=IDS["bob"], private=True) for id_ in (5002, 5003)]
    assert closed.text == absent.text.replace("5003", "5002")


async def crawl(chat, replies, by):
    """Presses every control of these replies, and of what they lead to."""
    seen, found = set(), list(replies)
    for reply in found:
        for control in controls(reply.body):
            for values in [[option["value"]] for option in control.get("options", [])] or [[]]:
                key = (control["custom_id"].rpartition("|")[2], *values, reply.ephemeral)
                if key not in seen:
                    seen.add(key)
                    chat.client.services.code_reads._recent.clear()
                    chat.client.services.searches._recent.clear()
                    found.append(await chat.send_control(reply, control["custom_id"], values, by=by))
    return found


@pytest.mark.parametrize("shut_by", ["deadline", "host"])
async def test_no_path_leads_to_shut_code_or_to_anything_secret(world, chat, shut_by):
    chat.settings["withhold_code"] = (595,) if shut_by == "host" else ()
    chat.settings["index_code"] = True
    task = {"seed": 8135, "benchmarks": [{"k": 4096, "seed": 8135}], "files": {"eval.py": MARK, "reference.py": "ref"}}
    await world.problem(deadline=FUTURE if shut_by == "deadline" else PAST, gpus=("B200", "H100"), **task)
    await world.problem(597, "nvfp4_gemm")
    await world.problem(900, "HIDDEN", closed=True)
    await world.submit("ada", 1, 900, code="HIDDEN")
    ids = [await world.submit("ada", 30 - n, code=f"{MARK} = {n}\n", result=TIMINGS) for n in range(3)]
    await world.runs(ids[-1], 9, gpu="H100", result=TIMINGS)
    others = [await world.submit("bob", 5, result=shapes(("k: 4096", 5, 0))), await world.submit("cy", 5, 597)]

    async def explore(by):
        commands = [(name, {"problem": "595"}) for name in ("top", "records", "problem", "stats", "export")]
        commands += [("progress", {"user": "ada", "problem": "595"}), ("profile", {"user": "ada"}), ("problems", {})]
        commands += [("search", {"query": "kernel"}), ("techniques", {"problem": "595"}), ("explain", {"id": ids[1]})]
        commands += [("submission", {"id": ids[1]}), ("code", {"id": await world.code_id(ids[1])})]
        commands += [
            ("compare", {"first": a, "second": b}) for a, b in (ids[:2], (ids[0], others[0]), (others[1], ids[0]))
        ]
        return await crawl(chat, [await chat.slash(name, by=by, **options) for name, options in commands], by)

    as_stranger, as_author = await explore("9999"), await explore(IDS["ada"])

    private = [MARK, "12.345"] if shut_by == "deadline" else [MARK]
    for reply in as_stranger + [reply for reply in as_author if not reply.ephemeral]:
        assert not [secret for secret in private if secret in everything(reply)], reply.text
    for reply in as_stranger + as_author:
        never = ("HIDDEN", "8135", "424242", "LOGIN-TOKEN", "LOG-TEXT", "777.77", "0.77777", str(SECRET_SCORE))
        assert not [secret for secret in never if secret in reply.text + repr({**reply.files, "chart.png": ""})]
    # The crawl does reach code where that is allowed.
    assert any(f"+{MARK} = 1" in reply.text for reply in as_author)
    assert any(name.startswith("code-") and MARK.encode() in data for r in as_author for name, data in r.files.items())
    assert len(as_stranger) > 30


async def test_a_closed_problem_looks_like_one_that_does_not_exist(world, chat):
    await world.problem()
    await world.submit("ada", 10)

    async def answers():
        asked = [
            (name, {"problem": typed}) for name in ("top", "problem", "stats", "records") for typed in ("900", "hiden")
        ]
        asked += [("problems", {}), ("profile", {"user": "bob"}), ("profile", {}), ("submission", {"id": 50})]
        asked += [("compare", {"first": 1, "second": 50}), ("code", {"id": 50}), ("export", {"problem": "hidden"})]
        suggested = [
            ("top", "problem", "hid"),
            ("top", "gpu", ""),
            ("profile", "user", "bo"),
            ("submission", "id", "50"),
        ]
        return [(await chat.slash(name, **options)).text for name, options in asked] + [
            await chat.suggest(name, focus, **{focus: typed}) for name, focus, typed in suggested
        ]

    before = await answers()
    await world.problem(900, "hidden", gpus=("X1",), closed=True)
    await world.submit("bob", 10, 900, "X1", id=50)
    await world.submit("ada", 10, 900, "X1")
    await chat.caught_up()
    assert await answers() == before
    await world.set_visibility(900, "public")
    await chat.caught_up()
    assert all(old != new for old, new in zip(before, await answers(), strict=True))
