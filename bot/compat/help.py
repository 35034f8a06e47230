"""The first release's /help."""

from bot.core.usage import Topic
from bot.features.help.answers import help_lines
from bot.features.help.examples import Examples
from bot.features.help.reply import RULE_PAGE, topic_page
from bot.render.reply import Reply


def help_page() -> Reply:
    """All in one, with words in capitals where the examples would have values."""
    lines = help_lines(Examples())
    pages = [topic_page(topic, [line for line in lines if line.topic is topic]) for topic in Topic]
    return Reply([block for page in (*pages, RULE_PAGE) for block in page], boxed=True)
