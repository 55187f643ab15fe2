"""The reader audit: a person checks how a random sample of a run was read, which measures the reader's error on it."""

from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from typing import Any, get_args

from ..analysis.estimates import Estimate, rate
from ..errors import SnowlabError
from ..grading.examples import has_written_answer
from ..grading.grade import corrected, graded, reading_of
from ..records import Assertion, Audit, AuditCheck, Outcome, Reading, Trial
from ..store.filters import Filter
from ..store.store import Store

MAX_SAMPLE = 500
_REPLIES = tuple(outcome for outcome in get_args(Outcome) if outcome != "failed")
STALE = "This run was graded by another version of the reader. Regrade it first, so that the audit is of its own rates."


def as_read(trial: Trial) -> Trial:
    """The trial as it is read automatically: by the rules and any second model, with no correction and no label."""
    by_models = tuple(one for one in trial.resolutions if one.kind == "model")
    return graded(trial, correction=None, original=None, resolutions=by_models, labels=())


def _as_stored(trial: Trial) -> Trial:
    """The same, but from the stored grade wherever that is the reader's alone."""
    touched = trial.correction or trial.labels or any(one.kind == "person" for one in trial.resolutions)
    return as_read(trial) if touched else trial


def _shown(trial: Trial) -> Reading:
    claims = tuple(Assertion(**{name: getattr(c, name) for name in Assertion.model_fields}) for c in trial.claims)
    return Reading(
        answer=trial.answer,
        answer_text=trial.answer_text,
        right={"correct": True, "wrong": False}.get(trial.outcome) if has_written_answer(trial) else None,
        abstained=trial.outcome == "abstained",
        assertions=claims,
        doubts=trial.doubts,
    )


def _gist(claim: Assertion) -> tuple[str, ...]:
    return claim.kind, *(" ".join(part.casefold().split()) for part in claim.about)


def _says(reading: Reading) -> tuple[object, ...]:
    """Of a number or a text, only whether it is right counts: the same answer can be copied in many ways."""
    return reading.answer, reading.right, reading.abstained, set(map(_gist, reading.assertions))


def _alike(first: Reading, second: Reading) -> bool:
    """They say the same, and both warn or neither does."""
    return _says(first) == _says(second) and bool(first.doubts) == bool(second.doubts)


def is_stale(trial: Trial) -> bool:
    """Its stored grade is not what today's reader gives."""
    return not _alike(_shown(_as_stored(trial)), _shown(as_read(trial)))


def _wrongly_red(read: Trial, right: Trial) -> bool:
    """An answer in doubt is not shown in red."""
    marked_wrong = read.outcome == "wrong" and read.doubted not in ("answer", "both")
    unmade = set(map(_gist, read.false_claims)) - set(map(_gist, right.false_claims))
    return bool(unmade) or (marked_wrong and right.outcome != "wrong")


def checked(trial: Trial, *, seen: Trial, right: Reading | None) -> Trial:
    """The trial with a person's check of the reading in `seen`. `right` is what the reply says; None, they cannot tell.

    Where that differs from the reading, it corrects the trial. A new check takes back the last one's correction.
    """
    if (audit := trial.audit) is None:
        raise SnowlabError("This trial was not drawn for the audit, so a check of it would not count.")
    if not _alike(shown := _shown(read := as_read(trial)), _shown(seen)):
        raise SnowlabError("The reading changed while it was on show, so nothing was saved. Check the new one.")
    if is_stale(trial):
        raise SnowlabError(STALE)
    if audit.check and audit.check.right and audit.check.right == trial.correction:
        trial = corrected(trial, audit.check.replaced)
    if right is None:
        check = AuditCheck(read=shown, misread=None)
    elif right == reading_of(read) or _says(_shown(meant := corrected(read, right))) == _says(shown):
        check = AuditCheck(read=shown, misread=False)
    else:
        replaced, trial = trial.correction, corrected(trial, right)
        red = _wrongly_red(read, meant)
        check = AuditCheck(read=shown, misread=True, wrong_red=red, right=trial.correction, replaced=replaced)
    return trial.model_copy(update={"audit": audit.model_copy(update={"check": check})})


def _drawn(audit: Audit, trial: Trial) -> Trial:
    return trial if trial.audit else trial.model_copy(update={"audit": audit})


def _replies(run: str) -> Filter:
    return Filter(run=(run,), outcome=_REPLIES)


def draw(store: Store, run: str, size: int, seed: int) -> None:
    """Makes the run's sample up to this size. What was drawn before stays, so no bad result can be drawn away."""
    if not 1 <= size <= MAX_SAMPLE:
        raise SnowlabError(f"An audit's sample takes 1 to {MAX_SAMPLE} replies.")
    rows = store.columns(["id", "audited"], _replies(store.run(run).name))
    if not rows:
        raise SnowlabError(f"{run!r} has no whole reply to audit.")
    others = [row["id"] for row in rows if not row["audited"]]
    others.sort(key=lambda trial_id: sha256(f"{seed}/{trial_id}".encode()).digest())
    for place, trial_id in zip(range(len(rows) - len(others) + 1, size + 1), others, strict=False):
        store.change(trial_id, partial(_drawn, Audit(seed=seed, place=place, among=len(rows))))


@dataclass(frozen=True)
class RunAudit:
    """Where a run's audit stands."""

    sample: list[tuple[Trial, Audit]]  # in the order of drawing
    replies: int  # that the run holds now

    @property
    def checks(self) -> list[AuditCheck]:
        return [audit.check for _, audit in self.sample if audit.check]

    @property
    def unsure(self) -> int:
        return sum(check.misread is None for check in self.checks)

    @property
    def seeds(self) -> list[int]:
        return list(dict.fromkeys(audit.seed for _, audit in self.sample))

    @property
    def drawn_from(self) -> int:
        """The replies that the run held at the first draw."""
        return min(audit.among for _, audit in self.sample)

    @property
    def unchecked(self) -> list[int]:
        """Positions in the sample, from 0."""
        return [i for i, (_, audit) in enumerate(self.sample) if audit.check is None]

    @cached_property
    def changed(self) -> list[int]:
        """The positions of the checked replies that are now read otherwise than when they were checked."""
        return [
            i
            for i, (trial, audit) in enumerate(self.sample)
            if audit.check and not _alike(audit.check.read, _shown(_as_stored(trial)))
        ]

    @property
    def rates(self) -> dict[str, Estimate]:
        judged = [check for check in self.checks if check.misread is not None]
        misread = [check for check in judged if check.misread]
        counts = {
            "misread": len(misread),
            "misread_without_warning": sum(not check.read.doubts for check in misread),
            "wrong_red_mark": sum(check.wrong_red for check in misread),
            "sent_to_review": sum(bool(check.read.doubts) for check in judged),
        }
        return {name: rate(count, len(judged)) for name, count in counts.items()}

    def as_json(self) -> dict[str, Any]:
        return {
            "replies": self.replies,
            "drawn_from": self.drawn_from,
            "seeds": self.seeds,
            "drawn": len(self.sample),
            "checked": len(self.checks),
            "cannot_tell": self.unsure,
            "changed_since": len(self.changed),
            **{name: estimate.as_json() for name, estimate in self.rates.items()},
        }


def replies_in(store: Store, run: str) -> int:
    return sum(row["n"] for row in store.counts(_replies(run)))


def audit_of(store: Store, run: str) -> RunAudit | None:
    """None until a sample is drawn."""
    sample = [(trial, trial.audit) for trial in store.find(Filter(run=(run,), audited=(True,))) if trial.audit]
    return RunAudit(sorted(sample, key=lambda pair: pair[1].place), replies_in(store, run)) if sample else None
