"""A first option that names a competition."""

from collections.abc import Iterator

from bot.core.words.terms import Words
from bot.core.words.vocabulary import Kind
from bot.services.competitions import (
    RUNNING_MARK,
    boards_of,
    require_competition,
    suggested_competitions,
)
from cogs.support.lines import Line
from cogs.support.options import Suggestion
from cogs.support.visit import DiscordVisit


class CompetitionLine(Line):
    """Suggests the competitions that this data has."""

    def offers(self, visit: DiscordVisit, kind: Kind, typed: str, rest: Words) -> Iterator[Suggestion]:
        if kind is not Kind.COMPETITION:
            yield from super().offers(visit, kind, typed, rest)
            return
        for each in suggested_competitions(visit, typed):
            is_running = any(board.problem.takes_entries(visit.now) for board in boards_of(visit, each))
            label = each.name + RUNNING_MARK if is_running else each.name
            yield label, each.alias

    def value_of(self, visit: DiscordVisit, typed: str) -> str:
        return require_competition(visit, typed).alias
