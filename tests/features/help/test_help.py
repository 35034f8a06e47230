import re
from dataclasses import replace

from bot.core.model import Origin
from bot.core.requests import Help
from bot.core.snapshot import Snapshot
from bot.core.text import length
from bot.core.usage import Topic
from bot.features.help.answers import help_lines, typing_examples
from bot.features.help.examples import Examples, first_examples
from bot.features.help.reply import help_reply
from bot.features.help.value import HelpPage
from bot.render.phrases import ORIGIN_LABELS
from tests.builders import Sent, person, snapshot_of
from tests.helpers import all_help
from tests.loopback_discord import MANAGE_GUILD, place
from tests.world import FUTURE, day, shapes

LONGEST_PAGE = 1300


def examples(text):
    """Those that start a line, with or without a topic before them."""
    return list(dict.fromkeys(re.findall(r"^- (?:\*\*|[\w ]+: )?`(/.*?)`", text, re.MULTILINE)))


async def test_every_command_is_there_even_with_no_data(chat):
    text = await all_help(chat)
    commands = [each.qualified_name for each in chat.client.tree.walk_commands()]
    assert [name for name in commands if not re.search(f"`/{name}[ `]", text)] == []
    assert examples(text)[0] == "/top PROBLEM"
    assert {line.example for line in help_lines(Examples())} <= set(examples(text))  # none was left out for room
    assert ("### The ranking rule" in text, "### How to type a line" in text) == (True, True)


async def test_the_first_page_says_what_the_bot_is_for_and_stands_in_for_one_that_is_gone(chat):
    first = await chat.slash("help")
    assert first.text.startswith("**kernelrank** shows who is fastest")
    gone = await chat.send_control(first, f"show00|{Help('gone').encode()}", [])
    assert (gone.in_place, gone.text) == (True, first.text)


def test_no_page_is_long_even_with_long_examples_and_small_print():
    long = Examples("10595", "10901", "amd-distributed", "x" * 32, "1234567", "1234566", "1234565")
    first = HelpPage(help_lines(long), "https://example.org/kernelrank/privacy", "kernelrank-host@example.org")
    first = replace(first, typing_examples=typing_examples(long))
    (menu,) = help_reply(first).controls
    for option in menu.options:
        reply = help_reply(replace(first, page=option.request.page)).labelled(ORIGIN_LABELS[Origin.IMPORTED])
        assert all(block in reply.text for block in reply.blocks)
        assert length(reply.text) <= LONGEST_PAGE, option.label
    assert len(menu.options) == len(Topic) + 3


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

    lines = examples(await all_help(chat))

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
