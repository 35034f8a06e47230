import json
from datetime import UTC, datetime

import pytest

from bot.cli.export import export_problems
from bot.cli.import_ import import_sources
from bot.config import Settings
from bot.core.errors import SetupError
from tests.sources.dataset.files import flat, write


async def test_an_export_has_the_sites_results_and_the_imports_code(world, site, state, agreement, tmp_path, capsys):
    await world.problem(gpus=("NVIDIA",))
    ids = [await world.submit("ada", micros, gpu="NVIDIA", code=f"SECRET {micros}") for micros in (30, 20, 10)]
    await agreement()
    settings = Settings(tmp_path, state_url=state.url, site_url=site.url)
    assert await import_sources(settings, [str(write(tmp_path / "a.parquet", [flat(ids[1], micros=1)]))], state.url)

    await export_problems(settings, ["nvfp4"], tmp_path / "out.jsonl")

    lines = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [(line["score"], line["code_id"], line["code"]) for line in lines] == [
        (10e-6, None, None),
        (20e-6, ids[1] + 1000, f"# code {ids[1]}\n"),
        (30e-6, None, None),
    ]
    assert "Results from gpumode.com. Code from GPU Mode and the KernelBot dataset" in capsys.readouterr().out


async def test_a_copy_that_may_lack_the_last_results_is_refused(world, site, state, chat, agreement, tmp_path):
    chat.settings["site_seconds"] = 6  # so that late results are awaited for minutes
    await world.problem(deadline=datetime.now(UTC))
    await world.submit("ada", 10)
    await agreement()
    settings = Settings(tmp_path, state_url=state.url, site_url=site.url)

    with pytest.raises(SetupError, match="may lack results sent just before its deadline"):
        await export_problems(settings, ["595"], tmp_path / "out.jsonl")
