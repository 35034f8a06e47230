"""Every feature has one shape: a request, then a value with only what its audience may see, then a reply."""

import collections.abc
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
import pytest

from bot.core.board import Board, Ranking
from bot.core.model import Attempt, Code, Person, Place, Submission
from bot.core.results import Results
from bot.core.rows import Rows
from bot.core.snapshot import Snapshot
from bot.services.answers import load_features, look_ups
from tests.helpers import request_kinds

# These know hidden things, such as the flags of practice tries, run ids and code ids.
FORBIDDEN = (Board, Ranking, Results, Snapshot, Attempt, Place, Submission, Code)
FORBIDDEN += (np.ndarray, np.void, collections.abc.Callable)
UNKNOWABLE = (Any, object)

load_features()


def forbidden_in(annotation, path="", seen=()):
    """The path to each forbidden type in an annotation, through unions, containers and fields."""
    kind = get_origin(annotation) or annotation
    if isinstance(annotation, TypeVar):
        return forbidden_in(annotation.__bound__, path, seen)
    if kind in UNKNOWABLE or kind in FORBIDDEN or (isinstance(kind, type) and issubclass(kind, FORBIDDEN)):
        return [f"{path}: {kind.__name__}"]
    found = [each for argument in get_args(annotation) for each in forbidden_in(argument, path, seen)]
    if kind not in seen:
        for name, hint in fields_of(kind).items():
            found += forbidden_in(hint, f"{path}.{name}", (*seen, kind))
    return found


def fields_of(kind):
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        return {field.name: hints[field.name] for field in fields(kind)}
    if hasattr(kind, "_fields"):
        return get_type_hints(kind)
    return {}


@pytest.mark.parametrize("kind", look_ups, ids=lambda kind: kind.__name__)
def test_a_value_holds_nothing_that_knows_hidden_things(kind):
    assert forbidden_in(get_type_hints(look_ups[kind])["return"], kind.__name__) == []


def test_the_walk_finds_a_type_however_deep_it_lies():
    @dataclass
    class Inner:
        person: Person
        best: Attempt | None

    @dataclass
    class Outer:
        by_gpu: dict[str, tuple[Inner, ...]]
        rows: Rows
        later: collections.abc.Callable[[], int]
        anything: object

    assert forbidden_in(Outer | Person) == [
        ".by_gpu.best: Attempt",
        ".rows: ndarray",
        ".later: Callable",
        ".anything: object",
    ]


def test_every_request_has_a_look_up():
    assert request_kinds() - set(look_ups) == set()
