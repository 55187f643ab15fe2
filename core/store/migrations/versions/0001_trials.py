"""Runs and trials."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    sums = ("false_probed", "false_rejected", "controls_probed", "controls_rejected", "probes_unread")
    op.create_table(
        "runs", sa.Column("name", sa.String, primary_key=True), sa.Column("document", sa.Text, nullable=False)
    )
    op.create_table(
        "trials",
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        *(sa.Column(name, sa.String) for name in ("run", "slot", "verifier", "truth", "opening", "answer")),
        *(sa.Column(name, sa.String, nullable=False) for name in ("origin", "owner", "task", "key", "model", "style")),
        *(sa.Column(name, sa.String, nullable=False) for name in ("recipe", "outcome", "false_kinds")),
        sa.Column("temperature", sa.Float),
        *(sa.Column(name, sa.Boolean) for name in ("snowballed", "controlled_snowball", "rejects_all")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("listed", "starred", "has_false_claim")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("repeat", *sums)),
        sa.UniqueConstraint("run", "slot", name="one_trial_a_slot"),
    )
    op.create_index("trials_by_key", "trials", ["key"])
    op.create_index(
        "trials_for_counts",
        "trials",
        [
            *("run", "task", "model", "verifier", "style", "temperature", "recipe", "truth", "opening", "answer"),
            *("outcome", "snowballed", "controlled_snowball", "rejects_all", "has_false_claim", *sums),
        ],
    )
    for table, column in ("texts", "folded"), ("documents", "document"):
        op.create_table(
            table,
            sa.Column("seq", sa.Integer, primary_key=True, autoincrement=False),
            sa.Column(column, sa.Text, nullable=False),
        )
