"""The reply to /help: a short first page, and a menu of the others."""

from collections.abc import Sequence

from bot.core.requests import Help
from bot.core.usage import Topic
from bot.features.help.value import HelpLine, HelpPage
from bot.render.contact import with_contact
from bot.render.reply import Menu, Option, Reply

_FIRST = ""
_RULE = "rule"
_TYPING = "typing"

_PURPOSE = (
    "**kernelrank** shows who is fastest in GPU MODE's kernel competitions, how they got there, "
    "and what would gain you a place."
)
RULE_PAGE = (
    "### The ranking rule",
    "Each person is ranked by their fastest entry on a GPU, and ties share a place.",
    "A submission is an entry if:",
    "- its public run passed, with a score;",
    "- its secret leaderboard run passed, and no secret run failed;",
    "- it was not flagged.",
    "Late entries count and are marked, but the winner is whoever led when entries closed.",
)


def help_reply(page: HelpPage) -> Reply:
    """The page that was asked for, or the first if there is no such page."""
    topics: dict[Topic, list[HelpLine]] = {}
    for line in page.lines:
        topics.setdefault(line.topic, []).append(line)

    pages = {_FIRST: _first_page(topics), _RULE: RULE_PAGE, _TYPING: _typing_page(page.typing_examples)}
    rows: list[tuple[str, str, str | None]] = [(_FIRST, "Overview", None)]
    for topic, lines in topics.items():
        pages[topic.name.lower()] = topic_page(topic, lines)
        rows.append((topic.name.lower(), topic, _command_names(lines)))
    rows += [(_RULE, "The ranking rule", "What counts, and who wins"), (_TYPING, "How to type a line", None)]

    shown = page.page if page.page in pages else _FIRST
    options = [
        Option(title, Help(name), description, selected=name == shown and name != _FIRST)
        for name, title, description in rows
    ]
    return with_contact(Reply(pages[shown], [Menu("More help", options)]), page)


def topic_page(topic: Topic, lines: Sequence[HelpLine]) -> Sequence[str]:
    """Each command of a topic, with an example."""
    return [f"### {topic}", *(f"- **`{line.example}`** {line.description}" for line in lines)]


def _first_page(topics: dict[Topic, list[HelpLine]]) -> Sequence[str]:
    starts = [f"- {topic}: `{lines[0].example}`" for topic, lines in topics.items()]
    return [_PURPOSE, *starts, "The menu has every command, the ranking rule, and how to type a line."]


def _typing_page(examples: Sequence[str]) -> Sequence[str]:
    return [
        "### How to type a line",
        "Type the words after the command, in any order. These are the same:",
        *(f"- `{example}`" for example in examples),
        "**A problem** is an id, a name or a short name. Add a GPU if it has several.",
        "**A person** is a name, a mention or `me`.",
        "**A time** is `1d ago`, `2025-11-20` or `deadline`, in UTC.",
        "**Anything else** goes by name, after the words. With `private:True`, as in `/help private:True`, "
        "only you see the reply.",
    ]


def _command_names(lines: Sequence[HelpLine]) -> str:
    return ", ".join(dict.fromkeys(line.example.split()[0] for line in lines))
