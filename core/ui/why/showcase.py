"""Which recorded curve the page opens on."""

from ...engine.curve import all_curves
from ...engine.curve_result import CurveResult, result_of
from ...records import Trial
from ...store.filters import Filter
from ..showcase import recorded
from ..state import store


def _tellingness(result: CurveResult) -> tuple[bool | int, ...]:
    """First a failure with a false claim and an early point of no return, few of whose endings lack a grade."""
    return (
        not result.curve.failure.false_claims,
        result.place is None,
        result.finding != "at",
        not result.place,
        result.place or 0,
        sum(point.endings.ungraded for point in result.points),
    )


def curve_showcase() -> list[Trial]:
    """The failures that have a recorded curve, the most telling first."""
    shipped = store().shipped()
    curves = all_curves(run for run in store().runs() if run.name in shipped)
    results = [result_of(curve, recorded(Filter(run=(run.name,)))) for run, curve in curves]
    failures = (store().get(result.curve.failure.id) for result in sorted(results, key=_tellingness))
    return [failure for failure in failures if failure]
