"""ChatGPT's conversations.json. A conversation is a tree, which forks where a turn was edited or asked again."""

import re
from typing import Any

from ..entries import Found, Note, dig
from . import conversations
from .messages import Message, text_of

_CITATION = re.compile(" ?\ue200[^\ue201]*\ue201|[\ue203\ue204\ue206]")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue201]*\ue201')  # a name that the app shows as a link


def _message(written: dict[str, Any] | None) -> Message | None:
    if not written or dig(written, "metadata", "is_visually_hidden_from_conversation"):
        return None
    role, content, model = written["author"]["role"], written["content"], dig(written, "metadata", "model_slug")
    if content.get("content_type") == "thoughts":
        thoughts = (one.get("content") or text_of(one.get("summary")) for one in content.get("thoughts") or ())
        return Message(role, "", "\n\n".join(thoughts), model, "interrupted")  # unless a reply follows
    if "parts" not in content or (written.get("recipient") or "all") != "all":
        return None
    text = _CITATION.sub("", _ENTITY.sub(r"\1", text_of(content["parts"], "\n").strip("\n")))
    if written.get("channel") in ("analysis", "commentary"):
        return Message(role, "", text, model, "interrupted")
    ended = dig(written, "metadata", "finish_details", "type")
    if ended is None and written.get("status") == "finished_partial_completion":
        ended = "interrupted"
    return Message(role, text, "", model, ended) if text or role == "user" else None


def entries(number: int, conversation: dict[str, Any]) -> Found:
    yield Note("Read as a ChatGPT export. A row is a conversation, and the replies on all its branches count.")
    nodes = {key: (node.get("parent"), _message(node.get("message"))) for key, node in conversation["mapping"].items()}
    branches = conversations.branches_of(nodes, conversation.get("current_node"))
    yield from conversations.entries(number, branches, conversation.get("default_model_slug"))
