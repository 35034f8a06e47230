import pytest

from bot.core.competitions import competitions, find_competition, load_competitions, write_ups
from bot.core.errors import SetupError
from bot.core.model import Problem
from tests.helpers import cli

CUP = """[[competition]]
name = "Café cup"
aliases = ["cup"]

[competition.standings]
rule = "podium_points"
podium = [10, 6]
boards = [{ problem = 595, weight = 2 }, { problem = "trimul", gpu = "H100" }]
"""


def load(tmp_path, text):
    (path := tmp_path / "own.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_competitions(path)


def test_packaged_rules_count_their_own_boards():
    for competition in competitions():
        gpus = {problem.name: problem.gpus for problem in competition.problems}
        assert all(board.gpu in (None, *gpus[board.problem]) for board in competition.standings.boards)
        assert all(find_competition(alias) is competition for alias in competition.aliases)


@pytest.mark.parametrize("text", [CUP, "\ufeff" + CUP.replace("\n", "\r\n")])
def test_a_host_adds_a_competition(tmp_path, text):
    loaded = load(tmp_path, text)
    assert loaded[:-1] == competitions()
    assert find_competition("CAFÉ  cup", loaded).standings.podium == (10, 6)


def test_write_ups_are_of_their_competition_s_problems():
    for competition in competitions():
        names = {problem.name for problem in competition.problems}
        assert all(set(each.problems) <= names and each.url.startswith("https://") for each in competition.write_ups)
    assert [each.author for each in write_ups(Problem(496, "trimul", None))][:2] == ["Arseni Ivanov", "David Berard"]
    assert write_ups(Problem(496, "trimul", None, is_generated=True)) == write_ups(Problem(1, "other", None)) == ()


def test_another_rule_keeps_when_entries_closed(tmp_path):
    loaded = load(tmp_path, '[[competition]]\nname = "trimul"\nstandings = { rule = "podium_points" }')
    assert str(find_competition("trimul", loaded).standings.closes) == "2025-09-30 00:00:00+00:00"


def test_a_host_replaces_a_rule_and_keeps_the_boards(tmp_path):
    loaded = load(tmp_path, '[[competition]]\nname = "nvfp4"\nstandings = { rule = "mean_rank" }')
    rule = find_competition("nvfp4", loaded).standings
    assert (rule.rule, rule.note, rule.boards) == ("mean_rank", "", find_competition("nvfp4").standings.boards)
    assert len(loaded) == len(competitions())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("weight", "wieght", "competition[1].standings.boards[1].wieght is not a key"),
        ("weight = 2", "weight = 0", "standings.boards[1].weight should be greater"),
        ("weight = 2", "weight = nan", "standings.boards[1].weight should be"),
        ("weight = 2", "weight = true", "standings.boards[1].weight should be a valid number"),
        ("595", "5.5", "standings.boards[1].problem should be a valid integer."),
        ('"podium_points"', '"podium"', "standings.rule must be one of 'place_points', 'podium_points'"),
        ('"podium_points"', '"mean_rank"', "competition[1].standings.podium is not a key"),
        ("rule =", "rules =", "standings.rule is missing"),
        ("podium =", "closes = 2026-01-01T00:00:00\npodium =", "standings.closes must be a date and time with a"),
        *(("podium =", f"closes = {n}\npodium =", "closes must be a date") for n in ("20251201", '"2025"', "1e9")),
        ("name", "nmae", "competition[1].nmae is not a key"),
        ('["cup"]', '"cup"', "competition[1].aliases must be a list"),
        ('["cup"]', '["Helion"]', 'competition[1].aliases: "helion" already means Helion'),
        ("[[competition]]", "[competition]", "so write [[competition]]"),
        ("boards =", "# boards =", "standings.boards is missing"),
        ('"trimul", gpu = "H100"', '"595"', "standings.boards lists a board twice"),
        ("[10, 6]", "10, 6", "is not valid TOML: Expected newline or end of document after a statement (at line 7"),
        (CUP, "", "competition is missing"),
        (CUP, CUP + CUP, 'competition[2].aliases: "cup" already means Café cup'),
    ],
)
def test_a_mistake_names_the_key(tmp_path, old, new, message):
    with pytest.raises(SetupError) as error:
        load(tmp_path, CUP.replace(old, new))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [(CUP.encode("utf-16"), "Save it as UTF-8"), (b"#" * (2 << 20), "limit of 1 MB")],
    ids=["utf-16", "huge"],
)
def test_other_files_are_refused(tmp_path, content, message):
    with pytest.raises(SetupError, match=message):
        load(tmp_path, content)


@pytest.mark.parametrize("has_database", [False, True])
async def test_check_names_boards_that_are_wrong(world, tmp_path, has_database):
    await world.problem()
    boards = '{ problem = "NVFP4-gemv" }, { problem = "nvfp4_gevm" }, { problem = 595, gpu = "T4" }]'
    (tmp_path / "own.toml").write_text(CUP.replace('{ problem = "trimul", gpu = "H100" }]', boards))
    settings = {"DATABASE_URL": world.reader_url} if has_database else {}
    out = (await cli(tmp_path, "check", KERNELRANK_COMPETITIONS="own.toml", **settings)).out
    twice, misspelt, no_gpu = (line for line in out.splitlines() if "Café cup" in line)
    assert 'boards[2], "NVFP4-gemv", is the same board as boards[1]' in twice
    assert '"nvfp4_gevm", is no publi' in misspelt
    assert "Did you mean nvfp4_gem" in misspelt
    assert 'lists no GPU "T4"' in no_gpu


async def test_a_mistake_stops_the_start(tmp_path):
    (tmp_path / "own.toml").write_text(CUP.replace("weight", "wieght"))
    outcome = await cli(tmp_path, "check", KERNELRANK_COMPETITIONS="own.toml")
    assert outcome.status != 0
    assert "boards[1].wieght" in outcome.err
