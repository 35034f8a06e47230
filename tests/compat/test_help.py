from bot.render.help import help_page


def test_the_page_needs_no_data():
    assert "`/top PROBLEM`" in help_page().embed
