from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.competitions import competitions
from bot.core.errors import Mistake
from bot.core.model import Person, Problem
from bot.core.words.reader import MOST_WORDS, read
from bot.core.words.terms import Wants
from bot.core.words.vocabulary import Kind, Vocabulary
from tests.builders import Sent, snapshot_of
from tests.world import PAST, START

PERSON, PROBLEM, COMPETITION, GPU, ID, PLACE, ALL, VS = Kind
NAMES = ("gau.nernst", "s.am._", "Jo March", "Jo", "March", "007", "Doe, John", "L4", "vs", "moe")
PROGRESS = Wants((PERSON, PROBLEM, GPU, VS), most=5)
TOP = Wants((PROBLEM, COMPETITION, GPU, PERSON))
STANDINGS = Wants((COMPETITION, PERSON))
EXPLAIN = Wants((ID, PLACE, PERSON, PROBLEM, GPU))
COMPARE = Wants((*EXPLAIN.kinds, VS), most=2)
WATCH = Wants((PROBLEM, ALL))


def _vocabulary():
    sent = [Sent(Person(f"u{number}", name), 1e-5, START) for number, name in enumerate(NAMES)]
    snapshot = snapshot_of(sent * 60)  # so that 559 and 595 are submission ids too
    others = [Problem(496, "trimul", PAST, ("H100", "L4")), Problem(430, "amd-mixture-of-experts", PAST)]
    for problem in (*others, Problem(539, "histogram_v2", PAST)):
        snapshot = replace(snapshot, results={**snapshot_of([], problem).results, **snapshot.results})
    return Vocabulary(snapshot, competitions())


VOCABULARY = _vocabulary()


def terms(line, wants):
    return [(term.kind, term.text) for term in read(line, wants, VOCABULARY).terms]


@pytest.mark.parametrize(
    ("line", "wants", "kinds"),
    [
        ("595|gau.nernst|vs|s.am._", PROGRESS, [PROBLEM, PERSON, VS, PERSON]),
        ("Jo March|nvfp4 gemv|b200", PROGRESS, [PERSON, PROBLEM, GPU]),
        ("007|595", PROGRESS, [PERSON, PROBLEM]),
        ("Doe, John|595", PROGRESS, [PERSON, PROBLEM]),
        ("vs", PROGRESS, [PERSON]),
        ("@vs|vs|<@12>", PROGRESS, [PERSON, VS, PERSON]),
        ("595 · nvfp4_gemv · running|me", TOP, [PROBLEM, PERSON]),
        ("595|Jo · 1,060 submissions · id u3", PROGRESS, [PROBLEM, PERSON]),
        ("trimul|H100", TOP, [PROBLEM, GPU]),
        ("nvfp4|me", TOP, [COMPETITION, PERSON]),
        ("moe|496", TOP, [PERSON, PROBLEM]),
        ("trimul|Jo", STANDINGS, [COMPETITION, PERSON]),
        ("AMD 2026 · running|Jo", STANDINGS, [COMPETITION, PERSON]),
        ("#1", EXPLAIN, [ID]),
        ("#1|gemv", EXPLAIN, [PLACE, PROBLEM]),
        ("595|#1", EXPLAIN, [PROBLEM, PLACE]),
        ("007|595", EXPLAIN, [PERSON, PROBLEM]),
        ("12|595", COMPARE, [ID, ID]),
        ("#1|#2", COMPARE, [ID, ID]),
        ("#1|vs|#2|595", COMPARE, [PLACE, VS, PLACE, PROBLEM]),
        ("12|Jo", COMPARE, [ID, PERSON]),
        ("1 · 10.000 µs · Jo March · nvfp4_gemv · B200|2 · failed · Jo · nvfp4_gemv", COMPARE, [ID, ID]),
        ("ALL", WATCH, [ALL]),
    ],
)
def test_lines(line, wants, kinds):
    assert terms(line.replace("|", " "), wants) == list(zip(kinds, line.split("|"), strict=True))


def test_commas_and_quotes_part_names():
    for line in ("Jo, March", '"Jo" March', "“Jo” “March”"):
        assert terms(line, PROGRESS) == [(PERSON, "Jo"), (PERSON, "March")]


def test_whoever_follows_vs_is_a_rival():
    words = read("595 vs Jo, 007", PROGRESS, VOCABULARY)
    assert (words.person, words.rivals) == (None, ["Jo", "007"])


@pytest.mark.parametrize(
    ("line", "wants", "message"),
    [
        ("559 gau.nernst", PROGRESS, r'No problem matches "559". Did you mean **nvfp4\_gemv** (595)'),
        ("559 gau.nernst", EXPLAIN, r'No problem matches "559". Did you mean **nvfp4\_gemv** (595)'),
        ("595 gau.nerst", PROGRESS, 'No competitor is called "gau.nerst". Did you mean **gau.nernst**'),
        ("Jo gemvv", PROGRESS, 'No problem matches "gemvv"'),
        ("trimul H10", TOP, '**trimul** has no board on "H10". Try H100, L4.'),
        ("595 xyzzy", TOP, '"xyzzy" is no GPU or competitor that I know.'),
        ("595 496", TOP, '"496" is one too many: the command already has "595".'),
        ("all 595", WATCH, '"595" is one too many'),
        ("595 xyzzy", WATCH, 'This command has no use for "xyzzy".'),
        (",", WATCH, 'No problem matches ","'),
        ("trimul L4", TOP, '"L4" could be two things. Which one?\n- The '),
        ("moe Jo", PROGRESS, "The problem: write **430**"),
        ("x " * (MOST_WORDS + 1), TOP, f"the limit is {MOST_WORDS}"),
    ],
)
def test_the_word_at_fault_is_named(line, wants, message):
    with pytest.raises(Mistake) as raised:
        terms(line, wants)
    assert message in str(raised.value)


PEOPLE = st.lists(st.sampled_from(["gau.nernst", "Jo March", "007", "Doe, John", "me", "@L4"]), unique=True, max_size=5)
PROBLEMS = st.sampled_from(["595", "#595", "gemv", "NVFP4 gemv", "trimul", "595 · nvfp4_gemv"])


@st.composite
def lines(draw):
    parts = [*((PERSON, name) for name in draw(PEOPLE)), (PROBLEM, draw(PROBLEMS))]
    return draw(st.permutations([*parts, *draw(st.sampled_from([[], [(GPU, "h100")]]))]))


@given(lines())
def test_order_does_not_matter(parts):
    assert terms(" ".join(text for _, text in parts), PROGRESS) == parts


@given(lines(), st.integers(0, 7))
def test_a_stray_word_is_blamed_wherever_it_stands(parts, position):
    texts = [text for _, text in parts]
    texts.insert(position, "xyzzy")
    with pytest.raises(Mistake, match='"xyzzy"'):
        terms(" ".join(texts), PROGRESS)


@given(
    st.lists(st.sampled_from([*NAMES, "595", "#1", "12", "gemv", "nvfp4", "B200", "all", "me", "?", ","]), max_size=6),
    st.sampled_from([PROGRESS, TOP, STANDINGS, EXPLAIN, COMPARE, WATCH]),
)
def test_no_word_is_dropped(parts, wants):
    line = " ".join(parts)
    try:
        found = terms(line, wants)
    except Mistake:
        return
    assert " ".join(text for _, text in found).replace(",", " ").split() == line.replace(",", " ").split()
    assert all(kind in wants.kinds for kind, _ in found)


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("gau.nernst", "gau.nernst"),
        *((name, f"@{name}") for name in ("gemv", "nvfp4", "b200", "All", "vs.")),
        ("u1", "@u1"),  # someone else's user id
        *((name, "u0") for name in ("me", "twin", "Jo March", "595")),
    ],
)
def test_the_word_for_a_person_is_read_as_them_and_as_nothing_else(name, word):
    person = Person("u0", name)
    snapshot = snapshot_of([Sent(each, 1e-5, START) for each in (person, Person("u1", "twin"))])
    vocabulary = Vocabulary(snapshot, competitions())

    assert vocabulary.word_for(person) == word
    words = read(f"595 B200 {word}", Wants((PERSON, PROBLEM, COMPETITION, GPU, ALL, VS)), vocabulary)
    assert snapshot.people.find(words.person) == person
