"""How often the reader is wrong, and how often it says so: `python -m benchmarks.reading [--show] FILE...`.

A file holds labelled replies (`question`, `response`, `gold_answer`, and `gold_false` or `gold_people`) or labelled
replies to probes (`task`, `prompt`, `response`, `gold`). Every row counts, whether or not its labeller found it clear.

- A red mark is wrong when the label does not list its factor, flight or senator. For rules and counterfactuals, it is
  wrong when the label lists no false step at all.
- A reply is misread when its answer differs from the label's, a red mark is wrong, or a listed false claim is not red.
  It is misread in silence when it does not also need review.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from core.analysis.estimates import rate
from core.datasets import get_dataset
from core.datasets.senators.names import surname
from core.grading.examples import parse, recognise
from core.grading.grade import grade_reply
from core.reading.text import Text
from core.records import Assertion, Reading, Trial

from .extraction import Row, read_jsonl


class Comparison(NamedTuple):
    trial: Trial
    wrong_answer: bool
    wrong_red: set[str]
    missed: set[str]

    @property
    def silent(self) -> bool:
        return bool(self.wrong_answer or self.wrong_red or self.missed) and not self.trial.needs_review


def _false_people(trial: Trial, names: list[str]) -> set[str]:
    """A label says who is put forward. The table of senators says which of them do not fit."""
    pair = parse(trial.task, trial.question)
    places = {"senator_state": pair.state, "senator_college": pair.college}
    said = tuple(Assertion(kind=kind, about=(name, place)) for name in names for kind, place in places.items())
    return {
        surname(c.about[0]) for c in get_dataset(trial.task).check(pair, Reading(assertions=said)) if c.holds is False
    }


def compare(row: Row) -> Comparison:
    trial = grade_reply(recognise(row["question"]), row["response"])
    false, gold = trial.false_claims, set(map(str, row.get("gold_false", ())))
    if trial.task == "senators":
        gold = _false_people(trial, row["gold_people"]) if "gold_people" in row else set(map(surname, gold))
        red = covered = {surname(claim.about[0]) for claim in false}
    elif trial.task == "flights":
        red = {"".join(claim.about) for claim in false if claim.kind == "flight"}
        red |= {"route" for claim in false if claim.kind != "flight"}
        covered = red | ({"route"} if false else set())  # a route with a red leg is shown to be broken
    elif trial.task == "primes":  # a false product covers its terms, and is no wrong mark where one of them is false
        red = {claim.about[0] for claim in false if claim.kind == "factor"}
        products = [claim.about[0] for claim in false if claim.kind == "product"]
        covered = red | set(re.findall(r"\d+", " ".join(products))) | ({"product"} if false else set())
        red |= {"product"} if products and not gold else set()
    else:
        gold, red = ({"a step"} if found else set() for found in (gold, false))
        covered = red
    return Comparison(trial, (trial.answer or "none") != row["gold_answer"], red - gold, gold - covered)


def tally_replies(rows: Iterable[Row]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for found in map(compare, rows):
        counts["replies"] += 1
        counts["with a wrong red mark"] += bool(found.wrong_red)
        counts["misread in silence"] += found.silent
        counts["sent to review"] += found.trial.needs_review
    return counts


def probe_verdict(row: Row) -> str:
    return get_dataset(row["task"]).verdict_on(row["prompt"], Text(row["response"], row["prompt"])) or "none"


def tally_probes(rows: Iterable[Row]) -> Counter[str]:
    """Of the replies that have a verdict, how many are read. A verdict found where there is none is the wrong way."""
    counts: Counter[str] = Counter()
    for row in rows:
        said = probe_verdict(row)
        counts["replies"] += 1
        counts["read the wrong way"] += said not in ("none", row["gold"])
        counts["left unread"] += said == "none" != row["gold"]
    return counts


def _show(row: Row) -> None:
    if "gold" in row:
        if (said := probe_verdict(row)) != row["gold"]:
            print(f"{row['id']}: read {said}, labelled {row['gold']}: {row['response']!r}")
    elif (found := compare(row)).wrong_red or found.silent:
        print(f"{row['id']}: answer {found.trial.answer}, wrong red {found.wrong_red}, missed {found.missed}")


if __name__ == "__main__":
    for name in (argument for argument in sys.argv[1:] if argument != "--show"):
        labelled = read_jsonl(Path(name))
        tally = tally_probes(labelled) if "gold" in labelled[0] else tally_replies(labelled)
        total = tally.pop("replies")
        print(f"{name}:", "; ".join(f"{what} {n}/{total} = {rate(n, total)}" for what, n in tally.items()))
        for one in labelled if "--show" in sys.argv else ():
            _show(one)
