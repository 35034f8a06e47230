"""The first release's way to make these replies still gives them."""

from bot.render.export import csv_export
from bot.render.problems import about, description_file, problem_list, starter_file, stats

from bot.core.export import export_rows
from bot.core.requests import Problems
from bot.render.blocks import prose
from cogs.problems import ProblemCommands
from tests.builders import Sent, person, snapshot_of
from tests.world import day


def test_the_replies():
    snapshot = snapshot_of([Sent(person("ada"), 1e-5, day(1))])
    (results,) = snapshot.results.values()
    problem = results.problem
    rows = export_rows(results, dict.fromkeys(results.submissions["id"].tolist(), "kernel.py"))

    assert problem_list(Problems(), [problem], day(2)).embed.startswith("1 public problem")
    assert "**ada**, 10.000 µs" in about(results, day(2)).embed
    assert description_file(problem).files[0].name == "595-description.txt"
    assert starter_file(problem, "CUDA", "int x;").files[0].name == "595-cuda.cu"
    assert "1 submission by 1 person" in stats(results).text
    assert "1 entry by 1 person" in csv_export(problem, rows, 1000).text
    assert prose("- a", 100) == ("- a", True)


def test_the_cog_has_its_five_commands():
    names = {command.name for command in ProblemCommands().get_app_commands()}
    assert names == {"problems", "problem", "stats", "export", "help"}
