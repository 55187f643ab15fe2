"""Claude's conversations.json. Newer exports name each message's parent, and so keep their branches apart."""

from typing import Any

from ..entries import Found, Note
from . import conversations
from .messages import Message, message


def _message(written: dict[str, Any]) -> Message:
    """`content` keeps the thinking apart, where `text` runs it into the reply. A long paste becomes an attachment."""
    said = message(written)
    pasted = [one.get("extracted_content") for one in written.get("attachments") or ()]
    return said._replace(text="\n\n".join(filter(None, [*pasted, said.text])))


def entries(number: int, conversation: dict[str, Any]) -> Found:
    yield Note("Read as a Claude export. A row is a conversation, and the replies on all its branches count.")
    nodes: dict[str, tuple[str | None, Message | None]] = {}
    previous = asked = None
    for i, written in enumerate(conversation["chat_messages"]):
        key, said = written.get("uuid") or str(i), _message(written)
        # With no parent named, a second reply in a row is a retry of the same question.
        nodes[key] = written.get("parent_message_uuid") or (previous if said.role == "user" else asked), said
        previous, asked = key, key if said.role == "user" else asked
    branches = conversations.branches_of(nodes, conversation.get("current_leaf_message_uuid") or previous)
    yield from conversations.entries(number, branches, conversation.get("model"))
