from bot.cli.terminal import as_terminal_text


def test_markup_goes_and_code_and_times_stay():
    markdown = "### **a\\_b** `x[i] * y` <t:1764399540:d> <t:1764399540:t>, <t:1764399540:f>"
    assert as_terminal_text(markdown) == "a_b `x[i] * y` 2025-11-29 06:59 UTC, 2025-11-29 06:59 UTC"


def test_a_time_in_brackets_is_no_link():
    markdown = "Ended (<t:1764399540:f>), see [here](<https://site.example>)"
    assert as_terminal_text(markdown) == "Ended (2025-11-29 06:59 UTC), see here (https://site.example)"


def test_an_underlined_heading_loses_its_marks_and_a_name_keeps_its_underscores():
    assert as_terminal_text("__nvfp4\\_gemv · B200__\n\\_\\_a `__shared__`") == "nvfp4_gemv · B200\n__a `__shared__`"
