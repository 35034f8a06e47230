"""`ask --json`, `pull` and `index`, as a script uses them."""

import json
from datetime import datetime

import pytest

from bot.cli.script_answer import answer_for_script, read_press
from bot.core.requests import Search
from bot.render.markdown import markdown_text
from bot.render.reply import Button, Reply
from tests.helpers import cli
from tests.sample_kernels import cuda
from tests.world import FUTURE

KEYS = ["ok", "text", "kind", "data", "files", "actions", "status"]


@pytest.fixture
def run(world, tmp_path):
    return lambda *arguments, **settings: cli(tmp_path, *arguments, DATABASE_URL=world.reader_url, **settings)


async def test_a_script_pages_through_a_ranking_and_opens_code(world, run, tmp_path):
    await world.problem()
    ids = [await world.submit(f"p{number}", 10 + number, code=f"# {number}") for number in range(21)]

    async def ask(line):
        outcome = await run("ask", "--json", line)
        assert (outcome.status, outcome.err) == (0, "")
        return json.loads(outcome.out)

    first = await ask("/top 595")
    commands = {action["label"]: action["command"] for action in first["actions"]}
    (last,) = (await ask(commands["›"]))["data"]["rows"]
    code = await ask(f"/code {await world.code_id(ids[0])}")

    assert list(first) == KEYS
    assert (first["ok"], first["kind"], len(first["data"]["rows"])) == (True, "TopPage", 20)
    assert (last["rank"], last["name"], last["seconds"], last["submission_id"]) == (21, "p20", 30e-6, ids[-1])
    assert datetime.fromisoformat(last["sent_at"]).tzinfo
    assert not any(first["status"].values())
    assert [(tmp_path / path).read_text() for path in code["files"]] == ["# 0"]


@pytest.mark.parametrize(
    ("line", "settings", "cause"),
    [
        ("/top 559", {}, "595"),
        ("/wacth add", {}, "no command"),
        ("press Nothing:1", {}, "no action"),
        ("/top 595", {"KERNELRANK_POLL_SECONDS": "soon"}, "KERNELRANK_POLL_SECONDS"),
    ],
)
async def test_any_refusal_is_an_object_and_a_status(world, run, line, settings, cause):
    await world.problem()
    outcome = await run("ask", "--json", line, **settings)
    answer = json.loads(outcome.out)
    assert (outcome.status, list(answer), answer["ok"], answer["data"]) == (1, KEYS, False, None)
    assert cause in answer["text"]


def test_an_action_keeps_text_too_long_for_a_control_and_its_audience():
    request = Search('name="a: b" | 5% ' * 11)
    reply = Reply(
        [], [[Button("Next", request), Button("Open", request, opens=True), Button("1/2", request, disabled=True)]]
    )
    for private, expected in ((False, [False, True]), (True, [True, True])):
        presses = [read_press(each.command) for each in answer_for_script(reply, ok=True, private=private).actions]
        assert [(press.request, press.private) for press in presses] == [(request, each) for each in expected]


async def test_pull_saves_the_best_open_kernels_inside_its_folder(world, run, tmp_path):
    await world.problem(files={"reference.py": "ref", "eval.py": "SECRET"})
    await world.problem(901, "running", FUTURE, files={"reference.py": "ref 901"})
    await world.submit("ada", 1, code="SECRET")
    await world.submit("ada", 1, 901, code="SECRET")
    best = await world.submit("../<b>|x", 2, code=cuda(), file_name="../../evil.py")
    await world.submit("cy", 3, code="third")
    await world.submit("di", 4, code="fourth")

    pulled = await run("pull", "gemv", "--top", "2", "--out", "a/b")
    running = await run("pull", "901", "--out", "c")

    assert (pulled.status, running.status) == (0, 0), pulled.err + running.err
    saved = {path.name: path.read_text() for path in (tmp_path / "a").rglob("*") if path.is_file()}
    name = f"002-b-x-{best}-evil.py"
    assert (saved[name], saved["595-reference.py"]) == (cuda(), "ref")
    assert [text for text in saved.values() if text in ("third", "fourth")] == ["third"]
    assert f"| 2 | ../\\<b\\>\\|x | 2.0000 µs | [{name}]({name}) | cuda" in saved["README.md"]
    assert "Passed over 1 entry" in pulled.out
    assert "opens after it ends" in running.out
    assert (tmp_path / "c/901-reference.py").read_text() == "ref 901"
    assert not [
        path for path in (*(tmp_path / "a/b").iterdir(), *(tmp_path / "c").iterdir()) if "SECRET" in path.read_text()
    ]


@pytest.mark.parametrize(
    ("text", "written"), [("s.am._", "s.am.\\_"), ("[a](http://b)\n# c", "\\[a\\](http\\://b) \\# c")]
)
def test_text_stays_text_in_markdown(text, written):
    assert markdown_text(text) == written


async def test_index_ends_with_search_ready(world, run):
    await world.problem()
    for number in range(3):
        await world.submit("ada", 10 - number, code=f"{cuda()}# {number}")

    built = await run("index")
    found = json.loads((await run("ask", "--json", "/search all")).out)

    assert (built.status, built.out) == (0, "The index has all 3 files, so /search is ready.\n"), built.err
    assert "3/3" in built.err
    assert ("ada" in found["text"], "not complete" in found["text"]) == (True, False)


async def test_pull_writes_over_nothing_but_its_own_index(world, run, tmp_path):
    await world.problem(files={"reference.py": "ref"})
    await world.submit("ada", 1, code=cuda())
    (tmp_path / "project").mkdir()
    (tmp_path / "project/README.md").write_text("# My project\n")
    (tmp_path / "again").mkdir()
    (tmp_path / "again/README.md").write_text("# nvfp4\\_gemv (595) on B200\n\nOf an earlier pull.\n")
    (tmp_path / "again/595-reference.py").write_text("my edits")

    refused = await run("pull", "595", "--out", "project")
    again = await run("pull", "595", "--out", "again")

    assert (refused.status, again.status) == (1, 0)
    assert "README.md" in refused.err
    assert [path.read_text() for path in (tmp_path / "project").iterdir()] == ["# My project\n"]
    assert (tmp_path / "again/595-reference.py").read_text() == "my edits"
    assert "Kept your 595-reference.py" in again.out
    assert "| 1 | ada |" in (tmp_path / "again/README.md").read_text()
