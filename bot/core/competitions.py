"""Reads bot/competitions.toml, the published facts about each competition, and a host's own competitions."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from pydantic import AwareDatetime, Field, ValidationError
from pydantic_core import ErrorDetails

from bot.core.errors import SetupError
from bot.core.model import Problem
from bot.core.scoring import AnyRule, Name, StatedFacts

_LARGEST_FILE = 1 << 20


class ShapeFacts(StatedFacts):
    """A benchmarked shape, and its published speed-of-light time."""

    spec: str
    limit_us: float | None = None


class ProblemFacts(StatedFacts):
    """What is published of a problem, for data that lacks it."""

    id: int
    name: str
    nickname: str | None = None
    deadline: AwareDatetime
    gpus: tuple[str, ...]
    shapes: tuple[ShapeFacts, ...] = ()  # all that are benchmarked, where any has a published limit


class WriteUp(StatedFacts):
    """A competitor's own account of their kernels."""

    title: str
    url: str
    author: str
    problems: tuple[str, ...]  # by name


class Competition(StatedFacts):
    """Some boards, and the rule that makes standings of them."""

    name: Name
    aliases: tuple[Name, ...] = ()  # what people type, besides the name
    standings: AnyRule

    @property
    def spellings(self) -> tuple[str, ...]:
        """Every way to type it, as `as_alias` writes them, the preferred one first."""
        return tuple(dict.fromkeys(map(as_alias, (*self.aliases, self.name))))

    @property
    def alias(self) -> str:
        return self.spellings[0]


class PublishedCompetition(Competition):
    """One of GPU MODE's own competitions, with the facts of its problems."""

    file: str | None = None  # in the public dataset
    is_practice: bool = False
    ranking_by: str | None = None
    problems: tuple[ProblemFacts, ...] = Field(alias="problem")
    write_ups: tuple[WriteUp, ...] = Field((), alias="write_up")


class _HostFile(StatedFacts):
    competition: tuple[Competition, ...]


@cache
def competitions() -> tuple[PublishedCompetition, ...]:
    """The packaged competitions."""
    text = files("bot").joinpath("competitions.toml").read_text(encoding="utf-8")
    return tuple(map(PublishedCompetition.model_validate, tomllib.loads(text)["competition"]))


def as_alias(typed: str) -> str:
    """Typed text in the form in which names are compared: lower case, with hyphens."""
    return "-".join(typed.casefold().replace("_", " ").split())


def find_competition(typed: str, among: Sequence[Competition] | None = None) -> Competition | None:
    """The competition of this name or alias, by default among the packaged ones."""
    alias = as_alias(typed)
    return next((each for each in among or competitions() if alias in each.spellings), None)


@cache
def competition_of(problem_name: str) -> PublishedCompetition | None:
    """The packaged competition that has this problem."""
    for competition in competitions():
        if any(problem.name == problem_name for problem in competition.problems):
            return competition
    return None


@cache
def facts_of(problem_name: str) -> ProblemFacts | None:
    """What is published of this problem, if anything."""
    problems = (problem for competition in competitions() for problem in competition.problems)
    return next((problem for problem in problems if problem.name == problem_name), None)


def is_practice(problem: Problem) -> bool:
    """Whether the problem belongs to a packaged competition that is only for practice."""
    competition = competition_of(problem.name)
    return competition is not None and competition.is_practice


def write_ups(problem: Problem) -> tuple[WriteUp, ...]:
    """The known write-ups of a problem, any winner's first. Generated results have none."""
    competition = competition_of(problem.name)
    if competition is None or problem.is_generated:
        return ()
    return tuple(each for each in competition.write_ups if problem.name in each.problems)


def load_competitions(path: Path | None) -> tuple[Competition, ...]:
    """The packaged competitions, and the host's in the file at `path`.

    One that has the name of a packaged one replaces its rule.
    """
    loaded: dict[str, Competition] = {each.alias: each for each in competitions()}
    for number, own in enumerate(_read(path) if path else (), 1):
        where = f"{path}: competition[{number}]"
        packaged = find_competition(own.name, competitions())
        if packaged and loaded[packaged.alias] is packaged:
            own = _with_own_rule(packaged, own)
            del loaded[packaged.alias]
        for spelling in own.spellings:
            other = next((each for each in loaded.values() if spelling in each.spellings), None)
            if other:
                key = "name" if spelling == as_alias(own.name) else "aliases"
                raise SetupError(f'{where}.{key}: "{spelling}" already means {other.name}. Choose another.')
        boards = [(str(board.problem), board.gpu) for board in own.standings.boards]
        if not boards:
            raise SetupError(f"{where}.standings.boards is missing. List them, as in [{{ problem = 595 }}].")
        if len(set(boards)) < len(boards):
            raise SetupError(f"{where}.standings.boards lists a board twice. Give it once, with a weight.")
        loaded[own.alias] = own
    return tuple(loaded.values())


def _with_own_rule(packaged: Competition, own: Competition) -> Competition:
    boards = own.standings.boards or packaged.standings.boards
    closes = own.standings.closes or packaged.standings.closes
    return Competition(
        name=packaged.name,
        aliases=(*packaged.aliases, *own.aliases),
        standings=own.standings.model_copy(update={"boards": boards, "closes": closes}),
    )


def _read(path: Path) -> tuple[Competition, ...]:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise SetupError(f"{path} is over the limit of 1 MB for KERNELRANK_COMPETITIONS. Is it the right file?")
        text = path.read_text(encoding="utf-8-sig")
        return _HostFile.model_validate(tomllib.loads(text)).competition
    except OSError as error:
        raise SetupError(f"KERNELRANK_COMPETITIONS names {path}, which cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8, as TOML must be. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is what to show.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise SetupError(f"{path}: {_explained(first)}. docs/competitions.md lists the keys.") from None


def _explained(error: ErrorDetails) -> str:
    steps = list(error["loc"])
    # pydantic's path also names the rule that it chose, and the type that it tried for a problem.
    if steps[2:3] == ["standings"]:
        del steps[3:4], steps[6:]
    key = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps).removeprefix(".")
    if key.endswith(".standings.closes"):
        return f"{key} must be a date and time with a zone, such as 2026-03-01T18:00:00Z"
    match error["type"]:
        case "extra_forbidden":
            return f"{key} is not a key that belongs there"
        case "missing":
            return f"{key} is missing"
        case "union_tag_not_found":
            return f"{key}.rule is missing"
        case "union_tag_invalid":
            return f"{key}.rule must be one of {error['ctx']['expected_tags']}"
        case "tuple_type" if key == "competition":
            return f"{key} must be a list, so write [[competition]]"
        case "tuple_type":
            return f"{key} must be a list"
        case "model_type" | "model_attributes_type":
            return f"{key} must be a table of keys"
    complaint = error["msg"].removeprefix("Input ").removeprefix("Tuple ").removeprefix("String ")
    return f"{key} {complaint}"
