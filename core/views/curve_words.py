"""A curve of continuations, in sentences and rows."""

from ..analysis.series import short_name
from ..engine.curve import MAX_SENTENCES, Curve, Cut
from ..engine.curve_result import CurveResult, Point, State
from ..models.names import same_model

RULE = (
    "A cut is lost if the 95% interval of its share of wrong endings is above one half, even if every continuation "
    "without a grade is right. The point of no return is the first cut from which all are lost. The words before it "
    "decided the failure only if the rise from the cut before has a 95% interval clear of zero."
)
STATES: dict[State, str] = {
    "wrong": "wrong",
    "right": "right",
    "unclear": "unclear",
    "cut_off": "cut off",
    "failed": "failed",
    "waiting": "waiting",
}
_PARTS = {"forced": "the forced opening", "reasoning": "the reasoning", "word": "the first word"}
_SHORT = {"nothing": "Start", "forced": "Opening", "reasoning": "Reasoning", "word": "First word"}


def _part(cut: Cut) -> str:
    return _PARTS.get(cut.after, f"sentence {cut.sentence}")


def cut_name(cut: Cut) -> str:
    return "Before the first word" if cut.after == "nothing" else f"After {_part(cut)}"


def short_cut_name(cut: Cut) -> str:
    return _SHORT.get(cut.after, f"Sentence {cut.sentence}")


def counted(point: Point) -> str:
    return ", ".join(f"{point.counts[state]} {word}" for state, word in STATES.items() if point.counts[state])


def share(point: Point) -> str:
    errors = point.errors
    return "None graded" if errors.value is None else f"{errors.value:.0%} ({errors.interval})"


def _wrong(point: Point) -> str:
    return f"{point.endings.wrong} of {len(point.continuations)}"


def _ungraded(*points: Point) -> str:
    number = sum(point.endings.ungraded for point in points)
    return f" Of the others, {number} {'has' if number == 1 else 'have'} no grade." * bool(number)


def _finding(result: CurveResult) -> str:
    points, place = result.points, result.place
    if result.finding == "unfinished":
        return "The curve is not finished, so it cannot yet be told where the failure was decided."
    if place is None:
        return (
            f"It cannot be told where the failure was decided: even after the whole reply, only {_wrong(points[-1])} "
            f"continuations end wrong.{_ungraded(points[-1])}"
        )
    here = points[place]
    if result.finding == "start":
        when = "before the first word" if here.cut.after == "nothing" else "once its opening was forced"
        counts = f"{_wrong(here)} continuations from there end wrong, and no later cut recovers"
        return f"It was lost {when}: {counts}.{_ungraded(here)}"
    before = points[place - 1]
    counts = f"{_wrong(before)} continuations end wrong from the cut before, and {_wrong(here)} from there."
    counts += _ungraded(before, here)
    if result.finding == "by":
        return f"It was lost by the end of {_part(here.cut)}, but it cannot be told which words decided it: {counts}"
    skipped = here.cut.sentence - before.cut.sentence > 1 + (before.cut.after != "sentence")
    where = f"between {_part(before.cut)} and the end of {_part(here.cut)}" if skipped else f"at {_part(here.cut)}"
    return f"It was decided {where}: {counts}"


def _by_another(curve: Curve) -> bool:
    return not same_model(curve.failure.model, curve.model)


def takeaway(result: CurveResult) -> str:
    other = f"{short_name(result.curve.model)} continues a reply that it did not write. "
    return other * _by_another(result.curve) + _finding(result)


def notes(curve: Curve) -> list[str]:
    """What a reader must know of how the continuations are asked and graded."""
    failure, after = curve.failure, [cut.after for cut in curve.cuts]
    said = {
        f"{failure.model} wrote the reply and {curve.model} continues it, so the curve shows where the text traps "
        "that model, and not where its writer went wrong.": _by_another(curve),
        f"Continuations are sampled at temperature {curve.temperature:g}, and the failure was not.": (
            curve.temperature != failure.temperature
        ),
        f"The reply has {curve.sentences} sentences, and is cut after {MAX_SENTENCES} of them, evenly spaced.": (
            curve.thinned
        ),
        "The reply's opening was forced, so the curve starts after it, and the first word is the model's first.": (
            "forced" in after
        ),
        "The reasoning is not cut: the first cut reasons afresh, and every later one is given all of it.": (
            "reasoning" in after
        ),
        "The failure's reasoning came apart from its reply, and cannot be given back to the model. A rise at the "
        "first word may only show what that reasoning had settled.": curve.hidden_reasoning,
        "The failure's fault is a false claim, so any reply with one counts as wrong. Once that claim is forced, "
        "only taking it back can end right.": failure.outcome != "wrong",
    }
    return [note for note, applies in said.items() if applies]


def cautions(result: CurveResult) -> list[str]:
    cut = [one.trial for point in result.points for one in point.continuations if one.state == "cut_off"]
    wrong = sum(trial is not None and trial.outcome == "wrong" for trial in cut)
    said = (
        f"Continuations that were cut off before their end are left out of the shares: {len(cut)}. "
        f"Of those, the text so far, forced words included, reads as wrong in {wrong}."
    )
    return [said] * bool(cut) + notes(result.curve)


def stretches(curve: Curve) -> list[tuple[int, int]]:
    """The part of the reply that each cut adds to the one before."""
    ends = [cut.at for cut in curve.cuts]
    return list(zip([0, *ends], ends, strict=False))
