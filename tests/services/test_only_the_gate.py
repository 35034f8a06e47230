"""No feature or cog gets at code, or at what is derived from it, except through `visit.code`."""

import ast

import pytest

from tests.helpers import ROOT

# On any object.
BEHIND_THE_GATE = {"code_source", "open_code", "stream_code"}
# On `services`. Charts have their own way to the worker.
SERVICES_BEHIND_THE_GATE = {"index", "analyses", "worker"}


def last_name(node):
    """`source`, of `source` and of `visit.source`."""
    return getattr(node, "attr", None) or getattr(node, "id", None)


def goes_round(node):
    match node:
        case ast.Import(names=names):
            return any(each.name.startswith("bot.services.index") for each in names)
        case ast.ImportFrom(module=module, names=names):
            return any(f"{module}.{each.name}".startswith("bot.services.index") for each in names)
        case ast.Call(func=ast.Attribute(attr="code" | "timings", value=owner)):
            return last_name(owner) != "code"
        case ast.Attribute(attr=name, value=owner) if last_name(owner) == "services":
            return name in SERVICES_BEHIND_THE_GATE
        case ast.Attribute(attr=name, value=owner) if last_name(owner) == "source":
            return name in {"code", "timings", "fetch", *BEHIND_THE_GATE}
        case ast.Attribute(attr=name):
            return name in BEHIND_THE_GATE
    return False


def ways_round(text):
    return [ast.unparse(node) for node in ast.walk(ast.parse(text)) if goes_round(node)]


@pytest.mark.parametrize("folder", ["bot/features", "cogs"])
def test_nothing_goes_round_the_gate(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    assert [(str(path.relative_to(ROOT)), way) for path in paths for way in ways_round(path.read_text())] == []


@pytest.mark.parametrize(
    "line",
    [
        "from bot.services import index",
        "from bot.services.index.store import IndexReader",
        "import bot.services.index.index",
        "visit.services.index.search()",
        "services.analyses[key]",
        "visit.services.worker.call(job)",
        "visit.services.feed.code_source",
        "visit.source.timings(run_ids, None)",
        "read = visit.source.code",
        "database.code([1], reader, private=True)",
        "database.stream_code([1])",
    ],
)
def test_a_way_round_is_noticed(line):
    assert ways_round(line)
