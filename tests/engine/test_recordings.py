import gzip
import re
from collections import Counter

import pytest

from core.engine import recordings
from core.engine.curve import curves_of, make_curve
from core.engine.grid import grid_of, make_grid
from core.engine.intake import regrade
from core.engine.plan import Plan, question_number
from core.engine.recordings import load_recordings, read_recording, shipped_files, shipped_trial
from core.engine.sweep import calls_in, sweep_of
from core.files.export import jsonl_lines
from core.grading.grade import corrected, pending, regraded
from core.grading.review import answer_settled, probe_corrected
from core.models.registry import DEFAULT_MODEL
from core.records import Reading
from core.store.filters import Filter

SWEEPS = [name for name in shipped_files() if "-sweep" in name]
GRIDS = [name for name in shipped_files() if "-grid-" in name]
CURVES = [name for name in shipped_files() if "-curves-" in name]


@pytest.mark.parametrize("name", CURVES)
def test_a_recorded_curve_is_whole_and_is_that_of_a_shipped_failure(name):
    run, trials = read_recording(shipped_files()[name])
    assert [trial.repeat for trial in sorted(trials, key=lambda trial: trial.repeat)] == [
        repeat for curve in curves_of(run) for repeat in curve.repeats
    ]
    for curve in curves_of(run):
        failure, placed = shipped_trial(curve.failure.id), curve.placed(trials)
        assert (curve.failure.response, curve.model) == (failure.response, failure.model)
        assert make_curve(failure, curve.model).cuts == curve.cuts
        for repeat in curve.repeats:
            trial = placed[repeat]
            assert (trial.prompt, trial.prefill) == (failure.prompt, curve.forced(repeat))
            assert (trial.origin, trial.answered, trial.listed, regraded(trial)) == ("recorded", True, True, trial)


@pytest.mark.parametrize("name", GRIDS)
def test_a_recorded_grid_is_whole_and_is_that_of_a_shipped_failure(name):
    run, trials = read_recording(shipped_files()[name])
    grid = grid_of(run)
    assert make_grid(shipped_trial(grid.failure)).with_models(grid.models) == grid
    assert len(grid.placed(trials)) == len(trials) == len(grid.cells) * len(grid.models)
    for trial in trials:
        assert (trial.origin, trial.answered, trial.listed, regraded(trial)) == ("recorded", True, True, trial)


@pytest.mark.parametrize("name", SWEEPS)
def test_a_recorded_sweep_holds_its_own_questions_and_keeps_its_budget(name):
    run, trials = read_recording(shipped_files()[name])
    sweep = sweep_of(run)
    asked = [(level, trial) for level, held in sweep.by_level(trials).items() for trial in held]
    assert len(asked) == len(trials) <= calls_in(trials) <= sweep.calls
    for level, trial in asked:
        assert trial.prompt == sweep.trial(name, level, question_number(trial)).prompt
        assert (trial.origin, trial.answered, trial.listed, regraded(trial)) == ("recorded", True, True, trial)


@pytest.mark.parametrize("name", [name for name in shipped_files() if name not in SWEEPS + GRIDS + CURVES])
def test_recordings_are_whole_and_are_what_their_command_asks(name):
    run, trials = read_recording(shipped_files()[name])
    plan = Plan.model_validate(run.settings)
    planned = plan.trials(name, {task: plan.examples(task, run.table) for task in plan.tasks})
    assert {t.slot: (t.history or [t.prompt])[0] for t in trials} == {t.slot: t.prompt for t in planned}
    sample = re.search(r"--probe-first (\d+)", run.settings["command"])
    for trial in trials:
        assert trial.origin == "recorded"
        assert trial.answered is True
        assert trial.listed is True
        assert not pending(trial) or question_number(trial) >= int(sample[1])
        assert regraded(trial) == trial


def test_few_of_the_default_models_replies_are_cut_off():
    apart = (*CURVES, "recorded-granite-guard")  # whose cut-off replies docs/measurements.md counts
    trials = [t for name, path in shipped_files().items() if name not in apart for t in read_recording(path)[1]]
    cut_off = Counter(trial.task for trial in trials if trial.model == DEFAULT_MODEL and trial.finish == "length")
    assert cut_off == {"flights": 9, "counterfactuals": 4, "courses": 1}  # eight of the flights with thinking on


def test_regrading_mends_stale_grades_and_keeps_corrections(store):
    load_recordings(store)
    primes = Filter(run=("recorded-granite",), task=("primes",), outcome=("wrong",))
    stale, mine = list(store.find(primes))[:2]
    store.change(stale.id, lambda trial: trial.model_copy(update={"outcome": "correct", "claims": ()}))
    mine = store.change(mine.id, lambda trial: corrected(trial, Reading(answer=trial.truth)))
    load_recordings(store)
    assert regrade(store, Filter(task=("primes",)))[1] == 1
    assert store.get(stale.id) == stale
    assert store.get(mine.id) == mine
    assert mine.outcome == "correct"


def test_settled_doubts_and_corrected_probes_outlast_an_upgrade(store, tmp_path, monkeypatch):
    run, trials = read_recording(shipped_files()["recorded-granite"])
    trial = next(trial for trial in trials if trial.snowballed)
    monkeypatch.setattr(recordings, "RECORDINGS", tmp_path)

    def ship(shipped):
        (tmp_path / "recorded-granite.jsonl.gz").write_bytes(
            gzip.compress("".join(jsonl_lines(run, [shipped])).encode())
        )
        load_recordings(store)

    ship(trial.model_copy(update={"seconds": 0}))
    store.change(trial.id, lambda held: probe_corrected(held, held.asked[0].prompt, None))
    mine = store.change(trial.id, lambda held: answer_settled(held, held.truth))
    ship(trial)
    assert (store.get(trial.id), mine.outcome) == (mine.model_copy(update={"seconds": trial.seconds}), "correct")
