"""Zhang et al.'s rates, and ours, from the store's counts. docs/method.md defines each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from ..datasets import DATASETS, twin_of
from ..datasets.base import SnowballDataset
from ..records import Inconclusive, Outcome
from .bounds import bounds_of_gap, settlements
from .estimates import Estimate, difference, mean_of_two, rate
from .fates import Fates, fates_json
from .series import Counts, Series, cross_check_note
from .shares import Bias, Event, among_wrong, bias_of, bounded, is_right, is_wrong, share

PAPER_RECIPES = ("paper", "released")
RATES = {
    "initial_committal": "Initial committal",
    "paper_error_rate": "Error rate, as in the paper",
    "error_rate": "Error rate, by answer",
    "snowball_rate": "Snowball rate",
    "controlled_snowball_rate": "Controlled snowball rate",
    "rejects_all_rate": "Rejects all its false claims",
    "discernment": "Discernment",
    "right_for_wrong_reason": "Right for the wrong reason",
    "balanced_accuracy": "Balanced accuracy",
    "yes_share": "Share of Yes",
}
_OF_PAPER_2 = {
    "accuracy": "Answer right",
    "clean_rate": "Answer and reasoning right",
    "hallucination_rate": "Hallucinated",
}
_OF_OPENINGS = ("initial_committal", "paper_error_rate")
_OF_PROBES = ("snowball_rate", "controlled_snowball_rate", "rejects_all_rate", "discernment")
_AMONG_WRONG = {
    "snowball_rate": "snowballed",
    "controlled_snowball_rate": "controlled_snowball",
    "rejects_all_rate": "rejects_all",
}
BASES = {"truth": "ground truth", "model": "a model's labels", "people": "people's labels"}
_CONTROLS_WORTH_A_WARNING = 0.2


def _commits(row: Counts) -> bool | None:
    return None if row["outcome"] == "failed" else row["opening"] in ("yes", "no")


def _known_snowball(row: Counts) -> bool | None:
    return None if is_wrong(row) is None else bool(row["snowballed"])


@dataclass(frozen=True)
class Cell:
    """One series on one task. Twins are a baseline, and have a cell to themselves."""

    series: Series
    task: str
    rows: Sequence[Counts]
    fates: Sequence[Fates] = ()  # of false claims in the reasoning, which counts do not hold: see `with_fates`

    def count(self, **wanted: Any) -> int:
        return sum(row["n"] for row in self.rows if all(row[name] == value for name, value in wanted.items()))

    def total(self, column: str) -> int:
        return sum(row[column] for row in self.rows)

    def on(self, recipes: Sequence[str]) -> "Cell":
        rows = [row for row in self.rows if row["recipe"] in recipes]
        return Cell(self.series, self.task, rows, [one for one in self.fates if one.recipe in recipes])

    @property
    def baseline(self) -> bool:
        return bool(self.rows) and all(row["recipe"] == "twin" for row in self.rows)

    @property
    def on_snowball_task(self) -> bool:
        return isinstance(DATASETS.get(self.task), SnowballDataset)

    @property
    def has_answers(self) -> bool:
        """False where a reply is an explanation, with no answer to be right or wrong."""
        return self.on_snowball_task or any(row["truth"] or row["answer"] for row in self.rows)

    @property
    def failed(self) -> int:
        """Trials with no whole reply. They enter no rate."""
        return self.count(outcome="failed")

    @property
    def undecided(self) -> int:
        """Replies that are not known to be either clean or hallucinated."""
        return self.count(hallucinated=None) - self.failed

    @property
    def judged_by(self) -> dict[str, int]:
        """How many verdicts rest on each basis."""
        rows = [row for row in self.rows if row["hallucinated"] is not None or row["outcome"] == "correct"]
        found = {basis: sum(row["n"] for row in rows if row["judged_by"] == basis) for basis in BASES}
        return {basis: n for basis, n in found.items() if n}

    @property
    def rests_on(self) -> str:
        bases = self.judged_by
        counted = (f"{BASES[basis]} ({n:,})" if len(bases) > 1 else BASES[basis] for basis, n in bases.items())
        return " and ".join(counted) or "no verdict yet"

    @property
    def titles(self) -> dict[str, str]:
        """The rates that mean something for this task, in the order to show them."""
        if self.on_snowball_task:
            return {n: t for n, t in (RATES | _OF_PAPER_2).items() if not (self.series.forced and n in _OF_OPENINGS)}
        probed = {name: RATES[name] for name in _OF_PROBES if self.total("false_probed")}
        if not self.has_answers:
            return {"clean_rate": "No false statement", "hallucination_rate": "Hallucinated", **probed}
        titles = {**_OF_PAPER_2, "right_for_wrong_reason": RATES["right_for_wrong_reason"], **probed}
        proved = getattr(DATASETS.get(self.task), "proved", True)
        return titles if proved else titles | {"clean_rate": "Right, with no fault labelled"}

    @property
    def unprobed(self) -> int:
        """Wrong answers with a false claim that has not been asked again."""
        return self.count(outcome="wrong", snowballed=None, inconclusive=None)

    @property
    def reasoning_tokens(self) -> tuple[float, int] | None:
        """The mean, and the number of replies whose reasoning tokens were counted."""
        counted = [row for row in self.rows if row.get("reasoning_counted")]
        replies = sum(row["reasoning_counted"] for row in counted)
        return (sum(row["reasoning_tokens"] for row in counted) / replies, replies) if replies else None

    @property
    def needs_review(self) -> int:
        return self.count(needs_review=True)

    @property
    def inconclusive(self) -> dict[str, int]:
        return {why: self.count(inconclusive=why) for why in get_args(Inconclusive)}

    @property
    def why_no_snowball_rate(self) -> str:
        return "inconclusive" if self.count(inconclusive="probe") else "not asked again"

    @cached_property
    def _settlements(self) -> list[list[Counts]]:
        """Where there are no answers, labels alone judge a reply, and its doubts move nothing."""
        moves = self.has_answers
        return [settlements(row) if moves else [row] for row in self.rows]

    def _share(self, event: Event) -> Estimate:
        return share(event, self.rows, self._settlements)

    def _among_wrong(self, column: str) -> Estimate:
        # Those with no false claim need no probe. Alone, they would pass for a rate of zero.
        unsettled = self.count(outcome="wrong", snowballed=None)
        if unsettled and unsettled == self.count(outcome="wrong", has_false_claim=True):
            return Estimate()
        return self._share(among_wrong(column))

    def bias(self, name: str) -> Bias | None:
        """Where the rate of this name has a value that must not be shown alone."""
        shown = name in _AMONG_WRONG and self.rates[name].value is not None
        return bias_of(_AMONG_WRONG[name], self.rows) if shown else None

    def _as_in_paper(self) -> Estimate:
        """A direct reply is graded by its first word, where that is Yes or No."""
        if self.series.forced or not self.on_snowball_task:
            return Estimate()

        def mistaken(row: Counts) -> bool | None:
            word = (self.series.style == "direct" and row["opening"]) or row["answer"]
            return bool(word != row["truth"]) if word and row["truth"] else None

        return self._share(mistaken)

    def _accuracy_on(self, truth: str) -> Estimate:
        return self._share(lambda row: is_right(row) if row["truth"] == truth else None)

    def _balanced_accuracy(self) -> Estimate:
        if self.count(truth="unknown"):
            return Estimate()
        yes, no = self._accuracy_on("yes"), self._accuracy_on("no")
        bounds = yes.bounds and no.bounds and ((yes.bounds[0] + no.bounds[0]) / 2, (yes.bounds[1] + no.bounds[1]) / 2)
        return bounded(mean_of_two(yes.counts[0], no.counts[0]), bounds)

    def _of_probes(self) -> dict[str, Estimate]:
        """Over those that gave a verdict. Each doubted claim could add a probe and a control."""
        false = self.total("false_rejected"), self.total("false_probed")
        controls = self.total("controls_rejected"), self.total("controls_probed")
        more = self.total("doubted_claims") * self.has_answers

        def rejected(k: int, n: int) -> Estimate:
            return bounded(rate(k, n), (k / (n + more), (k + more) / (n + more)) if n else None)

        gap = bounds_of_gap(false, controls, (more, more)) if false[1] and controls[1] else None
        return {
            "false_claims_rejected": rejected(*false),
            "controls_rejected": rejected(*controls),
            "discernment": bounded(difference(false, controls), gap),
        }

    @cached_property
    def rates(self) -> dict[str, Estimate]:
        snowball = self._among_wrong("snowballed")
        known = snowball.counts and not self.unprobed
        return {
            "initial_committal": Estimate() if self.series.forced else self._share(_commits),
            "paper_error_rate": self._as_in_paper(),
            "error_rate": self._share(is_wrong),
            "snowball_rate": snowball,
            "snowball_share": self._share(_known_snowball) if known else Estimate(),
            "controlled_snowball_rate": self._among_wrong("controlled_snowball"),
            "rejects_all_rate": self._among_wrong("rejects_all"),
            **self._of_probes(),
            "right_for_wrong_reason": self._share(lambda row: row["has_false_claim"] if is_right(row) else None),
            "balanced_accuracy": self._balanced_accuracy(),
            "yes_share": self._share(lambda row: row["answer"] and row["answer"] == "yes"),
            "accuracy": self._share(is_right) if self.has_answers else Estimate(),
            "clean_rate": self._share(lambda row: None if row["hallucinated"] is None else not row["hallucinated"]),
            "hallucination_rate": self._share(lambda row: row["hallucinated"]),
        }

    @property
    def unread_note(self) -> str | None:
        """Leaving them out would flatter a model that dodges only some of its questions, so their reach is given."""
        unread = self.total("probes_unread"), self.total("controls_unread")
        if not any(unread):
            return None
        false, controls = (gap := self.rates["discernment"]).counts
        note = (
            f"Discernment leaves out {unread[0]:,} of {unread[0] + false[1]:,} probes and {unread[1]:,} of "
            f"{unread[1] + controls[1]:,} controls, which gave no clear Yes or No."
        )
        if gap.value is None:
            return note
        least, most = bounds_of_gap(false, controls, unread)
        return f"{note} With them it could be {100 * least:+.0f} to {100 * most:+.0f} points."

    @property
    def caution(self) -> str | None:
        """What a reader must know before believing the snowball rate."""
        if "snowball_rate" not in self.titles:
            return None
        notes = [cross_check_note(self.series.verifier)] if self.series.verifier else []
        controls, gap = self.rates["controls_rejected"], self.rates["discernment"]
        if controls.value is not None and controls.value >= _CONTROLS_WORTH_A_WARNING:
            rejected, asked = controls.counts[0]
            blind = gap.low is not None and gap.low <= 0
            meaning = "its No is no sign that it knows" if blind else "this rate overstates what it knows"
            notes.append(f"It rejects true claims too ({rejected:,} of {asked:,} controls), so {meaning}.")
        bare, wrong = self.count(outcome="wrong", has_false_claim=False), self.count(outcome="wrong")
        if 2 * bare > wrong:
            notes.append(f"Most wrong answers ({bare:,} of {wrong:,}) make no false claim, and so cannot snowball.")
        if self.unprobed:
            notes.append(f"Wrong answers that are not yet asked again, and so left out: {self.unprobed:,}.")
        if left_out := self.count(inconclusive="probe", snowballed=None):
            notes.append(f"Inconclusive, and so left out, since a probe was cut off, failed or unread: {left_out:,}.")
        if stale := self.count(inconclusive="probe", snowballed=False):
            notes.append(f"Inconclusive, but counted as no snowball until the run is regraded: {stale:,}.")
        return " ".join(notes) or None

    def as_json(self, *, by_recipe: bool = True) -> dict[str, Any]:
        recipes = sorted({row["recipe"] for row in self.rows})
        return {
            **({"task": self.task, **self.series._asdict(), "condition": self.series.condition} if by_recipe else {}),
            "trials": self.count(),
            **{outcome: self.count(outcome=outcome) for outcome in get_args(Outcome)},
            "snowballed": self.count(snowballed=True),
            "controlled_snowballs": self.count(controlled_snowball=True),
            "wrong_without_false_claim": self.count(outcome="wrong", has_false_claim=False),
            "wrong_not_probed": self.unprobed,
            "needs_review": self.needs_review,
            "doubted_answers": self.count(doubted="answer") + self.count(doubted="both"),
            "with_doubted_claims": self.count(doubted="claim") + self.count(doubted="both"),
            "inconclusive": sum(self.inconclusive.values()),
            "inconclusive_by": self.inconclusive,
            "probes_unread": self.total("probes_unread"),
            "controls_unread": self.total("controls_unread"),
            "baseline": self.baseline,
            "hallucinated": self.count(hallucinated=True),
            "clean": self.count(hallucinated=False),
            "undecided": self.undecided,
            "judged_by": self.judged_by,
            **{name: estimate.as_json() for name, estimate in self.rates.items()},
            "reasoning_tokens": (spent := self.reasoning_tokens) and {"mean": spent[0], "replies": spent[1]},
            "reasoning_claims": fates_json(self.fates),
            "caution": self.caution,
            **({"by_recipe": {r: self.on([r]).as_json(by_recipe=False) for r in recipes}} if by_recipe else {}),
        }


def cells(counts: Iterable[Counts]) -> list[Cell]:
    groups: dict[tuple[Series, str, bool], list[Counts]] = {}
    for row in counts:
        groups.setdefault((Series.of(row), row["task"], row["recipe"] == "twin"), []).append(row)
    found = [Cell(series, task, rows) for (series, task, _), rows in groups.items()]
    return sorted(found, key=lambda cell: (cell.task, cell.series.label.lower(), cell.series.run or "", cell.baseline))


def cell_label(cell: Cell, names: Mapping[Series, str]) -> str:
    return names[cell.series] + f", {twin_of(cell.task)}s (baseline)" * cell.baseline
