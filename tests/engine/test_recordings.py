import pytest

from core.engine.intake import RECORDINGS, load_recordings, regrade
from core.engine.plan import Plan
from core.models.registry import DEFAULT_MODEL
from core.records import Reading, Trial
from core.store.filters import Filter
from core.tasks.grading import corrected, pending, regraded


@pytest.mark.parametrize("path", sorted(RECORDINGS.glob("*.jsonl")), ids=lambda path: path.stem)
def test_recordings_are_whole_and_are_what_their_command_asks(path, store):
    load_recordings(store)
    plan = Plan.model_validate(store.run(path.stem).settings)
    planned = plan.trials(path.stem, {task: plan.examples(task) for task in plan.tasks})
    trials = [Trial.model_validate_json(line) for line in path.read_text().splitlines()]
    assert {trial.slot: trial.prompt for trial in trials} == {trial.slot: trial.prompt for trial in planned}
    for trial in trials:
        assert (trial.origin, trial.answered, trial.listed, pending(trial)) == ("recorded", True, True, [])
        assert regraded(trial) == trial == store.get(trial.id)


def test_few_of_the_default_models_replies_are_cut_off(store):
    load_recordings(store)
    finishes = [trial.finish for trial in store.find(Filter(model=(DEFAULT_MODEL,)))]
    assert finishes.count("length") < 0.05 * len(finishes)


def test_regrading_mends_stale_grades_and_keeps_corrections(store):
    load_recordings(store)
    stale, mine = list(store.find(Filter(outcome=("wrong",))))[:2]
    store.change(stale.id, lambda trial: trial.model_copy(update={"outcome": "correct", "claims": ()}))
    mine = store.change(mine.id, lambda trial: corrected(trial, Reading(answer=trial.truth)))
    load_recordings(store)
    assert regrade(store)[1] == 1
    assert (store.get(stale.id), store.get(mine.id), mine.outcome) == (stale, mine, "correct")
