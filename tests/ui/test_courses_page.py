from core.grading.examples import typed
from core.grading.grade import grade_reply


def test_claims_with_one_part_and_with_two_are_corrected_in_one_form(page, store):
    example = typed("courses", "1 requires 0. 2 requires 1. 3 requires 2.")
    store.add([trial := grade_reply(example, "Yes. A valid order is 0, 2, 1, 3.")])
    shown = page("courses", trial=trial.id)
    shown.widget("text_input", "Prerequisite or comma-separated order").set_value("0, 1, 2, 3")
    shown.click("Save the correction")
    assert [(claim.about, claim.holds) for claim in store.get(trial.id).claims] == [(("0, 1, 2, 3",), True)]
