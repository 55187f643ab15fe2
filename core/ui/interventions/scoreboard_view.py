"""The scoreboard, and failures as fine-tuning data."""

from functools import partial

import streamlit as st

from ...analysis.scoreboard import scoreboards
from ...analysis.series import short_name, with_verifier
from ...datasets import snowball_tasks
from ...errors import SnowlabError
from ...files.backtracking import backtracking_lines
from ...records import Trial
from ...store.filters import Filter
from ...store.store import Store
from ...views.interventions.scoreboard import KEY, beam_summary, scoreboard
from ...views.trial import conditions as cures
from .. import downloads, safe_text
from ..collection import adding
from ..showcase import recorded
from ..site import access, sharing
from ..state import store

_OPTIONS = "-n 30 --balanced --name mitigations --condition beam --condition revise --condition vote:3"


def _runs() -> list[str]:
    """Those with more than one condition, the richest first."""
    conditions: dict[str, set[tuple[object, ...]]] = {}
    for row in store().counts():
        conditions.setdefault(row["run"], set()).add(
            (row["style"], row["temperature"] or 0, row["effort"], row["system"])
        )
    direct = [run for run, held in conditions.items() if any(one[:2] == ("direct", 0) for one in held)]
    pooled = {run.name for run in store().runs() if run.pooled}
    rich = [run for run in direct if run in pooled and len(conditions[run]) > 1]
    return sorted(rich, key=lambda run: (-len(conditions[run]), run))


def _trials(run: str) -> tuple[Trial, ...]:
    """The owner may have corrected a recording just now, and so does not share the visitors' copy."""
    choice = Filter(run=(run,))
    return (() if access.is_owner() else recorded(choice)) or tuple(store().find(choice))


def _for_fine_tuning(opened: Store, run: str) -> str:
    return "".join(backtracking_lines(opened.find(Filter(run=(run,)))))


def show() -> None:
    runs, wanted = _runs(), st.query_params.get("run")
    if wanted and wanted not in runs:
        raise SnowlabError(f"The link names the run {wanted[:80]!r}, which has no scoreboard here.")
    if runs:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.session_state["scored run"] = wanted or runs[0]
            run = st.selectbox(
                "Run",
                runs,
                key="scored run",
                width=320,
                on_change=lambda: st.query_params.update(run=st.session_state["scored run"]),
            )
            trials = _trials(run)
            sharing.copy_link("interventions", {"view": "scoreboard", "run": run})
            adding.scoreboard(trials, run)
            st.download_button(
                "Failures for fine-tuning",
                partial(_for_fine_tuning, store(), run),
                "backtracking.jsonl",
                "application/jsonl",
                help="Chat-format JSON Lines: the model's wrong start, a retraction, and the true solution.",
                icon=":material/download:",
                on_click="ignore",
            )
        safe_text.quiet(
            "Each row is another way to ask the same questions. A change below zero means fewer errors. It counts only "
            "questions with a clear answer both ways, so it can differ from the gap between two rates. The small print "
            "has the counts and the range that the true figure may lie in: if a change's range includes zero, it may "
            "be chance."
        )
        for (task, model, verifier), scores in scoreboards(trials).items():
            truths = [direct.truth for direct, _ in scores[0].pairs]
            mix = f"{len(truths)} {task} questions" + f", {truths.count('yes')} of them Yes" * any(truths)
            st.html(cures.heading(who := with_verifier(short_name(model), verifier), mix))
            board = scoreboard([s for s in scores if s.is_mitigation or s.is_baseline])
            downloads.table(board, f"Mitigations for {who}, on {mix}", KEY)
            for summary in filter(None, map(beam_summary, scores)):
                safe_text.note(f"Beam search. {summary}")
            if openings := [score for score in scores if not (score.is_mitigation or score.is_baseline)]:
                why = "These are not mitigations: each is right on half of a balanced set if the model obeys."
                st.html(cures.heading("Set openings", why))
                downloads.table(scoreboard(openings), f"Set openings for {who}, on {mix}", why, KEY)
        safe_text.quiet(KEY)
    safe_text.quiet("To score mitigations on many questions:")
    st.code(f"snowlab run {snowball_tasks()[0]} {_OPTIONS}", None, wrap_lines=True)
