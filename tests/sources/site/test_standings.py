from tests.helpers import rows


async def test_standings_shapes_and_submissions_say_what_the_site_lacks(world, chat, agreement):
    await world.problem(595, "nvfp4_gemv", gpus=("NVIDIA",))
    await world.problem(597, "nvfp4_gemm", gpus=("NVIDIA",))
    for who, micros, problem in [("ada", 20, 595), ("bob", 18, 595), ("ada", 12, 597), ("bob", 10, 597)]:
        await world.submit(who, micros, problem, "NVIDIA")
    await world.submit("ada", None, 595, "NVIDIA", runs=[("test", False, False)])
    await agreement()

    standings = await chat.slash("standings", competition="nvfp4")
    assert rows(standings) == [["1", "36.28%", "bob"], ["2", "31.30%", "ada"]]
    shapes = await chat.slash("shapes", problem="gemv")
    assert "This data has no per-shape times" in shapes.text
    assert [row[0] for row in rows(shapes)[1:]] == ["8.622", "17.275", "4.317"]
    submissions = await chat.slash("submissions")
    assert "2 submissions" in submissions.text
    assert "This data records no failures" in submissions.text
