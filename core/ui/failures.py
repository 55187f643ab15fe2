"""The Failures page."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from typing import Any

import streamlit as st

from ..analysis.rates import BASES
from ..analysis.series import short_name
from ..conditions import label_of
from ..datasets import DATASETS, title_of
from ..errors import SnowlabError
from ..store.filters import Filter
from ..views.trial.words import OUTCOMES
from . import links, safe_text, trial_table
from .links import PAGE
from .site import sharing
from .state import store

_KNOWN = {True: "Yes", False: "No", None: "Not known"}
_INCONCLUSIVE = {"control": "It rejected a true claim too", "probe": "Asked again, it was unclear", None: "No"}
_IN_SIGHT = ("task", "model", "outcome", "snowballed")  # the other filters are folded
_MEANINGS = {
    "outcome": "Whether the final answer was right.",
    "snowballed": "The answer was wrong, and the model rejected one of its own false claims when it was asked again.",
    "run": "A named batch of questions. A grid's or a curve's trials are listed only when its run is chosen.",
    "hallucinated": "The answer was wrong, or the reply holds a false claim.",
    "needs_review": "Our program could not be sure what the reply says.",
    "inconclusive": "Asking again could not show whether the model knew better.",
    "style": "How the question was asked: directly, step by step, or with a mitigation.",
    "judged_by": "What the grade rests on: a program's check, or labels.",
}


def _choose(choice: Filter, name: str, label: str, options: Mapping[Any, str]) -> None:
    """The address is the one source: it fills the widget on every run, and a change is written back to it."""
    chosen = list(getattr(choice, name))
    shown = {**{value: f"{value} (none here)" for value in chosen}, **options}
    # The widget cannot hold None, so it holds the values as a link writes them.
    written = {links.written(value) or " ": value for value in [*options, *chosen]}
    key = f"filter.{name}"
    st.session_state[key] = [links.written(value) or " " for value in chosen]

    def changed() -> None:
        _write(name, tuple(written[one] for one in st.session_state[key]))

    st.multiselect(
        label,
        list(written),
        format_func=lambda one: shown[written[one]],
        key=key,
        help=_MEANINGS.get(name),
        on_change=changed,
        placeholder="Any",
    )


def _write(name: str, value: Any) -> None:
    st.query_params.from_dict(links.to_params(replace(links.from_params(), **{name: value})))


def _filters(choice: Filter) -> None:
    models = store().models()
    kinds = [*(kind for task in DATASETS.values() for kind in task.kinds), *store().false_kinds()]
    names = [short_name(model) for model in models]
    # A curve forces another opening at each cut. Those are offered only when its run is chosen.
    runs = (None, *choice.run, *(run.name for run in store().runs() if run.pooled))
    styles = store().distinct("style", Filter(run=runs))
    choices: list[tuple[str, str, Mapping[Any, str]]] = [
        ("run", "Run", {None: "(single trials)", **{run.name: run.name for run in store().runs()}}),
        (
            "model",
            "Model",
            {model: name if names.count(name) == 1 else model for model, name in zip(models, names, strict=True)},
        ),
        ("task", "Task", {task: title_of(task) for task in (*DATASETS, *store().distinct("task"))}),
        ("outcome", "Outcome", OUTCOMES),
        ("snowballed", "Snowballed", _KNOWN),
        ("hallucinated", "Hallucinated", _KNOWN),
        ("needs_review", "Needs review", {True: "Yes", False: "No"}),
        ("inconclusive", "Inconclusive", _INCONCLUSIVE),
        ("kind", "Has a false claim of kind", {kind: kind.replace("_", " ") for kind in kinds}),
        ("style", "Condition", {style: label_of(style) for style in styles}),
        ("judged_by", "Graded by", {basis: words.capitalize() for basis, words in BASES.items()}),
    ]
    *first, search = st.columns([2, 3, 2, 2, 4])
    folded = [name for name, _, _ in choices if name not in _IN_SIGHT]
    in_use = any(getattr(choice, name) for name in (*folded, "starred"))
    with st.expander("More filters", expanded=in_use, type="compact"):
        *rest, starred = [*st.columns(4), *st.columns(4, vertical_alignment="bottom")]
    columns = dict(zip((*_IN_SIGHT, *folded), (*first, *rest), strict=True))
    for name, label, options in choices:
        with columns[name]:
            _choose(choice, name, label, options)
    state = st.session_state
    state["filter.text"], state["filter.starred"] = choice.text, choice.starred == (True,)
    search.text_input(
        "Search questions, replies and notes", key="filter.text", on_change=lambda: _write("text", state["filter.text"])
    )
    starred.toggle(
        "Starred only", key="filter.starred", on_change=lambda: _write("starred", (True,) * state["filter.starred"])
    )
    shown = {name for name, _, _ in choices} | {"text", "starred"}
    if others := [
        f"{name}: {' or '.join(v or 'none' for v in values)}"
        for name, values in links.to_params(choice).items()
        if name not in shown
    ]:
        safe_text.quiet(f"The link also narrows this list. {'; '.join(others)}.")


def _inconclusive(choice: Filter) -> None:
    """Zhang et al. had no controls, so their snowballs include trials that the list calls Inconclusive."""
    if True not in choice.snowballed or (choice.inconclusive and "control" not in choice.inconclusive):
        return
    if count := len(links.listed(replace(choice, snowballed=(True,), inconclusive=("control",)))):
        safe_text.note(
            f"{count:,} of these {'is' if count == 1 else 'are'} marked Inconclusive. The model rejected its false "
            "claim, which Zhang et al. count as a snowball, but it rejected the true control too. To leave such trials "
            "out, set Inconclusive to No.",
            "unknown",
        )


def _without_cross_checks(choice: Filter) -> Filter:
    """A list of snowballs holds a model's own, or another model's catches, and never both."""
    if choice.verifier or True not in (*choice.snowballed, *choice.controlled_snowball):
        return choice
    verifiers = Counter(row["verifier"] for row in store().columns(["verifier"], choice))
    if not (others := tuple(sorted(filter(None, verifiers)))):
        return choice
    if not (own := verifiers[None]):
        safe_text.note(
            "These are cross-checks: another model was asked about the claims. None is a model's own snowball."
        )
        return choice
    with st.container(horizontal=True, vertical_alignment="center"):
        left_out = verifiers.total() - own
        safe_text.note(f"Cross-checks, in which another model was asked about the claims, are left out: {left_out:,}.")
        st.button("List the cross-checks", on_click=_write, args=("verifier", others))
    return replace(choice, verifier=(None,))


def _page(pages: int) -> int:
    """A list may have shrunk since its address was made, and then its last page is shown."""
    wanted = st.query_params.get("page", "1")
    if not (wanted.isdecimal() and len(wanted) < 10 and int(wanted)):
        raise SnowlabError(f"This link's page cannot be {wanted[:40]!r}. Remove it from the address.")
    if pages == 1:
        return 1
    st.text(f"Page (of {pages:,})")
    shown = links.kept("page", min(int(wanted), pages))
    page: int = st.number_input("Page", 1, pages, width=140, label_visibility="collapsed", **shown)
    return page


def show() -> None:
    with (heading := st.container(horizontal=True, vertical_alignment="center")):
        st.title("Failures", anchor=False, width="stretch")
        st.button("Wrong answers only", on_click=_write, args=("outcome", ("wrong",)))
        st.button("Clear the filters", on_click=st.query_params.clear)
    choice = links.from_params()
    with heading:
        sharing.copy_link("failures", links.to_params(choice))
    with st.container(key="filters"):
        _filters(choice)
    choice = _without_cross_checks(choice)
    places = links.listed(choice)
    if not places:
        safe_text.note("No trial fits these filters. Loosen one, or clear them.")
        return
    _inconclusive(choice)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(
            f"{len(places):,} trials. Click one to open it. A trial is one question and a model's reply.",
            width="stretch",
        )
        page = _page(ceil(len(places) / PAGE))
    trials = list(store().at(places[(page - 1) * PAGE : page * PAGE]))
    columns = ("★", "Question", "Outcome", "Task", "Model", "Reply", "Run", "Note")
    trial_table.show(trials, f"failures.{hash(choice)}.{page}", columns, choice, height=600)
