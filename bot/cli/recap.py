"""`kernelrank recap`: a competition's recap as one page, and as Markdown with its charts."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.cli.local import local_services, public_visit, save
from bot.cli.subcommand import run_with_settings
from bot.config import Settings
from bot.core.board import Board
from bot.core.errors import Mistake
from bot.features.recap.answers import look_up, subject_of
from bot.features.recap.as_html import as_html
from bot.features.recap.as_markdown import as_markdown
from bot.features.recap.words import read_recap
from bot.features.recap.write import recap_document
from bot.services.code_gate import as_mistake
from bot.services.visit import Visit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="+", metavar="NAME", help="a competition, or a problem's id or name")
    parser.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="made if need be")


def main(arguments: Namespace) -> int:
    return run_with_settings(partial(_recap, line=" ".join(arguments.name), out=arguments.out))


async def _recap(settings: Settings, line: str, out: Path) -> None:
    async with local_services(settings) as services:
        visit = await public_visit(services)
        request = read_recap(visit, line)
        await subject_of(request, visit)  # which notes the problems to wait for
        visit = await public_visit(services, visit.asked)
        _, _, boards = await subject_of(request, visit)
        await _wait_for_index(boards, visit)
        recap = await look_up(request, visit)
        await visit.code.require_still_open()
    document = recap_document(recap)
    save(out, "recap.html", as_html(document).encode())
    save(out, "recap.md", as_markdown(document).encode())
    for picture in document.pictures:
        save(out, picture.name, picture.data)
    print(f"Saved {out / 'recap.html'}, and {out / 'recap.md'} with its charts.")
    for remark in (*recap.omissions, *recap.data_notes):
        print(remark)


async def _wait_for_index(boards: Sequence[Board], visit: Visit) -> None:
    """Nobody is waiting in a chat, so the page may as well be whole. The recap says so if the index fails."""
    if any(board.problem.takes_entries(visit.now) for board in boards):
        return
    with suppress(Mistake), as_mistake():
        for board in boards:
            while (index := (await visit.code.tally(board)).completeness).missing and not index.is_stalled:
                print(f"Indexing code: {index.missing:,} files to go on problem {board.problem.id}.", file=sys.stderr)
                await asyncio.sleep(2)
