"""Gathers every feature's lines, and fills their examples in."""

from dataclasses import asdict

from bot.core.requests import Help
from bot.core.usage import Topic, Usage
from bot.features.help.examples import Examples, examples_from
from bot.features.help.reply import help_reply
from bot.features.help.value import HelpLine, HelpPage
from bot.services.answers import answers, feature_modules
from bot.services.visit import Visit


@answers(Help, help_reply)
async def look_up(request: Help, visit: Visit) -> HelpPage:
    settings = visit.services.settings
    examples = examples_from(visit.snapshot, visit.now, visit.code.may_be_open)
    return HelpPage(
        help_lines(examples), settings.privacy_url, settings.contact, request.page, typing_examples(examples)
    )


def typing_examples(examples: Examples) -> tuple[str, ...]:
    """One command, with its words in two orders."""
    return f"/progress {examples.user} {examples.problem}", f"/progress {examples.problem} {examples.user}"


def help_lines(examples: Examples) -> tuple[HelpLine, ...]:
    """The `USAGE` of each feature's `usage` module, topic by topic."""
    usages: list[Usage] = [usage for module in feature_modules("usage") for usage in module.USAGE]
    usages.sort(key=lambda usage: (list(Topic).index(usage.topic), usage.position))
    values = asdict(examples)
    return tuple(
        HelpLine(usage.topic, usage.example.format_map(values), usage.description.format_map(values))
        for usage in usages
    )
