"""The command that finds a failure's point of no return."""

import json
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from .common import Json, ReplyTokens, Yes, full_store, show
from .reruns import DryRun, run_to_end, stored_trial

if TYPE_CHECKING:
    from ..engine.curve import Curve
    from ..records import Run
    from ..store.store import Store


def _print(curves: "list[tuple[Run, Curve]]", store: "Store", as_json: bool) -> None:
    from ..engine.curve_result import result_of
    from ..store.filters import Filter
    from ..views import curve_words as words

    for run, held in curves:
        result = result_of(held, store.find(Filter(run=(run.name,))))
        takeaway, notes, failure = words.takeaway(result), words.cautions(result), held.failure
        if as_json:
            about = {"run": run.name, "origin": run.origin}
            show(json.dumps({**about, **result.as_json(), "takeaway": takeaway, "notes": notes}))
            continue
        show(f"{failure.id} · {failure.task} · continued by {held.model} in the {run.origin} run {run.name!r}")
        show(takeaway)
        for point, (start, end) in zip(result.points, words.stretches(held), strict=True):
            text = shorten(failure.response[start:end], 60)
            show(f"  {words.cut_name(point.cut):<26}{words.share(point):<18}{words.counted(point):<30} {text}".rstrip())
        show("\n".join([*notes, ""]))
    if not as_json:
        show(words.RULE)


def curve(
    trial: Annotated[
        str | None,
        typer.Argument(metavar="[TRIAL]", help="The id of a stored failure. Leave it out to print a run's curves."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="The model that continues. Leave it out to print the curves that are stored.")
    ] = None,
    samples: Annotated[int, typer.Option(help="Continuations from each cut.")] = 8,
    temperature: Annotated[float | None, typer.Option(help="Default: the failure's, or 1 if that was 0.")] = None,
    reply_tokens: ReplyTokens = None,
    name: Annotated[str | None, typer.Option(help="The run, which can hold several curves. Default: curve-ID.")] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
    yes: Yes = False,
) -> None:
    """Find a failure's point of no return, by continuing it from each sentence. The same command again resumes."""
    from ..engine.addresses import addresses_given
    from ..engine.curve import curves_about, curves_of, make_curve, why_not
    from ..engine.curve_job import CurveJob
    from ..views.curve_words import notes

    store = full_store()
    if not trial:
        if not name or model or dry_run:
            raise SnowlabError("Give the id of a stored failure, or give only the --name of a run of curves.")
        run = store.run(name)
        _print([(run, one) for one in curves_of(run)], store, as_json)
        return
    failure = stored_trial(store, trial)
    if not model:
        if dry_run or not (held := curves_about(failure, [store.run(name)] if name else store.runs())):
            ask = f"Name a model to continue it, with --model. It was written by {failure.model}."
            raise SnowlabError(why_not(failure) or f"{'' if dry_run else 'This trial has no curve yet. '}{ask}")
        _print(held, store, as_json)
        return
    chosen = make_curve(failure, model, samples, temperature, reply_tokens)
    job = CurveJob(chosen, store, name=name, moved=addresses_given())
    show(" ".join([job.forecast(), *job.address_notes, *(notes(job.curve) if dry_run else ())]), err=True)
    if dry_run:
        if as_json:
            cost = {"calls": job.left, "tokens_in": job.tokens[0], "tokens_out": job.tokens[1]}
            cuts = job.curve.model_dump(include={"cuts"})
            show(json.dumps({"run": job.name, **cost, **cuts, "notes": notes(job.curve)}))
        return
    run_to_end(job, yes)
    _print([(job.record, job.curve)], store, as_json)
    if job.left:
        raise SnowlabError(job.summary())
