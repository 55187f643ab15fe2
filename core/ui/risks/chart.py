"""The curves, and the trials of the point that was clicked."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from ...analysis.curves import observed
from ...engine.findings import Finding
from ...views.html import div
from ...views.risks import curves, findings
from ...views.risks.takeaway import takeaway
from .. import downloads, safe_text, trial_table
from ..state import store
from .link import Link

_MOST_LISTED = 200
# st.html drops SVG and hears no clicks. All that is set here has been escaped by core/views.
_SCRIPT = """export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".sl-chart");
  const focused = root.contains(document.activeElement) && document.activeElement.dataset.bin;
  const open = [...root.querySelectorAll("details")].map((fold) => fold.open);
  root.innerHTML = data.html;
  root.querySelectorAll("details").forEach((fold, i) => (fold.open = open[i]));
  if (focused) [...root.querySelectorAll("[data-bin]")].find((point) => point.dataset.bin === focused)?.focus();
  root.onclick = ({ target }) => {
    if (target.dataset.bin) setTriggerValue("bin", target.dataset.bin);
  };
}"""
_MOUNT = st.components.v2.component("curves", html='<div class="sl-chart"></div>', js=_SCRIPT, isolate_styles=False)


def _trials(found: Finding, factor: str, chosen: str) -> None:
    for one in observed(found.result, factor):
        if curves.bin_name(found.label, factor, one) == chosen:
            ids = found.result.design.rows["id"][one.rows]
            more = f" The first {_MOST_LISTED} are listed." * (len(ids) > _MOST_LISTED)
            safe_text.note(f"{curves.bin_words(found.label, factor, one)}. Click a row to open its trial.{more}")
            trials = [trial for trial in map(store().get, ids[:_MOST_LISTED]) if trial]
            trial_table.show(trials, f"bin.{chosen}", ("Outcome", "Question", "Reply"), height=280)


def show(fitted: Sequence[Finding], link: Link, here: Mapping[str, object] | None = None) -> None:
    """One element for all that a slider changes, since each element costs the browser time."""
    key, chosen = f"{link.place} curves", (link.given.get("bin") or [""])[-1]

    def clicked() -> None:
        if name := st.session_state[key].get("bin"):
            link.change("bin", "" if name == chosen else name)

    predicted = Markup() if here is None else findings.predicted(fitted, here)
    drawn = [takeaway(fitted), predicted, curves.panels(fitted, here, chosen, folded=True)]
    notes = findings.legend(fitted) + findings.notes(fitted, findings.reported(fitted[0].study.paper))
    drawn += [] if chosen else [notes]  # an open bin's trials come first
    _MOUNT(key=key, data={"html": str(div("" if here is None else "sl-compact", *drawn))}, on_bin_change=clicked)
    if any(found.fit for found in fitted):
        name = f"{fitted[0].study.task or 'table'} {fitted[0].formula.outcome} curves"
        downloads.offer(name, partial(curves.printed, fitted, here), partial(curves.rows, fitted))
    for found in fitted if chosen and fitted[0].study.task else ():
        for factor in found.fit.design.factors if found.fit else ():
            _trials(found, factor, chosen)
    if chosen:
        st.html(notes)
