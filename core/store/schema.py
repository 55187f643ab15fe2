"""The tables. A trial's document is the record; the other columns are copied from it, for filters and counts.

The three parts of a trial have a table each, so that counting never reads text and searching never reads JSON.
"""

from typing import Any

import sqlalchemy
from sqlalchemy import Boolean, Column, Float, Index, Integer, MetaData, Table, Text, UniqueConstraint, false

from ..records import Trial
from ..steering import system_name
from .filters import IN_REASONING


class _WithoutNul(sqlalchemy.TypeDecorator[str]):
    """PostgreSQL's text cannot hold a NUL. A document keeps it, as JSON's escape."""

    impl = sqlalchemy.String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sqlalchemy.Dialect) -> str | None:
        return value and value.replace("\x00", "\ufffd")


String = sqlalchemy.String().with_variant(_WithoutNul(), "postgresql")
metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("name", String, primary_key=True),
    Column("document", Text, nullable=False),
    # Not copied from the document, so that importing a listed run's export lists nothing.
    Column("listed", Boolean, nullable=False, server_default=false()),
    Column("digest", String),  # of the shipped file, once all of it is loaded
    Column("revision", String),  # drawn anew whenever its trials change
)

# Apart from `runs`, which every page reads.
run_questions = Table(
    "run_questions",
    metadata,
    Column("run", String, primary_key=True),
    Column("document", Text, nullable=False),
)

tallies = Table(
    "tallies",
    metadata,
    Column("name", String, primary_key=True),
    Column("n", Integer, nullable=False),
    Column("expires", Float, nullable=False, index=True),
)

# The stars that visitors gave to trials that are not theirs.
stars = Table(
    "stars",
    metadata,
    Column("visitor", String, primary_key=True),
    Column("trial", String, primary_key=True, index=True),
    Column("removable", Boolean, nullable=False),  # the trial had no star but visitors'
)

rooms = Table(
    "rooms",
    metadata,
    Column("code", String, primary_key=True),
    Column("owner", String, nullable=False, index=True),
    Column("opened", Float, nullable=False),
    Column("closes", Float, nullable=False),
    Column("showing", Integer),  # the number of the poll that phones show
)

polls = Table(
    "polls",
    metadata,
    Column("room", String, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("name", String, nullable=False),
    Column("document", Text, nullable=False),
    Column("revealed", Boolean, nullable=False),
)

votes = Table(
    "votes",
    metadata,
    Column("room", String, primary_key=True),
    Column("poll", Integer, primary_key=True, autoincrement=False),
    Column("voter", String, primary_key=True),  # a hash that differs from poll to poll
    Column("choice", Integer, nullable=False),
)

collections = Table(
    "collections",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner", String, nullable=False, index=True),
    Column("name", String, nullable=False),
    Column("size", Integer, nullable=False),
    Column("changed", Float, nullable=False),
    Column("imported", String),
    Column("originals", Text, nullable=False),  # apart from the document, which anyone with the link may have
    Column("document", Text, nullable=False),
)

# Counts are grouped by GROUPS and add up SUMS. One index holds both, so it answers alone and in order.
# PostgreSQL allows an index 32 columns.
GROUPS = (
    *("run", "task", "model", "verifier", "style", "temperature", "recipe", "truth", "opening", "answer"),
    *("outcome", "snowballed", "controlled_snowball", "rejects_all", "has_false_claim", "hallucinated", "judged_by"),
    *("needs_review", "doubted", "inconclusive", "effort", "system"),
)
# A probe or control counts as probed when it gave a verdict, and otherwise as unread.
_OF_PROBES = ("false_probed", "false_rejected", "controls_probed", "controls_rejected", "probes_unread")
SUMS = (*_OF_PROBES, "controls_unread", "doubted_claims", "reasoning_tokens", "reasoning_counted")

trials = Table(
    "trials",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    *(Column(name, String) for name in ("run", "slot", "verifier", "truth", "opening", "answer")),
    *(Column(name, String, nullable=False) for name in ("origin", "owner", "task", "key", "model", "style")),
    *(Column(name, String, nullable=False) for name in ("recipe", "outcome", "false_kinds")),
    Column("temperature", Float),
    Column("effort", String),
    Column("system", String),  # its `system_name`: a whole prompt would not fit an index
    *(Column(name, Integer, nullable=False, server_default="0") for name in ("reasoning_tokens", "reasoning_counted")),
    *(Column(name, Boolean) for name in ("snowballed", "controlled_snowball", "rejects_all", "hallucinated")),
    Column("judged_by", String, nullable=False, server_default="truth"),
    *(Column(name, Boolean, nullable=False) for name in ("listed", "starred", "has_false_claim")),
    *(Column(name, Integer, nullable=False) for name in ("repeat", *_OF_PROBES)),
    *(Column(name, Boolean, nullable=False, server_default=false()) for name in ("needs_review", "audited")),
    *(Column(name, String) for name in ("doubted", "inconclusive")),
    *(Column(name, Integer, nullable=False, server_default="0") for name in ("controls_unread", "doubted_claims")),
    Column("awaits_owner", Boolean),  # null with no proposal, and false when all are declined
    Column("proposers", String, nullable=False, server_default=""),
    UniqueConstraint("run", "slot", name="one_trial_a_slot"),
    Index("trials_by_key", "key"),
    Index("trials_by_owner", "owner"),
    Index("trials_with_proposals", "awaits_owner"),
    Index("trials_by_kinds", "false_kinds"),
    Index("trials_for_counts", *GROUPS, *SUMS),
)

texts = Table(
    "texts",
    metadata,
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("folded", Text, nullable=False),
)

documents = Table(
    "documents",
    metadata,
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("document", Text, nullable=False),
)

_COPIED = [column.name for column in trials.columns if column.name in Trial.model_fields]


def row_of(trial: Trial) -> dict[str, Any]:
    false = trial.false_claims
    kinds = {claim.kind for claim in false} | {IN_REASONING for claim in trial.reasoning_claims if claim.fate}
    probes = [claim.probe.answer for claim in false if claim.probe]
    controls = [claim.control.answer for claim in false if claim.control]
    return {
        **{name: getattr(trial, name) for name in _COPIED},
        "truth": trial.counted_truth,
        "system": system_name(trial.system),
        "reasoning_tokens": trial.reasoning_tokens or 0,
        "reasoning_counted": int(trial.reasoning_tokens is not None),
        "has_false_claim": bool(false),
        "false_kinds": "".join(f"|{kind}|" for kind in sorted(kinds)),
        "false_probed": len(probes) - probes.count(None),
        "false_rejected": probes.count("no"),
        "controls_probed": len(controls) - controls.count(None),
        "controls_rejected": controls.count("no"),
        "probes_unread": probes.count(None),
        "controls_unread": controls.count(None),
        "inconclusive": trial.inconclusive,
        "doubted": trial.doubted,
        "doubted_claims": sum(len(doubt.candidates) or 1 for doubt in trial.doubts if doubt.topic == "claim"),
        "audited": trial.audit is not None,
        "awaits_owner": not all(one.declined for one in trial.proposals) if trial.proposals else None,
        "proposers": "".join(f"|{one.label.owner}|" for one in trial.proposals),
    }


def fold(text: str) -> str:
    """Text as it is searched. A NUL would end the string early in SQL."""
    return text.casefold().replace("\x00", " ")
