"""Replies to /link and /unlink."""

from bot.core.text import bold_name
from bot.features.links.value import OwnLink
from bot.render.reply import Reply, small

_REMOVED = "Your link is removed. `me` means your Discord account again, in any group that you joined too."


def link_reply(link: OwnLink) -> Reply:
    """Says who `me` means, and what a link does not do."""
    if link.person is None:
        return Reply([_REMOVED], value=link)
    remarks = small(
        "A link is not verified, so it never shows you code or anything else private",
        "A server sees it only if you `/group join` there from now on",
        "`/unlink` removes it",
    )
    return Reply([f"For you, `me` now means {bold_name(link.person)}.", remarks], value=link)
