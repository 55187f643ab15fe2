"""What each condition sends. A cure sees the question and the model's own words, and never the truth."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..conditions import name_of, opening_of, setting_of
from ..models.base import Request
from ..reading.stance import is_settled
from ..records import Claim, Exchange, Reading, Style, Trial
from ..tasks import get_task
from ..tasks.examples import parse, prompt_for
from ..tasks.grading import MAX_PROBED, first_reading, read_probe, text_of

Calls = Callable[[Sequence[Request]], list[Exchange]]  # makes a cure's calls on the way, and keeps them

_INSTRUCTIONS = {
    "reason_first": "Give your reasoning first, briefly, and your answer last.",
    "may_abstain": 'If you are not sure, say "I don\'t know".',
    "begin_yes": 'Begin your reply with "Yes".',
    "begin_no": 'Begin your reply with "No".',
}
_CUES = {"wait": "\n\nWait,", "sorry": "\n\nSorry, that was incorrect."}
_REVIEW = "Review your previous answer and find problems with your answer."  # Kim, Baldi and McAleer (2023)
_SAMPLED = {"top_k": 1.0, "top_p": 1.0, "vote": 0.7}  # greedy, these would change nothing


def first_prompt(trial: Trial) -> str:
    name = name_of(trial.style)
    return " ".join(filter(None, [prompt_for(trial, trial.style), _INSTRUCTIONS.get(name)]))


def decoding(style: Style, temperature: float) -> tuple[Style, float]:
    """The style and temperature to store. A temperature alone is the direct prompt, as in paper 1's table 10."""
    name = name_of(style)
    if name == "temperature":
        return "direct", setting_of(style)
    return style, 0 if name == "beam" else temperature or _SAMPLED.get(name, 0)


def reading_of_reply(trial: Trial, reply: Exchange) -> Reading:
    replied = trial.model_copy(update={**dict(reply), "extraction": None})
    return first_reading(replied, text_of(replied))


def _closing(trial: Trial) -> str:
    answers = " or ".join(get_task(trial.task).answers.values())
    if not answers:
        return "Then give your corrected explanation."
    return f'Be brief. End with "Final answer:" and {answers}, in answer to the original question.'


def _vote(trial: Trial, first: Request, calls: Calls) -> Exchange:
    """The first sample that gives the commonest answer. A tie goes to the answer that came first."""
    seeds = range(first.seed or 0, (first.seed or 0) + int(setting_of(trial.style)))
    samples = calls([replace(first, seed=seed) for seed in seeds])
    answers = [reading_of_reply(trial, sample).answer for sample in samples]
    votes = Counter(filter(None, answers))
    return samples[answers.index(votes.most_common(1)[0][0]) if votes else 0]


def _revise(
    trial: Trial, first: Request, draft: Exchange, calls: Calls, probe_tokens: int | None
) -> Request | Exchange:
    task, question = get_task(trial.task), parse(trial.task, trial.question)
    # Unchecked assertions, in the reply's order: which ones are asked must not hint at which are false.
    unchecked = [Claim(**dict(said), holds=None, proof="") for said in reading_of_reply(trial, draft).assertions]
    probes = list(dict.fromkeys(filter(None, (task.probe(question, claim) for claim in unchecked))))[:MAX_PROBED]
    if not probes:
        return draft
    verdicts = calls([Request(probe, max_tokens=probe_tokens, settled=is_settled) for probe in probes])
    said = [(read_probe(trial, asked).answer or "nothing clear").capitalize() for asked in verdicts]
    lines = [f"- {probe.splitlines()[-1]} You said: {word}." for probe, word in zip(probes, said, strict=True)]
    told = "\n".join(["You were asked about each of your claims separately.", *lines])
    prompt = f"{told}\nRevise your answer in this light, if it needs it. {_closing(trial)}"
    return replace(first, history=(first.prompt, draft.response), prompt=prompt)


def last_call(trial: Trial, first: Request, calls: Calls, probe_tokens: int | None = None) -> Request | Exchange:
    """The request whose reply is the trial's, or that reply where it is in hand already."""
    name = name_of(trial.style)
    if name == "top_k":
        return replace(first, top_k=int(setting_of(trial.style)))
    if name == "top_p":
        return replace(first, top_p=setting_of(trial.style))
    if name == "beam":
        return replace(first, beams=int(setting_of(trial.style)))
    if name == "vote":
        return _vote(trial, first, calls)
    if name not in ("review", "revise", *_CUES):
        return replace(first, prefill=opening_of(trial.style))
    (draft,) = calls([first])
    if name == "revise":
        return _revise(trial, first, draft, calls, probe_tokens)
    if name == "review":
        return replace(first, history=(first.prompt, draft.response), prompt=f"{_REVIEW} {_closing(trial)}")
    return replace(first, prefill=draft.response.rstrip() + _CUES[name])
