"""Whatever was written against the first release still imports, and can be called as it was."""

import inspect
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.helpers import ROOT

LINES = Path(__file__).with_name("released_names.txt").read_text().splitlines()[1:]


def lost(line):
    name, *arguments = line.split()
    try:
        value = resolve_name(name)
    except (ImportError, AttributeError):
        return [name]
    taken = inspect.signature(value).parameters if arguments else {}
    return [f"{name}({argument}=)" for argument in arguments if argument not in taken]


def test_every_released_name_is_there_with_its_arguments():
    assert len(LINES) > 400
    assert [name for line in LINES for name in lost(line)] == []


def test_a_name_that_was_never_released_is_still_missing():
    assert lost("bot.render.top:bottom") == ["bot.render.top:bottom"]
    with pytest.raises(ModuleNotFoundError):
        import bot.render.bottom  # noqa: F401


@pytest.mark.parametrize("statement", ["from cogs.visit import Visit", "from bot.render import top; top.top"])
def test_an_old_module_can_be_the_first_import(statement):
    assert subprocess.run([sys.executable, "-c", statement], cwd=ROOT, check=False).returncode == 0
