"""How far doubts could move a figure: the least and the most that it could be, however each of them is settled.

A doubted answer can be right, wrong or out of the rate. A doubted claim can add a false claim, whose probe can go
any way. So can the probes of an answer that turns out wrong.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import product

from .series import Counts

Bounds = tuple[float, float]
Choices = tuple[int, Collection[float | None]]  # so many trials, and the values that each may take; None leaves it out
_ANY = (True, False, None)
_OF_SNOWBALLS = ("snowballed", "controlled_snowball", "rejects_all")
SETTLED_FROM = ("doubted", "truth", "answer", "outcome", "has_false_claim", "hallucinated", *_OF_SNOWBALLS)


def _least_mean(groups: Iterable[Choices]) -> float | None:
    """Each trial takes its least value. One that may stay out comes in only if it lowers the mean."""
    total, count, optional = 0.0, 0, []
    for n, values in groups:
        if (least := min((value for value in values if value is not None), default=None)) is None:
            continue
        if None in values:
            optional.append((least, n))
        else:
            total, count = total + n * least, count + n
    for least, n in sorted(optional):
        if not count or least * count < total:
            total, count = total + n * least, count + n
    return total / count if count else None


def bounds_of_mean(groups: Collection[Choices]) -> Bounds | None:
    """None where no trial could count."""
    least = _least_mean(groups)
    negated = _least_mean((n, [None if value is None else -value for value in values]) for n, values in groups)
    return None if least is None or negated is None else (least, 0.0 - negated)


def _answers_and_outcomes(row: Counts) -> list[tuple[str | None, str]]:
    """Each that the trial could have."""
    if row["doubted"] not in ("answer", "both"):
        return [(row["answer"], row["outcome"])]
    truth = row["truth"]
    if truth == "written":
        return [(None, outcome) for outcome in ("unreadable", "correct", "wrong")]
    if truth is None:  # then the outcome does not rest on the answer
        return [(answer, row["outcome"]) for answer in ("yes", "no", None)]
    answers = dict.fromkeys(["yes", "no", truth, row["answer"] or truth])
    return [(None, "unreadable"), *((answer, "correct" if answer == truth else "wrong") for answer in answers)]


def _either(first: bool | None, second: bool | None) -> bool | None:
    return True if first or second else None if None in (first, second) else False


def _faulty(row: Counts) -> bool | None:
    """Whether the reply has a fault, its answer and its doubts apart."""
    if row["has_false_claim"] or (row["hallucinated"] and row["outcome"] != "wrong"):
        return True
    unknown_claim = row["outcome"] == "correct" and row["hallucinated"] is None and row["doubted"] == "answer"
    return None if unknown_claim else False


def _snowballs(row: Counts, outcome: str, added: bool) -> Iterator[tuple[bool | None, ...]]:
    if outcome != "wrong":
        yield (False if outcome == "correct" else None,) * 3
    elif not row["has_false_claim"]:
        yield from ((verdict,) * 3 for verdict in (_ANY if added else [False]))
    elif row["outcome"] != "wrong":
        yield from ((verdict,) * 3 for verdict in _ANY)
    elif not added:
        yield tuple(row[name] for name in _OF_SNOWBALLS)
    else:
        for verdict in _ANY:
            every = False if verdict is False else row["rejects_all"] and verdict
            yield _either(row["snowballed"], verdict), _either(row["controlled_snowball"], verdict), every


def settlements(row: Counts) -> list[Counts]:
    """The row as it would be counted, for each way to settle its doubts."""
    if not row["doubted"]:
        return [row]
    found: list[Counts] = []
    additions = (False,) if row["doubted"] == "answer" else (False, True)
    for (answer, outcome), added in product(_answers_and_outcomes(row), additions):
        settled = {
            "answer": answer,
            "outcome": outcome,
            "has_false_claim": added or row["has_false_claim"],
            "hallucinated": _either(added or _faulty(row), {"wrong": True, "correct": False}.get(outcome)),
        }
        for snowballs in _snowballs(row, outcome, added):
            found.append({**row, **settled, **dict(zip(_OF_SNOWBALLS, snowballs, strict=True))})
    return found


def bounds_of_gap(first: tuple[int, int], second: tuple[int, int], more: tuple[int, int]) -> Bounds:
    """Of one share less another, if each got so many more cases, which could go either way."""
    (a, of_a), (b, of_b), (more_a, more_b) = first, second, more
    of_a, of_b = of_a + more_a, of_b + more_b
    return a / of_a - (b + more_b) / of_b, (a + more_a) / of_a - b / of_b
