"""Every command that the bot or its docs print works as a client sends it. The examples are found, not listed."""

import ast
import re

import pytest
from discord import app_commands

from bot.cli.preview.demo import welcome
from bot.config import Settings
from bot.services.container import open_services
from bot.sources.demo.story import VIEWER_ID
from tests.helpers import ROOT, all_help
from tests.loopback_discord import MANAGE_GUILD, place

MANAGER = place(permissions=MANAGE_GUILD)
UNKNOWN = "1"  # stands for a value that a hint fills in


@pytest.fixture
async def commands(chat):
    await chat.start()
    walked = chat.client.tree.walk_commands()
    return {each.qualified_name: each for each in walked if isinstance(each, app_commands.Command)}


def examples_in(text, commands):
    """In backticks, in quotes after `ask`, or at the start of a line."""
    line = rf"/(?:{'|'.join({name.split()[0] for name in commands})})\b(?![/.-])"
    found = re.findall(rf'`({line}[^`\n]*)`|ask "({line}[^"\n]*)"|^({line}.*)', text, re.MULTILINE)
    return ["".join(groups) for groups in found]


def is_only_a_name(line, commands):
    """Such as `/top`, `/watch` or `/top since`, in a sentence about them."""
    for name, command in commands.items():
        options = (f"/{name} {parameter.display_name}" for parameter in command.parameters)
        if line in (f"/{name}", f"/{name.split()[0]}", *options):
            return True
    return False


def first_is_optional_to_the_bot(command):
    """Then the bare name reads as a whole example, which a client may no longer send."""
    return not command.parameters or not command.parameters[0].required


def is_example_in_a_reply(line, commands):
    command = commands.get(line.removeprefix("/"))
    return first_is_optional_to_the_bot(command) if command else not is_only_a_name(line, commands)


def strings_in(node):
    """All but docstrings. An f-string has a stand-in for each value."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else UNKNOWN for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield re.sub(r"\{\w+\}", UNKNOWN, node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from strings_in(child)


def unsendable(client, lines):
    for line in lines:
        try:
            client.options_sent(line)
        except ValueError as error:
            yield str(error)


async def test_a_command_that_takes_words_has_one_required_option_and_it_is_the_first(chat, commands):
    first = {}
    for name, command in commands.items():
        options = command.to_dict(chat.client.tree)["options"]
        takes_words = any(option["type"] in (3, 4) and "choices" not in option for option in options)
        required = [option["name"] for option in options if option["required"]]
        assert required == ([options[0]["name"]] if takes_words else []), name
        first[name] = "".join(required)
    released = {
        "problem": "top,records,shapes,problem,stats,export,techniques,watch add,watch remove",
        "user": "progress,profile,submissions,link,group add,group remove",
        "id": "submission,explain,code",
        "competition": "standings",
        "first": "compare",
        "query": "search",
    }
    assert {name: option for option, names in released.items() for name in names.split(",")}.items() <= first.items()


async def test_a_client_sends_every_hint_in_the_source(chat, commands):
    sources = [*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/**/*.py")]
    texts = [text for path in sources for text in strings_in(ast.parse(path.read_text())) if text[:1] != "/"]
    lines = {line for text in texts for line in examples_in(text, commands) if is_example_in_a_reply(line, commands)}
    assert {"/watch remove all", f"/top {UNKNOWN}", "/group join"} <= lines
    assert list(unsendable(chat, sorted(lines))) == []


async def test_every_example_in_help_the_welcome_and_the_docs_works_on_the_demo(host, commands, tmp_path):
    await host.start(DATABASE_URL=None, KERNELRANK_STATE_URL=None, KERNELRANK_INDEX="on")
    await host.slash("problems")
    async with open_services(Settings(tmp_path / "home", index_code=False)) as services:
        await services.feed.snapshot()
        replies = welcome(services) + "\n" + await all_help(host)
    docs = "\n".join(path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    lines = [line for line in examples_in(replies, commands) if is_example_in_a_reply(line, commands)]
    lines += [line for line in examples_in(docs, commands) if not is_only_a_name(line, commands)]
    lines = [line for line in dict.fromkeys(lines) if not re.search(r" user=\d+ ", line)]  # a line of the log
    assert {"/progress gau.nernst 595", "/watch add all", '/search "tma"', "/top 595 me"} <= set(lines)
    assert list(unsendable(host, lines)) == []

    refused = {}
    for number, line in enumerate(lines):
        name, options = host.options_sent(line)
        if "remove" in name:
            options_of_adding = {key: value for key, value in options.items() if key != "suspended"}
            await host.slash(name.replace("remove", "add"), where=MANAGER, **options_of_adding)
        # As a reply is public here and a mistake never is, the audience tells them apart.
        caller = str(10_000 + number) if name in ("search", "recap") else VIEWER_ID  # these have cooldowns
        public = {"private": False} if commands[name].get_parameter("private") else {}
        reply = await host.slash(name, where=MANAGER, by=caller, **options | public)
        if reply.ephemeral and public:
            refused[line] = reply.text
    assert "no such subscription" in refused.pop("/watch remove all suspended:True")  # none is suspended
    assert refused == {}
