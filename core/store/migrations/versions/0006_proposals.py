"""Visitors' labels that wait for the owner, and the stars by which a visitor finds a shared trial again.

A label that is already stored goes on counting, so no grade changes.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("trials", sa.Column("awaits_owner", sa.Boolean))
    op.add_column("trials", sa.Column("proposers", sa.String, nullable=False, server_default=""))
    op.create_index("trials_with_proposals", "trials", ["awaits_owner"])
    stars = op.create_table(
        "stars",
        sa.Column("visitor", sa.String, primary_key=True),
        sa.Column("trial", sa.String, primary_key=True, index=True),
        sa.Column("removable", sa.Boolean, nullable=False),
    )
    names = op.get_bind().scalars(sa.text("SELECT name FROM tallies WHERE substr(name, 1, 5) = 'star/' AND n > 0"))
    given = (name.split("/") for name in names)
    op.bulk_insert(stars, [{"visitor": visitor, "trial": trial, "removable": True} for _, trial, visitor in given])
