"""A throwaway PostgreSQL on loopback, and a proxy that can hang or cut its connections."""

import asyncio
import itertools
import os
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager, contextmanager, suppress

import asyncpg
import pytest

from bot.db.cluster import SUPERUSER, Cluster
from tests.helpers import until

FAST = {"fsync": "off", "full_page_writes": "off"}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, folder, **settings):
        self.cluster, self.port, self.settings = Cluster(folder), free_port(), settings
        self._numbers = itertools.count()

    def __enter__(self):
        self.cluster.create()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.cluster.start(listen_addresses="127.0.0.1", port=self.port, **self.settings)

    def stop(self):
        self.cluster.stop("immediate")

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def url(self, database, user=SUPERUSER, port=None):
        return f"postgresql://{user}@127.0.0.1:{port or self.port}/{database}"

    @asynccontextmanager
    async def connect(self, database="postgres"):
        connection = await asyncpg.connect(self.url(database))
        try:
            yield connection
        finally:
            connection.terminate()

    async def execute(self, database, *statements):
        async with self.connect(database) as connection:
            for statement in statements:
                await connection.execute(statement)

    @asynccontextmanager
    async def database(self, template="template0"):
        name = f"test{next(self._numbers)}"
        await self.execute("postgres", f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield name
        finally:
            await self.execute("postgres", f"DROP DATABASE {name} WITH (FORCE)")


@asynccontextmanager
async def pgbouncer(world, user, folder, **settings):
    """The URL of a PgBouncer in front of the world's database."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("PgBouncer is not installed")
    port = free_port()
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n{world.name} = host=127.0.0.1 port={world.server.port} user={user}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        + "".join(f"{name} = {value}\n" for name, value in {"default_pool_size": 2, **settings}.items())
    )

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    as_user = ["--user=nobody"] if os.geteuid() == 0 else []
    with subprocess.Popen([program, "--quiet", *as_user, folder / "pgbouncer.ini"]) as bouncer:
        try:
            await until(is_listening)
            yield f"postgres://{user}@127.0.0.1:{port}/{world.name}"
        finally:
            bouncer.kill()


class Proxy:
    def __init__(self, target_port):
        self._target_port, self._writers = target_port, set()
        self._flowing = asyncio.Event()
        self._flowing.set()
        self.cut_on = None  # bytes: the connection that sends them is cut before it gets an answer
        self.cuts = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.resume()
        for writer in self._writers:
            writer.transport.abort()

    def hang(self):
        self._flowing.clear()

    def resume(self):
        self._flowing.set()

    async def _serve(self, client_reader, client_writer):
        with suppress(OSError):
            server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
            self._writers |= {client_writer, server_writer}
            await asyncio.gather(self._pump(client_reader, server_writer), self._pump(server_reader, client_writer))
        client_writer.close()

    async def _pump(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                await self._flowing.wait()
                if self.cut_on and self.cut_on in data:
                    self.cuts += 1
                    break
                writer.write(data)
                await writer.drain()
        writer.transport.abort()
