"""Counts of trials that need review or are inconclusive, unread probes apart from read ones, and the reader audit."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# The only trials whose columns change. No release wrote a doubt or an audit.
_AFFECTED = """SELECT trials.seq, document FROM trials JOIN documents ON documents.seq = trials.seq
WHERE probes_unread > 0 OR (outcome = 'wrong' AND has_false_claim AND controlled_snowball IS NOT TRUE)"""
_UPDATE = """UPDATE trials SET inconclusive = :inconclusive,
false_probed = false_probed - :probes, probes_unread = :probes,
controls_probed = controls_probed - :controls, controls_unread = :controls WHERE seq = :seq"""


def _columns(trial: dict[str, Any]) -> dict[str, Any]:
    false = [claim for claim in trial["claims"] if claim["holds"] is False]
    probes, controls = (
        [claim[role]["answer"] if claim[role] else "unasked" for claim in false] for role in ("probe", "control")
    )
    beside_rejected = {control for probe, control in zip(probes, controls, strict=True) if probe == "no"}
    if trial["outcome"] != "wrong":
        inconclusive = None
    elif beside_rejected:
        inconclusive = "control" if "no" in beside_rejected and "yes" not in beside_rejected else None
    else:
        inconclusive = "probe" if None in probes or (trial["error"] and trial["snowballed"] is None) else None
    return {"inconclusive": inconclusive, "probes": probes.count(None), "controls": controls.count(None)}


def upgrade() -> None:
    op.drop_index("trials_for_counts", "trials")
    for name in "needs_review", "audited":
        op.add_column("trials", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    for name in "doubted", "inconclusive":
        op.add_column("trials", sa.Column(name, sa.String))
    for name in "controls_unread", "doubted_claims":
        op.add_column("trials", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    connection = op.get_bind()
    documents = connection.execute(sa.text(_AFFECTED))
    if rows := [{"seq": seq, **_columns(json.loads(document))} for seq, document in documents]:
        connection.execute(sa.text(_UPDATE), rows)
    op.create_index(
        "trials_for_counts",
        "trials",
        [
            *("run", "task", "model", "verifier", "style", "temperature", "recipe", "truth", "opening", "answer"),
            *("outcome", "snowballed", "controlled_snowball", "rejects_all", "has_false_claim"),
            *("hallucinated", "judged_by", "needs_review", "doubted", "inconclusive"),
            *("false_probed", "false_rejected", "controls_probed", "controls_rejected", "probes_unread"),
            *("controls_unread", "doubted_claims"),
        ],
    )
