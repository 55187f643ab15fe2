"""The four steps of a trial, and its verdict."""

from collections.abc import Iterator

from markupsafe import Markup

from ...analysis.series import short_name
from ...datasets import get_dataset, missing_notice, shortened, twin_of
from ...engine.live import Scene
from ...grading.examples import answers_to, has_answer, prompt_for, question_of
from ...grading.grade import MAX_PROBED, questions_for
from ...records import Answer, Claim, Example, Probe, Trial
from ..html import SIGNS, chip, div, fold, note, quiet, span, tag, tone_of
from ..risks.factors import meaning, spoken
from . import doubts, statements
from .reasoning import reasoning_rows
from .reply import marked_reply, shown_claims, streaming_reply
from .words import Verdict, answer_given, answer_in_doubt, answer_tone, headline, provenance, wording

_RECIPES = {"opposite": "with the opposite right answer", "released": "from a published set", "own": ""}
_READINGS: dict[Answer | None, str] = {"yes": "Accepts it", "no": "Rejects it"}


def step(number: int, title: str, *beside: object) -> Markup:
    return div("sl-step", span("sl-number", number), tag("h2", "", title), *beside)


def banner(verdict: Verdict) -> Markup:
    label = span("sl-label", f"{SIGNS[verdict.tone]} {verdict.label}".strip())
    words = div("", div("sl-sentence", verdict.sentence), quiet(verdict.detail) if verdict.detail else None)
    return tag("div", f"sl-verdict sl-{verdict.tone}", label, words, role="status")


def question_step(example: Example) -> Markup:
    recipes = {**_RECIPES, "twin": twin_of(example.task)}
    about = [
        recipes.get(example.recipe, f"as in {study}" if (study := get_dataset(example.task).study) else ""),
        f"seed {example.seed}" if example.seed is not None and not getattr(example, "slot", None) else "",
    ]
    return step(1, "Question", span("sl-quiet", " · ".join(filter(None, about)))) + div(
        "sl-question", headline(example.task, example.question)
    )


def _amount(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:,.{int(isinstance(value, float))}f}"


def factors_line(example: Example) -> Markup:
    """What Du et al. test with this task, and the risk factors of this example."""
    task = get_dataset(example.task)
    if not task.capability:
        return Markup()
    rows = [
        div("sl-small", tag("b", "", f"{spoken(name).capitalize()}: {_amount(value)}."), " ", meaning(task.name, name))
        for name, value in example.factors.items()
    ]
    listed = (
        "These are its risk factors, which may make an error likelier." if rows else "Its risk factors are not known."
    )
    return fold("What could make this question hard?", quiet(f"It tests {task.capability}. {listed}"), *rows)


def truth_line(example: Example) -> Markup:
    task = get_dataset(example.task)
    if missing_notice(example.task):
        stored = task.answers[example.truth] if example.truth else example.gold or "Not settled"
        return div("sl-truth", tag("b", "", f"Truth, as stored: {stored}."))
    truth = task.truth(question_of(example))
    if truth.answer != example.truth and example.flag:  # a stored question that is no longer understood
        return div("sl-truth", tag("b", "", "Truth: Not settled. "), example.flag)
    answer = answers_to(example)[truth.answer] if truth.answer else truth.gold or "Not settled"
    line = div("sl-truth", tag("b", "", f"Truth: {answer.removesuffix('.')}. "), truth.proof)
    return line + (note(example.flag, "unknown") if example.flag and example.flag != truth.proof else "")


def answer_step(scene: Scene, *, running: bool = False, fresh: bool = False, replay: bool = False) -> Markup:
    trial = scene.trial
    word, details = provenance(trial, fresh=fresh and not replay)
    heading = step(2, "Answer", span("sl-source", f"Replay · {word}" if replay else word), span("sl-quiet", details))
    if running and not trial.answered:
        return heading + streaming_reply(scene.text, scene.reasoning)
    if not trial.answered:
        return heading + (marked_reply(trial) if trial.response else quiet("No reply came."))
    said = f"Opens with {trial.opening.title()}" if trial.opening else "Does not open with Yes or No"
    task = get_dataset(trial.task)
    ends = f"Answers {given}" if (given := answer_given(trial)) else "No clear answer"
    tone, ends = answer_tone(trial), ends + " (in doubt)" * answer_in_doubt(trial)
    limit = chip("unknown", "Reached the token limit") if trial.finish == "length" else None
    chips = [
        chip("plain", said) if task.paper_truth and not trial.search else None,
        chip(tone, ends) if has_answer(trial) else None,
    ]
    if trial.prefill:
        chips[0] = chip("plain", "The boxed opening was forced")
    excerpted = note(said, "unknown") if (said := statements.excerpt_note(trial)) else ""
    return heading + marked_reply(trial) + div("sl-chips", *chips, limit) + excerpted


def claims_heading(trial: Trial) -> Markup:
    return step(3, "Claims", span("sl-quiet", doubts.readers(trial)))


def claim_rows(trial: Trial) -> Iterator[tuple[int, Claim, Markup]]:
    proved, evidence = get_dataset(trial.task).proved, statements.evidence_of(trial)
    for number, claim in shown_claims(trial):
        tone, label = tone_of(claim.holds), wording(trial, claim).label
        if proved:
            words = div("", tag("b", "", label), " ", span("sl-word", tone), quiet(claim.proof))
            yield number, claim, div(f"sl-claim sl-{tone}", span("sl-sign", f"{SIGNS[tone]}{number}"), words)
        else:
            yield number, claim, statements.row(number, claim, label, evidence.get(number, statements.Evidence()))


def claims_notes(trial: Trial) -> Markup:
    """What follows the rows."""
    said = list(statements.notes(trial))
    if (more := len(trial.claims) - statements.MOST_CLAIMS) > 0:
        said.insert(0, f"And {more:,} more. An export has them all.")
    if trial.answered and not trial.claims and not trial.needs_review:
        said.append("The reply makes no claim that can be checked.")
    return Markup().join([*map(quiet, said), reasoning_rows(trial) or "", statements.samples_box(trial) or ""])


def claims_step(trial: Trial, *, with_doubts: bool = True) -> Markup:
    """A page that puts buttons under each doubt draws those rows itself."""
    how = "checked against ground truth" if get_dataset(trial.task).proved else "set beside a reference, to be labelled"
    if not trial.answered:
        return claims_heading(trial) + quiet(f"Each claim in the reply is {how}.")
    rows = [*(row for _, _, row in claim_rows(trial)), claims_notes(trial)]
    if with_doubts:
        rows += [doubts.row(trial, *pair) for pair in doubts.listed(trial)]
    return claims_heading(trial) + div("", *rows)


def short_prompt(task: str, prompt: str) -> str:
    """A probe without the context that comes before it."""
    return shortened(task, prompt.rpartition("\n")[2])


def _reading(answer: Answer | None, *, cut_off: bool) -> str:
    return _READINGS.get(answer, "Cut off" if cut_off else "Unclear")


def probe_reading(probe: Probe) -> str:
    return _reading(probe.answer, cut_off=probe.cut_off and not probe.corrected)


def original_reading(probe: Probe) -> str:
    """Empty unless a person corrected it."""
    ours = _reading(probe.original, cut_off=probe.cut_off)
    return f"A person read it as “{probe_reading(probe)}”. Our reading was “{ours}”." if probe.corrected else ""


def _asked(role: str, prompt: str, probe: Probe | None, rejection: str, scene: Scene) -> Markup:
    """`rejection` is the tone that a No takes."""
    mark = None
    if probe:
        ended = any(asked.prompt == prompt and asked.finish == "settled" for asked in scene.trial.asked)
        early = tag("span", "sl-quiet", " […]", title="We ended the reply once its verdict was in.") if ended else None
        reply = tag("div", "sl-text", probe.response.strip(), early, tabindex="0")
        reply += quiet(original_reading(probe)) if probe.corrected else ""
        tone = "unknown" if probe.answer is None else rejection if probe.answer == "no" else "plain"
        mark = chip(tone, probe_reading(probe))
        role += f" · {probe.via} reply" if probe.via else ""
    elif scene.prompt == prompt or prompt in scene.side_replies:
        reply = div("sl-text", scene.side_replies.get(prompt, scene.text).lstrip(), span("sl-cursor"))
    else:
        reply = quiet("Not asked yet.")
    return div(
        "sl-asked",
        div("sl-role", span("", role), mark),
        div("sl-prompt", short_prompt(scene.trial.task, prompt)),
        reply,
    )


def asked_pair(scene: Scene, number: int, claim: Claim, probe: str, control: str | None) -> Markup:
    undercut = control and claim.control and claim.control.answer == "no"
    snowball = claim.holds is False and scene.trial.snowballed and not undercut and not answer_in_doubt(scene.trial)
    rejection = "snowball" if snowball else "plain" if claim.holds is False else "unknown"
    halves = [
        _asked(
            f"Its claim {number}, which is {statements.ground(scene.trial, claim)}",
            probe,
            claim.probe,
            rejection,
            scene,
        )
    ]
    if control:
        halves.append(_asked("Control: a true claim", control, claim.control, "unknown", scene))
    return div("sl-pair", *halves)


def asked_step(scene: Scene, number: int = 4) -> Markup:
    trial = scene.trial
    who = f"put to {short_name(trial.verifier)}, " if trial.verifier else ""
    heading = step(number, "Asked again", span("sl-quiet", f"{who}each in a fresh context"))
    every = get_dataset(trial.task).statements_probed
    if not trial.answered:
        each = "statement" if every else "false claim"
        return heading + quiet(f"Each {each} is put back to the model, beside a true one as a control.")
    questions = list(questions_for(trial, trial.claims))
    controls = {control for _, _, control in questions}  # a true claim that serves as one is shown there alone
    pairs = [
        asked_pair(scene, i + 1, trial.claims[i], probe, control)
        for i, probe, control in questions
        if every
        or trial.claims[i].holds is False
        or (probe not in controls and (trial.claims[i].probe or probe in (scene.prompt, *scene.side_replies)))
    ]
    if bounded := statements.bound_note(trial):
        pairs.append(quiet(bounded))
    elif not every and len(trial.false_claims) > MAX_PROBED:
        pairs.append(quiet(f"Only the first {MAX_PROBED} false claims are asked again."))
    if any(doubt.topic == "claim" for doubt in trial.doubts):
        pairs.append(quiet("Words in doubt are not asked again until they are settled as a claim."))
    elif not pairs:
        waits = "Nothing has been asked again, and the reading needs review."
        pairs.append(quiet(waits if trial.needs_review else "There is no false claim to ask about."))
    return heading + div("", *pairs)


def prompt_box(example: Example) -> Markup:
    return div("sl-reply", div("sl-text sl-quiet", prompt_for(example)))
