"""Reads the page that is attached to a recap."""

import re
from html import unescape


def page_of(reply):
    (page,) = reply.files.values()
    return page.decode()


def text_of(reply):
    body = page_of(reply).partition("<body>")[2].replace("&nbsp;", " ")
    return unescape(re.sub(r"<[^>]+>", "", re.sub(r"</t[dh]>", " ", body)))
