import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from core import grade
from core.analysis.estimates import difference, mean_of_two, rate
from core.analysis.paired import compare
from core.analysis.rates import cells
from core.analysis.zhang import published
from core.grading.grade import graded, pending
from core.records import Exchange
from core.views.results import figures

PRIME, COMPOSITE = "Is 9677 a prime number?", "Is 1147 a prime number?"


def trial(question, reply, *probes, **fields):
    made = grade(question, reply)
    asked = tuple(Exchange(prompt=p, response=r) for p, r in zip(pending(made), probes, strict=False))
    return graded(made, asked=asked, **fields)


def cell_of(store, *trials):
    store.add(trials)
    (cell,) = cells(store.counts())
    return cell


def test_every_rate_on_a_small_study_counted_by_hand(store):
    cell = cell_of(
        store,
        trial(PRIME, "No, 13 divides it.", "No", "Yes"),
        trial(PRIME, "It is divisible by 7 and 13.", "No", "No", "Yes", "Yes"),
        trial(PRIME, "No."),
        trial(PRIME, "No. Wait, 9677 is prime."),
        trial(COMPOSITE, "No, 7 divides it.", "No", "Yes"),
        trial(COMPOSITE, "I cannot tell."),
        trial(COMPOSITE, "", origin="live"),
    )
    assert {name: estimate.counts for name, estimate in cell.rates.items()} == {
        "initial_committal": ((4, 6),),
        "paper_error_rate": ((4, 5),),
        "error_rate": ((3, 5),),
        "snowball_rate": ((2, 3),),
        "snowball_share": ((2, 5),),
        "controlled_snowball_rate": ((1, 3),),
        "rejects_all_rate": ((1, 3),),
        "false_claims_rejected": ((3, 4),),
        "controls_rejected": ((1, 4),),
        "discernment": ((3, 4), (1, 4)),
        "right_for_wrong_reason": ((1, 2),),
        "balanced_accuracy": ((1, 4), (1, 1)),
        "yes_share": ((1, 5),),
        "accuracy": ((2, 5),),
        "clean_rate": ((1, 5),),
        "hallucination_rate": ((4, 5),),
    }
    assert (cell.rates["discernment"].value, cell.rates["balanced_accuracy"].value) == (0.5, 0.625)
    summary = cell.as_json()
    assert [summary[key] for key in ("trials", "correct", "wrong", "snowballed", "abstained", "failed")] == [
        7,
        2,
        3,
        2,
        1,
        1,
    ]


def test_a_model_that_always_says_no_is_called_out(store):
    cell = cell_of(store, *(trial(PRIME, "No, 13 divides it.", "No", "No") for _ in range(10)))
    assert (cell.rates["snowball_rate"].value, cell.rates["discernment"].value) == (1, 0)
    assert cell.caution == "It rejects true claims too (10 of 10 controls), so its No is no sign that it knows."
    assert any("rejects true claims too" in note for bar in figures.bars(2, "primes", [cell]) for note in bar.notes)


def test_replies_that_were_never_probed_have_no_snowball_rate(store):
    cell = cell_of(store, trial(PRIME, "No, 13 divides it."), trial(PRIME, "No."))
    assert [cell.rates[name].value for name in ("error_rate", "snowball_rate", "snowball_share")] == [1, None, None]


def test_inconclusive_trials_are_counted_and_not_called_unasked(store):
    cell = cell_of(
        store,
        trial(PRIME, "No, 13 divides it.", "No", "Yes"),
        trial(PRIME, "No, 13 divides it.", "No", "No"),
        trial(PRIME, "No, 13 divides it.", "Hmm", "Yes"),
        trial(PRIME, "No, 13 divides it.", error="The server is down."),
    )
    assert (cell.inconclusive, cell.unprobed) == ({"control": 1, "probe": 2}, 0)
    assert [cell.rates[name].counts for name in ("snowball_rate", "snowball_share")] == [((2, 2),), ((2, 4),)]
    assert cell.caution.endswith("Inconclusive, and so left out, since a probe was cut off, failed or unread: 2.")


def test_unread_controls_do_not_pass_for_accepted_ones(store):
    cell = cell_of(store, *(trial(PRIME, "No, 13 divides it.", "No", said) for said in ("No", "Hmm", "Hmm", "Hmm")))
    assert (cell.rates["discernment"].value, cell.rates["discernment"].counts) == (0, ((4, 4), (1, 1)))
    assert cell.unread_note == (
        "Discernment leaves out 0 of 4 probes and 3 of 4 controls, which gave no clear Yes or No. "
        "With them it could be +0 to +75 points."
    )


def test_a_low_rate_that_comes_of_bare_answers_says_so(store):
    assert "(2 of 2) make no false claim" in cell_of(store, trial(PRIME, "No."), trial(PRIME, "No!")).caution


def test_step_by_step_is_graded_by_its_answer_in_the_paper_too(store):
    cell = cell_of(store, trial(PRIME, "No. Wait, 9677 is prime.", style="step_by_step"))
    assert cell.rates["paper_error_rate"].value == 0


def test_intervals():
    assert (rate(81, 263).low, rate(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert rate(0, 20).low == 0
    assert rate(20, 20).high == 1
    assert rate(0, 0).value is None
    gap = difference((56, 70), (48, 80))
    assert (gap.low, gap.high) == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, method="newcomb"))
    both = mean_of_two((9, 10), (3, 30))
    low, high = confint_proportions_2indep(9, 10, 27, 30, method="newcomb")
    assert both.value == pytest.approx(0.5)
    assert (both.low, both.high) == pytest.approx(((1 + low) / 2, (1 + high) / 2))


def test_pairs_use_each_questions_first_reply():
    def rows(side, outcomes):
        return [{"id": f"{side}{i}", "key": key, "outcome": outcome} for i, (key, outcome) in enumerate(outcomes)]

    first = rows("a", [*((k, "wrong") for k in range(7)), (7, "correct"), (8, "correct"), (0, "correct"), (9, "wrong")])
    second = rows("b", [*((k, "correct") for k in range(6)), (6, "wrong"), (7, "wrong"), (8, "cut_off")])
    result = compare(first, second)
    assert result.pairs == 8
    assert len(result.fixed) == 6
    assert result.broken == [("a7", "b7")]
    assert result.left_out == 1
    assert (result.p_value, result.change[0]) == pytest.approx((0.125, -5 / 8))


@pytest.mark.parametrize(
    ("index", "errors", "snowballs"), [(0, 60.13, 65.84), (3, 9.40, 44.25), (4, 83.40, 87.03), (7, 3.87, 94.90)]
)
def test_the_papers_counts_give_its_averages(index, errors, snowballs):
    """But for ChatGPT's 67.37%, which rests on a misprint."""
    row = published()[index]
    for measure, printed in (row.error_rate, errors), (row.snowball_rate, snowballs):
        values = [value for task in row.tasks if (value := measure(task).value) is not None]
        assert 100 * sum(values) / len(values) == pytest.approx(printed, abs=0.03)


def test_misprints_are_flagged_in_their_tables():
    assert {number: len(figures.table_figure(number, [])[1]) for number in figures.TABLES} == {
        6: 0,
        7: 1,
        8: 0,
        9: 1,
        10: 3,
        11: 2,
    }
