"""Failed calls and unprobed answers, wherever a rate is shown."""

import pytest

from core import grade
from core.analysis.design import Formula
from core.analysis.rates import cells
from core.analysis.scoreboard import scoreboards
from core.cli.main import main
from core.engine.comparing import compare_cells
from core.engine.findings import find
from core.engine.studies import of_trials
from core.grading.grade import graded, pending
from core.records import Exchange, Run
from core.views.interventions.scoreboard import cautions, in_words, scoreboard
from core.views.results import figures
from core.views.results.rates import rates_table, run_summary
from core.views.results.report import html_report
from core.views.risks import findings

PRIMES = (1009, 1013, 1019, 1021, 1031, 1033, 1039, 1049)
CLAIM = "No, 13 divides it."


def trial(n, reply, *probes, **fields):
    made = grade(f"Is {n} a prime number?", reply or "")
    asked = tuple(Exchange(prompt=p, response=r) for p, r in zip(pending(made), probes, strict=False))
    return graded(made, asked=asked, run="r", origin="pasted" if reply else "live", **fields)


@pytest.fixture
def trials(store):
    """Direct: 1 snowball, 2 unprobed, 2 with no claim, 1 right and 2 failed. Every beam call failed."""
    replies = [(CLAIM, "No", "Yes"), (CLAIM,), (CLAIM,), ("No.",), ("No.",), ("Yes.",), (None,), (None,)]
    made = [trial(n, *reply) for n, reply in zip(PRIMES, replies, strict=True)]
    made += [trial(n, None, style="beam:4") for n in PRIMES[:3]]
    store.open_run(Run(name="r"))
    store.add(made)
    return made


def test_figures_and_tables(store, trials):
    direct, _ = found = cells(store.counts())
    assert (direct.bias("snowball_rate").reach, direct.as_json()["snowball_rate"]["value"]) == ((0.2, 0.6), 1 / 3)
    assert (
        "5/6 wrong · 2 failed · 1 to 3 of 5 snowballed"
        in (figures.bar_figure(figures.bars(2, "primes", found)).data[2].text[0])
    )
    assert "0 undecided · 2 failed" in figures.clean_figure(found).data[2].text[0]
    errors, notes = figures.table_figure(6, found)
    assert errors.data[0].cells.values[2][0].startswith("<b>83.3%</b> † · 2 failed")
    assert notes[0].endswith("Failed calls, which enter no rate: 2 of 8.")
    _, _, primes, _, average = figures.table_figure(7, found)[0].data[0].cells.values
    assert primes[0] == "<b>20.0% to 60.0%</b> † · 2 failed<br>1 to 3 of 5"
    assert average[0] == "<b>20.0% to 60.0%</b><br>of 1 task"
    assert "Failed calls: 5. Need review: 0." in run_summary(found)
    for text in rates_table(found), html_report(store, store.run("r")):
        assert all(words in text for words in ("Failed calls", "<b>20.0% to 60.0%</b>", "which is biased low"))
    assert str(compare_cells(store, *found)).endswith("in common. Left out for a failed call: 3.")


def test_the_scoreboard_keeps_a_condition_whose_calls_all_failed(trials):
    (scores,) = scoreboards(trials).values()
    assert [(len(score.pairs), score.as_json()["failed"]) for score in scores] == [(6, 2), (0, 3)]
    assert in_words(scores[0])["Snowball rate"] == ("20% to 60%", "(1 to 3 of 5)")
    assert cautions(scores[1]) == ["Questions left out for a failed call: 3."]
    assert cautions(scores[1])[0] in scoreboard(scores)


def test_a_fit_says_what_it_lacks(trials):
    study = of_trials(trials)["primes"]
    (label,) = study.tables
    found = find(study, label, Formula("snowballed", ("prompt_length",)))
    said = "Failed calls, which are left out: 2.", "its calls all failed: 3.", "biased low: 2."
    assert all(words in findings.legend([found]) for words in said)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("report", "20.0% to 60.0% (1 to 3 of 5)"),
        ("report", "left out: 2 "),
        ("scoreboard", "Questions left out for a failed call: 3."),
    ],
)
def test_the_terminal(trials, capsys, command, words):
    assert main([command, "r"]) == 0
    assert words in capsys.readouterr().out
