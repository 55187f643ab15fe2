"""What a trial gains from an export of itself that was worked on elsewhere. Where the two differ, ours stands."""

from ..grading.grade import graded
from ..grading.labels import pooled
from ..records import Trial

_CALLS = ("sent", "history", "steps", "search", "tokens", "beams", "pulls")  # a trial that came from a CSV has none


def same_reply(brought: Trial, held: Trial) -> bool:
    """A spreadsheet changes line ends."""
    return all(
        getattr(held, name).splitlines() == getattr(brought, name).splitlines() for name in ("question", "response")
    )


def with_remarks(brought: Trial, held: Trial) -> Trial:
    """Labels, stars and notes."""
    labels = pooled(held.labels, brought.labels)
    comments = (*held.comments, *(comment for comment in brought.comments if comment not in held.comments))
    note = held.note if held.note.strip() or not brought.note.strip() else brought.note
    heard = {one.label.owner for one in held.proposals}
    unheard = (one for one in brought.proposals if one.label.owner not in heard)
    proposals = (*held.proposals, *(one for one in unheard if pooled(labels, [one.label]) != labels))
    remarks = {"comments": comments, "starred": held.starred or brought.starred, "note": note, "proposals": proposals}
    noted = held.model_copy(update=remarks)
    return noted if labels == held.labels else graded(noted, labels=labels)


def with_readings(brought: Trial, held: Trial) -> Trial:
    """Resolutions and corrections, with the probes that they led to or are about."""
    ours = {exchange.prompt: exchange for exchange in held.asked}
    theirs = brought.asked if brought.verifier == held.verifier else ()
    # A correction reads one reply to a probe, and says nothing of another reply to it.
    alike = {
        exchange.prompt for exchange in theirs if ours.get(exchange.prompt, exchange).response == exchange.response
    }
    corrections = {prompt: answer for prompt, answer in brought.probe_corrections.items() if prompt in alike}
    corrector = held if held.correction else brought
    lister = held if held.extraction or not brought.extraction else brought
    # An audit's check counts only in the sample for which it was drawn.
    same_draw = brought.audit is not None and brought.audit.model_copy(update={"check": None}) == held.audit
    merged = held.model_copy(
        update={
            # Of two resolutions of one rank, the later counts.
            "resolutions": (*(one for one in brought.resolutions if one not in held.resolutions), *held.resolutions),
            "asked": (*held.asked, *(exchange for exchange in theirs if exchange.prompt not in ours)),
            "samples": held.samples or (brought.samples if brought.verifier == held.verifier else ()),
            "probe_corrections": corrections | held.probe_corrections,
            "correction": corrector.correction,
            "original": corrector.original,
            "extraction": lister.extraction,
            "extractor": lister.extractor,
            **{name: getattr(held, name) or getattr(brought, name) for name in _CALLS},
            "audit": brought.audit if same_draw else held.audit,
        }
    )
    return held if merged == held else graded(merged)


def noted_otherwise(brought: Trial, merged: Trial) -> bool:
    """Whether the export's note says something that the merged trial's does not."""
    return " ".join(brought.note.split()) not in " ".join(merged.note.split())


def overruled(brought: Trial, merged: Trial) -> bool:
    """Whether a person's reading in the export does not count in the merged trial."""

    def decisions(trial: Trial) -> dict[str, object]:
        by_people = (one for one in trial.resolutions if one.kind == "person")
        people = {one.doubt: (one.assertions, one.answer, one.answer_text, one.right) for one in by_people}
        whole = {"correction": trial.correction, "audit": trial.audit and trial.audit.check}
        return {**people, **trial.probe_corrections, **{name: made for name, made in whole.items() if made}}

    standing = decisions(merged).items()
    return any(decision not in standing for decision in decisions(brought).items())
