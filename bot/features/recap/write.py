"""Writes a recap as a document: the whole at a glance, each board, and where it all comes from."""

from collections.abc import Iterator

from bot.core.competitions import WriteUp
from bot.core.model import Origin
from bot.core.text import counted, listed, some_of
from bot.features.recap.document import (
    Block,
    Bullets,
    Document,
    Figures,
    Heading,
    Line,
    Link,
    Paragraph,
    Strong,
    Table,
    paragraph,
    small_print,
)
from bot.features.recap.value import WholeRecap
from bot.features.recap.wording import Names, day, full_day, names_in, overall_result, title_of
from bot.features.recap.write_board import board_section
from bot.features.standings.method import left_out, method_in_full
from bot.features.standings.table import total_cells
from bot.features.standings.value import MethodName, StandingsPage
from bot.render.numbers import time_text, times
from bot.render.phrases import CREDIT, DATASET_URL, ORIGIN_LABELS, SITE_NAME, board_caption
from bot.render.unmarked import without_markup

_OVERALL_ROWS = 10
_MOST_PLACE_COLUMNS = 4  # beside a name, on a phone
_TOTAL_HEADINGS = {MethodName.MEAN_RANK: "Mean place", MethodName.SPEED_OF_LIGHT: "Score"}
_SOURCES = {
    Origin.DEMO: "generated demo data, not real results",
    Origin.IMPORTED: "a published dataset, so every place is unofficial",
    Origin.LIVE: "KernelBot's own database",
    Origin.SITE: SITE_NAME,
}


def recap_document(recap: WholeRecap) -> Document:
    """All that the page and the Markdown say."""
    names = names_in(recap)
    blocks = list(_opening(recap, names))
    if recap.standings and recap.standings.rows:
        blocks += _overall(recap.standings, names)
    if recap.request.group:
        blocks += _most_improved(recap, names)
    if recap.write_ups:
        blocks += [Heading(2, "Write-ups"), Bullets([_write_up(each, recap) for each in recap.write_ups])]
    for board in recap.boards:
        blocks += board_section(board, names, is_group=recap.request.group)
    blocks += _about(recap)
    return Document(f"{recap.name}: {title_of(recap)}", blocks)


def _opening(recap: WholeRecap, names: Names) -> Iterator[Block]:
    if Origin.DEMO in recap.origins:
        yield paragraph(Strong(ORIGIN_LABELS[Origin.DEMO]))
    yield small_print(_period(recap))
    for note in recap.data_notes:
        if note != ORIGIN_LABELS[Origin.DEMO]:
            before, is_credited, after = note.partition(f"{CREDIT} ({DATASET_URL})")
            yield Paragraph([before, Link(CREDIT, DATASET_URL), after] if is_credited else [note], is_small=True)
    standings = recap.standings
    if standings and standings.firsts:
        firsts = listed([Strong(names[row.person]) for row in standings.firsts], 3)
        yield paragraph(*firsts, f" {overall_result(standings)}.")
        yield from (paragraph(without_markup(warning)) for warning in left_out(standings))
    if len(recap.boards) > 1 and len({each.board.problem.id for each in recap.boards}) == 1:
        fastest = min(recap.boards, key=lambda each: each.places[0].seconds)
        who = listed([Strong(names[person]) for person in fastest.firsts], 3)
        time = time_text(fastest.places[0].seconds)
        yield paragraph(*who, f" set the fastest time on any GPU: {time}, on {fastest.board.gpu}.")

    totals = recap.totals
    figures = [counted(totals.people, "person", "people") + " ranked", counted(totals.entries, "entry", "entries")]
    histories = [each.records for each in recap.boards if each.records]
    if len(histories) == len(recap.boards):
        figures.append(counted(sum(each.count for each in histories), "record"))
        figures.append(counted(sum(len(each.lead_changes) for each in histories), "change") + " of lead")
    yield Figures([(number, what) for number, _, what in (figure.partition(" ") for figure in figures)])
    remarks = []
    if totals.late_entries:
        remarks.append(f"Not counted: {counted(totals.late_entries, 'late entry', 'late entries')}.")
    if totals.submissions is not None:
        remarks.append(f"This data has {counted(totals.submissions, 'submission')} in all.")
    if len({each.board.problem.id for each in recap.boards}) < len(recap.boards):
        remarks.append("A submission that counts on several GPUs is an entry on each.")
    if remarks:
        yield small_print(*remarks)

    if len(recap.boards) > 1:
        rows = [
            (board_caption(each.board), ", ".join(names[p] for p in each.firsts[:3]), time_text(each.places[0].seconds))
            for each in recap.boards
        ]
        is_won = recap.is_decided and not recap.request.group
        yield Table(("Board", "Winner" if is_won else "First", "Time"), rows, text_columns=(0, 1))


def _period(recap: WholeRecap) -> str:
    starts = [each.records.first.sent_at for each in recap.boards if each.records]
    start = f"First entry on {full_day(min(starts))}." if len(starts) == len(recap.boards) else ""
    if recap.is_running:
        return f"{start} Still running on {day(recap.made_at)}, so any place can change."
    ends = [each.board.problem.closes_at for each in recap.boards]
    if not recap.is_decided:
        return f"{start} As far as this data goes, which may not be the end."
    return f"{start} Entries closed on {full_day(max(filter(None, ends)))}."


def _overall(standings: StandingsPage, names: Names) -> Iterator[Block]:
    yield Heading(2, "Overall, unofficially")
    rows = standings.rows[:_OVERALL_ROWS]
    method = standings.method.name
    shown = [index for index, each in enumerate(standings.boards) if each.ranked]
    if len(shown) > _MOST_PLACE_COLUMNS:
        shown = []
    heading = ["#", "Name", _TOTAL_HEADINGS.get(method, "Points")]
    heading += [standings.board_label(index).replace("_", " ") for index in shown]
    cells = []
    for row, total in zip(rows, total_cells(method, [row.total for row in rows]), strict=True):
        places = (f"#{row.places[index]}" if row.places[index] else "–" for index in shown)
        cells.append([str(row.group_rank or row.rank), names[row.person], total, *places])
    yield Table(heading, cells, text_columns=(1,))
    formula, *boards = map(without_markup, method_in_full(standings))
    among = "" if standings.ranked_in_group is None else "Totals and places on the boards are among everyone."
    yield small_print(f"Method: {formula}", standings.method.note, among)
    yield small_print(*(f"{line.removeprefix('- ')}." for line in boards))


def _write_up(write_up: WriteUp, recap: WholeRecap) -> Line:
    problems = dict.fromkeys(each.board.problem.name for each in recap.boards)
    about = [name for name in problems if name in write_up.problems]
    which = f", on {some_of(about, len(about))}" if 0 < len(about) < len(problems) else ""
    return [Link(write_up.title, write_up.url), f", by {write_up.author}{which}"]


def _most_improved(recap: WholeRecap, names: Names) -> Iterator[Block]:
    yield Heading(2, "Who improved most")
    if not recap.improvers:
        yield paragraph("Nobody in the group has beaten their first entry.")
        return
    lines: list[Line] = []
    for each in recap.improvers:
        climb = f"from {time_text(each.first.seconds)} to {time_text(each.best.seconds)}"
        speed_up = f" got {times(each.speed_up)} faster on {board_caption(each.board)}, {climb}."
        lines.append([Strong(names[each.best.person]), speed_up])
    yield Bullets(lines)
    yield small_print("From each member's first entry to their best, so a slow start makes a large figure.")


def _about(recap: WholeRecap) -> Iterator[Block]:
    yield Heading(2, "About this recap")
    sources = " and ".join(_SOURCES[origin] for origin in recap.origins)
    yield paragraph(f"Made by kernelrank on {full_day(recap.made_at)} from {sources}. Dates are in UTC.")
    if any(each.best_kernel or each.findings for each in recap.boards):
        yield paragraph("Ideas are detected from the text of the code, and can be wrong. No code was run for this.")
    if recap.omissions:
        yield Heading(3, "What is left out")
        yield Bullets([[omission] for omission in recap.omissions])
