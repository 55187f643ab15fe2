"""Databases on a real PostgreSQL. SNOWLAB_TESTS_POSTGRES names a server on which tests may make and drop them."""

import os
import secrets
from contextlib import contextmanager

from sqlalchemy import make_url

from .needs import _absent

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
