"""Counts by whether a reply hallucinated, and by what that rests on."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.drop_index("trials_for_counts", "trials")
    op.add_column("trials", sa.Column("hallucinated", sa.Boolean))
    op.add_column("trials", sa.Column("judged_by", sa.String, nullable=False, server_default="truth"))
    connection = op.get_bind()
    documents = connection.execute(sa.text("SELECT seq, document FROM documents"))
    if rows := [{"seq": seq, "value": json.loads(document).get("hallucinated")} for seq, document in documents]:
        connection.execute(sa.text("UPDATE trials SET hallucinated = :value WHERE seq = :seq"), rows)
    op.create_index(
        "trials_for_counts",
        "trials",
        [
            *("run", "task", "model", "verifier", "style", "temperature", "recipe", "truth", "opening", "answer"),
            *("outcome", "snowballed", "controlled_snowball", "rejects_all", "has_false_claim"),
            *("hallucinated", "judged_by"),
            *("false_probed", "false_rejected", "controls_probed", "controls_rejected", "probes_unread"),
        ],
    )
