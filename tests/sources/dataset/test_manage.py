"""`import --list`, `--remove` and `--no-code`."""

import json

import pytest

from bot.cli.export import export_problems
from bot.cli.import_ import import_sources, list_imports, remove_imports
from bot.config import Settings
from bot.core.errors import SetupError
from tests.helpers import cli
from tests.sources.dataset.files import flat, write
from tests.sources.dataset.tables import dump

REVISION = "SELECT task -> 'kernelrank' ->> 'revision' FROM leaderboard WHERE id = 595"


async def test_removing_a_file_leaves_what_the_others_give(load, world, tmp_path, capsys):
    await load(write(tmp_path / "a.parquet", [flat(1), flat(2, "bob")]))
    before = await dump(world, with_run_ids=False)
    larger = [flat(1, micros=5), flat(3, "cy"), flat(4, leaderboard_id=597, problem_name="gemm")]
    await load(write(tmp_path / "nvidia_nvfp4_submissions.parquet", larger))

    listed = await cli(tmp_path, "import", "--list", "--into", world.url)
    assert [line.split() for line in listed.out.splitlines()[2:]] == [
        ["a.parquet", "flat", "2", "2", "2025-11-02", "595"],
        ["nvidia_nvfp4_submissions.parquet", "flat", "3", "3", "2025-11-04", "595,", "597"],
    ]
    with pytest.raises(SetupError, match=r"No imported file is called b\.parquet"):
        await remove_imports(Settings(tmp_path), ["a.parquet", "b.parquet"], world.url)
    assert (await cli(tmp_path, "import", "--remove", "nvfp4", "--into", world.url)).status == 0
    assert await dump(world, with_run_ids=False) == before

    await remove_imports(Settings(tmp_path), [str(tmp_path / "a.parquet")], world.url)
    await list_imports(Settings(tmp_path), world.url)
    assert "No imported results are left.\nNothing has been imported" in capsys.readouterr().out
    assert not any((await dump(world)).values())


async def test_code_can_come_later_and_changes_the_revision(load, world, tmp_path):
    path = write(tmp_path / "a.parquet", [flat(1), flat(2)])
    await import_sources(Settings(tmp_path), [str(path)], world.url, with_code=False)
    assert await world.sql("SELECT array_agg(code) FROM code_files") == [b"", b""]
    revisions = [await world.sql(REVISION)]

    elsewhere = flat(9, leaderboard_id=597, problem_name="gemm", code_id=1001, code="# code 1\n")
    for file in (write(tmp_path / "b.parquet", [elsewhere]), path):
        await load(file)
        revisions.append(await world.sql(REVISION))

    assert len(set(revisions)) == 3
    assert "already imported" in await load(path)
    await remove_imports(Settings(tmp_path), ["b.parquet"], world.url)
    assert await world.sql("SELECT array_agg(code ORDER BY id) FROM code_files") == [b"# code 1\n", b"# code 2\n"]


async def test_submissions_with_no_code_id_each_keep_their_row(load, world, chat, tmp_path):
    unknown = {"code_id": None, "code": None}
    await load(write(tmp_path / "a.parquet", [flat(1, **unknown), flat(2, micros=11), flat(3, micros=12, **unknown)]))

    await export_problems(Settings(tmp_path, database_url=world.url), ["595"], tmp_path / "out.jsonl")

    lines = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [(line["code_id"], line["code"]) for line in lines] == [(None, None), (1002, "# code 2\n"), (None, None)]
    (data,) = (await chat.slash("export", problem="595")).files.values()
    assert data.startswith(b"\xef\xbb\xbfsubmission_id,")
    assert [line.split(b",")[5] for line in data.splitlines()[1:]] == [b"", b"1002", b""]
