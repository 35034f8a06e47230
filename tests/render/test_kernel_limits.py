"""No name or line of anyone's code can push a reply past Discord's limits, or cost it a part."""

import re
from dataclasses import replace

from hypothesis import Phase, given, settings

from bot.core.competitions import WriteUp
from bot.core.diff import unified_diff
from bot.core.model import LARGEST_ID, Code, Origin, Person, Problem
from bot.core.request_ids import LONGEST_REQUEST, decode
from bot.core.requests import Explain, Search
from bot.core.shapes import Timing, parse_spec
from bot.core.shown import BoardInfo, Entry
from bot.core.text import length, one_line
from bot.features.code.code_reply import code_reply
from bot.features.code.describe import contrast, describe_file, describe_submission
from bot.features.code.explain_reply import explain_reply
from bot.features.code.submission_reply import submission_reply
from bot.features.code.value import Explanation, Namesake, Part
from bot.features.compare.describe import describe_climb
from bot.features.compare.reply import compare_reply
from bot.features.compare.story_reply import story_reply
from bot.features.compare.value import CodeChange
from bot.features.search import reply as search
from bot.features.search.answers import matching_entry
from bot.features.search.value import SearchPage
from bot.features.techniques import reply as techniques
from bot.features.techniques.answers import board_techniques
from bot.kernels import (
    TECHNIQUES,
    Analysis,
    Changes,
    ConstantChange,
    Evidence,
    Extent,
    Hunk,
    Kernel,
    Notes,
    Reading,
    Step,
)
from bot.render.missing import ShapeTimes
from bot.render.phrases import origin_labels, stale_label
from bot.render.reply import MOST_OPTIONS, Menu
from bot.services.findings import HITS_PER_PAGE, TAGS, CodeQuery, Completeness, Entrant, Hit, TagTally
from bot.services.lineage import Lineage, Relative
from tests.builders import Sent, snapshot_of
from tests.sample_comparison import comparison_of
from tests.strategies import texts
from tests.world import PAST, day


def every_reply(name, identifier, line, typed):
    problem = Problem(LARGEST_ID, name, PAST, (name,), origin=Origin.IMPORTED)
    people = [Person(str(10**20 + n), name) for n in range(30)]
    sent = [Sent(people[0], 1 / (n + 1), day(n), name) for n in range(10)]
    sent += [Sent(who, 2.0 + n, day(n), name) for n, who in enumerate(people[1:])]
    snapshot = snapshot_of(sent, problem, LARGEST_ID - 100)
    results, now = snapshot.results[problem.id], day(900)
    (board,) = results.boards
    first, second = (snapshot.submission(LARGEST_ID - 100 + n) for n in (0, 1))

    kernels = tuple(Kernel(identifier, "cuda", 1 + n // 2, 90_000, n % 3 > 0) for n in range(60))
    evidence = tuple(Evidence(tag, 10_000 + n // 2, line) for n, tag in enumerate(TECHNIQUES))
    analysis = Analysis(
        Reading.READ, 99_999, ("cuda", "triton"), kernels, kernels[1], ("cuBLASLt",), evidence, "r" * 160
    )
    steps = tuple(Step(identifier, n, line, kernel, is_conditional=True) for n, kernel in enumerate(kernels[:40]))
    analysis = replace(analysis, steps=steps, notes=Notes(f"{line}\n{typed}\n" * 12, 1))
    names, tags = (identifier,) * 30, tuple(TECHNIQUES)
    hunks = (Hunk(identifier, True, 1, (f"+{one_line(line)[:90]}",) * 30),) * 3
    constants = (ConstantChange(identifier, line, line),) * 30
    changes = Changes(Extent.CODE, ("hip",), ("cuda",), tags, tags, names, names, names, constants, names, hunks)
    shapes = ShapeTimes([Timing(parse_spec(f"k: {n}; {name}: 1"), 1e-6 * (n + 1), 1e-9) for n in range(25)])
    incomplete = Completeness(100_000, 50_000, 10, is_stalled=True)
    places = board.ranking().places()
    entrants = [Entrant(place, frozenset(TAGS) if n % 9 else None) for n, place in enumerate(places)]
    census = TagTally(entrants, dict.fromkeys(TAGS, places[0].attempt), incomplete)
    source = f"{line[:300]}\n".encode() * 40

    file = Code(LARGEST_ID, source, False, True, None, name, (first.id, second.id, first.id + 2))
    shown = replace(describe_file(file, source, snapshot, now), analysis=analysis)
    for at in (0, 20):
        yield code_reply(replace(shown, line=at))
    yield code_reply(replace(shown, namesake=Namesake(LARGEST_ID), upload_limit=1))
    attempt = first.attempts[0]
    details = describe_submission(first, results, attempt, now, shapes=shapes, code_id=LARGEST_ID)
    yield submission_reply(details)
    change = CodeChange(unified_diff(b"", source, "a", "b"), changes)
    yield compare_reply(comparison_of(first, second, results, shapes, change, now))
    climb = describe_climb(board, board.bests_of(people[0]))
    yield story_reply(replace(climb, gains=tuple(replace(gain, changes=changes) for gain in climb.gains)))
    apart = contrast(analysis, first, census)
    links = (WriteUp(title="t" * 90, url=f"https://example.org/{'u' * 90}", author="a" * 30, problems=()),) * 5
    explained = Explanation(
        Explain(first.id), details.submission, name, True, LARGEST_ID, analysis, apart, "w" * 170, links
    )
    relative = Relative(BoardInfo(replace(problem, id=1), name, 9), Entry.of(attempt, problem), 1, 0.5, is_same=True)
    later = tuple(replace(relative, entry=replace(relative.entry, submission_id=n)) for n in range(100))
    explained = replace(explained, lineage=Lineage(relative, later, completeness=incomplete))
    for part in Part:
        reply = explain_reply(replace(explained, request=Explain(first.id, part=part)))
        yield replace(reply, value=part)
    yield techniques.techniques_reply(board_techniques(board, results.boards, census))
    for query in (CodeQuery(text=typed), CodeQuery(tags=("tma",))):
        hits = [Hit(board, place.attempt, n, analysis, n, line) for n, place in enumerate(places[:HITS_PER_PAGE])]
        request = Search(query.text or query.tag, within=1 / 0.3, sort="earliest")
        matches = tuple(map(matching_entry, hits))
        yield search.search_reply(SearchPage(request, query, None, None, matches, 10**6, incomplete))


@given(texts, texts, texts, texts.map(lambda text: one_line(text[:200])))
@settings(max_examples=40, phases=[Phase.generate])  # shrinking such texts takes minutes
def test_every_reply_about_code_holds(name, identifier, line, typed):
    for reply in every_reply(name, identifier, line, typed):
        labelled = reply.labelled(stale_label(PAST), *origin_labels({Origin.IMPORTED}))
        assert length(labelled.text) <= (1300 if reply.value is Part.OVERVIEW else 2000)
        assert length(reply.embed) <= 4096
        text = f"{labelled.text}\n{reply.embed}"
        assert [block for block in reply.blocks if block not in text] == []

        fences = re.findall(r"^.*```.*$", text, re.MULTILINE)
        assert all(re.fullmatch("```(py|cpp|diff|txt)?", fence) for fence in fences[::2])
        assert fences[1::2] == ["```"] * (len(fences) - len(fences) // 2)
        prose = re.sub(r"^```\w*\n.*?\n```$", "", text, flags=re.DOTALL | re.MULTILINE)
        assert not re.search(r"@everyone|<@|<t:1>|https://b|`", re.sub(r"\\.|`[^`\n]+`", "", prose))

        for row in reply.controls:
            requests = [control.request for control in (row.options[:MOST_OPTIONS] if isinstance(row, Menu) else row)]
            assert all(len(request.encode()) <= LONGEST_REQUEST for request in requests)
            assert [decode(request.encode(), labelled.text) for request in requests] == requests
            assert not isinstance(row, Menu) or len(set(requests)) == len(requests)
