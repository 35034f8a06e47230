"""/help"""

from bot.render.reply import Reply

_COMMANDS = {
    "Rankings": (
        ("/top 595", "The ranking. Add `at:3d ago` to go back in time, or `around:me` to find yourself."),
        ("/progress gau.nernst 595", "One person's climb, as a chart. Add `vs:` for up to four rivals."),
        ("/records 595", "Every record, and who held first place longest."),
        ("/profile gau.nernst", "Someone's place on every board."),
    ),
    "Kernels": (
        ("/code 79741", "A kernel's source, by code id, once its competition has ended."),
        ("/submission 80563", "One submission's times, shape by shape. Give an id, or type a name and pick."),
        ("/compare 80457 80506", "What changed between two submissions, in speed and in code. Pick them the same way."),
    ),
    "Problems": (
        ("/problems", "Every problem, running ones first."),
        ("/problem gemv", "The task, its shapes, its leaders and starter code."),
        ("/stats 595", "How many submissions, people and runs."),
        ("/export 595", "The results as CSV."),
    ),
    "Following": (
        ("/watch add 595", "Announce changes in this channel. Also `/watch list` and `/watch remove`."),
        ("/watch me", "A DM when you are overtaken, on or off."),
        ("/link gau.nernst", "Say who `me` is, if you compete under a GitHub or Google login. `/unlink` undoes it."),
    ),
}
_RULE = (
    "A submission counts on a GPU if its public run passed with a score, its secret leaderboard run passed, "
    "no secret run failed and it was not disqualified. "
    "Each person is ranked by their fastest, ties share a rank, and late entries count but are marked."
)


def help_page() -> Reply:
    blocks = []
    for heading, commands in _COMMANDS.items():
        blocks += [f"### {heading}", *(f"- **`{example}`** {text}" for example, text in commands)]
    footer = "Add `private:True` to any command, as in `/help private:True`, and only you see the reply."
    return Reply([*blocks, "### The ranking rule", _RULE, "### Only for you", footer], boxed=True)
