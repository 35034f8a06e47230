from hypothesis import example, given
from hypothesis import strategies as st

from bot.core import requests as r
from bot.core.model import LARGEST_ID, short_key
from bot.core.request_ids import Request, decode
from bot.core.text import length, one_line, plain

# Messages that are already sent hold these strings.
SENT = {
    "ShowCodeOf:80563": r.ShowCodeOf(80563),
    "ShowLine:79741:46": r.ShowLine(79741, 46),
    "Explain:7:g:1": r.Explain(7, "g"),
    "Story:595:g:p": r.Story(595, "g", "p"),
    "Techniques:595:g": r.Techniques(595, "g"),
    "Search:cute%3A%3Agemm %7C 5%25:595:g:1.5:shortest:2": r.Search("cute::gemm | 5%", 595, "g", 1.5, "shortest", 2),
}


def test_the_stored_form_of_every_request():
    assert {text: decode(text) for text in SENT} == SENT
    assert [request.encode() for request in SENT.values()] == list(SENT)
    kinds = {kind for kind in Request.__subclasses__() if kind.__module__ == r.__name__}
    assert {type(request) for request in SENT.values()} == kinds


@given(st.text(st.sampled_from("a :|%~1.\\`@*南🚀") | st.characters(), max_size=200).map(one_line))
@example("%~3.abc")
@example("\\:" * 100)
def test_any_text_fits_a_control_and_comes_back(query):
    request = r.Search(query, LARGEST_ID, short_key("B200"), 1 / 3, "shortest", 10**6)
    assert length(f"show44|{request.encode()}") <= 100
    assert decode(request.encode(), f"### Search: {plain(query, 1000)}\nrows") == request


def test_long_text_that_the_message_does_not_show_is_no_request():
    assert decode(r.Search("x" * 200).encode(), "y" * 300) is None
