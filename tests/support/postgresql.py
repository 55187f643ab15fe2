"""Databases on a real PostgreSQL. SNOWLAB_TESTS_POSTGRES names a server on which tests may make and drop them."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import make_url

from .needs import _absent, program
from .servers import until

SERVER = os.environ.get("SNOWLAB_TESTS_POSTGRES")


@contextmanager
def empty_database():
    if not SERVER:
        _absent("no PostgreSQL is given: run .ci/run, or set SNOWLAB_TESTS_POSTGRES")
    import psycopg

    name = f"snowlab_test_{secrets.token_hex(6)}"
    with psycopg.connect(SERVER, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(SERVER).set(database=name).render_as_string(hide_password=False)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def pooled(address):
    """That database behind a PgBouncer in transaction mode, on a socket of its own."""
    pgbouncer, url = program("pgbouncer", mend="apt-get install pgbouncer"), make_url(address)
    server = {"dbname": url.database, "host": url.query.get("host", url.host), "port": url.port}
    server |= {"user": url.username, "password": url.password}
    with tempfile.TemporaryDirectory(prefix="snowlab-pgbouncer.") as folder:
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\nlab = {' '.join(f'{key}={value}' for key, value in server.items() if value)}\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
            # Nothing of a session outlives its transaction, as when a busy pool hands the connection on.
            "server_reset_query_always = 1\n"
        )
        user = "postgres" if os.geteuid() == 0 else None  # it will not run as root
        if user:
            shutil.chown(folder, user)
        with subprocess.Popen([pgbouncer, "--quiet", settings], user=user) as process:
            try:
                until(Path(folder, ".s.PGSQL.6432").exists)
                yield f"postgresql://lab@/lab?host={folder}&port=6432"
            finally:
                process.kill()
