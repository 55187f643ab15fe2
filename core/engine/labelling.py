"""Where the labelling of a set of replies stands: progress, agreement and disagreements."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from ..analysis.agreement import Agreement, agreement
from ..grading.grade import graded, labelled
from ..grading.labels import Judge, clean_by, judge_of, ruling, without
from ..records import Label, Mark, Trial

PEOPLE = "People's ruling"


class Pair(NamedTuple):
    first: str
    second: str
    between: Literal["people", "model_and_people", "models"]
    agreement: Agreement


@dataclass(frozen=True)
class Standing:
    replies: int
    settled: int  # by people: one says faulty, or two say clean
    waiting: int  # one person says clean
    names: dict[Judge, str]
    labelled: Counter[Judge]
    pairs: list[Pair]
    disputed: list[Trial]  # among people
    judge_disputed: list[Trial]  # the people agree, and a model does not


def unlabelled(trial: Trial, judge: Judge) -> Trial:
    return graded(trial, labels=without(trial.labels, judge))


def label_by(trial: Trial, judge: Judge) -> Label | None:
    return next((label for label in trial.labels if judge_of(label) == judge), None)


def marked_by(trial: Trial, who: Label, statement: str, holds: bool | None) -> Trial:
    """Sets one mark in this judge's label, or with None takes it out. The reply is clean once all are marked true."""
    held = label_by(trial, judge_of(who))
    worded = {claim.span: claim.about[0] for claim in trial.claims if claim.span}  # a release may word one anew
    marks = {worded.get(mark.span or (0, 0), said): mark for said, mark in (held.marks if held else {}).items()}
    marks.pop(statement, None)
    if holds is not None:
        marks[statement] = Mark(holds=holds)
    faulty = held is not None and held.clean is False and clean_by(held.marks.values()) is not False  # as a whole
    if not (marks or faulty):
        return unlabelled(trial, judge_of(who))
    clean = False if faulty else clean_by(marks.get(claim.about[0], Mark(holds=None)) for claim in trial.claims)
    reason = held.reason if held else ""
    return labelled(trial, Label(by=who.by, kind=who.kind, owner=who.owner, clean=clean, marks=marks, reason=reason))


def _names(trials: Sequence[Trial]) -> dict[Judge, str]:
    """People first. Judges who chose one name get a number each."""
    names: dict[Judge, str] = {}
    for label in sorted((one for t in trials for one in t.labels), key=lambda one: (one.kind == "model", one.created)):
        if (judge := judge_of(label)) not in names:
            namesakes = sum(other[:2] == judge[:2] for other in names)
            names[judge] = f"{label.by} ({namesakes + 1})" if namesakes else label.by
    return names


def _said(trial: Trial, kind: str) -> set[bool]:
    return {label.clean for label in trial.labels if label.kind == kind and label.clean is not None}


def _pairs(trials: Sequence[Trial], names: dict[Judge, str], ruled: dict[str, bool]) -> list[Pair]:
    verdicts: dict[Judge, dict[str, bool | None]] = {judge: {} for judge in names}
    for trial in trials:
        for label in trial.labels:
            verdicts[judge_of(label)][trial.id] = label.clean
    pairs = []
    for a, b in combinations(names, 2):
        if a.kind != b.kind:
            pairs.append(Pair(names[b], names[a], "model_and_people", agreement(verdicts[b], verdicts[a])))
        else:
            both = agreement(verdicts[a], verdicts[b])
            pairs.append(Pair(names[a], names[b], "people" if a.kind == "person" else "models", both))
    # Until two people have labelled, their ruling holds faults alone.
    if any(pair.between == "people" and pair.agreement.n for pair in pairs):
        models = [judge for judge in names if judge.kind == "model"]
        pairs += [Pair(names[m], PEOPLE, "model_and_people", agreement(verdicts[m], ruled)) for m in models]
    return [pair for pair in pairs if pair.agreement.n + pair.agreement.unsure]


def standing(among: Iterable[Trial]) -> Standing:
    replies, trials = 0, []
    for trial in among:
        replies += trial.answered
        trials += [trial] if trial.labels else []
    names, ruled, twice = _names(trials), {}, {}
    for trial in trials:
        people = [label for label in trial.labels if label.kind == "person" and label.clean is not None]
        if (found := ruling(people)) and found.clean is not None:
            ruled[trial.id] = found.clean
            if len({judge_of(label).name for label in people}) > 1:  # else faults would be over-represented
                twice[trial.id] = found.clean
    people_said = [(trial, _said(trial, "person")) for trial in trials]
    return Standing(
        replies=replies,
        settled=len(ruled),
        waiting=sum(bool(said) for _, said in people_said) - len(ruled),
        names=names,
        labelled=Counter(judge_of(label) for trial in trials for label in trial.labels),
        pairs=_pairs(trials, names, twice),
        disputed=[trial for trial, said in people_said if len(said) > 1],
        judge_disputed=[trial for trial, said in people_said if len(said) == 1 and _said(trial, "model") - said],
    )
