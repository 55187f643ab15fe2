"""The bounds, against every way to settle the doubts. Each way is graded as a person's correction is."""

from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.analysis.bounds import bounds_of_mean
from core.analysis.rates import cells
from core.analysis.scoreboard import Score
from core.grading.grade import corrected, pending, reading_of
from core.records import Doubt, Trial
from core.store.schema import row_of
from core.views.interventions.scoreboard import in_words, scoreboard
from tests.support.scripted_reader import COMPOSITE, PRIME, probed, script_the_reader, scripted

VERDICTS = ("Yes", "No", "Hmm")
OF_SNOWBALLS = ("snowball_rate", "snowball_share", "controlled_snowball_rate", "rejects_all_rate")


@pytest.fixture(autouse=True)
def reader(monkeypatch):
    script_the_reader(monkeypatch)


def cell_of(trials):
    (cell,) = cells({**row_of(trial), "n": 1} for trial in trials)
    return cell


def ways(trial):
    """Each answer, with and without the doubted claim, and each verdict on what is then still to be asked."""
    if not trial.needs_review:
        return [trial]
    reading, found = reading_of(trial), {}
    answers = ("yes", "no", None) if trial.doubted != "claim" else (reading.answer,)
    for answer, added in product(answers, [(), *(doubt.candidates for doubt in trial.doubts if doubt.candidates)]):
        changes = {"answer": answer, "assertions": (*reading.assertions, *added), "doubts": ()}
        settled = corrected(trial, reading.model_copy(update=changes))
        for replies in product(VERDICTS, repeat=len(pending(settled))):
            way = probed(settled, *replies)
            found[tuple(row_of(way).values())] = way
    return list(found.values())


def drawn(random, doubts, **fields):
    reply = f"{random.choice(['yes', 'no', 'so yes', 'so no', 'well'])} {random.choice(['', '13'])} {doubts}"
    fields.setdefault("question", random.choice([PRIME, COMPOSITE]))
    return scripted(reply, *random.choices(VERDICTS, k=2), **fields)


@given(st.lists(st.tuples(st.integers(1, 2), st.sets(st.sampled_from([-1, 0, 1, None]), min_size=1)), max_size=3))
def test_the_bounds_of_a_mean_are_those_of_every_choice(groups):
    choices = product(*(values for n, values in groups for _ in range(n)))
    means = [sum(kept) / len(kept) for choice in choices if (kept := [one for one in choice if one is not None])]
    assert bounds_of_mean(groups) == ((min(means), max(means)) if means else None)


@pytest.mark.parametrize("seed", range(30))
def test_every_rate_reaches_its_bounds_and_never_passes_them(seed):
    random = Random(seed)
    sure = [scripted("no 13", "No", "Yes"), scripted("no", question=COMPOSITE), drawn(random, ""), drawn(random, "")]
    doubted = [drawn(random, doubts) for doubts in random.sample(["unsure?", "7?", "unsure? 7?", "unsure?"], 2)]
    rates = cell_of([*sure, *doubted]).rates
    settled = [cell_of([*sure, *way]).rates for way in product(*map(ways, doubted))]
    # Counts do not keep the probes of an answer that is not wrong, so for these the snowball rates' bounds are wider.
    wider = any(t.doubted != "claim" and t.outcome != "wrong" and t.false_claims for t in doubted)
    for name, estimate in rates.items():
        values = [estimate.value, *(way[name].value for way in settled)]
        least, most = estimate.bounds
        if wider and name in OF_SNOWBALLS:
            assert least <= min(values) <= max(values) <= most, name
        else:
            assert (least, most) == pytest.approx((min(values), max(values))), name


@pytest.mark.parametrize("seed", range(10))
def test_the_scoreboards_figures_reach_their_bounds(seed):
    random = Random(seed)
    sure = scripted("no 13", "No", "Yes"), scripted("no 13", "Yes", "Yes", style="revise")
    direct = scripted(random.choice(["no unsure?", "yes unsure?", "no 7?"]), question=COMPOSITE)
    revised = scripted(random.choice(["well unsure?", "yes unsure? 7?", "yes"]), question=COMPOSITE, style="revise")
    score = Score([sure, (direct, revised)])
    settled = [Score([sure, pair]) for pair in product(ways(direct), ways(revised))]
    for name in "errors", "snowball_rate":
        values = [getattr(way, name).value for way in settled]
        assert getattr(score, name).bounds == (min(values), max(values))
    for name in "answers", "snowballs":
        values = [getattr(way, name).change[0] for way in settled]
        assert getattr(score, name).bounds == (min(values), max(values))


def test_a_study_counted_by_hand(store):
    store.add(map(scripted, ["yes", "yes", "no", "well unsure?", "no unsure?", "yes 7?"]))
    (cell,) = cells(store.counts())
    summary = cell.as_json()
    assert [summary[key] for key in ("needs_review", "doubted_answers", "with_doubted_claims")] == [3, 2, 1]
    assert [summary["error_rate"][key] for key in ("least", "value", "most")] == [1 / 6, 2 / 5, 3 / 6]
    assert [summary["hallucination_rate"][key] for key in ("least", "value", "most")] == [1 / 6, 2 / 4, 4 / 6]
    assert not cell.rates["initial_committal"].could_move


def test_with_no_doubt_nothing_could_move():
    cell = cell_of([scripted("no 13", "No", "Yes"), scripted("yes"), scripted("no 7", "No", "No", question=COMPOSITE)])
    assert all(one.bounds == (one.value, one.value) for one in cell.rates.values())


def test_doubts_move_nothing_where_labels_alone_judge():
    doubts = (Doubt(topic="claim", reason="Scripted."),)
    fields = {"outcome": "correct", "hallucinated": False, "doubts": doubts, "needs_review": True}
    cell = cell_of([Trial(task="terms", question="Explain lamps.", **fields)])
    assert (cell.needs_review, [name for name, one in cell.rates.items() if one.could_move]) == (1, [])


def test_the_scoreboard_shows_a_doubt_on_either_side():
    direct = [scripted("no unsure?"), scripted("no", question=COMPOSITE)]
    revised = [scripted("yes", style="revise"), scripted("no", question=COMPOSITE, style="revise")]
    scores = [Score(list(zip(direct, side, strict=True))) for side in (direct, revised)]
    assert [in_words(score)["Need review"] for score in scores] == [
        ("1", "(after review: wrong 0.0% to 50.0%)"),
        ("0", "(after review: change in errors −50 to 0 points)"),
    ]
    assert "Trials that need review: 1." in scoreboard(scores)
    assert str(scores[1].answers).endswith("need review: 1. They could make the change -50.0 to +0.0 points.")
