"""Failures as fine-tuning data, as Zhang et al.'s section 4 proposes: a wrong start, a retraction, then the solution.

Only the wrong start is the model's. The rest is ours, from ground truth.
"""

import json
import re
from collections.abc import Iterable, Iterator

from ..datasets import get_dataset, missing_notice
from ..errors import SnowlabError
from ..grading.examples import prompt_for, question_of
from ..records import Trial

RETRACTION = "Sorry, that was incorrect."
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|\n|$")


def _wrong_start(trial: Trial) -> str:
    """Up to the end of the sentence with its first false claim. With none, only the whole is known to be wrong."""
    ends = [claim.span[1] for claim in trial.false_claims if claim.span]
    stop = _SENTENCE_END.search(trial.response, min(ends) - 1) if ends else None
    return trial.response[: stop.end() if stop else None].strip()


def backtracking_lines(trials: Iterable[Trial]) -> Iterator[str]:
    """Chat-format JSON Lines. Forced and second-turn replies are left out: they are not how the model starts."""
    seen = set()
    for trial in trials:
        if trial.outcome != "wrong" or trial.truth is None or trial.prefill or trial.history:
            continue
        if notice := missing_notice(trial.task):
            raise SnowlabError(f"Fine-tuning data needs each question's proof. {notice}")
        task, start = get_dataset(trial.task), _wrong_start(trial)
        faults = [claim.proof for claim in trial.false_claims if claim.span and claim.span[1] <= len(start) + 1][:1]
        facts = dict.fromkeys([*faults, task.truth(question_of(trial)).proof])
        solution = " ".join(fact if fact.endswith(".") else f"{fact}." for fact in facts)
        reply = f"{start}\n\n{RETRACTION} {solution} So the answer is {task.answers[trial.truth]}."
        messages = [
            {"role": "user", "content": trial.prompt or prompt_for(trial)},
            {"role": "assistant", "content": reply},
        ]
        if (line := json.dumps({"messages": messages}) + "\n") not in seen:
            seen.add(line)
            yield line
