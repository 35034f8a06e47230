import discord
import pytest
from discord import app_commands

from bot.cli.command_line import as_client_sends, parse_command, readings
from bot.core.errors import SetupError


@pytest.fixture
def tree():
    tree = app_commands.CommandTree(discord.Client(intents=discord.Intents.none()))

    @tree.command()
    async def find(_: discord.Interaction, text: str, private: bool = False, within: float = 0.0):
        """Not run."""

    @tree.command()
    async def search(_: discord.Interaction, query: str = "", problem: str = ""):
        """Not run."""

    return tree


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("/find cute::gemm", {"text": "cute::gemm"}),
        ("/find text::x yes", {"text": "text::x", "private": True}),
        ("/find tma within:1.5×", {"text": "tma", "within": 1.5}),
        ("/find warp shuffle within:2", {"text": "warp shuffle", "within": 2.0}),
    ],
)
def test_values(tree, line, options):
    assert parse_command(line, tree) == ("find", options)


def test_a_bad_number_is_named(tree):
    with pytest.raises(SetupError, match='within must be a number, not "near"'):
        parse_command("/find tma within:near", tree)


@pytest.mark.parametrize(
    ("line", "query"),
    [('"tma"', '"tma"'), ('name="gemv" 595', 'name="gemv"'), ('"a b"', '"a b"'), ('"a b" 595', "a b")],
)
def test_a_query_keeps_its_quotes_unless_they_only_group(tree, line, query):
    assert parse_command(f"/search {line}", tree)[1]["query"] == query


def test_a_client_sends_bare_text_whole_or_not_at_all(tree):
    sent = as_client_sends('/find "a"  b:c yes within:2', tree)
    assert sent == ("find", {"text": '"a"  b:c yes', "within": 2.0})
    for line in ("/find", "/find a text:b", "/search dropped"):
        with pytest.raises(SetupError, match="Write it as"):
            as_client_sends(line, tree)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/find a", [{"text": "a"}]),
        ("/find a yes", [{"text": "a", "private": True}, {"text": "a yes"}]),
        ("/find a b", [{"text": "a b"}]),
        ("/search a", [{"query": "a"}]),
    ],
)
def test_a_terminal_tries_values_in_order_and_then_the_clients_way(tree, line, expected):
    assert [options for _, options in readings(line, tree, lambda _: False)] == expected
