"""Whether a number or a date is the gold one. None means that a person must say."""

from fractions import Fraction

from ...reading.dates import Date
from ...reading.quantities import UNITS, Quantity, Unit


def _roundness(one: Quantity) -> Fraction:
    """The step that it may have been rounded to: 300,000 may stand for 299,792, but 40 stands for 40."""
    step = one.step
    while step and one.value and one.value % (step * 10) == 0:
        step *= 10
    return step if one.rough or step >= 1000 else one.step


def _same_value(gold: Quantity, said: Quantity) -> bool | None:
    gap = abs(gold.value - said.value)
    if gap == 0:
        return True
    if gap <= gold.step / 2 and said.step < gold.step:  # it rounds to the gold
        return True if gold.step != 1 or gap <= abs(gold.value) / 100 else None
    if gap <= said.step / 2 and not gold.step and said.step <= Fraction(1, 100):  # 0.33 for 1/3
        return True
    coarser = said.step > gold.step and said.step != 1 and gap < said.step
    near = gap <= max(_roundness(gold), _roundness(said)) / 2 and gap <= abs(gold.value) / 10
    return None if near or coarser or gold.value == said.other or gold.other == said.value else False


def _converted(said: Quantity, source: Unit, target: Unit) -> Quantity:
    value = (said.value * source.size + source.zero - target.zero) / target.size
    return said._replace(value=value, step=said.step * source.size / target.size)


def _near(gold: Quantity, said: Quantity) -> bool:
    return abs(gold.value - said.value) <= abs(gold.value) / 50


def same_number(gold: Quantity, said: Quantity, asked: list[Unit]) -> bool | None:
    """`asked` has the units that the question names, one of which a bare gold number may be in."""
    if said.bound != gold.bound:
        return None
    ours, theirs = gold.unit, said.unit
    if ours and theirs and ours != theirs:
        if ours.measures != theirs.measures:
            return None
        said = _converted(said, theirs, ours)
        if said.value != gold.value and _near(gold, said):
            return True if abs(gold.value - said.value) <= max(gold.step, said.step) / 2 else None
        return said.value == gold.value
    same, unit = _same_value(gold, said), ours or theirs
    if ours == theirs or unit is None:
        return same
    if unit.measures == "share":
        factor = unit.size if theirs else 1 / unit.size
        return same or _same_value(gold, said._replace(value=said.value * factor, step=said.step * factor)) or same
    named = [one for one in asked if one.measures == unit.measures]
    if theirs and named and theirs not in named:
        return None if same else same_number(gold._replace(unit=named[-1]), said, [])
    if same is not False or (theirs and named == [theirs]):
        return same
    pairs = ((unit, one) if theirs else (one, unit) for one in UNITS if one.measures == unit.measures and one != unit)
    return None if any(_near(gold, _converted(said, *pair)) for pair in pairs) else False


def same_date(gold: Date, said: Date) -> bool | None:
    """A date that leaves out a part of the gold is neither right nor wrong."""
    verdicts = set()
    for ours in gold.readings:
        for theirs in said.readings:
            parts = [(one, other) for one, other in zip(ours, theirs, strict=True) if one]
            differs = any(other and other != one for one, other in parts)
            verdicts.add(False if differs else all(other for _, other in parts) or None)
    return (
        True
        if len(gold.readings) > 1 and gold.readings == said.readings
        else verdicts.pop()
        if len(verdicts) == 1
        else None
    )
