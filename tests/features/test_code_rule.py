"""Each clause of who may see code. test_secrecy.py tries every other way to it."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.loopback_discord import place
from tests.world import FUTURE, IDS, PAST, shapes

MARK = "SECRET_KERNEL"
TIMINGS = shapes(("k: 4096; seed: 8135", 12.345, 0.1))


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
    assert f"code id {code_id}" in reply.text
    assert reply.text.startswith(f"### bob · 10.000 µs · #2 of 2\n-# Submission {submission} · nvfp4\\_gemv · B200")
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


async def test_a_number_that_is_both_ids_does_not_tell_whose_file_it_is(world, chat):
    await world.problem(deadline=FUTURE)
    own = await world.code(MARK)
    await world.submit("ada", 10, code=MARK, id=100)
    await world.submit("bob", 10, code=MARK, id=own)

    async def answers():
        callers = [{}, {"private": True}, {"by": IDS["cy"]}]
        replies = [await chat.slash("code", id=own, **caller) for caller in callers]
        return [(reply.text, reply.labels) for reply in replies]

    with_the_same_file = await answers()
    await world.sql("UPDATE submission SET code_id = $1 WHERE id = $2", await world.code("another"), own)
    await chat.restart()

    assert await answers() == with_the_same_file
    assert with_the_same_file[2][0].startswith(f"If you meant submission id {own}")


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
    assert "Submission 5000 · " in reply.text
    assert (await chat.slash("code", id=5001)).text.startswith("The code of submission 5001 opens after")
    assert not await shows_code(chat, 5001, private=True)
    assert not await shows_code(chat, 5001, by=IDS["bob"])
    assert await shows_code(chat, 5001, by=IDS["bob"], private=True)
    closed, absent = [await chat.slash("code", id=id_, by=IDS["bob"], private=True) for id_ in (5002, 5003)]
    assert closed.text == absent.text.replace("5003", "5002")
