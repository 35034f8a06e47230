"""The tests' Discord treats a typed line as a client does, and no more kindly."""

import pytest

from tests.loopback_discord import LoopbackDiscord

TEXT, PRIVATE = {"name": "text", "type": 3}, {"name": "private", "type": 5}
PAGE = {"name": "page", "type": 4, "min_value": 1}
REQUIRED = TEXT | {"required": True}


@pytest.fixture
def client():
    client = LoopbackDiscord()
    client.commands = [
        {"name": "one", "type": 1, "options": [REQUIRED, PAGE, PRIVATE]},
        {"name": "two", "type": 1, "options": [REQUIRED, REQUIRED | {"name": "more"}]},
        {"name": "only", "type": 1, "options": [TEXT]},
        {"name": "nested", "type": 1, "options": [{"name": "none", "type": 1, "options": [TEXT, PRIVATE]}]},
    ]
    return client


@pytest.mark.parametrize(
    ("line", "sent"),
    [
        ('/one a "b" c::d', ("one", {"text": 'a "b" c::d'})),
        ("/one a b page:2 private:False", ("one", {"text": "a b", "page": 2, "private": False})),
        ("/only a b", ("only", {"text": "a b"})),
        ("/nested none text:a b", ("nested none", {"text": "a b"})),
    ],
)
def test_what_is_sent(client, line, sent):
    assert client.options_sent(line) == sent


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("/nested none a", "drops 'a'"),
        ("/one a text:b", "drops 'a'"),
        ("/one", "asks for"),
        ("/two a b", "asks for"),
        ("/one a page:0", "refuses"),
        ("/nested", "no such command"),
        ("/three", "no such command"),
    ],
)
def test_what_is_not_sent_as_typed(client, line, reason):
    with pytest.raises(ValueError, match=reason):
        client.options_sent(line)
