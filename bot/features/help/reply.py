"""/help"""

from collections.abc import Collection
from dataclasses import asdict
from datetime import datetime

from bot.core.snapshot import Snapshot
from bot.features.help.examples import Examples, examples_from
from bot.render.reply import Reply

_COMMANDS = {
    "See where you stand": (
        ("/top {problem}", "The ranking, and what your next place takes. Add `me` to find your page."),
        ("/standings {competition}", "A whole competition, over all its problems."),
        ("/profile {user}", "Someone's place on every board. `/profile me` is yours."),
    ),
    "See what moved": (
        ("/top {running} since:1d ago", "Who rose, who fell and who passed you. `at:` goes back in time."),
        ("/progress {user} {problem}", "A climb, as a chart. Add `vs` and rivals, `since:` to zoom in."),
        ("/records {problem}", "Every record, and who held first place longest."),
    ),
    "Get faster": (
        ("/shapes {problem}", "Which shape you lose on, and how far the speed of light is."),
        ("/submissions {user}", "The latest submissions, and at which stage one failed."),
        ("/submission {submission}", "One submission's times, shape by shape. Give an id, or a name and a problem."),
        ("/compare {earlier} {submission}", "What changed between two, in speed and in code."),
    ),
    "Learn from finished competitions": (
        ("/techniques {problem}", "Which techniques the fastest kernels use."),
        ("/explain {submission}", "A submission's kernels and techniques, and what sets it apart."),
        ("/search all {problem} within:2 sort:shortest", "Find code. For `all`, try a technique or any text."),
        ("/code {code}", "A kernel's source, by code id."),
    ),
    "Pick a problem": (
        ("/problems", "Every problem, running ones first."),
        ("/problem {problem}", "The task, its shapes, its winners and starter code."),
        ("/stats {problem}", "How many submissions, people and runs."),
        ("/export {problem}", "The results as CSV."),
    ),
    "Follow along": (
        ("/watch me", "A DM when you are overtaken, on or off."),
        (
            "/watch add {running}",
            "Announce changes here, each or as a `digest:`. Also `/watch list` and `/watch remove {running}`.",
        ),
        ("/link {user}", "Say who `me` is, if you compete under a GitHub or Google login. `/unlink` undoes it."),
    ),
    "Compete within this server": (
        ("/group join", "Then `group:True` narrows `/top`, `/standings` and `/watch`. `/group leave` undoes it."),
        ("/group list", "Who is in it. Managers have `/group add` and `/group remove`."),
    ),
    "Your data": (("/privacy", "What the bot stores about you, and a button to delete it. Always private."),),
}
_RULE = (
    "A submission counts on a GPU if its public run passed with a score, its secret leaderboard run passed, "
    "no secret run failed and it was not flagged. "
    "Each person is ranked by their fastest, and ties share a rank. "
    "Late entries count and are marked, but the winner is whoever led at the deadline."
)
_FIRST = ("/top {problem}", "/progress {user} {problem}", "/code {code}")


def help_page(examples: Examples | None = None) -> Reply:
    values = asdict(examples or Examples())
    blocks = []
    for heading, commands in _COMMANDS.items():
        blocks += [f"### {heading}", *(f"- **`{example}`** {text}".format_map(values) for example, text in commands)]
    footer = "Add `private:True` to any other command, as in `/help private:True`, and only you see the reply."
    return Reply([*blocks, "### The ranking rule", _RULE, "### Only for you", footer], boxed=True)


def first_examples(snapshot: Snapshot, now: datetime, withheld: Collection[int] = ()) -> list[str]:
    """A few commands for a newcomer to the preview, each of which works on this data."""
    missing = asdict(Examples())
    values = asdict(examples_from(snapshot, now, withheld))
    known = [line for line in _FIRST if not any(f"{{{key}}}" in line and values[key] == missing[key] for key in values)]
    return [line.format_map(values) for line in known] or ["/problems"]
