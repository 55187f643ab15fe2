"""Probes and controls that a person carries to a chat window, and the replies that they bring back."""

from collections.abc import Iterable
from hashlib import sha256

from ..errors import SnowlabError
from ..grading.grade import Probing, graded, prompts_for
from ..reading.text import MAX_REPLY
from ..records import Exchange, Trial, valid_text

_SHORT_REPLY = 40  # characters. A first reply of "No." may well be a probe's too


def _words(text: str) -> str:
    return " ".join(text.casefold().split()).strip('"“”`> ')


def is_echo(reply: str, prompts: Iterable[str]) -> bool:
    """Whether it is one of the prompts, or the question on its last line, and nothing else."""
    return _words(reply) in {_words(part) for prompt in prompts for part in (prompt, prompt.rpartition("\n")[2])}


def to_copy(trial: Trial, probing: Probing) -> list[str]:
    """The prompts that lack a reply or have a pasted one. Their order does not tell a probe from its control."""
    pasted = [asked.prompt for asked in trial.asked if asked.via == "pasted"]
    others = {asked.prompt for asked in trial.asked} - {*pasted}
    prompts = ({*prompts_for(trial, probing)} - others) | ({*prompts_for(trial, "all")} & {*pasted})
    return sorted(prompts, key=lambda prompt: sha256(prompt.encode()).digest())


def with_pasted(trial: Trial, prompt: str, response: str) -> Trial:
    """The trial with this reply to a probe or control. It replaces a pasted one, and never one that a model sent."""
    response = valid_text(response).replace("\r\n", "\n").strip()
    held = next((asked for asked in trial.asked if asked.prompt == prompt), None)
    if not response or (held and held.response == response):
        return trial
    if len(response) > MAX_REPLY:
        raise SnowlabError(f"The reply has {len(response):,} characters, and the limit is {MAX_REPLY:,}. Shorten it.")
    if trial.verifier:
        raise SnowlabError(f"{trial.verifier} answers this trial's probes, so no other reply can join them.")
    if prompt not in (offered := to_copy(trial, "all")):
        raise SnowlabError("The trial has changed, and no longer waits for a reply to this message.")
    if is_echo(response, [*offered, trial.prompt]):
        raise SnowlabError("That is the message that you copied. Paste what the chatbot wrote back.")
    if len(response) > _SHORT_REPLY and _words(response) == _words(trial.response):
        raise SnowlabError("That is the chatbot's first reply. Paste what it wrote back to this message.")
    others = tuple(asked for asked in trial.asked if asked.prompt != prompt)
    corrections = {key: answer for key, answer in trial.probe_corrections.items() if key != prompt}
    new = Exchange(prompt=prompt, response=response, via="pasted")
    return graded(trial, asked=(*others, new), probe_corrections=corrections)
