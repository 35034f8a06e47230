"""Every row of the list of subcommands, whatever is added to it."""

import sys

import pytest

from bot.cli import SUBCOMMANDS
from tests.helpers import cli

EXTRAS = ("pyarrow", "huggingface_hub", "tqdm", "simcord")


async def run_without(modules, folder, *arguments):
    program = f"import sys; sys.modules.update(dict.fromkeys({modules})); from bot.cli import main; sys.exit(main())"
    return await cli(folder, "-c", program, *arguments, program=sys.executable)


@pytest.mark.parametrize("name", SUBCOMMANDS)
async def test_each_gives_its_help_with_no_extra_installed(tmp_path, name):
    outcome = await run_without(EXTRAS, tmp_path, name, "--help")
    assert outcome.status == 0, outcome.err
    assert outcome.out.startswith(f"usage: kernelrank {name} ")


async def test_listing_them_imports_nothing_heavy(tmp_path):
    outcome = await run_without((*EXTRAS, "discord", "matplotlib"), tmp_path, "--help")
    assert outcome.status == 0, outcome.err
    assert "{" + ",".join(SUBCOMMANDS) + "}" in outcome.out
