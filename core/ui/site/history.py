"""One step in the browser's history for each thing that a person does, so that Back undoes it.

Streamlit adds a step whenever the address changes. To switch pages it first puts the new page's parameters on the old
page's address, and Back would lead there. So after the first change that follows a click or a key, the rest replace it.
"""

import streamlit as st

_STEPS = st.components.v2.component(
    "snowlab_history",
    js="""export default () => {
  if (window.snowlabHistory) return;
  window.snowlabHistory = true;
  let acted = false;
  const note = (event) => { acted ||= event.type !== "click" || event.detail === 0; };  // a screen reader only clicks
  for (const kind of ["pointerdown", "keydown", "click"]) addEventListener(kind, note, true);
  addEventListener("popstate", () => { acted = false; });
  history.pushState = (...step) => {
    History.prototype[acted ? "pushState" : "replaceState"].apply(history, step);
    acted = false;
  };
}""",
)


def keep() -> None:
    _STEPS(key="history", data={})
