from tests.helpers import rows, tables
from tests.world import FUTURE, IDS


async def test_a_problem_by_id_name_or_short_name(world, chat):
    for id_, name in [(595, "nvfp4_gemv"), (597, "nvfp4_gemm"), (430, "amd-mixture-of-experts"), (540, "matmul_v2")]:
        await world.problem(id_, name)
    await world.problem(697, "modal_nvfp4_dual_gemm")
    await world.problem(342, "matmul")
    spellings = {"595": 595, " #595": 595, "GEMV": 595, "NVFP4-gemv": 595, "595 · nvfp4_gemv": 595, "moe": 430}
    spellings |= {"amd_mixture_of_experts": 430, "modal-dual-gemm": 697, "matmul": 342, "matmul-v2": 540}
    for typed, id_ in spellings.items():
        assert f"({id_})" in (await chat.slash("stats", problem=typed)).text.split("\n")[0], typed

    typo = await chat.slash("top", problem="gemvv")
    assert typo.ephemeral
    assert 'No problem matches "gemvv". Did you mean **nvfp4\\_gemv** (595)' in typo.text
    assert "`/problems` lists them" in (await chat.slash("top", problem="'; DROP TABLE runs; --")).text


async def test_a_person_by_name_mention_id_or_me(world, chat):
    await world.problem()
    await world.submit("ada", 10)
    await world.submit(await world.person("123456789012345678901", "Gau.Nernst"), 10)
    await world.person("temp_LOGIN", "temp_user_LOGIN")
    for typed in ("ADA", "@ada", "<@4004>", "<@!4004>", "4004", "me", " Me "):
        assert (await chat.slash("profile", user=typed)).text.startswith("### ada"), typed
    for typed in ("gau.nernst", "123456789012345678901"):
        assert (await chat.slash("profile", user=typed)).text.startswith("### Gau.Nernst")
    assert "Did you mean **Gau.Nernst**?" in (await chat.slash("profile", user="gau.nerst")).text
    assert "No competitor" in (await chat.slash("profile", user="temp_LOGIN")).text
    assert await chat.suggest("profile", "user", user="temp") == []


async def test_namesakes_are_never_merged(world, chat):
    await world.problem()
    for user_id, name, micros in [("11", "Sam", 10), ("22", "sam", 20), ("22", "sam", 30)]:
        await world.submit(await world.person(user_id, name), micros)
    assert [row[-2:] for row in rows(await chat.slash("top", problem="595"))] == [["Sam", "(11)"], ["sam", "(22)"]]
    which = await chat.slash("progress", user="sam", problem="595")
    assert which.ephemeral
    assert which.text.endswith("- 22 (2 submissions)\n- 11 (1 submission)")
    assert await chat.suggest("profile", "user", user="sa") == [
        ("sam · 2 submissions · id 22", "22"),
        ("Sam · 1 submission · id 11", "11"),
    ]


async def test_suggestions(world, chat):
    await world.problem(gpus=("B200", "H100"))
    await world.problem(901, "softmax", FUTURE, ("L4",))
    for number in range(30):
        await world.submit(f"p{number}", 50 + number)
    older, best = await world.submit("bob", 20), await world.submit("bob", 10)

    assert await chat.suggest("top", "problem", problem="") == [
        ("901 · softmax · running", "901"),
        ("595 · nvfp4_gemv", "595"),
    ]
    assert await chat.suggest("top", "problem", problem="sof") == [("901 · softmax · running", "901")]
    assert await chat.suggest("top", "problem", problem="sofmax") == [
        ("sofmax", "sofmax"),
        ("901 · softmax · running", "901"),
    ]
    assert await chat.suggest("top", "gpu", problem="gemv", gpu="") == [("B200", "B200"), ("H100", "H100")]
    assert await chat.suggest("top", "gpu", problem="nothing", gpu="l") == [("L4", "L4")]
    assert len(await chat.suggest("progress", "user", user="p")) == 25
    assert (await chat.suggest("top", "around", problem="595", around=""))[0] == ("bob", IDS["bob"])
    assert await chat.suggest("progress", "vs", vs="p1, bo") == [("p1, bob", "p1, bob")]
    assert await chat.suggest("top", "at", at="dead") == [("deadline", "deadline")]
    assert await chat.suggest("compare", "first", first="bob") == [
        (f"{best} · 10.000 µs · bob · nvfp4_gemv · B200", str(best)),
        (f"{older} · 20.000 µs · bob · nvfp4_gemv · B200", str(older)),
    ]
    assert await chat.suggest("submission", "id", id=best) == [
        (f"{best} · 10.000 µs · bob · nvfp4_gemv · B200", str(best))
    ]


async def test_awkward_names_break_neither_table_nor_chart(world, chat):
    await world.problem()
    awkward = [
        None,
        "",
        "核函数" * 20,
        "🚀" * 40,
        "```py\n@everyone",
        "007",
        "1.20",
        "_$x^$",
        "\u202eevil",
        "\x1b[31mred",
    ]
    for number, name in enumerate(awkward):
        await world.submit(await world.person(f"10000{number}", name), 10 + number)

    (table,) = tables(await chat.slash("top", problem="595"))

    assert [line[17:] for line in table[1:]] == [
        *("user 100000", "user 100001", "核函数" * 2 + "核…", "🚀" * 7 + "…", "'''py @everyone"),
        *("007", "1.20", "_$x^$", "evil", "[31mred"),
    ]
    for first, rivals in (("100000", "100002,100003,100004,100007"), ("100007", "")):
        assert list((await chat.slash("progress", user=first, problem="595", vs=rivals)).files) == ["chart.png"]
    assert len(await chat.suggest("profile", "user", user="")) == len(["me", *awkward])


async def test_namesakes_are_told_apart_as_rivals_and_by_a_pasted_label(world, chat):
    await world.problem()
    for user_id, micros in [("1111", 20), ("2222", 10)]:
        await world.submit(await world.person(user_id, "sam"), micros)
    (label, _), _ = await chat.suggest("progress", "vs", vs="sam")
    reply = await chat.slash("progress", user="2222", problem="595", vs=label)
    assert [line.split(maxsplit=3)[3] for line in tables(reply)[0][1:]] == ["sam (2222)", "sam (1111)"]


async def test_submissions_are_offered_by_recency_problem_and_the_first_ones_board(world, chat):
    await world.problem()
    await world.problem(597, "nvfp4_gemm")
    old, best = await world.submit("ada", 30), await world.submit("ada", 20)
    leader, gemm_leader = await world.submit("bob", 10), await world.submit("bob", 5, 597)
    gemm, slower = await world.submit("ada", 9, 597), await world.submit("ada", 25)
    failed = await world.submit("ada", None, runs=[("test", False, False), ("test", True, False)])
    flagged = await world.submit("ada", 1, status="hacked")

    async def offered(command="submission", focus="id", **options):
        return [int(value) for _, value in await chat.suggest(command, focus, **options)]

    assert await offered(id="") == [flagged, failed, slower, gemm, best, old, leader]
    assert [name for name, _ in await chat.suggest("submission", "id", id="me")][:2] == [
        f"{flagged} · not ranked · ada · nvfp4_gemv",
        f"{failed} · failed · ada · nvfp4_gemv",
    ]
    assert await offered(id="gemm") == await offered(id="597") == [gemm, gemm_leader]
    assert await offered(id="bo gemm") == await offered(id="597 bob") == [gemm_leader]
    assert (await offered("compare", "second", first=best, second=""))[:2] == [old, leader]
    assert await offered("compare", "second", first=best, second="bob") == [leader, gemm_leader]
    assert await offered("compare", "second", first=gemm, second="bob") == [gemm_leader, leader]
    assert await offered("compare", "second", first="nonsense", second="bob") == [gemm_leader, leader]
