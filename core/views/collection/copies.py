"""What a page shows now, as words and numbers that stay the same whatever becomes of its runs."""

from collections.abc import Iterator, Sequence

from ...analysis.paired import Comparison
from ...analysis.rates import Cell as Counted
from ...analysis.regression import Coefficient
from ...analysis.scoreboard import Score, condition_label, scoreboards
from ...analysis.series import labels, short_name, with_verifier
from ...collection import Cell, ComparisonCopy, FitCopy, Table, TrialCopy
from ...datasets import title_of, twin_of
from ...engine.comparing import compare_cells
from ...engine.findings import Finding
from ...errors import SnowlabError
from ...records import Trial
from ...store.store import Store
from ..interventions.scoreboard import beam_summary, cautions, in_words, search_in_words
from ..risks import curves
from ..risks.fits import STARS, sentence

_IN_REMARKS = ("Need review", "Inconclusive")
_BOARD_KEY = (
    "Under each figure stand its counts and 95% interval. Changes are paired, question by question, with McNemar's "
    "test, and are not corrected for the number of mitigations."
)


def of_trial(store: Store, trial_id: str) -> TrialCopy:
    """As it is graded for everyone: a visitor's store would count the label that they have only proposed."""
    whole = Store(store.database)
    if (trial := whole.get(trial_id)) is None:
        raise SnowlabError("That trial is no longer in the store: its run was deleted.")
    credit = next((run.settings.get("credit") for run in whole.runs() if run.name == trial.run), None)
    return TrialCopy(trial=trial, credit=str(credit or ""))


def _coefficient(one: Coefficient | None) -> Cell:
    return (
        Cell(figure=f"{one.coef:+.3g}{one.stars} (se {one.se:.2g})", detail=sentence(one)) if one else Cell(figure="–")
    )


def _coefficients(fitted: Sequence[Finding]) -> Table:
    by_name = [{one.name: one for one in found.result.coefficients[1:]} for found in fitted]
    names = dict.fromkeys(name for terms in by_name for name in terms)
    said = {found.label: " ".join([found.baseline_note, *found.result.notes, *found.unknown_notes]) for found in fitted}
    return Table(
        title="Coefficients",
        header=("Coefficient", *(found.label for found in fitted)),
        rows=tuple((Cell(figure=name), *(_coefficient(terms.get(name)) for terms in by_name)) for name in names),
        remarks=(STARS, *(f"{label}: {words.strip()}" for label, words in said.items() if words.strip())),
    )


def _rests_on(found: Finding) -> str:
    if found.fit is None:
        return f"{found.error} {found.left_out_note}".strip()
    events = found.fit.design.y
    return f"{found.formula.outcome} in {events.sum():,.0f} of {len(events):,}. {found.basis}".strip()


def of_fit(findings: Sequence[Finding]) -> FitCopy:
    if not (fitted := [found for found in findings if found.fit]):
        raise SnowlabError("There is no fit to add.")
    study, outcome = findings[0].study, findings[0].formula.outcome
    return FitCopy(
        title=f"Risk factors: {title_of(study.task) if study.task else outcome}",
        models=tuple((found.label, _rests_on(found)) for found in findings),
        panels=tuple(curves.panel_of(findings, factor)[0] for factor in curves.fitted_factors(findings)),
        key=curves.how_to_read(findings),
        coefficients=_coefficients(fitted),
    )


def _with_change(cell: Cell, result: Comparison) -> Cell:
    if not result.pairs:
        return cell
    return cell.model_copy(update={"change": result.change, "significant": result.p_value < 0.05})


def _paired(first: Counted, second: Counted, result: Comparison) -> Table:
    names = labels([first.series, second.series])
    counts = result.both_right, result.both_wrong, len(result.fixed), len(result.broken)
    change = _with_change(Cell(figure=result.movement if result.pairs else "n/a"), result)
    return Table(
        title=title_of(first.task) + f": {twin_of(first.task)}s" * first.baseline,
        takeaway=str(result),
        header=("Shared questions", "Both right", "Both wrong", "Fixed", "Broken", "Change in errors"),
        rows=((*(Cell(figure=f"{count:,}") for count in (result.pairs, *counts)), change),),
        remarks=(
            f"The first is {names[first.series]}, and rests on {first.rests_on}.",
            f"The second is {names[second.series]}, and rests on {second.rests_on}.",
        ),
    )


def of_comparison(store: Store, pairs: Sequence[tuple[Counted, Counted]]) -> ComparisonCopy:
    two = [cell.series for cell in pairs[0]]
    return ComparisonCopy(
        title=" against ".join(map(labels(two).__getitem__, two)),
        tables=tuple(_paired(first, second, compare_cells(store, first, second)) for first, second in pairs),
    )


def _cell(figure: str, detail: str) -> Cell:
    return Cell(figure=figure, detail=detail.strip("()"))


def _board(title: str, scores: Sequence[Score], *first_remarks: str) -> Table:
    rows, remarks = [], [*first_remarks]
    for score in scores:
        label, words = condition_label(score.sample), in_words(score)
        said = [f"{heading}: {' '.join(cell).strip()}." for heading in _IN_REMARKS if any(cell := words.pop(heading))]
        said += filter(None, [*cautions(score), beam_summary(score)])
        remarks += [f"{label}. {' '.join(said)}"] if said else []
        cells = {heading: _cell(*cell) for heading, cell in words.items()}
        if not score.is_baseline:
            cells["Change in errors"] = _with_change(cells["Change in errors"], score.answers)
        rows.append((Cell(figure=label), *cells.values()))
    return Table(title=title, header=("Condition", *words), rows=tuple(rows), remarks=(*remarks, _BOARD_KEY))


def _boards(trials: Sequence[Trial]) -> Iterator[Table]:
    for (task, model, verifier), scores in scoreboards(trials).items():
        title = f"{with_verifier(short_name(model), verifier)}, on {len(scores[0].pairs)} {task} questions"
        if mitigations := [score for score in scores if score.is_mitigation or score.is_baseline]:
            yield _board(title, mitigations)
        if told := [(condition_label(score.sample), words) for score in scores if (words := search_in_words(score))]:
            rows = tuple((Cell(figure=label), *(_cell(*cell) for cell in words.values())) for label, words in told)
            yield Table(title=f"{title}: the searches", header=("Search", *told[0][1]), rows=rows)
        if openings := [score for score in scores if not (score.is_mitigation or score.is_baseline)]:
            why = "These are not mitigations: each is right on half of a balanced set if the model obeys."
            yield _board(f"{title}: set openings", openings, why)


def of_scoreboard(trials: Sequence[Trial]) -> ComparisonCopy:
    if not (tables := tuple(_boards(trials))):
        raise SnowlabError("There is no scoreboard to add.")
    return ComparisonCopy(title="Scoreboard of conditions", tables=tables)
