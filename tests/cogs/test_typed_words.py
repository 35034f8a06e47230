"""Lines as a client sends them, each set against the same request in named options."""

from types import SimpleNamespace

import pytest

from tests.world import IDS, shapes


@pytest.fixture
async def sent(world):
    await world.problem()
    await world.problem(496, "trimul", gpus=("A100", "H100"))
    await world.problem(730, "nvfp4_group_gemm", gpus=("B200", "NVIDIA"))
    for user_id, name in [("11", "gau.nernst"), ("22", "s.am._"), ("33", "Jo March"), ("44", "007"), ("66", "allen")]:
        await world.person(user_id, name)
    times = shapes(("m: 1", 10, 0))
    return SimpleNamespace(
        early=await world.submit("11", 30, id=1001),
        gau=await world.submit("11", 12, id=1002, result=times),
        sam=await world.submit("22", 10, id=1003, result=times),
        jo=await world.submit("33", 14, id=1004),
        bond=await world.submit("44", 14, id=1005),
        ada=await world.submit("ada", 20, id=1006),
        allen=await world.submit("66", 50, id=1009),
        on_a100=await world.submit("22", 9, 496, "A100", id=1007),
        on_h100=await world.submit("11", 8, 496, "H100", id=1008),
    )


async def assert_same(chat, pairs):
    for line, options in pairs.items():
        typed, named = await chat.typed(line), await chat.slash(line.split()[0][1:], **options)
        assert not named.ephemeral, (line, named.text)
        assert typed.text == named.text, line


async def test_people_problems_and_gpus_in_any_order(sent, chat):
    gau = {"user": "gau.nernst", "problem": "595"}
    await assert_same(
        chat,
        {
            "/progress gau.nernst 595": gau,
            "/progress 595 gau.nernst vs s.am._": gau | {"vs": "s.am._"},
            "/progress gemv vs Jo March, 007": {"problem": "595", "vs": "33,44"},
            "/top 595 me": {"problem": "595", "around": "me"},
            "/top trimul H100": {"problem": "496", "gpu": "H100"},
            "/top 007 nvfp4": {"problem": "nvfp4", "around": "44"},
            "/records h100 trimul": {"problem": "496", "gpu": "H100"},
            "/standings nvfp4 gau.nernst": {"competition": "nvfp4", "around": "11"},
            "/shapes gau.nernst 595": gau,
            "/profile Jo March": {"user": "33"},
            "/submissions 007": {"user": "44"},
            "/submissions gemv gau.nernst": gau,
            "/stats nvfp4 gemv": {"problem": "595"},
        },
    )


async def test_named_options_win_and_a_missing_first_option_is_the_caller(sent, chat):
    await assert_same(
        chat,
        {
            "/top trimul A100 gpu:H100": {"problem": "496", "gpu": "H100"},
            "/top 595 me around:007": {"problem": "595", "around": "44"},
            "/submissions gau.nernst 595 problem:496": {"user": "11", "problem": "496"},
            "/progress me": {},
            "/profile me": {},
            "/submissions me": {},
        },
    )


async def test_a_person_or_a_place_stands_for_a_submission(sent, chat):
    pair = {"first": sent.gau, "second": sent.sam}
    await assert_same(
        chat,
        {
            "/explain #1 gemv": {"id": sent.sam},
            "/submission 595 007": {"id": sent.bond},
            "/submission me gemv": {"id": sent.ada},
            "/submission gau.nernst trimul": {"id": sent.on_h100},
            "/submission #1 trimul H100": {"id": sent.on_h100},
            f"/compare {sent.gau} {sent.sam}": pair,
            "/compare gau.nernst vs s.am._ 595": pair,
            "/compare #2 #1 gemv": pair,
            f"/compare {sent.gau} #1": pair,
            f"/compare {sent.gau} s.am._": pair,
            "/compare gau.nernst 595 second:#1": pair,
            "/compare gau.nernst second:s.am._ gemv": pair,
            f"/compare {sent.gau} {sent.jo} second:{sent.sam}": pair,
        },
    )


async def test_what_is_wrong_is_named(sent, chat):
    for line, message in {
        "/progress 559 gau.nernst": 'No problem matches "559". Did you mean **nvfp4\\_gemv** (595)',
        "/progress 595 gau.nernst vs": "`vs` needs a rival's name",
        "/top 595 H100": 'has no board on "H100". Try B200.',
        "/top me": "Which problem?",
        "/top nvfp4 B200": "is a whole competition",
        "/standings gau.nernst": "Which competition? Try ",
        "/standings gemv gau.nernst": "is a problem, not a competition",
        "/techniques 595 xyzzy": 'has no board on "xyzzy"',
        "/export 595 me": 'no use for "me"',
        "/problem 595 496": '"496" is one too many',
        "/explain gemv": "Whose submission?",
        "/explain #1": "If you meant place 1, add a problem.",
        "/explain #9 gemv": "There is no place 9",
        "/explain #4 gemv": f"Place 3 is a tie. Which one? Give one of these submission ids.\n- {sent.jo} (",
        "/submission 007 trimul": "**007** is not ranked on",
        f"/submission {sent.gau} trimul": "was sent to",
        f"/submission {sent.on_h100} A100": "did not run on A100",
        f"/compare {sent.gau}": "takes two submissions",
    }.items():
        reply = await chat.typed(line)
        assert reply.ephemeral, line
        assert message in reply.text, line


async def test_the_first_suggestion_keeps_all_that_was_typed(sent, chat):
    for command, option, typed, first in [
        ("progress", "user", "", "me"),
        ("profile", "user", "", "me"),
        ("profile", "user", "gau.nerst", "gau.nerst"),
        ("progress", "user", "595 gau", "595 gau.nernst"),
        ("progress", "user", "gau.nernst 595", "gau.nernst 595"),
        ("progress", "user", "559 gau.nernst", "559 gau.nernst"),
        ("progress", "user", "gau.nernst 559", "gau.nernst 559"),
        ("progress", "user", "595 me vs", "595 me vs"),
        ("progress", "user", "595 me vs Jo M", "595 me vs Jo March"),
        ("top", "problem", "grou", "730"),
        ("top", "problem", "595 all", "595 all"),
        ("progress", "user", "007 gr", "007 730"),
        ("top", "problem", "nvfp4", "nvfp4"),
        ("top", "problem", "trimul H1", "trimul H100"),
        ("standings", "competition", "nvfp4 me", "nvfp4 me"),
        ("explain", "id", "#1 gemv", str(sent.sam)),
        ("explain", "id", "gau.nernst 595", str(sent.gau)),
        ("explain", "id", "gau.nernst 559", "gau.nernst 559"),
        ("compare", "first", "1002 1003", "1002 1003"),
    ]:
        assert (await chat.suggest(command, option, **{option: typed}))[0][1] == first, typed
    assert await chat.suggest("progress", "user", user="595 vs " + "Jo March, " * 10 + "gau") == []


async def test_a_pasted_label_means_what_its_value_does(world, sent, chat):
    await world.submit(await world.person("55", "Jo March"), 40)
    for command, option, typed in [("shapes", "problem", "595 Jo"), ("submissions", "user", "gau.nernst trim")]:
        label, value = (await chat.suggest(command, option, **{option: typed}))[0]
        pasted, picked = [await chat.slash(command, by=IDS["bob"], **{option: text}) for text in (label, value)]
        assert (label != value, picked.ephemeral, pasted.text) == (True, False, picked.text)
