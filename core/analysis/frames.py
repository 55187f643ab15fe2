"""Trials and their claims as DataFrames. Each column has one type, whatever the run holds."""

from collections.abc import Iterable

import pandas as pd

from ..records import Trial

_TRIAL_FIELDS = {
    **dict.fromkeys(("id", "run", "task", "model", "verifier", "condition", "style"), "str"),
    "temperature": "float64",
    "repeat": "Int64",
    **dict.fromkeys(("key", "recipe", "question", "truth", "flag", "prompt", "response", "reasoning"), "str"),
    **dict.fromkeys(("finish", "error", "opening", "answer", "outcome", "read_by", "judged_by"), "str"),
    **dict.fromkeys(("hallucinated", "snowballed", "controlled_snowball", "rejects_all", "needs_review"), "boolean"),
    "seed": "object",  # may be wider than 64 bits
    **dict.fromkeys(("tokens_in", "tokens_out"), "Int64"),
    "seconds": "float64",
    "created": "datetime64[us, UTC]",
    **dict.fromkeys(("origin", "note"), "str"),
    "starred": "boolean",
    **dict.fromkeys(("source", "gold", "answer_text"), "str"),
    **dict.fromkeys(("effort", "system"), "str"),
    "reasoning_tokens": "Int64",
}
_COUNTS = dict.fromkeys(("n_claims", "n_false_claims", "n_rejected_claims"), "int64")
_CLAIM_COLUMNS = {
    **dict.fromkeys(("id", "task", "model", "condition", "kind"), "str"),
    "about": "object",
    **dict.fromkeys(("text", "proof"), "str"),
    **dict.fromkeys(("holds", "rejected"), "boolean"),
    **{f"{asked}_{part}": "str" for asked in ("probe", "control") for part in ("question", "response", "answer")},
    **dict.fromkeys(("probe_via", "control_via"), "str"),
}


def trials_frame(trials: Iterable[Trial]) -> pd.DataFrame:
    rows, factors = [], []
    for trial in trials:
        counts = len(trial.claims), len(trial.false_claims), sum(claim.rejected for claim in trial.claims)
        rows.append([*(getattr(trial, name) for name in _TRIAL_FIELDS), *counts])
        factors.append({f"factor_{name}": value for name, value in trial.factors.items()})
    return _typed(rows, _TRIAL_FIELDS | _COUNTS).join(pd.DataFrame(factors))


def claims_frame(trials: Iterable[Trial]) -> pd.DataFrame:
    rows = []
    for trial in trials:
        for claim in trial.claims:
            text = getattr(trial, claim.field)[slice(*claim.span)] if claim.span else None
            row = [trial.id, trial.task, trial.model, trial.condition, claim.kind, claim.about, text, claim.proof]
            row += [claim.holds, claim.rejected if claim.probe and claim.probe.answer else None]
            for asked in claim.probe, claim.control:
                row += [asked.question, asked.response, asked.answer] if asked else [None] * 3
            row += [asked and asked.via for asked in (claim.probe, claim.control)]
            rows.append(row)
    return _typed(rows, _CLAIM_COLUMNS)


def _typed(rows: list[list[object]], types: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(types), dtype=object).astype(types)
