import json

import pytest

from bot.cli.explain import explain
from bot.core.errors import SetupError
from tests.kernels.samples import cuda


def test_prints_the_outline_and_evidence_with_no_control_characters(tmp_path, capsys):
    path = tmp_path / "mine.py"
    path.write_text(cuda("__shared__ int s;  // \x1b[2J", before="__global__ void old() {}"))
    explain(path)
    lines = capsys.readouterr().out.split("\n")
    assert lines[:2] == ["mine.py · 16 lines · CUDA", "Main kernel: scale"]
    assert "  old · CUDA · lines 4–4 · not reached" in lines
    assert "    line 6: __shared__ int s; // [2J" in lines

    explain(path, as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert (found["toolchains"], found["techniques"], found["main_kernel"]) == (["cuda"], ["shared-memory"], "scale")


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
