import pytest

from bot.kernels import Notes
from tests.kernels.samples import read, triton

OWN = "Shared memory for B did not help.\n- Wider loads did."
COMMENTED = "".join(f"# {line}\n" for line in OWN.split("\n"))
NOT_NOTES = {
    "directives": "#!/usr/bin/env python\n#!POPCORN leaderboard nvfp4_gemv and more words\n",
    "a licence": "# Copyright 2025 Someone.\n#\n# Licensed under the Apache License, Version 2.0\n",
    "a template": "# This is a submission template for popcorn leaderboard 'gemv'.\n",
    "old code": "# import torch\n# from task import input_t, output_t\n",
    "a rule": "# ==========\n",
}


@pytest.mark.parametrize("header", [COMMENTED, f'"""{OWN}\n"""\n'])
@pytest.mark.parametrize("before", NOT_NOTES.values(), ids=NOT_NOTES)
def test_notes_are_the_authors_own_words(before, header):
    assert read(f"{before}\n{header}{triton()}").notes == Notes(OWN, before.count("\n") + 2)


@pytest.mark.parametrize("header", [*NOT_NOTES.values(), "# My kernel\n"], ids=[*NOT_NOTES, "a title"])
def test_is_no_note(header):
    assert read(header + triton("# a remark of many words in the kernel")).notes is None


@pytest.mark.parametrize("header", ["# some words\n" * 500, "# " + "word " * 2000 + "\n"], ids=["lines", "characters"])
def test_notes_are_bounded_and_say_when_they_are_cut(header):
    text = read(header + triton()).notes.text
    assert (len(text) <= 1200, text.count("\n") < 24, text[-1]) == (True, True, "…")
