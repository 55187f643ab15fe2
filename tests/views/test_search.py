import html
import json
import re

import pytest

from core.datasets.courses import picture as courses
from core.datasets.flights import picture as flights
from core.engine.live import Scene
from core.grading.examples import typed
from core.views.labelling.reply import reply as to_label
from core.views.trial import conditions, guarded, search, steps
from core.views.trial.file import notebook_card, trial_file
from core.views.trial.words import BY_PROGRAM, excerpt, verdict
from tests.support.guarding import REACHABLE, UNREACHABLE, asked, inventor


@pytest.fixture(autouse=True)
def scripted(endpoint):
    endpoint.script = inventor


def legs(trial, until=None):
    written = re.search(r'data-legs="(.*?)"', search.legs(trial, until))[1]
    return [("".join(leg["ends"]), leg["state"], leg["holds"]) for leg in json.loads(html.unescape(written))]


def test_the_route_grows_and_a_dead_end_fades_in_its_place(store):
    trial = asked(store, REACHABLE)
    assert legs(trial, 0) == []
    assert legs(trial, 3) == [("BE", "rejected", False), ("BC", "accepted", True), ("CE", "rejected", False)]
    assert legs(trial, 4)[1:] == [("BC", "abandoned", True), ("CE", "rejected", False)]
    assert legs(trial)[3:] == [("BD", "accepted", True), ("DE", "accepted", True)]
    assert "dead end, so the search goes back" in guarded.progress(trial, 4)
    assert BY_PROGRAM not in guarded.progress(trial, 6)


def test_the_models_verdict_is_kept_apart_from_the_truth(store, endpoint):
    right = asked(store, REACHABLE)
    endpoint.script = lambda prompt, _: "No." if "a valid" in prompt else inventor(prompt)
    denying = asked(store, REACHABLE)
    endpoint.script = lambda prompt, _: "Yes." if "a valid" in prompt else inventor(prompt)
    agreeing, unchecked = asked(store, UNREACHABLE), asked(store, UNREACHABLE, "guard_off")
    assert [step.misjudged for step in search.tried(denying)] == ["", "wrongly struck", "wrongly struck"]
    assert "wrongly accepted" in search.step_list(agreeing)
    assert "wrongly" not in search.step_list(right) + search.step_list(unchecked)
    assert "not asked" in search.step_list(unchecked)


def test_no_move_changes_the_graphs_page(store):
    trial = asked(store, REACHABLE)
    tried = tuple(step.claim for step in search.tried(trial))
    assert flights.backdrop(trial, ()).page == flights.backdrop(trial, tried).page
    assert "data-legs" in flights.backdrop(trial, ()).page
    assert "data-legs" not in flights.drawing(trial, trial.claims)


def test_a_prerequisite_is_drawn_from_the_course_that_requires_it(store, endpoint):
    endpoint.script = lambda prompt, _: "Math" if "which courses" in prompt else "Yes."
    trial = asked(store, typed("courses", "Art requires Math. Can I finish all the courses?"))
    assert ("ArtMath", True) in [(ends, holds) for ends, _, holds in legs(trial)]
    assert courses.backdrop(trial, ()).page == courses.backdrop(trial, (search.tried(trial)[0].claim,)).page


@pytest.mark.parametrize(
    "view",
    [
        lambda trial: steps.answer_step(Scene(trial)),
        lambda trial: conditions.card(Scene(trial)),
        lambda trial: to_label(trial, {}, None),
        lambda trial: excerpt(trial, 300),
        trial_file,
        notebook_card,
    ],
)
def test_only_the_programs_text_is_marked_as_its_own(view, store):
    assert "Written by the program" in view(asked(store, REACHABLE))
    assert "Written by the program" not in view(asked(store, REACHABLE, "direct"))


def test_a_spent_budget_is_flagged(store):
    spent, whole = asked(store, REACHABLE, "guard:1"), asked(store, REACHABLE)
    assert verdict(spent).label == "Wrong · budget spent"
    assert "The budget of 1 step ran out" in verdict(spent).detail
    assert "Budget spent" in guarded.progress(spent)
    assert "udget" not in guarded.progress(whole) + verdict(whole).label
