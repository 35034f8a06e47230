"""The README's three lines, sent to the installed bot as a client sends them."""

from tests.helpers import REAL_DATA, cli, names, needs_real_data


async def check_top_and_progress(host):
    await host.start(DATABASE_URL=None, KERNELRANK_STATE_URL=None)
    assert names(await host.typed("/top 595"))[0] == "gau.nernst"

    progress = await host.typed("/progress gau.nernst 595")
    assert progress.text.startswith("### gau.nernst")
    assert ("nvfp4_gemv" in progress.text.replace("\\", ""), list(progress.files)) == (True, ["chart.png"])


async def test_on_the_demo(host):
    await check_top_and_progress(host)
    code = await host.typed("/code 79741")
    assert ("gau.nernst" in code.text, "CUDA" in code.text, "__global__" in code.text) == (True, True, True)
    assert b"def custom_kernel" in next(iter(code.files.values()))


@needs_real_data
async def test_on_the_real_sample(host, tmp_path):
    imported = await cli(tmp_path, "import", REAL_DATA / "kernelbot-data-sample" / "flat_submissions.parquet")
    assert imported.status == 0, imported.err
    await check_top_and_progress(host)
    # The sample has placeholders for code, and no code 79741. These are the ids of the leader's code and submission.
    by_code, by_submission = await host.typed("/code 1116482"), await host.typed("/code 116482")
    assert "gau.nernst" in by_code.text
    assert (len(by_code.files), by_submission.files) == (1, by_code.files)
