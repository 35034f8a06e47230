"""What changes a file's fingerprints, and what does not."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.kernels.fingerprints import fingerprint, fingerprint_all
from tests.sample_kernels import cuda, invented, triton

CUDA = cuda(shuffle=True, shared=True)


def of(text):
    found = fingerprint(text.encode())
    return found.whole, found.prints.tolist()


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        (CUDA, lambda text: "\ufeff" + text.replace("\n", "\r\n")),
        (CUDA, lambda text: text.replace("\n", "\r")),
        (CUDA, lambda text: re.sub(r"\b(total|BLOCK|sum_rows|launch|module|a|k)\b", r"my_\1", text)),
        (CUDA, lambda text: text.replace(" = ", "=").replace(", ", " ,\t").replace(" * ", "\n    *")),
        (CUDA, lambda text: text.replace(";\n", '; // it\'s "fast"\n/* one\n two */\n')),
        (CUDA, lambda text: text.replace('SOURCE = """', "# don't\nSOURCE = r'''").replace('"""', "'''")),
        (CUDA, lambda text: '"""My notes."""\n' + text.replace("(data):", '(data):  # here\n    r"""Runs it."""')),
        (triton(), lambda text: text.replace("tile", "offsets").replace("\n", "  # why\n")),
    ],
)
def test_names_comments_spacing_and_line_endings_do_not_matter(source, edit):
    assert edit(source) != source
    assert of(source)[1]
    assert of(edit(source)) == of(source)


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (CUDA, "total += a[", "total -= a["),
        (CUDA, "BLOCK 128", "BLOCK 256"),
        (CUDA, "= total;", "= n;"),
        (CUDA, "__shfl_down", "__shfl_xor"),
        (triton(), "tl.dot", "tl.maximum"),
        (triton().replace("* 16", "// 16"), "// 16", "// 8"),
        (f'import os\nSOURCE = """{triton().replace("* 16", "// 16")}"""', "// 16", "// 8"),
    ],
)
def test_code_does(source, old, new):
    assert of(source.replace(old, new))[0] != of(source)[0]


def test_an_edit_changes_only_the_fingerprints_near_it():
    before, after = (set(of(text)[1]) for text in (invented(1, 2), invented(1, 2).replace("1;", "2;", 1)))
    assert len(before - after) < 10 < len(before) / 10


@given(st.binary() | st.lists(st.sampled_from(['"""', "'", '"', "\\", "#", "/*", "x = ", "\nimport a\n"])).map("".join))
def test_any_bytes_have_fingerprints(source):
    prints = fingerprint(source if isinstance(source, bytes) else source.encode()).prints.tolist()
    assert prints == sorted(set(prints))


def test_files_read_together_come_out_as_they_do_alone():
    texts = [invented(1), invented(1, 2), "", triton()]
    together = fingerprint_all([text.encode() for text in texts])
    assert [(each.whole, each.prints.tolist()) for each in together] == list(map(of, texts))


def test_strings_within_strings_are_followed_only_so_far():
    assert of('import a\nx = """' + '\nimport a\nx = \\"""' * 3000)[0]
