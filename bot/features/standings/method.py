"""How the standings are scored, in words, and what is left out of them."""

from bot.core.text import ELLIPSIS, counted, plain, some_of
from bot.features.standings.value import MethodName, StandingsPage

_MOST_MISSING, _MOST_PODIUM = 3, 6  # how many are listed
_IN_SHORT = {
    MethodName.PLACE_POINTS: "points for places",
    MethodName.PODIUM_POINTS: "points for podiums",
    MethodName.MEAN_RANK: "mean place",
    MethodName.SPEED_OF_LIGHT: "share of the speed of light",
}


def board_name(standings: StandingsPage, index: int) -> str:
    """One of the boards, as markdown."""
    return plain(standings.board_label(index), 48)


def method_in_short(standings: StandingsPage) -> str:
    """What every table says of its method, with a host's own note."""
    sentences = [f"Scored by {_IN_SHORT[standings.method.name]}."]
    if standings.method.is_hosts:
        sentences.append(plain(standings.method.note, 240))
    if any(row.person.is_unidentified for row in standings.rows):
        sentences.append("People are matched across boards by name.")
    return " ".join(filter(None, sentences))


def method_in_full(standings: StandingsPage) -> list[str]:
    """The formula, and each board with its weight."""
    weights = {each.weight for each in standings.boards} | {each.weight for each in standings.missing_boards}
    lines = [f"{_formula(standings)} Late entries do not count."]
    for index, each in enumerate(standings.boards):
        facts = [f"{counted(each.ranked, 'person', 'people')} ranked"]
        if weights != {1}:
            facts.insert(0, f"weight {each.weight:,g}")
        if standings.method.name is MethodName.SPEED_OF_LIGHT and not each.has_published_limit:
            facts.append("its best time stands in for the speed of light")
        lines.append(f"- **{board_name(standings, index)}**: {', '.join(facts)}")
    return lines


def left_out(standings: StandingsPage) -> list[str]:
    """The warnings that some boards add nothing to the totals."""
    warnings = []
    names = []
    for missing in standings.missing_boards:
        problem = plain(missing.problem, 30)
        names.append(f"{problem} on {plain(missing.gpu, 14)}" if missing.gpu else problem)
    names += [board_name(standings, index) for index, each in enumerate(standings.boards) if not each.ranked]
    if names and standings.ranked:
        total = len(standings.boards) + len(standings.missing_boards)
        lack = "there were no results by then" if standings.as_of else "this data has no results"
        listed = some_of(names, _MOST_MISSING, before_last=", ")
        warnings.append(f"⚠ From {total - len(names)} of its {total} boards: {lack} for {listed}.")
    if standings.repeated_boards:
        repeated = some_of([plain(name, 30) for name in standings.repeated_boards], 2)
        warnings.append(f"⚠ The rule lists {repeated} twice. Only the first listing counts.")
    return warnings


def _formula(standings: StandingsPage) -> str:
    method = standings.method
    places = method.scoring_places
    match method.name:
        case MethodName.PLACE_POINTS:
            return (
                f"On each board, places 1 to {places} earn its weight × (1 − (place − 1)/{places}), and these are "
                "summed. The earlier of equal times is ahead."
            )
        case MethodName.PODIUM_POINTS:
            points = ", ".join(f"{each:g}" for each in method.podium[:_MOST_PODIUM])
            if places > _MOST_PODIUM:
                points += ELLIPSIS
            return f"{points} points for the first {counted(places, 'place')} on each board, summed."
        case MethodName.MEAN_RANK:
            return (
                f"The mean of someone's places. A board not entered counts as {method.points_if_absent:,.0f}, "
                "one below the last on the largest board."
            )
        case MethodName.SPEED_OF_LIGHT:
            return "The mean over the boards of speed of light ÷ time, at most 100% and 0 if not entered."
