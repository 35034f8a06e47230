"""Finds PostgreSQL's server programs, and runs one data directory with them."""

import errno
import os
import pwd
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from bot.core.errors import DiskFull, SetupError

OLDEST_SERVER = 14
SUPERUSER = "kernelrank"
_LEAST_FREE_BYTES = 1 << 20
_STOPPING_SECONDS = 60
_PROGRAMS = ("initdb", "pg_ctl", "postgres")
_SYSTEM_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "opt/kernelrank-postgresql/bin",  # where scripts/install-postgres puts conda-forge's for root
    "opt/conda/bin",
)
_HOME_FOLDERS = ("*conda*/bin", "*forge*/bin", "micromamba/bin")


def find_programs(version: str | None = None) -> Path:
    """The folder of a server that is new enough, or of exactly `version`."""
    for folder in _candidates():
        if all(os.access(folder / name, os.X_OK) for name in _PROGRAMS):
            found = re.search(r"\) (\d+)", _output(folder / "postgres", "--version"))
            if found and (found[1] == version if version else int(found[1]) >= OLDEST_SERVER):
                return folder
    if version:
        raise SetupError(f"The private database was made by PostgreSQL {version}, which is gone. Install it again.")
    command = "brew install postgresql@17" if sys.platform == "darwin" else "sudo apt-get install postgresql"
    raise SetupError(f"PostgreSQL {OLDEST_SERVER} or later is not installed. Run `{command}`, or set DATABASE_URL.")


def _candidates() -> Iterator[Path]:
    on_path = shutil.which("initdb")
    if on_path:
        yield Path(on_path).resolve().parent
    pg_config = shutil.which("pg_config")
    if pg_config:
        yield Path(_output(pg_config, "--bindir").strip())
    for pattern in _SYSTEM_FOLDERS:
        yield from sorted(Path("/").glob(pattern), reverse=True)
    yield Path(os.environ.get("CONDA_PREFIX", sys.prefix), "bin")
    yield user_data_path("kernelrank-postgresql") / "bin"
    for pattern in _HOME_FOLDERS:
        yield from Path.home().glob(pattern)


def _output(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=10, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


class Cluster:
    """A server whose files, and whose socket, are in `folder`/data."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        version_file = self.data / "PG_VERSION"
        version = version_file.read_text().strip() if version_file.exists() else None
        self._programs = find_programs(version)
        # PostgreSQL refuses to run as root.
        self._account = _service_account() if os.geteuid() == 0 else None

    def create(self) -> None:
        """Makes the data directory, unless it is there. An interrupted call leaves none."""
        if self.data.exists():
            return
        shutil.rmtree(self.folder / "new", ignore_errors=True)
        options = ("--auth=trust", f"--username={SUPERUSER}", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.run("initdb", "--pgdata={folder}/new", *options)
        (self.folder / "new").rename(self.data)

    def is_running(self) -> bool:
        """Whether a server listens in the data directory.

        pg_ctl goes by postmaster.pid, which after a power cut may name any other process.
        """
        # Through a link, since a socket's whole path must fit in about a hundred bytes.
        with tempfile.TemporaryDirectory(prefix="kernelrank-", dir="/tmp") as short:
            data = Path(short, "data")
            data.symlink_to(self.data.absolute())
            return any(_is_listening(path) for path in data.glob(".s.PGSQL.*") if path.is_socket())

    def start(self, **settings: object) -> None:
        """Starts the server, by default with no TCP port: only who can enter `folder` connects."""
        defaults = {
            "listen_addresses": "''",
            "port": 5432,
            "unix_socket_directories": ".",
            "max_wal_size": "2GB",
        }
        options = " ".join(f"-c {name}={value}" for name, value in (defaults | settings).items())
        (self.folder / "log").unlink(missing_ok=True)
        if not self.is_running():
            for stale in (self.data / "postmaster.pid", *self.data.glob(".s.PGSQL.*.lock")):
                stale.unlink(missing_ok=True)
        self.run("pg_ctl", "start", "--pgdata={folder}/data", "--log={folder}/log", "--timeout=300", "-o", options)

    def stop(self, mode: str = "fast") -> None:
        """Stops the server, if it is running. `mode` is one of pg_ctl's."""
        if not self.is_running():
            return
        # pg_ctl would wait for the same file to go, but looks only ten times a second.
        if self.run("pg_ctl", "stop", "--pgdata={folder}/data", f"--mode={mode}", "--no-wait", check=False):
            deadline = time.monotonic() + _STOPPING_SECONDS
            while (self.data / "postmaster.pid").exists() and time.monotonic() < deadline:
                time.sleep(0.005)

    def run(self, program: str, *arguments: str, check: bool = True) -> bool:
        """Runs a PostgreSQL program, and says whether it succeeded.

        `{folder}` in an argument is the folder, as the server's account reaches it.
        """
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            # pg_ctl and initdb hand paths to a shell, so they never get the folder's own name.
            path, start_in = ".", self.folder
            if self._account:
                os.fchown(descriptor, self._account.pw_uid, self._account.pw_gid)
                # That account may not pass through /root. An inherited descriptor takes it straight in.
                if Path("/proc/self/fd").is_dir():
                    path, start_in = f"/proc/self/fd/{descriptor}", Path("/")
            result = subprocess.run(
                [self._programs / program, *(argument.replace("{folder}", path) for argument in arguments)],
                cwd=start_in,
                env={"PATH": os.defpath, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                check=False,
                pass_fds=[descriptor],
                user=self._account.pw_uid if self._account else None,
                group=self._account.pw_gid if self._account else None,
                extra_groups=[] if self._account else None,
            )
        finally:
            os.close(descriptor)
        if check and result.returncode:
            raise self._failure(result.stderr)
        return not result.returncode

    def _failure(self, stderr: str) -> Exception:
        """pg_ctl says only that it failed. The cause is in the log, unless the disk had no room for that."""
        log = self.folder / "log"
        said = log.read_text(errors="replace") if log.exists() else ""
        if "No space left" in stderr + said or shutil.disk_usage(self.folder).free < _LEAST_FREE_BYTES:
            return DiskFull(f"The disk of {self.folder} is full, so PostgreSQL cannot run. Free some space.")
        causes = re.findall(r"(?:FATAL|PANIC): +(.*)", said + stderr)
        reason = causes[0] if causes else stderr.strip().partition("\n")[0]
        return SetupError(f"The private PostgreSQL failed ({reason}). See {log}, or set DATABASE_URL.")


def _is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        # Any other failure, such as a full queue, is that of a server which is there.
        return probe.connect_ex(str(path)) not in (errno.ECONNREFUSED, errno.ENOENT)


def _service_account() -> pwd.struct_passwd:
    for name in ("postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise SetupError("PostgreSQL cannot run as root, and there is no `postgres` account. Run as another user.")
