"""Opens the database and brings its tables up to date."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import SQLAlchemyError

from ..errors import SnowlabError

_MIGRATIONS = Path(__file__).parent / "migrations"


def _tune_sqlite(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # we begin transactions ourselves: see begin_writing
    # A commit to the write-ahead log outlives a killed process, and readers do not wait for it.
    for pragma in "busy_timeout=60000", "journal_mode=WAL", "synchronous=NORMAL":
        connection.execute(f"PRAGMA {pragma}")


def begin_writing(connection: Connection) -> None:
    """Takes SQLite's write lock first, so that what is read stays true until the commit."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def connect(address: str) -> Engine:
    shown = "SNOWLAB_DATABASE_URL"
    try:
        url = make_url(address)
        shown = url.render_as_string(hide_password=True)
        engine = create_engine(url)
        if url.get_backend_name() == "sqlite":
            Path(url.database or ".").parent.mkdir(parents=True, exist_ok=True)
            event.listen(engine, "connect", _tune_sqlite)
        _migrate(engine)
    except (SQLAlchemyError, OSError, ImportError) as error:
        cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
        raise SnowlabError(
            f"Could not open the database {shown}: {cause}. Check SNOWLAB_HOME and SNOWLAB_DATABASE_URL."
        ) from None
    return engine


def _migrate(engine: Engine) -> None:
    known = sorted(file.name.partition("_")[0] for file in (_MIGRATIONS / "versions").glob("[0-9]*.py"))
    with engine.begin() as connection:
        if inspect(connection).has_table("alembic_version"):
            current = connection.scalar(text("SELECT version_num FROM alembic_version"))
            if current == known[-1]:
                return  # the usual case, which need not pay for importing Alembic
            if current not in known:
                raise SnowlabError("The database was written by a newer Snowball Lab. Upgrade this one to open it.")
        from alembic import command
        from alembic.config import Config

        begin_writing(connection)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
