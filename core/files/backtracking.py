"""Failures as fine-tuning data, as Zhang et al.'s section 4 proposes: a wrong start, a retraction, then the solution.

Only the wrong start is the model's. The rest is ours, from ground truth.
"""

import json
import re
from collections.abc import Iterable, Iterator

from ..datasets import get_dataset, missing_notice
from ..errors import SnowlabError
from ..grading.examples import answers_to, prompt_for, question_of
from ..records import Trial

RETRACTION = "Sorry, that was incorrect."
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|\n|$")


def _placed(trial: Trial) -> list[tuple[int, str]]:
    """Where each false claim of the response ends, with its proof."""
    return [(one.span[1], one.proof) for one in trial.false_claims if one.span and one.field == "response"]


def _wrong_start(trial: Trial) -> str:
    """Up to the end of the sentence with its first false claim. With none, only the whole is known to be wrong."""
    ends = [end for end, _ in _placed(trial)]
    stop = _SENTENCE_END.search(trial.response, min(ends) - 1) if ends else None
    return trial.response[: stop.end() if stop else None].strip()


def _solution(trial: Trial, start: str) -> str:
    """A gold answer that someone brought comes with no proof."""
    task, question = get_dataset(trial.task), question_of(trial)
    answer = answers_to(trial)[trial.truth] if trial.truth else task.right_answer(question)
    if not task.proved:
        return f"The answer is {answer}."
    faults = [proof for end, proof in _placed(trial) if end <= len(start) + 1][:1]
    facts = dict.fromkeys([*faults, task.truth(question).proof])
    solution = " ".join(fact if fact.endswith(".") else f"{fact}." for fact in facts)
    return f"{solution} So the answer is {answer}."


def backtracking_lines(trials: Iterable[Trial]) -> Iterator[str]:
    """Chat-format JSON Lines. Forced, second-turn and guarded replies are left out: the model did not start so."""
    seen = set()
    for trial in trials:
        own = not (trial.prefill or trial.history or trial.search)
        if trial.outcome != "wrong" or not (trial.truth or trial.gold) or not own:
            continue
        if notice := missing_notice(trial.task):
            raise SnowlabError(f"Fine-tuning data needs each question's proof. {notice}")
        start = _wrong_start(trial)
        reply = f"{start}\n\n{RETRACTION} {_solution(trial, start)}"
        messages = [
            *([{"role": "system", "content": trial.system}] if trial.system else []),
            {"role": "user", "content": trial.prompt or prompt_for(trial)},
            {"role": "assistant", "content": reply},
        ]
        if (line := json.dumps({"messages": messages}) + "\n") not in seen:
            seen.add(line)
            yield line
