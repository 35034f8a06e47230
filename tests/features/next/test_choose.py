"""The rules of /next, which need no database."""

import random
from datetime import UTC, datetime
from functools import partial

import pytest

from bot.core.errors import Mistake
from bot.core.model import Person, Problem
from bot.core.shown import BoardInfo, RankedEntry
from bot.features.next.choose import can_do, field_around, ideas_for, read_first, reading_path
from bot.features.next.similar import carries_over
from bot.features.next.upload import cleaned, require_understood
from bot.features.next.value import Mine
from bot.kernels import TECHNIQUES, analyse, runs_on
from bot.services.findings import OpenBest
from tests.sample_kernels import cuda

BOARD = BoardInfo(Problem(1, "softmax", None), "B200", 0)
SOURCE = cuda(note="µ")


def best(rank, *tags, toolchain="cuda", lines=100):
    entry = RankedEntry(rank, Person(str(rank), "p"), float(rank), datetime(2025, 1, 1, tzinfo=UTC), False, rank)
    return OpenBest(BOARD, entry, rank, frozenset((toolchain, *tags)), (toolchain,), lines, True)


def mine(*tags, toolchain="cuda", lines=100):
    return Mine(frozenset((toolchain, *tags)), toolchain, lines)


def named(file, bests, gpu="B200", seconds=None):
    return [idea.tag for idea in ideas_for(file, field_around(bests, seconds), partial(can_do, gpu))]


def test_an_idea_is_always_lacking_found_in_a_faster_entry_and_possible_on_the_gpu():
    dice = random.Random(1)
    count = 0
    for _ in range(300):
        gpu = dice.choice(["T4", "A100", "H100", "B200", "MI300", "MI300x8", "MI355X"])
        bests = [best(rank, *dice.sample(list(TECHNIQUES), 8)) for rank in range(1, 12)]
        file = mine(*dice.sample(list(TECHNIQUES), 8))
        seconds = dice.randint(1, 12)
        tags = named(file, bests, gpu, seconds)
        assert len(tags) <= 3
        for tag in tags:
            assert runs_on(tag, gpu)
            assert tag not in {*file.tags, "library-only", "inline-asm"}
            assert any(tag in each.tags for each in bests[: seconds - 1])
        count += len(tags)
    assert count > 500


def test_what_sets_the_top_apart_comes_before_what_is_merely_common():
    bests = [best(rank, *["tma"] * (rank <= 3), *["atomics"] * (rank <= 10 or rank % 3 == 0)) for rank in range(1, 41)]
    bests += [best(rank, "atomics") for rank in range(41, 80)]
    assert named(mine(), bests, seconds=12) == ["tma", "atomics"]


def test_ideas_that_are_of_no_use_to_this_file_are_left_out():
    bests = [best(1, "mma-sync", "warp-shuffle", "split-k"), best(2, "atomics"), best(3), best(4, "atomics")]
    assert set(named(mine(), bests)) == {"mma-sync", "warp-shuffle", "split-k"}
    assert set(named(mine("tcgen05"), bests)) == {"warp-shuffle", "split-k"}
    assert named(mine(toolchain="triton"), bests) == ["split-k"]
    assert named(mine(), [best(1, "tile-dot", toolchain="triton")]) == []
    assert "mma-sync" not in named(mine(), bests, gpu="unheard of")
    assert [carries_over(tag, BOARD.problem) for tag in ("own-norm", "fp4-convert", "tma")] == [False, False, True]


def test_what_to_read_is_close_and_not_much_longer_and_a_path_gets_longer_and_faster():
    bests = [
        best(1, "tma", lines=3000),
        best(2, "tma", toolchain="triton", lines=80),
        best(3, "atomics", lines=110),
        best(4, "tma", "split-k", lines=250),
        best(5, lines=20),
    ]
    assert read_first(mine("tma"), bests, 9).entry.rank == 4
    assert read_first(mine(toolchain="triton"), bests, 9).entry.rank == 2
    assert read_first(mine("tma", lines=3000), bests[:1], None) is None
    assert [each.entry.rank for each in reading_path(bests)] == [5, 2, 1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_is_the_same_however_it_was_saved(encoding, ending):
    assert cleaned(SOURCE.replace("\n", ending).encode(encoding)) == SOURCE.encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b'{\n "cells": [], "nbformat": 4}', "notebook"),
        (SOURCE.encode("utf-16-le"), "UTF-16"),
        (b"PK\x03\x04\x00\x00", "binary"),
        (f"```py\n{SOURCE}```".encode(), "not valid Python"),
        (b"hello", "custom_kernel"),
    ],
    ids=lambda each: each if isinstance(each, str) else "file",
)
def test_a_file_that_cannot_be_read_gets_its_cause(data, cause):
    with pytest.raises(Mistake, match=cause):
        require_understood(analyse(cleaned(data)))


def test_a_clearly_faster_entry_of_the_same_tags_and_length_is_the_one_to_read():
    bests = [best(1, "tma", lines=3000), best(2, "tma")]
    assert read_first(mine("tma"), bests, 3).entry.rank == 2
    assert read_first(mine("tma"), bests, 2.01).entry.rank == 1
