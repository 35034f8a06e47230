"""The facts of bot/competitions.toml, by problem."""

from dataclasses import dataclass
from datetime import datetime

from bot.core.competitions import competitions


@dataclass(frozen=True)
class KnownProblem:
    """A published problem, with the name of its competition."""

    id: int
    name: str
    competition: str
    deadline: datetime
    gpus: tuple[str, ...]


KNOWN = {
    problem.id: KnownProblem(problem.id, problem.name, competition.name, problem.deadline, problem.gpus)
    for competition in competitions()
    for problem in competition.problems
}
COMPETITION_OF = {problem.name: problem.competition for problem in KNOWN.values()}
