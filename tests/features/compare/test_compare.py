import subprocess

import pytest

from tests.helpers import rows
from tests.sample_kernels import cuda
from tests.sample_shapes import AFTER, BEFORE
from tests.world import FUTURE


async def test_compare_matches_shapes_by_spec_and_marks_noise(world, chat):
    await world.problem()
    first = await world.submit("ada", 15, result=BEFORE, code="a\nb\n")
    second = await world.submit("bob", 9, result=AFTER, code="a\nc\n")

    reply = await chat.slash("compare", first=first, second=second)

    assert "**1.67× faster**" in reply.text
    assert rows(reply) == [["10.000", "9.9000", "noise", "512"], ["20.000", "8.0000", "2.50×", "7168"]]
    assert "1 shape ran in only one of them" in reply.text
    assert "\n-b\n+c\n```" in reply.text
    assert list(reply.files) == ["chart.png", f"{first}-to-{second}.diff"]
    assert "**1.67× slower**" in (await chat.slash("compare", first=second, second=first)).text


@pytest.mark.parametrize(
    ("problem", "gpu", "reason"), [(597, "B200", "different problems"), (595, "L4", "different GPUs")]
)
async def test_other_boards_get_the_diff_alone(world, chat, problem, gpu, reason):
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    await world.submit("ada", 15, result=BEFORE)
    await world.submit("bob", 9, problem, gpu, result=AFTER)
    reply = await chat.slash("compare", first=1, second=2)
    assert reason in reply.text
    assert "faster" not in reply.text
    assert list(reply.files) == ["1-to-2.diff"]


async def test_the_same_shut_code_is_not_called_identical(world, chat):
    await world.problem(deadline=FUTURE)
    await world.submit("bob", 15, code="same")
    await world.submit("cy", 14, code="same")
    assert "identical" not in (await chat.slash("compare", first=1, second=2)).text


async def test_two_megabyte_files_give_a_patch_that_applies(world, chat, tmp_path):
    old = b"".join(b"xyz%d = %d\n" % (n % 50, n % 7) for n in range(100_000))
    new = b"".join(b"xyz%d = %d\n" % (n % 49, n % 5) for n in range(100_000))
    await world.problem()
    await world.submit("ada", 15, code=old)
    await world.submit("ada", 14, code=new)
    reply = await chat.slash("compare", first=1, second=2)
    (tmp_path / "kernel").write_bytes(old)
    subprocess.run(["patch", "-s", tmp_path / "kernel"], input=reply.files["1-to-2.diff"], check=True)
    assert (tmp_path / "kernel").read_bytes() == new


async def test_compare_does_not_advise_private_where_that_cannot_help(world, chat):
    await world.problem(deadline=FUTURE)
    await world.submit("ada", 15)
    await world.submit("bob", 14)
    assert "No diff. The code of submission 2 opens after" in (await chat.slash("compare", first=1, second=2)).text


async def test_compare_with_the_leader_of_a_running_problem_shows_the_authors_side_in_private(world, chat):
    await world.problem(deadline=FUTURE)
    await world.submit("ada", 15, result=BEFORE, code=cuda(shuffle=True))
    await world.submit("bob", 9, result=AFTER, code=cuda(shared=True))

    private = await chat.press(await chat.slash("submission", id=1), "Compare with leader")
    public = await chat.slash("compare", first=1, second=2)

    for reply in (private, await chat.slash("compare", first=2, second=1, private=True)):
        assert [row[0] for row in rows(reply)] == ["20.000", "10.000", "1.0000"]
        assert "Warp shuffles" in reply.text
        assert not [text for text in ("private:True", "9.9000", "Shared memory") if text in reply.text]
        assert not reply.files
    assert "you can see yours with `private:True`" in public.text
    assert not [text for text in ("20.000", "Warp shuffles") if text in public.text]
    assert "private:True" not in (await chat.slash("submission", id=2, private=True)).text


async def test_files_too_large_to_compare_still_get_their_times(world, chat):
    await world.problem()
    await world.submit("ada", 15, code="x\n" * 100_001)
    await world.submit("ada", 10)
    text = (await chat.slash("compare", first=1, second=2)).text
    assert "**1.50× faster**" in text
    assert "No diff. Files are compared up to" in text


async def test_a_change_of_line_endings_is_named(world, chat):
    await world.problem()
    await world.submit("ada", 15, code=cuda())
    await world.submit("ada", 10, code=cuda().replace("\n", "\r\n"))
    text = (await chat.slash("compare", first=1, second=2)).text
    assert "Line endings: LF → CRLF" in text
    assert "identical" not in text
