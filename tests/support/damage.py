"""Ways in which a database file goes bad, each with words of the message that it should get."""

import sqlite3
from contextlib import closing


def _executing(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return damage


def overwrite(path, at, content):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(content)


def _corrupt_pages(path):
    with closing(sqlite3.connect(path)) as connection:
        (size,) = connection.execute("PRAGMA page_size").fetchone()
        pages = connection.execute("SELECT rootpage FROM sqlite_master WHERE tbl_name = 'trials'").fetchall()
    for (page,) in pages:
        overwrite(path, (page - 1) * size, b"\xff" * size)


DAMAGES = {
    "no database": (lambda path: path.write_text("shopping list " * 100), "not a database"),
    "truncated": (lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]), "malformed"),
    "corrupt pages": (_corrupt_pages, "malformed"),
    "bad trial": (_executing("UPDATE documents SET document = substr(document, 1, 40)"), "The stored trial"),
    "bad bytes": (_executing("UPDATE documents SET document = CAST(x'7bff' AS TEXT)"), "Could not decode"),
    "bad run": (_executing("UPDATE runs SET document = '[]'"), "The stored run"),
    "lost table": (_executing("DROP TABLE documents"), "no such table"),
    "lost version": (_executing("DELETE FROM alembic_version"), "version is unreadable"),
}
