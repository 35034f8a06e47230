"""The reply to /help."""

from itertools import groupby

from bot.features.help.value import HelpPage
from bot.render.contact import with_contact
from bot.render.reply import Reply

_RULE = (
    "A submission counts on a GPU if its public run passed with a score, its secret leaderboard run passed, "
    "no secret run failed and it was not flagged. "
    "Each person is ranked by their fastest, and ties share a rank. "
    "Late entries count and are marked, but the winner is whoever led at the deadline."
)
_PRIVATE = "Add `private:True` to any other command, as in `/help private:True`, and only you see the reply."


def help_reply(page: HelpPage) -> Reply:
    blocks = []
    for topic, lines in groupby(page.lines, key=lambda line: line.topic):
        blocks.append(f"### {topic}")
        blocks += [f"- **`{line.example}`** {line.description}" for line in lines]
    blocks += ["### The ranking rule", _RULE, "### Only for you", _PRIVATE]
    return with_contact(Reply(blocks, boxed=True), page)
