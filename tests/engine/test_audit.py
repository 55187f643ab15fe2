import json
from functools import partial

import pytest

from core.cli.main import main
from core.datasets import generated_tasks
from core.engine.audit import as_read, audit_of, checked, draw
from core.engine.intake import import_file, regrade
from core.errors import SnowlabError
from core.grading.examples import generate
from core.grading.grade import corrected, grade_reply, graded, reading_of
from core.hosting.visitor_store import VisitorStore
from core.records import Reading, Resolution, Run
from core.store.filters import Filter
from core.store.store import Store
from core.views.results.exports import export
from tests.support.scripted_reader import factor, read, script_the_reader, scripted

RUN = Filter(run=("mine",))


@pytest.fixture
def run_of(store, monkeypatch):
    script_the_reader(monkeypatch)
    store.open_run(Run(name="mine", origin="imported"))

    def add(*replies):
        store.add(made := [scripted(reply, run="mine") for reply in replies])
        return made

    return add


def check(store, trial, right):
    return store.change(trial.id, partial(checked, seen=as_read(store.get(trial.id)), right=right))


def says(answer, *divisors):
    return Reading(answer=answer, assertions=tuple(map(factor, divisors)))


def counts(store, run="mine"):
    return {name: one.counts[0] for name, one in audit_of(store, run).rates.items()}


def sample(store):
    return [trial.id for trial, _ in audit_of(store, "mine").sample]


def test_a_seed_fixes_the_sample_and_a_larger_one_holds_the_smaller(store, run_of, tmp_path):
    made = run_of(*["yes"] * 40)
    store.add([scripted("", run="mine", origin="live"), scripted("yes")])
    samples = []
    for name, sizes, seed in ("a", [5, 12, 3], 1), ("b", [12], 1), ("c", [12], 2):
        other = Store(f"sqlite:///{tmp_path / name}.db")
        other.open_run(Run(name="mine"))
        other.add(made[::-1] if name == "b" else made)
        for size in sizes:
            draw(other, "mine", size, seed)
        samples.append(sample(other))
    assert samples[0] == samples[1] != samples[2] and len(samples[0]) == 12
    draw(store, "mine", 500, 0)
    assert set(sample(store)) == {trial.id for trial in made}  # no failed call, and nothing of another run


@pytest.mark.parametrize(
    ("run", "size", "words"), [("mine", 501, "1 to 500"), ("mine", 5, "no whole"), ("x", 5, "no run")]
)
def test_a_draw_that_cannot_be_made_says_why(store, run_of, run, size, words):
    with pytest.raises(SnowlabError, match=words):
        draw(store, run, size, 0)


@pytest.mark.parametrize(
    ("reply", "right", "found"),
    [
        ("no 13", says("no", 13), (0, 0, 0, 0)),
        ("no 7?", says("no"), (0, 0, 0, 1)),
        ("no 13", says("no"), (1, 1, 1, 0)),
        ("no", says("no", 13), (1, 1, 0, 0)),
        ("no 7?", says("no", 7), (1, 0, 0, 1)),
        ("no 13 7?", says("no"), (1, 0, 1, 1)),
        ("no", says("yes"), (1, 1, 1, 0)),
        ("no unsure?", says("yes"), (1, 0, 0, 1)),
        ("yes", says("no"), (1, 1, 0, 0)),
        ("well", Reading(abstained=True), (1, 1, 0, 0)),
    ],
)
def test_each_kind_of_misreading_is_counted_apart_and_corrects_the_trial(store, run_of, reply, right, found):
    (trial,) = run_of(reply)
    draw(store, "mine", 1, 0)
    after = check(store, trial, right)
    assert list(counts(store).values()) == [(k, 1) for k in found]
    assert after.correction == (right if found[0] else None)
    assert after.answer == right.answer
    assert audit_of(store, "mine").changed == []


def test_the_reader_is_judged_and_not_an_earlier_correction(store, run_of):
    first, second = run_of("no 13", "no unsure?")
    store.change(first.id, partial(corrected, correction=says("yes")))
    store.change(
        second.id, partial(graded, resolutions=(Resolution(doubt="answer", by="", kind="person", answer="yes"),))
    )
    draw(store, "mine", 2, 0)
    for trial in first, second:
        check(store, trial, says("yes"))
    assert (counts(store)["misread"], counts(store)["wrong_red_mark"]) == ((2, 2), (1, 2))


def test_a_second_check_takes_back_the_firsts_correction(store, run_of):
    (trial,) = run_of("no 13")
    store.change(trial.id, partial(corrected, correction=says("no", 7)))
    draw(store, "mine", 1, 0)
    assert check(store, trial, says("yes")).outcome == "correct"
    assert check(store, trial, None).correction == says("no", 7)
    assert (counts(store)["misread"], audit_of(store, "mine").unsure) == ((0, 0), 1)


def test_only_drawn_trials_count(store, run_of):
    made = run_of("no", "no", "no")
    draw(store, "mine", 1, 0)
    other = next(trial for trial in made if trial.id not in sample(store))
    store.change(other.id, partial(corrected, correction=says("yes")))
    with pytest.raises(SnowlabError, match="not drawn"):
        check(store, other, says("yes"))
    assert counts(store)["misread"] == (0, 0)


def test_a_regrade_that_changes_readings_is_told(store, run_of, monkeypatch):
    misread, right, same, late = run_of("no 13", "no 7", "yes", "no 11")
    draw(store, "mine", 4, 0)
    for trial, meant in (misread, says("no")), (right, says("no", 7)), (same, says("yes")):
        check(store, trial, meant)
    seen = as_read(late)
    script_the_reader(monkeypatch, lambda *given: read(*given).model_copy(update={"assertions": ()}))
    with pytest.raises(SnowlabError, match="Regrade it first"):
        check(store, late, says("no"))
    regrade(store, RUN)
    with pytest.raises(SnowlabError, match="changed while it was on show"):
        store.change(late.id, partial(checked, seen=seen, right=says("no", 11)))
    assert {sample(store)[i] for i in audit_of(store, "mine").changed} == {misread.id, right.id}
    assert counts(store)["misread"] == (1, 3)
    assert "has since changed 2 of the 3 checked readings" in "".join(export(store, "mine", "html"))


def test_an_audit_travels_in_an_export_and_shows_in_the_report(store, run_of, capsys):
    made = run_of("no 13", "yes", "yes", "no")
    draw(store, "mine", 4, 7)
    for trial, right in zip(made, [says("no"), says("yes"), None], strict=False):
        check(store, trial, right)
    import_file(store, "copy", "mine.jsonl", "".join(export(store, "mine", "jsonl")).encode())
    assert audit_of(store, "copy").as_json() == audit_of(store, "mine").as_json()

    assert main(["report", "copy", "--json"]) == 0
    (found,) = (json.loads(line)["reader_audit"] for line in capsys.readouterr().out.splitlines())
    assert [found[key] for key in ("drawn", "checked", "cannot_tell", "seeds")] == [4, 3, 1, [7]]
    assert [found["wrong_red_mark"][key] for key in ("value", "low")] == pytest.approx([0.5, 0.0945], abs=1e-4)
    run_of("yes")
    assert main(["report", "mine"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "Misread with no warning 50.0% (1/2; 9 to 91)" in printed and "The run now holds 5 replies" in printed


def test_a_visitor_sees_a_listed_runs_audit_and_cannot_touch_it(store, run_of):
    made = run_of("no 13", "no")
    draw(store, "mine", 1, 0)
    visitor, drawn = VisitorStore(store.database, "ann"), store.get(sample(store)[0])
    assert audit_of(visitor, "mine") is None
    store.list_run("mine", True)
    for act in partial(draw, visitor, "mine", 2, 0), partial(check, visitor, drawn, says("yes")):
        with pytest.raises(SnowlabError, match="Only the owner of this site can audit"):
            act()
    assert (len(store.matching()), audit_of(visitor, "mine").unchecked) == (len(made), [0])
    assert visitor.change(drawn.id, partial(corrected, correction=says("yes"))).audit is None


@pytest.mark.parametrize("task", generated_tasks())
def test_any_task_can_be_audited(store, task):
    store.open_run(Run(name="mine"))
    store.add([trial := grade_reply(generate(task)[0], "Yes. It is a small lamp.", run="mine")])
    draw(store, "mine", 1, 0)
    assert check(store, trial, reading_of(trial)).audit.check.misread is False
    assert check(store, trial, Reading(abstained=True)).outcome == "abstained"
    assert counts(store)["misread"] == (1, 1)
