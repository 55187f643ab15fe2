"""Each condition against the direct prompt, on the questions that both were asked."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import mean, stdev
from typing import Any

from ..conditions import CONDITIONS, condition_of, label_of, name_of, value_of
from ..records import Trial, condition_name
from ..steering import DEFAULT, EFFORTS, steering_labels, system_name
from .estimates import Estimate, rate
from .guard import discernment
from .paired import PAIRING_COLUMNS, Comparison, compare
from .series import Counts
from .shares import Bias, among_wrong, bias_of, is_wrong, share

_CLEAR = ("correct", "wrong")


def tokens_spent(trial: Trial) -> int | None:
    """Tokens written on the way to the reply, every beam and sample counted. Our probes are no part of a mitigation."""
    chosen = any((step.prompt, step.response) == (trial.prompt, trial.response) for step in trial.steps)
    counts = [call.tokens_out for call in [*trial.steps, *([] if chosen else [trial])]]
    return None if None in counts else sum(filter(None, counts))


def condition_label(trial: Trial) -> str:
    if trial.style == "direct" and trial.temperature:
        label = label_of(f"temperature:{trial.temperature:g}")
    else:
        label = label_of(trial.style) + (f", t={trial.temperature:g}" if trial.temperature else "")
    return ", ".join([label, *steering_labels(trial.effort, system_name(trial.system))])


def _row(trial: Trial) -> Counts:
    """As the store would count it."""
    copied = {name: getattr(trial, name) for name in PAIRING_COLUMNS if name != "has_false_claim"}
    return {**copied, "truth": trial.counted_truth, "has_false_claim": bool(trial.false_claims), "n": 1}


@dataclass(frozen=True)
class Score:
    """One condition. Each pair is a question's direct trial, and its trial under this condition."""

    pairs: list[tuple[Trial, Trial]]
    failed: list[Trial] = field(default_factory=list)  # in no pair, since their call or the direct one failed
    against: str = "direct"  # the condition of each pair's first trial
    unchecked: "Score | None" = None  # of a guard: its pairs with the same search under guard_off

    @property
    def sample(self) -> Trial:
        return self.pairs[0][1] if self.pairs else self.failed[0]

    @property
    def is_baseline(self) -> bool:
        return self.sample.condition == self.against

    @property
    def is_mitigation(self) -> bool:
        known = CONDITIONS.get(name_of(self.sample.style))
        return not self.is_baseline and (self.sample.style == "direct" or bool(known and known.mitigation))

    def _count(self, *outcomes: str) -> int:
        return sum(trial.outcome in outcomes for _, trial in self.pairs)

    @cached_property
    def _rows(self) -> tuple[list[Counts], list[Counts]]:
        return [_row(direct) for direct, _ in self.pairs], [_row(trial) for _, trial in self.pairs]

    @cached_property
    def errors(self) -> Estimate:
        return share(is_wrong, self._rows[1])

    @property
    def needs_review(self) -> int:
        return sum(trial.needs_review for _, trial in self.pairs)

    @property
    def inconclusive(self) -> int:
        return sum(trial.inconclusive is not None for _, trial in self.pairs)

    @property
    def unclear(self) -> int:
        return len(self.pairs) - self._count(*_CLEAR)

    @property
    def yes_share(self) -> Estimate:
        answers = [trial.answer for _, trial in self.pairs if trial.answer]
        return rate(answers.count("yes"), len(answers))

    @cached_property
    def answers(self) -> Comparison:
        return compare(*self._rows)

    @cached_property
    def snowball_rate(self) -> Estimate:
        return share(among_wrong("snowballed"), self._rows[1])

    @property
    def snowball_bias(self) -> Bias | None:
        return bias_of("snowballed", self._rows[1])

    @cached_property
    def snowballs(self) -> Comparison:
        """Over all questions, since two conditions are not wrong on the same ones."""
        return compare(*self._rows, event=lambda row: row["snowballed"])

    @cached_property
    def tokens(self) -> tuple[float, Estimate] | None:
        """The mean, and the mean difference from the direct prompt with its t interval."""
        from scipy.stats import t

        counts = [(tokens_spent(before), tokens_spent(after)) for before, after in self.pairs]
        both = [(before, after) for before, after in counts if before is not None and after is not None]
        if len(both) < 2:
            return None
        more = [after - before for before, after in both]
        reach = float(t.ppf(0.975, len(more) - 1)) * stdev(more) / len(more) ** 0.5
        return mean(after for _, after in both), Estimate(mean(more), mean(more) - reach, mean(more) + reach)

    @property
    def searched(self) -> bool:
        return any(trial.search for _, trial in self.pairs)

    @property
    def calls(self) -> float:
        """A search's mean."""
        return mean(len(trial.steps) for _, trial in self.pairs)

    @property
    def tokens_read(self) -> float | None:
        """A search's mean, with a prefix counted each time that it is sent."""
        counts = [step.tokens_in for _, trial in self.pairs for step in trial.steps]
        return None if None in counts else sum(filter(None, counts)) / len(self.pairs)

    @property
    def spent_budgets(self) -> int:
        return sum(bool(trial.search and trial.search.spent) for _, trial in self.pairs)

    @property
    def unread_checks(self) -> int:
        moves = (move for _, trial in self.pairs if trial.search for move in trial.search.moves)
        return sum(bool(move.probe and not move.probe.answer) for move in moves)

    @cached_property
    def discernment(self) -> Estimate | None:
        """Of a search's own checks, where it made them."""
        checked = [trial for _, trial in self.pairs if trial.search and trial.search.checked]
        return discernment(checked) if checked else None

    def _search_json(self) -> dict[str, Any]:
        return {
            "calls": self.calls,
            "tokens_read": self.tokens_read,
            "spent_budgets": self.spent_budgets,
            "unread_checks": self.unread_checks,
            "discernment": self.discernment and self.discernment.as_json(),
            "against_guard_off": self.unchecked.answers.as_json() if self.unchecked else None,
        }

    def as_json(self) -> dict[str, Any]:
        spent, more = self.tokens or (None, Estimate())
        paired = {"errors_paired": self.answers, "snowballs_paired": self.snowballs}
        return {
            **{name: getattr(self.sample, name) for name in ("task", "model", "verifier", "condition")},
            "against": self.against,
            "questions": len(self.pairs),
            "failed": len(self.failed),
            "unclear": self.unclear,
            "needs_review": self.needs_review,
            "inconclusive": self.inconclusive,
            "error_rate": self.errors.as_json(),
            "snowball_rate": self.snowball_rate.as_json(),
            **{name: result.as_json() if result.pairs else None for name, result in paired.items()},
            "tokens": spent,
            "more_tokens": {"value": more.value, "low": more.low, "high": more.high},
            **({"search": self._search_json()} if self.searched else {}),
        }


def _score(pairs: list[tuple[Trial, Trial]], against: str) -> Score:
    return Score(
        [(direct, trial) for direct, trial in pairs if direct.answered and trial.answered],
        [trial for direct, trial in pairs if not (direct.answered and trial.answered)],
        against,
    )


def _against_unchecked(one: Trial, conditions: dict[str, dict[str, Trial]]) -> Score | None:
    for style in condition_of(one.style).beside(value_of(one.style)):
        against = one.model_copy(update={"style": style}).condition
        first, second = conditions.get(against, {}), conditions[one.condition]
        score = _score([(first[key], trial) for key, trial in second.items() if key in first], against)
        if score.answers.pairs:
            return score
    return None


def _steering_order(trial: Trial) -> tuple[str, int]:
    effort = trial.effort or DEFAULT
    return trial.system or "", EFFORTS.index(effort) if effort in EFFORTS else len(EFFORTS)


def _board(conditions: dict[str, dict[str, Trial]]) -> list[Score]:
    """A mitigation is set against the direct prompt with its own effort and system prompt. Those direct prompts are
    set against the plainest of them: with no system prompt if there is one such, and then with the least effort.
    """
    samples = {name: next(iter(some.values())) for name, some in conditions.items()}
    direct = [name for name, one in samples.items() if one.style == "direct" and not one.temperature]
    plainest = min(direct, key=lambda name: _steering_order(samples[name]), default="")
    scores, order = [], {name: i for i, name in enumerate(CONDITIONS)}
    for name, one in samples.items():
        against = plainest if name in direct else condition_name("direct", 0, one.effort, system_name(one.system))
        first = conditions.get(against, {})
        if pairs := [(first[key], trial) for key, trial in conditions[name].items() if key in first]:
            scores.append(replace(_score(pairs, against), unchecked=_against_unchecked(one, conditions)))
    return sorted(
        scores, key=lambda s: (_steering_order(s.sample), order.get(name_of(s.sample.style), 99), s.sample.condition)
    )


def scoreboards(trials: Iterable[Trial]) -> dict[tuple[str, str, str | None], list[Score]]:
    """For each task, model and verifier with the direct prompt and another condition. A question counts once."""
    held: dict[tuple[str, str, str | None], dict[str, dict[str, Trial]]] = {}
    for trial in trials:
        place = trial.task, trial.model, trial.verifier
        some = held.setdefault(place, {}).setdefault(trial.condition, {})
        if not some.setdefault(trial.key, trial).answered:
            some[trial.key] = trial
    boards = {place: _board(conditions) for place, conditions in held.items()}
    return {place: scores for place, scores in boards.items() if len(scores) > 1}
