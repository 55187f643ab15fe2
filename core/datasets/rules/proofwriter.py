"""ProofWriter's items as Logic-LLM packs them, and the replies that CoT_Causal_Analysis recorded on them."""

import re
from typing import Any

from ..papers import ReleasedQuestions

# The 600 development items come first: they are those that the recorded replies answer.
QUESTIONS = ReleasedQuestions("proofwriter", ("dev.json", "train.json"))
_RECORDED = re.compile(r"output\.ProofWriter\.[^.]+\.[^.]+\.(.+)\.json")


def model_of(file_name: str) -> str | None:
    return match[1] if (match := _RECORDED.fullmatch(file_name)) else None


def question_of(record: dict[str, Any]) -> str | None:
    """The theory and then the question, of a row that keeps the two apart."""
    theory, question = record.get("context", record.get("theory")), record.get("question")
    if not isinstance(theory, str) or not isinstance(question, str) or "unknown?" not in question.lower():
        return None
    return question if theory.strip() in question else f"{theory.strip()}\n{question.strip()}"


def as_plain(record: dict[str, Any]) -> dict[str, Any]:
    """The row with its whole question, as other files have. Beside options, `answer` is the gold label."""
    if (question := question_of(record)) is None:
        return record
    plain = {name: value for name, value in record.items() if name != "answer" or "options" not in record}
    plain["question"] = question
    for name in record:
        sent = record.get(f"{name.removesuffix('_output')}_input")
        if name.endswith("_output") and isinstance(sent, str):
            plain.pop(f"{name.removesuffix('_output')}_answer", None)  # what was parsed from the reply
            return plain | {"question": sent}
    return plain
