import re

from bot.core.snapshot import Snapshot
from bot.features.help.examples import first_examples
from tests.builders import Sent, person, snapshot_of
from tests.loopback_discord import MANAGE_GUILD, place
from tests.world import FUTURE, day, shapes


def examples(reply):
    return re.findall(r"^- \*\*`(/.*?)`\*\*", reply.text, re.MULTILINE)


async def test_every_command_is_there_even_with_no_data(chat):
    reply = await chat.slash("help")
    commands = [each.qualified_name for each in chat.client.tree.walk_commands()]
    assert [name for name in commands if not re.search(f"`/{name}[ `]", reply.text)] == []
    assert examples(reply)[0] == "/top PROBLEM"
    assert reply.text.count("### Only for you") == 1  # the last block, so none was left out for want of room


async def test_every_example_works_on_the_data_that_is_loaded(world, chat):
    chat.settings["index_code"] = True
    await world.problem(597, "nvfp4_gemm", gpus=("NVIDIA",), benchmarks=[{"m": 1}])
    await world.problem(901, "softmax", FUTURE)
    awkward = await world.person("8008", "` two words")
    for who, micros in [(awkward, 20), ("ada", 30), (awkward, 10)]:
        await world.submit(who, micros, 597, "NVIDIA", result=shapes(("m: 1", micros, 0)))
    for who in ("ada", "bob", "cy"):
        await world.submit(who, 10, 901)
    await chat.slash("problems")

    lines = examples(await chat.slash("help"))

    assert {"/top 597", "/watch add 901", "/standings nvfp4", "/profile 8008", "/compare 1 3"} <= set(lines)
    manager = place(permissions=MANAGE_GUILD)
    refusals = {}
    for line in lines:
        name, options = chat.options_sent(line)
        public = {"private": False} if any(p.name == "private" for p in command(chat, name).parameters) else {}
        reply = await chat.slash(name, where=manager, **options | public)
        refusals |= {line: reply.text} if reply.ephemeral and public else {}
    assert refusals == {}  # a mistake is answered privately


def command(chat, name):
    return next(each for each in chat.client.tree.walk_commands() if each.qualified_name == name)


def test_a_newcomer_gets_only_examples_that_the_data_has():
    snapshot = snapshot_of([Sent(person("ada"), 1e-5, day(1))])
    assert first_examples(snapshot, day(90), lambda _: True) == ["/top 595", "/progress ada 595", "/code 1"]
    assert (
        first_examples(snapshot, day(2), lambda _: False)
        == first_examples(snapshot, day(90), lambda problem: problem.id != 595)
        == ["/top 595", "/progress ada 595"]
    )
    assert first_examples(Snapshot(), day(2), lambda _: True) == ["/problems"]
