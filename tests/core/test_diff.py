import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core import diff

files = st.lists(st.sampled_from([b"a\n", b"b\n", b"\n", b"--- x\n", b"\xff\n", b"c\r\n", b"d"]), max_size=25).map(
    b"".join
)


@pytest.mark.parametrize("limits", [{"_ALIGNMENT_LIMIT": 10**9}, {"_SHORTEST_DIFF_LIMIT": 0}, {"_ALIGNMENT_LIMIT": 0}])
@given(files, files)
@settings(max_examples=60)
def test_patch_turns_the_old_file_into_the_new_by_every_method(limits, old, new):
    with patch.multiple(diff, **limits), tempfile.TemporaryDirectory() as folder:
        result, path = diff.unified_diff(old, new, "old", "new"), Path(folder, "kernel")
        path.write_bytes(old)
        subprocess.run(["patch", "--silent", "--binary", path], input=result.patch, check=True)
        assert path.read_bytes() == new
    assert bool(result.patch) == (old != new)


def test_counts_lines():
    result = diff.unified_diff(b"a\n-- b\nc\n", b"a\nc\n++ d\ne\n", "old", "new")
    assert (result.added, result.removed) == (2, 1)
