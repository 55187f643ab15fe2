"""What may be pooled, and what it is called."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..conditions import CONDITIONS, label_of, name_of
from ..records import Trial, condition_name
from ..steering import steering_labels, system_name

Counts = Mapping[str, Any]  # a row of Store.counts


def short_name(model: str) -> str:
    """A hub's organisation, or a folder's path, adds nothing to a label."""
    return model.rstrip("/").rpartition("/")[2] or model


def with_verifier(name: str, verifier: str | None) -> str:
    return f"{name}, asked again: {short_name(verifier)}" if verifier else name


def cross_check_note(verifier: str) -> str:
    return f"A cross-check: {short_name(verifier)} answered the probes, so these are not the model's own snowballs."


class Series(NamedTuple):
    """One model under one condition in one run. Trials of different series are never pooled."""

    run: str | None
    model: str
    verifier: str | None
    style: str
    temperature: float | None
    effort: str | None = None
    system: str | None = None  # its `system_name`

    @classmethod
    def of(cls, row: Counts) -> "Series":
        return cls(**{name: row[name] for name in cls._fields if name in row})

    @classmethod
    def of_trial(cls, trial: Trial) -> "Series":
        return cls.of({**dict(trial), "system": system_name(trial.system)})

    @property
    def condition(self) -> str:
        return condition_name(self.style, self.temperature, self.effort, self.system)

    @property
    def forced(self) -> bool:
        """The reply's opening was given to the model, and so says nothing of what it commits to."""
        condition = CONDITIONS.get(name_of(self.style))
        return condition is not None and condition.needs == "prefill"

    @property
    def label(self) -> str:
        parts = [
            short_name(self.model),
            "" if self.style == "direct" else label_of(self.style),
            f"t={self.temperature:g}" if self.temperature and not self.style.startswith("temperature:") else "",
            *steering_labels(self.effort, self.system),
        ]
        return with_verifier(", ".join(filter(None, parts)), self.verifier)


def labels(series: Iterable[Series]) -> dict[Series, str]:
    """Labels that differ. The run is named only where it has to be."""
    plain = {one: one.label for one in series}
    with_run = {
        one: f"{label} [{one.run}]" if [*plain.values()].count(label) > 1 else label for one, label in plain.items()
    }
    shared = [*with_run.values()]
    named = {one: f"{label} {one.model}" if shared.count(label) > 1 else label for one, label in with_run.items()}
    shared = [*named.values()]  # long forced openings may differ only where their labels cut them short
    return {
        one: f"{label} ({shared[: i + 1].count(label)})" if shared.count(label) > 1 else label
        for i, (one, label) in enumerate(named.items())
    }
