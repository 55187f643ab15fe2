"""Which runs visitors may see, which recordings are loaded, and the tallies behind budgets and sign-ins."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("runs", sa.Column("listed", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("digest", sa.String))
    connection = op.get_bind()
    for name, document in connection.execute(sa.text("SELECT name, document FROM runs")).all():
        if name.startswith("recorded-") and json.loads(document).get("listed"):
            connection.execute(sa.text("UPDATE runs SET listed = TRUE WHERE name = :name"), {"name": name})
    op.create_index("trials_by_owner", "trials", ["owner"])
    op.create_index("trials_by_kinds", "trials", ["false_kinds"])
    op.create_table(
        "tallies",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("n", sa.Integer, nullable=False),
        sa.Column("expires", sa.Float, nullable=False, index=True),
    )
