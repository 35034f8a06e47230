"""What is shipped: the wheel, a git URL, and the container files as far as they can be checked with no engine."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
import yaml

from bot.config import NAMES
from tests.helpers import ROOT, cli

SHIPPED = ("bot", "cogs", "sql", "pyproject.toml", "README.md")


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def checkout(tmp_path):
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / "checkout" / name)
    return tmp_path / "checkout"


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_installed_outside_the_checkout_it_runs(tmp_path, checkout, source):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", checkout)
        (package,) = checkout.glob("dist/*.whl")
    else:
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
            run("git", *command, cwd=checkout)
        package = f"git+{checkout.as_uri()}"
    # Dependencies are borrowed from this environment. Its .pth files are not read, so the checkout is not.
    venv.create(tmp_path / "env")
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    run(tmp_path / "env/bin/python", "-m", "pip", "install", *options, package)
    shutil.rmtree(checkout)

    outcome = await cli(tmp_path, "ask", "/progress gau.nernst 595", program=tmp_path / "env/bin/kernelrank")

    assert "Saved kernelrank-files/chart.png" in outcome.out, outcome.err
    assert run(tmp_path / "env/bin/python", "-c", "import bot; print(bot.__file__)", cwd=tmp_path).startswith(
        str(packages)
    )
    page = "bot/cli/preview/static"
    assert {file.name for file in (packages / page).iterdir()} == {file.name for file in (ROOT / page).iterdir()}


@pytest.mark.parametrize(
    ("missing", "arguments", "extra"),
    [("pyarrow", ["import", "nvfp4"], "dataset"), ("simcord", ["preview"], "preview")],
)
async def test_a_missing_extra_says_what_to_install(tmp_path, missing, arguments, extra):
    program = f"import sys; sys.modules['{missing}'] = None; from bot.cli import main; sys.exit(main())"
    outcome = await cli(tmp_path, "-c", program, *arguments, program=sys.executable)
    assert outcome.status == 1
    assert outcome.err.endswith(f"pip install '.[{extra}]'\n")


def test_the_image_has_what_the_package_needs_and_no_root():
    dockerfile = (ROOT / "Dockerfile").read_text()
    copied = {
        name for line in re.findall(r"^COPY (?:--\S+ )*(.*) \S+$", dockerfile, re.MULTILINE) for name in line.split()
    }
    assert copied == {*SHIPPED, "requirements.lock"}
    assert re.findall(r"^USER (\S+)", dockerfile, re.MULTILINE) == ["kernelrank"]


def test_compose_wires_the_bot_to_its_state():
    compose = yaml.safe_load((ROOT / "compose.yaml").read_text())
    bot, database = compose["services"]["bot"], compose["services"]["postgres"]
    assert set(bot["environment"]) <= set(NAMES)
    assert "@postgres/" in bot["environment"]["KERNELRANK_STATE_URL"]
    assert bot["environment"]["KERNELRANK_HEALTH_PORT"] in " ".join(bot["healthcheck"]["test"])
    assert bot["restart"] == database["restart"] == "unless-stopped"
    assert database["volumes"][0].partition(":")[0] in compose["volumes"]
