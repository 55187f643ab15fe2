"""A trial's reasoning effort, system prompt and reasoning tokens. No release stored any."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.drop_index("trials_for_counts", "trials")
    for name in "effort", "system":
        op.add_column("trials", sa.Column(name, sa.String))
    for name in "reasoning_tokens", "reasoning_counted":
        op.add_column("trials", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    op.create_index(
        "trials_for_counts",
        "trials",
        [
            *("run", "task", "model", "verifier", "style", "temperature", "recipe", "truth", "opening", "answer"),
            *("outcome", "snowballed", "controlled_snowball", "rejects_all", "has_false_claim"),
            *("hallucinated", "judged_by", "needs_review", "doubted", "inconclusive", "effort", "system"),
            *("false_probed", "false_rejected", "controls_probed", "controls_rejected", "probes_unread"),
            *("controls_unread", "doubted_claims", "reasoning_tokens", "reasoning_counted"),
        ],
    )
