"""The rooms in which a class votes, their questions and the votes."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "rooms",
        sa.Column("code", sa.String, primary_key=True),
        sa.Column("owner", sa.String, nullable=False, index=True),
        sa.Column("opened", sa.Float, nullable=False),
        sa.Column("closes", sa.Float, nullable=False),
        sa.Column("showing", sa.Integer),
    )
    op.create_table(
        "polls",
        sa.Column("room", sa.String, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("revealed", sa.Boolean, nullable=False),
    )
    op.create_table(
        "votes",
        sa.Column("room", sa.String, primary_key=True),
        sa.Column("poll", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("voter", sa.String, primary_key=True),
        sa.Column("choice", sa.Integer, nullable=False),
    )
