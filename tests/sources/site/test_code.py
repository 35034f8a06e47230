"""The commands about code, where results come from the website."""

from bot.cli.import_ import import_sources
from bot.config import Settings
from bot.services.index import index
from tests.helpers import hits
from tests.sample_kernels import cuda
from tests.sources.dataset.files import flat, write
from tests.sources.site.helpers import SOON, with_code


async def test_without_an_import_each_says_what_is_missing_and_where_to_get_it(world, chat, agreement):
    await world.problem()
    await world.submit("ada", 15)
    await world.submit("ada", 10)
    await agreement()
    where = "gpumode.com shows code after a login, once the problem has ended, or the bot's host can run `kernelrank"

    submission, compared = await chat.slash("submission", id=1), await chat.slash("compare", first=1, second=2)

    assert not {"Code", "Explain"} & set(submission.labels)
    assert "code id" not in submission.text
    assert "**1.50× faster**" in compared.text
    for reply in (submission, compared):
        assert f"This source gives no code, per-shape times or failures: {where} import nvfp4`." in reply.text
        assert reply.text.count("per-shape") == 1
    asked = [("code", {"id": 1}), ("explain", {"id": 1}), ("techniques", {"problem": 595}), ("search", {})]
    for name, options in asked:
        assert where in (await chat.slash(name, **options)).text


async def test_imported_code_is_searched_under_the_sites_ranks_until_the_site_moves_the_deadline(
    world, state, chat, agreement, tmp_path, monkeypatch
):
    chat.settings["index_code"] = True
    monkeypatch.setattr(index, "WAIT_SECONDS", 60)
    await world.problem(gpus=("NVIDIA",))
    await world.submit("bob", 5, gpu="NVIDIA")
    imported = await world.submit("ada", 10, gpu="NVIDIA")
    await agreement()
    path = write(tmp_path / "595.parquet", [flat(imported, "ada", 30, code=cuda(shuffle=True))])
    assert await import_sources(Settings(tmp_path), [str(path)], state.url)
    await with_code(chat, imported)

    assert hits(await chat.slash("search", query="warp-shuffle")) == [("#2", "ada")]
    assert "1 entry left out" in (await chat.slash("techniques", problem=595)).text
    await world.move_deadline(595, SOON)
    await agreement()
    assert hits(await chat.slash("search", query="warp-shuffle")) == []
    assert "is withheld" in (await chat.slash("explain", id=imported)).text
