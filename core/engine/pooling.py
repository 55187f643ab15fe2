"""What a trial gains from an export of itself that was worked on elsewhere. Where the two differ, ours stands."""

from ..records import Trial
from ..tasks.grading import graded
from ..tasks.labels import pooled


def _same_reply(brought: Trial, held: Trial) -> bool:
    return (held.question, held.response) == (brought.question, brought.response)


def with_remarks(brought: Trial, held: Trial) -> Trial:
    """Labels and notes."""
    if not _same_reply(brought, held):
        return held
    labels = pooled(held.labels, brought.labels)
    comments = (*held.comments, *(comment for comment in brought.comments if comment not in held.comments))
    noted = held.model_copy(update={"comments": comments})
    return noted if labels == held.labels else graded(noted, labels=labels)


def with_readings(brought: Trial, held: Trial) -> Trial:
    """Resolutions and corrections, with the probes that they led to or are about."""
    if not _same_reply(brought, held):
        return held
    ours = {exchange.prompt: exchange for exchange in held.asked}
    theirs = brought.asked if brought.verifier == held.verifier else ()
    # A correction reads one reply to a probe, and says nothing of another reply to it.
    alike = {
        exchange.prompt for exchange in theirs if ours.get(exchange.prompt, exchange).response == exchange.response
    }
    corrections = {prompt: answer for prompt, answer in brought.probe_corrections.items() if prompt in alike}
    corrector = held if held.correction else brought
    # An audit's check counts only in the sample for which it was drawn.
    same_draw = brought.audit is not None and brought.audit.model_copy(update={"check": None}) == held.audit
    merged = held.model_copy(
        update={
            # Of two resolutions of one rank, the later counts.
            "resolutions": (*(one for one in brought.resolutions if one not in held.resolutions), *held.resolutions),
            "asked": (*held.asked, *(exchange for exchange in theirs if exchange.prompt not in ours)),
            "probe_corrections": corrections | held.probe_corrections,
            "correction": corrector.correction,
            "original": corrector.original,
            "audit": brought.audit if same_draw else held.audit,
        }
    )
    return held if merged == held else graded(merged)


def overruled(brought: Trial, merged: Trial) -> bool:
    """Whether a person's reading in the export does not count in the merged trial."""

    def decisions(trial: Trial) -> dict[str, object]:
        people = {one.doubt: (one.assertions, one.answer) for one in trial.resolutions if one.kind == "person"}
        return {**people, **trial.probe_corrections, **({"correction": trial.correction} if trial.correction else {})}

    standing = decisions(merged).items()
    return any(decision not in standing for decision in decisions(brought).items())
