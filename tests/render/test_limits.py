"""No text of anyone's, and no score, can push a reply past Discord's limits or out of its code block."""

import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from wcwidth import wcswidth

from bot.core import requests
from bot.core.diff import unified_diff
from bot.core.model import LARGEST_ID, Code, Origin, Person, Problem, to_micros
from bot.core.shapes import Timing, parse_spec
from bot.core.text import ZERO_WIDTH_SPACE, length, one_line, plain
from bot.features.code.code_reply import code_reply
from bot.features.code.describe import describe_file, describe_submission
from bot.features.code.submission_reply import submission_reply
from bot.features.compare.reply import compare_reply
from bot.features.compare.value import CodeChange
from bot.features.problems import answers as problems
from bot.features.problems.about_reply import about_reply, document_reply
from bot.features.problems.list_reply import list_reply
from bot.features.problems.stats_reply import stats_reply
from bot.features.profile.page import profile_page
from bot.features.profile.reply import profile_reply
from bot.features.progress.page import progress_page
from bot.features.progress.reply import progress_reply
from bot.features.records.page import records_page
from bot.features.records.reply import records_reply
from bot.features.top.page import top_page
from bot.features.top.reply import top_reply
from bot.features.watch import announcements
from bot.features.watch.changes import TopPlaces, place_changes
from bot.features.watch.news import BoardNews, ProblemAtMoment
from bot.render.missing import ShapeTimes
from bot.render.phrases import origin_labels, stale_label
from bot.render.reply import Menu, label
from tests.builders import Sent, snapshot_of
from tests.sample_comparison import comparison_of
from tests.strategies import pieces, scores, texts
from tests.world import PAST, day


def every_reply(names, words, times):
    name, gpu, file_name, description, spec, source = words
    problem = Problem(
        LARGEST_ID, name, PAST, (gpu, gpu + "2"), description, "geom", (spec,) * 40, True, (name,), Origin.IMPORTED
    )
    people = [Person(str(10**20 + n), names[n % len(names)]) for n in range(30)]
    climb = [times[0] * 2 + times[1] / (n + 1) for n in range(30)]
    sent = [Sent(people[0], score, day(n * 20), gpu) for n, score in enumerate(climb)]
    sent += [Sent(who, times[n % len(times)], day(n), gpu) for n, who in enumerate(people[1:])]
    snapshot = snapshot_of(sent, problem, LARGEST_ID - 100)
    results, now = snapshot.results[problem.id], day(900)
    board = results.board_on(gpu)
    first, second = (snapshot.submission(LARGEST_ID - 100 + n) for n in (0, 31))
    timings = [Timing(parse_spec(f"{spec}: {n}; k: {spec}"), 1e-9 * 9**n % 1e8, 1e-9) for n in range(25)]
    shapes = ShapeTimes(timings)
    diff = unified_diff(b"", source.encode(), "a", "b")
    file = Code(LARGEST_ID, b"", False, True, None, file_name, (first.id, second.id, first.id + 1))
    leading = TopPlaces.of(board.ranking(), board.records())
    news = BoardNews(board, place_changes(TopPlaces(), leading, 20), TopPlaces(), leading)

    moment = requests.Top(problem.id, board.key, at=10**16, page=1)
    moved = replace(moment, at=0, since=to_micros(day(15)), group=True)
    submissions = replace(moved, group=False, all_submissions=True)
    for page in (
        top_page(moment, board, results.boards, now, people[1], people[2]),
        top_page(moved, board, results.boards, now, people[1], people[2], group=set(people), is_decided=True),
        top_page(submissions, board, results.boards, now, *people[:2], is_decided=True),
    ):
        yield 1, top_reply(page)
    zoomed = requests.Progress(problem.id, board.key, "p", since=int(day(15).timestamp()))
    climb_page = progress_page(zoomed, board, results.boards, people[:5], is_decided=True, records_failures=False)
    yield 1 + (len(climb_page.lead_changes) > 1), progress_reply(climb_page)
    yield 1, progress_reply(progress_page(replace(zoomed, since=0), board, results.boards, people[:1]))
    yield 1, records_reply(records_page(requests.Records(problem.id, board.key), board, results, now))
    yield 0, profile_reply(profile_page(requests.Profile("p"), snapshot, people[0], now))
    yield 0, list_reply(problems.list_of(requests.Problems(), [replace(problem, id=n) for n in range(30)], now))
    yield 0, about_reply(problems.overview_of(results, now))
    yield 1, stats_reply(problems.stats_of(results))
    yield 0, document_reply(problems.starter_of(problem, name, source))
    yield 0, code_reply(describe_file(file, source.encode(), snapshot, now))
    details = describe_submission(first, results, first.attempts[0], now, shapes=shapes, code_id=1)
    yield 1, submission_reply(details)
    yield 1, compare_reply(comparison_of(first, second, results, shapes, CodeChange(diff), now))
    yield 1, announcements.board_news(news, results, 20)
    yield 0, announcements.last_day(ProblemAtMoment(results, now))
    yield from ((1, reply) for reply in announcements.final_standings(ProblemAtMoment(results, now), 20))


@given(st.lists(texts, min_size=1, max_size=3), st.tuples(*[texts] * 6), st.lists(scores, min_size=2, max_size=3))
@settings(max_examples=120)
def test_every_reply_holds(names, words, times):
    for table_count, reply in every_reply(names, words, [min(time, 1e299) for time in times]):
        text = reply.labelled(stale_label(PAST), *origin_labels({Origin.IMPORTED})).text
        assert length(text) <= 2000
        assert length(reply.embed) <= 4096
        assert "unofficial" in text
        text += f"\n{reply.embed}"
        # Each fence is one of ours, on a line of its own, and is closed.
        fences = re.findall(r"^.*```.*$", text, re.MULTILINE)
        assert all(re.fullmatch("```(py|cpp|diff|txt)?", fence) for fence in fences[::2])
        assert fences[1::2] == ["```"] * (len(fences) - len(fences) // 2)
        for table in (tables := re.findall(r"^```\n(.*?)\n```$", text, re.DOTALL | re.MULTILINE))[:table_count]:
            assert all(0 < wcswidth(line) <= 32 for line in table.split("\n"))
        assert len(tables) >= table_count
        prose = re.sub(r"^```\w*\n.*?\n```$", "", text, flags=re.DOTALL | re.MULTILINE)
        prose = re.sub(r"\\.|(`[^`\n]+`)", lambda found: "" if found[1] else found[0], prose)
        assert not re.search(r"@everyone|<@|<t:1>|https://b", prose)

        assert all(
            re.fullmatch(r"\w[\w-]*\.[a-z]+", file.name, re.ASCII) and len(file.name) < 80 for file in reply.files
        )
        for row in reply.controls:
            for control in row.options if isinstance(row, Menu) else row:
                assert 1 <= length(label(control.label)) <= 100
                assert len(control.request.encode()) <= 93


@given(pieces)
def test_escaped_text_is_read_back_as_it_was_typed(text):
    (inline,) = MarkdownIt("commonmark").enable("strikethrough").parseInline(plain(text, 500).replace("&", "\\&"))
    assert {token.type for token in inline.children} <= {"text"}
    assert "".join(token.content for token in inline.children).replace(ZERO_WIDTH_SPACE, "") == one_line(text)
