"""The short version of a recap, with the whole attached."""

from collections.abc import Iterable

from bot.core.model import Person
from bot.core.requests import Records
from bot.core.text import counted, plain, some_of
from bot.features.recap.as_html import as_html
from bot.features.recap.value import WholeRecap
from bot.features.recap.wording import Names, board_verb, names_in, overall_result, title_of
from bot.features.recap.write import recap_document
from bot.features.standings.method import left_out
from bot.render.blocks import safe_stem
from bot.render.coverage import NO_DISQUALIFICATIONS
from bot.render.numbers import time_text, times
from bot.render.phrases import board_caption, board_name
from bot.render.reply import Button, File, Menu, Option, Reply, small

_MOST_BOARDS = 6


def recap_reply(recap: WholeRecap) -> Reply:
    """Who came first, overall and on each board."""
    names = names_in(recap)
    standings = recap.standings
    blocks = [f"### {plain(recap.name)} · {title_of(recap)}"]
    if standings and standings.firsts:
        blocks.append(f"{_bold((row.person for row in standings.firsts), names)} {overall_result(standings)}.")
    for each in recap.boards[:_MOST_BOARDS]:
        result = f"{board_verb(each, is_group=recap.request.group)} with {time_text(each.places[0].seconds)}"
        blocks.append(f"- {board_name(each.board)}: {_bold(each.firsts, names)} {result}")
    if len(recap.boards) > _MOST_BOARDS:
        blocks.append(f"- and {counted(len(recap.boards) - _MOST_BOARDS, 'more board')}")
    for most in recap.improvers[:1]:
        speed_up = f"{times(most.speed_up)} faster on {board_name(most.board)}"
        blocks.append(f"{_bold([most.best.person], names)} improved most: {speed_up}.")
    totals = recap.totals
    sent = f"{counted(totals.people, 'person', 'people')} sent {counted(totals.entries, 'entry', 'entries')}"
    blocks.append(f"{sent}. The attached page has the whole story: open it in a browser.")
    if any(each.unusual_lead for each in recap.boards):
        blocks.append(small(f"A #1 is far ahead. {NO_DISQUALIFICATIONS}"))
    blocks += [small(plain(omission, 200)) for omission in recap.omissions]

    page = File(f"recap-{safe_stem(recap.name).lower()}.html", as_html(recap_document(recap)).encode())
    buttons = [Button("Standings", standings.request, opens=True)] if standings else []
    options = [
        Option(board_caption(each.board), Records(each.board.problem.id, each.board.key)) for each in recap.boards
    ]
    controls: list[Menu | list[Button]] = [buttons, Menu("Open a board's records…", options, opens=True)]
    return Reply(blocks, controls, files=[page], labels=left_out(standings) if standings else ())


def _bold(people: Iterable[Person], names: Names) -> str:
    return some_of([f"**{plain(names[person])}**" for person in people], 2)
