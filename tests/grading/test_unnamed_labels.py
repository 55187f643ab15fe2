from core.grading.labels import UNNAMED_OWNER, Ruling, ruling
from core.records import Label


def clean(by, owner="owner"):
    return Label(by=by, kind="person", clean=True, owner=owner)


def test_giving_a_name_later_does_not_make_a_second_person():
    assert ruling([clean(UNNAMED_OWNER), clean("A")]) == Ruling(None, "people")


def test_an_unnamed_label_counts_beside_one_from_another_browser():
    assert ruling([clean(UNNAMED_OWNER), clean("A", "visitor")]) == Ruling(True, "people")
