"""Opens the database, SQLite or PostgreSQL, and brings its tables up to date."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from ..errors import SnowlabError
from .schema import metadata

_MIGRATIONS = Path(__file__).parent / "migrations"
_LOCK_NUMBER = int.from_bytes(b"snowlab")
_PATIENCE_SECONDS = 60.0  # with another process that holds the file
_migrating = threading.Lock()  # Alembic keeps its context in a module
DAMAGED = (
    "The database is damaged, and nothing in it has been changed. Keep a copy of it, and restore a backup, "
    "or set SNOWLAB_HOME or SNOWLAB_DATABASE_URL to start a new one."
)
_ADVICE = {  # by SQLite's name for the fault
    "SQLITE_NOTADB": DAMAGED,
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_READONLY": "The file and its folder must both be writable. What was saved is safe.",
    "SQLITE_BUSY": "Another program holds it. Close that, and try again. What was saved is safe.",
    "SQLITE_FULL": "Free some space, and try again. What was saved is safe.",
}
_FAULTS = DBAPIError, PoolTimeout, sqlite3.Error  # the last from rows that are fetched straight from the driver
_SIGNS_OF_DAMAGE = ("no such table", "no such column", "Could not decode")


def _use_the_log(connection: sqlite3.Connection) -> None:
    """A commit to the write-ahead log outlives a killed process, and readers do not wait for it.

    The switch turns a read lock into a write lock. Two processes that do so at once could wait on each other
    for ever, so SQLite refuses one straight away, whatever its busy timeout.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
        time.sleep(0.01)


def _tune_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # we begin transactions ourselves: see _lock_out_others
    _use_the_log(connection)
    connection.execute("PRAGMA synchronous=NORMAL")


def _lock_out_others(connection: Connection) -> None:
    """So that what is read stays true until the commit, whichever process writes."""
    sqlite = connection.dialect.name == "sqlite"
    connection.exec_driver_sql("BEGIN IMMEDIATE" if sqlite else f"SELECT pg_advisory_xact_lock({_LOCK_NUMBER})")


def _cause(error: Exception) -> str:
    return (str(getattr(error, "orig", error)).strip() or type(error).__name__).splitlines()[0]


def _failure(doing: str, error: Exception, otherwise: str) -> SnowlabError:
    name, cause = getattr(getattr(error, "orig", error), "sqlite_errorname", None) or "", _cause(error)
    advice = next((words for fault, words in _ADVICE.items() if name.startswith(fault)), otherwise)
    return SnowlabError(f"Could not {doing}: {cause}. {DAMAGED if cause.startswith(_SIGNS_OF_DAMAGE) else advice}")


def _engine_for(address: str) -> Engine:
    url = make_url(address)
    if url.get_backend_name() == "sqlite":
        Path(url.database or ".").parent.mkdir(parents=True, exist_ok=True)
        engine = create_engine(url, connect_args={"timeout": _PATIENCE_SECONDS})
        event.listen(engine, "connect", _tune_sqlite)
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise SnowlabError("SNOWLAB_DATABASE_URL must begin with postgresql://, postgres:// or sqlite:///.")
    url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "10", **url.query})
    try:
        # Hosted databases drop idle connections, and a pooler hands a prepared statement's connection to others.
        return create_engine(url, pool_pre_ping=True, connect_args={"prepare_threshold": None})
    except ImportError:
        raise SnowlabError(
            "PostgreSQL cannot be reached from here: psycopg is missing, or finds no libpq. Install libpq or "
            "psycopg[binary], or unset SNOWLAB_DATABASE_URL to keep trials in a file."
        ) from None


def connect(address: str) -> Engine:
    shown = "SNOWLAB_DATABASE_URL"
    try:
        shown = make_url(address).set(query={}).render_as_string(hide_password=True)
        engine = _engine_for(address)
        _migrate(engine)
    except (SQLAlchemyError, OSError, ImportError, ValueError) as error:
        cause = ValueError("it is not a well-formed URL") if shown == "SNOWLAB_DATABASE_URL" else error
        raise _failure(f"open the database {shown}", cause, "Check SNOWLAB_HOME and SNOWLAB_DATABASE_URL.") from None
    return engine


def _create(connection: Connection, version: str) -> None:
    """A new database needs no history: it gets today's tables, and the version as Alembic would write it."""
    metadata.create_all(connection, checkfirst=False)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.execute(text("INSERT INTO alembic_version VALUES (:version)"), {"version": version})


def _migrate(engine: Engine) -> None:
    known = sorted(file.name.partition("_")[0] for file in (_MIGRATIONS / "versions").glob("[0-9]*.py"))
    with _migrating, engine.begin() as connection:
        if inspect(connection).has_table("alembic_version"):
            current = connection.scalar(text("SELECT version_num FROM alembic_version"))
            if current == known[-1]:
                return  # the usual case, which need not pay for importing Alembic
            if not str(current).isdecimal():
                raise SnowlabError(f"Could not open the database: its version is unreadable. {DAMAGED}")
            if current not in known:
                raise SnowlabError("The database was written by a newer Snowball Lab. Upgrade this one to open it.")
        _lock_out_others(connection)
        if not inspect(connection).has_table("alembic_version"):
            _create(connection, known[-1])
            return
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


class Database:
    """Connections that any thread may use."""

    def __init__(self, address: str) -> None:
        self.engine = connect(address)
        self.is_file = self.engine.dialect.name == "sqlite"
        # Threads queue here, where SQLite would have them sleep and poll.
        self._turn: AbstractContextManager[object] = threading.Lock() if self.is_file else nullcontext()

    def lasting(self) -> "Database":
        """For work in the background, which goes on when the sign-in of whoever began it ends."""
        return self

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except _FAULTS as error:
            raise _failure("read the database", error, "Try again.") from None

    @contextmanager
    def writing(self, *, locks_rows: bool = False) -> Iterator[Connection]:
        """One writer at a time, unless it locks its own rows, which only PostgreSQL can."""
        try:
            with self._turn, self.engine.begin() as connection:
                if self.is_file or not locks_rows:
                    _lock_out_others(connection)
                yield connection
        except _FAULTS as error:
            raise _failure("write to the database", error, "What was saved is safe.") from None
