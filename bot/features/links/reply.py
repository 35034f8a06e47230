"""Replies to /link and /unlink."""

from bot.core.text import bold_name
from bot.features.links.value import OwnLink
from bot.render.reply import Reply, small

_LIMITS = (
    "A link is not verified, so it never shows you code or anything else private. "
    "A server's group keeps you as you were, until you `/group join` there again."
)


def link_reply(link: OwnLink) -> Reply:
    """Says who `me` means and meant, and what a link does not do."""
    if link.person is None:
        to_whom = f" to {bold_name(link.before)}" if link.before else ""
        meaning = "`me` means your Discord account again, in any group that you joined too."
        return Reply([f"Your link{to_whom} is removed. {meaning}"], value=link)
    if link.before == link.person:
        opening = f"Nothing changed: for you, `me` already means {bold_name(link.person)}."
    elif link.before:
        opening = f"For you, `me` now means {bold_name(link.person)}, in place of {bold_name(link.before)}."
    else:
        opening = f"For you, `me` now means {bold_name(link.person)}."
    return Reply(
        [opening, _LIMITS, small("`/profile me` shows their places", "`/unlink` removes the link")], value=link
    )
