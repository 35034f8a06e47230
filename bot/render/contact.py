"""How to reach the bot's host, and where their privacy policy is."""

import re
from typing import Protocol
from urllib.parse import quote

from bot.core.text import one_line
from bot.render.reply import Reply

_ADDRESS = re.compile(r"https?://\S+")


class HostDetails(Protocol):
    """The part of the settings that says how to reach the host."""

    @property
    def privacy_url(self) -> str | None: ...
    @property
    def contact(self) -> str | None: ...


def contact_line(privacy_url: str | None, contact: str | None) -> str:
    """One line of markdown, or nothing if the host has set neither."""
    parts = []
    if privacy_url:
        parts.append(f"[Privacy policy]({_link_target(privacy_url)})")
    if contact and _ADDRESS.fullmatch(contact):
        parts.append(f"[Contact the host]({_link_target(contact)})")
    elif contact:
        # As code, since escaping an email address would hide a character in it that spoils a copy.
        shown = one_line(contact).replace("`", "'")
        parts.append(f"Contact the host: `{shown}`")
    return " · ".join(parts)


def with_contact(reply: Reply, settings: HostDetails) -> Reply:
    line = contact_line(settings.privacy_url, settings.contact)
    return reply.labelled(line) if line else reply


def _link_target(url: str) -> str:
    """In angle brackets, so that Discord adds no preview."""
    escaped = quote(url, safe=":/?#[]@!$&'*+,;=%")
    return f"<{escaped}>"
