"""The table of questions that a run was given, so that it resumes without its file."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "run_questions",
        sa.Column("run", sa.String, primary_key=True),
        sa.Column("document", sa.Text, nullable=False),
    )
