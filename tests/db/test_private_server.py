"""The private server, as an ordinary user and as root, after a power cut, and on a full disk."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from bot.core.errors import DiskFull, SetupError
from bot.db.cluster import Cluster
from bot.db.local import data_folder, local_server

IS_ROOT = os.geteuid() == 0
needs_root = pytest.mark.skipif(not IS_ROOT, reason="it takes two accounts")
# Everything is imported before the user changes, since this Python may be in root's home.
PROGRAM = """if True:
    import asyncio, concurrent.futures.thread, encodings.idna, os, pathlib, sys, sql
    from bot.core.errors import SetupError
    from bot.db.local import local_server
    sql.query("db/has_database")
    if os.geteuid() == 0:
        os.setgid(65534); os.setuid(65534)
    async def main():
        async with local_server(pathlib.Path(sys.argv[1])) as server:
            print(await server.has_database("postgres"))
    try:
        asyncio.run(main())
    except SetupError as error:
        print(error)
"""


@pytest.fixture
def folder():
    """An ordinary user's own."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        if IS_ROOT:
            os.chown(name, 65534, 65534)
        yield Path(name)


def start_as_user(home):
    result = subprocess.run([sys.executable, "-c", PROGRAM, home], capture_output=True, text=True, check=False)
    assert result.stderr == ""
    return result.stdout.strip()


def test_any_name_will_do_for_a_home(folder):
    assert start_as_user(folder / "a $HOME \"b\" `touch c` 'd' \\ {folder}") == "True"
    assert len(list(folder.iterdir())) == 1


def test_after_a_power_cut_it_takes_over_and_signals_no_stranger(folder):
    start_as_user(folder)
    data = data_folder(folder)
    with subprocess.Popen(["sleep", "600"], user=65534 if IS_ROOT else None) as stranger:
        try:
            for name in ("postmaster.pid", ".s.PGSQL.5432.lock"):
                (data / name).write_text(f"{stranger.pid}\n{data}\n1700000000\n5432\n.\n\n 1 1\nready   \n")
                shutil.chown(data / name, data.stat().st_uid)
            Cluster(data.parent).stop()
            assert start_as_user(folder) == "True"
            assert stranger.poll() is None
        finally:
            stranger.kill()


@needs_root
@pytest.mark.parametrize("was_used", [False, True])
async def test_root_leaves_a_users_home_alone(folder, was_used):
    if was_used:
        start_as_user(folder / "home")
    with pytest.raises(SetupError, match="Run kernelrank as that user"):
        async with local_server(folder / "home"):
            pass
    assert {path.stat().st_uid for path in (folder, *folder.rglob("*"))} == {65534}


@needs_root
def test_a_home_that_root_has_taken_says_how_to_get_it_back(folder):
    start_as_user(folder)
    shutil.chown(data_folder(folder).parent, 0)
    advice = start_as_user(folder).split("`")[1]
    assert advice == f"sudo chown -R 65534 {folder}"
    subprocess.run(advice.split()[1:], check=True)
    assert start_as_user(folder) == "True"


async def test_a_failed_start_gives_its_cause(tmp_path):
    async with local_server(tmp_path):
        pass
    (data_folder(tmp_path) / "postgresql.auto.conf").write_text("shared_preload_libraries = 'absent'")
    with pytest.raises(SetupError, match=r'failed \(could not access file "absent"'):
        async with local_server(tmp_path):
            pass


@pytest.mark.parametrize("was_used", [False, True])
async def test_a_full_disk_is_named(tmp_path, was_used):
    mount = ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", tmp_path]
    if not IS_ROOT or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("a small disk cannot be mounted")
    try:
        if was_used:
            async with local_server(tmp_path):
                pass
            (data_folder(tmp_path).parent / "log").unlink()
        (tmp_path / "filler").write_bytes(bytes(shutil.disk_usage(tmp_path).free))
        with pytest.raises(DiskFull, match="Free some space"):
            async with local_server(tmp_path):
                pass
    finally:
        subprocess.run(["umount", tmp_path], check=True)
