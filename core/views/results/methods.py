"""A run's methods paragraph, and the command that repeats it. It says only what the run's records show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib import metadata
from typing import NamedTuple

from pydantic import ValidationError

from ...analysis.rates import BASES, Cell, cells
from ...conditions import label_of
from ...datasets import brought_task, title_of
from ...engine.curve import Curve, all_curves
from ...engine.grid import Grid
from ...engine.intake import SHIPPED_PREFIX
from ...engine.plan import SWEEP, Plan
from ...engine.sweep import Sweep
from ...records import CURVES, GRID, Run
from ...settings import ROOT
from ...steering import DEFAULT, system_name
from ...store.filters import Filter
from ...store.store import Store

Design = Plan | Sweep | Grid | list[Curve]
_LEFT_OUT = {
    "unreadable": "with no clear answer",
    "abstained": "that abstained",
    "cut_off": "cut off before an answer",
    "failed": "whose call failed",
    "unjudged": "with no ground truth for the answer",
}
_MOST_NAMED = 12


class Methods(NamedTuple):
    paragraph: str
    command: str | None
    about_command: str  # what it needs, or why there is none


def _version() -> str:
    try:
        return metadata.version("snowlab")
    except metadata.PackageNotFoundError:  # a checkout that was never installed
        import tomllib

        return str(tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"])


def _listed(things: Iterable[object]) -> str:
    names = list(dict.fromkeys(map(str, things)))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _counted(n: int, thing: str) -> str:
    return f"{n:,} {thing}{'s' * (n != 1)}"


def _design(run: Run | None) -> Design | None:
    """A file's own `command` is never passed on: ours is made from checked settings, and quoted."""
    settings = run.settings if run else {}
    if run and CURVES in settings:
        return [curve for _, curve in all_curves([run])] or None
    try:
        if SWEEP in settings:
            return Sweep.model_validate(settings[SWEEP])
        return Grid.model_validate(settings[GRID]) if GRID in settings else Plan.model_validate(settings)
    except ValidationError:
        return None


def _with_settings(dials: Mapping[str, str]) -> str:
    return f" and the settings {_listed(f'{name}={value}' for name, value in dials.items())}" * bool(dials)


def _questions(design: Design | None) -> Iterator[str]:
    if isinstance(design, list):
        limits = [curve.reply_tokens for curve in design if curve.reply_tokens]
        yield (
            f"They continue the reply of {_counted(len({curve.failure.id for curve in design}), 'chosen failure')} "
            f"from forced openings, {_listed(curve.samples for curve in design)} times from each cut, so they are no "
            "sample of the task and their rates do not estimate the task's. A curve's own shares also leave out each "
            f"continuation that reached the token limit{f', which was set to {_listed(limits)}' * bool(limits)}."
        )
        return
    if isinstance(design, Grid):
        yield (
            f"They ask one failure (trial {design.failure}) again in {len(design.cells):,} ways, unchanged or with "
            "small changes, so they are no sample of the task and their rates do not estimate the task's."
        )
    elif isinstance(design, Sweep):
        yield (
            f"Questions were generated with seed {design.seed}{_with_settings(design.dials)}. An adaptive search chose "
            f"each one's {design.setting}, from {design.levels[0]:,} to {design.levels[-1]:,}, within a budget of "
            f"{design.calls:,} calls, so rates over all levels depend on where it searched."
        )
    elif design:
        if own := design.dataset:
            yield (
                f"The first {_counted(design.tasks.get(brought_task(), 0), 'question')} of the file {own.name} "
                f"(digest {own.digest}) were used."
            )
        if others := [f"{n:,} for {title_of(task)}" for task, n in design.tasks.items() if task != brought_task()]:
            mix = f", with a share of {design.opposite} given the opposite label where the task has one"
            made = (
                f"drawn with seed {design.seed}{_with_settings(design.dials)}{mix * (design.questions == 'balanced')}"
            )
            source = "the first of those that Zhang et al. released" if design.questions == "released" else made
            yield f"Questions ({_listed(others)}) were {source}."
        if design.repeats > 1:
            yield f"Each was put {design.repeats:,} times under each condition."
    if design is not None and design.reply_tokens:
        yield f"The limit on a reply was set to {_counted(design.reply_tokens, 'token')}."


def _conditions(found: Sequence[Cell], design: Design | None, *, asked_here: bool) -> Iterator[str]:
    series = [cell.series for cell in found]
    if not isinstance(design, list) and (design or asked_here or any(one.style != "direct" for one in series)):
        yield f"Conditions: {'; '.join(dict.fromkeys(label_of(one.style) for one in series))}."
    known = sorted({one.temperature for one in series if one.temperature is not None})
    if known:
        rest = ", and is not recorded for the rest" * any(one.temperature is None for one in series)
        verb = "was set to" if asked_here else "is given as"
        yield f"The temperature {verb} {_listed(f'{one:g}' for one in known)}{rest}."
    else:
        yield "The temperature is not recorded."
    if any(one.effort for one in series):
        yield f"Reasoning effort: {_listed(one.effort or DEFAULT for one in series)}."
    if any(one.system for one in series):
        whole = {system_name(text): text for text in design.systems} if isinstance(design, Plan) else {}
        texts = (f"“{whole.get(one.system, one.system)}”" if one.system else "none" for one in series)
        yield f"System prompts: {_listed(texts)}."
    if design and asked_here and any(known):
        yield "Each sample had a seed made from its question and its place in the run, which a server may ignore."


def _grading(found: Sequence[Cell], design: Design | None) -> Iterator[str]:
    bases = sum((Counter(cell.judged_by) for cell in found), Counter[str]())
    if bases:
        counted = (BASES[basis] + f" ({n:,})" * (len(bases) > 1) for basis, n in bases.items())
        yield f"Verdicts rest on {_listed(counted)}."
    if isinstance(design, Plan) and design.extractor:
        yield f"The second reader, for replies that the parser was unsure of, was {design.extractor}."
    if probed := sum(cell.total("false_probed") for cell in found):
        askers = (cell.series.verifier or "the model that made them" for cell in found if cell.total("false_probed"))
        controls = _counted(sum(cell.total("controls_probed") for cell in found), "true control")
        yield (
            f"False claims were put again, in a fresh context, to {_listed(askers)}, which gave a clear verdict on "
            f"{probed:,} of them and on {controls}."
        )
    else:
        yield "No false claim has a verdict from being asked again."


def _exclusions(found: Sequence[Cell]) -> Iterator[str]:
    if graded := [cell for cell in found if cell.has_answers]:
        counts = {words: sum(cell.count(outcome=name) for cell in graded) for name, words in _LEFT_OUT.items()}
        total, out = sum(cell.count() for cell in graded), sum(counts.values())
        why = f": {_listed(f'{n:,} {words}' for words, n in counts.items() if n)}" * bool(out)
        yield f"Error rates by answer leave out {f'{out:,}' if out else 'none'} of {_counted(total, 'trial')}{why}."
    undecided, failed = sum(cell.undecided for cell in found), sum(cell.failed for cell in found)
    if undecided or failed:
        parts = [f"{undecided:,} undecided"] * bool(undecided) + [f"{failed:,} whose call failed"] * bool(failed)
        yield f"Hallucination rates leave out {_listed(parts)}."
    if unknown := sum(cell.count(outcome="wrong", snowballed=None) for cell in found if "snowball_rate" in cell.titles):
        yield f"Snowball rates leave out {_counted(unknown, 'wrong answer')} with no verdict from being asked again."
    if doubted := sum(cell.needs_review for cell in found):
        yield f"The parser is unsure of {_counted(doubted, 'trial')}, which no one has reviewed."
    yield "Intervals of single rates are 95% Wilson intervals, which treat trials as independent."


def _command(run: Run | None, design: Design | None) -> tuple[str | None, str]:
    if run is None or design is None:
        why = "These trials were asked one at a time" if run is None else "This run has no settings to ask from"
        return None, f"{why}, so no command repeats {'them' if run is None else 'it'}."
    if isinstance(design, Grid):
        return design.command(), "Where that trial is stored, this command makes its grid, or resumes one that exists:"
    needs = "With that file at hand, this" if isinstance(design, Plan) and design.dataset else "This"
    # Under its own name the command would resume the run, and ask nothing.
    name = f"{run.name.removeprefix(SHIPPED_PREFIX)[:70]}-repeat"
    if isinstance(design, list):
        commands = "\n".join(curve.command(name) for curve in design)
        return commands, "Where those failures are stored, this repeats each curve in a new run. Replies may differ:"
    return design.command(name), f"{needs} command repeats it as a new run, with every probe. Replies may differ:"


def methods(store: Store, run: Run | None) -> Methods:
    choice, design = Filter(run=(run.name if run else None,)), _design(run)
    found, origins = cells(store.counts(choice)), Counter(row["origin"] for row in store.columns(["origin"], choice))
    total, brought = origins.total(), origins["imported"] + origins["pasted"]
    sizes = sum((Counter({title_of(cell.task): cell.count()}) for cell in found), Counter[str]())
    subject = f"The run “{run.name}” holds" if run else "Outside any run there are"
    said = [f"{subject} no trials."]
    if found:
        models = _listed("a model that is not named" if c.series.model == "unknown" else c.series.model for c in found)
        tasks = _listed(f"{task} ({n:,})" if len(sizes) > 1 else task for task, n in sizes.items())
        said = [f"{subject} {_counted(total, 'trial')} of {models} on {tasks}."]
    if run and design:
        said.append(f"It was {'recorded' if run.origin == 'recorded' else 'begun'} on {run.created:%Y-%m-%d}.")
    if isinstance(design, Plan) and design.size != total:
        said.append(f"Its settings call for {_counted(design.size, 'trial')}.")
    if run and (original := run.settings.get("copy_of")):
        said.append(f"Its replies are copies of those in the run “{original}”, whose report says how they were made.")
    elif brought:
        said.append(f"{'All' if brought == total else f'{brought:,}'} of the replies were imported or pasted.")
        said.append("Snowball Lab did not ask for those, and cannot vouch for how they were sampled.")
    if run and (credit := run.settings.get("credit")):
        said.append(f"Source: {str(credit).rstrip('.')}.")
    said += _questions(design)
    if found:
        said += [*_conditions(found, design, asked_here=not brought), *_grading(found, design), *_exclusions(found)]
    said.append(f"These figures were computed by Snowball Lab {_version()}.")
    return Methods(" ".join(said), *_command(run, design))
