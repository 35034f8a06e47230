import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.core import requests as r
from bot.core.model import LARGEST_ID, short_key
from bot.core.text import length, one_line, plain

KEY = short_key("B200")

# Messages that are already sent hold these strings.
SENT = {
    "Top:595:g:1:1764399540000000:p:2": r.Top(595, "g", True, 1764399540000000, "p", 2),
    "Progress:595:g:p:a,b:3": r.Progress(595, "g", "p", "a,b", 3),
    "Top:595:g:0:0::1:1764399540000000:1": r.Top(595, "g", page=1, since=1764399540000000, group=True),
    "Progress:595:g:p::1:1764399540": r.Progress(595, "g", "p", since=1764399540),
    "Records:595:g:2": r.Records(595, "g", 2),
    "Records:595:g:1:1764399540": r.Records(595, "g", since=1764399540),
    "Profile:p:1": r.Profile("p"),
    "Problems:2": r.Problems(2),
    "About:595": r.About(595),
    "ProblemFile:595:reference": r.ProblemFile(595, r.REFERENCE),
    "ShowCode:79741": r.ShowCode(79741),
    "FindCode:79741": r.FindCode(79741),
    "ShowSubmission:7:": r.ShowSubmission(7),
    "Compare:1:2:g:1": r.Compare(1, 2, "g", climb=True),
    "ShowCodeOf:80563": r.ShowCodeOf(80563),
    "ShowLine:79741:46": r.ShowLine(79741, 46),
    "Explain:7:g:1": r.Explain(7, "g"),
    "Explain:7:g:2:ideas": r.Explain(7, "g", 2, "ideas"),
    "ShowCode:79741:7:g": r.ShowCode(79741, 7, "g"),
    "ShowCodeOf:7:g": r.ShowCodeOf(7, "g"),
    "ShowLine:79741:46:7:g:tl.dot": r.ShowLine(79741, 46, 7, "g", "tl.dot"),
    "Story:595:g:p": r.Story(595, "g", "p"),
    "Techniques:595:g": r.Techniques(595, "g"),
    "Next:595:g": r.Next(595, "g"),
    "IdeaExample:1:g:tma": r.IdeaExample(1, "g", "tma"),
    "Spread:595:g:tma": r.Spread(595, "g", "tma"),
    "Search:cute%3A%3Agemm %7C 5%25:595:g:1.5:shortest:2": r.Search("cute::gemm | 5%", 595, "g", 1.5, "shortest", 2),
    "Standings:c:0:p:1:2:4": r.Standings("c", 0, "p", True, 2, 4),
    "Standings:c:0:p:1:2:0:method": r.Standings("c", 0, "p", True, 2, 0, "method"),
    "Recap:c:595:1": r.Recap("c", 595, True),
    "ShowShapes:595:g:p:2:1": r.ShowShapes(595, "g", "p", 2, True),
    "ShowShapes:595:g:p:2": r.ShowShapes(595, "g", "p", 2),
    "Submissions:p:595:2": r.Submissions("p", 595, 2),
    "GroupList:2": r.GroupList(2),
    "Help": r.Help(),
    "Help:rule": r.Help("rule"),
    "ShowMyData": r.ShowMyData(),
    "AskToDeleteMyData": r.AskToDeleteMyData(),
    "DeleteMyData:4004": r.DeleteMyData(4004),
}


def test_the_stored_form_of_every_request():
    assert {text: r.decode(text) for text in SENT} == SENT
    assert [r.decode(request.encode()) for request in SENT.values()] == list(SENT.values())
    assert all(request.encode().startswith(text) for text, request in SENT.items())
    assert {type(request) for request in SENT.values()} == {
        kind for kind in r.Request.__subclasses__() if kind.__module__ == r.__name__
    }
    assert KEY == "_TokP-Mx"


def test_the_longest_fit_a_custom_id():
    longest = (
        r.Top(LARGEST_ID, KEY, True, 10**17, KEY, 10**6, 10**17, True),
        r.Progress(LARGEST_ID, KEY, KEY, ",".join([KEY] * 4), 10**6, 10**10 - 1),
    )
    assert max(len(f"show44|{request.encode()}") for request in longest) <= 100


@pytest.mark.parametrize("text", ["", "Request", "Top", "Top:x:g", "os.system:1"])
def test_anything_else_is_no_request(text):
    assert r.decode(text) is None


@given(st.text(st.sampled_from("a :|%~1.\\`@*南🚀") | st.characters(), max_size=200).map(one_line))
@example("%~3.abc")
@example("\\:" * 100)
def test_any_text_fits_a_control_and_comes_back(query):
    request = r.Search(query, LARGEST_ID, short_key("B200"), 1 / 3, "shortest", 10**6)
    assert length(f"show44|{request.encode()}") <= 100
    assert r.decode(request.encode(), f"### Search: {plain(query, 1000)}\nrows") == request


def test_long_text_that_the_message_does_not_show_is_no_request():
    assert r.decode(r.Search("x" * 200).encode(), "y" * 300) is None
