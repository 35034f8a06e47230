"""The first release's /help."""

from bot.features.help.answers import help_lines
from bot.features.help.examples import Examples
from bot.features.help.reply import help_reply
from bot.features.help.value import HelpPage
from bot.render.reply import Reply


def help_page() -> Reply:
    """With words in capitals where the examples would have values."""
    return help_reply(HelpPage(help_lines(Examples())))
