import json

import pytest

from bot.cli.explain import explain
from bot.core.errors import SetupError
from tests.kernels.samples import cuda


def test_prints_the_outline_and_evidence_with_no_control_characters(tmp_path, capsys):
    path = tmp_path / "mine.py"
    path.write_text(cuda("__shared__ int s[8];  // \x1b[2J", before="__global__ void old() {}"))
    explain(path)
    lines = capsys.readouterr().out.split("\n")
    assert lines[:2] == ["mine.py · 16 lines · CUDA", "Main kernel: scale"]
    assert "  old · CUDA · lines 4–4 · not reached" in lines
    assert "    line 6: __shared__ int s[8]; // [2J" in lines

    explain(path, as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert (found["toolchains"], found["techniques"], found["main_kernel"]) == (["cuda"], ["shared-memory"], "scale")


def test_leads_with_how_it_works_and_ends_with_the_authors_notes(tmp_path, capsys):
    path = tmp_path / "mine.py"
    path.write_text("# Clearing first was no slower at all.\n" + cuda("out[0] = __expf(0);", host="cublasSgemm(h);"))
    explain(path)
    parts = [part.split("\n") for part in capsys.readouterr().out.strip().split("\n\n")]
    assert parts[0][1] == "Calls a library: cuBLAS does the work, with cublasSgemm at line 10"
    assert parts[1][1:] == ["  1. cublasSgemm · cuBLAS · line 10 · main", "  2. scale · CUDA · lines 6–8"]
    assert (parts[2][1], parts[3][1]) == ("  fast-math", "  > Clearing first was no slower at all.")

    explain(path, as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert (found["work"], found["main_call"]["line"], found["strategies"]) == ("library", 10, ["fast-math"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b" \n", "empty"), (b"def (", "not valid Python"), (b"#" * 3_000_000, "over 1 MB")],
    ids=["missing", "empty", "broken", "large"],
)
def test_names_the_cause_when_it_cannot(tmp_path, content, cause):
    path = tmp_path / "mine.py"
    if content:
        path.write_bytes(content)
    with pytest.raises(SetupError, match=cause):
        explain(path)
